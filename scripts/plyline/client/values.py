"""What is asked of an engine, and what it answers."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from plyline.client.positions import Game, Move, Setup

Result = Literal["p1win", "p2win", "draw"]
Outcome = Literal["win", "draw", "loss", "unknown"]

MOST_LINES_A_DEPTH = 256

_NUMBER_LIMITS = ("depth", "nodes", "movetime", "p1time", "p2time", "p1inc", "p2inc", "movestogo")
_NUMBER_FIELDS = ("depth", "seldepth", "multipv", "nodes", "nps", "hashfull", "time")
_TEXT = re.compile(r"\sstring(?:\s|$)")
# Moves have a digit, or are one letter, in all games but for a pass.
_FIELD_NAME = re.compile(r"(?!pass$)[A-Za-z][A-Za-z_]+")
_BOUNDS = re.compile(r"info atleast (.+) atmost (.+)")


@dataclass(frozen=True, kw_only=True)
class Limit:
    """The limits of `go`, which combine. Times are in milliseconds."""

    depth: int | None = None
    nodes: int | None = None
    movetime: int | None = None
    p1time: int | None = None
    p2time: int | None = None
    p1inc: int | None = None
    p2inc: int | None = None
    movestogo: int | None = None
    searchmoves: Sequence[Move] = ()

    @classmethod
    def parse(cls, words: Sequence[str]) -> Limit:
        """Reads the numeric limits among the words of a `go` command."""
        pairs = itertools.pairwise(words)
        numbers = {name: int(value) for name, value in pairs if name in _NUMBER_LIMITS}
        return cls(searchmoves=(), **numbers)

    def __str__(self) -> str:
        given = vars(self)
        words = [f"{x} {round(given[x])}" for x in _NUMBER_LIMITS if given[x] is not None]
        if self.searchmoves:
            words += ["searchmoves", *map(str, self.searchmoves)]
        return " ".join(words)


class View(NamedTuple):
    """All that the rules say about a position.

    `board` is `BOARD SIDE`. With no `legal` move, the game has a `result` and a `reason`.
    """

    setup: Setup
    board: str
    legal: tuple[str, ...]
    result: Result | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Score:
    """From the mover's side: an estimate in `cp`, or a forced result in `mate` moves.

    `proven` is the outcome when the engine has a proof of it.
    """

    cp: int | None = None
    mate: int | None = None
    proven: Outcome | None = None

    def expected(self, game: Game) -> float:
        """The result to expect, from -1 for a loss to 1 for a win."""
        if self.mate is not None:
            return math.copysign(1, self.mate)
        if not (cp := self.cp) or game.score == "share":
            return math.tanh((cp or 0) / 200)
        # The leader's chance of a win. The rest is a draw.
        return math.copysign(1 + math.tanh(abs(cp) / 200 - 50 / abs(cp)), cp) / 2

    def __str__(self) -> str:
        if self.mate is not None:
            return f"{'win' if self.mate > 0 else 'loss'} in {abs(self.mate)}"
        return self.proven or f"about {self.cp or 0}"


@dataclass(frozen=True, kw_only=True)
class Info:
    """One `info` line. What it leaves out is None, and `text` is that of `info string`."""

    depth: int | None = None
    seldepth: int | None = None
    multipv: int | None = None
    nodes: int | None = None
    nps: int | None = None
    hashfull: int | None = None
    time: int | None = None
    score: Score | None = None
    pv: tuple[str, ...] = ()
    text: str | None = None

    @classmethod
    def parse(cls, line: str, *, proves_draws: bool = True) -> Info:
        """Skips fields that are unknown or malformed, so any engine's lines can be read.

        Only plyline `proves_draws`. From another engine, `wdl 0 1000 0` is a confident guess.
        """
        head, *text = _TEXT.split(line, maxsplit=1)
        words = head.split()
        numbers: dict[str, int] = {}
        for name, value in itertools.pairwise(words):
            if name in _NUMBER_FIELDS or name in ("cp", "mate"):
                with contextlib.suppress(ValueError):
                    numbers[name] = int(value)
        cp, mate = numbers.pop("cp", None), numbers.pop("mate", None)
        proven: Outcome | None = None
        wdl = _values("wdl", words)
        if mate is not None and wdl == (("1000", "0", "0") if mate > 0 else ("0", "0", "1000")):
            proven = "win" if mate > 0 else "loss"
        elif proves_draws and cp == 0 and wdl == ("0", "1000", "0"):
            proven = "draw"
        if "lowerbound" in words or "upperbound" in words:
            proven = None
        return cls(
            score=None if cp is None and mate is None else Score(cp, mate, proven),
            pv=_values("pv", words),
            text=text[0].strip() if text else None,
            **numbers,
        )


def _values(name: str, words: list[str]) -> tuple[str, ...]:
    """The words between the field `name` and the next field, whether we know that or not."""
    following = words[words.index(name) + 1 :] if name in words else ()
    return tuple(itertools.takewhile(lambda word: not _FIELD_NAME.fullmatch(word), following))


@dataclass(frozen=True)
class PlayResult:
    """`move` is None in a finished game. `info` is the last scored line that starts with it."""

    move: str | None
    ponder: str | None = None
    info: Info | None = None

    @classmethod
    def parse(cls, lines: Sequence[str], *, proves_draws: bool) -> PlayResult:
        """Reads the lines of one search, the closing one last."""
        _, move, word, ponder, *_ = [*lines[-1].split(), "(none)", "", ""]
        if move == "(none)":
            return cls(None)
        scored = (x for x in reversed(lines) if " score " in x and len(x) < 10_000)
        last = itertools.islice(scored, MOST_LINES_A_DEPTH)
        infos = (Info.parse(line, proves_draws=proves_draws) for line in last)
        info = next((x for x in infos if x.score and x.pv[:1] in ((move,), ())), None)
        return cls(move, ponder if word == "ponder" else None, info)


@dataclass(frozen=True)
class Verdict:
    """An exact value from the mover's side, and the plies to the end unless drawn or weak."""

    outcome: Outcome
    plies: int | None = None

    @classmethod
    def parse(cls, text: str) -> Verdict:
        outcome, *rest = text.split()
        if outcome not in ("win", "draw", "loss", "unknown"):
            raise ValueError(f"{text!r} is not a verdict")
        return cls(cast(Outcome, outcome), int(rest[0]) if rest and rest[0].isdigit() else None)

    def rank(self) -> tuple[int, int]:
        """Sorts from worst to best: quick losses, slow ones, draws, slow wins, quick ones."""
        if self.outcome == "unknown":
            raise ValueError("an unknown verdict has no rank")
        sign = {"win": 1, "draw": 0, "loss": -1}[self.outcome]
        return sign, -sign * (self.plies or 0)

    def __str__(self) -> str:
        return self.outcome if self.plies is None else f"{self.outcome} {self.plies}"


shared_verdict = functools.lru_cache(maxsize=4096)(Verdict.parse)


@dataclass(frozen=True)
class Solution:
    """The answer to `solve`. `moves` has each legal move's verdict if they were asked for.

    If a limit left the verdict unknown, `at_least` and `at_most` say what was proved by then.
    """

    verdict: Verdict
    moves: Mapping[str, Verdict] = field(default_factory=dict)
    nodes: int = 0
    time: int = 0
    at_least: Verdict | None = None
    at_most: Verdict | None = None

    def _repr_html_(self) -> str:
        from plyline.client.drawing import solution_html

        return solution_html(self)

    @classmethod
    def parse(cls, lines: Sequence[str]) -> Solution:
        """Reads the lines of one `solve`, the closing one last."""
        if len(lines) == 1:
            return _bare_solution(lines[0])
        moves = {}
        bounds: Sequence[Verdict] = ()
        for line in lines[:-1]:
            if line.startswith("move "):
                _, move, verdict = line.split(maxsplit=2)
                moves[move] = shared_verdict(verdict)
            elif proved := _BOUNDS.match(line):
                bounds = [Verdict.parse(bound) for bound in proved.groups()]
        bare = _bare_solution(lines[-1])
        return cls(bare.verdict, moves, bare.nodes, bare.time, *bounds)


@functools.lru_cache(maxsize=4096)
def _bare_solution(closing: str) -> Solution:
    """Easy positions give the same few answers, which hold nothing to change."""
    _, *verdict, _, nodes, _, time = closing.split()
    return Solution(shared_verdict(" ".join(verdict)), {}, int(nodes), int(time))
