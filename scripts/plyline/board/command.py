"""The `board` command."""

import argparse
import asyncio
import contextlib
import errno
import importlib.util
import socket
import threading
import webbrowser

from plyline import arguments
from plyline.client.engine import Engine
from plyline.client.errors import InputError

# Fixed, so that a game's address still works the next day.
_USUAL_PORT = 8642
_LOOPBACK = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=arguments.whole_number(0, 65535),
        metavar="P",
        help=f"0 for any free one (default: {_USUAL_PORT} if it is free)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--book", metavar="PATH", help="an opening book, or a folder of them")
    parser.add_argument("--tables", metavar="DIR", help="the folder of endgame tables")


def run(options: argparse.Namespace) -> int:
    if importlib.util.find_spec("aiohttp") is None:
        raise InputError("the board needs a web library: pip install 'plyline[board]'")
    from plyline.board.server import serve

    given = {"BookPath": options.book, "TablePath": options.tables}
    paths = {name: path for name, path in given.items() if path}
    Engine(options=paths).close()  # What is missing is better reported here than in the page.
    with _listen(options.port) as listener, contextlib.suppress(KeyboardInterrupt):
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"The board is at {address} (Ctrl-C ends it)", flush=True)
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        asyncio.run(serve(listener, paths))
    return 0


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        if port is None:
            return _listen(0)
        raise InputError(f"port {port} is in use: choose another, or leave --port out") from None
