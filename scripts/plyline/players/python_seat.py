"""Seats a Python function or a Kaggle agent, which `host` runs in a process of its own."""

import contextlib
import json
import os
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from plyline.client.binary import engine_path
from plyline.client.dialogue import Dialogue, accepted
from plyline.client.errors import EngineFailure, EngineNotFound
from plyline.client.positions import Game
from plyline.client.process import Process, block
from plyline.client.values import Limit, View
from plyline.players.seat import Seat

# The package may be running from a checkout, where a new interpreter wouldn't find it.
_HOST = (
    "import sys; sys.path = [p for p in sys.path if p] + [sys.argv.pop(1)]; "
    "from plyline.players.host import main; main(*sys.argv[1:])"
)
_QUIT_SECONDS = 0.5
_REQUEST = re.compile(r'^(> \w+) \["([^"]*)", "?([^",]*).*')


class PythonSeat(Seat):
    """With no `function`, the file is a Kaggle agent."""

    def __init__(
        self,
        game: Game,
        file: str,
        function: str | None,
        options: Mapping[str, str],
        timeout: float,
        folder: str | None,
    ) -> None:
        self._options = {"Seed" if x.lower() == "seed" else x: y for x, y in options.items()}
        self._has_own_seed = "Seed" in self._options
        package_home = str(Path(__file__).resolve().parents[2])
        command = [sys.executable, "-X", "utf8", "-c", _HOST, package_home]
        command += [_engine(), game.description, file, function or ""]
        self._dialogue = Dialogue(Process(command, folder), timeout)
        self._dialogue.is_plyline = True
        self._is_new_game = True
        try:
            accepted(block(self._dialogue.request(["ugi"], "ugiok", timeout)))
        except BaseException:
            self._dialogue.process.close()
            raise

    @property
    def is_alive(self) -> bool:
        return self._dialogue.process.is_open

    def close(self) -> None:
        with contextlib.suppress(EngineFailure):
            self._dialogue.process.send(["quit"])
        block(self._dialogue.process.leave(_QUIT_SECONDS))

    def last_lines(self) -> tuple[str, ...]:
        return _readable(self._dialogue.process.last_lines())

    def _new_game(self, seed: int | None) -> None:
        if seed is not None and not self._has_own_seed:
            self._options["Seed"] = str(seed)
        self._is_new_game = True

    def _move(self, view: View, limit: Limit, seconds: float) -> str | None:
        return self._request("go", view, str(limit), "bestmove", seconds)

    def _scores(self, view: View, plies: int, seconds: float) -> dict[str, int]:
        self._options["Lookahead"] = str(plies)
        scores: dict[str, int] = json.loads(self._request("scores", view, plies, "scores", seconds))
        return scores

    def _set_classroom_options(self, plies: int, tiebreak: str) -> None:
        self._options |= {"Lookahead": str(plies), "Tiebreak": tiebreak}

    def _request(
        self, verb: str, view: View, terms: str | int, closing: str, seconds: float
    ) -> str:
        """The request holds the whole turn, so a player that tries no moves needs no engine."""
        start, moves = view.setup
        request = [view.board, terms, self._options, self._is_new_game, start]
        request += [" ".join(moves), " ".join(view.legal)]
        self._is_new_game = False
        try:
            asking = self._dialogue.request([f"{verb} {json.dumps(request)}"], closing, seconds)
            last = accepted(block(asking))[-1]
        except EngineFailure as failure:
            raise type(failure)(failure.text, _readable(failure.last_lines)) from None
        return last.removeprefix(closing).strip()


def _readable(lines: tuple[str, ...]) -> tuple[str, ...]:
    """From the last request on, and with only the board and the limit of that."""
    last = max((index for index, line in enumerate(lines) if line.startswith(">")), default=0)
    return tuple(_REQUEST.sub(r"\1 at \2: \3", line) for line in lines[last:])


def _engine() -> str:
    """Where the engine is, in words that still hold in the player's own folder."""
    try:
        return os.path.abspath(shutil.which(engine_path()) or engine_path())
    except EngineNotFound:
        return ""
