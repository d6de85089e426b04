"""Who forfeited a recorded game, and why."""

from typing import NamedTuple

from plyline.jobs.journal import Record


class Forfeited(NamedTuple):
    """`side` is 0 for p1 and 1 for p2."""

    side: int
    reason: str
    detail: str
    last_lines: tuple[str, ...] = ()


def forfeits_of(game: Record) -> tuple[Forfeited, ...]:
    """None or one, or two if neither player could be started."""
    sides = {"forfeit": int(game.get("result") == "p1win"), "second_forfeit": 1}
    return tuple(
        Forfeited(
            side,
            str(game[field].get("reason", game.get("reason"))),
            str(game[field].get("detail", "")),
            tuple(map(str, game[field].get("last_lines", ()))),
        )
        for field, side in sides.items()
        if isinstance(game.get(field), dict)
    )
