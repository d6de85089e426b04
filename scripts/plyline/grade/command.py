"""The `grade` command."""

import argparse
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from plyline import arguments
from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Setup
from plyline.client.values import Limit
from plyline.client.view import look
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
from plyline.grade.pages import write_pages
from plyline.grade.questions import Candidate, Oracle
from plyline.jobs.executor import Executor, open_executor
from plyline.jobs.inputs import Spelling, read_unfinished
from plyline.jobs.journal import Record, heading
from plyline.players.player import USUAL_LIMIT, Player, contest_terms, distinct_names, usual_game
from plyline.players.submissions import gather
from plyline.reports.files import write_reports
from plyline.reports.ranking import ranked
from plyline.terminal import note, progress

T = TypeVar("T")

# On a larger board few openings can be proved at any price, and the tries take most of the time.
_MOST_CELLS_FOR_LONG_PROOFS = 50
_LONG_PROOF_NODES, _SHORT_PROOF_NODES = 20_000_000, 2_000_000
_ESTIMATE_NODES = 1_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    number = arguments.whole_number
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="recorded games; or, with players, the positions of their test",
    )
    arguments.add_players(parser)
    parser.add_argument(
        "--scores",
        type=number(0, 20),
        metavar="N",
        help="check the players' own 100/50/0/-1 scores and tie-breaks, at 0 to N plies",
    )
    arguments.add_game(parser, default=None)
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
        metavar="N",
        help=f"a position that needs more is unproved (default: {_LONG_PROOF_NODES}, "
        f"or {_SHORT_PROOF_NODES} on a board of over {_MOST_CELLS_FOR_LONG_PROOFS} cells)",
    )
    parser.add_argument(
        "--estimate-nodes",
        type=number(0),
        metavar="N",
        help="for the search that judges an unproved position; 0 for none "
        f"(default: {_ESTIMATE_NODES}, or --proof-nodes if that is less)",
    )
    parser.add_argument(
        "--blunders",
        type=number(0, 1000),
        default=8,
        metavar="N",
        help="how many to keep for each player (default: 8)",
    )
    parser.add_argument("--pages", type=Path, metavar="DIR", help="a web page for each player")
    arguments.add_reports(parser)
    arguments.add_move_limits(parser)
    arguments.add_solver_options(parser)
    arguments.add_workers(parser)


def run(options: argparse.Namespace) -> int:
    if not (options.player or options.players) and (not options.file or options.scores is not None):
        raise InputError("give players with --player or --players, or a FILE of games to grade")
    if options.scores is not None and arguments.move_limit(options, Limit()) != Limit():
        raise InputError("--scores sets the depth itself; only --timeout limits an answer")
    reports = (options.json, options.csv, options.html)
    arguments.check_outputs(reports, spare=(options.file, options.players))
    if pages := options.pages:
        if options.players and pages.resolve().is_relative_to(options.players.resolve()):
            raise InputError("--pages can't lie among the submissions, where it would be entered")
        pages.mkdir(parents=True, exist_ok=True)
    game = options.game or (options.file and recorded.game_of(options.file, Spelling.of(options)))
    with (
        gather(options) as players,
        Engine(
            game or usual_game(players), options=dict(arguments.solver_options(options))
        ) as judge,
        open_executor(options.jobs, options.scheduler) as executor,
    ):
        grading = _Grading(options, judge, executor, players)
        if options.scores is None:
            report = grading.moves()
            rows, render, show = text_report.csv_rows, html_report.render, text_report.print_report
        else:
            report = grading.scores()
            rows, render = scores_report.csv_rows, scores_report.render
            show = scores_report.print_report
        try:
            write_reports(options, report, rows(report), lambda: render(report, judge))
        finally:
            show(report, judge.game)
        if pages and options.scores is None:
            write_pages(pages, judge, report, None)
        elif pages:
            write_pages(pages, judge, grading.moves(), report)
    return 0


class _Grading:
    def __init__(
        self, options: argparse.Namespace, judge: Engine, executor: Executor, players: list[Player]
    ) -> None:
        self._options, self._judge, self._executor = options, judge, executor
        self._players = players
        self._marks: dict[str, Marks] = defaultdict(lambda: Marks(options.blunders))
        self._given: list[tuple[int, Setup]] = []
        if players and options.file:
            self._given = read_unfinished(options.file, judge, Spelling.of(options))

    def moves(self) -> Record:
        options, game = self._options, self._judge.game
        if game.advice:
            note(game.advice)
        is_small = game.columns * game.rows <= _MOST_CELLS_FOR_LONG_PROOFS
        nodes = options.proof_nodes or (_LONG_PROOF_NODES if is_small else _SHORT_PROOF_NODES)
        solver = arguments.solver_options(options)
        if (search := options.estimate_nodes) is None:
            search = min(nodes, _ESTIMATE_NODES)
        oracle = Oracle(game, solver, Limit(nodes=nodes), search)
        settings = {"game": str(game), "proof_nodes": nodes, "estimate_nodes": search}
        settings |= self._ask(oracle) if self._players else self._review(oracle)
        players = [{"name": name, **marked.report()} for name, marked in self._marks.items()]
        merits = ("kept_share", "best_share", "estimated_good_share")
        return _report("grade", settings, players, merits)

    def scores(self) -> Record:
        options, judge = self._options, self._judge
        boards = [scores_boards.for_scores(judge, look(judge, x)) for _, x in self._given]
        boards = boards or scores_boards.choose(
            judge, options.scores, options.positions, options.seed
        )
        tasks = [(candidate, boards, options.scores) for candidate in self._candidates()]
        players = list(
            _shown("players", len(tasks), self._executor.map(scores_check.examine, tasks))
        )
        settings = {"game": str(judge.game), "plies": options.scores, "positions": len(boards)}
        merits = ("scores_share", "tiebreaks_share")
        return _report("scores", settings | {"seed": options.seed}, players, merits)

    def _review(self, oracle: Oracle) -> Record:
        file = self._options.file
        games = list(recorded.read_games(file, self._judge, Spelling.of(self._options)))
        reviews = self._executor.map(questions.review_game, ((oracle, game) for game in games))
        for answer in itertools.chain.from_iterable(_shown("games", len(games), reviews)):
            self._marks[answer.player].add(answer)
        for game in games:
            for forfeit in game.forfeits:
                self._marks[game.players[forfeit.side]].add_forfeit(game.source, forfeit)
        if not self._marks:
            raise InputError(f"{file} holds no moves to grade")
        return {"games": len(games)}

    def _ask(self, oracle: Oracle) -> Record:
        options, executor, candidates = self._options, self._executor, self._candidates()
        bots = ((oracle, x) for x in candidates if x.player.kind == "codingame")
        list(executor.map(questions.check_reads_boards, bots))
        if self._given:
            proofs = executor.map(questions.set_question, ((oracle, x) for _, x in self._given))
            found = list(_shown("positions", len(self._given), proofs))
            test = [(line, asked) for (line, _), asked in zip(self._given, found, strict=True)]
        else:
            with progress("positions", options.positions) as advance:
                found = questions.set_test(
                    oracle, executor, options.positions, options.seed, lambda: advance(1, "")
                )
            if len(test := list(enumerate(found, 1))) < options.positions:
                note(f"only {len(test)} positions were found in which the choice matters")
        unit = "line" if self._given else "position"
        sittings = ((x, n, f"{unit} {n}", asked) for x in candidates for n, asked in test)
        answers = executor.map(questions.ask_player, sittings)
        for answer in _shown("answers", len(test) * len(candidates), answers):
            self._marks[answer.player].add(answer)
        settings = {"positions": len(test), "seed": options.seed}
        settings["limit"] = str(self._limit(USUAL_LIMIT))
        contest = contest_terms(self._players, self._limit(Limit()) != Limit(), has_openings=True)
        return settings | ({"contest": contest} if contest else {})

    def _limit(self, usual: Limit) -> Limit:
        plies = self._options.scores
        return arguments.move_limit(self._options, usual if plies is None else Limit(depth=plies))

    def _candidates(self) -> list[Candidate]:
        names = distinct_names([player.name for player in self._players])
        game, timeout, seed = self._judge.game, self._options.timeout, self._options.seed
        return [
            Candidate(game, seat, name, player, self._limit(player.usual_limit), timeout, seed)
            for seat, (name, player) in enumerate(zip(names, self._players, strict=True))
        ]


def _shown(unit: str, total: int, results: Iterable[T]) -> Iterator[T]:
    with progress(unit, total) as advance:
        for result in results:
            yield result
            advance(1, "")


def _report(kind: str, settings: Record, players: list[Record], merits: tuple[str, ...]) -> Record:
    for rank, player in ranked(players, lambda x: tuple(x[merit] or 0 for merit in merits)):
        # In recorded games each met other positions, and a lost one is not graded at all.
        player["rank"] = None if "games" in settings else rank
    return heading(kind, settings) | {"players": players}
