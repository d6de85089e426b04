"""Typed calls for the whole protocol."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterable, Sequence
from typing import cast

from plyline.client.analysis import AsyncAnalysis
from plyline.client.bulk import BulkSolver, solver_arguments
from plyline.client.connection import Connection, OptionValue
from plyline.client.errors import EngineError, EngineFailure, InputError
from plyline.client.given import GivenToPlyline, Position
from plyline.client.many import SolutionReader, read_all, spell_all
from plyline.client.positions import (
    Board,
    Cell,
    Effect,
    Game,
    Move,
    Setup,
    parse_cell,
)
from plyline.client.queueing import in_turn
from plyline.client.values import Limit, PlayResult, Result, Solution

_NO_LIMIT = Limit()
_CHANGES_THE_GAME = re.compile(
    r"\s*(position|move|undo|(u[gc]i)?newgame|setoption\s+name\s+(game|notation))\b", re.I
)
# Enough that the solver of many positions never waits for us.
_MOST_AHEAD = 4096


class AsyncEngine(Connection):
    """Its calls take turns, and any may be cancelled. The process starts with the first."""

    async def __aenter__(self) -> AsyncEngine:
        return await self.start()

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    @in_turn
    async def start(self) -> AsyncEngine:
        """Starts the process now, and not with the first call."""
        await self._ready()
        return self

    async def close(self) -> None:
        await self._close()

    @in_turn
    async def command(self, line: str) -> list[str]:
        """Sends a command that is not work, such as `d` or `help`, and returns its lines."""
        if _CHANGES_THE_GAME.match(line):  # We would go on as if it hadn't.
            calls = "set_position, move, undo, new_game or set_option"
            raise InputError(f"{line[:40]!r} would change the game or its position: call {calls}")
        return (await self._ask(self.setup, [line, "isready"], "readyok"))[:-1]

    @in_turn
    async def pipeline(self, commands: Sequence[str], closing: str, count: int) -> list[str]:
        """The raw lines of `count` requests that are sent at once, and each end in `closing`.

        They may set positions, and leave the current one as it is.
        """
        dialogue, self._entered = await self._ready(), None
        return await dialogue.request(commands, closing, None, count) if count else []

    @in_turn
    async def set_option(self, name: str, value: OptionValue) -> None:
        await self._set_option(name, value)

    @in_turn
    async def new_game(self, game: str | Game | None = None) -> None:
        """Starts the same game again, or another, and forgets what searches have learned."""
        if game is not None:
            await self._start_game(str(game))
            return
        self._entered = None
        await self._ask(None, [f"{self._launch.protocol}newgame", "isready"], "readyok")
        self._claim(self._state, Setup())

    @in_turn
    async def set_position(self, position: Position = (), *, side: Move | None = None) -> None:
        """Sets up moves (`[3, 3]`, `"3 3"`), text (`"HHH/3/CCC H"`), or a grid with its `side`.

        Text may be in any format that the engine reads. A grid is rows from the top, whose cells
        are 0, 1 and 2 or -1, or `.` and the sides' letters. It may be an array, or PettingZoo's
        observation.
        """
        if not self._dialogue:
            await self._ready()
        setup = await self._checked(self._state.given.spell(position, side))
        self._claim(self._state, setup)

    @in_turn
    async def move(self, *moves: Move) -> None:
        """Plays on from the current position. If one move is refused, none is played."""
        await self._ready()
        setup = await self._checked(self._state.given.play(self.setup, moves))
        self._state = self._state._replace(setup=setup)

    @in_turn
    async def undo(self) -> None:
        board, moves = self.setup
        if not moves:
            raise EngineError("state", "there is no move to take back")
        self._state = self._state._replace(setup=Setup(board, moves[:-1]))

    @in_turn
    async def play(
        self,
        limit: Limit = _NO_LIMIT,
        *,
        position: Position | None = None,
        side: Move | None = None,
        timeout: float | None = None,
    ) -> PlayResult:
        """Searches `position`, or else the current one, which stays. `timeout` bounds the call."""
        setup = await self._subject(position, side)
        return await self._search(setup, self._go(limit), self._allowance(limit, timeout))

    @in_turn
    async def best_move(self) -> str | None:
        """The move of the last search of this position, or else of a new one."""
        return (await self._search(self.setup, "bestmove", None)).move

    @in_turn
    async def analyse(
        self,
        limit: Limit | None = None,
        *,
        position: Position | None = None,
        side: Move | None = None,
        ponder: bool = False,
    ) -> AsyncAnalysis:
        """Starts a search and returns its stream. With no limit it runs until it is stopped."""
        mode = "ponder" if ponder else "infinite" if limit is None else ""
        limit = limit or _NO_LIMIT
        await self._checked(await self._subject(position, side))
        dialogue, seconds = await self._ready(), None if mode else self._allowance(limit, None)
        request = dialogue.begin([self._go(limit, mode)], "bestmove", seconds)
        request.endless = bool(mode)
        return AsyncAnalysis(dialogue, request, self._turns)

    @in_turn
    async def solve(
        self,
        limit: Limit = _NO_LIMIT,
        *,
        position: Position | None = None,
        side: Move | None = None,
        weak: bool = False,
        all_moves: bool = False,
        timeout: float | None = None,
    ) -> Solution:
        """The exact value, which is `unknown` if the limit (`nodes`, `movetime`) comes first."""
        command = "solve" + " weak" * weak + " all" * all_moves
        if limit is not _NO_LIMIT:
            command, timeout = f"{command} {limit}".rstrip(), self._allowance(limit, timeout)
        setup = self.setup if position is None else await self._subject(position, side)
        return self._parse(Solution.parse, await self._work(setup, [command], "solution", timeout))

    @in_turn
    async def solve_many(
        self,
        positions: Iterable[Position],
        limit: Limit = _NO_LIMIT,
        *,
        weak: bool = False,
        all_moves: bool = False,
        timeout: float | None = None,
        side: Move | Iterable[Move] | None = None,
    ) -> list[Solution]:
        """As `solve` for each position, or each board of an array. The current one stays.

        `limit` is for each position and `timeout` for them all. `side` is one for all or one each.
        """
        dialogue = await self._ready()
        dialogue.process.check_open()
        flags = {"weak": weak, "all": all_moves, "nodes": limit.nodes, "movetime": limit.movetime}
        arguments = solver_arguments(self.game, dict(self._state.options.values()), **flags)
        if self._bulk and not (self._bulk.is_alive and self._bulk.arguments == arguments):
            self._bulk.close()
            self._bulk = None
        bulk = self._bulk = self._bulk or BulkSolver(self._launch, arguments, self._is_async)
        deadline = None if timeout is None else time.monotonic() + timeout
        silence, reader = self._allowance(limit, None), SolutionReader(all_moves)
        try:
            for first, batch in spell_all(positions, side, self._plyline):
                lines = await read_all(batch, first, dialogue)
                await bulk.feed(lines, reader.take, deadline, silence, ahead=_MOST_AHEAD)
            await bulk.feed((), reader.take, deadline, silence)
            return reader.solutions
        except EngineFailure:
            await self._close()
            raise
        finally:
            if not bulk.is_alive:
                bulk.close()

    @in_turn
    async def scores(self, plies: int, *, timeout: float | None = None) -> dict[str, int]:
        """Each move's classroom score: 100, 50 or 0, and -1 for a full column."""
        line = (await self._work(self.setup, [f"scores {plies}"], "scores", timeout))[-1]
        pairs = [re.fullmatch(r"(.+)=(-?\d{1,9})(\.0*)?", word) for word in line.split()[1:]]
        if not all(pairs):
            raise EngineError("syntax", f"{line[:80]!r} is not a list of MOVE=SCORE")
        return {pair[1]: int(pair[2]) for pair in pairs if pair}

    @in_turn
    async def perft(self, depth: int, *, timeout: float | None = None) -> dict[str, int]:
        """How many lines of `depth` plies begin with each move."""
        lines = await self._work(self.setup, [f"go perft {depth}"], "Nodes searched:", timeout)
        found = (re.fullmatch(r"(\S+): (\d+)", line) for line in lines)
        return {count[1]: int(count[2]) for count in found if count}

    @in_turn
    async def evaluate(self) -> int:
        """The static evaluation, from the mover's side."""
        lines = await self._ask(self.setup, ["eval"], "eval")
        return self._parse(lambda lines: int(lines[-1].split()[2]), lines)

    @in_turn
    async def legal_moves(self) -> list[str]:
        return await self._query("moves")

    @in_turn
    async def effects(self) -> dict[str, Effect]:
        """What each legal move would do to the board."""
        view = json.loads(" ".join(await self._query("view")))
        return {move["name"]: Effect.of(move) for move in view["moves"]}

    @in_turn
    async def board(self) -> Board:
        text, given = " ".join(await self._query("fen")), self._state.given
        game = given.game if isinstance(given, GivenToPlyline) else None
        return Board.parse(text, game, self._state.notation)

    @in_turn
    async def p1_to_move(self) -> bool:
        return await self._query("p1turn") == ["true"]

    @in_turn
    async def is_over(self) -> bool:
        return await self._query("gameover") == ["true"]

    @in_turn
    async def result(self) -> Result | None:
        """`p1win`, `p2win`, `draw`, or None while the game goes on."""
        return cast(Result | None, next(iter(await self._query("result")), None))

    @in_turn
    async def reason(self) -> str | None:
        """Why the game ended, such as `line` or `repetition`."""
        return next(iter(await self._query("reason")), None)

    @in_turn
    async def winning_line(self) -> list[Cell]:
        return [parse_cell(cell) for cell in await self._query("line")]

    @in_turn
    async def removed(self, move: Move) -> Cell | None:
        """The square that `move` would clear of a piece."""
        return next(map(parse_cell, await self._query(f"removed {move}")), None)
