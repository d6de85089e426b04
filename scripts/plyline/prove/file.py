"""The proof file, which scripts/docs/prove.md describes."""

import contextlib
import importlib
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

from plyline.client.errors import InputError, PlylineError
from plyline.client.positions import Game
from plyline.prove.claims import (
    CLAIM_NAMES,
    CLAIMS,
    CLAIMS_BEHIND,
    Fact,
    Outcome,
    Question,
    canonical,
    must_end,
)

VERSION = 1
LEAF, ALL = "leaf", "all"

_TITLE = "plyline proof"
_LONGEST_LINE = 1 << 16
# By the first bytes. They are imported on demand, since a Python may be built without them.
_UNPACKERS = {b"\x1f\x8b": "gzip", b"\xfd7": "lzma", b"BZ": "bz2"}


class Flaw(PlylineError):
    """The proof does not hold, or is not whole."""


class Step(NamedTuple):
    """A line of the proof. Its `reason` is a move, `all` or `leaf`."""

    line: int
    board: str
    claim: str
    reason: str


@dataclass(frozen=True)
class Proof:
    """`steps` is keyed by the canonical board and the claim."""

    game: Game
    position: str
    outcome: Outcome
    steps: dict[tuple[str, str], Step]


def proof_lines(
    game: Game, position: str, outcome: Outcome, board: str | None, facts: Mapping[Question, Fact]
) -> Iterator[str]:
    """The file for `position`, whose `board` is None if the game is over."""
    yield f"{_TITLE} {VERSION}\n"
    yield from (f"game {game}\n", f"position {position}\n", f"outcome {outcome}\n")
    roots = [Question(board, CLAIMS[claim][0]) for claim in CLAIMS_BEHIND[outcome] if board]
    count = 0
    for question, fact in _needed(game, roots, facts):
        reason = LEAF if fact.boards is None else fact.move or ALL
        yield f"{question.board} {CLAIM_NAMES[question.aim, fact.answer]} {reason}\n"
        count += 1
    yield f"end {count}\n"


def _needed(
    game: Game, roots: list[Question], facts: Mapping[Question, Fact]
) -> Iterator[tuple[Question, Fact]]:
    """The facts that the roots rest on, depth first."""
    seen: set[tuple[str, str]] = set()
    path: dict[tuple[str, str], None] = {}
    waiting: list[Question | None] = [*reversed(roots)]
    while waiting:
        if not (question := waiting.pop()):
            path.popitem()
        elif (key := (canonical(question.board, game), question.aim)) not in seen:
            seen.add(key)
            path[key] = None
            fact = facts[question]
            following = [question.after(board) for board in fact.boards or ()]
            # Wins from different jobs may lead round in a circle. Each holds by itself, though.
            is_win = must_end(CLAIM_NAMES[question.aim, fact.answer])
            if is_win and any(it in path for it in following):
                fact, following = Fact(fact.answer), []
            yield question, fact
            waiting += (None, *reversed(following))


def is_proof(path: Path) -> bool:
    """Whether the file begins as a finished proof does."""
    with _lines_of(path) as lines:
        first = next(_rows(lines), None)
    return first is not None and " ".join(first[1][:2]).lower() == _TITLE


def read_proof(path: Path) -> Proof:
    with _lines_of(path) as lines:
        return parse_proof(lines)


def parse_proof(lines: Iterable[str]) -> Proof:
    """Checks the form, and nothing that needs the rules."""
    rows = _rows(lines)
    game, position, outcome = _header(rows)
    steps: dict[tuple[str, str], Step] = {}
    for number, words in rows:
        if words[0].lower() == "end":
            if extra := next(rows, None):
                raise Flaw(f"line {extra[0]} comes after the end")
            if words[1:] != [str(len(steps))]:
                raise Flaw(f"it has {len(steps)} claims, and ends with '{' '.join(words[:2])}'")
            return Proof(game, position, outcome, steps)
        if len(words) != 4 or words[2].lower() not in CLAIMS:
            if not next(rows, None):
                break
            raise Flaw(f"line {number} is not BOARD SIDE CLAIM REASON")
        step = Step(number, " ".join(words[:2]).upper(), words[2].lower(), words[3].lower())
        if (first := steps.setdefault((canonical(step.board, game), step.claim), step)) is not step:
            raise Flaw(f"line {number} repeats the claim of line {first.line}")
    raise Flaw("its end is cut off")


@contextlib.contextmanager
def _lines_of(path: Path) -> Iterator[Iterator[str]]:
    with path.open("rb") as stored:
        unpack = _UNPACKERS.get(stored.peek(2)[:2])
        unpacked = importlib.import_module(unpack).open(stored) if unpack else stored
        with io.TextIOWrapper(unpacked, "utf-8-sig", "replace") as file:

            def next_line() -> str:
                try:
                    return file.readline(_LONGEST_LINE)
                except Exception as error:  # Each library has errors of its own.
                    raise Flaw(f"it can't be read: {error}") from None

            yield iter(next_line, "")


def _rows(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    rows = enumerate((line.partition("#")[0].split() for line in lines), 1)
    return ((number, words) for number, words in rows if words)


def _header(rows: Iterator[tuple[int, list[str]]]) -> tuple[Game, str, Outcome]:
    title = " ".join(next(rows, (0, []))[1]).lower()
    if title.startswith('{"format":"plyline-prove"'):
        raise Flaw("it is unfinished; the command that began it goes on with it")
    if not (found := re.fullmatch(rf"{_TITLE} ([0-9]+)", title)):
        raise Flaw(f"it does not begin with '{_TITLE} {VERSION}' in UTF-8")
    if found[1] != str(VERSION):
        raise InputError(f"the proof has format version {found[1]}; this release reads {VERSION}")
    values = []
    names = ("game", "position", "outcome")
    for name, row in itertools.zip_longest(names, itertools.islice(rows, len(names))):
        if not row:
            raise Flaw("its end is cut off")
        if row[1][0].lower() != name:
            raise Flaw(f"line {row[0]} should give the {name}")
        values.append(" ".join(row[1][1:]))
    game, position, outcome = values
    if outcome.lower() not in CLAIMS_BEHIND:
        raise Flaw(f"the outcome is win, draw or loss, not {outcome[:20]!r}")
    try:
        return Game.parse(game.lower()), position, cast(Outcome, outcome.lower())
    except InputError as error:
        raise Flaw(str(error)) from None
