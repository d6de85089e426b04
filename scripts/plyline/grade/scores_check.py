"""Compares a player's classroom scores and tie-breaks with ours, in a worker."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.values import Limit, View
from plyline.grade import scores_boards
from plyline.grade.questions import Candidate
from plyline.jobs.journal import Record
from plyline.jobs.kit import Kit
from plyline.players.seat import Forfeit, Seat

TIEBREAKS = ("left", "right", "random")
_TIEBREAK_BOARDS = 10
# A fair choice between two moves repeats itself this often once in half a billion runs.
_DRAWS_TO_SEE_CHANCE = 30
_FAILURES_IN_A_ROW = 8
_MOST_TIMEOUTS = 2
_TRIES_TO_SHRINK = 400
_TRIES_A_RESTART = 20


@dataclass(frozen=True)
class _Difference:
    """`facts` go in the report. `recheck` looks for the same fault on another board."""

    view: View
    facts: Record
    recheck: Callable[[View], "_Difference | None"] | None


def examine(kit: Kit, task: tuple[Candidate, Sequence[View], int]) -> Record:
    candidate, boards, deepest = task
    exam = _Exam(kit, candidate, boards)
    levels = [exam.level(plies) for plies in range(deepest + 1)]
    first_wrong = min((found["plies"] for found in exam.differences.values()), default=deepest + 1)
    right_to = first_wrong - 1 if first_wrong else None
    report: Record = {"name": candidate.name, "right_to": right_to}
    for kind in ("scores", "tiebreaks"):
        right, asked = (sum(level[x] for level in levels) for x in (f"{kind}_right", kind))
        report[f"{kind}_share"] = right / asked if asked else None
    return report | {"levels": levels, "differences": list(exam.differences.values())}


class _Exam:
    def __init__(self, kit: Kit, candidate: Candidate, boards: Sequence[View]) -> None:
        self._kit = kit
        self._candidate = candidate
        self._boards = boards
        self._running: Seat | None = None
        self._timeouts = 0
        self._is_hopeless = False
        self._own: dict[tuple[str, int], dict[str, int]] = {}
        chosen = candidate.player.option("Tiebreak")
        self._tiebreaks = TIEBREAKS if chosen is None else (chosen.lower(),)
        if self._tiebreaks[0] not in TIEBREAKS:
            raise InputError(f"player {candidate.name!r}: Tiebreak is left, right or random")
        self.differences: dict[str, Record] = {}
        """For each kind, the smallest board found at the fewest plies."""

    def level(self, plies: int) -> Record:
        scores = (self._check_scores(plies, view) for view in self._boards)
        figures = {"plies": plies, "scores": len(self._boards)}
        figures["scores_right"], unasked = self._tally("scores", len(self._boards), scores)

        # Against the player's own scores, so that one fault isn't counted twice.
        tied = [
            view for view in self._boards if len(_top(view, self._own.get((view.board, plies)))) > 1
        ]
        tied[1:] = sorted(tied[1:], key=lambda x: len(set(self._own[x.board, plies].values())) < 2)
        checks = [
            functools.partial(self._check_tiebreak, plies, tiebreak, view)
            for view in tied[:_TIEBREAK_BOARDS]
            for tiebreak in self._tiebreaks
        ]
        if tied and "random" in self._tiebreaks:
            checks.append(functools.partial(self._check_chance, plies, tied[0]))
        figures["tiebreaks"] = len(checks)
        moves = (check() for check in checks)
        figures["tiebreaks_right"], more = self._tally("tiebreaks", len(checks), moves)
        return figures | {"unasked": unasked + more}

    def _tally(
        self, kind: str, total: int, checks: Iterable[_Difference | None]
    ) -> tuple[int, int]:
        """How many were right, and how many were left out because the player kept failing."""
        wrong: list[_Difference] = []
        right = failures = 0
        for difference in () if self._is_hopeless else checks:
            right += difference is None
            wrong += filter(None, [difference])
            failures = failures + 1 if difference and "failure" in difference.facts else 0
            self._is_hopeless |= failures >= _FAILURES_IN_A_ROW and kind == "scores" and not right
            if failures >= _FAILURES_IN_A_ROW or self._is_hopeless:
                break
        if wrong and kind not in self.differences:
            least = self._shrink(wrong)
            where = {"position": str(least.view.setup), "board": least.view.board}
            self.differences[kind] = {"kind": kind, **where, **least.facts}
        return right, total - right - len(wrong)

    def _shrink(self, differences: list[_Difference]) -> _Difference:
        """Takes pieces off each board, the emptiest first, for as long as the fault stays."""
        differences.sort(key=_size)
        least, tries = differences[0], _TRIES_TO_SHRINK
        for current in differences:
            while current.recheck and _size(least) > 0:
                for view in scores_boards.smaller(self._judge(), current.view):
                    if (tries := tries - 1) < 0 or self._timeouts >= _MOST_TIMEOUTS:
                        return min(least, current, key=_size)
                    if found := current.recheck(view):
                        tries -= _TRIES_A_RESTART * ("failure" in found.facts)
                        current = found
                        break
                else:
                    break
            least = min(least, current, key=_size)
        return least

    def _check_scores(self, plies: int, view: View) -> _Difference | None:
        judge = self._judge()
        judge.set_position(view.setup)
        facts = {"plies": plies, "expected": judge.scores(plies)}
        recheck = functools.partial(self._check_scores, plies)
        try:
            given = self._own_scores(plies, view)
        except Forfeit as forfeit:
            return self._failure(view, facts, forfeit, recheck)
        if given == facts["expected"]:
            return None
        return _Difference(view, facts | {"given": given}, recheck)

    def _check_tiebreak(self, plies: int, tiebreak: str, view: View) -> _Difference | None:
        facts: Record = {"plies": plies, "tiebreak": tiebreak}
        recheck = functools.partial(self._check_tiebreak, plies, tiebreak)
        try:
            facts["given"] = self._own_scores(plies, view)
            top = _top(view, facts["given"])
            facts["right"] = {"left": top[:1], "right": top[-1:]}.get(tiebreak, top)
            move = self._move(plies, tiebreak, view)
        except Forfeit as forfeit:
            return self._failure(view, facts, forfeit, recheck)
        if move in facts["right"] or not top:
            return None
        return _Difference(view, facts | {"played": move}, recheck)

    def _check_chance(self, plies: int, view: View) -> _Difference | None:
        given = self._own[view.board, plies]
        facts = {"plies": plies, "tiebreak": "random", "given": given, "right": _top(view, given)}
        try:
            first = self._move(plies, "random", view)
            if any(self._move(plies, "random", view) != first for _ in range(_DRAWS_TO_SEE_CHANCE)):
                return None
        except Forfeit as forfeit:
            return self._failure(view, facts, forfeit, None)
        return _Difference(view, facts | {"played": first, "always": True}, None)

    def _own_scores(self, plies: int, view: View) -> dict[str, int]:
        if (view.board, plies) not in self._own:
            self._own[view.board, plies] = self._seat().scores(view, plies, self._candidate.timeout)
        return self._own[view.board, plies]

    def _move(self, plies: int, tiebreak: str, view: View) -> str:
        seat = self._seat()
        seat.set_classroom_options(plies, tiebreak)
        return seat.move(view, Limit(depth=plies), self._candidate.timeout)

    def _failure(
        self,
        view: View,
        facts: Record,
        forfeit: Forfeit,
        recheck: Callable[[View], _Difference | None] | None,
    ) -> _Difference:
        self._timeouts += forfeit.reason == "timeout"
        self._is_hopeless |= self._timeouts >= _MOST_TIMEOUTS
        cause = {"failure": str(forfeit), "last_lines": list(forfeit.last_lines)}
        is_worth_shrinking = forfeit.reason not in ("timeout", "load")
        return _Difference(view, facts | cause, recheck if is_worth_shrinking else None)

    def _seat(self) -> Seat:
        """One game for the whole exam: a new one would start its random choices again."""
        if self._running is None or not self._running.is_alive:
            self._running = self._candidate.sit_down(self._kit, 0)
        return self._running

    def _judge(self) -> Engine:
        return self._kit.judge(self._candidate.game)


def _top(view: View, scores: Mapping[str, int] | None) -> list[str]:
    """The legal moves of the highest score, from left to right."""
    scored = {move: scores[move] for move in view.legal if scores and move in scores}
    return [move for move, score in scored.items() if score == max(scored.values())]


def _size(difference: _Difference) -> int:
    return scores_boards.pieces(difference.view)
