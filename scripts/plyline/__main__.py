"""`python -m plyline`: picks the command, and turns failures into messages."""

import argparse
import importlib
import io
import os
import signal
import sys
import warnings

from plyline.client.errors import PlylineError
from plyline.client.system import CLOSED_PIPE, ENDING_SIGNAL, take_children_along
from plyline.terminal import printable

# Only the chosen command is imported, so none pays for another's libraries.
COMMANDS = {
    "play": "Play a game in the terminal.",
    "match": "Referee a match or a round robin between any players.",
    "grade": "Grade players, or recorded games, against exact values.",
    "label": "Write the exact value of each position, as JSON Lines or arrays.",
    "prove": "Prove the outcome of a whole board, or check such a proof.",
    "starter": "Write a small working player for a student to build on.",
    "bundle": "Pack the engine as a submission for Kaggle's ConnectX.",
    "board": "Play and analyse in the browser.",
}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m plyline", description="Tools around the plyline engine."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if arguments[:1] == [name]:
            module = importlib.import_module(f"plyline.{name}.command")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(arguments or ["--help"])

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console can show every name.
    signal.signal(ENDING_SIGNAL, signal.default_int_handler)
    if options.command != "board":  # The browser that it opens must stay.
        take_children_along()
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        warnings.simplefilter("ignore", RuntimeWarning)  # Of a coroutine that had yet to start.
        print("\ninterrupted", file=sys.stderr)
        return 130
    except (PlylineError, OSError) as error:
        if isinstance(error, OSError) and _is_closed_pipe(error):
            # Without this, Python reports the closed pipe again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return 2
    return status


def _is_closed_pipe(error: OSError) -> bool:
    """Windows has one code for that and for a name that no file may have."""
    is_output = error.filename in (None, "standard output")
    return isinstance(error, BrokenPipeError) or (is_output and error.errno in CLOSED_PIPE)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
