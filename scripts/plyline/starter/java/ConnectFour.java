import java.util.ArrayList;
import java.util.List;

/** The rules of Connect Four. A move is a column, counted from 0. */
final class ConnectFour extends Position {
    private static final int[][] DIRECTIONS = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

    /** How many discs in a line win. */
    final int connect;
    private char winner = NOBODY;

    private ConnectFour(int columns, int connect, char[] squares, char side) {
        super(columns, squares, side);
        this.connect = connect;
    }

    static ConnectFour start(int columns, int rows, int connect) {
        return new ConnectFour(columns, connect, ".".repeat(columns * rows).toCharArray(), 'X');
    }

    @Override
    List<String> legalMoves() {
        List<String> moves = new ArrayList<>();
        for (int column = 0; column < columns && winner == NOBODY; column++) {
            if (at(0, column) == EMPTY) {
                moves.add(String.valueOf(column));
            }
        }
        return moves;
    }

    @Override
    Position play(String move) {
        int column = Integer.parseInt(move);
        if (at(0, column) != EMPTY || winner != NOBODY) {
            throw new IllegalArgumentException(move + " can't be played at\n" + this);
        }
        int row = rows - 1;
        while (at(row, column) != EMPTY) {
            row--;
        }
        ConnectFour after = with(squares.clone(), side == 'X' ? 'O' : 'X');
        after.squares[row * columns + column] = side;
        for (int[] step : DIRECTIONS) {
            int beside = run(row, column, step[0], step[1]) + run(row, column, -step[0], -step[1]);
            if (beside + 1 >= connect) {
                after.winner = side;
            }
        }
        return after;
    }

    @Override
    char winner() {
        return winner;
    }

    @Override
    ConnectFour with(char[] squares, char side) {
        return new ConnectFour(columns, connect, squares, side);
    }

    /** How many of the mover's discs follow a square in one direction. */
    private int run(int row, int column, int down, int right) {
        int length = 0;
        while (at(row + (length + 1) * down, column + (length + 1) * right) == side) {
            length++;
        }
        return length;
    }
}
