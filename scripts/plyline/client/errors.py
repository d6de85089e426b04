"""The ways in which talking to an engine can fail."""


class PlylineError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(PlylineError, ValueError):
    """An argument or a file can't be used. The message says why."""


class EngineNotFound(PlylineError):
    """The engine's program could not be started."""


class EngineError(PlylineError):
    """The engine refused a command. It is still usable, and nothing has changed.

    `code` is `syntax`, `range`, `illegal`, `state`, `file` or `memory`.
    """

    def __init__(self, code: str, text: str) -> None:
        super().__init__(code, text)
        self.code = code
        self.text = text

    def __str__(self) -> str:
        return self.text


class EngineFailure(PlylineError):
    """The engine is of no more use, and its process has been ended.

    `last_lines` is the end of the dialogue: `>` sent, `<` received, `!` stderr.
    """

    def __init__(self, text: str, last_lines: tuple[str, ...] = ()) -> None:
        super().__init__(text, last_lines)
        self.text = text
        self.last_lines = last_lines

    def __str__(self) -> str:
        return "\n    ".join((self.text, *self.last_lines))


class EngineTimeout(EngineFailure):
    """The engine did not answer in time."""


class EngineDied(EngineFailure):
    """The engine exited, or was already closed."""


class ProtocolError(EngineFailure):
    """The engine printed without end, or gave an answer that makes no sense."""
