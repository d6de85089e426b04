"""The two ends of `Engine.solve_many`: spelling positions, and reading their answers.

An easy position takes the solver microseconds, so the usual forms are handled a batch at a time.
"""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from plyline.client.errors import EngineError, InputError
from plyline.client.grids import plain
from plyline.client.positions import Board, Setup
from plyline.client.spelling import Speller
from plyline.client.values import Solution, shared_verdict

_BATCH = 1024


def spell_all(
    positions: Any, side: Any, speller: Speller, read: Callable[[Any, Any], Setup]
) -> Iterator[Sequence[str]]:
    """Batches of lines for the solver. `read` takes the positions that `speller` doesn't."""
    is_one_board = tuple(getattr(positions, "shape", ())) in speller.grids.shapes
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
        boards = speller.grids.read_array(batch, its_sides)
        yield boards or _spell_each(plain(batch), its_sides, done, speller, read)
        done += len(batch)
    if is_listed and any(True for _ in sides):
        raise InputError("there are more sides than positions")


def _spell_each(
    batch: list[Any], sides: list[Any], done: int, speller: Speller, read: Callable[..., Setup]
) -> list[str]:
    lines: list[str] = []
    try:
        for position, side in zip(batch, sides, strict=True):
            if type(position) is str and speller.is_plain(position):
                lines.append(position)
            elif type(position) is list and (moves := speller.columns(position)):
                lines.append(" ".join(moves))
            else:
                lines.append(str(read(position, side)))
    except InputError as error:
        raise InputError(f"positions[{done + len(lines)}]: {error}") from None
    except EngineError as error:
        raise EngineError(error.code, f"positions[{done + len(lines)}]: {error}") from None
    return lines


def _in_batches(positions: Any) -> Iterator[Sequence[Any]]:
    if hasattr(positions, "dtype") and hasattr(positions, "__getitem__"):
        return (positions[at : at + _BATCH] for at in range(0, len(positions), _BATCH))
    waiting = iter(positions)
    return iter(lambda: list(itertools.islice(waiting, _BATCH)), [])


def read_solutions(answers: Iterable[list[str]], all_moves: bool) -> list[Solution]:
    solutions: list[Solution] = []
    known: dict[str, Solution] = {}
    for line in itertools.chain.from_iterable(answers):
        values = line.partition(',"verdict":')[2]
        if (solution := known.get(values)) is None:
            answer = json.loads(line)
            if "error" in answer:
                raise EngineError(answer["code"], f"positions[{len(solutions)}]: {answer['error']}")
            moves = {move: shared_verdict(x) for move, x in answer.get("moves", {}).items()}
            solution = Solution(shared_verdict(answer["verdict"]), moves)
            if not all_moves:  # With nothing in it to change, it can be shared.
                known[values] = solution
        solutions.append(solution)
    return solutions
