"""The work of grading, done in workers: finding positions, proving them, and asking players."""

import contextlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Board, Game, Setup
from plyline.client.values import Limit, Verdict, View
from plyline.client.view import look
from plyline.grade.estimates import estimate, good_moves
from plyline.jobs.executor import Executor
from plyline.jobs.kit import Kit
from plyline.jobs.sampling import Walk, seeded, take_walks, typical_length
from plyline.match.forfeits import Forfeited
from plyline.players.player import Player
from plyline.players.seat import Forfeit, Seat

PHASES = ("opening", "middlegame", "endgame")
_CANDIDATES_A_SLOT = 24
_MISSES_BEFORE_GIVING_UP = 60
_TIMEOUTS_FORGIVEN = 2


@dataclass(frozen=True)
class Oracle:
    """How positions are proved. A limit in nodes gives the same test on every machine."""

    game: Game
    options: tuple[tuple[str, str], ...]
    limit: Limit
    estimate_nodes: int = 0

    def engine(self, kit: Kit) -> Engine:
        """Its engine, emptied of earlier work, which would change what fits in the limit."""
        engine = kit.engine(self, lambda: Engine(self.game, options=dict(self.options)))
        engine.new_game()
        return engine


@dataclass(frozen=True)
class Question:
    """A position and each move's verdict. `verdicts` is None if they weren't all proved.

    If the choice then seems to matter, `estimates` has each move's expected share of the points.
    """

    setup: Setup
    board: Board
    phase: str
    verdicts: dict[str, Verdict] | None
    estimates: dict[str, float] | None = None

    @property
    def choices(self) -> tuple[str, ...]:
        """The legal moves, or none if no answer could be marked."""
        return () if self.is_idle else tuple(self.verdicts or self.estimates or ())

    @property
    def is_idle(self) -> bool:
        """Whether all moves are known to have one outcome, so that the choice doesn't matter."""
        return self.verdicts is not None and len({v.outcome for v in self.verdicts.values()}) < 2


@dataclass(frozen=True)
class Answer:
    """A player's move, or the `failure` that came in its place."""

    player: str
    question: Question
    move: str | None
    source: str
    failure: str | None = None
    last_lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class RecordedGame:
    """Its first `skipped` plies were an opening that the players didn't choose."""

    source: str
    players: tuple[str, str]
    setup: Setup
    skipped: int = 0
    forfeits: tuple[Forfeited, ...] = ()


@dataclass(frozen=True)
class Candidate:
    """A player, and the terms on which it is asked."""

    game: Game
    seat: int
    name: str
    player: Player
    limit: Limit
    timeout: float
    seed: int

    def sit_down(self, kit: Kit, number: int) -> Seat:
        seed = seeded(self.seed, "answer", number).randrange(1, 2**31)
        return self.player.sit_down(kit, self.seat, self.game, seed, self.timeout)


def _phase(engine: Engine) -> str:
    """By thirds of what the game uses up."""
    used, whole = map(int, engine.command("query progress")[-1].split()[1:])
    return PHASES[min(len(PHASES) * used // whole, len(PHASES) - 1)]


def _prove(engine: Engine, oracle: Oracle, setup: Setup) -> Question:
    engine.set_position(setup)
    board, legal = engine.board(), engine.legal_moves()
    verdicts: dict[str, Verdict] | None = {}
    if len(legal) > 1:
        found = engine.solve(oracle.limit, all_moves=True).moves
        is_whole = all(move in found and found[move].outcome != "unknown" for move in legal)
        verdicts = {move: found[move] for move in legal} if is_whole else None
    shares = None
    if verdicts is None and oracle.estimate_nodes:
        shares = estimate(engine, oracle.estimate_nodes)
    matters = shares and good_moves(shares) != legal
    return Question(setup, board, _phase(engine), verdicts, shares if matters else None)


def set_question(kit: Kit, task: tuple[Oracle, Setup]) -> Question:
    oracle, setup = task
    return _prove(oracle.engine(kit), oracle, setup)


def find_question(kit: Kit, task: tuple[Oracle, int, int]) -> Question | None:
    """The first candidate for a slot that isn't idle. Slots take the thirds of a game in turn."""
    oracle, seed, slot = task
    engine = oracle.engine(kit)
    length, third = typical_length(oracle.game) + 1, slot % len(PHASES)
    for attempt in range(_CANDIDATES_A_SLOT):
        chance = seeded(seed, "grade", slot, attempt)
        plies = int((third + chance.random()) * length / len(PHASES))
        (setup,) = take_walks(engine, [Walk(chance, plies, careless=chance.random() < 0.25)])
        if not (question := _prove(engine, oracle, setup)).is_idle:
            return question
    return None


def set_test(
    oracle: Oracle,
    executor: Executor,
    size: int,
    seed: int,
    on_found: Callable[[], None] = lambda: None,
) -> list[Question]:
    """Different positions in which the choice matters, or might: unproved ones take a place.

    There are fewer than `size` if the game has no more to be found.
    """
    test: dict[Board, Question] = {}
    slots = misses = 0
    while len(test) < size and misses < _MISSES_BEFORE_GIVING_UP:
        wanted = range(slots, slots := slots + size - len(test))
        for question in executor.map(find_question, ((oracle, seed, slot) for slot in wanted)):
            if question and question.board not in test:
                test[question.board], misses = question, 0
                on_found()
            elif (misses := misses + 1) >= _MISSES_BEFORE_GIVING_UP:
                break
    if not test:
        raise InputError(f"no position of {oracle.game} was found in which the choice matters")
    return list(test.values())


def ask_player(kit: Kit, task: tuple[Candidate, int, str, Question]) -> Answer:
    """One that is late often, and not just now and then, isn't waited for any more."""
    asked, number, source, question = task
    counts = kit.notes.setdefault(("lateness", asked), Counter())
    if not question.choices:
        return Answer(asked.name, question, None, source)
    if counts["late"] > max(_TIMEOUTS_FORGIVEN, counts["asked"] / 10):
        failure = f"timeout: not asked, after {counts['late']} time-outs"
        return Answer(asked.name, question, None, source, failure)
    counts["asked"] += 1
    seconds = asked.timeout + (asked.limit.movetime or 0) / 1000
    view = View(question.setup, str(question.board), question.choices)
    try:
        move = asked.sit_down(kit, number).move(view, asked.limit, seconds)
    except Forfeit as forfeit:
        counts["late"] += forfeit.reason == "timeout"
        return Answer(asked.name, question, None, source, str(forfeit), forfeit.last_lines)
    return Answer(asked.name, question, move, source)


def check_reads_boards(kit: Kit, task: tuple[Oracle, Candidate]) -> None:
    """A CodinGame bot may follow a game by its moves alone, and would then be marked at random."""
    oracle, asked = task
    for column in "1375":
        view = look(oracle.engine(kit), Setup(moves=(column, "0", column, "8", column, "0")))
        with contextlib.suppress(Forfeit):
            if asked.sit_down(kit, 0).move(view, asked.limit, asked.timeout) == column:
                continue
        raise InputError(
            f"{asked.name} missed a win in one, so it may not read the board that it is shown. "
            "Record its games with `match --out FILE`, and grade FILE."
        )


def review_game(kit: Kit, task: tuple[Oracle, RecordedGame]) -> list[Answer]:
    oracle, game = task
    engine = oracle.engine(kit)
    answers = []
    # Backwards, so that each proof finds those of the later positions in the hash table.
    for ply in reversed(range(game.skipped, len(game.setup.moves))):
        question = _prove(engine, oracle, Setup(game.setup.board, game.setup.moves[:ply]))
        player = game.players[oracle.game.sides.index(question.board.side)]
        source = f"{game.source}, ply {ply + 1}"
        answers.append(Answer(player, question, game.setup.moves[ply], source))
    return answers[::-1]
