"""Homework, the project, exams and decks as whole commands, at a usual size and ten times that.

python -m benchmarks.assessment [homework] [project] [exam] [decks]
"""

import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from nbformat.v4 import new_code_cell

from benchmarks.grading import Cost, hand_in, new_course, run
from stratkit import materials
from stratkit.grading.project import NAME as PROJECT
from tests.grading.markers import mark_without_a_browser
from tests.grading.platforms import Canvas

Steps = Iterator[tuple[str, Cost]]

MANUAL = Path(__file__).parents[1] / "docs" / "homework.md"
TRAIN = """def train(X, y):
    ### BEGIN SOLUTION
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression().fit(X, y)
    model.intercept_ -= 2 * model.coef_[0, 1]
    return model
    ### END SOLUTION"""


def add_training(course: Path, hidden_people: int) -> None:
    """Add to hw1 the manual's exercise in which a model is scored on hidden data."""
    section = MANUAL.read_text("utf-8").split("## A trained model")[1]
    public, private = re.findall(r"(?s)```py\n(.*?)```", section)
    (course / "exercises" / "hw1_public.py").write_text(public, "utf-8")
    with open(course / "exercises" / "hw1.py", "a", encoding="utf-8") as file:
        file.write(private.replace("2000", str(hidden_people)) + "EXERCISES.append(train)\n")

    def cell(source: str, name: str, **roles: float) -> dict:
        grading = {"grade_id": name, "schema_version": 3, "task": False}
        grading |= {"grade": False, "solution": False, "locked": False} | roles
        return new_code_cell(source, id=name, metadata={"nbgrader": grading})

    path = materials.notebook(course / "source", "hw1")
    notebook = json.loads(path.read_bytes())
    notebook["cells"][-1:-1] = [
        cell(TRAIN, "train", solution=True),
        cell('tutor.check("train", train)', "train-check", grade=True, locked=True, points=5),
    ]
    path.write_text(json.dumps(notebook), "utf-8")


def homework(times: int) -> Steps:
    with new_course(["1"]) as course:
        run(course, "stratkit", "new", "hw1")
        add_training(course, 2000 * times)
        release = run(course, "nbgrader", "generate_assignment", "hw1", "--force")
        yield f"Release a homework, with {2000 * times:,} hidden people a case", release
        yield "`check` it", run(course, "stratkit", "check", "source/hw1/hw1.ipynb")
        hand_in(course, "hw1", 30 * times)
        yield f"`grade` it, {30 * times} students", run(course, "stratkit", "grade", "hw1")


def project(times: int) -> Steps:
    people = {f"s{n}": ("Alex", f"Kim{n}") for n in range(30 * times)}
    canvas = Canvas(people, {PROJECT: 40})
    for login in people:
        report = b"%PDF-" + random.Random(login).randbytes(2**20)
        canvas.submit(PROJECT, login, report, name="report.pdf")
    with new_course([PROJECT]) as course:
        work = canvas.download(PROJECT, course.with_name("work.zip"))
        sheet = canvas.sheet(PROJECT, course.with_name("sheet.csv"))
        grade, marks = ("stratkit", "grade", PROJECT), course.with_name("marks")
        imported = run(course, *grade, "--from", str(work), "--sheet", str(sheet))
        yield f"Import {len(people)} reports of 1 MB", imported
        yield "`mark` them", run(course, "stratkit", "mark", PROJECT, "--split", "3")
        mark_without_a_browser(course.glob("marking/*/*.html"), marks, 30)
        yield "Merge the marks, and return PDFs", run(course, *grade, "--marks", str(marks))


def exam(times: int) -> Steps:
    lessons, versions = (4, 4) if times == 1 else (16, 10)
    numbers = [str(n) for n in range(1, lessons + 1)]
    with new_course(["1"]) as course:
        command = "stratkit", "exam", "final", "--versions", str(versions), "--lessons", *numbers
        yield f"`exam`, {versions} papers on {lessons} lessons", run(course, *command)


def decks(times: int) -> Steps:
    lessons = materials.lesson_names()[:times]
    with new_course(lessons) as course:
        sources = [str(materials.notebook(course / "source", lesson)) for lesson in lessons]
        command = "nbconvert", "--to", "stratkit.slides.Deck", "--output-dir", "slides", *sources
        yield f"Decks for {times} of the lessons", run(course, *command)


FEATURES = {feature.__name__: feature for feature in (homework, project, exam, decks)}

if __name__ == "__main__":
    print("| What | Wall (s) | CPU (s) | Memory (MB) |\n|---|--:|--:|--:|")
    for name in sys.argv[1:] or FEATURES:
        for size in (1, 10):
            for what, (wall, cpu, memory) in FEATURES[name](size):
                print(f"| {what} | {wall:.1f} | {cpu:.1f} | {memory / 2**20:.0f} |", flush=True)
