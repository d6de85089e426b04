"""Compares the solver on the static site, in Chromium, with the native program.

Both get the same commands for a file of 7x6 positions, with columns from 0, on one thread and
without the book. Every run starts a new engine, and in Chromium a new profile, so the time includes
the browser's compiling of the hot code. The verdicts and node counts must agree.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from plyline import engine_path

# `eval` asks for the network, so that its download is not timed.
SET_UP = "setoption name Book value false\nnewgame connect4\neval\n"
IN_BROWSER = """async ([setUp, commands]) => {
    const { Dialogue } = await import("./dialogue.js");
    const lines = [];
    const dialogue = new Dialogue({ onLine: (line) => lines.push(line) });
    const ask = (text) => dialogue.request([...text.split("\\n"), "query game"], "response");
    await ask(setUp).catch(({ files }) => Promise.all(files.map(dialogue.connection.fetch)));
    await ask(setUp);
    await new Promise((resolve) => setTimeout(resolve, 500));
    const began = performance.now();
    await ask(commands);
    return [(performance.now() - began) / 1000, lines.join("\\n")];
}"""


class QuietHost(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def natively(commands: str) -> tuple[float, str]:
    pipe = subprocess.PIPE
    with subprocess.Popen([engine_path()], stdin=pipe, stdout=pipe, text=True) as engine:
        assert engine.stdin and engine.stdout
        engine.stdin.write(SET_UP)
        engine.stdin.flush()
        engine.stdout.readline()
        began = time.perf_counter()
        replies, _ = engine.communicate(commands)
        return time.perf_counter() - began, replies


def in_browser(browser: Browser, address: str, commands: str) -> tuple[float, str]:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}icon.svg")
        seconds, replies = page.evaluate(IN_BROWSER, [SET_UP, commands])
        return seconds, replies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="the folder that scripts/site wrote")
    parser.add_argument("positions", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    rows = [line.split() for line in options.positions.read_text("utf-8-sig").splitlines()]
    commands = "".join(f"position moves {row[0]}\nsolve\n" for row in rows if row)

    handler = partial(QuietHost, directory=options.site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host, sync_playwright() as playwright:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{host.server_port}/"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pairs = [
            (natively(commands), in_browser(browser, address, commands))
            for _ in range(options.runs)
        ]
        version = browser.version
        host.shutdown()

    solutions = {
        tuple(re.findall(r"solution (.*) time", replies)) for pair in pairs for _, replies in pair
    }
    native, web = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    print(f"native {native:.2f} s, Chromium {version} {web:.2f} s, ratio {native / web:.2f}")
    if len(solutions) > 1:
        sys.exit("the verdicts or node counts differ")


if __name__ == "__main__":
    main()
