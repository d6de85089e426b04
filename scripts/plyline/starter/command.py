"""The `starter` command."""

import argparse
from pathlib import Path

from plyline.client.errors import InputError
from plyline.client.system import quote
from plyline.reports.files import write_text

_PLAYERS = {"python": "py:player.py:move", "java": "java:."}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("language", type=str.lower, choices=tuple(_PLAYERS))
    parser.add_argument("folder", type=Path, metavar="DIR", help="made if it doesn't exist")


def run(options: argparse.Namespace) -> int:
    folder: Path = options.folder
    templates = sorted(filter(Path.is_file, Path(__file__).with_name(options.language).iterdir()))
    if taken := [file.name for file in templates if (folder / file.name).exists()]:
        raise InputError(f"{folder} already has {', '.join(taken)}; nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for file in templates:
        write_text(folder / file.name, file.read_text(encoding="utf-8"))
    print(f"Wrote {', '.join(file.name for file in templates)}. To play against it:")
    if folder != Path():
        print(f"  cd {quote(str(folder))}")
    print(f"  python -m plyline play --p2 {_PLAYERS[options.language]}")
    return 0
