"""Seats an engine that speaks UGI or UCI, however it names the columns."""

from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.launch import Protocol
from plyline.client.positions import NOTATIONS, Setup, move_names
from plyline.client.values import Limit, View
from plyline.players.seat import Seat, Terms


class EngineSeat(Seat):
    def __init__(self, terms: Terms, protocol: Protocol = "ugi") -> None:
        game, command, folder, options, timeout, _ = terms
        self._given = {name.lower(): value for name, value in options.items()}
        notation = self._given.get("notation", "zero").lower()
        if notation not in NOTATIONS:
            raise InputError(f"Notation is one of {', '.join(NOTATIONS)}, not {notation!r}")
        self._theirs: dict[str, str] = {}
        if notation != "zero" and game.entry == "column":
            names = zip(move_names(game, "zero"), move_names(game, notation), strict=True)
            self._theirs = dict(names)
        self._ours = {theirs: ours for ours, theirs in self._theirs.items()}

        self._engine = engine = Engine(
            game, command=command, timeout=timeout, cwd=folder, protocol=protocol
        )
        try:
            for name, value in options.items():
                if name.lower() == "notation":
                    continue
                if not engine.has_option(name):  # It would be ignored in silence.
                    offered = ", ".join(engine.options) or "none"
                    raise InputError(f"it has no option {name}; it offers {offered}")
                engine.set_option(name, value)
        except BaseException:
            engine.close()
            raise
        self._is_plyline = engine.name.startswith("plyline")
        self._takes_seed = (
            self._is_plyline and engine.has_option("Seed") and "seed" not in self._given
        )
        if self._theirs and engine.has_option("Notation"):
            engine.set_option("Notation", notation)

    @property
    def is_alive(self) -> bool:
        return self._engine.is_alive

    def close(self) -> None:
        self._engine.close()

    def last_lines(self) -> tuple[str, ...]:
        return self._engine.last_lines()

    def _new_game(self, seed: int | None) -> None:
        if seed is not None and self._takes_seed:
            self._engine.set_option("Seed", seed)
        self._engine.new_game()

    def _move(self, view: View, limit: Limit, seconds: float) -> str | None:
        move = self._engine.play(limit, position=self._spell(view.setup), timeout=seconds).move
        return move and self._read(move)

    def _scores(self, view: View, plies: int, seconds: float) -> dict[str, int]:
        self._engine.set_position(self._spell(view.setup))
        scores = self._engine.scores(plies, timeout=seconds)
        return {self._read(move): score for move, score in scores.items()}

    def _set_classroom_options(self, plies: int, tiebreak: str) -> None:
        if self._is_plyline and self._engine.has_option("Player") and "player" not in self._given:
            self._engine.set_option("Player", "lookahead")
        self._engine.set_option("Lookahead", plies)
        self._engine.set_option("Tiebreak", tiebreak)

    def _spell(self, setup: Setup) -> Setup:
        if not self._theirs:
            return setup
        return Setup(setup.board, tuple(self._theirs[move] for move in setup.moves))

    def _read(self, move: str) -> str:
        if not self._ours:
            return move
        first, *_, last = [*self._ours] * 2
        return self._ours.get(move.lower(), f"{move} (of {first} to {last})")
