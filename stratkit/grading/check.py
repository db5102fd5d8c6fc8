"""`stratkit check`: a notebook's own closing score, from the saved file."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path, PurePosixPath

from stratkit import materials
from stratkit.checker import panel
from stratkit.checker.cells import Cell
from stratkit.checker.score_sheet import points_text, score_line, tutors_in
from stratkit.errors import UserError
from stratkit.exercises import carried
from stratkit.exercises.private import declarations_in
from stratkit.exercises.tutor import with_lost_checks
from stratkit.grading import limits
from stratkit.grading.intake import notebook, uploads
from stratkit.grading.intake.uploads import Upload
from stratkit.grading.intake.work import Work
from stratkit.grading.lesson import Lesson
from stratkit.grading.limits import NeedsAttention
from stratkit.grading.running.launcher import Launcher
from stratkit.grading.running.scoring import Mark, Scorer

SKIPPED = ("solutions", "previous")
# nbgrader's two lines end the cell, right below a signature or a docstring.
UNTOUCHED = re.compile(r'(:|""")\n +# YOUR CODE HERE\n +raise NotImplementedError\(\)\s*$')


def check(path: Path) -> bool:
    """Print a notebook's table, or a line for each in a folder. Return whether all passed."""
    if not path.exists():
        raise UserError(f"{path} does not exist")
    results = []
    with closing(Launcher(["import stratkit.exercises"])) as launcher:
        for file in _notebooks_in(path) if path.is_dir() else [path]:
            try:
                if work := _read(file):
                    marks = Scorer(work.lesson).score(work, launcher).marks
                    _print(file, work.lesson, marks, in_full=file == path)
                    results += [mark.verdict.outcome == "correct" for mark in marks.values()]
            except NeedsAttention as error:
                if file == path:
                    raise UserError(f"{file} {error}") from None
                print(f"{file} {error}")
                results.append(False)
    if not results:
        raise UserError(f"{path} holds none of the course's lessons, and no graded cell")
    if path.is_dir() and not all(results):
        print("For each check and what went wrong, give `stratkit check` one notebook.")
    return all(results)


def _notebooks_in(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*.ipynb")):
        parts = file.relative_to(folder).parts
        if not any(part in SKIPPED or part.startswith(".") for part in parts):
            yield file


def _read(file: Path) -> Work | None:
    """The notebook is its own source: it has the instructor's points and visible tests."""
    if file.stat().st_size > limits.FILE_BYTES:
        raise NeedsAttention(f"is larger than {limits.FILE_BYTES // limits.MB} MB")
    cells, cut_short = notebook.read(file.read_bytes())
    if cut_short:
        raise NeedsAttention("is damaged, or was cut short while it was saved")
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    skipped = re.findall(r"\w+", " ".join(re.findall(r"Tutor\([^)]*skip\s*=([^)]*)", code)))
    given = [_blanked(cell) for cell in cells if cell.grading or cell.kind != "code"]
    names = tutors_in(cells) or {file.stem} & set(materials.lesson_names())
    # An instructor's own files come first, so no code that a student put in the checks is run.
    declarations = {}
    for name in names:
        course = file.resolve().parent.parent.parent  # if this is source/NAME/NAME.ipynb
        if found := declarations_in(Path.cwd(), name) or declarations_in(course, name):
            declarations[name] = found
    try:
        checks = {name: carried.checks_of(name, cells, file.parent) for name in names}
        for name in names:
            setup = f'from stratkit.exercises import Tutor\ntutor = Tutor("{name}")'
            whole = with_lost_checks(given, name, skipped, checks[name])
            given = [Cell("code", setup, "", {}), *whole]
        files = _files_beside(file, code)
        lesson = Lesson(file.stem, given, files=files, declarations=declarations, checks=checks)
    except (UserError, ValueError) as error:
        raise NeedsAttention(f"cannot be checked: {error}") from None
    has_tests = any(not item.by_hand for item in lesson.items.values())
    return Work(lesson, cells, lesson.files) if has_tests else None


def _blanked(cell: Cell) -> Cell:
    """An answer is the student's own, and not part of what the lesson gave."""
    is_own = cell.grading.get("solution") and not UNTOUCHED.search(cell.source)
    return cell._replace(source="") if is_own else cell


def _files_beside(file: Path, code: str) -> dict[str, bytes]:
    """The notebook may lie among all of someone's downloads, so take only what it may use."""
    beside = [entry for entry in file.parent.iterdir() if entry != file]
    modules = [entry for entry in beside if entry.suffix == ".py" and entry.is_file()]
    code += "".join(module.read_text("utf-8", "replace") for module in modules)
    used = [entry for entry in beside if entry in modules or _is_named_in(code, entry)]
    found = [upload for entry in used for upload in _files_of(entry)]
    uploads.refuse_if_unsafe(found)
    return {str(each.path): each.read() for each in found if each.size}


def _is_named_in(code: str, entry: Path) -> bool:
    name = entry.name.partition(".")[0] or entry.name
    return bool(re.search(rf"\b{re.escape(name)}\b", code))


def _files_of(entry: Path) -> list[Upload]:
    """A file itself, or all that is in a folder."""
    if entry.is_file():
        return [Upload(PurePosixPath(entry.name), entry.stat().st_size, entry.read_bytes)]
    return [each._replace(path=entry.name / each.path) for each in uploads.in_folder(entry)]


def _print(file: Path, lesson: Lesson, marks: dict[str, Mark], in_full: bool) -> None:
    earned = sum(mark.score or 0.0 for mark in marks.values())
    score = score_line(earned, sum(lesson.items[name].points for name in marks))
    lines = [f"{score}  {file}"]
    for name, mark in marks.items() if in_full else []:
        item, verdict = lesson.items[name], mark.verdict
        lines.append(panel.score_row(verdict.outcome, points_text(item, mark.score), item.title))
        if verdict.outcome in ("partly correct", "wrong", "crashed"):
            lines += [f"      {line}" for line in panel.as_text(name, verdict).splitlines()[1:]]
        if mark.doubt:
            lines.append(f"      Note: {mark.doubt}.")
    print(*("".join(filter(str.isprintable, line)) for line in lines), sep="\n", flush=True)
