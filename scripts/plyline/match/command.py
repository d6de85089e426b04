"""The `match` command."""

import argparse
import contextlib
import hashlib
import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path

from plyline import arguments
from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Game, Setup
from plyline.client.values import Limit
from plyline.jobs.executor import open_executor
from plyline.jobs.journal import VERSION, Journal, Record, encode
from plyline.jobs.players import Player, start_judge
from plyline.match import schedule
from plyline.match.referee import Conditions, play_game
from plyline.match.standings import Standings
from plyline.match.statistics import Sprt
from plyline.terminal import note, progress

_DEFAULT_LIMIT = Limit(movetime=100)
_MOVETIME_GRACE_MS = 1000
_FORFEITS_SHOWN_IN_FULL = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    number = arguments.whole_number
    arguments.add_game(parser)
    parser.add_argument(
        "--player", action="append", required=True, help=f"twice or more: {arguments.PLAYER_HELP}"
    )
    parser.add_argument(
        "--games",
        type=number(1),
        metavar="N",
        help="for each two players (default: 100, or with --sprt until it decides)",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="the games; resumed if it exists")
    parser.add_argument("--json", type=Path, metavar="FILE", help="the table, as JSON")
    arguments.add_move_limits(parser)
    parser.add_argument(
        "--clock", type=_clock, metavar="S+INC", help="seconds a game and a move, such as 10+0.1"
    )
    parser.add_argument(
        "--grace",
        type=number(0),
        metavar="MS",
        help=f"lateness that is forgiven (default: {_MOVETIME_GRACE_MS}, but 0 on a clock)",
    )
    openings = parser.add_mutually_exclusive_group()
    openings.add_argument("--openings", type=Path, metavar="FILE", help="one position a line")
    openings.add_argument(
        "--opening-plies",
        type=number(0, 400),
        default=4,
        metavar="N",
        help="the length of random openings (default: 4)",
    )
    arguments.add_notation(parser)
    arguments.add_seed(parser)
    parser.add_argument(
        "--sprt",
        nargs="*",
        metavar="ELO",
        help="stop once the first player's lead is shown to be ELO0 or ELO1 (default: 0 10)",
    )
    parser.add_argument("--alpha", type=float, default=0.05, help="the SPRT's risk of a false H1")
    parser.add_argument("--beta", type=float, default=0.05, help="the SPRT's risk of a false H0")
    arguments.add_workers(parser)


def run(options: argparse.Namespace) -> int:
    if len(options.player) < 2:
        raise InputError("a match needs --player at least twice")
    arguments.check_reports((options.json,), spare=(options.out, options.openings))
    sprt = _sprt(options)
    games = options.games or (10**9 if sprt else 100)
    total = games * len(schedule.pairings(len(options.player)))
    standings = Standings(options.player, sprt)

    with contextlib.ExitStack() as stack:
        judge = stack.enter_context(start_judge(options.game))
        conditions = _conditions(options, judge.game)
        openings, source = _openings(options, judge)
        settings = _settings(conditions, source)
        journal = options.out and stack.enter_context(Journal(options.out, "match", settings))
        if journal:
            _resume(journal, standings, games)
        unplayed = (
            fixture
            for fixture in schedule.fixtures(conditions, openings, games)
            if fixture.number not in standings.numbers
        )
        executor = stack.enter_context(open_executor(options.jobs, options.scheduler))
        forfeits = itertools.count(1)
        try:
            shown_total = None if sprt and not options.games else total
            with progress("games", shown_total, len(standings.numbers)) as advance:
                played = executor.map(play_game, unplayed, ordered=False)
                while not standings.decision and (game := next(played, None)):
                    if journal:
                        journal.append(encode(journal.prefix, game))
                    standings.add(game)
                    advance(1, standings.status())
                    if "forfeit" in game:
                        _report_forfeit(game, next(forfeits) <= _FORFEITS_SHOWN_IN_FULL)
        except KeyboardInterrupt:
            standings.print()
            raise

    standings.print()
    if options.json:
        head = {"format": "plyline-standings", "version": VERSION, "settings": settings}
        options.json.write_text(json.dumps(head | standings.summary(), indent=2) + "\n")
    return 0


def _clock(text: str) -> tuple[float, float]:
    found = re.fullmatch(r"(\d*\.?\d+)(?:\+(\d*\.?\d+))?", text)
    if not found or not 0 < float(found[1]) < 1e9:
        raise argparse.ArgumentTypeError(f"{text!r} is not seconds and an increment, as in 10+0.1")
    return float(found[1]), float(found[2] or 0)


def _sprt(options: argparse.Namespace) -> Sprt | None:
    if options.sprt is None:
        return None
    if len(options.player) != 2:
        raise InputError("--sprt compares exactly two players")
    try:
        elo0, elo1 = map(float, " ".join(options.sprt).replace(",", " ").split() or (0, 10))
    except ValueError:
        raise InputError("--sprt takes two Elo values or none, as in --sprt 0 10") from None
    if not -1000 <= elo0 < elo1 <= 1000:
        raise InputError("--sprt needs ELO0 below ELO1, and both from -1000 to 1000")
    if not (0 < options.alpha < 0.5 and 0 < options.beta < 0.5):
        raise InputError("--alpha and --beta are between 0 and 0.5")
    return Sprt(elo0, elo1, options.alpha, options.beta)


def _conditions(options: argparse.Namespace, game: Game) -> Conditions:
    if options.clock and options.movetime is not None:
        raise InputError("give --clock or --movetime, not both")
    usual_grace = 0 if options.clock else _MOVETIME_GRACE_MS
    return Conditions(
        game=game,
        players=tuple(map(Player.parse, options.player)),
        limit=arguments.move_limit(options, Limit() if options.clock else _DEFAULT_LIMIT),
        clock=options.clock,
        grace=(usual_grace if options.grace is None else options.grace) / 1000,
        timeout=options.timeout,
        seed=options.seed,
    )


def _openings(options: argparse.Namespace, judge: Engine) -> tuple[Iterator[Setup], str]:
    """An endless supply, and words that tell it from any other."""
    if options.openings is None:
        plies = options.opening_plies
        return schedule.random_openings(judge, plies, options.seed), f"random, {plies} plies"
    listed = schedule.read_openings(options.openings, judge, options.notation)
    digest = hashlib.sha256("\n".join(map(str, listed)).encode()).hexdigest()[:12]
    return itertools.cycle(listed), f"{len(listed)} from a file, {digest}"


def _settings(conditions: Conditions, openings: str) -> Record:
    """All that shapes the games. Their number doesn't, so a match can be extended."""
    return {
        "game": str(conditions.game),
        "players": [player.name for player in conditions.players],
        "limit": str(conditions.limit),
        "clock": conditions.clock,
        "grace": conditions.grace,
        "openings": openings,
        "seed": conditions.seed,
    }


def _resume(journal: Journal, standings: Standings, games: int) -> None:
    for game in journal.recover():
        try:
            is_return_game = game["number"] % 2 == 0
            if 2 * game["round"] - 1 + is_return_game <= games:
                standings.add(game)
        except (KeyError, TypeError, ValueError):
            raise journal.refusal("one of its games is damaged") from None
    if standings.numbers:
        note(f"resuming after {len(standings.numbers)} games")


def _report_forfeit(game: Record, in_full: bool) -> None:
    forfeit = game["forfeit"]
    headline = (
        f"game {game['number']}: {forfeit['player']} forfeits ({game['reason']}): "
        f"{forfeit['detail']}, at {forfeit['position']}"
    )
    note("\n    ".join([headline, *(forfeit["last_lines"] if in_full else ())]))
