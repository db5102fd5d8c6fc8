"""What a code cell shows on a slide: a figure, a question, or a demonstration's output."""

import base64
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from stratkit.checker import question_html
from stratkit.checker.cells import pictures_in
from stratkit.checker.question import Declared, versions
from stratkit.exercises.catalog import questions_of
from stratkit.explore.catalog import explorers_of
from stratkit.grading.reports import rendering
from stratkit.sliders import Explorer, explorer_html, frames
from stratkit.slides.metadata import in_deck, kind_of

SHOW = re.compile(r"(?:from stratkit.explore import .*\s+)?explore\.(\w+)\.show\(\)\s*(?:#.*)?")
ASK = re.compile(r'tutor\.ask\("([\w-]+)"\)\s*(?:#.*)?')
WIDGET = "application/vnd.jupyter.widget-view+json"
# In inches. A slide shows a figure pixel for pixel, so its type keeps its size.
WITH_CONTROLS, STILL = (8.4, 3.2), (8.4, 3.75)


class Exhibit(NamedTuple):
    """The HTML that the room is `shown`, and what is `said` of it in the speaker's window."""

    shown: str
    said: str = ""


def lesson_of(notebook: NotebookNode) -> str:
    """The name that the notebook gives its tutor, if it has one."""
    found = re.search(r'Tutor\("([\w-]+)"', "\n".join(cell.source for cell in notebook.cells))
    return found[1] if found else ""


def of_code(notebook: NotebookNode, folder: Path) -> dict[int, Exhibit]:
    """The exhibit of each code cell that is on a slide, by its position in the notebook."""
    shown, asked, demonstrated = {}, {}, []
    for position, cell in in_deck(notebook.cells).items():
        if cell.cell_type != "code" or kind_of(cell) == "notes":
            continue
        if found := SHOW.fullmatch(cell.source.strip()):
            shown[position] = found[1]
        elif found := ASK.fullmatch(cell.source.strip()):
            asked[position] = found[1]
        else:
            demonstrated.append(position)

    exhibits = demonstrations(notebook, demonstrated, folder)
    for position, name in asked.items():
        exhibits[position] = question(questions_of(lesson_of(notebook))[name], name)
    drawn = figures(notebook, list(shown.values()))
    return exhibits | {position: drawn[name] for position, name in shown.items()}


def question(declared: Declared, name: str) -> Exhibit:
    (first,) = versions(declared, 1)
    answer = f"The answer: {question_html.answer_in_words(first)}\n\n{first.explanation}"
    said = f'<div class="answer">{question_html.paragraphs(answer)}</div>'
    return Exhibit(question_html.as_html(declared, name), said)


def figures(notebook: NotebookNode, names: list[str]) -> dict[str, Exhibit]:
    """The lesson's explorers of these names, with their frames in the HTML itself."""
    explorers = {name: for_a_slide(explorers_of(lesson_of(notebook))[name]) for name in names}
    offers = frames.plan(explorers, "\n".join(cell.source for cell in notebook.cells))
    return {
        name: Exhibit(explorer_html.as_html(explorer, name, offers[name], _as_address))
        for name, explorer in explorers.items()
    }


def for_a_slide(explorer: Explorer) -> Explorer:
    return replace(explorer, size=WITH_CONTROLS if explorer.controls else STILL)


def _as_address(picture: bytes) -> str:
    return f"data:image/webp;base64,{base64.b64encode(picture).decode()}"


def demonstrations(
    notebook: NotebookNode, positions: list[int], folder: Path
) -> dict[int, Exhibit]:
    """Run the notebook as far as these cells. The room sees their output, the speaker the code."""
    if not positions:
        return {}
    to_run = [cell for cell in notebook.cells[: max(positions) + 1] if _must_run(cell)]
    shortened = new_notebook(metadata=notebook.metadata)
    shortened.cells = to_run  # the very cells, so that they receive their outputs
    where = {"metadata": {"path": str(folder)}}
    NotebookClient(shortened, timeout=300, coalesce_streams=True, resources=where).execute()
    exhibits = {}
    for position in positions:
        cell = notebook.cells[position]
        output, code = "".join(map(_as_html, cell.outputs)), rendering.as_code(cell.source)
        if output:
            exhibits[position] = Exhibit(output, code)
        elif kind_of(cell) != "subslide":
            exhibits[position] = Exhibit(code)
    return exhibits


def _must_run(cell: NotebookNode) -> bool:
    """Checks, figures and questions define nothing that a demonstration could need."""
    source = cell.source.strip()
    is_check = cell.metadata.get("nbgrader", {}).get("grade")
    return not (is_check or SHOW.fullmatch(source) or ASK.fullmatch(source))


def _as_html(output: NotebookNode) -> str:
    data = output.get("data", {})
    if output.get("name") == "stdout":
        return rendering.as_code(output.text.rstrip())
    if pictures := pictures_in(data):
        return f'<img src="{pictures[0]}" alt="The figure that the code draws">'
    if WIDGET in data or not data.get("text/plain"):  # controls, their script, or a warning
        return ""
    if text := data.get("text/markdown") or data.get("text/latex"):
        return rendering.as_html(text)
    return data.get("text/html") or rendering.as_code(data["text/plain"])
