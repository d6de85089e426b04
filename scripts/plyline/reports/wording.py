"""Figures and settings in words, the same in every report."""

from plyline.client.values import Limit

FORFEIT_REASONS = (
    "It could not be started (load), was late (timeout), exited (crash), gave no legal move "
    "(illegal), printed without end (flood) or passed a cap (memory, processes)."
)
LAST_LINES = {"> < !": "Before a forfeit: what the player was sent, what it answered, and printed."}


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def plies(number: int) -> str:
    return count(number, "ply", "plies")


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def limit_on_a_move(text: str) -> list[str]:
    """The parts of a limit, which is given as `go` takes it."""
    limit = Limit.parse(text.split())
    parts = [
        limit.depth is not None and f"{plies(limit.depth)} deep",
        limit.nodes is not None and f"{count(limit.nodes, 'node')} a move",
        limit.movetime is not None and f"{limit.movetime:,} ms a move",
    ]
    return [part for part in parts if part]
