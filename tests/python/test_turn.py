import random

import pytest

import naive
from plyline import InputError, Turn
from plyline.client import foresight
from support import ROOT


@pytest.fixture(autouse=True)
def judges_end():
    yield
    while foresight._foresights:
        foresight._foresights.popitem()[1].judge.close()


def test_play_follows_the_rules_and_leaves_the_turn_as_it_was():
    chance, start = random.Random(1), Turn.at(game="connect4 5x4")
    results = set()
    for _ in range(30):
        turn, moves = start, []
        while turn.legal_moves:
            assert (turn.result, turn.winner, naive.winner(moves)) == (None, None, None)
            assert turn.legal_moves == tuple(x for x in "01234" if moves.count(x) < 4)
            moves.append(chance.choice(turn.legal_moves))
            turn = turn.play(int(moves[-1]))
            assert turn.board.rows[4 - moves.count(moves[-1])][int(moves[-1])] != turn.board.side
        assert turn.moves == tuple(moves)
        assert turn.result == (naive.winner(moves) or "draw")
        results.add((turn.result, turn.winner))
    assert results == {("p1win", "X"), ("p2win", "O"), ("draw", None)}
    assert start.board.rows == (".....",) * 4


def test_checkers_has_the_known_number_of_lines_and_heeds_repetition():
    def lines(turn, plies):
        return sum(lines(turn.play(x), plies - 1) for x in turn.legal_moves) if plies else 1

    known = (ROOT / "tests" / "data" / "checkers-perft.txt").read_text().splitlines()
    counts = next(line.split() for line in known if line.startswith("3"))
    assert lines(Turn.at(game="checkers 3"), 4) == int(counts[4])

    turn = Turn.at("H2/3/2C H", "checkers 3")
    for move in [((0, 0), (0, 1)), "2,2-2,1", "0,1-0,0", "2,1-2,2"] * 2:
        turn = turn.play(move)
    assert (turn.start, turn.result, turn.legal_moves) == ("H2/3/2C H", "draw", ())


def test_a_search_takes_few_round_trips_and_a_pruned_one_wastes_little(monkeypatch):
    batches, look_ahead = [], foresight.look_ahead

    def counted(judge, parents):
        batches.append(len(parents))
        return look_ahead(judge, parents)

    def search(turn, plies, width):
        """How many positions had a move tried. `width` is how many are tried at each."""
        moves = turn.legal_moves[: width(plies)]
        return 1 + sum(search(turn.play(x), plies - 1, width) for x in moves) if plies else 0

    monkeypatch.setattr(foresight, "look_ahead", counted)
    assert search(Turn.at(), 4, lambda plies: 7) == sum(batches) == 400
    assert len(batches) < 30
    batches.clear()
    needed = search(Turn.at("3"), 5, lambda plies: 7 if plies % 2 else 1)
    assert sum(batches) < 2 * needed


def test_an_illegal_move_names_the_legal_ones():
    with pytest.raises(InputError, match="legal moves: 1 2 3 4 5 6"):
        Turn.at("000000").play(0)
    with pytest.raises(InputError, match="game is over"):
        Turn.at("0101010").play(3)
