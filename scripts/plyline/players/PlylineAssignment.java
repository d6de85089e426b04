import java.io.PrintStream;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Makes a UGI engine of the Connect Four assignment's Board and Player classes. */
class PlylineAssignment {
    private static final List<String> TIEBREAKS = List.of("LEFT", "RIGHT", "RANDOM");

    private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Constructor<?> newBoard, newPlayer;
    private final Method addMove, findScores, breaktie;
    private Object board;
    private char side;

    /** The argument names the class that has findScores. */
    public static void main(String[] arguments) throws Throwable {
        Scanner input = new Scanner(System.in);
        PrintStream referee = System.out;
        System.setIn(java.io.InputStream.nullInputStream());
        System.setOut(System.err);
        try {
            PlylineAssignment engine = new PlylineAssignment(arguments[0]);
            while (input.hasNextLine()) {
                referee.print(engine.answer(Arrays.asList(input.nextLine().trim().split("\\s+"))));
                referee.flush();
            }
        } catch (InvocationTargetException failure) {
            Throwable cause = failure.getCause();
            cause.setStackTrace(Arrays.stream(cause.getStackTrace())
                    .filter(at -> !at.getClassName().matches("(java|jdk)\\..*|PlylineAssignment"))
                    .limit(5).toArray(StackTraceElement[]::new));
            cause.printStackTrace();
            System.exit(1);
        }
    }

    private PlylineAssignment(String name) throws ClassNotFoundException {
        Class<?> players = Class.forName(name);
        String needed = "double[] findScores(Board b) in " + name;
        try {
            findScores = Arrays.stream(players.getDeclaredMethods())
                    .filter(x -> x.getName().equals("findScores") && x.getParameterCount() == 1)
                    .filter(x -> x.getReturnType() == double[].class)
                    .findAny().orElseThrow(NoSuchMethodException::new);
            Class<?> boards = findScores.getParameterTypes()[0];
            needed = boards.getName() + "(int rows, int columns)";
            newBoard = boards.getDeclaredConstructor(int.class, int.class);
            needed = "addMove(int column, char checker) in " + boards.getName();
            addMove = boards.getDeclaredMethod("addMove", int.class, char.class);
            needed = name + "(char checker, int lookahead, int tiebreakType)";
            newPlayer = Arrays.stream(players.getDeclaredConstructors())
                    .filter(x -> x.getParameterCount() == 3)
                    .filter(x -> x.getParameterTypes()[0] == char.class && x.getParameterTypes()[1] == int.class)
                    .findAny().orElseThrow(NoSuchMethodException::new);
            needed = "int breaktie(double[] scores) in " + name;
            breaktie = Arrays.stream(players.getDeclaredMethods())
                    .filter(x -> x.getName().equalsIgnoreCase("breaktie"))
                    .filter(x -> Arrays.equals(x.getParameterTypes(), new Object[] {double[].class}))
                    .findAny().orElseThrow(NoSuchMethodException::new);
        } catch (NoSuchMethodException missing) {
            System.err.println("The assignment needs " + needed);
            System.exit(1);
            throw new IllegalStateException(missing);
        }
        AccessibleObject.setAccessible(
                new AccessibleObject[] {newBoard, newPlayer, addMove, findScores, breaktie}, true);
    }

    private String answer(List<String> words) throws ReflectiveOperationException {
        switch (words.get(0)) {
            case "ugi":
                return "option name Game type string\noption name Lookahead type string\n"
                        + "option name Tiebreak type string\nugiok\n";
            case "isready":
                return "readyok\n";
            case "setoption":
                options.put(words.get(2), String.join(" ", words.subList(4, words.size())));
                return "";
            case "position":
                setPosition(words);
                return "";
            case "scores":
                double[] scores = (double[]) findScores.invoke(player(words.get(1)), board);
                StringBuilder line = new StringBuilder("scores");
                for (int column = 0; scores != null && column < scores.length; column++) {
                    line.append(" " + column + "=" + scores[column]);
                }
                return line + "\n";
            case "go":
                String depth = words.contains("depth") ? words.get(words.indexOf("depth") + 1) : "4";
                Object player = player(options.getOrDefault("Lookahead", depth));
                return "bestmove " + breaktie.invoke(player, findScores.invoke(player, board)) + "\n";
            case "quit":
                System.exit(0);
                return "";
            default:
                return "";
        }
    }

    private Object player(String plies) throws ReflectiveOperationException {
        return newPlayer.newInstance(side, Integer.parseInt(plies), tiebreak());
    }

    /** A constant such as LEFT if there is one, or else that word, or its place from 0. */
    private Object tiebreak() throws ReflectiveOperationException {
        String name = options.getOrDefault("Tiebreak", "random").toUpperCase(Locale.ROOT);
        Class<?> type = newPlayer.getParameterTypes()[2];
        for (Field field : (type.isEnum() ? type : newPlayer.getDeclaringClass()).getDeclaredFields()) {
            if (field.getName().equalsIgnoreCase(name) && field.getType() == type
                    && Modifier.isStatic(field.getModifiers())) {
                field.setAccessible(true);
                return field.get(null);
            }
        }
        return type == String.class ? name.intern() : (Object) TIEBREAKS.indexOf(name);
    }

    /** "position startpos" or "position fen BOARD SIDE", and then perhaps "moves" and the moves. */
    private void setPosition(List<String> words) throws ReflectiveOperationException {
        String[] game = options.get("Game").split("[ x]");
        board = newBoard.newInstance(Integer.parseInt(game[2]), Integer.parseInt(game[1]));
        side = 'X';
        if (words.get(1).equals("fen")) {
            String[] rows = Pattern.compile("\\d+").matcher(words.get(2))
                    .replaceAll(run -> ".".repeat(Integer.parseInt(run.group()))).split("/");
            for (int row = rows.length - 1; row >= 0; row--) {
                for (int column = 0; column < rows[row].length(); column++) {
                    if (rows[row].charAt(column) != '.') {
                        addMove.invoke(board, column, rows[row].charAt(column));
                    }
                }
            }
            side = words.get(3).charAt(0);
        }
        int first = words.contains("moves") ? words.indexOf("moves") + 1 : words.size();
        for (String move : words.subList(first, words.size())) {
            addMove.invoke(board, Integer.parseInt(move), side);
            side = side == 'X' ? 'O' : 'X';
        }
    }
}
