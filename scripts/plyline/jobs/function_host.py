"""Makes a UGI engine of a Python function. It runs in the player's own process."""

import importlib.util
import os
import random
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from plyline.client.errors import InputError
from plyline.client.positions import Setup
from plyline.client.values import Limit, Turn
from plyline.jobs.players import start_judge


def main(file: str, name: str) -> None:
    # The protocol moves to private descriptors, so the function's prints can't disturb it.
    commands = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    try:
        function = _load(Path(file), name)
    except InputError as error:
        print(f"info string error file: {error}\nugiok", file=replies)
        return

    options: dict[str, str] = {}
    setup = Setup()
    with start_judge("connect4") as judge:
        for line in commands:
            match line.split():
                case ["ugi"]:
                    print(f"id name plyline function {name}", file=replies)
                    print("option name Game type string default connect4", file=replies)
                    print("option name Seed type string default\nugiok", file=replies)
                case ["isready"]:
                    print("readyok", file=replies)
                case ["setoption", "name", *_]:
                    option, _, value = line.removeprefix("setoption name ").partition(" value")
                    options[option] = value.strip()
                    if option.lower() == "game":
                        judge.new_game(options.pop(option))
                    elif option.lower() == "seed":
                        options["Seed"] = options.pop(option)
                case ["uginewgame"]:
                    random.seed(options.get("Seed"))
                case ["position", *_]:
                    setup = Setup.parse(line, judge.game)
                case ["go", *words]:
                    judge.set_position(setup)
                    turn = Turn(
                        game=judge.game,
                        board=judge.board(),
                        legal_moves=tuple(judge.legal_moves()),
                        moves=setup.moves,
                        start=setup.board,
                        limit=Limit.parse(words),
                        options=options,
                    )
                    print(f"bestmove {_spell(function(turn))}", file=replies)
                case ["quit"]:
                    break


def _load(file: Path, name: str) -> Callable[[Turn], Any]:
    if not file.is_file():
        raise InputError(f"there is no file {file}")
    sys.path.insert(0, str(file.resolve().parent))
    module_name = "plyline_player" if file.stem in sys.modules else file.stem
    loader = SourceFileLoader(module_name, str(file))
    spec = importlib.util.spec_from_file_location(module_name, file, loader=loader)
    assert spec
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    function: Callable[[Turn], Any] | None = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"{file} has no function {name}")
    return function


def _spell(move: object) -> str:
    match move:
        case ((from_row, from_column), (to_row, to_column)):
            return f"{from_row},{from_column}-{to_row},{to_column}"
    return "_".join(str(move).split())
