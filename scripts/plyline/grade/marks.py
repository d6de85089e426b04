"""Turns answers into a report: the data behind the table, the JSON and the HTML."""

import math
from collections import Counter, defaultdict
from statistics import NormalDist

from plyline.client.values import Verdict
from plyline.grade.estimates import good_moves
from plyline.grade.questions import PHASES, Answer, Question
from plyline.jobs.journal import Record
from plyline.match.forfeits import Forfeited

_Z = NormalDist().inv_cdf(0.975)
_MOST_LISTED = 200
_SHARES = {"best": "graded", "kept": "graded", "estimated_good": "estimated"}
_COUNTS = ("graded", "estimated", *_SHARES, "failed", "unproved", "no_choice")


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
        self._blunders: list[tuple[tuple[float, ...], Record]] = []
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
        question, move = answer.question, answer.move
        if question.verdicts is None:
            self.add_unproved(question)
        if not question.choices:
            self._count(question, no_choice=question.is_idle)
            return
        self._count(question, graded=bool(question.verdicts), estimated=bool(question.estimates))
        if move is None:
            self._count(question, failed=bool(question.verdicts))
            if len(self._failures) < _MOST_LISTED:
                cause = {"failure": answer.failure, "last_lines": list(answer.last_lines)}
                self._failures.append({"source": answer.source, **_describe(question), **cause})
        elif question.verdicts:
            self._add_proved(answer, move, question.verdicts)
        elif question.estimates:
            self._add_estimated(answer, move, question.estimates)

    def _add_proved(self, answer: Answer, move: str, verdicts: dict[str, Verdict]) -> None:
        played, best = verdicts[move], max(verdicts.values(), key=Verdict.rank)
        steps_lost = best.rank()[0] - played.rank()[0]
        self._count(answer.question, best=played == best, kept=steps_lost == 0)
        if steps_lost:
            # Among blunders that lose as much, the worst is the one that was nearest to be seen.
            nearness = min(x.plies for x in (played, best) if x.plies is not None)
            right = [other for other, verdict in verdicts.items() if verdict == best]
            self._add_blunder(answer, (-steps_lost, nearness), str(played), right, str(best))

    def _add_estimated(self, answer: Answer, move: str, shares: dict[str, float]) -> None:
        is_good = move in good_moves(shares)
        self._count(answer.question, estimated_good=is_good)
        if not is_good:
            best = max(shares, key=shares.__getitem__)
            played, right = (f"about {shares[x]:.0%} of the points" for x in (move, best))
            self._add_blunder(answer, (0, shares[move] - shares[best]), played, [best], right)

    def _add_blunder(
        self, answer: Answer, order: tuple[float, ...], played: str, right: list[str], best: str
    ) -> None:
        blunder = {"source": answer.source, **_describe(answer.question), "played": answer.move}
        blunder |= {"played_verdict": played, "best": right, "best_verdict": best}
        if all(kept["board"] != blunder["board"] for _, kept in self._blunders):
            self._blunders.append((order, blunder))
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
            "blunders": [blunder for order, blunder in self._blunders if order[0]],
            "estimated_blunders": [blunder for order, blunder in self._blunders if not order[0]],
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
        figures: Record = {name: counts[name] for name in _COUNTS}
        for name, whole in _SHARES.items():
            hits, total = counts[name], counts[whole]
            figures[f"{name}_share"] = hits / total if total else None
            figures[f"{name}_interval"] = list(wilson_interval(hits, total)) if total else None
        return figures


def _describe(question: Question) -> Record:
    where = {"position": str(question.setup), "command": question.setup.command()}
    return where | {"board": str(question.board), "phase": question.phase}
