"""Seats a Python player, which `host` runs in a process of its own."""

import contextlib
import json
import os
import re
import shutil
import sys
import time
from pathlib import Path
from typing import Any

from plyline.client.binary import engine_path
from plyline.client.errors import EngineError, EngineFailure, EngineNotFound, EngineTimeout
from plyline.client.positions import Game
from plyline.client.process import block
from plyline.client.values import Limit, View
from plyline.players.lent_rules import answer_about_rules
from plyline.players.seat import Seat, Terms

# The package may be running from a checkout, where a new interpreter wouldn't find it.
_HOST = (
    "import sys; sys.path = [p for p in sys.path if p] + [sys.argv.pop(1)]; "
    "from plyline.players.host import main; main(*sys.argv[1:])"
)
_QUIT_SECONDS = 0.5
_REQUEST = re.compile(r'^(> \w+) \["([^"]*)", "?([^",]*).*')
_ABOUT_RULES = ("< rules ", "> rules ")


def host_command(game: Game, file: str, function: str, is_confined: bool) -> list[str]:
    """With no `function`, the file is a Kaggle agent."""
    engine = ""
    with contextlib.suppress(EngineNotFound):
        if not is_confined:  # In words that still hold in the player's own folder.
            engine = os.path.abspath(shutil.which(engine_path()) or engine_path())
    command = [sys.executable, "-X", "utf8", "-c", _HOST, str(Path(__file__).resolve().parents[2])]
    return [*command, engine, game.description, file, function]


class PythonSeat(Seat):
    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        self._options = dict(terms.options)
        for name, value in terms.options.items():
            if name.capitalize() in ("Seed", "Lookahead", "Tiebreak"):
                self._options[name.capitalize()] = value
        self._has_own_seed = "Seed" in self._options
        self._is_new_game = True
        try:
            self._await_answer(terms.timeout, type(None))
        except BaseException:
            self._process.close()
            raise

    def close(self) -> None:
        if self.is_alive:
            self._process.send(["quit"])
        block(self._process.leave(_QUIT_SECONDS))

    def last_lines(self) -> tuple[str, ...]:
        return _readable(self._process.last_lines())

    def _new_game(self, seed: int | None) -> None:
        if seed is not None and not self._has_own_seed:
            self._options["Seed"] = str(seed)
        self._is_new_game = True

    def _move(self, view: View, limit: Limit, seconds: float) -> str:
        self._send("go", view, str(limit))
        return str(self._await_answer(seconds, str))

    def _scores(self, view: View, plies: int, seconds: float) -> dict[str, int]:
        self._options["Lookahead"] = str(plies)
        self._send("scores", view, plies)
        scores = self._await_answer(seconds, dict)
        return {move: score for move, score in scores.items() if isinstance(score, int)}

    def _set_classroom_options(self, plies: int, tiebreak: str) -> None:
        self._options |= {"Lookahead": str(plies), "Tiebreak": tiebreak}

    def _send(self, verb: str, view: View, terms: str | int) -> None:
        """The request holds the whole turn, so a player that tries no moves needs no engine."""
        start, moves = view.setup
        request = [view.board, terms, self._options, self._is_new_game, start]
        request += [" ".join(moves), " ".join(view.legal)]
        self._is_new_game = False
        self._process.discard()
        self._process.send([f"{verb} {json.dumps(request)}"])

    def _await_answer(self, seconds: float, kind: type) -> Any:
        """The player's code shares the host's process, so nothing that comes is trusted."""
        deadline = time.monotonic() + seconds
        try:
            while True:
                verb, _, text = self._process.read_line(deadline).partition(" ")
                self._process.mark_answered()
                value = json.loads(text)
                if verb == "answer" and isinstance(value, kind):
                    return value
                if verb != "rules":
                    raise EngineError("syntax", str(value)[:500])
                if time.monotonic() > deadline:
                    self._process.fail(EngineTimeout, "no answer in time")
                self._process.send(
                    [f"rules {json.dumps(answer_about_rules(self._judge(), value))}"]
                )
        except EngineFailure as failure:
            raise type(failure)(failure.text, _readable(failure.last_lines)) from None
        except (ValueError, RecursionError):
            raise EngineError("syntax", "its answer makes no sense") from None


def _readable(lines: tuple[str, ...]) -> tuple[str, ...]:
    """From the last request on, and with only the board and the limit of that."""
    own = [line for line in lines if not line.startswith(_ABOUT_RULES)]
    last = max((index for index, line in enumerate(own) if line.startswith(">")), default=0)
    return tuple(_REQUEST.sub(r"\1 at \2: \3", line) for line in own[last:])
