import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Your player, for Connect Four and for baby checkers. README.md says how to run it. */
class Player {
    static final int WIN = 100, OPEN = 50, LOSS = 0;

    /** The referee seeds it, so that a match can be repeated. */
    final Random random = new Random();

    /** Each legal move's score for the side to move, looking `plies` moves ahead. */
    Map<String, Integer> scores(Position position, int plies) {
        Map<String, Integer> scores = new LinkedHashMap<>();
        for (String move : position.legalMoves()) {
            scores.put(move, score(position, move, plies));
        }
        return scores;
    }

    /** WIN if `move` forces a win within `plies`, LOSS if it allows a forced loss, else OPEN. */
    int score(Position position, String move, int plies) {
        if (plies == 0) {
            return OPEN;
        }
        Position after = position.play(move);
        if (after.winner() != Position.NOBODY) {
            return after.winner() == position.side ? WIN : LOSS;
        }
        if (after.legalMoves().isEmpty()) {
            return OPEN;
        }
        // YOUR SEARCH GOES HERE. So far it sees one ply. What can the opponent do at `after`?
        return OPEN;
    }

    /** The move to play: one of those with the top score. */
    String move(Position position, int plies, String tiebreak) {
        Map<String, Integer> scores = scores(position, plies);
        int best = Collections.max(scores.values());
        List<String> top = new ArrayList<>(position.legalMoves());
        top.removeIf(move -> scores.get(move) != best);
        if (tiebreak.equals("left")) {
            return top.get(0);
        }
        if (tiebreak.equals("right")) {
            return top.get(top.size() - 1);
        }
        return top.get(random.nextInt(top.size()));
    }
}
