import java.util.Arrays;
import java.util.stream.IntStream;

public class Player {
    static final int RANDOM = 7, LEFT = 8, RIGHT = 9;
    private final char checker;
    private final int lookahead, tiebreakType;

    public Player(char checker, int lookahead, int tiebreakType) {
        this.checker = checker;
        this.lookahead = lookahead;
        this.tiebreakType = tiebreakType;
    }

    public double[] findScores(Board b) {
        return IntStream.range(0, b.columns).mapToDouble(x -> b.allowsMove(x) ? score(b, x) : -1).toArray();
    }

    private double score(Board b, int column) {
        if (lookahead == 0) {
            return 50;
        }
        b.addMove(column, checker);
        Player other = new Player(checker == 'X' ? 'O' : 'X', lookahead - 1, tiebreakType);
        double reply = b.winsFor(checker) ? 0 : Arrays.stream(other.findScores(b)).max().getAsDouble();
        b.removeMove(column);
        return reply < 0 ? 50 : 100 - reply;
    }

    public int breaktie(double[] scores) {
        double best = Arrays.stream(scores).max().getAsDouble();
        int[] top = IntStream.range(0, scores.length).filter(x -> scores[x] == best).toArray();
        System.out.println("Thinking aloud");
        double place = tiebreakType == LEFT ? 0 : tiebreakType == RIGHT ? 0.999 : Math.random();
        return top[(int) (place * top.length)];
    }
}
