"""`Engine.solve_many`, against brute force."""

import itertools
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

from naive import Small, winner
from plyline import Board, Engine, EngineError, EngineTimeout, InputError, Limit, Verdict


def small_games(count):
    chance, games = random.Random(1), []
    while len(games) < count:
        moves = chance.sample([0, 1, 2, 3] * 3, chance.randrange(10))
        if not winner(moves, connect=3):
            games.append(moves)
    return games


def grid(moves):
    cells = np.zeros((3, 4), np.int8)
    for ply, column in enumerate(moves):
        cells[2 - moves[:ply].count(column), column] = 1 + ply % 2
    return cells


def planes(moves):
    mover = 1 + len(moves) % 2
    return np.stack([grid(moves) == mover, grid(moves) == 3 - mover], axis=2)


class Column:
    """As a column of pandas: a slice goes by place, and an index by label."""

    dtype = "object"

    def __init__(self, cells):
        self.tolist, self.cells = lambda: cells, cells

    def __len__(self):
        return len(self.cells)

    def __iter__(self):
        return iter(self.cells)

    def __getitem__(self, key):
        return Column(self.cells[key]) if isinstance(key, slice) else {}[key]


GAMES = small_games(1500)
GRIDS = np.array([grid(moves) for moves in GAMES])
SIGNED = np.where(GRIDS == 2, -1, GRIDS)
SIDES = np.array([1 + len(moves) % 2 for moves in GAMES])
FORMS = {
    "lists": GAMES,
    "packed": ["".join(map(str, moves)) for moves in GAMES],
    "commas": [", ".join(map(str, moves)) for moves in GAMES],
    "a table's column": Column(GAMES),
    "array": GRIDS,
    "nested lists": GRIDS.tolist(),
    "flat": GRIDS.reshape(len(GAMES), -1),
    "signed": SIGNED.astype(np.float32),
    "signed from the mover's side": SIGNED * (3 - 2 * SIDES)[:, None, None],
    "planes": np.array([planes(moves) for moves in GAMES]),
    "observations": [{"observation": planes(moves)} for moves in GAMES],
    "mixed": [x if n % 2 else grid(x) for n, x in enumerate(GAMES)],
}


@pytest.fixture
def small():
    with Engine(Small.GAME) as engine:
        yield engine


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gets_its_values_in_order(small, form):
    small.set_position([1])
    solutions = small.solve_many(FORMS[form], all_moves=True)
    assert len(solutions) == len(GAMES)
    for moves, solution in zip(GAMES, solutions, strict=True):
        assert str(solution.verdict) == Small.spell(Small.best(moves))
        by_move = {move: str(verdict) for move, verdict in solution.moves.items()}
        assert by_move == {move: Small.spell(x) for move, x in Small.moves(moves).items()}
    assert (small.moves, str(small.board())) == (("1",), "4/4/1X2 O")


def test_a_long_generator_and_an_empty_list(small):
    solutions = small.solve_many(itertools.islice(itertools.cycle(GAMES), 30_000), weak=True)
    outcomes = [Verdict(Small.spell(Small.best(moves)).split()[0]) for moves in GAMES]
    assert [solution.verdict for solution in solutions] == outcomes * 20
    assert small.solve_many([]) == small.solve_many(GRIDS[:0]) == []


def test_a_loaded_book_serves_many_positions_too(engine):
    engine.new_game("connect4 5x4")
    assert engine.solve_many([[1]], Limit(nodes=1))[0].verdict == Verdict("unknown")
    engine.set_option("BookPath", str(Path(__file__).parents[1] / "data" / "v2.book"))
    assert engine.solve_many([[1]], Limit(nodes=1))[0].verdict == Verdict("draw")


def test_sides_options_and_limits_hold(engine):
    three_each = np.array([[0] * 7] * 3 + [[1, 2, 0, 0, 0, 0, 0]] * 3)
    engine.set_option("Notation", "one")
    solutions = engine.solve_many([three_each] * 2, Limit(nodes=50), side=[1, 2], all_moves=True)
    assert [solutions[0].moves["1"], solutions[1].moves["2"]] == [Verdict("win", 1)] * 2
    assert engine.solve_many(["4455"])[0].verdict == Verdict("win", 3)

    assert engine.solve_many([[]], Limit(nodes=1000))[0].verdict == Verdict("win", 41)
    engine.set_option("Book", False)
    with pickle.loads(pickle.dumps(engine)) as copy:
        assert copy.solve_many([[]], Limit(nodes=1000))[0].verdict == Verdict("unknown")

    engine.new_game("checkers 3")
    boards = ["startpos", Board.parse("HHH/3/CCC H"), [[1, 1, 1], [0, 0, 0], [2, 2, 2]]]
    assert {str(x.verdict) for x in engine.solve_many(boards, side=1)} == {"win 8"}


@pytest.mark.parametrize(
    ("positions", "keywords", "kind", "cause"),
    [
        ([[0]] * 5000 + [[0] * 4] + [[1]] * 5000, {}, EngineError, r"positions\[5000\]: move 4"),
        ([[0], [9]], {}, EngineError, r"positions\[1\]: .*column"),
        (GRIDS[:, ::-1], {}, EngineError, r"positions\[0\]"),
        (np.concatenate([GRIDS, GRIDS[:1] + 3]), {}, InputError, r"positions\[1500\]: a cell"),
        (GRIDS[0], {}, InputError, "single one"),
        ("0123", {}, InputError, "single one"),
        (GRIDS, {"side": SIDES[1:]}, InputError, "more positions"),
        (GRIDS[1:], {"side": SIDES}, InputError, "more sides"),
    ],
)
def test_a_mistake_is_named_and_spoils_no_later_call(small, positions, keywords, kind, cause):
    with pytest.raises(kind, match=cause):
        small.solve_many(positions, **keywords)
    assert [str(x.verdict) for x in small.solve_many([[0, 1, 0, 1]])] == ["win 1"]


def test_the_timeout_bounds_the_whole_call():
    with Engine("connect4 20x20") as engine, pytest.raises(EngineTimeout):
        engine.solve_many([[]] * 5000, timeout=0.2)


def test_one_by_one_gives_no_stale_answer(small):
    for number, moves in enumerate(GAMES[:120]):
        all_moves = number % 10 > 5
        small.set_position(moves)
        if number % 7 == 0 and moves:
            small.undo()
            moves = moves[:-1]
        solution = small.solve(all_moves=all_moves)
        assert str(solution.verdict) == Small.spell(Small.best(moves))
        assert set(solution.moves) == set(Small.moves(moves) if all_moves else ())

    small.set_position([0, 1, 0, 1])
    with pytest.raises(EngineError, match="full"):
        small.solve(position=[0] * 4)
    assert small.solve().verdict == Verdict("win", 1)
    small.new_game()
    assert str(small.solve().verdict) == Small.spell(Small.best([]))
