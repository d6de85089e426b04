"""An engine that answers the protocol's `prove`."""

from __future__ import annotations

from typing import NamedTuple

from plyline.client.dialogue import accepted
from plyline.client.launch import Launch
from plyline.client.positions import Game
from plyline.client.process import block
from plyline.jobs.kit import Kit
from plyline.prove.claims import Question, canonical

_ANSWERS = {"yes": True, "no": False, "unknown": None}


class Setting(NamedTuple):
    """What a worker needs to start its engine."""

    game: Game
    options: tuple[tuple[str, str], ...]


class Prospect(NamedTuple):
    """Whether a move reaches the aim, and the nodes that it should take to prove either answer.

    `board` is canonical, and None if the move ends the game.
    """

    move: str
    board: str | None
    answer: bool | None
    yes: float
    no: float


class Reply(NamedTuple):
    answer: bool | None
    moves: list[Prospect]
    nodes: int


class Prover:
    def __init__(self, setting: Setting) -> None:
        self._game = setting.game
        self._dialogue = Launch().start()
        self._dialogue.is_plyline = True
        options = (f"setoption name {name} value {value}" for name, value in setting.options)
        try:
            commands = [*options, f"newgame {setting.game}", "isready"]
            accepted(block(self._dialogue.request(commands, "readyok", None)))
        except BaseException:
            self.close()
            raise

    @staticmethod
    def kept(kit: Kit, setting: Setting) -> Prover:
        return kit.engine(setting, lambda: Prover(setting))

    @property
    def is_alive(self) -> bool:
        return self._dialogue.process.is_open

    def close(self) -> None:
        self._dialogue.process.close()

    def begin(self, question: Question, nodes: int | None) -> None:
        command = f"prove {question.aim}" + ("" if nodes is None else f" nodes {nodes}")
        self._dialogue.begin([f"position fen {question.board}", command], "proof", None)

    def stop(self) -> None:
        """Safe to call from another thread."""
        self._dialogue.stop(self._dialogue.latest)

    def reply(self) -> Reply:
        while (request := self._dialogue.latest).owed:
            block(self._dialogue.advance(request))
        *lines, closing = accepted(request.lines)
        try:
            _, answer, _, nodes, *_ = closing.split()
            moves = [_prospect(line, self._game) for line in lines if line.startswith("move ")]
            return Reply(_ANSWERS[answer], moves, int(nodes))
        except (ValueError, LookupError):
            raise self._dialogue.malformed(closing) from None

    def ask(self, question: Question, nodes: int | None) -> Reply:
        self.begin(question, nodes)
        return self.reply()


def _prospect(line: str, game: Game) -> Prospect:
    head, _, board = line.partition(" fen ")
    _, move, answer, _, *costs = head.split()
    yes, no = float(costs[0]), float(costs[-1])
    is_over = answer != "unknown" and not yes
    return Prospect(move, None if is_over else canonical(board, game), _ANSWERS[answer], yes, no)
