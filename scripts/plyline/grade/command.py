"""The `grade` command."""

import argparse
import contextlib
import json
from collections import defaultdict
from pathlib import Path

from plyline import arguments
from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Board
from plyline.client.values import Limit
from plyline.grade import html_report, questions, recorded
from plyline.grade.marks import Marks
from plyline.grade.questions import Candidate, Oracle, Question
from plyline.grade.text_report import print_report
from plyline.jobs.executor import Executor, open_executor
from plyline.jobs.journal import VERSION, Record
from plyline.jobs.players import Player, distinct_names
from plyline.terminal import note, progress

_MISSES_BEFORE_GIVING_UP = 60
_TABLE_PROBE = Limit(nodes=10_000)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    number = arguments.whole_number
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a `match` file, or a game a line"
    )
    source.add_argument("--player", action="append", help=f"once or more: {arguments.PLAYER_HELP}")
    arguments.add_game(parser)
    parser.set_defaults(game=None)
    arguments.add_notation(parser)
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
    parser.add_argument("--json", type=Path, metavar="FILE", help="the report as JSON")
    parser.add_argument("--html", type=Path, metavar="FILE", help="the report as one web page")
    arguments.add_move_limits(parser)
    arguments.add_solver_options(parser)
    arguments.add_workers(parser)


def run(options: argparse.Namespace) -> int:
    arguments.check_reports((options.json, options.html), spare=(options.file,))
    recorded_game = options.file and recorded.match_file_game(options.file)
    engine_options = arguments.solver_options(options)
    marks: dict[str, Marks] = defaultdict(lambda: Marks(options.blunders))
    with contextlib.ExitStack() as stack:
        game = options.game or recorded_game or "connect4"
        judge = stack.enter_context(Engine(game, options=dict(engine_options)))
        oracle = Oracle(judge.game, engine_options, Limit(nodes=options.proof_nodes))
        settings: Record = {"game": str(judge.game), "proof_nodes": options.proof_nodes}
        if judge.game.is_checkers and judge.solve(_TABLE_PROBE).verdict.outcome == "unknown":
            note(
                f"No tables cover all of {judge.game}, so many positions will be slow and unproved."
            )
        executor = stack.enter_context(open_executor(options.jobs, options.scheduler))
        if options.file:
            settings |= _grade_games(options, judge, oracle, executor, marks)
        else:
            settings |= _grade_players(options, oracle, executor, marks)

    players = [{"name": name, **marked.report()} for name, marked in marks.items()]
    report = {"format": "plyline-grade", "version": VERSION, "settings": settings}
    report["players"] = players
    if options.json:
        options.json.write_text(json.dumps(report, indent=2) + "\n")
    if options.html:
        options.html.write_text(html_report.render(report), encoding="utf-8")
    print_report(report)
    return 0


def _grade_games(
    options: argparse.Namespace,
    judge: Engine,
    oracle: Oracle,
    executor: Executor,
    marks: dict[str, Marks],
) -> Record:
    games = list(recorded.read_games(options.file, judge, options.notation))
    with progress("games", len(games)) as advance:
        for answers in executor.map(questions.review_game, ((oracle, game) for game in games)):
            for answer in answers:
                marks[answer.player].add(answer)
            advance(1, "")
    if not marks:
        raise InputError(f"{options.file} holds no moves to grade")
    return {"games": len(games)}


def _grade_players(
    options: argparse.Namespace, oracle: Oracle, executor: Executor, marks: dict[str, Marks]
) -> Record:
    players = [Player.parse(name) for name in options.player]
    limit = arguments.move_limit(options, Limit(movetime=100))
    test = _set_test(oracle, executor, options.positions, options.seed)
    proved = [(number, asked) for number, asked in enumerate(test, 1) if asked.verdicts]
    with progress("answers", len(proved) * len(players)) as advance:
        for seat, name in enumerate(distinct_names(options.player)):
            for question in test:
                if question.verdicts is None:
                    marks[name].add_unproved(question)
            candidate = Candidate(
                oracle.game, seat, name, players[seat], limit, options.timeout, options.seed
            )
            sittings = ((candidate, number, question) for number, question in proved)
            for answer in executor.map(questions.ask_player, sittings):
                marks[name].add(answer)
                advance(1, "")
    return {"positions": len(test), "seed": options.seed, "limit": str(limit)}


def _set_test(oracle: Oracle, executor: Executor, size: int, seed: int) -> list[Question]:
    """Different positions in which the choice matters, or might: unproved ones take a place."""
    test: dict[Board, Question] = {}
    slots = misses = 0
    with progress("positions", size) as advance:
        while len(test) < size and misses < _MISSES_BEFORE_GIVING_UP:
            wanted = range(slots, slots := slots + size - len(test))
            tasks = ((oracle, seed, slot) for slot in wanted)
            for question in executor.map(questions.find_question, tasks):
                if question and question.board not in test:
                    test[question.board], misses = question, 0
                    advance(1, "")
                elif (misses := misses + 1) >= _MISSES_BEFORE_GIVING_UP:
                    break
    if not test:
        raise InputError(f"no position of {oracle.game} was found in which the choice matters")
    if len(test) < size:
        note(f"only {len(test)} positions were found in which the choice matters")
    return list(test.values())
