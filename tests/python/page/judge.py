"""Both games by the book, on a dictionary of squares, to check what the page claims."""

import re
from typing import NamedTuple

OTHER = {"X": "O", "O": "X", "H": "C", "C": "H"}


class Position(NamedTuple):
    pieces: dict
    side: str
    rows: int
    columns: int

    @classmethod
    def read(cls, fen):
        board, side = fen.split()
        rows = re.sub(r"\d+", lambda run: "." * int(run[0]), board).split("/")
        pieces = {(r, c): p for r, row in enumerate(rows) for c, p in enumerate(row) if p != "."}
        return cls(pieces, side, len(rows), len(rows[0]))

    def successors(self):
        """Each legal move's position, as long as nobody has won."""
        after = self._drops() if self.side in "XO" else self._steps()
        side = OTHER[self.side]
        return {move: self._replace(pieces=pieces, side=side) for move, pieces in after}

    def _drops(self):
        for column in range(self.columns):
            free = [row for row in range(self.rows) if (row, column) not in self.pieces]
            if free:
                yield str(column), self.pieces | {(free[-1], column): self.side}

    def _steps(self):
        for (r, c), piece in self.pieces.items():
            for to in [(r + (1 if piece == "H" else -1), c), (r, c - 1), (r, c + 1)]:
                is_free = to not in self.pieces and all(0 <= at < self.rows for at in to)
                if piece == self.side and is_free:
                    pieces = {at: p for at, p in self.pieces.items() if at != (r, c)} | {to: piece}
                    flanked = [at for at in pieces if _is_flanked(pieces, at)]
                    gone = [to] if to in flanked else flanked
                    kept = {at: p for at, p in pieces.items() if at not in gone}
                    yield f"{r},{c}-{to[0]},{to[1]}", kept

    def winner(self):
        if self.side in "HC":
            if OTHER[self.side] not in self.pieces.values():
                return self.side
            return None if any(self._steps()) else OTHER[self.side]
        for (r, c), piece in self.pieces.items():
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
                if all(self.pieces.get((r + down * i, c + right * i)) == piece for i in (1, 2, 3)):
                    return piece
        return None

    def value(self, plies):
        """100, 50 or 0 for the side to move, by plain minimax."""
        if winner := self.winner():
            return 100 if winner == self.side else 0
        best = None
        for after in self.successors().values() if plies else []:
            best = max(best or 0, 100 - after.value(plies - 1))
            if best == 100:
                break
        return 50 if best is None else best

    def scores(self, plies):
        return {move: 100 - after.value(plies - 1) for move, after in self.successors().items()}

    def winning_moves(self, plies):
        return [move for move, points in self.scores(plies).items() if points == 100]


def _is_flanked(pieces, square):
    r, c = square
    around = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
    return sum(pieces.get(at) == OTHER[pieces[square]] for at in around) >= 2
