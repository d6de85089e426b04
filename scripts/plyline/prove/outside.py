"""Another solver, in Pons's format. Its word counts once it has shown that it plays the game."""

import contextlib
import json
import random
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from plyline.client.engine import Engine
from plyline.client.errors import EngineTimeout, InputError
from plyline.client.positions import Game
from plyline.client.process import Process
from plyline.client.values import Limit
from plyline.client.view import start_judge
from plyline.prove.claims import Outcome

_COLUMN_NAMES = "123456789jklmnopqrstu"
_ANSWER = re.compile(r"(\w*)((?:[ \t]+-?[0-9]{1,18})+)")
_EXAM_GAMES = 30
_EXAM_PLIES = 8
_EXAM_NODES = 1_000
_EXAM_SECONDS = 60


class OutsideSolver(NamedTuple):
    """After the moves, a line has a score and perhaps counts, or a score for each column.

    On a narrow board those look alike, so `layouts` has the ones that fit all of its exam.
    """

    command: tuple[str, ...]
    game: Game
    layouts: tuple[str, ...] = ("score", "columns")

    def outcomes(self, positions: Sequence[bytes]) -> Iterator[set[Outcome]]:
        """What its answer to each list of columns may mean."""
        answers, complaint = self._ask(positions, None)
        for moves in map(_spell, positions):
            meanings = {self._read(answers.get(moves), layout) for layout in self.layouts}
            if None in meanings:
                raise self._unfit(f"gave no score for {moves or 'the empty board'}", complaint)
            yield set(filter(None, meanings))

    def examined(self) -> "OutsideSolver":
        """It must get the ends of random games right, and find no room beyond the board."""
        exam, layouts = _exam(self.game), self.layouts
        answers, complaint = self._ask(exam, _EXAM_SECONDS)
        for columns, outcome in exam.items():
            scores = answers.get(moves := _spell(columns))
            if not (layouts := tuple(it for it in layouts if self._read(scores, it) == outcome)):
                said = f"answered '{' '.join(map(str, scores))}'" if scores else "gave no score"
                raise self._unfit(f"{said} for {moves or 'the start'}, a {outcome}", complaint)
        # Each has a run of its own, since a solver may end at the first line that it refuses.
        for beyond in (bytes([self.game.columns]), bytes(self.game.rows + 1)):
            if _spell(beyond) in self._ask([beyond], _EXAM_SECONDS)[0]:
                raise self._unfit(f"scored {_spell(beyond)}, which leaves the board")
        return self._replace(layouts=layouts)

    def _ask(
        self, positions: Iterable[bytes], seconds: float | None
    ) -> tuple[dict[str, list[int]], str]:
        """The input is closed, since such a solver may answer a bad line with silence."""
        deadline = None if seconds is None else time.monotonic() + seconds
        with contextlib.closing(Process(self.command)) as process:
            process.send([_spell(it) for it in positions])
            process.end_input()
            try:
                found = filter(None, map(_ANSWER.fullmatch, process.lines(deadline)))
                answers = {it[1]: [int(word) for word in it[2].split()] for it in found}
            except EngineTimeout:
                raise self._unfit(f"took over {seconds} s for what needs no search") from None
            errors = [line[2:] for line in process.last_lines() if line.startswith("!")]
        return answers, "".join(errors[-1:])

    def _read(self, scores: list[int] | None, layout: str) -> Outcome | None:
        if not scores or (layout == "columns" and len(scores) != self.game.columns):
            return None
        score = max(scores) if layout == "columns" else scores[0]
        return "win" if score > 0 else "loss" if score < 0 else "draw"

    def _unfit(self, deed: str, complaint: str = "") -> InputError:
        text = f"{self.command[0]} is no solver of {self.game}: it {deed}. {complaint}"
        return InputError(text.rstrip())


def _spell(columns: bytes) -> str:
    return "".join(_COLUMN_NAMES[column] for column in columns)


def _exam(game: Game) -> dict[bytes, Outcome]:
    """Positions that any solver of the game settles at once, with their outcomes."""
    chance, exam = random.Random(1), dict[bytes, Outcome]()
    with start_judge(game) as engine:
        for number in range(_EXAM_GAMES):
            # A full column, since on some boards no random game would reach the top.
            is_stacked = number % 3 == 0 and game.columns > 1
            columns = [chance.randrange(game.columns)] * game.rows if is_stacked else []
            _play_on(engine, columns, chance, blocks=number % 2 == 0)
            for plies in range(len(columns), -1, -1)[:_EXAM_PLIES]:
                engine.set_position(" ".join(["startpos moves", *map(str, columns[:plies])]))
                found = engine.solve(Limit(nodes=_EXAM_NODES), all_moves=True)
                outcome = found.verdict.outcome
                if outcome == "unknown" or found.nodes >= _EXAM_NODES:
                    break
                exam[bytes(columns[:plies])] = outcome
    return exam


def _play_on(engine: Engine, columns: list[int], chance: random.Random, blocks: bool) -> None:
    """Adds moves for as long as one leaves the game open. Blocking threats leads to draws."""
    while len(columns) + 1 < engine.game.columns * engine.game.rows:
        engine.set_position(" ".join(["startpos moves", *map(str, columns)]))
        view = json.loads(engine.command("query view")[-1].removeprefix("response "))
        wins = {it["square"] for it in view["threats"] if it["side"] == view["side"]}
        threats = {it["square"] for it in view["threats"] if blocks}
        if not (moves := [it for it in view["moves"] if it["to"] not in wins]):
            return
        move = chance.choice([it for it in moves if it["to"] in threats] or moves)
        columns.append(int(move["name"]))
