"""Plays the Connect Four assignment's `Board` and `Player` classes, in the player's process."""

import ast
import os
import sys
from collections.abc import Callable, Iterator
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, cast

from plyline.client.positions import EMPTY
from plyline.client.turn import Turn
from plyline.players.unfit import Unfit

_CLASSES = {"Board", "Player"}
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_USUAL_PLIES = 4


class QuietLoader(SourceFileLoader):
    """Leaves out the lines at a file's top level that would start a game or run its tests."""

    def get_code(self, name: str) -> CodeType:
        # Unlike `ast.parse`, this adds no frame of Python's own to a syntax error's traceback.
        tree: Any = compile(self.get_data(self.path), self.path, "exec", ast.PyCF_ONLY_AST)
        playing = {*_CLASSES, "input", "exit", "quit", "unittest", "doctest"}
        functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        while more := {x.name for x in functions if playing & _names(x)} - playing:
            playing |= more
        tree.body = list(_without_play(tree.body, playing))
        return compile(cast(ast.Module, tree), self.path, "exec", dont_inherit=True)

    @classmethod
    def serve(cls, folder: str) -> None:
        """Loads the modules of `folder` from now on, such as last week's file with the board."""
        sys.path_importer_cache[folder] = FileFinder(folder, (cls, [".py"]))


def _without_play(statements: list[ast.stmt], playing: set[str]) -> Iterator[ast.stmt]:
    """Making a board or a player is harmless, but nothing more is done with one."""
    for statement in statements:
        if isinstance(statement, _DEFINITIONS):
            yield statement
        elif playing & _names(statement):
            playing |= _names(statement, ast.Store)
            calls = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
            is_assignment = isinstance(statement, ast.Assign)
            if is_assignment and all(getattr(call, "id", None) in _CLASSES for call in calls):
                yield _forgiving(statement)
        elif not isinstance(statement, ast.Assert):
            yield statement


def _forgiving(statement: ast.stmt) -> ast.stmt:
    """It may use a name that a line which was left out would have set."""
    guard: Any = ast.parse("try: pass\nexcept Exception: pass").body[0]
    guard.body = [statement]
    return ast.copy_location(cast(ast.stmt, guard), statement)


def _names(tree: ast.AST, use: type[ast.expr_context] = ast.Load) -> set[str]:
    named = (node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Attribute))
    return {x.id if isinstance(x, ast.Name) else x.attr for x in named if isinstance(x.ctx, use)}


class Classes:
    """`move` and `scores` as a starter has them."""

    def __init__(self, module: ModuleType) -> None:
        if not hasattr(module, "Player"):
            raise Unfit("the class with scoresFor must be named Player")
        self._player = module.Player
        self._board = getattr(module, "Board", None) or _board_beside(module.__file__ or "")
        self._add_move = _method(self._board, "addMove", "col, ox")

    def scores(self, turn: Turn, plies: int) -> Any:
        return _method(self._player, "scoresFor", "b")(*self._set_up(turn, plies))

    def move(self, turn: Turn) -> Any:
        depth = _USUAL_PLIES if turn.limit.depth is None else turn.limit.depth
        plies = int(turn.options.get("Lookahead", depth))
        return _method(self._player, "nextMove", "b")(*self._set_up(turn, plies))

    def _set_up(self, turn: Turn, plies: int) -> tuple[Any, Any]:
        board = _make(self._board, "width, height", turn.game.columns, turn.game.rows)
        for row in reversed(turn.board.rows):
            for column, checker in enumerate(row):
                if checker != EMPTY:
                    self._add_move(board, column, checker)
        # Interned like a literal, so that `tbt is "LEFT"` works as it did for the student.
        tiebreak = sys.intern(turn.options.get("Tiebreak", "random").upper())
        return _make(self._player, "ox, tbt, ply", turn.board.side, tiebreak, plies), board


def _make(kind: Any, parameters: str, *arguments: object) -> Any:
    try:
        return kind(*arguments)
    except TypeError as error:
        raise Unfit(f"it must be {kind.__name__}({parameters}): {error}") from None


def _method(kind: Any, name: str, parameters: str) -> Callable[..., Any]:
    """However its name is cased, and with or without underscores."""
    for own in dir(kind):
        if own.replace("_", "").lower() == name.lower() and callable(method := getattr(kind, own)):
            return cast(Callable[..., Any], method)
    raise Unfit(f"class {kind.__name__} has no method {name}(self, {parameters})")


def _board_beside(file: str) -> Any:
    folder = os.path.dirname(file)
    for name in sorted(x for x in os.listdir(folder) if x.endswith(".py")):
        loader = QuietLoader(name[:-3], path := os.path.join(folder, name))
        if b"class Board" in loader.get_data(path):
            loader.exec_module(module := ModuleType(loader.name))
            if board := getattr(module, "Board", None):
                return board
    raise Unfit(f"{os.path.basename(file)} has no class Board: hand in the file that has it")
