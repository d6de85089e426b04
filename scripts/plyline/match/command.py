"""The `match` command."""

import argparse
import contextlib
import hashlib
import itertools
import math
import re
from collections.abc import Iterator
from pathlib import Path

from plyline import arguments
from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Game, Setup
from plyline.client.values import Limit
from plyline.client.view import start_judge
from plyline.jobs.executor import open_executor
from plyline.jobs.inputs import Spelling, read_unfinished
from plyline.jobs.journal import Record, encode, heading
from plyline.match import html_report, schedule
from plyline.match.forfeits import forfeits_of
from plyline.match.referee import Conditions, play_game
from plyline.match.resume import Resumption, open_journal
from plyline.match.standings import Standings
from plyline.match.statistics import Sprt
from plyline.match.text_report import csv_rows, print_standings
from plyline.players.player import USUAL_LIMIT, Player, usual_game
from plyline.players.submissions import gather
from plyline.reports.files import write_reports
from plyline.terminal import note, progress

_OPENING_PLIES = 4
_MOVETIME_GRACE_MS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    number = arguments.whole_number
    arguments.add_game(parser, default=None)
    arguments.add_players(parser)
    parser.add_argument(
        "--games",
        type=number(1),
        metavar="N",
        help="for each two players (default: 100; 2 with --players; with --sprt, until it decides)",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="the games; resumed if it exists")
    parser.add_argument(
        "--changed",
        choices=("replay", "keep"),
        help="what to do with the games in --out of a player whose files have changed",
    )
    arguments.add_reports(parser)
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
        metavar="N",
        help=f"the length of random openings (default: {_OPENING_PLIES}; 0 with a contest's bot)",
    )
    arguments.add_spelling(parser)
    arguments.add_seed(parser)
    parser.add_argument(
        "--sprt",
        nargs="*",
        metavar="ELO",
        help="stop once the first player's lead is shown to be ELO0 or ELO1, "
        "in logistic Elo (default: 0 10)",
    )
    parser.add_argument("--alpha", type=float, default=0.05, help="the SPRT's risk of a false H1")
    parser.add_argument("--beta", type=float, default=0.05, help="the SPRT's risk of a false H0")
    arguments.add_workers(parser)


def run(options: argparse.Namespace) -> int:
    with gather(options) as players:
        return _run(options, players)


def _run(options: argparse.Namespace, players: list[Player]) -> int:
    if len(players) < 2:
        raise InputError("a match needs --player at least twice, or --players with two submissions")
    reports = (options.json, options.csv, options.html)
    arguments.check_outputs(reports, spare=(options.out, options.openings, options.players))
    sprt = _sprt(options, len(players))
    games = options.games or (10**9 if sprt else 2 if options.players else 100)
    total = None if sprt and not options.games else games * math.comb(len(players), 2)
    standings = Standings([player.name for player in players], sprt)

    with contextlib.ExitStack() as stack:
        judge = stack.enter_context(start_judge(options.game or usual_game(players)))
        conditions = _conditions(options, judge.game, players)
        openings, source = _openings(options, judge)
        settings = _settings(conditions, players, source)
        taken_numbers: set[int] = set()
        if options.out:
            journal = stack.enter_context(open_journal(options.out, settings))
            resumption = Resumption(journal, players, conditions)
            resumption.restore(standings, games, options.changed)
            taken_numbers = resumption.taken_numbers
        unplayed = schedule.fixtures(
            conditions, players, openings, games, frozenset(standings.played), taken_numbers
        )
        executor = stack.enter_context(open_executor(options.jobs, options.scheduler))
        reported: set[tuple[int, str]] = set()
        try:
            with progress("games", total, len(standings.played)) as advance:
                played = executor.map(play_game, unplayed, ordered=False)
                while not standings.decision and (game := next(played, None)):
                    if options.out:
                        game["files"] = [resumption.fingerprints[seat] for seat in game["seats"]]
                        journal.append(encode(journal.prefix, game))
                    standings.add(game)
                    advance(1, standings.status())
                    _report_new_forfeits(game, reported)
        except KeyboardInterrupt:
            print_standings(standings)
            raise

    # The table is printed even if a file can't be written, and the files even if no one reads it.
    report, rows = heading("standings", settings) | standings.summary(), csv_rows(standings)
    try:
        write_reports(options, report, rows, lambda: html_report.render(standings, settings))
    finally:
        print_standings(standings)
    return 0


def _clock(text: str) -> tuple[float, float]:
    found = re.fullmatch(r"(\d*\.?\d+)(?:\+(\d*\.?\d+))?", text)
    if not found or not 0 < float(found[1]) < 1e9:
        raise argparse.ArgumentTypeError(f"{text!r} is not seconds and an increment, as in 10+0.1")
    return float(found[1]), float(found[2] or 0)


def _sprt(options: argparse.Namespace, players: int) -> Sprt | None:
    if options.sprt is None:
        return None
    if players != 2:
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


def _conditions(options: argparse.Namespace, game: Game, players: list[Player]) -> Conditions:
    named = [player.kind for player in players if not player.submission]
    if (options.openings or options.opening_plies) and "codingame" in named:
        raise InputError("a CodinGame bot plays from the empty board, so give no openings")
    limit = arguments.move_limit(options, Limit())
    if options.clock and options.movetime is not None:
        raise InputError("give --clock or --movetime, not both")
    usual_grace = 0 if options.clock else _MOVETIME_GRACE_MS
    return Conditions(
        game=game,
        limit=limit if options.clock or limit != Limit() else None,
        has_chosen_openings=bool(options.openings) or options.opening_plies is not None,
        clock=options.clock,
        grace=(usual_grace if options.grace is None else options.grace) / 1000,
        timeout=options.timeout,
        seed=options.seed,
    )


def _openings(options: argparse.Namespace, judge: Engine) -> tuple[Iterator[Setup], str]:
    """An endless supply, and words that tell it from any other."""
    if options.openings is None:
        plies = _OPENING_PLIES if options.opening_plies is None else options.opening_plies
        return schedule.random_openings(judge, plies, options.seed), f"random, {plies} plies"
    listed = [x for _, x in read_unfinished(options.openings, judge, Spelling.of(options))]
    digest = hashlib.sha256("\n".join(map(str, listed)).encode()).hexdigest()[:12]
    return itertools.cycle(listed), f"{len(listed)} from a file, {digest}"


def _settings(conditions: Conditions, players: list[Player], openings: str) -> Record:
    """All that shapes the games. Their number and the submissions don't, so a match can grow."""
    contest = conditions.contest_terms(players)
    return {
        "game": str(conditions.game),
        "players": [player.name for player in players if not player.submission],
        "limit": str(conditions.limit or USUAL_LIMIT),
        "clock": conditions.clock,
        "grace": conditions.grace,
        "openings": openings,
        "seed": conditions.seed,
        **({"contest": contest} if contest else {}),
    }


def _report_new_forfeits(game: Record, reported: set[tuple[int, str]]) -> None:
    """Shows each player's first of each kind. The standings count the rest."""
    for side, reason, detail, last_lines in forfeits_of(game):
        if (cause := (game["seats"][side], reason)) not in reported:
            reported.add(cause)
            player = game[("p1", "p2")[side]]
            headline = f"game {game['number']}: {player} forfeits ({reason}): {detail}"
            where = "" if reason == "load" else f", at {game['forfeit']['position']}"
            note("\n    ".join([headline + where, *last_lines]))
