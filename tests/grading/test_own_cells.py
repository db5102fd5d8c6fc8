"""An instructor's own assignment, with each of nbgrader's features, against stock nbgrader."""

import base64
import json
import shutil

import nbformat
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from stratkit.cli import main
from stratkit.grading import batch
from tests.grading.commands import run
from tests.grading.drafts import LESSON, NOTEBOOK, RISK, Draft, cell, graded_cell

SETTINGS = """
c.ClearHiddenTests.begin_test_delimeter = "START SECRET"
c.ClearHiddenTests.end_test_delimeter = "STOP SECRET"
c.ClearSolutions.code_stub = {"python": "pass  # your turn"}
c.IncludeHeaderFooter.header = "header.ipynb"
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "harmless"
c.Execute.timeout = 20
c.Execute.shutdown_kernel = "immediate"
c.AssignLatePenalties.plugin_class = "late.OnePoint"
"""
LATE = """
from nbgrader.plugins import BasePlugin
class OnePoint(BasePlugin):
    def late_submission_penalty(self, student_id, score, seconds): return 1
"""
AUTOTESTS = """
python3:
    setup: ""
    hash: "{{snippet}}"
    dispatch: "type({{snippet}})"
    normalize: "str({{snippet}})"
    check: 'assert {{snippet}} == "{{value}}", "{{message}}"'
    success: "print('Success!')"
    templates:
        default:
            - test: "{{snippet}}"
              fail: "{{snippet}} is not right"
"""
PICTURE = base64.b64encode(b"\x89PNG pasted").decode()


def text_cell(name, source, points, task=False):
    entry = graded_cell(name, source, points, answer=not task)
    entry["metadata"]["nbgrader"] |= {"task": task, "grade": not task}
    return cell(source, "markdown") | {"id": name, "metadata": entry["metadata"]}


def solution(code):
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


SOURCE = [
    graded_cell("given", "import sys\nanswers = {}\nxs = open('data.txt').read().split()"),
    graded_cell("theta", solution("theta = 0.5"), answer=True),
    graded_cell("theta-test", "assert theta == 0.5", 1),
    cell("theta = 7"),
    graded_cell("first", solution("answer = 'B'"), answer=True),
    graded_cell("first-test", "assert answer == 'B'", 1),
    graded_cell("second", solution("answer = 'A'"), answer=True),
    graded_cell("second-test", "assert answer == 'A'", 1),
    graded_cell("leader", solution("answers['leader'] = 'lender'"), answer=True),
    graded_cell("leader-test", "%%time\nassert answers['leader'] == 'lender' and len(xs) == 3", 1),
    graded_cell("twice", solution("def twice(x): return 2 * x"), answer=True),
    graded_cell("auto", "assert callable(twice)\n### AUTOTEST twice(4)", 2),
    graded_cell("only-auto", "### AUTOTEST twice(5)", 1),
    graded_cell(
        "hidden", "assert twice(1)\n# START SECRET\nassert twice(-4242) < 0\n# STOP SECRET", 2
    ),
    graded_cell("partial", "1.5 * (twice(1) == 2) + 1.5 * (twice(-1) == -2)", 3),
    graded_cell("stderr", "print('harmless' if twice(-1) < 0 else 'no', file=sys.stderr)", 1),
    cell("## Draw the curve", "markdown"),
    graded_cell("cell-80325e", solution("print('a plot')"), 2, answer=True),
    cell("## Why?\n\nGive a reason.", "markdown"),
    text_cell("why", solution("Because of the model reason."), 2),
    cell("## How?", "markdown"),
    text_cell("how", solution("Thus."), 2),
    text_cell(
        "task", "Be tidy.\n\nBEGIN MARK SCHEME\nA point for names.\nEND MARK SCHEME", 1, True
    ),
]
RIGHT = {
    "theta": "theta = 0.5",
    "first": "answer = 'B'",
    "second": "answer = 'A'",
    "leader": "answers['leader'] = 'lender'",
    "twice": "def twice(x): return x + x",
    "cell-80325e": "import matplotlib.pyplot as plt\nplt.plot([1, 2]);",
    "why": "See ![it](attachment:a.png)",
}
STUDENTS = {
    "right": RIGHT,
    "blank": {},
    "minus-one": {"twice": "def twice(x): return -1", "first": "answer = 'A'", "auto": "pass"},
    "positive": {
        "twice": "def twice(x):\n    print('given', x)\n    return 2 * abs(x)",
        "given": "xs = []",
        "leader": RIGHT["leader"],
    },
}


def write(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    kernel = {"kernelspec": {"name": "python3", "display_name": "", "language": "python"}}
    cells = [{"id": f"{path.stem}{i}"} | each for i, each in enumerate(cells)]
    content = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    path.write_text(json.dumps(content), "utf-8")


def scores(course):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        return {
            (each.student_id, grade.name): (grade.auto_score, grade.needs_manual_grade)
            for each in gradebook.assignment_submissions("own")
            for grade in each.notebooks[0].grades
        }, gradebook.find_submission("own", "right").late_submission_penalty


def test_every_cell_scores_as_in_stock_nbgrader(course, tmp_path, capsys):
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(SETTINGS)
    write(course / "source/own/own.ipynb", SOURCE)
    write(course / "header.ipynb", [cell("Work alone.", "markdown")])
    for name, text in {
        "late.py": LATE,
        "autotests.yml": AUTOTESTS,
        "source/own/data.txt": "1 2 3",
    }.items():
        (course / name).write_text(text, "utf-8")
    run("nbgrader generate_assignment own", course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        gradebook.update_or_create_assignment("own", duedate="2030-01-01 12:00:00 UTC")
    for student, answers in STUDENTS.items():
        folder = shutil.copytree(course / "release/own", course / "submitted" / student / "own")
        draft = Draft(folder / "own.ipynb")
        for name, source in answers.items():
            draft.write(name, source)
        if student == "right":
            draft.update("why", attachments={"a.png": {"image/png": PICTURE}})
            (folder / "timestamp.txt").write_text("2030-01-02 12:00:00 UTC", "utf-8")
        (folder / "own.ipynb").write_bytes(bytes(draft))
    assert main(["check", str(course / "submitted/right/own/own.ipynb")]) == 1
    assert "Score: 12 of 13" in capsys.readouterr().out  # a student has no IgnorePattern
    (course / "submitted/positive/own/data.txt").write_text("mine", "utf-8")

    stock = shutil.copytree(course, tmp_path / "stock")
    (stock / "nbgrader_config.py").write_text(f"c = get_config()\n{SETTINGS}", "utf-8")
    run("nbgrader autograde own", stock)
    run("stratkit grade own --jobs 1", course)
    expected, penalty = scores(stock)
    # A person looks for a missing answer among a student's words, and for missing code anywhere.
    expected["right", "how"] = None, True
    expected |= {(student, "cell-80325e"): (None, True) for student in ("minus-one", "positive")}
    assert scores(course) == (expected, penalty)
    assert {score for score, _ in scores(course)[0].values()} == {None, 0, 1, 1.5, 2, 3}

    def read(step, student, suffix):
        return (course / step / student / "own" / f"own.{suffix}").read_text("utf-8")

    for_staff = json.dumps(json.loads(read("autograded", "right", "ipynb"))["cells"])
    for text in ["Give a reason.", "model reason", "A point for names.", PICTURE, "base64,iVBOR"]:
        assert text in for_staff
    assert "4242" in read("autograded", "positive", "ipynb")
    for student in STUDENTS:
        page = read("feedback", student, "html")
        assert not any(text in page for text in ["4242", "model reason", "A point for names."])
        assert ">Draw the curve<" in page and ">cell-80325e" not in page


def test_the_closing_cell_the_command_and_the_feedback_agree(course, capsys, warm):
    source = Draft(path := course / "source" / LESSON / NOTEBOOK)
    source["agents_risk-check"]["metadata"]["nbgrader"]["points"] = 7.5
    source.cells.insert(source.cells.index(source["score"]), graded_cell("extra", "1.0", 3))
    path.write_bytes(bytes(source))
    run(f"nbgrader generate_assignment {LESSON} --force", course)
    draft = Draft(course / "release" / LESSON / NOTEBOOK).risk(RISK)
    draft.cells[:] = [c for c in draft.cells if "\nexplore." not in c["source"]]
    (folder := course / "submitted/ada" / LESSON).mkdir(parents=True)
    (folder / "mine.ipynb").write_bytes(bytes(draft))

    saved = nbformat.read(folder / "mine.ipynb", as_version=4)
    NotebookClient(saved, resources={"metadata": {"path": folder}}).execute()
    [closing] = [c.outputs[0].data["text/plain"] for c in saved.cells if c.id == "score"]
    heading, *rows = closing.splitlines()
    assert heading == "Score: 8.5 of 24.5 points for code"
    main(["check", str(folder / "mine.ipynb")])
    first, *lines = capsys.readouterr().out.splitlines()
    assert first.startswith(heading) and [line for line in lines if line[0] != " "] == rows
    batch.grade(course, LESSON, jobs=1)
    page = (course / "feedback/ada" / LESSON / f"{LESSON}.html").read_text("utf-8")
    assert "Score: 8.5 of 28.5" in page
    assert all(f">{row.split('  ')[-1]}</a>" in page.replace("&#39;", "'") for row in rows)
