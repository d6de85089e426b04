"""Lets a confined player, which has no engine, ask the referee's about the rules and no more."""

import json
import re
import sys
from collections.abc import Sequence
from typing import TextIO

from plyline.client import view
from plyline.client.engine import Engine
from plyline.client.errors import EngineError
from plyline.client.positions import Game

if sys.platform == "linux":
    import fcntl

_BRIEF = re.compile(r"(?:position|move) .*|undo|query (?:fen|moves|result|reason)")
_LENGTHY = re.compile(r"read .*|query (?:description|actions)")
_MOST_LENGTHY = 32
# The sandbox's own /tmp.
_LOCK = "/tmp/.plyline-rules"


def answer_about_rules(judge: Engine, question: object) -> list[str]:
    """The referee's end. `question` should be a game's name, and then commands."""
    if not (isinstance(question, list) and question and all(type(x) is str for x in question)):
        raise ValueError(question)
    game, *commands = question
    lengthy = [command for command in commands if not _BRIEF.fullmatch(command)]
    if len(lengthy) > _MOST_LENGTHY or not all(map(_LENGTHY.fullmatch, lengthy)):
        raise EngineError("syntax", "a submission may ask the engine only about the rules")
    if str(judge.game) != game:
        judge.new_game(game)
    return judge.pipeline([*commands, "isready"], "readyok", 1)[:-1]


def borrow_rules(requests: TextIO, replies: TextIO) -> None:
    """The player's end: from now on, every judge in this process is the referee's."""

    class Judge:
        def __init__(self, game: str | Game) -> None:
            self._game, self.is_alive = str(game), True

        def pipeline(self, commands: Sequence[str], closing: str, count: int) -> list[str]:
            with open(_LOCK, "w") as lock:
                if sys.platform == "linux":  # The player's threads and forks share the pipes.
                    fcntl.flock(lock, fcntl.LOCK_EX)
                replies.write(f"rules {json.dumps([self._game, *commands])}\n")
                return list(json.loads(requests.readline().removeprefix("rules ")))

        def close(self) -> None:
            return

    vars(view)["start_judge"] = Judge
