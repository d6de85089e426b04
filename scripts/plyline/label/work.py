"""What `label` does in its workers: making a batch of positions, and solving one.

An easy position takes the solver microseconds, so its answers are spliced into records unparsed.
"""

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from json.encoder import encode_basestring_ascii as quote

from plyline.client.bulk import BulkSolver
from plyline.client.engine import Engine
from plyline.client.launch import Launch
from plyline.client.positions import Game, Setup, respell
from plyline.client.process import block
from plyline.client.values import Limit
from plyline.jobs.inputs import Entry
from plyline.jobs.journal import encode
from plyline.jobs.kit import Kit
from plyline.jobs.sampling import Walk, seeded, take_walks

MAX_ECHO = 4096
_VERDICT = ',"verdict":'
_ESTIMATE_LIMIT = Limit(nodes=20_000)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What all batches of a run share. `plies` is the range for generated positions.

    They come from games at `level`, if there is one. With `estimates`, what stays unknown gets one.
    """

    game: Game
    solver_arguments: tuple[str, ...]
    notation: str
    seed: int
    plies: tuple[int, int]
    distinct: bool
    level: int | None
    estimates: bool
    prefix: str


@dataclass(frozen=True)
class Labels:
    """`text` has a record for each position, and `errors` the bad ones' lines and causes."""

    text: str
    count: int
    errors: list[tuple[int, str]]
    warnings: set[str]
    seconds: float


def label_batch(kit: Kit, task: tuple[Recipe, Sequence[Entry]]) -> Labels:
    recipe, entries = task
    solver = kit.engine(recipe, lambda: BulkSolver(Launch(), recipe.solver_arguments))
    began = time.perf_counter()
    asked = [text for _, _, text, error, _ in entries if error is None]
    solved: list[str] = []
    block(solver.feed(asked, solved.extend))
    answers = iter(solved)
    records, errors = [], []
    for line, given, text, error, _ in entries:
        if error is None:
            head, _, values = next(answers).partition(_VERDICT)
            if values:
                if recipe.estimates and '"unknown"' in values:
                    values = f'{values[:-1]},"estimates":{_estimates(kit, recipe, text)}}}'
                position = quote(given[:MAX_ECHO])
                records.append(
                    f'{recipe.prefix}"line":{line},"position":{position}{_VERDICT}{values}\n'
                )
                continue
            error = json.loads(head)["error"]
        errors.append((line, error))
        record = {"line": line, "position": given[:MAX_ECHO], "error": error}
        records.append(encode(recipe.prefix, record))
    return Labels(
        "".join(records), len(entries), errors, solver.warnings, time.perf_counter() - began
    )


def _estimates(kit: Kit, recipe: Recipe, position: str) -> str:
    """As JSON, what a short search expects of each move: from -1 for a loss to 1 for a win."""
    options = {"Notation": recipe.notation, "MultiPV": "256", "Hash": "1", "DrawRules": "false"}
    engine = kit.engine(("estimates", recipe), lambda: Engine(recipe.game, options=options))
    engine.new_game()  # So that no estimate depends on which worker made it.
    with engine.analyse(_ESTIMATE_LIMIT, position=position) as analysis:
        scores = {info.pv[0]: info.score for info in analysis if info.pv and info.score}
    found = {move: round(scores[move].expected(recipe.game), 3) for move in sorted(scores)}
    return json.dumps(found, separators=(",", ":"))


def generate_batch(kit: Kit, task: tuple[Recipe, range]) -> list[Entry]:
    """The positions of these numbers. Each follows from the seed and its number alone."""
    recipe, numbers = task
    judge = kit.judge(recipe.game)
    chances = [seeded(recipe.seed, "label", number) for number in numbers]
    walks = [Walk(c, c.randint(*recipe.plies), careless=c.random() < 0.25) for c in chances]
    setups = take_walks(judge, walks)
    boards: Iterable[str | None] = [None] * len(setups)
    if recipe.distinct:
        commands = [command for setup in setups for command in (setup.command(), "query fen")]
        boards = judge.pipeline(commands, "response", len(setups))
    if recipe.notation != "zero":
        setups = [
            Setup(None, respell(x.moves, recipe.game, "zero", recipe.notation)) for x in setups
        ]
    spelled = zip(numbers, map(str, setups), boards, strict=True)
    return [(number, text, text, None, board) for number, text, board in spelled]
