"""The `play` command."""

import argparse
import contextlib

from plyline import arguments
from plyline.client.engine import Engine
from plyline.client.errors import EngineDied, EngineError, InputError
from plyline.client.positions import Setup
from plyline.client.system import quote
from plyline.client.values import Limit
from plyline.jobs.kit import Kit
from plyline.play.session import Quit, Session, Side
from plyline.players.player import Player
from plyline.players.seat import Forfeit
from plyline.terminal import note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    kinds = "human, engine, or a player as for `match`"
    parser.add_argument("--p1", help=f"who moves first: {kinds} (default: human)")
    parser.add_argument(
        "--p2", help="who moves second (default: engine, or human if only --p1 is given an engine)"
    )
    parser.add_argument(
        "--level",
        type=arguments.whole_number(1, 10),
        nargs="+",
        metavar="N",
        help="from 1 to 10, for all engines or one for each (default: 10)",
    )
    parser.add_argument(
        "--moves", default="", help="the moves so far, or BOARD SIDE, to go on from"
    )
    parser.add_argument("--seed", type=arguments.whole_number(0), help="makes engines repeatable")
    arguments.add_move_limits(parser)


def run(options: argparse.Namespace) -> int:
    players = _players(options)
    usual = max([1000, *(player.usual_limit.movetime or 0 for player in players if player)])
    limit = arguments.move_limit(options, Limit(movetime=usual))
    with contextlib.ExitStack() as stack:
        judge = stack.enter_context(Engine(options.game))
        try:
            judge.set_position(options.moves)
        except (InputError, EngineError) as error:
            raise InputError(f"--moves: {error}") from None
        kit = stack.enter_context(contextlib.closing(Kit()))
        try:
            seats = [
                Side(x.name, x.sit_down(kit, seat, judge.game, options.seed, options.timeout))
                if x
                else Side("human")
                for seat, x in enumerate(players)
            ]
        except Forfeit as forfeit:
            raise EngineDied(f"a player failed to start ({forfeit})", forfeit.last_lines) from None
        patience = options.timeout + (limit.movetime or 0) / 1000
        session = Session(judge, seats, limit, patience)
        try:
            session.run()
        except Quit:
            _print_resumption(options.game, session.setup)
        except Forfeit as forfeit:
            headline = f"the engine failed to move ({forfeit.reason}): {forfeit.detail}"
            note("\n    ".join((headline, *forfeit.last_lines)))
            _print_resumption(options.game, session.setup)
            return 1
        except KeyboardInterrupt:
            print()
            _print_resumption(options.game, session.setup)
            return 130
    return 0


def _players(options: argparse.Namespace) -> list[Player | None]:
    first = options.p1 or "human"
    second = options.p2 or ("engine" if first == "human" else "human")
    names = ["plyline" if name == "engine" else name for name in (first, second)]
    engines = [index for index, name in enumerate(names) if name != "human"]
    levels = options.level or []
    if len(levels) > len(engines):
        raise InputError(f"--level has more values than the game has engines ({len(engines)})")
    for index, level in zip(engines, levels * 2, strict=False):
        names[index] += f" Level={level}"
    return [None if name == "human" else Player.parse(name) for name in names]


def _print_resumption(game: str, setup: Setup) -> None:
    print(f"To resume, give: --game {quote(game)} --moves {quote(str(setup))}")
