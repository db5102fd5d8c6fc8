"""Open a course folder, and bring what earlier versions stored in it up to today's format.

No other module knows an earlier format. A folder without a stamp may hold what version 0.1 wrote,
what 0.2 wrote, or both. So each step looks for its own data, and is safe to repeat after a kill.
"""

import json
import re
import shutil
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from nbgrader.api import SubmittedNotebook

from stratkit.checker.cells import cells_of
from stratkit.errors import UserError
from stratkit.files import write_whole
from stratkit.grading import limits
from stratkit.grading.course import CONFIG, Course
from stratkit.grading.gradebook import autograded, tables
from stratkit.grading.gradebook.hand_marks import Basis, HandMark, Subject
from stratkit.grading.gradebook.transcript import Json
from stratkit.grading.intake import changes, uploads
from stratkit.grading.intake.finding import LATE, find_work
from stratkit.grading.intake.ledger import Ledger, Receipt, Student
from stratkit.grading.intake.platforms.text import as_number
from stratkit.grading.intake.sheets import Sheet
from stratkit.grading.lesson import Lesson
from stratkit.grading.source import read_lesson
from stratkit.grading.submission import digest

FORMAT = 3
STAMP = ".stratkit-format"
RELEASE_SETTING = 'c.GenerateAssignment.exporter_class = "stratkit.grading.plugins.ReleaseExporter"'


def open_course(root: Path) -> Course:
    """The course in a folder, ready for use."""
    return migrated(Course.at(root))


def migrated(course: Course) -> Course:
    """Also finishes an import that was interrupted."""
    if (course.root / changes.PLAN).exists():
        with course.lock():
            changes.finish(course.root)
    stamp = course.root / STAMP
    found = stamp.read_text("utf-8").strip() if stamp.exists() else ""
    if found.isdecimal() and int(found) > FORMAT:
        raise UserError(f"a newer stratkit has used {course.root}; upgrade this one")
    if found != str(FORMAT):
        with course.lock():
            for step in STEPS:
                step(course)
            write_whole(stamp, f"{FORMAT}\n")
    return course


def _release_private_exercises(course: Course) -> None:
    """The settings of 0.1 lack the line by which nbgrader releases a homework's checks."""
    path = course.root / CONFIG
    if path.exists() and "exporter_class" not in course.config.GenerateAssignment:
        line = f"\n# This releases the checks of private exercises.\n{RELEASE_SETTING}\n"
        write_whole(path, path.read_bytes() + line.encode())
        course.config.merge(Course.at(course.root).config)


def _use_one_digest(course: Course) -> None:
    """The gradebook of 0.2 knew a submission by another digest than the ledger did."""
    renamed = {}
    for lesson in course.lessons():
        for student in course.students(lesson):
            files = uploads.in_folder(course.folder("submitted", lesson, student))
            renamed[_digest_in_0_2(files)] = uploads.digest(files)
    with course.gradebook() as gradebook:
        tables.prepare(gradebook.engine)
        for stored in gradebook.db.query(tables.StoredBasis):
            stored.basis = re.sub(r"\w+", lambda word: renamed.get(word[0], word[0]), stored.basis)
        gradebook.db.commit()


def _digest_in_0_2(files: list[uploads.Upload]) -> str:
    return digest(
        *(
            digest(str(path), read() if 0 < size <= limits.FILE_BYTES else str(size))
            for path, size, read, _ in files
        )
    )


def _read_receipts_of_0_1(course: Course) -> None:
    """0.1 had no ledger. It kept a digest in `imported/LESSON/STUDENT`, and a number in a name."""
    for folder in sorted((course.root / "imported").glob("*/")):
        ledger, receipts = Ledger(course, folder.name), sorted(folder.glob("[!.]*"))
        for path in receipts:
            student, seen = path.name, path.read_text("utf-8")
            files = uploads.in_folder(course.folder("submitted", folder.name, student))
            if seen == uploads.digest(files):  # the note on lateness is no longer part of it
                seen = uploads.digest(file for file in files if str(file.path) != LATE)
            ledger.receipts.setdefault(student, Receipt([seen]))
            if number := re.fullmatch(r".+_(\d+)", student):
                kinds = ["Canvas", "ILIAS", f"Moodle {folder.name}"]  # only one will be asked for
                keys = [f"{kind} {number[1]}" for kind in kinds]
                ledger.students.setdefault(student, Student(keys=keys))
        with changes.all_or_none(course.root) as drafts:
            ledger.save(drafts)
        shutil.rmtree(folder)


def _remember_platform_and_scores(course: Course) -> None:
    """The ledger of 0.2 held neither the platform nor the scores that had gone back.

    Where its choice of column may have been another assignment's, `grade` now asks for the column.
    """
    for lesson in course.lessons():
        ledger = Ledger(course, lesson)
        try:
            sheet = ledger.sheet()
        except UserError:
            continue
        if sheet:
            ledger.platform, ledger.kept.column = sheet.platform, sheet.title
            with suppress(FileNotFoundError, UserError):  # it wrote no file, or one with no rows
                ledger.kept.written = ledger.kept.written or _written_by_0_2(course, lesson, sheet)
            with changes.all_or_none(course.root) as drafts:
                ledger.save(drafts)


def _written_by_0_2(course: Course, lesson: str, sheet: Sheet) -> dict[str, list[float]]:
    """The scores in its last file of grades that were not in the sheet already."""
    content = (course.root / "returns" / lesson / "grades.csv").read_bytes()
    returned = Sheet(content, lesson, sheet.title)
    before = {row.person.number: as_number(sheet.grade(row)) for row in sheet.rows}
    after = {row.person.number: as_number(returned.grade(row)) for row in returned.rows}
    return {
        n: [score] for n, score in after.items() if score is not None and score != before.get(n)
    }


def _give_marks_their_subjects(course: Course) -> None:
    """Before 0.3, a mark knew neither its points nor its ticks, and a log said what was merged."""
    with course.gradebook() as gradebook:
        lessons = cache(partial(read_lesson, course))
        merged = cache(partial(_merged_by_0_2, course))
        for row in gradebook.db.query(SubmittedNotebook).all():
            stored = gradebook.db.get(tables.StoredBasis, row.id)
            old = json.loads(stored.basis) if stored else {}
            if "subjects" in old:
                continue
            name, student = row.assignment.name, row.assignment.student_id
            path = course.folder("autograded", name, student) / f"{row.name}.ipynb"
            if not old.get("files"):
                with suppress(UserError, OSError):
                    folder = course.folder("submitted", name, student)
                    old = _basis_in_0_1(autograded.read(path), lessons(name, row.name), folder)
            basis = _basis_from_0_2(old, _points_when_graded(row, path))
            for question, [*_, subject] in basis.subjects.items():
                if f"{student} {question} {subject.fingerprints[0]}" in merged(name):
                    subject.merges = 1
            gradebook.db.merge(tables.StoredBasis(notebook_id=row.id, basis=basis.as_json()))
        gradebook.db.commit()
    for log in course.root.glob("imported/*.marks.json"):
        log.unlink()


def _merged_by_0_2(course: Course, lesson: str) -> Json:
    log = course.root / "imported" / f"{lesson}.marks.json"
    return json.loads(log.read_bytes()) if log.exists() else {}


def _basis_in_0_1(transcript: Json, lesson: Lesson, folder: Path) -> Json:
    """0.1 kept only the answers' text. If the work differs from that, a person confirms marks."""

    def lines(*texts: str) -> set[str]:
        found = {line.strip() for text in texts for line in text.splitlines()}
        return {
            line for line in found if not re.match(r"$|~~~~|\[(Nothing stands|Also hand)", line)
        }

    parts = transcript.get("parts", [])
    graded, read, whole = lines(*(part.get("answer", "") for part in parts)), set(), set()
    with suppress(limits.NeedsAttention):
        work = find_work(lesson, folder).work
        prose = [i for i in work.added if work.cells[i].kind != "code"]
        read = lines(*(work.own[i] for i in [*work.answers.values(), *prose]))
        whole = lines(*(work.cells[i].source for i in work.own))
    if not (parts and read <= graded <= whole):
        return {}
    fingerprints = {part["name"]: "" for part in parts}
    return transcript | {"files": uploads.digest_of_folder(folder), "fingerprints": fingerprints}


def _basis_from_0_2(old: Json, points: dict[str, float]) -> Basis:
    basis = Basis(old.get("files", ""), old.get("attention", ""), old.get("notes", []))
    for name, present in old.get("fingerprints", {}).items():
        most, subjects = points.get(name, 0.0), []
        for earlier, (score, extra, comment) in old.get("aside", {}).get(name, {}).items():
            aside = HandMark.from_json(score, comment or "")
            subjects.append(Subject([earlier], most, aside=aside, extra_credit=extra))
        basis.subjects[name] = [*subjects, Subject([present], most)]
    return basis


def _points_when_graded(row: SubmittedNotebook, autograded_path: Path) -> dict[str, float]:
    """The gradebook has today's points, which may have changed since."""
    points = {c.name: c.max_score for c in row.notebook.grade_cells + row.notebook.task_cells}
    with suppress(OSError, ValueError):
        for cell in cells_of(json.loads(autograded_path.read_bytes())["cells"]):
            if cell.name in points:
                points[cell.name] = float(cell.grading.get("points", points[cell.name]))
    return points


STEPS = [
    _remember_platform_and_scores,
    _read_receipts_of_0_1,
    _release_private_exercises,
    _use_one_digest,
    _give_marks_their_subjects,
]
