import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Talks to the referee, a line at a time. You needn't change it. */
class Main {
    private final PrintStream referee;
    private final Player player = new Player();
    private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private Position start = ConnectFour.start(7, 6, 4);
    private Position position = start;

    public static void main(String[] arguments) {
        PrintStream referee = System.out;
        System.setOut(System.err); // So that your own prints don't disturb the dialogue.
        Main main = new Main(referee);
        Scanner input = new Scanner(System.in);
        while (input.hasNextLine()) {
            main.obey(Arrays.asList(input.nextLine().trim().split("\\s+")));
        }
    }

    private Main(PrintStream referee) {
        this.referee = referee;
    }

    private void obey(List<String> words) {
        switch (words.get(0)) {
            case "ugi":
                referee.println("id name plyline starter");
                for (String option : List.of("Game", "Seed", "Lookahead", "Tiebreak")) {
                    referee.println("option name " + option + " type string default");
                }
                referee.println("ugiok");
                break;
            case "isready":
                referee.println("readyok");
                break;
            case "setoption":
                setOption(words.get(2), String.join(" ", words.subList(4, words.size())));
                break;
            case "uginewgame":
                if (options.containsKey("Seed")) {
                    player.random.setSeed(options.get("Seed").hashCode());
                }
                break;
            case "position":
                setPosition(words);
                break;
            case "scores":
                sendScores(Integer.parseInt(words.get(1)));
                break;
            case "go":
                sendMove(words.contains("depth") ? words.get(words.indexOf("depth") + 1) : "4");
                break;
            case "quit":
                System.exit(0);
                break;
            default:
                break;
        }
    }

    /** A game is "connect4 7x6 connect 4" or "checkers 5". */
    private void setOption(String name, String value) {
        options.put(name, value);
        if (name.equalsIgnoreCase("Game")) {
            String[] words = value.split("[ x]");
            int size = Integer.parseInt(words[1]);
            start = words[0].equals("checkers")
                    ? Checkers.start(size)
                    : ConnectFour.start(size, Integer.parseInt(words[2]), Integer.parseInt(words[4]));
            position = start;
        }
    }

    /** "position startpos" or "position fen BOARD SIDE", and then perhaps "moves" and the moves. */
    private void setPosition(List<String> words) {
        position = start;
        if (words.get(1).equals("fen")) {
            String squares = Pattern.compile("\\d+").matcher(words.get(2))
                    .replaceAll(run -> ".".repeat(Integer.parseInt(run.group())));
            position = start.with(squares.replace("/", "").toCharArray(), words.get(3).charAt(0));
        }
        if (words.contains("moves")) {
            for (String move : words.subList(words.indexOf("moves") + 1, words.size())) {
                position = position.play(move);
            }
        }
    }

    private void sendScores(int plies) {
        Map<String, Integer> scores = new TreeMap<>(player.scores(position, plies));
        for (int column = 0; position instanceof ConnectFour && column < position.columns; column++) {
            if (position.at(0, column) != Position.EMPTY) {
                scores.putIfAbsent(String.valueOf(column), -1);
            }
        }
        StringBuilder line = new StringBuilder("scores");
        scores.forEach((move, score) -> line.append(" " + move + "=" + score));
        referee.println(line);
    }

    private void sendMove(String depth) {
        int plies = Integer.parseInt(options.getOrDefault("Lookahead", depth));
        String tiebreak = options.getOrDefault("Tiebreak", "random").toLowerCase(Locale.ROOT);
        referee.println("bestmove " + player.move(position, plies, tiebreak));
    }
}
