"""How an engine is started, kept so that a fork or a pickled copy can start another."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from plyline.client.binary import engine_path
from plyline.client.dialogue import Dialogue
from plyline.client.errors import InputError
from plyline.client.process import Process

Command = str | os.PathLike[str] | Sequence[str]
Protocol = Literal["ugi", "uci"]

_OPTION = re.compile(r"option name (.+?) type \S+(?: default ?(.*?))?(?: (?:min|max|var) .*)?")


@dataclass(frozen=True)
class Launch:
    """`words` is None for plyline, which each machine finds for itself."""

    words: tuple[str, ...] | None = None
    cwd: str | None = None
    protocol: Protocol = "ugi"
    timeout: float | None = None

    def command(self, *arguments: str) -> list[str]:
        return [*(self.words or [str(engine_path())]), *arguments]

    def start(self, is_async: bool = False) -> Dialogue:
        return Dialogue(Process(self.command(), self.cwd, is_async=is_async), self.timeout)

    async def greet(self, dialogue: Dialogue) -> tuple[str, str, dict[str, str]]:
        """The engine's name, its author, and each of its options with the default."""
        name, author, options = "", "", {}
        for line in await dialogue.request([self.protocol], f"{self.protocol}ok", self.timeout):
            if line.startswith("id name "):
                name = line.removeprefix("id name ")
            elif line.startswith("id author "):
                author = line.removeprefix("id author ")
            elif option := _OPTION.fullmatch(line[:1000]):
                options[option[1]] = option[2] or ""
        return name, author, options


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
