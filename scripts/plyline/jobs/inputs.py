"""Files of positions as people save them: one a line, with comments, in any common encoding."""

import codecs
import contextlib
import io
import itertools
import operator
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from plyline.client.engine import Engine
from plyline.client.errors import EngineError, InputError
from plyline.client.positions import Game, Setup, respell
from plyline.client.process import MAX_LINE

Line = tuple[int, str]

_LINES_TO_JUDGE_NOTATION = 1000
_BLOCK = 1 << 16
# Files that were joined together have a byte-order mark in the middle.
_BLANKS = " \t\f\v\xa0\ufeff"


def read_lines(path: Path, *, comments: bool = True) -> Iterator[Line]:
    """The lines that hold something, with their numbers. `-` is stdin.

    A line over the limit is cut to just over it, without being held in memory.
    """
    return itertools.chain.from_iterable(_read_blocks(path, comments))


def _read_blocks(path: Path, comments: bool) -> Iterator[Iterable[Line]]:
    """Works on many lines at a time, since `label` has about a microsecond for each."""
    is_stdin = str(path) == "-"
    with open(sys.stdin.fileno() if is_stdin else path, "rb", closefd=not is_stdin) as raw:
        text = io.TextIOWrapper(raw, _encoding(raw.peek(4)[:4]), errors="replace")
        number = 1
        while block := text.read(_BLOCK):
            block += text.readline(MAX_LINE + 1)
            lines = block.removesuffix("\n").split("\n")
            overlong = lines.pop()[: MAX_LINE + 1] if len(lines[-1]) > MAX_LINE else None
            if comments and "#" in block:
                lines = [line.partition("#")[0] for line in lines]
            blanks = None if block.isascii() else _BLANKS
            stripped = map(str.strip, lines, itertools.repeat(blanks))
            yield filter(operator.itemgetter(1), enumerate(stripped, number))
            number += len(lines)
            if overlong:
                while block and not block.endswith("\n"):
                    block = text.readline(MAX_LINE)
                yield [(number, overlong)]
                number += 1


def _encoding(start: bytes) -> str:
    if start in (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE):
        return "utf-32"
    if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    if len(start) > 1 and 0 in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8"


def read_positions(path: Path, game: Game, notation: str | None) -> Iterator[Line]:
    """As `read_lines`, but with no `notation` given, refuses a file that counts from 1."""
    lines = read_lines(path)
    if notation is None and not game.is_checkers:
        sample, size = [], 0
        for line in itertools.islice(lines, _LINES_TO_JUDGE_NOTATION):
            sample.append(line)
            if (size := size + len(line[1])) > MAX_LINE:
                break
        _check_counts_from_zero(path, sample, game)
        return itertools.chain(sample, lines)
    return lines


def _check_counts_from_zero(path: Path, sample: list[Line], game: Game) -> None:
    past_the_edge = []
    for number, text in sample:
        with contextlib.suppress(InputError):
            moves = Setup.parse(text, game).moves
            if "0" in moves:
                return
            if str(game.columns) in moves:
                past_the_edge.append(number)
    # One such line is as likely a slip, and gets a message of its own.
    if len(past_the_edge) > 1:
        raise InputError(
            f"{path} seems to count columns from 1: lines {past_the_edge[0]} and "
            f"{past_the_edge[1]} have column {game.columns}, and none has column 0. "
            "Give --notation one, or --notation zero if they are mistakes."
        )


def parse_position(text: str, game: Game, notation: str | None) -> Setup:
    """One line as a position, with its columns counted from 0. It may yet be illegal."""
    if len(text) > MAX_LINE:
        raise InputError(f"the line is longer than {MAX_LINE >> 20} MiB")
    if "\ufffd" in text or "\0" in text:
        raise InputError("the line is not UTF-8 text")
    notation = notation or "zero"
    # Spreadsheets quote cells and pad rows; programs print lists in brackets.
    setup = Setup.parse(re.sub(r"""["'\[\]]""", " ", text).strip(" \t,;"), game, notation)
    # A heading such as `moves` would otherwise pass for the start position.
    is_hollow = setup == Setup() and text.strip("[] ") and "startpos" not in text.lower()
    if is_hollow or (not game.is_checkers and not setup.board and _is_prose(text, game)):
        raise InputError(f"{text[:40]!r} is not a position (start a title or a remark with #)")
    try:
        return Setup(setup.board, respell(setup.moves, game, notation, "zero"))
    except InputError as error:
        if notation == "zero" and str(game.columns) in setup.moves:
            raise InputError(f"{error} (if the file counts from 1, give --notation one)") from None
        raise


def _is_prose(text: str, game: Game) -> bool:
    words = re.findall(r"[a-z]{2,}", text.lower())
    plain = (word for word in words if word not in ("position", "fen", "startpos", "moves"))
    return any(ord(max(word)) - ord("a") >= game.columns for word in plain)


def load_positions(path: Path, judge: Engine, notation: str | None) -> Iterator[tuple[int, Setup]]:
    """Each line as a legal position, which `judge` is left at. A bad line ends the reading."""
    for number, text in read_positions(path, judge.game, notation):
        if not text.strip(',;"\t '):
            continue  # A spreadsheet's empty row.
        try:
            setup = parse_position(text, judge.game, notation)
            judge.set_position(setup)
        except (InputError, EngineError) as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        yield number, setup


def count_lines(path: Path) -> int | None:
    """How many lines `read_lines` will give, if the file can be read twice."""
    return sum(1 for _ in read_lines(path)) if path.is_file() else None
