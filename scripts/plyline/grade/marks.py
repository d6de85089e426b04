"""Turns answers into a report: the data behind the table, the JSON and the HTML."""

import math
from collections import Counter, defaultdict
from statistics import NormalDist

from plyline.client.values import Verdict
from plyline.grade.questions import PHASES, Answer, Question
from plyline.jobs.journal import Record
from plyline.match.forfeits import Forfeited

_Z = NormalDist().inv_cdf(0.975)
_MOST_LISTED = 200


def wilson_interval(hits: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share. Unlike the usual one, it is sound near 0 and 1."""
    centre = hits + _Z**2 / 2
    margin = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4)
    low, high = ((centre + sign * margin) / (total + _Z**2) for sign in (-1, 1))
    return (low if hits else 0.0), (high if hits < total else 1.0)


class Marks:
    """One player's marks. It keeps counts and the worst blunders, so it stays small."""

    def __init__(self, most_blunders: int) -> None:
        self._most_blunders = most_blunders
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._blunders: list[tuple[tuple[int, int], Record]] = []
        self._failures: list[Record] = []
        self._unproved: list[Record] = []
        self._forfeits: Counter[str] = Counter()
        self._first_forfeits: dict[str, Record] = {}

    def add_forfeit(self, source: str, forfeit: Forfeited) -> None:
        """A recorded game that the player lost by its own fault. It changes no share."""
        self._forfeits[forfeit.reason] += 1
        first = {"source": source, "detail": forfeit.detail, "last_lines": list(forfeit.last_lines)}
        self._first_forfeits.setdefault(forfeit.reason, first)

    def add_unproved(self, question: Question) -> None:
        self._count(question, unproved=1)
        if len(self._unproved) < _MOST_LISTED:
            self._unproved.append(_describe(question))

    def add(self, answer: Answer) -> None:
        question = answer.question
        if question.verdicts is None:
            self.add_unproved(question)
        elif question.is_idle:
            self._count(question, no_choice=1)
        elif answer.move is None:
            self._count(question, graded=1, failed=1)
            if len(self._failures) < _MOST_LISTED:
                cause = {"failure": answer.failure, "last_lines": list(answer.last_lines)}
                self._failures.append({"source": answer.source, **_describe(question), **cause})
        else:
            self._add_move(answer, answer.move, question.verdicts)

    def _add_move(self, answer: Answer, move: str, verdicts: dict[str, Verdict]) -> None:
        played, best = verdicts[move], max(verdicts.values(), key=Verdict.rank)
        steps_lost = best.rank()[0] - played.rank()[0]
        self._count(answer.question, graded=1, best=played == best, kept=steps_lost == 0)
        if not steps_lost:
            return
        blunder = {
            "source": answer.source,
            **_describe(answer.question),
            "played": move,
            "played_verdict": str(played),
            "best": [other for other, verdict in verdicts.items() if verdict == best],
            "best_verdict": str(best),
        }
        # Among blunders that lose as much, the worst is the one that was nearest to be seen.
        nearness = min(verdict.plies for verdict in (played, best) if verdict.plies is not None)
        if all(kept["board"] != blunder["board"] for _, kept in self._blunders):
            self._blunders.append(((-steps_lost, nearness), blunder))
            self._blunders.sort(key=lambda entry: entry[0])
            del self._blunders[self._most_blunders :]

    def _count(self, question: Question, **counts: int) -> None:
        for part in ("all", question.phase):
            for name, count in counts.items():
                self._counts[part][name] += count

    def report(self) -> Record:
        return {
            **self._figures("all"),
            "phases": {phase: self._figures(phase) for phase in PHASES},
            "blunders": [blunder for _, blunder in self._blunders],
            "failures": self._failures,
            "forfeits": self._forfeits.total(),
            "forfeit_reasons": [
                {"reason": reason, "games": games, **self._first_forfeits[reason]}
                for reason, games in self._forfeits.items()
            ],
            "unproved_positions": self._unproved,
        }

    def _figures(self, part: str) -> Record:
        counts = self._counts[part]
        names = ("graded", "best", "kept", "failed", "unproved", "no_choice")
        figures: Record = {name: counts[name] for name in names}
        for name in ("best", "kept"):
            hits, total = counts[name], counts["graded"]
            figures[f"{name}_share"] = hits / total if total else None
            interval = list(wilson_interval(hits, total)) if total else None
            figures[f"{name}_interval"] = interval
        return figures


def _describe(question: Question) -> Record:
    return {"position": str(question.setup), "board": str(question.board), "phase": question.phase}
