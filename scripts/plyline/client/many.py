"""The two ends of `solve_many`: spelling positions, and reading their answers.

An easy position takes the solver microseconds, so the usual forms are handled a batch at a time.
"""

import contextlib
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from plyline.client.dialogue import Dialogue
from plyline.client.errors import EngineError, InputError
from plyline.client.given import GivenToPlyline, setup_read
from plyline.client.grids import plain
from plyline.client.positions import Board, Setup
from plyline.client.values import Solution, shared_verdict

_BATCH = 1024

Batch = Sequence[str | list[str]]
"""For each position a line for the solver, or the commands that ask the reader for one."""


def spell_all(positions: Any, side: Any, given: GivenToPlyline) -> Iterator[tuple[int, Batch]]:
    """Each batch, with the index of its first position."""
    is_one_board = tuple(getattr(positions, "shape", ())) in given.grids.shapes
    if is_one_board or isinstance(positions, str | Board | Setup | Mapping):
        raise InputError("solve_many takes many positions: put a single one in a list")
    side = plain(side)
    is_listed = isinstance(side, Iterable) and not isinstance(side, str)
    sides = iter(side) if is_listed else itertools.repeat(side)
    done = 0
    for batch in _in_batches(positions):
        its_sides = list(itertools.islice(sides, len(batch)))
        if len(its_sides) < len(batch):
            raise InputError("there are more positions than sides")
        boards = given.grids.read_array(batch, its_sides)
        yield done, boards or _spell_each(plain(batch), its_sides, done, given)
        done += len(batch)
    if is_listed and any(True for _ in sides):
        raise InputError("there are more sides than positions")


async def read_all(batch: Batch, first: int, dialogue: Dialogue) -> list[str]:
    """The lines for the solver. The reader is asked about all of its share at once."""
    lines: list[Any] = list(batch)
    if unread := [place for place, line in enumerate(lines) if type(line) is list]:
        commands = [command for place in unread for command in lines[place]]
        answers = iter(await dialogue.request(commands, "readok", None, len(unread)))
        for place in unread:
            with _naming(first + place):
                lines[place] = str(setup_read([*iter(answers.__next__, "readok"), "readok"]))
    return lines


def _spell_each(batch: list[Any], sides: list[Any], first: int, given: GivenToPlyline) -> Batch:
    lines: list[str | list[str]] = []
    for position, side in zip(batch, sides, strict=True):
        if type(position) is str and side is None and given.is_plain(position):
            lines.append(position)
        elif type(position) is list and (moves := given.named(position)):
            lines.append(" ".join(moves))
        else:
            with _naming(first + len(lines)):
                spelled = given.spell(position, side)
            lines.append(str(spelled) if isinstance(spelled, Setup) else spelled)
    return lines


@contextlib.contextmanager
def _naming(index: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"positions[{index}]: {error}") from None
    except EngineError as error:
        raise EngineError(error.code, f"positions[{index}]: {error}") from None


def _in_batches(positions: Any) -> Iterator[Sequence[Any]]:
    if hasattr(positions, "dtype") and hasattr(positions, "__getitem__"):
        return (positions[at : at + _BATCH] for at in range(0, len(positions), _BATCH))
    waiting = iter(positions)
    return iter(lambda: list(itertools.islice(waiting, _BATCH)), [])


class SolutionReader:
    def __init__(self, all_moves: bool) -> None:
        self.solutions: list[Solution] = []
        self._all_moves = all_moves
        self._known: dict[str, Solution] = {}

    def take(self, answers: list[str]) -> None:
        solutions, known = self.solutions, self._known
        for line in answers:
            values = line.partition(',"verdict":')[2]
            if (solution := known.get(values)) is None:
                answer = json.loads(line)
                if "error" in answer:
                    cause = f"positions[{len(solutions)}]: {answer['error']}"
                    raise EngineError(answer["code"], cause)
                moves = {move: shared_verdict(x) for move, x in answer.get("moves", {}).items()}
                solution = Solution(shared_verdict(answer["verdict"]), moves)
                if not self._all_moves:  # With nothing in it to change, it can be shared.
                    known[values] = solution
            solutions.append(solution)
