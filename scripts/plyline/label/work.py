"""Labels one batch of positions, in a worker.

An easy position takes the solver microseconds, so plain lines are neither parsed on the way in
nor encoded by `json` on the way out.
"""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass

from plyline.client.engine import Engine, pipeline
from plyline.client.positions import Game, Setup, respell
from plyline.jobs.executor import Kit
from plyline.jobs.inputs import Entry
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
    positions: Sequence[Entry] | range


@dataclass(frozen=True)
class Labels:
    text: str
    count: int
    errors: list[tuple[int, str]]
    remarks: set[str]
    seconds: float


def label_batch(kit: Kit, batch: Batch) -> Labels:
    recipe = batch.recipe
    solver = kit.engine(recipe, lambda: BatchSolver(recipe.solver_arguments, recipe.tables))
    began = time.monotonic()
    lines = batch.positions
    if isinstance(lines, range):
        lines = _generate(kept_judge(kit, recipe.game), recipe, lines)

    refused = {number: error for number, _, _, error, _ in lines if error}
    answers, _ = solver.solve([text for _, _, text, error, _ in lines if not error])
    fields = iter(_fields(kit, recipe, answers))
    records = []
    for number, text, *_ in lines:
        if number in refused:
            record = {"line": number, "position": text[:MAX_ECHO], "error": refused[number]}
            records.append(encode(recipe.prefix, record))
            continue
        text = json.dumps(text[:MAX_ECHO])[1:-1]
        records.append(f'{recipe.prefix}"line":{number},"position":"{text}",{next(fields)}}}\n')
    seconds = time.monotonic() - began
    return Labels("".join(records), len(lines), sorted(refused.items()), solver.remarks, seconds)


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
    commands = [f"setoption name Notation value {recipe.notation}"]
    for text in positions:
        start = "fen" if text[-1].isupper() or " moves " in text or text == "startpos" else "moves"
        commands += (f"position {start} {text}", "query fen")
    replies = pipeline(judge, commands, "response", len(positions))
    judge.set_option("Notation", "zero")
    return [line.removeprefix("response ") for line in replies if line.startswith("response ")]


def _generate(judge: Engine, recipe: Recipe, numbers: range) -> list[Entry]:
    chances = [seeded(recipe.seed, "label", number) for number in numbers]
    walks = [Walk(c, c.randint(*recipe.plies), careless=c.random() < 0.25) for c in chances]
    spelled = (
        str(Setup(None, respell(setup.moves, recipe.game, "zero", recipe.notation)))
        for setup in take_walks(judge, walks)
    )
    return [(n, text, text, None, None) for n, text in zip(numbers, spelled, strict=True)]
