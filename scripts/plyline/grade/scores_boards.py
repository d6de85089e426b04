"""The boards on which `grade --scores` asks, and the smaller boards that a fault is sought on."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator

from plyline.client.engine import Engine
from plyline.client.errors import EngineError, InputError
from plyline.client.positions import EMPTY, Board, Game, Setup
from plyline.client.values import View
from plyline.client.view import look
from plyline.jobs.sampling import Walk, seeded, take_walks, typical_length


def pieces(view: View) -> int:
    return sum(map(str.isalpha, view.board)) - 1  # The last letter is the side to move.


def choose(judge: Engine, deepest: int, count: int, seed: int) -> list[View]:
    """The start position, and equally many of each kind that random games pass through.

    Most random boards score all 50s or hold a win in one, and would hide a fault further down.
    """
    start = look(judge, Setup())
    kinds: dict[object, list[View]] = defaultdict(list)
    met = {view.board: view for view in _candidates(judge, deepest, count, seed)}
    met.pop(start.board, None)
    for view in met.values():
        kinds[_kind(judge, view, deepest)].append(view)
    chance = seeded(seed, "scores")
    for views in kinds.values():
        chance.shuffle(views)
    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*kinds.values()))
    chosen = list(itertools.islice(filter(None, in_turn), count - 1))
    chance.shuffle(chosen)
    if not start.legal:
        raise InputError(f"{judge.game} has no move to score")
    return [start, *chosen]


def for_scores(judge: Engine, view: View) -> View:
    """`scores` ignores repetitions, so a player gets none to heed either."""
    return view._replace(setup=Setup(view.board)) if judge.game.repeats else view


def smaller(judge: Engine, view: View) -> Iterator[View]:
    """Unfinished games with some of this one's pieces left out."""
    for setup in dict.fromkeys(_without_some(judge.game, view)):
        with contextlib.suppress(EngineError):
            if (found := look(judge, setup)).legal:
                yield found


def _candidates(judge: Engine, deepest: int, games: int, seed: int) -> Iterator[View]:
    """Careful play fills the board to some height, and then careless play ends the game."""
    chances = [seeded(seed, "scores", number) for number in range(games)]
    length = typical_length(judge.game)
    # Some go all the way, since a fault that shows only on the last cell is a common one.
    walks = [Walk(x, x.randint(0, length) if n % 8 else length) for n, x in enumerate(chances)]
    for chance, setup in zip(chances, take_walks(judge, walks), strict=True):
        line = []
        while (view := look(judge, setup)).legal:
            line.append(for_scores(judge, view))
            setup = setup.after(chance.choice(view.legal))
        yield from (*line[:1], *line[-deepest - 2 :])


def _kind(judge: Engine, view: View, deepest: int) -> object:
    """The plies at which its scores change, and whether a column is full or one cell is left."""
    judge.set_position(view.setup)
    rows = [judge.scores(plies) for plies in range(deepest + 1)]
    is_last = pieces(view) == judge.game.columns * judge.game.rows - 1
    return tuple(a != b for a, b in itertools.pairwise(rows)), -1 in rows[0].values(), is_last


def _without_some(game: Game, view: View) -> Iterator[Setup]:
    if game.entry != "column" or view.setup.board:
        board = Board.parse(view.board)
        for row, letters in enumerate(board.rows):
            for column in (x for x, letter in enumerate(letters) if letter != EMPTY):
                thinned = f"{letters[:column]}{EMPTY}{letters[column + 1 :]}"
                rows = (*board.rows[:row], thinned, *board.rows[row + 1 :])
                yield Setup(str(Board(rows, board.side)))
        return
    moves = view.setup.moves
    for emptied in dict.fromkeys(moves):
        yield _alternate(moves, {ply for ply, move in enumerate(moves) if move == emptied})
    plies = range(len(moves))[::-1]
    for dropped in (*itertools.combinations(plies, 2), *zip(plies)):
        if len(dropped) == 1 or sum(dropped) % 2:
            yield _alternate(moves, set(dropped))


def _alternate(moves: tuple[str, ...], dropped: set[int]) -> Setup:
    """The other moves as a game, each with the side that made it, so far as their numbers allow."""
    first, second = (
        [move for ply, move in enumerate(moves) if ply % 2 == side and ply not in dropped]
        for side in (0, 1)
    )
    if len(second) > len(first):
        first, second = second, first
    turns = itertools.chain.from_iterable(itertools.zip_longest(first[: len(second) + 1], second))
    return Setup(None, tuple(filter(None, turns)))
