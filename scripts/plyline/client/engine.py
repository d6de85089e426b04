"""Typed calls for the whole protocol."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast

from plyline.client.analysis import Analysis
from plyline.client.bulk import BulkSolver, solver_arguments
from plyline.client.dialogue import Dialogue, parse_error
from plyline.client.errors import EngineDied, EngineError, EngineFailure, InputError
from plyline.client.given import Given, GivenToPlyline, Position
from plyline.client.launch import Command, Launch, Protocol, command_words
from plyline.client.many import read_solutions, spell_all
from plyline.client.positions import (
    Actions,
    Board,
    Cell,
    Effect,
    Game,
    Move,
    Setup,
    parse_cell,
    respell,
)
from plyline.client.reader import read_text
from plyline.client.spelling import speller
from plyline.client.values import Limit, PlayResult, Result, Solution

T = TypeVar("T")
OptionValue = str | int | bool | os.PathLike[str]

_NO_LIMIT = Limit()
_QUIT_SECONDS = 0.5
# About as long as a round trip takes.
_NODES_AHEAD = 200
_UCI_CLOCKS = {"p1time": "wtime", "p2time": "btime", "p1inc": "winc", "p2inc": "binc"}


class Engine:
    """One engine process, which ends with the `with` block, `close()`, or this program.

    `game` is spelled as for `newgame`. `command` starts another engine in place of plyline, which
    speaks `protocol` and runs in `cwd`. `timeout` is how many seconds the engine may be late with
    an answer, or silent during work that has no time limit. An engine is for one thread at a time.
    A fork or a pickled copy starts a process of its own, with the same game, options and position.
    """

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
        dialogue, identity = self._launch.greet()
        self.name = identity.name
        self.author = identity.author
        self.options = identity.options
        """The options that the engine offers, with their defaults."""
        self._started: Dialogue | None = dialogue
        self._bulk: BulkSolver | None = None
        self._is_closed = False
        self._game_command: str | None = None
        self._chosen: dict[str, tuple[str, str]] = {}
        self._setup = Setup()
        self._game: Game | None = None
        self._given = Given()
        self._legal_moves: list[str] | None = None
        self._notation = "zero"
        self._habit: str | None = None
        """The `solve` that came straight after the last position was set, if one did."""
        self._entered: tuple[Dialogue, int, str | None, list[str]] | None = None
        """The request that set the position: its serial, the `solve` in it, and its lines."""
        try:
            if game is not None and self.has_option("Game"):
                self.set_option("Game", str(game))
            else:
                self._learn_game()
            for name, value in (options or {}).items():
                self.set_option(name, value)
        except BaseException:
            dialogue.process.close()
            raise

    def __getstate__(self) -> dict[str, Any]:
        own = {"_started": None, "_bulk": None, "_entered": None, "_chosen": dict(self._chosen)}
        return vars(self) | own | {"_is_closed": not self.is_alive}

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._is_closed = True
        if self._bulk:
            self._bulk.close()
        if (dialogue := self._started) and dialogue.process.is_open:
            with contextlib.suppress(EngineFailure):
                words = ["stop", "quit"] if dialogue.is_busy else ["quit"]
                dialogue.process.send(words, is_drained=not dialogue.is_busy)
            dialogue.process.close(grace=_QUIT_SECONDS)

    @property
    def pid(self) -> int:
        return self._dialogue.process.pid

    @property
    def is_alive(self) -> bool:
        """False once the engine has been closed, or a call has found it dead or late."""
        process = self._started.process if self._started else None
        return not self._is_closed and (not process or process.is_open or process.is_inherited)

    @property
    def game(self) -> Game:
        if self._game is None:
            raise InputError(f"{self.name or 'the engine'} doesn't say which game it plays")
        return self._game

    @property
    def moves(self) -> tuple[str, ...]:
        """The moves played since the start position, or since the board that was set."""
        return self._setup.moves

    def last_lines(self) -> tuple[str, ...]:
        """The end of the dialogue: `>` sent, `<` received, `!` stderr."""
        return self._dialogue.process.last_lines()

    def command(self, line: str) -> list[str]:
        """Sends a command that is not work, such as `d` or `help`, and returns its lines."""
        return self._dialogue.request([line, "isready"], "readyok")[:-1]

    def has_option(self, name: str) -> bool:
        return name.lower() in map(str.lower, self.options)

    def set_option(self, name: str, value: OptionValue) -> None:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if name.lower() == "game":
            self._start_game(f"setoption name {name} value {text}")
            return
        self.command(f"setoption name {name} value {text}")
        self._legal_moves = None
        self._chosen.pop(name.lower(), None)  # A copy sets them in the same order.
        self._chosen[name.lower()] = name, text
        if name.lower() == "notation" and self._game:
            notation = text.strip().lower()
            moves = respell(self.moves, self._game, self._notation, notation)
            self._setup, self._notation = self._setup._replace(moves=moves), notation
            self._given = GivenToPlyline(self._game, notation)

    def new_game(self, game: str | Game | None = None) -> None:
        """Starts the same game again, or another, and forgets what searches have learned."""
        if game is None:
            self.command(f"{self._launch.protocol}newgame")
            self._setup, self._legal_moves = Setup(), None
        else:
            self._start_game(f"newgame {game}")

    def set_position(self, position: Position = (), *, side: Move | None = None) -> None:
        """Sets up moves (`[3, 3]`, `"3 3"`), text (`"HHH/3/CCC H"`), or a grid with its `side`.

        Text may be in any format that protocol.md lists; a doubt about it is told as a warning.
        A grid is rows from the top, whose cells are 0, 1 and 2 or -1, or `.` and the sides'
        letters. It may be an array, or PettingZoo's observation.
        """
        self._enter(self._given.read(position, side, self._read_text))

    def move(self, *moves: Move) -> None:
        """Plays on from the current position. If one move is refused, none is played."""
        self._enter(self._given.play(self._setup, moves, self._read_text))

    def undo(self) -> None:
        if not self.moves:
            raise EngineError("state", "there is no move to take back")
        self._enter(self._setup._replace(moves=self.moves[:-1]))

    def play(self, limit: Limit = _NO_LIMIT, *, timeout: float | None = None) -> PlayResult:
        """Searches for a move, and leaves the position as it is. `timeout` bounds the call."""
        return self._search([self._go(limit)], limit, timeout).wait()

    def analyse(self, limit: Limit | None = None, *, ponder: bool = False) -> Analysis:
        """Starts a search and returns its stream. With no limit it runs until it is stopped."""
        mode = "ponder" if ponder else "infinite" if limit is None else ""
        limit = limit or _NO_LIMIT
        return self._search([self._go(limit, mode)], limit, None, endless=bool(mode))

    def best_move(self) -> str | None:
        """The move of the last search of this position, or else of a new one."""
        return self._search(["bestmove"], _NO_LIMIT, None).wait().move

    def solve(
        self,
        limit: Limit = _NO_LIMIT,
        *,
        weak: bool = False,
        all_moves: bool = False,
        timeout: float | None = None,
    ) -> Solution:
        """The exact value, which is `unknown` if the limit (`nodes`, `movetime`) comes first."""
        command = "solve" + " weak" * weak + " all" * all_moves
        if limit is not _NO_LIMIT:
            command, timeout = f"{command} {limit}".rstrip(), self._allowance(limit, timeout)
        elif solution := self._solved_ahead(command):
            return solution
        return self._work(command, "solution", timeout, Solution.parse)

    def solve_many(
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
        self._dialogue.process.check_open()
        flags = {"weak": weak, "all": all_moves, "nodes": limit.nodes, "movetime": limit.movetime}
        arguments = solver_arguments(self.game, dict(self._chosen.values()), **flags)
        if self._bulk and not (self._bulk.is_alive and self._bulk.arguments == arguments):
            self._bulk.close()
            self._bulk = None
        bulk = self._bulk = self._bulk or BulkSolver(self._launch, arguments)
        read = functools.partial(self._given.read, ask=self._read_text)
        batches = spell_all(positions, side, speller(self.game, self._notation), read)
        deadline = None if timeout is None else time.monotonic() + timeout
        try:
            answers = bulk.solve(batches, deadline, self._allowance(limit, None))
            return read_solutions(answers, all_moves)
        except EngineFailure:
            self.close()
            raise
        finally:
            if not bulk.is_alive:
                bulk.close()

    def scores(self, plies: int, *, timeout: float | None = None) -> dict[str, int]:
        """Each move's classroom score: 100, 50 or 0, and -1 for a full column."""
        return self._work(f"scores {plies}", "scores", timeout, lambda x: parse_scores(x[-1]))

    def perft(self, depth: int, *, timeout: float | None = None) -> dict[str, int]:
        """How many lines of `depth` plies begin with each move."""

        def parse(lines: list[str]) -> dict[str, int]:
            found = (re.fullmatch(r"(\S+): (\d+)", line) for line in lines)
            return {count[1]: int(count[2]) for count in found if count}

        return self._work(f"go perft {depth}", "Nodes searched:", timeout, parse)

    def evaluate(self) -> int:
        """The static evaluation, from the mover's side."""
        return self._work("eval", "eval", self._launch.timeout, lambda x: int(x[-1].split()[2]))

    def legal_moves(self) -> list[str]:
        if self._legal_moves is None:
            self._legal_moves = self._query("moves")
        return list(self._legal_moves)

    def board(self) -> Board:
        return Board.parse(" ".join(self._query("fen")))

    def p1_to_move(self) -> bool:
        return self._query("p1turn") == ["true"]

    def is_over(self) -> bool:
        return self._query("gameover") == ["true"]

    def result(self) -> Result | None:
        """`p1win`, `p2win`, `draw`, or None while the game goes on."""
        return cast(Result | None, next(iter(self._query("result")), None))

    def reason(self) -> str | None:
        """Why the game ended: line, full, nopieces, blocked, repetition or noprogress."""
        return next(iter(self._query("reason")), None)

    def winning_line(self) -> list[Cell]:
        return [parse_cell(cell) for cell in self._query("line")]

    def removed(self, move: Move) -> Cell | None:
        """The square that `move` would clear of a piece."""
        return next(map(parse_cell, self._query(f"removed {move}")), None)

    def effects(self) -> dict[str, Effect]:
        """What each legal move would do to the board."""
        view = json.loads(" ".join(self._query("view")))
        return {move["name"]: Effect.of(move) for move in view["moves"]}

    def actions(self) -> Actions:
        """How a model's output numbers the moves of this game."""
        told = json.loads(" ".join(self._query("actions")))
        return Actions(tuple(told["shape"]), told["moves"])

    @property
    def _dialogue(self) -> Dialogue:
        if (dialogue := self._started) and not dialogue.process.is_inherited:
            return dialogue
        if self._is_closed:
            raise EngineDied("the engine is closed")
        dialogue, _ = self._launch.greet()
        commands = [self._game_command] if self._game_command else []
        commands += (f"setoption name {name} value {text}" for name, text in self._chosen.values())
        try:
            dialogue.request([*commands, self._setup.command(), "isready"], "readyok")
        except BaseException:
            dialogue.process.close()
            raise
        self._started = dialogue
        return dialogue

    def _read_text(self, text: str, side: Move | None, form: str) -> Setup:
        return read_text(self._dialogue, text, side, form)

    def _go(self, limit: Limit, mode: str = "") -> str:
        command = (f"go {mode} {limit}" if mode else f"go {limit}").rstrip()
        if self._launch.protocol == "uci":
            return " ".join(_UCI_CLOCKS.get(word, word) for word in command.split())
        return command

    def _learn_game(self) -> None:
        # Plain UGI has no `query game`, and an engine may leave an unknown query unanswered.
        if self.name.lower().split()[:1] == ["plyline"] and self.has_option("Notation"):
            self._game = Game.from_description(" ".join(self._query("description")))
            self._given = GivenToPlyline(self._game, self._notation)

    def _start_game(self, command: str) -> None:
        try:
            self.command(command)
        except EngineError:
            if self._game:  # The engine refuses all work until a game is accepted.
                self.command(f"newgame {self._game}")
                self._enter(self._setup)
            raise
        self._game_command, self._setup, self._legal_moves = command, Setup(), None
        self._learn_game()

    def _enter(self, setup: Setup) -> None:
        dialogue, habit = self._dialogue, self._habit
        self._legal_moves = self._habit = None
        try:
            if self._game:  # The legal moves come free with the confirmation.
                ahead = (f"{habit} nodes {_NODES_AHEAD}",) if habit else ()
                commands = (setup.command(), "query moves", *ahead)
                lines = dialogue.request(commands, "solution" if habit else "response")
                self._entered = dialogue, dialogue.serial, habit, lines
                self._legal_moves = _response(lines)
            else:
                self.command(setup.command())
        except EngineError:
            self.command(self._setup.command())  # Work is refused until a position is accepted.
            raise
        self._setup = setup

    def _solved_ahead(self, command: str) -> Solution | None:
        """The answer, if it came with the position.

        An easy position costs far less than a round trip. So for as long as each position that is
        set is solved next, a short try at that goes along with it. Not in checkers, where the try
        might be the one to meet a damaged table.
        """
        if not self._entered or self.game.files == "tables":
            return None
        (dialogue, serial, tried, lines), self._entered = self._entered, None
        if dialogue.serial != serial or not dialogue.process.is_open:
            return None
        self._habit = command
        if tried != command or any("unknown" in line for line in lines):
            return None
        return Solution.parse(lines)

    def _query(self, question: str) -> list[str]:
        return _response(self._dialogue.request([f"query {question}"], "response"))

    def _allowance(self, limit: Limit, timeout: float | None) -> float | None:
        if timeout is not None or self._launch.timeout is None:
            return timeout
        bound = limit.movetime
        if bound is None and limit.p1time is not None and limit.p2time is not None:
            bound = max(limit.p1time, limit.p2time)
        return None if bound is None else max(bound, 0) / 1000 + self._launch.timeout

    def _search(
        self, commands: list[str], limit: Limit, timeout: float | None, endless: bool = False
    ) -> Analysis:
        seconds = None if endless else self._allowance(limit, timeout)
        self._dialogue.begin(commands, "bestmove", seconds, endless=endless)
        return Analysis(self._dialogue, endless, is_plyline=self._game is not None)

    def _work(
        self, command: str, closing: str, seconds: float | None, parse: Callable[[list[str]], T]
    ) -> T:
        dialogue = self._dialogue
        dialogue.begin([command], closing, seconds)
        lines = dialogue.collect(self._game is not None)
        try:
            return parse(lines)
        except (ValueError, IndexError):
            raise dialogue.malformed(lines[-1]) from None


def _response(lines: list[str]) -> list[str]:
    for line in lines:
        if line.startswith("response"):
            return [] if (words := line.split()[1:]) == ["none"] else words
    return []


def read_position(engine: Engine, position: Position) -> Setup:
    """What `set_position` would set, with its columns counted from 0."""
    board, moves = engine._given.read(position, None, engine._read_text)
    return Setup(board, respell(moves, engine.game, engine._notation, "zero"))


def play_from(engine: Engine, setup: Setup, limit: Limit, timeout: float) -> str | None:
    """The move of `set_position` and `play` in one round trip, at a position known to be legal."""
    dialogue = engine._dialogue
    engine._setup, engine._legal_moves = setup, None
    dialogue.begin([setup.command(), engine._go(limit)], "bestmove", timeout)
    words = dialogue.collect()[-1].split()
    return words[1] if len(words) > 1 and words[1] != "(none)" else None


def new_seeded_game(engine: Engine, seed: int) -> None:
    """Sets `Seed` and starts the game again, in one round trip."""
    commands = [f"setoption name Seed value {seed}", f"{engine._launch.protocol}newgame", "isready"]
    engine._dialogue.request(commands, "readyok")
    engine._setup, engine._legal_moves = Setup(), None


def query_all(engine: Engine, commands: Sequence[str], count: int) -> list[str]:
    """The answers to the `count` queries among `commands`, as for `pipeline`."""
    lines = pipeline(engine, commands, "response", count) if count else []
    if len(lines) > count:
        if error := next(filter(None, map(parse_error, lines)), None):
            raise error
        lines = [line for line in lines if line.startswith("response ")]
    return [line[len("response ") :] for line in lines]


def pipeline(engine: Engine, commands: Sequence[str], closing: str, count: int) -> list[str]:
    """The raw lines of `count` requests sent at once. Set a position before any other call."""
    engine._legal_moves = None
    return engine._dialogue.pipeline(commands, closing, count)


def adapter_options(options: Mapping[str, OptionValue] | None) -> dict[str, OptionValue]:
    """Without those that a framework settles: it names the game, and counts columns from 0."""
    given = (options or {}).items()
    return {name: x for name, x in given if name.strip().lower() not in ("game", "notation")}


def parse_scores(line: str) -> dict[str, int]:
    pairs = (word.split("=") for word in line.split()[1:])
    return {move: int(score) for move, score in pairs}
