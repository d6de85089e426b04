import java.util.List;

/** A board and the side to move. It never changes: `play` makes a new one. */
abstract class Position {
    static final char EMPTY = '.', OFF_BOARD = '#', NOBODY = '-';

    final int columns;
    final int rows;
    final char side;
    /** Row after row, from the top. */
    protected final char[] squares;

    Position(int columns, char[] squares, char side) {
        this.columns = columns;
        this.rows = squares.length / columns;
        this.squares = squares;
        this.side = side;
    }

    /** A side's letter, EMPTY or OFF_BOARD. Row 0 is the top. */
    char at(int row, int column) {
        boolean inside = 0 <= row && row < rows && 0 <= column && column < columns;
        return inside ? squares[row * columns + column] : OFF_BOARD;
    }

    /** None once the game is over. */
    abstract List<String> legalMoves();

    /** The position after one of `legalMoves`. */
    abstract Position play(String move);

    /** The letter of the side that has won, or NOBODY. */
    abstract char winner();

    /** A position of the same game, with other squares and another side to move. */
    abstract Position with(char[] squares, char side);

    @Override
    public String toString() {
        return new String(squares).replaceAll(".{" + columns + "}", "$0\n") + side + " to move";
    }
}
