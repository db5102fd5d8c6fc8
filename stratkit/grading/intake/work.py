"""A student's notebook, sorted into what the lesson gave and what the student added."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

from stratkit.checker.cells import Cell
from stratkit.checker.names import names_in
from stratkit.checker.score_sheet import calls_in, question_above
from stratkit.grading.lesson import HEADING, Lesson

TEXT_STUB = "YOUR ANSWER HERE"
COMMENT_OR_STRING = re.compile(r"""#.*|"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"[^"\n]*"|'[^'\n]*'""")


class Work:
    """`files` is all that was handed in, and `home` the notebook's folder within it.

    `documents` names those of the files that are the student's own, the notebook aside.
    """

    def __init__(
        self,
        lesson: Lesson,
        cells: Sequence[Cell],
        files: Mapping[str, bytes] | None = None,
        home: str = ".",
        documents: Sequence[str] = (),
    ) -> None:
        self.lesson, self.files, self.home, self.documents = lesson, files or {}, home, documents
        self.cells = _named(cells, lesson)
        self.place = {cell.name: i for i, cell in enumerate(self.cells) if cell.name}
        texts = ((i, self._own_text(cell)) for i, cell in enumerate(self.cells))
        self.own = {i: text for i, text in texts if text}  # the student's text, by position

    def _own_text(self, cell: Cell) -> str:
        """A cell's text, less any of the lesson's that it was merged with."""
        if self.lesson.gave(cell):
            return ""
        if cell.kind == "code" and cell.name in self.lesson.answers:
            return cell.source
        parts = cell.source.replace(TEXT_STUB, "").split("\n\n")
        return "\n\n".join(p for p in parts if p.strip() not in self.lesson.paragraphs).strip()

    def defining(self, name: str) -> list[int]:
        """The student's code cells that set a name."""
        code = [i for i in self.own if self.cells[i].kind == "code"]
        return [i for i in code if name in names_in(self.cells[i].source).defined]

    def coding_answer(self, name: str) -> int | None:
        """The position of the cell to show a person as this answer."""
        if self.place.get(name) in self.own:
            return self.place[name]
        names = self.lesson.answers[name]
        calls = (call for i in self.own for call in calls_in(self.cells[i]))
        names = names + [call.function for call in calls if call.exercise in names]
        return max((i for n in names for i in self.defining(n)), default=None)

    @cached_property
    def answers(self) -> dict[str, int]:
        """By grade id, the position of each answer that the student has given."""
        found = {
            name: self.coding_answer(name) if cell.kind == "code" else self._written_answer(name)
            for name, cell in self.lesson.graded.items()
            if cell.grading.get("solution")
        }
        return {name: position for name, position in found.items() if position is not None}

    def _written_answer(self, name: str) -> int | None:
        """Its own cell or, if that has lost its id, the text that follows the question."""
        if name in self.place:
            return self.place[name] if self.place[name] in self.own else None
        cells = self.lesson.cells
        question = question_above(cells, cells.index(self.lesson.graded[name]))
        ending = question[-1].source.strip().rpartition("\n\n")[2] if question else ""
        ends = [i for i, cell in enumerate(self.cells) if ending and ending in cell.source]
        places = [i for end in ends for i in (end, end + 1) if i in self.own]
        return next((i for i in places if self.cells[i].kind != "code"), None)

    @cached_property
    def added(self) -> list[int]:
        """Every other cell that the student added or changed. Whoever marks sees them all."""
        answers = set(self.answers.values())
        return [i for i in self.own if i not in answers]

    def is_blank(self, name: str) -> bool:
        """Whether nothing in the work could be the answer to this written question."""
        if name in self.answers or not self.lesson.graded[name].grading.get("solution"):
            return False  # the work for a task may be anything
        if self.documents or any(map(self.has_words, self.own)):
            return False
        # What is left is bare code, which may still be an answer such as `k = 0.5`.
        if self.lesson.graded[name].kind == "code" or name not in self.place:
            return not self.added
        return self.heading_above(self.place[name]) not in map(self.heading_above, self.added)

    def has_words(self, position: int) -> bool:
        """Whether a cell is anything but Python, or has a comment or a phrase of its own."""
        cell = self.cells[position]
        if cell.kind != "code" or not names_in(cell.source).is_python:
            return True
        given = (_words_in(each.source) for each in self.lesson.cells if each.kind == "code")
        return bool(_words_in(cell.source).difference(*given))

    def behind_answer(self, name: str) -> list[int]:
        """The cells that a mark for a written answer or a task is about.

        The other answers count only if this one could be nowhere else.
        """
        if name in self.answers:
            return [self.answers[name], *self.added]
        is_task = self.lesson.graded[name].grading.get("task")
        return self.added if is_task and (self.added or self.documents) else list(self.own)

    def behind_test(self, name: str) -> list[int]:
        """The cells that a mark for a test is about: the answers above it, and any added code."""
        answers = [self.answers[n] for n in self.lesson.tested_by(name) if n in self.answers]
        return answers + [i for i in self.added if self.cells[i].kind == "code"]

    def as_markdown(self, position: int) -> str:
        """Outside Markdown, the student never saw a # become a heading or a * become emphasis."""
        text = self.own[position]
        return text if self.cells[position].kind == "markdown" else f"~~~~\n{text}\n~~~~"

    def is_new(self, position: int) -> bool:
        """Whether the student made the cell, and did not just change one of the lesson's."""
        name = self.cells[position].name
        return not name or all(name != cell.name for cell in self.lesson.cells)

    def heading_above(self, position: int) -> str:
        """The last of the lesson's headings in or before a cell."""
        for i in reversed(range(position + 1)):
            if self.cells[i].kind == "markdown":
                for heading in reversed(HEADING.findall(self.cells[i].source)):
                    if i not in self.own or heading in self.lesson.headings:
                        return heading
        return ""

    def passed_when_saved(self) -> set[tuple[str, bool]]:
        """The exercises, and whether with edge cases, whose last saved panel earned points."""
        last = {}
        for cell in self.cells:
            panels = [heading for heading in cell.headings if heading.startswith(tuple("✓◐✗⚠○"))]
            for call, heading in zip(calls_in(cell), panels, strict=False):
                if not heading.startswith("○"):
                    last[call.exercise, call.edges] = heading.startswith(("✓", "◐"))
        return {check for check, passed in last.items() if passed}


@lru_cache(maxsize=1024)
def _words_in(code: str) -> frozenset[str]:
    """Its comments, and its strings of more than one word."""
    texts = (text.strip() for text in COMMENT_OR_STRING.findall(code))
    return frozenset(text for text in texts if text.startswith("#") or len(text.split()) > 1)


def _named(cells: Sequence[Cell], lesson: Lesson) -> list[Cell]:
    """Give each grade id to one cell: by its metadata or, where that was stripped, by its text."""
    named = [cell._replace(name="") if cell.name in lesson.graded else cell for cell in cells]
    texts = [cell.source for cell in lesson.graded.values()]
    for name, given in lesson.graded.items():
        copies = [i for i, cell in enumerate(cells) if cell.name == name]
        if not copies and texts.count(given.source) == 1:
            copies = [i for i, cell in enumerate(cells) if cell.source == given.source]
        is_answer = bool(given.grading.get("solution"))
        if copies:  # of a duplicated answer the edited copy, and of a test the intact one
            i = max(copies, key=lambda i: (lesson.gave(cells[i]) != is_answer, i))
            # An answer that was turned into Markdown by a slip of the keys is still code.
            kind = "code" if name in lesson.answers else cells[i].kind
            named[i] = cells[i]._replace(name=name, kind=kind)
    return named
