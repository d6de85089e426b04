"""Labels one batch of positions, in a worker.

An easy position takes the engine microseconds, so a batch goes out in one write, and plain lines
are neither parsed on the way in nor encoded by `json` on the way out.
"""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

from plyline.client.dialogue import parse_error
from plyline.client.engine import Engine, pipeline
from plyline.client.errors import InputError
from plyline.client.positions import Game, Setup, respell
from plyline.jobs.executor import Kit
from plyline.jobs.inputs import Line, parse_position
from plyline.jobs.journal import encode
from plyline.jobs.sampling import Walk, seeded, take_walks

MAX_ECHO = 4096


@dataclass(frozen=True)
class Recipe:
    """What all batches of a run share. `plies` is the range for generated positions."""

    game: Game
    options: tuple[tuple[str, str], ...]
    solve: str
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
    seconds: float


def label_batch(kit: Kit, batch: Batch) -> Labels:
    recipe = batch.recipe
    key = (recipe.game, recipe.options)
    engine = kit.engine(key, lambda: Engine(recipe.game, options=dict(recipe.options)))
    began = time.monotonic()
    lines = batch.positions
    if isinstance(lines, range):
        lines = _generate(engine, recipe, lines)

    plain = _plain_line(recipe).fullmatch
    work = ["query fen", recipe.solve] if recipe.boards else [recipe.solve]
    commands: list[str] = []
    refused: dict[int, str] = {}
    unusual: set[int] = set()
    for number, text in lines:
        if plain(text):
            commands.append("position moves " + text)
        else:
            unusual.add(number)
            try:
                commands.append(parse_position(text, recipe.game, recipe.notation).command())
            except InputError as error:
                refused[number] = str(error)
                continue
        commands += work
    count = len(lines) - len(refused)
    replies = iter(pipeline(engine, commands, "solution", count) if count else ())

    records: list[str] = []
    errors: list[Line] = []
    for number, text in lines:
        cause = refused.get(number)
        extras: list[str] = []
        if cause is None:
            while not (reply := next(replies)).startswith("solution "):
                extras.append(reply)
            verdict = reply[len("solution ") :].partition(" nodes")[0]
            if verdict == "error":
                cause = str(next(filter(None, map(parse_error, extras)), "refused by the engine"))
        if cause is not None:
            errors.append((number, cause := cause[:300]))
            record = {"line": number, "position": text[:MAX_ECHO], "error": cause}
            records.append(encode(recipe.prefix, record))
            continue
        rest = _more_fields(recipe, extras) if extras or " all" in recipe.solve else ""
        if number in unusual:
            head = encode(recipe.prefix, {"line": number, "position": text[:MAX_ECHO]})[:-2]
            records.append(f'{head},"verdict":"{verdict}"{rest}}}\n')
        else:
            records.append(
                f'{recipe.prefix}"line":{number},"position":"{text}","verdict":"{verdict}"{rest}}}\n'
            )
    return Labels("".join(records), len(lines), errors, time.monotonic() - began)


def _plain_line(recipe: Recipe) -> re.Pattern[str]:
    """Matches lines that the engine reads as they are, and that need no escapes in JSON."""
    if recipe.game.is_checkers:
        return re.compile(r"(?:[0-9]{1,2},[0-9]{1,2}-[0-9]{1,2},[0-9]{1,2}(?: |$)){1,300}")
    if recipe.notation == "zero":
        return re.compile(rf"[0-{min(recipe.game.columns - 1, 9)} ]{{1,2000}}")
    return re.compile(r"(?!)")


def _more_fields(recipe: Recipe, replies: list[str]) -> str:
    fields = ""
    if recipe.boards:
        board = next(reply for reply in replies if reply.startswith("response "))
        fields += f',"board":"{board.removeprefix("response ")}"'
    if " all" in recipe.solve:
        listed = [reply.split(" ", 2)[1:] for reply in replies if reply.startswith("move ")]
        if recipe.notation != "zero":
            names = respell([move for move, _ in listed], recipe.game, "zero", recipe.notation)
            listed = [[name, verdict] for name, (_, verdict) in zip(names, listed, strict=True)]
        fields += ',"moves":{' + ",".join([f'"{m}":"{verdict}"' for m, verdict in listed]) + "}"
    return fields


def _generate(engine: Engine, recipe: Recipe, numbers: range) -> list[Line]:
    chances = [seeded(recipe.seed, "label", number) for number in numbers]
    walks = [Walk(c, c.randint(*recipe.plies), careless=c.random() < 0.25) for c in chances]
    spelled = (
        str(Setup(None, respell(setup.moves, recipe.game, "zero", recipe.notation)))
        for setup in take_walks(engine, walks)
    )
    return list(zip(numbers, spelled, strict=True))
