"""Fetches the positions that a Python player's search is about to visit, many at a time.

On a busy machine a round trip to the engine can take many times as long as its work. A search
visits each level's positions in order, so a batch grows for as long as all of the last one is used.
"""

import itertools
import threading
from dataclasses import dataclass, field

from plyline.client import view as judges
from plyline.client.positions import Game, Setup
from plyline.client.values import View
from plyline.client.view import look_ahead

_LARGEST_BATCH = 64
_LEVELS_KEPT = 16


@dataclass
class _Level:
    """The last batch at one depth: the positions it led to, and its answers not yet asked for."""

    children: list[View] = field(default_factory=list)
    unused: dict[Setup, list[View]] = field(default_factory=dict)
    size: int = 0

    def next_size(self) -> int:
        wanted = self.size - len(self.unused) if self.unused else 2 * self.size
        return min(max(wanted, 1), _LARGEST_BATCH)


class _Foresight:
    def __init__(self, game: Game) -> None:
        self.judge = judges.start_judge(game)
        self._levels: dict[int, _Level] = {}

    def children(self, view: View) -> list[View]:
        """The position after each legal move."""
        depth = len(view.setup.moves)
        level = self._levels.get(depth, _Level())
        if view.setup not in level.unused:
            known = self._levels.get(depth - 1, _Level()).children
            following = itertools.dropwhile(lambda other: other.setup != view.setup, known)
            unfinished = (other for other in following if other.legal)
            batch = [view, *itertools.islice(unfinished, 1, level.next_size())]
            answers = look_ahead(self.judge, batch)
            unused = {parent.setup: views for parent, views in zip(batch, answers, strict=True)}
            level = _Level(list(itertools.chain(*answers)), unused, len(batch))
            self._levels.pop(depth, None)
            self._levels[depth] = level
            if len(self._levels) > _LEVELS_KEPT:
                del self._levels[next(iter(self._levels))]
        return level.unused.pop(view.setup)


_foresights: dict[Game, _Foresight] = {}
_lock = threading.Lock()


def children(game: Game, view: View) -> list[View]:
    """The position after each legal move. One engine for each game serves the whole program."""
    with _lock:
        if game not in _foresights or not _foresights[game].judge.is_alive:
            _foresights[game] = _Foresight(game)
        return _foresights[game].children(view)
