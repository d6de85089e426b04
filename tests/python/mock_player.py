"""A bare UGI engine for 7x6 Connect Four. It plays the leftmost open column, or misbehaves."""

import itertools
import os
import subprocess
import sys
import time

behaviour = sys.argv[1]


def say(text):
    print(text, flush=True)


def hang():
    time.sleep(600)


def start_child():
    subprocess.Popen([sys.executable, "-S", __file__, "mute"], stdout=sys.stdout, stderr=sys.stderr)


def flood(stream, text):
    for _ in itertools.count():
        os.write(stream, text * 500)


def go(moves):
    column = next(column for column in "0123456" if moves.count(column) < 6)
    match behaviour:
        case "hang":
            hang()
        case "family":
            start_child()
            hang()
        case "orphan":
            start_child()
            sys.exit(4)
        case "crash":
            sys.exit("<b>out of cheese</b>\x1b[2J")
        case "illegal":
            column = "9"
        case "two-moves":
            column = "33"
        case "no-move":
            column = ""
        case "flood":
            flood(1, b"info string " + b"thinking " * 20 + b"\n")
        case "flood-stderr":
            flood(2, b"thinking " * 20 + b"\n")
        case "long-line":
            flood(1, b"x" * 100)
        case "echo":
            say(f"bestmove {column}")
        case "slow":
            time.sleep(0.5)
        case "noisy":
            os.write(1, b"info string time x\ninfo time x score cp\n\nbestmoves\n\xff\xfe\n")
            os.write(2, b"debugging\n")
            column += "\r"
    say(f"bestmove {column}")


if behaviour == "mute":
    hang()
if behaviour == "noisy":
    say("Welcome to Mock 1.0!")
moves = []
for line in sys.stdin:
    match line.split():
        case ["ugi"]:
            say(
                "id name Mock\nid author Tests\noption name Big Idea type check default true\nugiok"
            )
        case ["isready"]:
            say("readyok")
        case ["position", "startpos", *rest]:
            moves = rest[1:]
        case ["query", "p1turn"]:
            say(f"response {'false' if len(moves) % 2 else 'true'}")
        case ["query", "result"]:
            say("response p2win")
        case ["go", *_]:
            go(moves)
        case ["quit"] if behaviour != "stubborn":
            sys.exit()
hang()
