"""Each variant through the commands, which know none of its rules."""

import json
from pathlib import Path

import pytest

from plyline import Engine, Turn
from support import records, run

# The first two are by retrograde analysis, and the last is Steele and Larremore's.
GAMES = {
    "connect4 3x3 connect 3 popout": "loss",
    "connect4 4x3 connect 3 steal": "loss",
    "connect4 5x3 connect 3 misere": "win",
}
PLAYER = """
def move(turn):
    return turn.legal_moves[-1]
"""


@pytest.mark.parametrize("game", [*GAMES, "five-in-a-row"])
def test_games_are_played_in_any_notation_and_graded(game):
    Path("last.py").write_text(PLAYER)
    players = "--player 'plyline Notation=one' --player py:last.py:move"
    run(f"match --game '{game}' {players} --games 2 --opening-plies 0 --nodes 2000 --out g")
    games = records("g")
    for record in games:
        assert record["game"] == game and "forfeit" not in record
        assert Turn.at(record["moves"], game).result == record["result"]
    played = {move.rstrip("0123456789") for record in games for move in record["moves"]}
    assert played >= {{"popout": "p", "steal": "steal"}.get(game.split()[-1], "")}
    run("grade g --proof-nodes 2000 --json r")
    assert len(json.loads(Path("r").read_text())["players"]) == 2


@pytest.mark.parametrize(("game", "outcome"), GAMES.items())
def test_a_proof_is_made_and_holds_for_no_other_variant(game, outcome):
    assert run(f"prove --game '{game}' --out p --leaf 5 --jobs 1").stdout.split()[-1] == outcome
    assert run("prove --check p --jobs 1").stdout.split()[-1] == outcome
    plain = game.rpartition(" ")[0]
    assert game in run(f"prove --game '{plain}' --out p", status=2).stderr


def test_labels_keep_their_pops_in_another_notation():
    game = next(iter(GAMES))
    run(f"label --game '{game}' --generate 20 --notation one --all --jobs 1 --out l")
    labels = records("l")
    assert any("p" in label["position"] for label in labels)
    with Engine(game, options={"Notation": "one"}) as engine:
        for label in labels:
            engine.set_position(label["position"])
            assert list(label["moves"]) == list(engine.legal_moves())


def test_the_terminal_takes_the_moves_of_a_variant():
    people = "--p1 human --p2 human"
    said = run(f"play --game 'popout 3x2' {people}", typed="0\n1\np1\nP0\nq\n").stdout
    assert "no disc at the bottom" in said and "X plays p0" in said
    said = run(f"play --game 'misere 3x1 connect 2' {people}", typed="0\n2\n1\n").stdout
    assert "O wins: X has made a line." in said
