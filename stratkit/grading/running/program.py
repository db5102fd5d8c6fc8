"""The code that is run: the student's cells in their order, with the instructor's restored."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stratkit.checker.cells import Cell
from stratkit.checker.names import names_in
from stratkit.checker.score_sheet import calls_in, tutors_in
from stratkit.grading.intake.work import Work
from stratkit.grading.lesson import STUB, Lesson


class Step(NamedTuple):
    """A cell to run: the instructor's, with a grade id, or the student's, with a position.

    `keep` has the names that an untouched stub must not take from an attempt above it.
    """

    source: str
    name: str = ""
    position: int | None = None
    keep: tuple[str, ...] = ()
    is_set_up: bool = False


class Ran(NamedTuple):
    """What came of a step."""

    error: str = ""
    printed: str = ""
    stderr: str = ""
    pictures: tuple[str, ...] = ()  # each a `data:` address
    credit: float | None = None  # the points claimed by its last value, were it a test


def program(work: Work) -> Iterator[Step]:
    lesson, missing = work.lesson, _missing(work)
    first = next((cell for cell in work.cells if cell.kind == "code"), None)
    for cell in lesson.graded.values():  # the set-up cell may have been moved or deleted
        if tutors_in([cell]) and not (first and first.name == cell.name):
            yield Step(cell.source, is_set_up=True)
    for i, cell in enumerate(work.cells):
        yield from missing.get(i, [])
        given = lesson.graded.get(cell.name)
        if given and _is_restored(given, lesson):
            if cell.source != given.source and (tutors_in([given]) or calls_in(given)):
                yield Step(cell.source, position=i)  # with the student's imports, say
            yield Step(given.source, given.name, is_set_up=bool(tutors_in([given])))
        elif cell.kind == "code" and not (given and given.kind != "code"):
            is_stub = STUB in cell.source and i not in work.own
            yield Step(cell.source, position=i, keep=_attempted_above(work, i) if is_stub else ())
    yield from missing.get(len(work.cells), [])


def _attempted_above(work: Work, position: int) -> tuple[str, ...]:
    above = "\n".join(text for i, text in work.own.items() if i < position)
    names = sorted(names_in(work.cells[position].source).defined)
    return tuple(name for name in names if re.search(rf"\b{name}\b|import \*|%run", above))


def _is_restored(cell: Cell, lesson: Lesson) -> bool:
    """A check is left as the student has it, since they may give it another function."""
    item = lesson.items.get(cell.name)
    is_open = cell.grading.get("solution") or (item and not item.tests)
    return cell.kind == "code" and not is_open


def _missing(work: Work) -> dict[int, list[Step]]:
    """The instructor's lost cells, by the position of the next cell that the student has."""
    lesson, texts = work.lesson, {cell.source: i for i, cell in enumerate(work.cells)}
    missing: dict[int, list[Step]] = {}
    below = len(work.cells)
    for cell in reversed(lesson.cells):
        if cell.name not in lesson.graded:
            below = min(texts.get(cell.source, below), below)
        elif cell.name in work.place:
            below = work.place[cell.name]
        elif _is_restored(cell, lesson) and not tutors_in([cell]):
            missing.setdefault(below, []).insert(0, Step(cell.source, cell.name))
    return missing
