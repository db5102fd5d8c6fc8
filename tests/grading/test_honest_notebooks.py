"""Seeded notebooks with the habits of honest students, against a real kernel's Run All.

STRATKIT_NOTEBOOKS sets how many are made for each lesson.
"""

import os
import random
import re

import nbformat
import pytest
from nbclient import NotebookClient

from stratkit import materials
from stratkit.checker.cells import cells_of
from stratkit.grading.intake.work import Work
from stratkit.grading.lesson import Lesson, packaged
from stratkit.grading.running.scoring import Scorer
from tests.grading.drafts import Draft, cell

SEEDS = range(int(os.environ.get("STRATKIT_NOTEBOOKS", 1)))
SCRATCH = [
    "1 / 0",
    "def (:",
    "import no_such_module",
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])",
    "!echo hello",
    "%time total = sum(range(9))",
    "np.random.seed(0); np.set_printoptions(precision=2)",
    "np.sum?",
    "import asyncio\nawait asyncio.sleep(0)",
    "try:\n    import numpy\nexcept ImportError:\n    import subprocess; subprocess.run(['pip'])",
]


def habits(name, right, files):
    """Ways to give a right answer: the cells above, the answer's own, and those below its check."""
    wrong = f"def {name}(*args):\n    return 'not yet'"
    check = f'tutor.check("{name}", {name})'
    helper = f"def through_{name}(value):\n    return value"
    inner = f"{right}\n{name}_inner = {name}\ndef {name}(*args):\n    return "
    with_helper = f"{inner}through_{name}({name}_inner(*args))"
    with_table = f"{inner}[{name}_inner(*args)][table_{name}['at']]"
    files |= {f"lib/for_{name}.py": helper.encode(), f"{name}.txt": b"0"}
    imported = f"import sys\nsys.path.append('lib')\nfrom for_{name} import *"
    written = f"%%writefile made_{name}.py\n{helper}"
    read = f"table_{name} = {{'at': int(open('{name}.txt').read())}}"
    return {
        "plain": ([], right, []),
        "helper": ([helper], with_helper, [f"through_{name} = None"]),
        "module": ([imported], with_helper, []),
        "run": ([f"%run lib/for_{name}.py"], with_helper, []),
        "writefile": ([written], f"from made_{name} import *\n{with_helper}", []),
        "data": ([read], with_table, [f"table_{name}.clear()"]),
        "timed": ([], f"%%time\n{right}", []),
        "captured": ([], f"%%capture\n{right}\nprint('done')", []),
        "error after": ([], f"{right}\n{name}()", []),
        "draft above": ([f"{wrong}\n{check}"], right, []),
        "draft below": ([], right, [wrong]),
        "rebound": ([], right, [f"{name} = 3"]),
        "corrected below": ([], wrong, [right, check]),
        "renamed": ([], wrong, [f"{right}\n{name}_v2 = {name}\n{check[:-1]}_v2)\n{wrong}"]),
        "wrong": ([], wrong, []),
    }


def honest_notebook(name, rng):
    """The notebook, the files beside it, and each exercise's habit."""
    draft, files, chosen = Draft(materials.notebook(materials.LESSONS, name)), {}, {}
    solved = Draft(materials.notebook(materials.LESSONS, name)).solve(lesson=name)
    for exercise in Lesson(name, packaged(name)).exercises:
        ways = habits(exercise, solved[exercise]["source"], files)
        above, answer, below = ways[chosen.setdefault(exercise, rng.choice(sorted(ways)))]
        start = draft.cells.index(draft.write(exercise, answer)[exercise])
        last = max(
            i
            for i, c in enumerate(draft.cells)
            if c.get("id", "").startswith(f"{exercise}-") and "nbgrader" in c["metadata"]
        )
        draft.cells[last + 1 : last + 1] = map(cell, below)
        draft.cells[start:start] = map(cell, above)
    for source in rng.sample(SCRATCH, 4):
        draft.cells.insert(rng.randrange(len(draft.cells)), cell(source))
    code = [c for c in draft.cells if c["cell_type"] == "code"]
    draft.cells.remove(moved := rng.choice(code[3:]))
    draft.cells.insert(rng.randrange(len(draft.cells) // 4, len(draft.cells)), moved)
    # Figures would only slow the kernel down.
    shows = re.compile(r"^explore\.|^tutor\.ask", re.M)
    draft.cells[:] = [c for c in draft.cells if not shows.search(c["source"])]
    draft.cells.append(cell("tutor.summary()"))
    return draft.strip() if rng.random() < 0.3 else draft, files, chosen


@pytest.mark.filterwarnings("ignore::nbformat.warnings.MissingIDFieldWarning")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", materials.lesson_names())
def test_we_never_score_below_a_real_kernel(name, seed, launcher, tmp_path):
    draft, files, chosen = honest_notebook(name, random.Random(f"{name} {seed}"))
    for path, content in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(content)
    saved = NotebookClient(
        nbformat.reads(bytes(draft).decode(), as_version=4),
        allow_errors=True,
        resources={"metadata": {"path": tmp_path}},
        shutdown_kernel="immediate",
    ).execute()
    closing = saved.cells[-1].outputs[0].data["text/plain"]
    seen = dict(pair[::-1] for pair in re.findall(r"(?m)^✓ correct +(\S+) of \S+  (.+)", closing))

    lesson = Lesson(name, packaged(name))
    # Without the saved outputs, so that no flag can stand in for a score.
    work = Work(lesson, cells_of(draft.cells), files)
    marks = Scorer(lesson, "a secret").score(work, launcher).marks
    ours = {lesson.items[check].title: mark.score for check, mark in marks.items()}
    assert seen and {title: ours[title] for title in seen} == {
        title: float(points) for title, points in seen.items()
    }, chosen
    assert not any(marks[f"{e}-check"].score for e, habit in chosen.items() if habit == "wrong")
    assert len(Work(lesson, cells_of(saved.cells)).passed_when_saved()) >= len(seen)


@pytest.mark.parametrize("name", materials.lesson_names())
def test_every_solution_earns_every_point_on_secret_cases(name, launcher):
    lesson = Lesson(name, packaged(name))
    work = Work(lesson, cells_of(Draft(materials.notebook(materials.SOLUTIONS, name)).cells))
    marks = Scorer(lesson, "a secret").score(work, launcher).marks
    assert marks and not {name: mark for name, mark in marks.items() if not mark.score}
