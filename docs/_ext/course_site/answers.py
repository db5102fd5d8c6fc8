"""Where a reader answers: exercises, the written question, the score, and the quick questions."""

import hashlib
import json
import re
from typing import Any

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from course_site.assets import packed_files
from course_site.markup import TEMPLATES, directive, html, literally
from stratkit import materials
from stratkit.checker import question_html
from stratkit.exercises.catalog import exercises_of, questions_of

MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION *\n?", re.M)
MACROS: Any = TEMPLATES.get_template("answers.html").module


def students_copy(lesson: str) -> dict[str, Any]:
    return json.loads(materials.notebook(materials.LESSONS, lesson).read_bytes())


def graded_cells(notebook: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """By grade id, each cell's nbgrader metadata with its source."""
    return {
        marks["grade_id"]: marks | {"source": "".join(cell["source"])}
        for cell in notebook["cells"]
        if (marks := cell["metadata"].get("nbgrader"))
    }


def checks_of(lesson: str) -> dict[str, list[tuple[bool, float]]]:
    """Each exercise's checks: whether it is of the edge cases, and its points."""
    cells = graded_cells(students_copy(lesson))
    return {
        name: [
            (kind == "edges", cells[f"{name}-{kind}"]["points"])
            for kind in ("check", "edges")
            if f"{name}-{kind}" in cells
        ]
        for name in exercises_of(lesson)
    }


def edition(lesson: str) -> str:
    """Changes with a lesson's code, points or checker. A browser's verdicts then count no more."""
    cells = students_copy(lesson)["cells"]
    code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    digest = hashlib.sha256(repr((code, checks_of(lesson))).encode())
    for path in packed_files().values():
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


class Answer(SphinxDirective):
    """`{answer} LESSON GRADE_ID`: a place to type, and then folds. The content is the solution."""

    required_arguments = 2
    has_content = True

    def run(self) -> list[nodes.Node]:
        lesson, name = self.arguments
        self.env.note_dependency(materials.notebook(materials.LESSONS, lesson))
        solution = MARKER.sub("", "\n".join(self.content))
        if exercise := exercises_of(lesson).get(name):
            box = MACROS.code(name, graded_cells(students_copy(lesson))[name]["source"])
            folds = [
                directive("fold", f"Hint {number} of {len(exercise.hints)}", literally(hint))
                for number, hint in enumerate(exercise.hints, 1)
            ]
            worked = "Worked solution", directive("code-block", "python", solution)
        else:
            box, folds, worked = MACROS.written(name), [], ("Model answer and rubric", solution)
        if self.config.show_solutions:
            folds.append(directive("container", "solution", directive("fold", *worked)))
        parts = [html(box), *self.parse_text_to_nodes("\n\n".join(folds))]
        return [nodes.container("", *parts, classes=["exercise" if exercise else "written"])]


class Score(SphinxDirective):
    """`{score} LESSON`: the points so far, and the notebook that the reader downloads."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        (lesson,) = self.arguments
        notebook, checks = students_copy(lesson), checks_of(lesson)
        rows = [
            (name, exercise.title, sum(points for _, points in checks[name]))
            for name, exercise in exercises_of(lesson).items()
        ]
        written = [c for c in graded_cells(notebook).values() if c["solution"] and c["grade"]]
        data = {
            "lesson": lesson,
            "edition": edition(lesson),
            "notebook": notebook,
            "checks": checks,
        }
        return [html(MACROS.score(rows, sum(cell["points"] for cell in written), data))]


class Ask(SphinxDirective):
    """`{ask} LESSON NAME`: a question, which needs no Python."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        lesson, name = self.arguments
        return [html(question_html.as_html(questions_of(lesson)[name], name))]
