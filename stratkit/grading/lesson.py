"""What a notebook asks for: the cells that students are given, and the tests behind them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from stratkit import materials
from stratkit.checker.cells import Cell, address_of
from stratkit.checker.exercise import Exercise
from stratkit.checker.names import names_in
from stratkit.checker.score_sheet import Item, calls_in, heading_of, items_in, tutors_in
from stratkit.errors import UserError
from stratkit.exercises import carried, private
from stratkit.exercises.catalog import exercises_of
from stratkit.grading import limits
from stratkit.grading.intake import notebook, uploads
from stratkit.grading.reports import rubric
from stratkit.updating import released
from stratkit.updating.cells import fingerprint

STUB = "raise NotImplementedError"
HEADING = re.compile(r"(?m)^#+ +(.+)")
IMPORTED_MODULE = re.compile(r"(?m)^ *(?:from|import) +(\w[\w.]*)")
LOAD_EXERCISES = "from stratkit.exercises.catalog import exercises_of; exercises_of({!r})"


@dataclass
class Lesson:
    """cells: as students get them.
    hidden: by grade id, the whole of each cell that has hidden tests or a mark scheme.
    solutions: by grade id, the instructor's answers.
    pictures: all that are pasted into the source notebook, those of its solutions too.
    files: what the instructor hands out beside the notebook.
    declarations: by name, the private and the public code of each homework.
    checks: by name, what students get of each homework. It follows from `declarations`, if given.
    seconds: the limit for one cell.
    memory: the limit in bytes.
    noise: a pattern for what a test may write to stderr and still pass.
    """

    name: str
    cells: Sequence[Cell]
    hidden: Mapping[str, str] = field(default_factory=dict)
    solutions: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict)
    declarations: Mapping[str, Sequence[str]] = field(default_factory=dict)
    checks: dict[str, str] = field(default_factory=dict)
    seconds: float = limits.CELL_SECONDS
    memory: int = limits.MEMORY_BYTES
    noise: str = ""
    pictures: Sequence[str] = ()

    def __post_init__(self) -> None:
        heading = re.match(r"# (.+)", next((c.source for c in self.cells if c.kind != "code"), ""))
        self.title = heading[1] if heading else self.name
        self.tutors = tutors_in(self.cells)
        self.exercises: dict[str, Exercise] = {}
        try:
            self.homework = {n: private.Homework(n, *code) for n, code in self.declarations.items()}
            for tutor in sorted(self.tutors):
                self.exercises |= self._exercises_of(tutor)
        except ValueError as error:
            raise UserError(f"{self.name}: {error}") from None
        self.items: dict[str, Item] = items_in(self.cells, self.exercises)
        self.graded = {cell.name: cell for cell in self.cells if any(map(cell.grading.get, ROLES))}
        for name, item in self.items.items():
            whole = self.graded[name]._replace(source=self.hidden.get(name, ""))
            if whole.source and not item.by_hand:
                calls = [call for call in calls_in(whole) if call.exercise in self.exercises]
                self.items[name] = item._replace(calls=tuple(calls), tests=True)

    def _exercises_of(self, tutor: str) -> dict[str, Exercise]:
        """A student's process gets private exercises as the student does: without their code."""
        if tutor in self.homework:
            self.checks[tutor] = self.homework[tutor].checks()
            return self.homework[tutor].exercises
        if self.checks.get(tutor):
            return carried.exercises_in(tutor, self.checks[tutor])
        try:
            return exercises_of(tutor)
        except ValueError:
            needs = f"a course needs {private.DECLARATIONS.format(tutor)}, and a student's notebook"
            raise ValueError(
                f"{tutor} is not a lesson; for a homework, {needs} the cell that holds its checks"
            ) from None

    @cached_property
    def written(self) -> dict[str, Item]:
        """By grade id, what a person marks: written answers and tasks."""
        return {name: item for name, item in self.items.items() if item.by_hand}

    @property
    def is_written_only(self) -> bool:
        return bool(self.written) and self.written.keys() == self.items.keys()

    @cached_property
    def rubrics(self) -> dict[str, rubric.Rubric]:
        return {n: rubric.read(self.model(n), item.points) for n, item in self.written.items()}

    def pictures_in(self, text: str) -> list[str]:
        return [picture for picture in self.pictures if address_of(picture) in text]

    def title_of_answer(self, name: str) -> str:
        """For a coding answer: its exercise's title, or else the heading that it stands under."""
        for item in self.items.values():
            for call in item.calls:
                if call.function == name:
                    return self.exercises[call.exercise].title
        heading = heading_of(self.cells, self.cells.index(self.graded[name]))
        return heading or ", ".join(self.answers[name]) or name

    def tested_by(self, test: str) -> list[str]:
        """The grade ids of the nearest run of answers above a test."""
        names, answers = list(self.graded), list[str]()
        for name in reversed(names[: names.index(test)]):
            if self.graded[name].grading.get("solution"):
                answers.append(name)
            elif answers and name in self.items:
                break
        return answers

    def model(self, name: str) -> str:
        """The model answer and rubric, or a task's mark scheme, in Markdown."""
        text = self.solutions.get(name) or self.hidden.get(name, "")
        text = re.sub(r"(?m)^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?", "", text).strip()
        return f"~~~~\n{text}\n~~~~" if text and self.graded[name].kind == "code" else text

    @cached_property
    def answers(self) -> dict[str, list[str]]:
        """By grade id, the names that each coding answer defines."""
        return {
            name: sorted(names_in(self.solutions.get(name, cell.source)).defined)
            for name, cell in self.graded.items()
            if cell.kind == "code" and cell.grading.get("solution")
        }

    @cached_property
    def warm_up(self) -> list[str]:
        """Code to run once for a whole class, so that libraries and data files are loaded.

        It is run unconfined, so it is only the notebook's imports and the package's own examples.
        Of the solutions it has only the modules' names, since students are likely to need the same.
        """
        code = "\n".join(cell.source for cell in self.cells if cell.kind == "code")
        code += "".join(f"\n{public}" for _, public in self.declarations.values())
        imports = re.findall(r"(?m)^(?:from [\w.]+ )?import (?:\([^)]*\)|.+)", code)
        solved = "\n".join(self.solutions.get(name, "") for name in self.answers)
        imports += [f"import {module}" for module in IMPORTED_MODULE.findall(solved)]
        lessons = sorted(self.tutors & {*materials.lesson_names()})
        imports += [LOAD_EXERCISES.format(name) for name in lessons]
        ours = [cell for name in lessons for cell in packaged(name)]
        examples = [c.source for c in ours if c.kind == "code" and not c.grading]
        return imports + [text for text in examples if not re.search(r"tutor\.|\.show\(", text)]

    def gave(self, cell: Cell) -> bool:
        """Whether the cell's text was handed out, in this version of the lesson or another."""
        return fingerprint(cell.source) in self._handed_out or carried.is_carrier(cell)

    @cached_property
    def paragraphs(self) -> set[str]:
        return {part.strip() for cell in self.cells for part in cell.source.split("\n\n")}

    @cached_property
    def headings(self) -> set[str]:
        return {heading for cell in self.cells for heading in HEADING.findall(cell.source)}

    @cached_property
    def _handed_out(self) -> set[str]:
        cells, earlier = list(self.cells), list[str]()
        for name in self.tutors & set(materials.lesson_names()):
            cells += packaged(name)
            for version in released.versions(f"{name}/{name}.ipynb"):
                earlier += version
        return {*earlier, fingerprint(""), *(fingerprint(cell.source) for cell in cells)}

    def save(self, folder: Path) -> None:
        """Write all that `load` needs to grade elsewhere, with neither course nor nbgrader."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "lesson.json").write_text(json.dumps(asdict(self) | {"files": {}}), "utf-8")
        for name, content in self.files.items():
            (folder / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "files" / name).write_bytes(content)

    @classmethod
    def load(cls, folder: Path) -> "Lesson":
        saved = json.loads((folder / "lesson.json").read_bytes())
        files = {str(file.path): file.read() for file in uploads.in_folder(folder / "files")}
        return cls(**saved | {"cells": [Cell(*cell) for cell in saved["cells"]], "files": files})


ROLES = ("grade", "solution", "task", "locked")


def packaged(lesson: str) -> list[Cell]:
    """The student's copy of one of the course's lessons."""
    return notebook.read(materials.notebook(materials.LESSONS, lesson).read_bytes()).cells
