"""The `grade` command."""

import argparse
import itertools
from collections import defaultdict
from pathlib import Path

from plyline import arguments
from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Game
from plyline.client.values import Limit
from plyline.grade import (
    html_report,
    questions,
    recorded,
    scores_boards,
    scores_check,
    scores_report,
    text_report,
)
from plyline.grade.marks import Marks
from plyline.grade.questions import Candidate, Oracle
from plyline.jobs.executor import Executor, open_executor
from plyline.jobs.inputs import Spelling
from plyline.jobs.journal import VERSION, Record
from plyline.players.player import distinct_names
from plyline.players.submissions import gather
from plyline.reports.files import write_reports
from plyline.reports.ranking import ranked
from plyline.terminal import note, progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    number = arguments.whole_number
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a `match` file, a Kaggle replay, or a game a line",
    )
    arguments.add_players(parser)
    parser.add_argument(
        "--scores",
        type=number(0, 20),
        metavar="N",
        help="check the players' own 100/50/0/-1 scores and tie-breaks, at 0 to N plies",
    )
    arguments.add_game(parser)
    parser.set_defaults(game=None)
    arguments.add_spelling(parser)
    parser.add_argument(
        "--positions",
        type=number(1, 10**6),
        default=100,
        metavar="N",
        help="the size of the test that players get (default: 100)",
    )
    arguments.add_seed(parser)
    parser.add_argument(
        "--proof-nodes",
        type=number(1),
        default=20_000_000,
        metavar="N",
        help="a position that needs more is reported as unproved (default: 20000000)",
    )
    parser.add_argument(
        "--blunders",
        type=number(0, 1000),
        default=8,
        metavar="N",
        help="how many to keep for each player (default: 8)",
    )
    arguments.add_reports(parser)
    arguments.add_move_limits(parser)
    arguments.add_solver_options(parser)
    arguments.add_workers(parser)


def run(options: argparse.Namespace) -> int:
    if bool(options.file) == bool(options.player or options.players):
        raise InputError("give either a FILE of games, or players with --player or --players")
    arguments.check_reports(options, spare=(options.file,))
    recorded_game = options.file and recorded.game_of(options.file, Spelling.of(options))
    game = options.game or recorded_game or arguments.DEFAULT_GAME
    with (
        Engine(game, options=dict(arguments.solver_options(options))) as judge,
        open_executor(options.jobs, options.scheduler) as executor,
    ):
        if options.scores is None:
            report = _grade_moves(options, judge, executor)
            rows, render, show = text_report.csv_rows, html_report.render, text_report.print_report
        else:
            report = _check_scores(options, judge, executor)
            rows, render = scores_report.csv_rows, scores_report.render
            show = scores_report.print_report
        try:
            write_reports(options, report, rows(report), lambda: render(report, judge))
        finally:
            show(report, judge.game)
    return 0


def _grade_moves(options: argparse.Namespace, judge: Engine, executor: Executor) -> Record:
    if judge.game.advice:
        note(judge.game.advice)
    marks: dict[str, Marks] = defaultdict(lambda: Marks(options.blunders))
    oracle = Oracle(judge.game, arguments.solver_options(options), Limit(nodes=options.proof_nodes))
    settings: Record = {"game": str(judge.game), "proof_nodes": options.proof_nodes}
    if options.file:
        settings |= _grade_games(options, judge, oracle, executor, marks)
    else:
        settings |= _grade_players(options, oracle, executor, marks)
    players = [{"name": name, **marked.report()} for name, marked in marks.items()]
    return _report("grade", settings, players, ("kept_share", "best_share"))


def _report(kind: str, settings: Record, players: list[Record], merits: tuple[str, ...]) -> Record:
    for rank, player in ranked(players, lambda x: tuple(x[merit] or 0 for merit in merits)):
        player["rank"] = rank
    head = {"format": f"plyline-{kind}", "version": VERSION, "settings": settings}
    return {**head, "players": players}


def _grade_games(
    options: argparse.Namespace,
    judge: Engine,
    oracle: Oracle,
    executor: Executor,
    marks: dict[str, Marks],
) -> Record:
    games = list(recorded.read_games(options.file, judge, Spelling.of(options)))
    with progress("games", len(games)) as advance:
        for answers in executor.map(questions.review_game, ((oracle, game) for game in games)):
            for answer in answers:
                marks[answer.player].add(answer)
            advance(1, "")
    for game in games:
        for forfeit in game.forfeits:
            marks[game.players[forfeit.side]].add_forfeit(game.source, forfeit)
    if not marks:
        raise InputError(f"{options.file} holds no moves to grade")
    return {"games": len(games)}


def _grade_players(
    options: argparse.Namespace, oracle: Oracle, executor: Executor, marks: dict[str, Marks]
) -> Record:
    limit = arguments.move_limit(options, Limit(movetime=100))
    candidates = _candidates(options, oracle.game, limit)
    with progress("positions", options.positions) as advance:
        test = questions.set_test(
            oracle, executor, options.positions, options.seed, lambda: advance(1, "")
        )
    if len(test) < options.positions:
        note(f"only {len(test)} positions were found in which the choice matters")
    for candidate, question in itertools.product(candidates, test):
        if question.verdicts is None:
            marks[candidate.name].add_unproved(question)
    proved = [(number, asked) for number, asked in enumerate(test, 1) if asked.verdicts]
    with progress("answers", len(proved) * len(candidates)) as advance:
        sittings = ((candidate, *numbered) for candidate in candidates for numbered in proved)
        for answer in executor.map(questions.ask_player, sittings):
            marks[answer.player].add(answer)
            advance(1, "")
    return {"positions": len(test), "seed": options.seed, "limit": str(limit)}


def _check_scores(options: argparse.Namespace, judge: Engine, executor: Executor) -> Record:
    if options.file:
        raise InputError("--scores asks players, so give --player or --players and no FILE")
    if arguments.move_limit(options, Limit()) != Limit():
        raise InputError("--scores sets the depth itself; only --timeout limits an answer")
    candidates = _candidates(options, judge.game, Limit())
    boards = scores_boards.choose(judge, options.scores, options.positions, options.seed)
    players = []
    with progress("players", len(candidates)) as advance:
        tasks = ((candidate, boards, options.scores) for candidate in candidates)
        for player in executor.map(scores_check.examine, tasks):
            players.append(player)
            advance(1, "")
    settings = {"game": str(judge.game), "plies": options.scores, "positions": len(boards)}
    merits = ("scores_share", "tiebreaks_share")
    return _report("scores", settings | {"seed": options.seed}, players, merits)


def _candidates(options: argparse.Namespace, game: Game, limit: Limit) -> list[Candidate]:
    players = gather(options.player, options.players)
    names = distinct_names([player.name for player in players])
    return [
        Candidate(game, seat, name, player, limit, options.timeout, options.seed)
        for seat, (name, player) in enumerate(zip(names, players, strict=True))
    ]
