"""`stratkit grade`, feedback included, against `nbgrader autograde` with no configuration.

    python -m benchmarks.grading [--students 100] [--lesson 2 8 | --lesson all] [--stock-students 3]
    python -m benchmarks.grading --scaling

Both grade the same notebooks, as whole commands, and their scores must agree. nbgrader is slow, so
it grades only the first few students, and all but its start-up is scaled to the whole class.
"""

import argparse
import copy
import json
import os
import random
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from nbgrader.api import Gradebook

from benchmarks.timing import Row, report
from stratkit import materials
from stratkit.grading.course import CONFIG, choose_lesson

GOAL = 20
SAMPLE = 3
SPOILED = """
unspoiled_{name} = {name}
def {name}(*args):
    result = unspoiled_{name}(*args)
    return np.asarray(result, dtype=float) * {factor} + {factor}
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    memory: int  # the most that the command's own process held, in bytes


def submission(solution: dict[str, Any], blank: dict[str, Any], number: int) -> dict[str, Any]:
    """70% of answers are right, 20% wrong and 10% blank. No two students' attempts are alike."""
    rng, notebook = random.Random(number), copy.deepcopy(blank)
    solved = {cell["id"]: "".join(cell["source"]) for cell in solution["cells"]}
    for cell in notebook["cells"]:
        grading = cell["metadata"].get("nbgrader", {})
        if grading.get("solution") and (luck := rng.random()) < 0.9:
            source = re.sub(r".*(BEGIN|END) SOLUTION.*", "", solved[cell["id"]])
            if cell["cell_type"] == "code" and luck > 0.7:
                source += SPOILED.format(name=grading["grade_id"], factor=rng.uniform(2, 3))
            cell["source"] = f"{source}\n# Student {number}"
        elif "explore." in "".join(cell["source"]) and cell["cell_type"] == "code":
            picture = {"image/png": rng.randbytes(30_000).hex()}  # as large as a saved figure
            cell["outputs"] = [{"output_type": "display_data", "data": picture, "metadata": {}}]
    return notebook


def hand_in(course: Path, lesson: str, students: int) -> None:
    solution, blank = (
        json.loads(materials.notebook(course / folder, lesson).read_bytes())
        for folder in ("source", "release")
    )
    for number in range(students):
        path = materials.notebook(course / "submitted" / f"s{number:04}", lesson)
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(submission(solution, blank, number), indent=1))


def run(folder: Path, *command: str) -> Cost:
    before, start, memory = os.times(), time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen([sys.executable, "-m", *command], cwd=folder, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                memory = max(memory, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed:\n{log.read()[-3000:]}")
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return Cost(time.perf_counter() - start, cpu, memory)


@contextmanager
def new_course(lessons: Sequence[str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(scratch), "stratkit", "teach", "course", "--lessons", *lessons)
        yield Path(scratch, "course")


def grade(original: Path, lesson: str, students: int, *command: str) -> tuple[Cost, list[float]]:
    """Grade a class in a copy of the course. nbgrader's copy has none of our settings."""
    course = shutil.copytree(original, original.with_name("copy"))
    if command[0] == "nbgrader":
        (course / CONFIG).unlink()
    hand_in(course, lesson, students)
    cost = run(course, *command, lesson)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        scores = {s.student_id: s.score for s in gradebook.assignment_submissions(lesson)}
    shutil.rmtree(course)
    return cost, [scores[student] for student in sorted(scores)]


def rows(
    students: int = 100, lessons: Sequence[str] = ("2",), sample: int = SAMPLE
) -> Iterator[Row]:
    names, sample = materials.lesson_names(), min(sample, students)
    names = names if "all" in lessons else [choose_lesson(x, names) for x in lessons]
    with new_course(names) as course:
        # With everyone excluded, the command does nothing but start.
        skip = "--CourseDirectory.student_id_exclude=s0000"
        start = grade(course, names[0], 1, "nbgrader", "autograde", skip)[0]
        for lesson in names:
            ours, our_scores = grade(course, lesson, students, "stratkit", "grade")
            stock, their_scores = grade(course, lesson, sample, "nbgrader", "autograde")
            if their_scores != our_scores[:sample]:
                raise RuntimeError(f"the two graders disagree on {lesson}")
            what = f"Grade {students} students, {lesson}"
            what += f" (baseline scaled from {sample})" if sample < students else ""
            for i, clock in enumerate(["wall", "CPU"]):
                baseline = start[i] + (stock[i] - start[i]) * students / sample
                yield Row(f"{what}: {clock}", ours[i], baseline, GOAL)


def scaling(students: int, lesson: str) -> None:
    lesson = choose_lesson(lesson, materials.lesson_names())
    print("| Students | Wall (s) | CPU (s) | Grader's memory (MB) |\n|--:|--:|--:|--:|")
    with new_course([lesson]) as course:
        for size in (students, 10 * students):
            wall, cpu, memory = grade(course, lesson, size, "stratkit", "grade")[0]
            print(f"| {size:,} | {wall:.1f} | {cpu:.1f} | {memory / 2**20:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time the grading of a class.")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--lesson", nargs="+", default=["2"], help='names, numbers or "all"')
    parser.add_argument("--stock-students", type=int, default=SAMPLE, help="nbgrader's sample")
    parser.add_argument("--scaling", action="store_true", help="ours alone, then ten times as many")
    options = parser.parse_args()
    if options.scaling:
        scaling(options.students, options.lesson[0])
    else:
        report(rows(options.students, options.lesson, options.stock_students))
