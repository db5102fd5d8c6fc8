"""Let a confined notebook use a pool of processes.

Python keeps a pool's locks in /dev/shm. That folder stays closed, because code that has seen a
secret case could leave it there for a later run to print. Forked processes can share a lock that
has no name, so they get one of those.
"""

import _multiprocessing
import ctypes
import mmap
import os
from multiprocessing import heap, synchronize
from typing import Any

UNWATCHED = True  # an answer may start a pool
WORKERS = 2  # by default, whatever the grader's machine has
SEMAPHORE_BYTES = 64

_in_use: list[mmap.mmap] = []


class _NamelessSemaphores:
    """Stands for the module `_multiprocessing`, where `multiprocessing` makes its locks."""

    @staticmethod
    def SemLock(kind: int, value: int, most: int, *_: Any) -> Any:
        _in_use.append(memory := mmap.mmap(-1, SEMAPHORE_BYTES))
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return _multiprocessing.SemLock._rebuild(address, kind, most, None)  # type: ignore[attr-defined]


def allow() -> None:
    vars(synchronize)["_multiprocessing"] = _NamelessSemaphores
    heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    vars(os).update(cpu_count=lambda: WORKERS, process_cpu_count=lambda: WORKERS)
