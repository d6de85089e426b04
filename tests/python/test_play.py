import os
import re
import select
import shlex

import pytest

from support import PATIENCE, WINDOWS, command, mock, run, running

TWO_PEOPLE = "play --p1 human --p2 human"


def ends_with_moves(shown, moves):
    """As the system's shell wants them."""
    plain = f"'{moves}'" if " " in moves else moves
    return shown.endswith(f'--moves "{moves}"\n' if WINDOWS else f"--moves {plain}\n")


def test_a_whole_game_in_a_terminal():
    ours, theirs = pytest.importorskip("pty").openpty()
    line = "play --game 'checkers 3' --p2 'plyline Player=lookahead Lookahead=0'"
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)

    def read_until(pattern):
        raw = ""
        while not re.search(pattern, plain := re.sub(r"\x1b\[[\d;]*m", "", raw)):
            assert select.select([ours], [], [], PATIENCE)[0], raw
            raw += os.read(ours, 4096).decode()
        return raw, plain

    def answer(text, pattern):
        os.write(ours, f"{text}\n".encode())
        return read_until(pattern)[1]

    with running(command(line), env=environment, **streams) as game:
        raw, seen = read_until(r"piece \(row,col\): $")
        assert "\x1b[1;31mH" in raw
        while "wins" not in seen:
            hints = answer("hint", r"best[\s\S]*\(row,col\): $")
            piece, square = re.search(r"(\S+)-(\S+) +win in \d+ +<- best", hints).groups()
            answer(piece, rf"move {piece} to \(.*\): $")
            seen = answer(square, r"\(row,col\): $|wins.*\n")
        assert "H wins" in seen
        assert game.wait() == 0
    os.close(ours)
    os.close(theirs)


def test_piped_output_is_plain_and_marks_the_last_move_and_the_line():
    shown = run(TWO_PEOPLE, typed="0\n1\n0\n1\n0\n1\na\n").stdout
    assert "\x1b" not in shown
    assert " 3  X [O] . " in shown
    assert shown.count("*X*") == 4
    assert shown.endswith("X wins with a line.\n")


def test_checkers_takes_a_move_in_two_steps_or_one_and_shows_the_removed_piece():
    shown = run(f"{TWO_PEOPLE} --game 'checkers 3'", typed="0,1\n1,1\n2,0-1,0\nq\n").stdout
    assert " 0  H  .  H\n 1 [!] H  .\n 2 [.] C  C\n" in shown
    assert ends_with_moves(shown, "0,1-1,1 2,0-1,0")


def test_a_wrong_entry_says_why_and_asks_again():
    shown = run(f"{TWO_PEOPLE} --moves 000000", typed="7\n33\n1 2\n0\n\n3\n").stdout
    for words in ("'7' is not a column: they are 0 to 6", "'33' is not", "one column at", "full"):
        assert words in shown
    assert ends_with_moves(shown, "0 0 0 0 0 0 3")

    typed = "undo\nhello\n9,9\n4,0\n0,0\n2,0\n1,0\n"
    shown = run(f"{TWO_PEOPLE} --game checkers", typed=typed).stdout
    for words in ("no move to take back", "Enter a square", "off the board", "no H on 4,0"):
        assert words in shown
    assert ends_with_moves(shown, "0,0-1,0")


def test_undo_takes_back_the_engines_reply_too_and_the_printed_arguments_resume():
    line = "play --p1 engine --depth 2"
    shown = run(f"{line} --game 'connect4 9x7'", typed="0\n8\nundo\nq\n").stdout
    resumption = shown.rpartition("give: ")[2]
    assert shlex.split(resumption)[-1].split()[1::2] == ["0"]
    assert run(f"{line} {resumption}", typed="q\n").stdout.endswith(resumption)


def test_a_hint_scores_every_move():
    shown = run(f"{TWO_PEOPLE} --moves 010101", typed="hint\n").stdout
    assert "  0  win in 1  <- best\n" in shown
    assert shown.count("loss in 1\n") == 5


def test_two_engines_have_a_level_each():
    shown = run("play --p1 engine --p2 engine --level 1 8 --seed 1 --movetime 5000").stdout
    assert "X is plyline Level=1, O is plyline Level=8" in shown
    assert shown.endswith("O wins with a line.\n")


def test_the_game_survives_an_engine_that_fails():
    done = run("play --p2", mock("crash"), typed="3\n", status=1)
    assert "out of cheese" in done.stderr
    assert done.stdout.endswith("--moves 3\n")


@pytest.mark.parametrize("moves", ["334", "dde", "a.b/?pos=445", "7/7/7/7/7/3X3 O moves 3 4"])
def test_moves_and_game_name_the_position(moves):
    shown = run(f"{TWO_PEOPLE} --game 'connect4 7x6 connect 3' --moves", moves, typed="5\n").stdout
    assert " 4  .  .  .  O  .  .  .\n 5  .  .  .  X [X] .  .\n" in shown
    assert "have 3 discs in a line" in shown


def test_a_game_that_python_has_never_heard_of(engine):
    if '"nim"' not in engine.command("query games")[0]:
        pytest.skip("the engine is built without nim")
    shown = run("play --game 'nim 5' --depth 5", typed="9\n2\n").stdout
    assert "The A on 0,4 is removed" in shown
    assert shown.endswith("B wins.\n")


def test_a_hint_shows_what_a_book_knows_and_claims_no_distance():
    shown = run("play --game 'connect4 8x7'", typed="hint\nq\n").stdout
    assert all(it in shown for it in ("0  loss within 28", "1  draw", "3  win within 28"))
