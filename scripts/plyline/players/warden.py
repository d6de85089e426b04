"""The first process in a submission's sandbox: it makes the scratch copy, and enforces the caps.

It is run as a script, so it imports nothing of the package. The sandbox ends when it does, and
as process 1 it can't be signalled from inside.
"""

import contextlib
import ctypes
import os
import shutil
import signal
import sys

HANDED_IN = "/handed-in"
WRITABLE = ("/tmp", "/dev/shm")
MOST_TASKS = 64

_SCRATCH = "/tmp/submission"
_NOBODY = 65534
_NEW_USER_NAMESPACE = 0x10000000
_MS_BETWEEN_LOOKS = 100
_MEMORY_FIELDS = ("RssAnon:", "RssShmem:", "VmSwap:")

if sys.platform == "linux":
    import resource
    import select

    def main(megabytes: int, folder: str, command: list[str]) -> int | str:
        """The exit status of `command`, or why it was ended."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        _copy()
        if not (child := os.fork()):
            try:
                _give_up_rights(megabytes << 20)
                os.chdir(os.path.join(_SCRATCH, folder))
                os.execvp(command[0], command)
            except OSError as error:
                print(f"can't start {command[0]}: {error.strerror}", file=sys.stderr, flush=True)
            os._exit(127)

        events = select.poll()
        events.register(os.pidfd_open(child), select.POLLIN)
        events.register(sys.stdin, 0)  # Only its hanging up, which means that the referee is gone.
        while sys.stdin.fileno() not in dict(events.poll(_MS_BETWEEN_LOOKS)):
            if excess := _excess(megabytes):
                return f"\nover the cap on {excess}"
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == child:
                    status = os.waitstatus_to_exitcode(ended[1])
                    return status if status >= 0 else f"killed by signal {-status}"
        return 0

    def _copy() -> None:
        clutter = shutil.ignore_patterns(".git", ".venv", "venv", "__pycache__")
        shutil.copytree(HANDED_IN, _SCRATCH, symlinks=True, ignore=clutter)
        for folder, _, names in os.walk(_SCRATCH):
            for path in (folder, *(os.path.join(folder, name) for name in names)):
                if not os.path.islink(path):
                    os.chmod(path, 0o700)  # A zip may have lost the right to run a program.
                    if os.getuid() == 0:
                        os.chown(path, _NOBODY, _NOBODY)

    def _give_up_rights(memory: int) -> None:
        os.setsid()
        with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
            score.write("1000")
        if os.getuid() == 0:  # The kernel doesn't count root's processes.
            os.setgroups([])
            os.setgid(_NOBODY)
            os.setuid(_NOBODY)
        # In a namespace of its own it can't trace the warden, and its processes are counted alone.
        if ctypes.CDLL(None, use_errno=True).unshare(_NEW_USER_NAMESPACE):
            raise OSError(0, f"no user namespace ({os.strerror(ctypes.get_errno())})")
        # These stop a burst between two looks. They lie above the caps, so that a look tells why.
        for kind, most in (
            (resource.RLIMIT_NPROC, 2 * MOST_TASKS),
            (resource.RLIMIT_DATA, max(4 * memory, 4 << 30)),
            (resource.RLIMIT_FSIZE, 2 * memory),
            (resource.RLIMIT_NOFILE, 256),
            (resource.RLIMIT_CORE, 0),
        ):
            with contextlib.suppress(ValueError):  # It is lower already.
                resource.setrlimit(kind, (most, most))
        for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored, signal.SIG_DFL)

    def _excess(megabytes: int) -> str | None:
        """Its files lie in memory, so they count too."""
        disks = map(os.statvfs, WRITABLE)
        tasks, used = 0, sum((disk.f_blocks - disk.f_bfree) * disk.f_frsize for disk in disks)
        for process in os.listdir("/proc"):
            with contextlib.suppress(OSError):  # It has just ended.
                if process.isdigit() and process != "1":
                    threads = os.listdir(f"/proc/{process}/task")
                    tasks += len(threads)
                    # A first thread that has ended shows no memory.
                    sizes = (_kilobytes(f"/proc/{process}/task/{x}/status") for x in threads)
                    used += next(filter(None, sizes), 0) << 10
        if tasks > MOST_TASKS:
            return f"processes: ran more than {MOST_TASKS} processes and threads"
        if used > megabytes << 20:
            return f"memory: used more than {megabytes:,} MB, with its files"
        return None

    def _kilobytes(status: str) -> int:
        with open(status, encoding="latin-1", newline="\n") as lines:
            return sum(int(line.split()[1]) for line in lines if line.startswith(_MEMORY_FIELDS))

    if __name__ == "__main__":
        sys.exit(main(int(sys.argv[1]), sys.argv[2], sys.argv[3:]))
