"""Walks a proof with the plain rules, and without the search that made it."""

import graphlib
from typing import NamedTuple

from plyline.client.engine import Engine
from plyline.client.errors import EngineError
from plyline.client.positions import Game, Setup
from plyline.client.values import View
from plyline.client.view import look, look_ahead, read_position, start_judge
from plyline.prove.claims import CLAIMS, CLAIMS_BEHIND, Outcome, canonical, holds, must_end
from plyline.prove.file import ALL, LEAF, Flaw, Proof, Step

_AFTER_A_MOVE = {"win": "loss", "loss": "win", "noloss": "nowin", "nowin": "noloss"}


class Leaf(NamedTuple):
    """`columns` lead to it from the empty board, if moves are columns and the proof has them."""

    step: Step
    columns: bytes | None


def outcome_of(view: View, game: Game) -> Outcome:
    """Of a finished game, for the side to move."""
    if view.result == "draw":
        return "draw"
    return "win" if (view.result == "p1win") == view.board.endswith(game.sides[0]) else "loss"


def bare_view(judge: Engine, setup: Setup) -> View:
    """The board alone, since what came before counts for nothing in a proof."""
    return look(judge, Setup(look(judge, setup).board))


def audit(proof: Proof) -> list[Leaf]:
    """The leaves on which the outcome rests, neighbours together. Raises the first `Flaw`."""
    try:
        with start_judge(proof.game) as judge:
            judge.set_option("DrawRules", False)
            return _Walk(proof, judge).run()
    except EngineError as error:
        raise Flaw(str(error)) from None


class _Walk:
    def __init__(self, proof: Proof, judge: Engine) -> None:
        self._proof = proof
        self._judge = judge
        self._reached: set[int] = set()
        self._waiting: list[tuple[Step, bytes | None]] = []
        self._wins: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter()

    def run(self) -> list[Leaf]:
        proof, leaves = self._proof, []
        setup = read_position(self._judge, proof.position)
        has_columns = proof.game.files == "books" and not setup.board
        columns = bytes(map(int, setup.moves)) if has_columns else None
        for claim in CLAIMS_BEHIND[proof.outcome]:
            self._require(bare_view(self._judge, setup), claim, columns, "the outcome")
        while self._waiting:
            step, columns = self._waiting.pop()
            if step.reason == LEAF:
                leaves.append(Leaf(step, columns))
            else:
                self._follow(step, columns)
        try:
            self._wins.prepare()
        except graphlib.CycleError as circle:
            raise Flaw(f"the win of line {min(circle.args[1])} goes round in a circle") from None
        if stray := [it.line for it in proof.steps.values() if it.line not in self._reached]:
            raise Flaw(f"nothing leads to line {stray[0]}")
        return leaves

    def _follow(self, step: Step, columns: bytes | None) -> None:
        view, (_, one_move_does) = look(self._judge, Setup(step.board)), CLAIMS[step.claim]
        if one_move_does:
            if step.reason not in view.legal:
                raise Flaw(f"line {step.line}: '{step.claim}' needs a legal move, or '{LEAF}'")
            view = view._replace(legal=(step.reason,))
        elif step.reason != ALL:
            raise Flaw(f"line {step.line}: '{step.claim}' needs '{ALL}' or '{LEAF}'")
        for after in reversed(look_ahead(self._judge, [view])[0]):
            move = after.setup.moves[-1]
            path = None if columns is None else columns + bytes([int(move)])
            where = f"line {step.line}, move {move},"
            found = self._require(after, _AFTER_A_MOVE[step.claim], path, where)
            if found and must_end(step.claim):
                self._wins.add(step.line, found.line)

    def _require(self, view: View, claim: str, columns: bytes | None, where: str) -> Step | None:
        """The line that makes this claim, unless the game is over."""
        game = self._proof.game
        if not view.legal:
            if not holds(claim, outcome := outcome_of(view, game)):
                raise Flaw(f"{where} needs '{claim}' of {view.board}, which is a {outcome}")
            return None
        if not (step := self._proof.steps.get((canonical(view.board, game), claim))):
            raise Flaw(f"{where} needs '{claim}' of {view.board}, and no line says so")
        if step.line not in self._reached:
            self._reached.add(step.line)
            if columns and step.board != view.board:
                columns = bytes(game.columns - 1 - column for column in columns)
            self._waiting.append((step, columns))
        return step
