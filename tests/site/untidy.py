"""Honest but untidy pages of Lesson 1: what is typed in, and what the page should make of it."""

import textwrap
from typing import NamedTuple

from stratkit.exercises.catalog import exercises_of
from tests.site.attempts import request
from tests.site.hosting import SAMPLE
from tests.site.working import FIRST, HEAD, RIGHT

NAMES = list(exercises_of(SAMPLE))
_, SECOND, *_, LAST = NAMES
STUBS = {cell["answer"]: cell["source"] for cell in request(SAMPLE, FIRST, {})["cells"]}
BURDEN = """def burden(scores, repays, theta, c):
    return sum(c * np.maximum(theta - scores, 0) * repays) / sum(repays)"""
WITHOUT_TIES = """def reported_scores(scores, theta, c):
    return np.where((scores < theta) & (c * (theta - scores) < 1), theta, scores)"""
HELPED = HEAD + "return c * missing(x, theta)"
HELPER = "def missing(x, theta):\n    return max(0, theta - x)"


class Page(NamedTuple):
    answers: dict
    earning: set  # the exercises that earn points on the page
    undecided: frozenset = frozenset()  # those that the page does not check
    why: str = ""


def passes(code):
    return Page({FIRST: code}, {FIRST})


def fails(code):
    return Page({FIRST: code}, set())


def undecided(code, why):
    """In the first box, which is run for every exercise."""
    return Page({FIRST: code}, set(), frozenset(NAMES), why)


def undecided_when_called(line, why):
    return Page({FIRST: RIGHT.replace("return", f"{line}\n    return")}, set(), {FIRST}, why)


NAMES_AND_ORDER = {
    "builtin": Page({"burden": BURDEN}, {"burden"}),
    "builtin_rebound_above": Page({SECOND: "sum = 0", "burden": BURDEN}, set()),
    "builtin_rebound_below": Page({"burden": BURDEN, LAST: "sum = 0"}, {"burden"}),
    "module_rebound_above": Page({FIRST: f"{RIGHT}\nnp = None", "burden": BURDEN}, {FIRST}),
    "lessons_name_rebound": passes(f"scores = scores[:3]\n{RIGHT}"),
    "list_changed_between": Page(
        {FIRST: "scale = [1]", SECOND: "scale[0] = 2", "burden": f"{BURDEN} * scale[0]"}, set()
    ),
    "helper_below": Page({FIRST: HELPED, LAST: HELPER}, {FIRST}),
    "answer_in_a_box_above": Page({FIRST: BURDEN}, {"burden"}),
    "answer_above_a_nudged_stub": Page(
        {FIRST: BURDEN, "burden": STUBS["burden"] + "\n"}, {"burden"}
    ),
    "answer_in_a_box_below": Page({LAST: RIGHT}, {FIRST}),
    "answer_overwritten_below": Page({FIRST: RIGHT, LAST: f"{FIRST} = 3"}, {FIRST}),
    "error_before_the_answer": Page({FIRST: f"1 / 0\n{RIGHT}", "burden": BURDEN}, {"burden"}),
    "error_after_the_answer": Page({FIRST: f"{RIGHT}\n1 / 0", SECOND: "def ("}, {FIRST}),
    "edge_cases_fail": Page({SECOND: WITHOUT_TIES}, {SECOND}),
    "data_changed_in_place": passes(f"repays *= 2\n{RIGHT} * (repays.sum() < 2.5)"),
    "half_written_below_an_answer": Page(
        {FIRST: BURDEN, "burden": STUBS["burden"] + "  # later"}, set(), set(NAMES), "unfinished"
    ),
    "tutor_rebound": passes(f"{RIGHT}\ntutor = 'Ada'"),
    "global_counter": passes("n = 0\n" + RIGHT.replace("return", "global n; n += 1; return")),
    "strict_floats": Page(
        {FIRST: f"np.seterr(all='raise')\n{RIGHT}", "burden": BURDEN}, {FIRST, "burden"}
    ),
    "strict_floats_forgotten": passes(RIGHT.replace("return", "np.log(0.0); return")),
}
HABITS = {
    "notebook_habits": passes(f"tutor.hint('{FIRST}')\ndisplay(3)\n{RIGHT}"),
    "indented": passes(textwrap.indent(RIGHT, "  ")),
    "tabs": passes(RIGHT.replace("    ", "\t")),
    "stub_left_below": passes(f"{RIGHT}\n    raise NotImplementedError()"),
    "main_guard": passes(f"{RIGHT}\nif __name__ == '__main__':\n    assert {FIRST}(1, 2, 3) == 3"),
    "tries_it_out": passes(f"{RIGHT}\n{FIRST}(1, 2, 3);"),
    "prints_much": passes(RIGHT.replace("return", "print('x' * 99999); return")),
    "lambda": passes(f"{FIRST} = lambda x, t, c: c * (t - x) * (t > x)"),
    "vectorized": passes(f"@np.vectorize\n{HEAD}return max(0.0, c * (theta - x))"),
    "star_import": fails(f"from numpy import *\nfrom numpy import max\n{RIGHT}"),
    "standard_library": passes(f"import math, statistics, time\nfrom fractions import *\n{RIGHT}"),
    "hints": passes(
        "import numpy.typing as npt\ndef f(a: npt.NDArray[np.float64] | None) -> int | str: ...\n"
        + RIGHT
    ),
    "a_class": passes(
        "from dataclasses import dataclass\n@dataclass\nclass Bar:\n    at: float = 2 * 3\n"
        "    near = [2 * i for i in range(1 + 1)]\n"
        f"{HEAD}return c * max(0, Bar(theta).at - x)"
    ),
    "stray_return": passes(f"{RIGHT}\nreturn 0"),
    "postponed_hints": passes(
        "from __future__ import annotations\n" + RIGHT.replace("(x,", "(x: Float,")
    ),
    "percent_sign": fails(f"{HEAD}return 100% of c"),
    "missing_colon": fails(RIGHT.replace("):", ")")),
    "misspelled": fails(RIGHT.replace("max", "np.maximun")),
    "handed_on": fails(f"{HEAD}return gaming.cost_to_pass(x, theta, c)"),
}
# Each is 50,000², which 32 bits cannot hold.
SQUARES = [
    "(np.array([50000]) ** 2)[0]",
    "np.arange(50001)[-1] ** 2",
    "np.square(50000)",
    "np.prod([50000, 50000])",
    "np.multiply.reduce((50000, 50000))",
    "np.dot([50000], [50000])",
    "np.full(50000, 50000).sum()",
    "np.ones(50000, dtype=int).cumsum()[-1] ** 2",
    "np.array([2.5e9]).astype(int)[0]",
    "np.ones(50000, bool).sum() ** 2",
    "(np.array([True]) * 50000 * 50000)[0]",
    "np.nonzero(np.arange(50001))[0][-1] ** 2",
    "np.r_[0, 50000][1] ** 2",
    "[n * n for n in np.bincount(np.zeros(50000, 'int') + 0)][0]",
    "50000**2 * (np.arange(2).dtype == int)",
]
IN_PLACE = "n = 0\nn += np.True_\nn *= 50000\na = b = np.array([n])\na *= a\n"
INTEGERS = {
    **{f"square_{i}": passes(f"{RIGHT} * ({code} / 2.5e9)") for i, code in enumerate(SQUARES)},
    "square_in_place": passes(f"{IN_PLACE}{RIGHT} * (b[0] / 2.5e9)"),
    "right_only_if_it_wraps": fails(f"{RIGHT} * (np.array([50000]) ** 2 < 0)[0]"),
    "asks_for_32_bits": undecided(f"{RIGHT} * (np.int32(50000) ** 2 > 0)", "32-bit"),
    "large_penalty": undecided_when_called("np.array([True]) * 10**10", "OverflowError"),
}
BEYOND_A_PAGE = {
    "line_magic": undecided(f"%matplotlib inline\n{RIGHT}", "%matplotlib inline"),
    "cell_magic": undecided(f"%%time\n{RIGHT}", "%%time"),
    "assigned_magic": undecided(f"{RIGHT}\nt = %time abs(1)", "%time"),
    "shell": undecided(f"!echo 1\n{RIGHT}", "!echo"),
    "help": undecided(f"{RIGHT}\nnp.maximum?", "np.maximum?"),
    "prompts": undecided(f">>> {FIRST} = lambda x, t, c: c * max(0, t - x)", ">>>"),
    "first_line_indented": undecided(f" {RIGHT}\nx = 1", "def price_to_pass"),
    "ipythons_name": undecided(f"get_ipython()\n{RIGHT}", "get_ipython"),
    "exit": undecided(f"exit()\n{RIGHT}", "exit"),
    "own_check": undecided(f"{RIGHT}\ntutor.check('{FIRST}', {FIRST})", "tutor.check"),
    "plot": undecided(f"import matplotlib.pyplot as plt\n{RIGHT}", "matplotlib"),
    "import_inside": undecided(RIGHT.replace("return", "import pandas; return"), "pandas"),
    "threads": undecided(f"from concurrent.futures import *\n{RIGHT}", "concurrent"),
    "file": undecided(f"open('mine.csv')\n{RIGHT}", "mine.csv"),
    "memory": undecided_when_called("np.broadcast_to(0.0, (10**5, 10**5))", "raised"),
    "retired_function": undecided_when_called("np.trapz([0, 1])", "trapz"),
    "magic_below_a_right_answer": Page(
        {FIRST: RIGHT, LAST: "%time 1"}, {FIRST}, set(NAMES[1:]), "%time"
    ),
    "helper_below_a_magic": Page(
        {FIRST: HELPED, LAST: f"%time 1\n{HELPER}"}, set(), set(NAMES), "%time"
    ),
}
# The page's Python takes these, and an older one does not.
TOO_NEW = {
    "nested_quotes": undecided(f'{RIGHT}\nprint(f"{{"a"}}")', "f-string"),
    "bare_except_list": undecided(f"{RIGHT}\ntry: 1\nexcept KeyError, OSError: 2", "later"),
    "faulty_hint": undecided(RIGHT.replace("(x,", "(x: Float,"), "type hint"),
}
PAGES = NAMES_AND_ORDER | HABITS | INTEGERS | BEYOND_A_PAGE | TOO_NEW
