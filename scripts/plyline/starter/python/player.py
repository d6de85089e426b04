"""Your player, for Connect Four and for baby checkers. README.md says how to run it."""

import random

from plyline import Turn

WIN, OPEN, LOSS = 100, 50, 0


def scores(turn: Turn, plies: int) -> dict[str, int]:
    """Each legal move's score for the side to move, looking `plies` moves ahead."""
    return {move: score(turn, move, plies) for move in turn.legal_moves}


def score(turn: Turn, move: str, plies: int) -> int:
    """WIN if `move` forces a win within `plies`, LOSS if it allows a forced loss, else OPEN."""
    if plies == 0:
        return OPEN
    after = turn.play(move)
    if after.winner:
        return WIN if after.winner == turn.board.side else LOSS
    if after.result == "draw":
        return OPEN
    # YOUR SEARCH GOES HERE. So far it sees one ply. What can the opponent do at `after`?
    return OPEN


def move(turn: Turn) -> str:
    """The move to play: one of those with the top score."""
    depth = 4 if turn.limit.depth is None else turn.limit.depth
    scored = scores(turn, int(turn.options.get("Lookahead", depth)))
    top = [move for move in turn.legal_moves if scored[move] == max(scored.values())]
    tiebreak = turn.options.get("Tiebreak", "random").lower()
    if tiebreak == "left":
        return top[0]
    if tiebreak == "right":
        return top[-1]
    return random.choice(top)


if __name__ == "__main__":
    print(scores(Turn.at("0 1 0 1 0 1"), 2))
