/** Not a public class Decoy { but the assignment's board. */
public class Board {
    final int rows, columns;
    private final String[] stacks;

    public Board(int rows, int columns) {
        this.rows = rows;
        this.columns = columns;
        stacks = new String[columns];
        java.util.Arrays.fill(stacks, "");
    }

    public void addMove(int column, char checker) {
        stacks[column] += checker;
    }

    void removeMove(int column) {
        stacks[column] = stacks[column].substring(0, stacks[column].length() - 1);
    }

    boolean allowsMove(int column) {
        return stacks[column].length() < rows;
    }

    boolean winsFor(char checker) {
        for (int cell = 0; cell < rows * columns; cell++) {
            for (int[] step : new int[][] {{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
                int run = 0;
                while (has(cell / rows + run * step[0], cell % rows + run * step[1], checker)) {
                    run++;
                }
                if (run >= 4) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean has(int x, int y, char checker) {
        return x < columns && 0 <= y && y < stacks[x].length() && stacks[x].charAt(y) == checker;
    }
}
