"""The `bundle` command."""

import argparse
import io
import json
import tarfile
import time
from pathlib import Path

from plyline import arguments
from plyline.bundle.runtime import portable_engine
from plyline.client.binary import engine_path
from plyline.client.engine import Engine, adapter_options
from plyline.client.errors import InputError
from plyline.reports.files import writing
from plyline.terminal import note

_PACKAGE = Path(__file__).resolve().parents[1]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT.tar.gz", help="the file to upload")
    parser.add_argument(
        "--option",
        type=_option,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an engine option, such as Level=5; once or more",
    )
    parser.add_argument(
        "--movetime",
        type=arguments.whole_number(1),
        metavar="MS",
        help="the most to think (default: 60%% of actTimeout)",
    )
    parser.add_argument(
        "--engine", type=Path, metavar="FILE", help="built for x86-64 Linux (default: this one)"
    )


def run(options: argparse.Namespace) -> int:
    if not options.out.name.lower().endswith(".tar.gz"):
        raise InputError(
            f"Kaggle unpacks only a file whose name ends in .tar.gz, not {options.out}"
        )
    chosen = adapter_options(dict(options.option))
    Engine("connect4", options=chosen).close()  # A wrong option shouldn't cost a submission.
    programs, command = portable_engine(options.engine or engine_path())
    settings = {"command": command, "options": chosen, "movetime": options.movetime}

    sources = [_PACKAGE / "__init__.py", _PACKAGE / "kaggle.py", *_PACKAGE.glob("client/*.py")]
    files = {
        "main.py": (_PACKAGE / "bundle" / "submission.py").read_bytes(),
        "settings.json": json.dumps(settings, indent=2).encode(),
        **{f"plyline/{x.relative_to(_PACKAGE).as_posix()}": x.read_bytes() for x in sources},
        **{name: path.read_bytes() for name, path in programs.items()},
    }
    with writing(options.out), tarfile.open(options.out, "w:gz", compresslevel=6) as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mtime = len(data), int(time.time())
            entry.mode = 0o755 if name in programs else 0o644
            archive.addfile(entry, io.BytesIO(data))
    note(f"wrote {options.out} ({options.out.stat().st_size / 1e6:.1f} MB)")
    return 0


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value
