"""Spells what programs give as a position, where that needs no reading by the engine."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from plyline.client.positions import Game, Setup, column_names, grid_reader

_BOARD = re.compile(r"[0-9XOHC.]+/[0-9XOHC./]+ [XOHC]")
_STEP = r"[1-9]?[0-9],[1-9]?[0-9]-[1-9]?[0-9],[1-9]?[0-9]"


class Speller:
    """Its methods give None for all that is out of the ordinary. Moves may yet be illegal."""

    def __init__(self, game: Game, notation: str) -> None:
        self.grids = grid_reader(game)
        self._cells = game.rows * game.columns
        names = column_names(game, notation) if game.entry == "column" else ()
        self._names: dict[Any, str] = {name: name for name in names}
        self._names |= {int(name): name for name in names if name.isdigit()}
        self.packs = bool(names) and len(names[-1]) == 1
        move = f"[{''.join(names)}]" if self.packs else f"(?:{'|'.join(names) or _STEP})"
        # As many digits as there are cells might be a board.
        most = "*" if not names else f"{{0,{max(self._cells - 2, 0)}}}"
        packed = f"{move}{move}{most}|" if self.packs else ""
        moves = f"{packed}{move}(?: {move}){most}"
        self._is_moves = re.compile(moves).fullmatch
        self.is_plain = re.compile(f"{moves}|{_BOARD.pattern}").fullmatch
        """Whether text can mean only one position, so that the engine can take it as it is."""

    def text(self, text: str) -> Setup | None:
        if self._is_moves(text):
            return Setup(None, tuple(text.replace(" ", "") if self.packs else text.split()))
        return Setup(text) if _BOARD.fullmatch(text) else None

    def columns(self, items: Sequence[Any]) -> tuple[str, ...] | None:
        if len(items) >= self._cells or (items and type(items[0]) is bool):  # A mask of moves.
            return None
        try:
            return tuple(map(self._names.__getitem__, items))
        except (KeyError, TypeError):
            return None


speller = functools.lru_cache(maxsize=64)(Speller)
