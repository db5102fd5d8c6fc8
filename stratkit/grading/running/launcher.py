"""Start and end the processes in which student code runs."""

import json
import os
import site
import socket
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple

import psutil

INHERITED = ["PATH", "PYTHONPATH", "LD_LIBRARY_PATH"]
# On Windows, matplotlib finds its cache of fonts by these, and a shell command its shell.
INHERITED += ["SYSTEMROOT", "USERPROFILE", "LOCALAPPDATA", "COMSPEC", "PATHEXT"]
ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's `n_jobs` then works in turn
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
    "TQDM_DELAY": "inf",  # what a kernel shows as a widget would go to stderr, and fail a test
    # `%pip install` must neither wait for a network nor change the grader's Python.
    **dict.fromkeys(["PIP_NO_INDEX", "PIP_DRY_RUN", "UV_OFFLINE", "CONDA_OFFLINE"], "1"),
    # Freed arrays are kept for reuse, since the system is slow to hand their pages out again.
    **dict.fromkeys(["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(2**25)),
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONUSERBASE": site.getuserbase(),
}
# Import this very copy of stratkit, even if another is installed, and leave sys.path as it was.
# Importing makes little garbage, and a student's process turns collection on again.
SERVER = (
    "import gc, sys; gc.disable(); "
    "sys.path.insert(0, sys.argv[1]); import stratkit; del sys.path[0]; "
    "from stratkit.grading.running.fork_server import main; main(*sys.argv[2:])"
)


class Started(NamedTuple):
    process: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]


class Launcher:
    """Starts processes that cannot read `private`, for any number of threads at once.

    The code in `warm_up` is run first: by each process, or by the one that it is forked from.
    """

    def __init__(self, warm_up: Iterable[str] = (), private: Iterable[Path] = ()) -> None:
        self.prepare(warm_up, private)
        self._closed = False
        self._sockets: list[socket.socket] = []  # to the fork server and to each of its keepers
        self._idle: SimpleQueue[socket.socket] = SimpleQueue()
        self._server: subprocess.Popen[bytes] | None = None
        # Forking after NumPy is loaded is safe on Linux alone.
        if sys.platform == "linux" and os.environ.get("STRATKIT_START_METHOD") != "spawn":
            self._to_server, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            self._sockets.append(self._to_server)
            with theirs:
                self._server = _python(stdin=theirs, stdout=subprocess.DEVNULL)

    def prepare(self, warm_up: Iterable[str], private: Iterable[Path]) -> None:
        """For a launcher that was made early, to load its libraries. Call it before `start`."""
        self._settings = json.dumps([list(warm_up), [str(path.resolve()) for path in private]])

    def start(self) -> AbstractContextManager[Started]:
        """On leaving the context, the process and all that it started have ended."""
        if self._closed:
            raise ChildProcessError("grading was interrupted")
        return self._fork() if self._server else self._spawn()

    def close(self) -> None:
        self._closed = True
        for each in self._sockets:
            with each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        if self._server:
            self._server.wait()

    def _keeper(self) -> socket.socket:
        """One that has no child now, or else a new one."""
        with suppress(Empty):
            return self._idle.get_nowait()
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._sockets.append(ours)
        with theirs:
            socket.send_fds(self._to_server, [self._settings.encode()], [theirs.fileno()])
        return ours

    @contextmanager
    def _fork(self) -> Iterator[Started]:
        keeper = self._keeper()
        (they_read, we_write), (we_read, they_write) = os.pipe(), os.pipe()
        with open(we_write, "wb", buffering=0) as requests, open(we_read, "rb") as replies:
            with open(they_read, "rb"), open(they_write, "wb"):  # to close our copies
                socket.send_fds(keeper, [b"."], [they_read, they_write])
            if not (pid := int.from_bytes(keeper.recv(8))):
                raise ChildProcessError("the process for student code did not start")
            process = psutil.Process(pid)
            try:
                yield Started(process, requests, replies)
            finally:
                with suppress(psutil.Error):  # in case the keeper itself has died
                    process.kill()
                keeper.sendall(b".")
                if keeper.recv(1):
                    self._idle.put(keeper)

    @contextmanager
    def _spawn(self) -> Iterator[Started]:
        child = _python(self._settings, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        with suppress(BrokenPipeError), child:
            assert child.stdin and child.stdout
            process = psutil.Process(child.pid)
            try:
                yield Started(process, child.stdin, child.stdout)
            finally:
                members = family(process)
                if os.name == "posix":
                    with suppress(OSError):
                        os.killpg(child.pid, 9)
                for member in members:
                    with suppress(psutil.Error):
                        member.kill()


def _python(*arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-c", SERVER, str(Path(__file__).parents[3]), *arguments]
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return subprocess.Popen(command, env=inherited | ENVIRONMENT, start_new_session=True, **streams)


def family(process: psutil.Process) -> list[psutil.Process]:
    """A process and its descendants."""
    with suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []
