"""Files of marks meet the gradebook, and the student and the instructor are told the result."""

import itertools
import json
import re
import shutil

import nbformat
import pytest

from stratkit.cli import main
from stratkit.errors import UserError
from stratkit.grading import batch
from stratkit.grading.course import Course
from stratkit.grading.gradebook.mark_files import read_marks
from stratkit.grading.gradebook.merging import merge
from stratkit.grading.gradebook.records import Records
from stratkit.grading.reports import feedback as pages
from stratkit.grading.reports.marking import mark as write_pages
from tests.grading.drafts import LESSON, Draft, feedback, submit
from tests.grading.markers import data_of, in_formgrader, mark_without_a_browser
from tests.grading.small_course import grading_with

pytestmark = pytest.mark.usefixtures("warm")


@pytest.fixture(scope="module")
def graded(original_course, tmp_path_factory, lesson, launcher):
    """Two students have copied the model answer, and wait for one mark."""
    course = shutil.copytree(original_course, tmp_path_factory.mktemp("graded") / "course")
    essay = f"{lesson.rubrics['written'].solution}\n\nIt costs $5, not $10. <b>So</b> $k=1$."
    for student in ("ada", "bo"):
        submit(course, student, Draft().write("written", essay))
    with grading_with(launcher):
        batch.grade(course, LESSON, jobs=1)
    write_pages(course, LESSON, 1)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def page_of(course):
    return course / "marking" / LESSON / "marker-1.html"


def saved(course, name, score, earlier=(), **fields):
    """A file from the page, whose marker may have saved other scores before."""
    earlier = [{"score": each, "comment": "", "ticks": []} for each in earlier]
    fields = {"comment": "", "earlier": earlier} | fields
    mark_without_a_browser([page_of(course)], course / "marks", score, **fields)
    return (course / "marks" / "marker-1.json").rename(course / "marks" / f"{name}.json")


def merged(course, *files):
    """Ada's score and comment afterward, and what was refused of hers."""
    with Records.open(opened := Course.at(course)) as records:
        refused = merge(records, LESSON, read_marks(opened, LESSON, files)).refused
        score, comment, _ = records.standing(LESSON, "ada").marks["written"]
    return score, comment, refused.get("ada", "")


def test_the_same_work_is_marked_once_and_a_copied_model_answer_is_named(course):
    [answer] = data_of(page_of(course))["answers"]
    assert len(answer["students"]) == 2 and "matches the model answer" in answer["notices"][0]
    report = (course / "reports" / f"{LESSON}.html").read_text("utf-8")
    assert re.search("(?s)>ada<.{0,200}six-word phrases are also in the model answer", report)


def test_a_mark_never_replaces_one_that_its_page_did_not_show(course):
    file = saved(course, "zero", 0)
    in_formgrader(course, "ada", "written", 2, "Well put.")
    score, comment, refused = merged(course, file)
    assert (score, comment) == (2, "Well put.")
    assert "zero.json gives 0," in refused and 'keeps 2 with the comment "Well put."' in refused
    in_formgrader(course, "ada", "written", None)
    assert merged(course, file)[:2] == (None, "Well put.")


def test_markers_who_disagree_are_both_named(course):
    one, two = saved(course, "one", 1), saved(course, "two", 2)
    score, _, refused = merged(course, one, two)
    assert score is None and "one.json gives 1 and two.json gives 2" in refused
    assert merged(course, two) == merged(course, two) == (2, "", "")
    assert merged(course, one)[0] == 2


@pytest.mark.parametrize("order", list(itertools.permutations(range(3)))[::2])
def test_a_markers_later_save_corrects_an_earlier_one_in_any_order(course, order):
    files = [saved(course, "a", 2), saved(course, "b", 3, [2]), saved(course, "c", 2, [2, 3])]
    assert merged(course, files[0]) == (2, "", "")
    assert merged(course, files[1], files[0]) == (3, "", "")
    assert merged(course, *(files[i] for i in order)) == (2, "", "")


def test_an_old_file_does_not_undo_a_return_to_the_markers_first_mark(course):
    file = saved(course, "corrected", 3, [2])
    assert merged(course, file)[0] == 3
    in_formgrader(course, "ada", "written", 2)
    score, _, refused = merged(course, file)
    assert score == 2 and "corrected.json gives 3, while the gradebook keeps 2" in refused


@pytest.mark.parametrize("second", [1, 3])
def test_a_cleared_mark_stays_cleared_until_it_is_given_on_a_new_page(course, second):
    first = saved(course, "first", 3)
    assert merged(course, first) == (3, "", "")
    in_formgrader(course, "ada", "written", None)
    score, _, refused = merged(course, first)
    assert score is None and "first.json gives 3, while the gradebook keeps no points" in refused
    write_pages(course, LESSON, 1)
    files = [first, saved(course, "second", second)]
    assert merged(course, *files) == merged(course, *files) == (second, "", "")


def test_a_conflict_fails_the_command_only_while_its_answer_has_no_score(
    course, monkeypatch, capsys
):
    monkeypatch.chdir(course)
    command = ["grade", LESSON, "--marks", str(saved(course, "one", 1)), str(saved(course, "2", 2))]
    assert main(command) == 1
    for student in ("ada", "bo"):
        in_formgrader(course, student, "written", 2)
    assert main(command) == 0
    assert "one.json gives 1, while the gradebook keeps 2. That stands" in capsys.readouterr().out


def test_a_mark_for_work_that_was_removed_is_named_and_fails_nothing(course):
    file = saved(course, "both", 1)
    shutil.rmtree(course / "submitted" / "bo")
    result = batch.grade(course, LESSON, mark_files=[file]).merged
    assert (result.entered, result.leaves_unmarked) == (1, False)
    assert "no longer here" in result.refused["Unknown"]


def test_a_comment_without_points_is_kept_for_the_next_marker(course):
    first = saved(course, "first", None, comment="Ask the instructor.")
    assert merged(course, first) == (None, "Ask the instructor.", "")
    write_pages(course, LESSON, 1)
    assert "Ask the instructor." in data_of(page_of(course))["answers"][0]["notices"][-1]
    assert merged(course, first, saved(course, "second", 4, comment="Fine.")) == (4, "Fine.", "")


def test_a_bad_file_stops_them_all(course):
    good = saved(course, "good", 1)
    for cause, fields in {
        "not between 0 and 4": {"score": 99},
        "Save button": {"score": 1, "ticks": [1]},
        "another class": {"score": 1, "students": ["nobody"]},
    }.items():
        with pytest.raises(UserError, match=cause):
            merged(course, good, saved(course, cause, **fields))
    (term := course / "term").mkdir()
    (other := term / "last week.json").write_text('{"lesson": "01-gaming", "marks": []}')
    with pytest.raises(UserError, match="not for 02"):
        merged(course, good, other)
    with pytest.raises(UserError, match="no files of marks for 02"):
        merged(course, term)
    assert merged(course) == (None, "", "")
    good.rename(term / good.name)
    assert merged(course, term) == (1, "", "")


def test_ticks_reach_the_student_and_the_class_report(course):
    assert "Rubric" not in feedback(course, "ada") and "up to" not in feedback(course, "ada")
    ticks = [["Names the leader.", 3, True], ["Finds $k$.", 1, False]]
    file = saved(course, "ticked", 3, ticks=ticks, comment="See https://example.org/notes.")
    merged(course, file)
    in_formgrader(course, "bo", "written", 3.5)
    batch.grade(course, LESSON)

    def words(html):
        return " ".join(re.sub("<[^>]*>", " ", html).split())

    told = "✓ Names the leader. 3 of 3 ✗ Finds k . 0 of 1"
    assert f"{told} Comment" in words(feedback(course, "ada"))
    assert f"{told} Added by the marker +0.5" in words(feedback(course, "bo"))
    assert '<a href="https://example.org/notes"' in feedback(course, "ada")
    report = words((course / "reports" / f"{LESSON}.html").read_text("utf-8"))
    assert "Written answer 81% 2 0 0" in report
    assert "Names the leader. 100% 2 Finds k . 0% 2" in report

    with Records.open(Course.at(course)) as records:
        given = records.transcript(LESSON, "ada"), records.standing(LESSON, "ada")
    nbformat.validate(notebook := json.loads(pages.as_notebook("ada", *given)))
    source = notebook["cells"][0]["source"]
    assert "costs <span>&#36;</span>5, not <span>&#36;</span>10. &lt;b&gt;So" in source
    assert "<span>&#92;(k=1&#92;)</span>" in source and "Score: 3 of 20" in source
