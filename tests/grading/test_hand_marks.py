"""A hand mark belongs to what was marked: that work, out of those points."""

import os
import re
import shutil

import pytest

from stratkit.checker.judging import Verdict
from stratkit.errors import UserError
from stratkit.grading import batch
from stratkit.grading.course import Course
from stratkit.grading.gradebook.hand_marks import HandMark
from stratkit.grading.gradebook.paper import Standing
from stratkit.grading.gradebook.records import Records
from stratkit.grading.gradebook.transcript import transcript_of
from stratkit.grading.reports import feedback as pages
from stratkit.grading.reports.marking import mark as write_pages
from stratkit.grading.running.scoring import Mark
from stratkit.grading.submission import Graded
from stratkit.grading.teach import generate, teach
from tests.grading.commands import run
from tests.grading.drafts import (
    ESSAY,
    LESSON,
    NOTEBOOK,
    RISK,
    WRONG_RISK,
    Draft,
    feedback,
    graded_cell,
    grades,
    risk_that,
    rows,
    submit,
)
from tests.grading.markers import data_of, in_formgrader, mark_without_a_browser

pytestmark = pytest.mark.usefixtures("warm")

WAITING = "needs manual grading"
CHECK = "agents_risk-check"


def regraded(course):
    """Each student's score and status, on which Formgrader's own flag must agree."""
    batch.grade(course, LESSON, jobs=1)
    table = {student: (row["score"], row["status"]) for student, row in grades(course).items()}
    with Course.at(course).gradebook() as gradebook:
        for each in gradebook.assignment_submissions(LESSON):
            assert each.needs_manual_grade == (table[each.student_id][1] != "graded")
    return table


def set_points(course, **points):
    source = Draft(path := course / "source" / LESSON / NOTEBOOK)
    for name, worth in points.items():
        source[name]["metadata"]["nbgrader"]["points"] = worth
    path.write_bytes(bytes(source))
    generate(Course.at(course), LESSON)


def test_a_mark_belongs_to_the_text_that_was_marked(course):
    first = Draft().risk(RISK).write("written", ESSAY).add("And so on.", "written", "markdown")
    submit(course, "ada", first)
    submit(course, "bo", {NOTEBOOK: Draft(), "essay.pdf": b"%PDF one"})
    submit(course, "cy", first)
    submit(course, "di", Draft().risk(RISK))
    assert [status for _, status in regraded(course).values()] == [WAITING] * 3 + ["graded"]
    in_formgrader(course, "ada", "written", 3, "Give numbers.\nFind $c$.")
    in_formgrader(course, "bo", "written", 4)
    in_formgrader(course, "cy", "written", 1)

    # The students' copies of a corrected paragraph now look like their own text.
    source = Draft(path := course / "source" / LESSON / NOTEBOOK)
    path.write_bytes(bytes(source.write("notation", "## Notation\n\nTo follow.")))
    scores = {"ada": "5.0", "bo": "4.0", "cy": "3.0", "di": "2.0"}
    assert regraded(course) == {student: (score, "graded") for student, score in scores.items()}

    submit(course, "ada", Draft().risk(RISK).write("written", "On second thought, no."))
    submit(course, "bo", {"essay.pdf": b"%PDF two"})
    submit(course, "cy", Draft().risk(RISK).write("written", ESSAY).add("No.", kind="markdown"))
    run(f"nbgrader generate_feedback {LESSON}", course)
    run("nbgrader export", course)
    assert "not been graded" in feedback(course, "ada") and ESSAY not in feedback(course, "ada")
    assert rows(course / "grades.csv")["ada"]["status"] == "not graded"
    assert [*regraded(course).values()][:3] == [(s, WAITING) for s in ("2.0", "0.0", "2.0")]
    assert "Give numbers." not in feedback(course, "ada")
    assert (
        'out of 4 was set aside: 3 with the comment "Give numbers.' in grades(course)["ada"]["note"]
    )

    submit(course, "ada", first.risk(WRONG_RISK))
    assert regraded(course)["ada"] == ("3.0", "graded")
    assert "Give numbers." in feedback(course, "ada")


def test_a_person_overrules_a_check_and_settles_a_doubt(course):
    needs_helper = Draft().risk(risk_that("import helper"))
    submit(course, "ada", Draft().risk(WRONG_RISK))
    submit(course, "bo", needs_helper)
    submit(course, "cy", {"work.pdf": b"%PDF"})
    assert regraded(course)["bo"] == ("", "needs attention")
    in_formgrader(course, "ada", CHECK, 2)
    in_formgrader(course, "bo", CHECK, 0)
    in_formgrader(course, "cy", "written", 0, "Please send the notebook.")
    table = regraded(course)
    assert (table["ada"], table["bo"]) == (("2.0", "graded"), ("0.0", "graded"))
    assert "Please send the notebook." in feedback(course, "cy")
    assert "✗" not in feedback(course, "ada") and "A person gave" in feedback(course, "ada")
    report = (course / "reports" / f"{LESSON}.html").read_text("utf-8")
    assert re.search(r'50%</td>\s*(<td class="number">\d</td>){4}<td class="number">2<', report)

    submit(course, "ada", Draft().risk(WRONG_RISK).solve("reward_outcome"))  # another exercise
    submit(course, "bo", {"helper.py": b"x = 1"})
    table = regraded(course)
    assert float(table["ada"][0]) > 2 and "A person gave" in feedback(course, "ada")
    assert table["bo"] == ("0.0", WAITING)
    assert f"{CHECK}: The work or its points changed" in grades(course)["bo"]["note"]
    assert write_pages(course, LESSON, 1)[-1] == "To be scored in Formgrader: bo, cy."


def test_each_check_explains_its_own_points(lesson):
    wrong = Mark(0.0, Verdict("wrong", "It returns nothing."))
    verdicts = {"find_nash-check": wrong, "find_nash-edges": wrong}
    verdicts[CHECK] = Mark(1.11, Verdict("partly correct", "Some cases pass."))
    transcript = transcript_of(lesson, Graded(None, verdicts, {}, []), "")
    scores = {"find_nash-check": 2, "find_nash-edges": 0, CHECK: 1.11}
    points = {name: lesson.items[name].points for name in scores}
    standing = Standing("graded", "", scores, points, {"find_nash-check": HandMark(2)})
    page = pages.as_html("ada", transcript, standing)
    assert page.count("It returns nothing.") == page.count("✗ Wrong") == 1  # the edge check's
    assert "Partly correct" in page and "1.11 of 2" in page


def test_a_mark_belongs_to_the_points_that_it_was_out_of(course, tmp_path):
    for student in ("ada", "bo"):
        submit(course, student, Draft().risk(RISK).write("written", f"{ESSAY} {student}"))
    submit(course, "cy", Draft().risk(risk_that("import absent")).write("written", ESSAY))
    regraded(course)
    in_formgrader(course, "ada", "written", 4)
    in_formgrader(course, "ada", CHECK, 1)
    write_pages(course, LESSON, 1)
    page = course / "marking" / LESSON / "marker-1.html"
    mark_without_a_browser([page], term := tmp_path / "term", 3)
    (term / "marker-1.json").rename(term / "old.json")

    set_points(course, written=8, **{CHECK: 5})
    with Records.open(Course.at(course)) as records:
        assert records.standing(LESSON, "ada").status == "not graded"
    refused = batch.grade(course, LESSON, mark_files=[term]).merged.refused
    assert "the points have changed since old.json gave 3" in refused["bo"]
    assert (grades(course)["ada"]["score"], grades(course)["ada"]["status"]) == ("0.0", WAITING)
    write_pages(course, LESSON, 1)
    assert "out of 4 was set aside: 4." in str(data_of(page)["answers"])
    mark_without_a_browser([page], term, 7)
    assert not batch.grade(course, LESSON, mark_files=[term]).merged.refused
    assert (grades(course)["bo"]["score"], grades(course)["bo"]["status"]) == ("12.0", "graded")

    set_points(course, written=4, **{CHECK: 0})  # as it was, and the exercise is dropped
    assert regraded(course) == {
        "ada": ("4.0", "graded"),
        "bo": ("0.0", WAITING),
        "cy": ("0.0", WAITING),
    }
    set_points(course, written=0)
    assert set(regraded(course).values()) == {("0.0", "graded")}
    assert "No written answer" in write_pages(course, LESSON, 1)[0] and page.exists()

    source = Draft(path := course / "source" / LESSON / NOTEBOOK)
    source.cells.append(graded_cell("added", "assert True", 1))
    path.write_bytes(bytes(source))
    with pytest.raises(UserError, match=r"cannot add or remove a graded cell \(added\)"):
        batch.grade(course, LESSON)


def test_an_odd_path_a_second_grader_and_a_lost_seed(tmp_path, capsys):
    teach(course := tmp_path / ("my%20course" + "?" * (os.name != "nt")), [LESSON])
    submit(course, "ada", Draft().risk(RISK))
    with Course.at(course).lock(), pytest.raises(UserError, match="being graded already"):
        batch.grade(course, LESSON)
    assert regraded(course) == {"ada": ("2.0", "graded")}
    shutil.rmtree(course / "autograded" / "ada")
    run(f"nbgrader autograde {LESSON}", course)
    assert [path.name for path in tmp_path.iterdir()] == [course.name]
    (course / "secret_seed.txt").unlink()
    Course.at(course).secret_seed()
    assert "secret_seed.txt was missing" in capsys.readouterr().err
