import os
import sysconfig
from functools import cache

# nbgrader runs `alembic`, which is not on the PATH unless the environment is active.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
# The tests' arrays are small, and idle BLAS threads spin on the cores that other tests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Workers keep freed pictures for reuse, since the system is slow to hand their pages out again.
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**28))


def pytest_sessionstart():
    """nbgrader spends three seconds on asking alembic the same thing for each new gradebook."""
    from nbgrader import api

    api.get_alembic_version = cache(api.get_alembic_version)
