"""Labels one batch of positions, in a worker.

An easy position takes the solver microseconds, so plain lines are neither parsed on the way in
nor encoded by `json` on the way out.
"""

import json
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

from plyline.client.engine import Engine, pipeline
from plyline.client.errors import EngineError, InputError
from plyline.client.positions import Game, Setup, respell
from plyline.jobs.executor import Kit
from plyline.jobs.inputs import Line, parse_position
from plyline.jobs.journal import encode
from plyline.jobs.judge import kept_judge
from plyline.jobs.sampling import Walk, seeded, take_walks
from plyline.label.solver import BatchSolver

MAX_ECHO = 4096


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What all batches of a run share. `plies` is the range for generated positions."""

    game: Game
    solver_arguments: tuple[str, ...]
    tables: str | None
    all_moves: bool
    boards: bool
    notation: str
    seed: int
    plies: tuple[int, int]
    prefix: str


@dataclass(frozen=True)
class Batch:
    """Lines to label, or the numbers of the positions to generate."""

    recipe: Recipe
    positions: Sequence[Line] | range


@dataclass(frozen=True)
class Labels:
    text: str
    count: int
    errors: list[Line]
    remarks: set[str]
    seconds: float


def label_batch(kit: Kit, batch: Batch) -> Labels:
    recipe = batch.recipe
    solver = kit.engine(recipe, lambda: BatchSolver(recipe.solver_arguments, recipe.tables))
    began = time.monotonic()
    lines = batch.positions
    if isinstance(lines, range):
        lines = _generate(kept_judge(kit, recipe.game), recipe, lines)

    is_plain = _plain_line(recipe).fullmatch
    refused: dict[int, str] = {}
    respelled: dict[int, str] = {}
    for number, text in [line for line in lines if not is_plain(line[1])]:
        try:
            respelled[number] = _for_solver(kit, recipe, text)
        except (InputError, EngineError) as error:
            refused[number] = str(error)
    asked = [line for line in lines if line[0] not in refused] if refused else lines
    answers, causes = solver.solve([respelled.get(number, text) for number, text in asked])
    if causes:
        unanswered = (n for (n, _), answer in zip(asked, answers, strict=True) if not answer)
        refused.update(zip(unanswered, causes, strict=True))
        answers = list(filter(None, answers))

    fields = iter(_fields(kit, recipe, answers))
    records = []
    for number, text in lines:
        if number in refused:
            record = {"line": number, "position": text[:MAX_ECHO], "error": refused[number]}
            records.append(encode(recipe.prefix, record))
            continue
        if number in respelled:
            text = json.dumps(text[:MAX_ECHO])[1:-1]
        records.append(f'{recipe.prefix}"line":{number},"position":"{text}",{next(fields)}}}\n')
    seconds = time.monotonic() - began
    return Labels("".join(records), len(lines), sorted(refused.items()), solver.remarks, seconds)


def _plain_line(recipe: Recipe) -> re.Pattern[str]:
    """Matches lines that the solver reads as they are, and that need no escapes in JSON."""
    if recipe.game.is_checkers:
        return re.compile(r"(?:[0-9]{1,2},[0-9]{1,2}-[0-9]{1,2},[0-9]{1,2}(?: |$)){1,300}")
    columns = recipe.game.columns
    digits = {"zero": "0123456789"[:columns], "one": "123456789"[:columns], "letter": ""}
    return re.compile(rf"[{digits[recipe.notation]} ]{{1,2000}}")


def _for_solver(kit: Kit, recipe: Recipe, text: str) -> str:
    """The solver takes moves or a board, but not moves from a board."""
    setup = parse_position(text, recipe.game, recipe.notation)
    if setup.board is None:
        return " ".join(("startpos", *respell(setup.moves, recipe.game, "zero", recipe.notation)))
    if not setup.moves:
        return setup.board
    judge = kept_judge(kit, recipe.game)
    judge.set_position(setup)
    return str(judge.board())


def _fields(kit: Kit, recipe: Recipe, answers: list[str]) -> list[str]:
    """The JSON for each answer. One is a position, a verdict and any `M=VERDICT`, with tabs."""
    parts = [answer.split("\t", 2) for answer in answers]
    fields = [f'"verdict":"{part[1]}"' for part in parts]
    if recipe.boards and answers:
        boards = _boards(kept_judge(kit, recipe.game), recipe, [part[0] for part in parts])
        fields = [f'{x},"board":"{board}"' for x, board in zip(fields, boards, strict=True)]
    if recipe.all_moves:
        listed = (f'"{part[2]}"' if len(part) > 2 else "" for part in parts)
        pairs = (text.replace("=", '":"').replace("\t", '","') for text in listed)
        fields = [f'{x},"moves":{{{moves}}}' for x, moves in zip(fields, pairs, strict=True)]
    return fields


def _boards(judge: Engine, recipe: Recipe, positions: list[str]) -> list[str]:
    commands: list[str] = []
    for text in positions:
        commands += (parse_position(text, recipe.game, recipe.notation).command(), "query fen")
    replies = pipeline(judge, commands, "response", len(positions))
    return [line.removeprefix("response ") for line in replies if line.startswith("response ")]


def _generate(judge: Engine, recipe: Recipe, numbers: range) -> list[Line]:
    chances = [seeded(recipe.seed, "label", number) for number in numbers]
    walks = [Walk(c, c.randint(*recipe.plies), careless=c.random() < 0.25) for c in chances]
    spelled = (
        str(Setup(None, respell(setup.moves, recipe.game, "zero", recipe.notation)))
        for setup in take_walks(judge, walks)
    )
    return list(zip(numbers, spelled, strict=True))
