"""The work of grading, done in workers: finding positions, proving them, and asking players."""

from dataclasses import dataclass

from plyline.client.engine import Engine
from plyline.client.positions import EMPTY, Board, Game, Setup
from plyline.client.values import Limit, Verdict
from plyline.jobs.executor import Kit
from plyline.jobs.players import Forfeit, Player, ask_move
from plyline.jobs.sampling import Walk, seeded, take_walks, typical_length

PHASES = ("opening", "middlegame", "endgame")
_CANDIDATES_A_SLOT = 24


@dataclass(frozen=True)
class Oracle:
    """How positions are proved. A limit in nodes gives the same test on every machine."""

    game: Game
    options: tuple[tuple[str, str], ...]
    limit: Limit

    def engine(self, kit: Kit) -> Engine:
        """Its engine, emptied of earlier work, which would change what fits in the limit."""
        engine = kit.engine(self, lambda: Engine(self.game, options=dict(self.options)))
        engine.new_game()
        return engine


@dataclass(frozen=True)
class Question:
    """A position and each move's verdict. `verdicts` is None if they weren't all proved."""

    setup: Setup
    board: Board
    phase: str
    verdicts: dict[str, Verdict] | None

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


def phase_of(game: Game, board: Board) -> str:
    """By thirds of what a game uses up: empty cells, or in checkers forward steps."""
    if game.is_checkers:
        down, up = game.sides
        last = game.rows - 1
        left = sum(r.count(down) * (last - i) + r.count(up) * i for i, r in enumerate(board.rows))
        whole = 2 * game.columns * last
    else:
        left, whole = "".join(board.rows).count(EMPTY), game.columns * game.rows
    return PHASES[min(max(3 * (whole - left) // whole, 0), 2)]


def _prove(engine: Engine, oracle: Oracle, setup: Setup) -> Question:
    engine.set_position(setup)
    board, legal = engine.board(), engine.legal_moves()
    verdicts: dict[str, Verdict] | None = {}
    if len(legal) > 1:
        found = engine.solve(oracle.limit, all_moves=True).moves
        is_whole = all(move in found and found[move].outcome != "unknown" for move in legal)
        verdicts = dict(found) if is_whole else None
    return Question(setup, board, phase_of(oracle.game, board), verdicts)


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


def ask_player(kit: Kit, task: tuple[Candidate, int, Question]) -> Answer:
    asked, number, question = task
    source = f"position {number}"
    seed = seeded(asked.seed, "answer", number).randrange(1, 2**31)
    seconds = asked.timeout + (asked.limit.movetime or 0) / 1000
    try:
        engine = asked.player.sit_down(kit, asked.seat, asked.game, seed, asked.timeout)
        legal = list(question.verdicts or ())
        move = ask_move(engine, question.setup, legal, asked.limit, seconds)
    except Forfeit as forfeit:
        failure = f"{forfeit.reason}: {forfeit.detail}"
        return Answer(asked.name, question, None, source, failure, forfeit.last_lines)
    return Answer(asked.name, question, move, source)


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
