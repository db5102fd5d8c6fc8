"""A lesson's source notebook, rewritten in memory for someone who reads it without a kernel."""

import re
from collections.abc import Iterator
from html import escape

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.util.docutils import SphinxDirective

from course_site import problems
from course_site.markup import directive, html
from stratkit import materials

TUTOR = re.compile(r"^(from stratkit.exercises import Tutor|tutor = .*|tutor\..*)\n?", re.M)
FIGURES = re.compile(r"^from stratkit.explore import .* as explore\n?", re.M)
SHOW = re.compile(r"^(?:from stratkit.explore import .*\s+)?explore\.(\w+)\.show\(\).*\n?", re.M)
ASK = re.compile(r'tutor\.ask\("([\w-]+)"\)')
OPTIONAL = "## Going deeper"
HOW_TO_WORK = (
    "You can answer and check everything on this page. Your work is saved in this browser, and you "
    'can <a href="#your-score">download it as a notebook</a>. Or '
    "[work in Jupyter](../../docs/getting-started.md), with `uv run stratkit start`."
)


def read(text: str) -> NotebookNode:
    """The notebook that myst-nb executes and renders in place of the one in `text`."""
    notebook = nbformat.reads(text, as_version=4)
    (lesson,) = re.findall(r'Tutor\("([\w-]+)"', "\n".join(c.source for c in notebook.cells))
    first, *rest = notebook.cells
    title, tagline, story = first.source.split("\n\n", 2)
    opening = [
        title,
        directive("container", "tagline", tagline.strip("*")),
        directive("container", "how-to-work", HOW_TO_WORK),
        story,
    ]
    notebook.cells = [new_markdown_cell("\n\n".join(opening))]
    notebook.cells += [new for cell in rest for new in for_reading(cell, lesson)]
    drop_unused_figures(notebook)
    notebook.cells.insert(end_of_main_path(notebook), new_markdown_cell(problems.section(lesson)))
    return notebook


def drop_unused_figures(notebook: NotebookNode) -> None:
    """The site draws the figures itself, so the kernel can usually skip their slow import."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if not any(re.search(r"(?<![\w.])explore\.", cell.source) for cell in code):
        for cell in code:
            cell.source = FIGURES.sub("", cell.source).strip()


def end_of_main_path(notebook: NotebookNode) -> int:
    """The position of the cell that begins the optional part, if the lesson has one."""
    optional = (i for i, cell in enumerate(notebook.cells) if cell.source.startswith(OPTIONAL))
    return next(optional, len(notebook.cells))


def for_reading(cell: NotebookNode, lesson: str) -> Iterator[NotebookNode]:
    """The cells that stand for this one on the page."""
    grading = cell.metadata.pop("nbgrader", {})
    if grading.get("solution"):
        yield new_markdown_cell(directive("answer", f"{lesson} {grading['grade_id']}", cell.source))
    elif cell.cell_type == "markdown":
        yield cell
    elif asked := ASK.fullmatch(cell.source.strip()):
        yield new_markdown_cell(directive("ask", f"{lesson} {asked[1]}"))
    elif cell.source.strip() == "tutor.summary()":
        yield new_markdown_cell(f"### Your score, and handing in\n\n{directive('score', lesson)}")
    elif not grading.get("grade"):
        code, *shown = SHOW.split(TUTOR.sub("", cell.source))
        yield from code_cell(code)
        for name, code in zip(shown[::2], shown[1::2], strict=True):
            yield new_markdown_cell(directive("explorer", f"{lesson} {name}"))
            yield from code_cell(code)


def code_cell(code: str) -> Iterator[NotebookNode]:
    if code.strip():
        yield nbformat.v4.new_code_cell(code.strip())


class Fold(SphinxDirective):
    """Content that is hidden until the reader opens it. It needs no JavaScript."""

    required_arguments = 1
    final_argument_whitespace = has_content = True

    def run(self) -> list[nodes.Node]:
        opening = html(f"<details><summary>{escape(self.arguments[0])}</summary>")
        return [opening, *self.parse_content_to_nodes(), html("</details>")]


class Cards(SphinxDirective):
    """A card for each lesson, with its title and tagline."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        cards = []
        for lesson in materials.lesson_names():
            number, title, tagline = materials.heading(lesson)
            cards.append(
                f'<a href="lessons/{lesson}.html" data-lesson="{lesson}">'
                f"<small>Lesson {number}</small> "
                f"<strong>{escape(title)}</strong> {escape(tagline)}</a>"
            )
        return [html(f'<div class="lesson-cards">{"".join(cards)}</div>')]
