"""What holds for every lesson's two notebooks."""

import importlib
import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import determine_grade, is_grade

from stratkit import materials
from stratkit.exercises.catalog import exercises_of
from stratkit.explore import Explorer
from tests.lessons.notebooks import LESSONS, cells, label

pytestmark = pytest.mark.parametrize("lesson", LESSONS)


def run(notebook, tmp_path):
    """The code cells after Run All, none of which may print a warning."""
    resources = {"metadata": {"path": tmp_path}}
    client = NotebookClient(notebook, timeout=300, resources=resources, shutdown_kernel="immediate")
    code = [cell for cell in client.execute().cells if cell.cell_type == "code"]
    assert not [out.text for c in code for out in c.outputs if out.get("name") == "stderr"]
    return code


@pytest.mark.slow
def test_the_solution_earns_every_point(lesson, tmp_path, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    notebook = nbformat.read(materials.notebook(materials.SOLUTIONS, lesson), as_version=4)
    for cell in notebook.cells:  # the next test draws the figures, which no answer can change
        cell.source = re.sub(r"(?m)^explore\.\w+\.show\(\)", "", cell.source)
    scores = [determine_grade(cell) for cell in run(notebook, tmp_path) if is_grade(cell)]
    assert scores and all(earned == points > 0 for earned, points in scores)


@pytest.mark.slow
def test_the_untouched_lesson_runs_to_the_end_and_earns_nothing(lesson, tmp_path):
    code = run(nbformat.read(materials.notebook(materials.LESSONS, lesson), as_version=4), tmp_path)
    panels = [cell.outputs[0].data["text/plain"] for cell in code if is_grade(cell)]
    assert all(panel.startswith("○ Not attempted: ") for panel in panels)
    points = sum(cell.metadata.nbgrader.points for cell in code if is_grade(cell))
    (summary,) = [cell for cell in code if cell.source == "tutor.summary()"]
    assert summary.outputs[0].data["text/plain"].startswith(f"Score: 0 of {points:g} points for")


def test_the_students_copy_is_fresh(lesson, tmp_path):
    shutil.copytree(materials.SOLUTIONS / lesson, tmp_path / "source" / lesson)
    course = CourseDirectory(root=str(tmp_path), assignment_id=lesson)
    GenerateAssignment(coursedir=course).start()
    fresh = cells(lesson, tmp_path / "release")
    assert cells(lesson, materials.LESSONS) == fresh, "regenerate it: see docs/writing-lessons.md"


def test_the_students_copy_holds_no_solution(lesson):
    for cell in cells(lesson, materials.LESSONS):
        assert not re.search("BEGIN SOLUTION|HIDDEN TESTS|Model answer", cell["source"])
        if cell["nbgrader"].get("solution"):
            assert cell["source"].endswith(("raise NotImplementedError()", "YOUR ANSWER HERE"))


def test_the_graded_cells_match_the_declarations(lesson):
    expected = []
    for name, exercise in exercises_of(lesson).items():
        expected += [(name, f"def {name}("), (f"{name}-check", f'tutor.check("{name}", {name})')]
        if exercise.edge_cases:
            expected += [(f"{name}-edges", f'tutor.check_edges("{name}", {name})')]
    setup, *graded = [c for c in cells(lesson) if c["nbgrader"] and c["cell_type"] == "code"]
    assert f'tutor = Tutor("{lesson}")' in setup["source"] and setup["nbgrader"]["locked"]
    assert [cell["nbgrader"]["grade_id"] for cell in graded] == [name for name, _ in expected]
    assert all(text in cell["source"] for cell, (_, text) in zip(graded, expected, strict=True))


def test_it_has_what_every_lesson_has(lesson):
    found = cells(lesson)
    prose = "\n".join(
        c["source"] for c in cells(lesson, materials.LESSONS) if c["cell_type"] == "markdown"
    )
    assert re.fullmatch(
        rf"# Lesson {int(lesson[:2])}\. .+\n\n\*.+\*\n\n(?s:.+)", found[0]["source"]
    )
    assert all(f"## {heading}" in prose for heading in ("Summary", "Notation", "Sources"))
    assert len(exercises_of(lesson)) >= 4
    assert not any(cell.get("outputs") for cell in found)

    (written,) = [cell for cell in found if cell["nbgrader"].get("grade_id") == "written"]
    assert "**Model answer.**" in written["source"] and "**Rubric**" in written["source"]

    module = vars(importlib.import_module(f"stratkit.explore.{label(lesson)}"))
    explorers = {name: e for name, e in module.items() if isinstance(e, Explorer)}
    shown = re.findall(r"explore\.(\w+)\.show\(\)", "\n".join(cell["source"] for cell in found))
    assert sorted(shown) == sorted(explorers)
    assert sum(bool(explorer.controls) for explorer in explorers.values()) >= 2


def test_each_slide_has_a_headline_and_something_to_show(lesson):
    title, *others = cells(lesson)
    slides = [cell for cell in others if cell["metadata"]["slideshow"]["slide_type"] == "slide"]
    assert 18 <= len(slides) + 1 <= 35
    for cell in slides:
        assert 0 < len(cell["metadata"]["slideshow"]["headline"]) <= 80, cell["id"]
        assert not cell["nbgrader"], cell["id"]
        if cell["cell_type"] == "markdown":
            assert re.search(r"^\||^>|\$\$", cell["source"], re.M), cell["id"]
    last = [cell["source"].startswith("## Test yourself") for cell in others].index(True)
    assert {cell["metadata"]["slideshow"]["slide_type"] for cell in others[last:]} == {"skip"}
