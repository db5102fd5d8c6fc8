"""What the local Pyodide cannot show of the widening of integers."""

import runpy

import numpy as np
import pytest

from tests.site.hosting import DOCS

in_64_bits = runpy.run_path(DOCS / "_ext/browser_check/integers.py")["in_64_bits"]


def bincount(counts):
    """As a 32-bit NumPy before 2.6 has it."""
    return np.bincount(counts.astype(np.int32, casting="safe")).astype(np.int32)


bincount.__module__ = "numpy"


def test_a_function_that_takes_only_narrow_counts_gets_them_if_they_fit():
    assert in_64_bits(bincount)(np.array([0, 2, 2], np.int64)).tolist() == [1, 0, 2]
    with pytest.raises(TypeError, match="int32"):
        in_64_bits(bincount)(np.array([2**32], np.int64))


def test_a_random_draw_is_made_only_once():
    ours, plain = np.random.default_rng(0), np.random.default_rng(0)
    for _ in range(2):
        drawn = in_64_bits(ours.integers)(100, size=5, dtype="i4")
        assert drawn.tolist() == plain.integers(100, size=5, dtype="i4").tolist()
