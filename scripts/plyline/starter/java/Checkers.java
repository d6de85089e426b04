import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The rules of baby checkers, without its draws. A move is "row,col-row,col". */
final class Checkers extends Position {
    private static final int[][] SIDES = {{-1, 0}, {0, -1}, {0, 1}, {1, 0}};

    private Checkers(int size, char[] squares, char side) {
        super(size, squares, side);
    }

    static Checkers start(int size) {
        String squares = "H".repeat(size) + ".".repeat(size * (size - 2)) + "C".repeat(size);
        return new Checkers(size, squares.toCharArray(), 'H');
    }

    @Override
    List<String> legalMoves() {
        List<String> moves = new ArrayList<>();
        if (!hasPieces(other(side))) {
            return moves;
        }
        int backward = side == 'H' ? -1 : 1;
        for (int square = 0; square < squares.length; square++) {
            int row = square / columns, column = square % columns;
            for (int[] step : SIDES) {
                int toRow = row + step[0], toColumn = column + step[1];
                if (squares[square] == side && step[0] != backward && at(toRow, toColumn) == EMPTY) {
                    moves.add(row + "," + column + "-" + toRow + "," + toColumn);
                }
            }
        }
        return moves;
    }

    @Override
    Position play(String move) {
        int[] numbers = Arrays.stream(move.split("[,-]")).mapToInt(Integer::parseInt).toArray();
        int row = numbers[2], column = numbers[3];
        if (at(numbers[0], numbers[1]) != side || at(row, column) != EMPTY) {
            throw new IllegalArgumentException(move + " can't be played at\n" + this);
        }
        Checkers after = with(squares.clone(), other(side));
        after.squares[numbers[0] * columns + numbers[1]] = EMPTY;
        after.squares[row * columns + column] = side;
        if (!after.removeIfFlanked(row, column, side)) {
            for (int[] step : SIDES) {
                after.removeIfFlanked(row + step[0], column + step[1], other(side));
            }
        }
        return after;
    }

    @Override
    char winner() {
        if (!hasPieces(other(side))) {
            return side;
        }
        return legalMoves().isEmpty() ? other(side) : NOBODY;
    }

    @Override
    Checkers with(char[] squares, char side) {
        return new Checkers(columns, squares, side);
    }

    private boolean removeIfFlanked(int row, int column, char owner) {
        int enemies = 0;
        for (int[] step : SIDES) {
            enemies += at(row + step[0], column + step[1]) == other(owner) ? 1 : 0;
        }
        boolean flanked = at(row, column) == owner && enemies >= 2;
        if (flanked) {
            squares[row * columns + column] = EMPTY;
        }
        return flanked;
    }

    private boolean hasPieces(char owner) {
        return new String(squares).indexOf(owner) >= 0;
    }

    private static char other(char side) {
        return side == 'H' ? 'C' : 'H';
    }
}
