"""Whoever marks sees all that the student added, and only untouched work is 0 without them."""

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from stratkit import materials
from stratkit.checker.cells import cells_of
from stratkit.grading.gradebook.transcript import transcript_of
from stratkit.grading.intake.finding import find_work
from stratkit.grading.intake.work import Work
from stratkit.grading.lesson import Lesson, packaged
from stratkit.grading.limits import NeedsAttention
from stratkit.grading.reports import matches
from stratkit.grading.reports.pages import WORK
from stratkit.grading.submission import Graded
from tests.grading.drafts import ESSAY, NOTEBOOK, RISK, Draft, cell, graded_cell, risk_that

STUB = "def f():\n    # YOUR CODE HERE\n    raise NotImplementedError()"


def text(source):
    return cell(source, "markdown")


def question(name):
    return graded_cell(name, "YOUR ANSWER HERE", 2, answer=True) | {"cell_type": "markdown"}


def with_changed_examples():
    """Every example above the question, with the lesson's own comments left in it."""
    draft = Draft()
    for entry in draft.cells[: draft.cells.index(draft["written"])]:
        if entry["cell_type"] == "code" and "nbgrader" not in entry["metadata"]:
            entry["source"] += "\nx = 1"
    return draft


def transcribed(lesson, cells, name="written"):
    graded = Graded(Work(lesson, cells_of(cells)), {}, {}, [])
    transcript = transcript_of(lesson, graded, "")
    return next(part for part in transcript["parts"] if part["name"] == name), transcript


def seen(lesson, cells, name="written"):
    """What a marking page shows, or None if the answer is 0 without a reader."""
    part, transcript = transcribed(lesson, cells, name)
    html = WORK.to_mark(part, transcript) + WORK.other_answers(part, transcript)
    return None if part["score"] == 0 else html


@pytest.mark.parametrize(
    "draft",
    [
        Draft().add(f'answer = """{ESSAY}"""', "written"),
        Draft().add(f"x = 2 * 3  # {ESSAY}", "score"),
        Draft().risk(risk_that(f"# {ESSAY}")),
        Draft().risk(f"{RISK}\n{ESSAY}"),
        Draft().add(ESSAY),
        Draft().risk(risk_that(f"print('{ESSAY}')")),
        Draft().write("title", Draft()["title"]["source"] + f" {ESSAY}"),
        Draft().write("written", f"YOUR ANSWER HERE\n{ESSAY}"),
        Draft().write("written", "First.").add(ESSAY, "written", "markdown").add("", "written"),
        Draft().write("written", "First.").add(ESSAY, "title", "raw").strip(),
    ],
)
def test_an_essay_is_seen_wherever_it_was_written(draft, lesson):
    assert ESSAY in seen(lesson, draft.cells)


@pytest.mark.parametrize("is_stripped", [False, True])
def test_the_answer_comes_first_then_text_then_code(lesson, is_stripped):
    draft = Draft().add("# It is 2*c*k.").add("Second.", "title", "markdown").risk(RISK)
    draft.write("written", "First.").add("Third.", "score", "markdown")
    html = seen(lesson, (draft.strip() if is_stripped else draft).cells)
    places = [html.index(each) for each in ["First.", "Second.", "Third.", "# It is 2*c*k.", RISK]]
    assert places == sorted(places)


@pytest.mark.parametrize(
    "draft",
    [
        Draft(),
        Draft().risk(RISK).add("", "written"),
        Draft().write("written", "").strip(),
        Draft().risk(RISK).add("agents_risk(1, 2, 3)").add('%time tutor.hint("agents_risk")'),
        with_changed_examples(),
    ],
)
def test_work_with_nothing_but_bare_code_has_no_essay(draft, lesson):
    assert seen(lesson, draft.cells) is None


@pytest.mark.parametrize("answer", ["No", "k = 0.5"])
def test_bare_code_under_the_question_may_be_its_answer(answer, lesson):
    assert answer in seen(lesson, Draft().add(answer, "written").cells)


def test_one_cell_may_hold_the_answers_to_two_questions():
    given = [text("## Why?"), question("why"), text("## How?"), question("how")]
    handed_in = [given[0], given[1] | {"source": ESSAY}, *given[2:]]
    assert ESSAY in seen(Lesson("two", cells_of(given)), handed_in, "how")


def test_the_work_for_a_task_is_not_the_other_exercises():
    task = graded_cell("task", "## Plot it", 2) | {"cell_type": "markdown"}
    task["metadata"]["nbgrader"] |= {"grade": False, "task": True}
    lesson = Lesson("task", cells_of([answer := graded_cell("f", STUB, answer=True), task]))

    def marked(code, plot):
        return transcribed(lesson, [answer | {"source": code}, task, cell(plot)], "task")

    part, transcript = marked("def f(): return 1", "plot(1)")
    assert "plot(1)" in (wording := matches.wording(part, transcript)) and "def f" not in wording
    assert marked("def f(): return 2", "plot(1)")[0]["fingerprint"] == part["fingerprint"]
    assert marked("def f(): return 1", "plot(2)")[0]["fingerprint"] != part["fingerprint"]


def test_an_instructors_exercise_is_called_by_its_heading():
    cells = [text("## Doubling"), graded_cell("cell-1", STUB, answer=True)]
    cells += [graded_cell("cell-2", "assert f()", 1), graded_cell("cell-3", "assert f()", 1)]
    cells += [graded_cell("cell-4", STUB, answer=True), graded_cell("cell-5", "assert f()", 1)]
    _, transcript = transcribed(Lesson("own", cells_of(cells)), cells, "cell-1")
    titles = [part["title"] for part in transcript["parts"]]
    assert titles == ["Doubling", "Doubling", "Doubling (2)", "f", "Part 3"]


ANALYSIS = nbformat.writes(new_notebook(cells=[new_markdown_cell(ESSAY)]))


@pytest.mark.parametrize(
    ("name", "content", "is_read"),
    [
        ("essay.ipynb", ANALYSIS, True),
        ("essay.py", f"# {ESSAY}", True),
        ("timestamp.txt", "2030-01-01", False),
        ("hw1.checks.json", '{"cells": [{"cell_type": "code"}]}', False),
    ],
    ids=["notebook", "module", "timestamp", "checks"],
)
def test_a_students_other_files_go_to_a_person(name, content, is_read, lesson, tmp_path):
    (tmp_path / NOTEBOOK).write_bytes(bytes(Draft().risk(RISK) if is_read else Draft()))
    (tmp_path / name).write_text(content, "utf-8")
    work = find_work(lesson, tmp_path).work
    assert (name in work.documents) == is_read != work.is_blank("written")


def test_a_written_only_assignment_takes_any_files(tmp_path):
    lesson = Lesson("project", cells_of([text("# Project"), question("report")]))
    with pytest.raises(NeedsAttention, match="no files"):
        find_work(lesson, tmp_path)
    (tmp_path / "report.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "analysis.ipynb").write_text(ANALYSIS, "utf-8")
    work, notes = find_work(lesson, tmp_path)
    assert (work.documents, notes) == (["analysis.ipynb", "report.pdf"], [])


@pytest.mark.parametrize("name", materials.lesson_names())
def test_whoever_marks_sees_the_whole_question(name):
    asked = [item.question for item in Lesson(name, packaged(name)).written.values()]
    assert asked and all(each.startswith("#") and len(each.split()) > 30 for each in asked)


def test_an_answer_under_another_name_is_the_one_shown(lesson):
    mine = RISK.replace("agents_risk", "mine")
    draft = Draft().add('tutor.check("agents_risk", mine)', "score").add(mine, "score")
    work = Work(lesson, cells_of(draft.cells))
    assert work.cells[work.answers["agents_risk"]].source == mine


def test_an_essay_typed_into_its_question_stands_under_that_questions_heading():
    given = [text("## Why?"), question("why"), text("## How?\n\nSay how."), question("how")]
    handed_in = [*given[:2], text(f"## How?\n\nSay how.\n\n## My notes\n\n{ESSAY}"), given[3]]
    assert Work(Lesson("two", cells_of(given)), cells_of(handed_in)).heading_above(2) == "How?"
