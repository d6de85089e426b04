"""Keeps a process in step with what the caller has set.

The game, the options and the position are kept on this side, as one value that changes in one
step. The process is told the position along with any request that needs it, and is replaced
whenever it might know something else. So no interrupt can leave the two sides at odds.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar, cast

from plyline.client.bulk import BulkSolver
from plyline.client.dialogue import Dialogue, accepted, responses
from plyline.client.errors import EngineDied, EngineError, EngineFailure, InputError
from plyline.client.given import DESCRIBE, Given, GivenToPlyline, Position, Spelled, setup_read
from plyline.client.launch import Command, Launch, Protocol, command_words
from plyline.client.positions import Actions, Game, Move, Setup, respell
from plyline.client.process import block
from plyline.client.queueing import Turns
from plyline.client.values import Limit, PlayResult

T = TypeVar("T")
OptionValue = str | int | bool | os.PathLike[str]

_QUIT_SECONDS = 0.5
_UCI_CLOCKS = {"p1time": "wtime", "p2time": "btime", "p1inc": "winc", "p2inc": "binc"}


class _State(NamedTuple):
    """`options` has each name and value under the name in lower case, in the order of setting."""

    game: str | None
    options: Mapping[str, tuple[str, str]]
    given: Given = Given()
    setup: Setup = Setup()
    claim: object = None
    """Stands for the call that set the position."""

    @property
    def notation(self) -> str:
        return self.options.get("notation", ("", "zero"))[1].strip().lower()


class Connection:
    """One engine process, which ends with the `with` block, `close()`, or this program.

    `game` is spelled as for `newgame`. `command` starts another engine in place of plyline, which
    speaks `protocol` and runs in `cwd`. `timeout` is how many seconds the engine may be late with
    an answer, or silent during work that has no time limit. A fork or a pickled copy starts a
    process of its own, in the same state.
    """

    _is_async = True

    def __init__(
        self,
        game: str | Game | None = None,
        *,
        command: Command | None = None,
        options: Mapping[str, OptionValue] | None = None,
        timeout: float | None = 30,
        cwd: str | os.PathLike[str] | None = None,
        protocol: Protocol = "ugi",
    ) -> None:
        if protocol not in ("ugi", "uci"):
            raise InputError(f"the protocol is 'ugi' or 'uci', not {protocol!r}")
        folder = None if cwd is None else os.path.abspath(cwd)
        self._launch = Launch(command_words(command), folder, protocol, timeout)
        chosen = {name.lower(): (name, _text(value)) for name, value in (options or {}).items()}
        game = chosen.pop("game")[1] if "game" in chosen else game
        self._state = _State(None if game is None else str(game), chosen)
        self._is_closed = False
        self.name = self.author = ""
        self.options: dict[str, str] = {}
        """The options that the engine offers, with their defaults."""
        self.__setstate__({})
        if not self._is_async:
            block(self._ready())

    def __getstate__(self) -> dict[str, Any]:
        kept = ("_launch", "_state", "name", "author", "options")
        return {name: getattr(self, name) for name in kept} | {"_is_closed": not self.is_alive}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        vars(self).update(kept)
        self._dialogue: Dialogue | None = None
        self._bulk: BulkSolver | None = None
        self._entered: Setup | None = None
        """The position that the process is known to have."""
        self._is_changing = False
        self._turns = Turns(self._launch.timeout)
        self._claims: ContextVar[tuple[object, ...]] = ContextVar("claims", default=())

    async def _close(self) -> None:
        self._is_closed = True
        if self._bulk:
            self._bulk.close()
        if dialogue := self._dialogue:
            with contextlib.suppress(EngineFailure):
                dialogue.stop(dialogue.latest)
                dialogue.process.send(["quit"])
            await dialogue.process.leave(_QUIT_SECONDS)

    @property
    def pid(self) -> int:
        if not self._is_async and (not self._dialogue or self._dialogue.process.is_inherited):
            block(self._ready())
        if not self._dialogue:
            raise EngineDied("the engine has not been started")
        return self._dialogue.process.pid

    @property
    def is_alive(self) -> bool:
        """False once the engine has been closed, or a call has found it dead or late."""
        process = self._dialogue.process if self._dialogue else None
        return not self._is_closed and (not process or process.is_open or process.is_inherited)

    @property
    def game(self) -> Game:
        return self._plyline.game

    @property
    def moves(self) -> tuple[str, ...]:
        """The moves played since the start position, or since the board that was set."""
        return self.setup.moves

    def actions(self) -> Actions:
        """How a model's output numbers the moves of this game."""
        return self._plyline.actions

    def has_option(self, name: str) -> bool:
        return name.lower() in map(str.lower, self.options)

    def last_lines(self) -> tuple[str, ...]:
        """The end of the dialogue: `>` sent, `<` received, `!` stderr."""
        return self._dialogue.process.last_lines() if self._dialogue else ()

    @property
    def _plyline(self) -> GivenToPlyline:
        if isinstance(given := self._state.given, GivenToPlyline):
            return given
        raise InputError(f"{self.name or 'the engine'} hasn't said which game it plays")

    @property
    def setup(self) -> Setup:
        """The current position with its moves, unless it has replaced one that this caller set."""
        state, claims = self._state, self._claims.get()
        if claims and state.claim not in claims:
            cause = "another thread or task has set a position since this one did"
            raise EngineError("state", f"{cause}; give `position=` to solve, play or analyse")
        return state.setup

    def _claim(self, state: _State, setup: Setup) -> None:
        claim = object()
        self._claims.set((self._state.claim, claim))  # Ctrl-C may come before the next step.
        self._state = _State(state.game, state.options, state.given, setup, claim)
        self._claims.set((claim,))

    def _in_step(self) -> Dialogue | None:
        """The dialogue, if its process has our game and options, or else says why it has ended."""
        if not (dialogue := self._dialogue):
            return None
        if not (process := dialogue.process).is_open:
            return None if process.is_inherited else dialogue
        return dialogue if process.is_at_rest and not self._is_changing else None

    async def _ready(self) -> Dialogue:
        """As `_in_step`, with a new process if need be."""
        if dialogue := self._in_step():
            return dialogue
        stale, self._dialogue = self._dialogue, None
        if stale:
            stale.process.close()
        if self._is_closed:
            raise EngineDied("the engine is closed")
        dialogue = self._launch.start(self._is_async)
        try:
            await self._introduce(dialogue)
            if self._is_closed:
                raise EngineDied("the engine was closed as it started")
        except BaseException:
            dialogue.process.close()
            raise
        self._entered, self._is_changing = None, False
        self._dialogue = dialogue
        return dialogue

    async def _introduce(self, dialogue: Dialogue) -> None:
        self.name, self.author, self.options = await self._launch.greet(dialogue)
        # Plain UGI can't describe its game, and an engine may leave an unknown query unanswered.
        is_plyline = self.name.lower().split()[:1] == ["plyline"] and self.has_option("Notation")
        state, dialogue.is_plyline = self._state, is_plyline
        game = [("Game", state.game)] if state.game is not None and self.has_option("Game") else []
        commands = [f"setoption name {x} value {y}" for x, y in (*game, *state.options.values())]
        accepted(await dialogue.request([*commands, "isready"], "readyok", dialogue.timeout))
        if not is_plyline:
            return
        lines = await dialogue.request([*DESCRIBE, "isready"], "readyok", dialogue.timeout)
        try:
            self._state = state._replace(given=GivenToPlyline(accepted(lines)))
        except EngineError:
            # A build that can't describe its game can still play, as any other engine does.
            dialogue.is_plyline = False

    async def _change(self, command: str, renames: bool) -> GivenToPlyline | None:
        """Sets `_is_changing`, which the caller clears once it has recorded the change."""
        dialogue = await self._ready()
        self._is_changing, queries = True, DESCRIBE * (renames and dialogue.is_plyline)
        lines = await dialogue.request([command, *queries, "isready"], "readyok", dialogue.timeout)
        return GivenToPlyline(lines) if accepted(lines) and queries else None

    async def _start_game(self, game: str) -> None:
        await self._ready()
        words = "setoption name Game value" if self.has_option("Game") else "newgame"
        self._entered = None
        given = await self._change(f"{words} {game}", renames=True) or self._state.given
        self._claim(self._state._replace(game=game, given=given), Setup())
        self._is_changing = False

    async def _set_option(self, name: str, value: OptionValue) -> None:
        key, text = name.lower(), _text(value)
        if key == "game":
            await self._start_game(text)
            return
        await self._ready()
        old = self._state
        others = {other: x for other, x in old.options.items() if other != key}
        new = old._replace(options=others | {key: (name, text)})
        try:
            given = await self._change(f"setoption name {name} value {text}", key == "notation")
        except (EngineError, InputError):
            self._is_changing = False
            raise
        if given:
            moves = respell(old.setup.moves, given.game, old.notation, new.notation)
            new = new._replace(given=given, setup=Setup(old.setup.board, moves))
        self._state, self._is_changing = new, False

    async def _work(
        self, setup: Setup | None, commands: list[str], closing: str, seconds: float | None
    ) -> list[str]:
        dialogue = self._in_step() or await self._ready()
        # Another engine is told before each search, as it may play its move on its own board.
        if setup and (setup is not self._entered or not dialogue.is_plyline):
            self._entered, commands = None, [setup.command(), *commands]
        lines = accepted(await dialogue.request(commands, closing, seconds))
        self._entered = setup or self._entered
        return lines

    async def _ask(self, setup: Setup | None, commands: list[str], closing: str) -> list[str]:
        """As `_work`, for what takes no thought."""
        return await self._work(setup, commands, closing, self._launch.timeout)

    async def _subject(self, position: Position | None, side: Move | None) -> Setup:
        if position is None:
            return self.setup
        if not self._dialogue:
            await self._ready()
        spelled = self._state.given.spell(position, side)
        return spelled if isinstance(spelled, Setup) else await self._checked(spelled)

    async def _checked(self, spelled: Spelled) -> Setup:
        if not isinstance(spelled, Setup):
            return setup_read(await self._ask(None, spelled, "readok"))
        await self._work(spelled, ["isready"], "readyok", self._launch.timeout)
        return spelled

    async def _query(self, question: str) -> list[str]:
        answer = responses(await self._ask(self.setup, [f"query {question}"], "response"))[-1]
        return [] if answer == "none" else answer.split()

    async def _search(self, setup: Setup, command: str, seconds: float | None) -> PlayResult:
        lines = await self._work(setup, [command], "bestmove", seconds)
        return PlayResult.parse(lines, proves_draws=isinstance(self._state.given, GivenToPlyline))

    def _parse(self, parse: Callable[[list[str]], T], lines: list[str]) -> T:
        try:
            return parse(lines)
        except (ValueError, IndexError):
            raise cast(Dialogue, self._dialogue).malformed(lines[-1]) from None

    def _go(self, limit: Limit, mode: str = "") -> str:
        command = (f"go {mode} {limit}" if mode else f"go {limit}").rstrip()
        if self._launch.protocol == "uci":
            return " ".join(_UCI_CLOCKS.get(word, word) for word in command.split())
        return command

    def _allowance(self, limit: Limit, timeout: float | None) -> float | None:
        if timeout is not None or self._launch.timeout is None:
            return timeout
        bound = limit.movetime
        if bound is None and limit.p1time is not None and limit.p2time is not None:
            bound = max(limit.p1time, limit.p2time)
        return None if bound is None else max(bound, 0) / 1000 + self._launch.timeout


def _text(value: OptionValue) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
