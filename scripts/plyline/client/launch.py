"""How an engine is started, kept so that a fork or a pickled copy can start another."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from plyline.client.binary import engine_path
from plyline.client.dialogue import Dialogue
from plyline.client.errors import InputError

Command = str | os.PathLike[str] | Sequence[str]
Protocol = Literal["ugi", "uci"]

_OPTION = re.compile(r"option name (.+?) type \S+(?: default ?(.*?))?(?: (?:min|max|var) .*)?")


@dataclass
class Identity:
    """What an engine says of itself. `options` holds each one's default."""

    name: str = ""
    author: str = ""
    options: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Launch:
    """`words` is None for plyline, which each machine finds for itself."""

    words: tuple[str, ...] | None
    cwd: str | None
    protocol: Protocol
    timeout: float | None

    def command(self, *arguments: str) -> list[str]:
        return [*(self.words or [str(engine_path())]), *arguments]

    def greet(self) -> tuple[Dialogue, Identity]:
        dialogue, identity = Dialogue(self.command(), self.timeout, self.cwd), Identity()
        try:
            for line in dialogue.request([self.protocol], f"{self.protocol}ok"):
                if line.startswith("id name "):
                    identity.name = line.removeprefix("id name ")
                elif line.startswith("id author "):
                    identity.author = line.removeprefix("id author ")
                elif option := _OPTION.fullmatch(line[:1000]):
                    identity.options[option[1]] = option[2] or ""
            dialogue.request(["isready"], "readyok")
        except BaseException:
            dialogue.process.close()
            raise
        return dialogue, identity


def command_words(command: Command | None) -> tuple[str, ...] | None:
    if command is None:
        return None
    if isinstance(command, os.PathLike) or (isinstance(command, str) and os.path.isfile(command)):
        return (os.path.abspath(command),)
    if words := split_command(command) if isinstance(command, str) else list(command):
        return tuple(words)
    raise InputError("the engine's command is empty")


def split_command(text: str) -> list[str]:
    """Splits as a shell would, but where a backslash separates folders it escapes nothing."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = words.escape.replace(os.sep, "")
    return list(words)
