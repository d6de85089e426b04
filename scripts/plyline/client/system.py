"""All that differs between systems: above all, tying a child and whatever it starts to us."""

import contextlib
import errno
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    PROGRAM_SUFFIX = ".exe"
    # What asks a program to end, beside Ctrl-C.
    ENDING_SIGNAL = signal.SIGBREAK
    # What a write fails with when nobody reads the pipe any more.
    CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)

    _CREATE_SUSPENDED = 0x4
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000
    _SET_QUOTA_TERMINATE_AND_RESUME = 0x0901
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE
    _resume = ctypes.WinDLL("ntdll").NtResumeProcess

    # A group of its own keeps Ctrl-C from the child. If we have no console, as under IDLE, the
    # child would open a window for its own.
    _FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP
    _FLAGS |= 0 if _kernel.GetConsoleCP() else subprocess.CREATE_NO_WINDOW
    # It waits for its `Family`, so that nothing that it starts is left out of that.
    APART: dict[str, Any] = {"creationflags": _FLAGS | _CREATE_SUSPENDED}

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags matter here."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    class Family:
        """A job object. Windows ends its members when its one handle closes, however we die."""

        def __init__(self, pid: int) -> None:
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
            _kernel.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            child = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_TERMINATE_AND_RESUME, 0, pid))
            _kernel.AssignProcessToJobObject(self._job, child)
            _resume(child)
            _kernel.CloseHandle(child)

        def kill(self) -> None:
            job, self._job = self._job, wintypes.HANDLE()
            _kernel.CloseHandle(job)

    def take_children_along() -> None:
        """Has every child end with this process, even one that still waits for its `Family`."""
        Family(os.getpid())

    def after_fork(action: Callable[[], None]) -> None:
        """Nothing forks here."""

    def allow_open_files() -> None:
        """The usual limit is ample here."""

    def quote(word: str) -> str:
        """`word` as a user must type it. Only double quotes suit both cmd and PowerShell."""
        return word if word.isalnum() else f'"{word}"'

else:
    import resource
    import shlex

    PROGRAM_SUFFIX = ""
    ENDING_SIGNAL = signal.SIGTERM
    CLOSED_PIPE = (errno.EPIPE,)
    # A session of its own keeps Ctrl-C from the child, and lets us kill all that it starts.
    APART: dict[str, Any] = {"start_new_session": True}

    _OPEN_FILES = 10_000
    # Each line lists the groups. The input ends when we do, however we die.
    _GUARD = "while read -r line; do groups=$line; done; kill -s KILL -- $groups"

    class _Guard:
        """One shell for the whole program, which kills its children's groups if it is killed."""

        def __init__(self) -> None:
            self._lock = threading.RLock()
            self._groups: set[int] = set()
            self._shell: subprocess.Popen[bytes] | None = None

        def set(self, group: int, is_watched: bool) -> None:
            with self._lock, contextlib.suppress(BrokenPipeError):
                self._groups.add(group) if is_watched else self._groups.discard(group)
                if self._groups and not self._shell:
                    pipe, null = subprocess.PIPE, subprocess.DEVNULL
                    words = ["/bin/sh", "-c", _GUARD]
                    self._shell = subprocess.Popen(words, 0, None, pipe, null, null, **APART)
                if (shell := self._shell) and shell.stdin:
                    shell.stdin.write(b"%b\n" % b" ".join(b"-%d" % x for x in [*self._groups]))
                    if not self._groups:
                        self._shell = None
                        shell.kill()
                        shell.communicate()

        def disown(self) -> None:
            """In a fork: lets go of the parent's shell, which would wait for us as well."""
            if self._shell and self._shell.stdin:
                self._shell.stdin.close()
                self._shell.returncode = 0  # Or Python warns that it is still running.
            _Guard.__init__(self)

    _guard = _Guard()
    os.register_at_fork(after_in_child=_guard.disown)

    class Family:
        """A process group."""

        def __init__(self, pid: int) -> None:
            self._pid = pid
            _guard.set(pid, is_watched=True)

        def kill(self) -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)
            _guard.set(self._pid, is_watched=False)

    def take_children_along() -> None:
        """A child that has no `Family` yet is running, and so sees its input end."""

    def after_fork(action: Callable[[], None]) -> None:
        os.register_at_fork(after_in_child=action)

    def allow_open_files() -> None:
        """Each child takes three descriptors, and macOS allows 256 unless it is asked for more."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))

    def quote(word: str) -> str:
        return shlex.quote(word)
