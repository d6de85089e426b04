"""Positions from the engine's own games, for `--play`.

They come in families. Two games begin with random moves, and each further one leaves an earlier
one with a random move. So they meet mistakes as well as good play, and the early positions, which
are by far the dearest to solve, are shared.
"""

import itertools
import random
from collections.abc import Iterator, Sequence

from plyline.client.dialogue import accepted
from plyline.client.engine import Engine
from plyline.client.positions import Setup, respell
from plyline.jobs.executor import Executor
from plyline.jobs.inputs import Entry
from plyline.jobs.kit import Kit
from plyline.jobs.sampling import Walk, seeded, take_walks
from plyline.label.work import Recipe

_OPENING_PLIES = (2, 8)
_FIRST_GAMES = 2
_GAMES_THAT_BRANCH = (2, 4, 8, 8)
# The full level has no limit of its own, and one of time would not repeat.
_GO = "go nodes 150000"
_BARREN_FAMILIES_BEFORE_GIVING_UP = 20


def played(executor: Executor, recipe: Recipe, first: int) -> Iterator[Entry]:
    """The positions of each family from `first` on, whose number stands as their line."""
    barren = 0
    for entries in executor.map(play_family, ((recipe, x) for x in itertools.count(first))):
        if (barren := 0 if entries else barren + 1) == _BARREN_FAMILIES_BEFORE_GIVING_UP:
            return
        yield from entries


def play_family(kit: Kit, task: tuple[Recipe, int]) -> list[Entry]:
    """It follows from the seed and its number alone."""
    recipe, number = task
    game, (least, most) = recipe.game, recipe.plies
    options = {"Level": recipe.level or 0, "Hash": 1}
    engine = kit.engine(("player", recipe), lambda: Engine(game, options=options))
    chance = seeded(recipe.seed, "play", number)
    engine.set_option("Seed", chance.getrandbits(32))
    engine.new_game()

    lengths = (min(chance.randint(*_OPENING_PLIES), most) for _ in range(_FIRST_GAMES))
    boards = _play_out(engine, [Walk(chance, plies) for plies in lengths], most)
    for count in _GAMES_THAT_BRANCH:
        boards |= _play_out(engine, _branches(chance, list(boards), count), most)
    return [
        (number, text, text, None, board)
        for (_, moves), board in boards.items()
        if least <= len(moves) <= most
        for text in [str(Setup(None, respell(moves, game, "zero", recipe.notation)))]
    ]


def _branches(chance: random.Random, met: Sequence[Setup], count: int) -> list[Walk]:
    return [Walk(chance, 1, start=chance.choice(met)) for _ in range(count if met else 0)]


def _play_out(engine: Engine, walks: Sequence[Walk], most: int) -> dict[Setup, str]:
    """The unfinished positions of a game after each walk, with their boards.

    Each game's last come first, since what the solver learns of them helps with the earlier ones.
    """
    games: list[list[tuple[Setup, str]]] = [[] for _ in walks]
    going = list(zip(games, take_walks(engine, walks), strict=True))
    while going := [(game, setup) for game, setup in going if len(setup.moves) <= most]:
        commands = [x for _, setup in going for x in (setup.command(), "query fen", _GO)]
        lines = accepted(engine.pipeline(commands, "bestmove", len(going)))
        answers = [x.partition(" ")[2] for x in lines if x.startswith(("response", "bestmove"))]
        asked, going = going, []
        for (game, setup), board, move in zip(asked, answers[::2], answers[1::2], strict=True):
            if move != "(none)":
                game.append((setup, board))
                going.append((game, setup.after(move)))
    return {setup: board for game in games for setup, board in reversed(game)}
