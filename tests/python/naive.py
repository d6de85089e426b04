"""Connect Four by the book and by brute force, to check the harness against."""


def winner(moves, connect=4):
    """`p1win`, `p2win` or None after these columns."""
    owner = {}
    for ply, column in enumerate(map(int, moves)):
        owner[column, sum(c == column for c, _ in owner)] = ply % 2
    for (column, row), side in owner.items():
        for right, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
            if all(owner.get((column + right * i, row + up * i)) == side for i in range(connect)):
                return ("p1win", "p2win")[side]
    return None


_known = {}


class Small:
    """Exact verdicts on 4 columns by 3 rows, with three in a line."""

    GAME = "connect4 4x3 connect 3"

    @classmethod
    def moves(cls, played):
        """Each legal move's verdict as an outcome of 1, 0 or -1, and the plies to the end."""
        played = tuple(map(int, played))
        key = tuple(tuple(i % 2 for i, c in enumerate(played) if c == x) for x in range(4))
        if key not in _known:
            _known[key] = {str(x): cls._after((*played, x)) for x in range(4) if len(key[x]) < 3}
        return _known[key]

    @classmethod
    def _after(cls, played):
        if winner(played, connect=3):
            return 1, 1
        if len(played) == 12:
            return 0, 0
        outcome, plies = cls.best(played)
        return -outcome, plies + 1 if outcome else 0

    @classmethod
    def best(cls, played):
        return max(cls.moves(played).values(), key=lambda value: (value[0], -value[0] * value[1]))

    @staticmethod
    def spell(value):
        return {1: f"win {value[1]}", 0: "draw", -1: f"loss {value[1]}"}[value[0]]
