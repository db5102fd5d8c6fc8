"""A fresh interpreter that imports the libraries once, and forks a keeper for each of the jobs.

A keeper warms up for the lesson, and forks a child for each notebook. They are sent only pipes and
settings, so a child inherits no secret and no one's work.
"""

import ctypes
import gc
import json
import os
import signal
import socket
from contextlib import redirect_stdout, suppress

import psutil

from stratkit.grading.running.confinement import Confinement
from stratkit.grading.running.shell import Shell
from stratkit.grading.running.student_process import Child

PR_SET_CHILD_SUBREAPER = 36
SETTINGS_BYTES = 2**20


def main(settings: str = "") -> None:
    """Where there is no forking, this process is given the settings, and is itself the child."""
    Shell.instance()
    if settings:
        Child(os.dup(0), os.dup(1)).serve(_prepare(settings))
    _preload(["from scipy import integrate, optimize, special, stats"])
    with suppress(ConnectionError):
        _fork_keepers(socket.socket(fileno=os.dup(0)))
    psutil.wait_procs(psutil.Process().children())
    os._exit(0)  # there is nothing to save, and unloading SciPy takes a while


def _prepare(settings: str | bytes) -> Confinement:
    warm_up, private = json.loads(settings)
    confinement = Confinement(private)
    _preload(warm_up)
    return confinement


def _preload(sources: list[str]) -> None:
    """Run code before the student's clock starts. Standard output may be the grader's pipe."""
    names: dict[str, object] = {}
    for code in sources:
        with suppress(Exception), redirect_stdout(None):  # the notebook will meet the same error
            exec(code, names)


def _fork_keepers(grader: socket.socket) -> None:
    """A keeper too returns from here, when the grader is done with it."""
    while (request := socket.recv_fds(grader, SETTINGS_BYTES, 1))[0]:
        settings, [descriptor], *_ = request
        with socket.socket(fileno=descriptor) as its_own:
            if os.fork() == 0:
                grader.close()
                return _keep(its_own, _prepare(settings))


def _keep(grader: socket.socket, confinement: Confinement) -> None:
    """Keep one child at a time, until the grader is done with it or is itself gone."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphans come to this process
    gc.freeze()  # or a child's collector would touch, and so copy, every inherited page
    while pipes := socket.recv_fds(grader, 1, 2)[1]:
        if (pid := os.fork()) == 0:
            os.setsid()
            grader.close()
            Child(*pipes).serve(confinement)
        try:
            for pipe in pipes:
                os.close(pipe)
            grader.sendall(pid.to_bytes(8))
            grader.recv(1)
        finally:
            _end_descendants(pid)
        grader.sendall(b".")


def _end_descendants(pid: int) -> None:
    for kill in (os.killpg, os.kill):
        with suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    with suppress(ChildProcessError):  # raised when no descendant is left
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for process in psutil.Process().children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
