"""`stratkit grade`: grade a class, then write its feedback, CSV, report and return files."""

import gc
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from pathlib import Path

from tqdm import tqdm

from stratkit.errors import UserError
from stratkit.files import write_whole
from stratkit.grading.course import choose_lesson
from stratkit.grading.gradebook.mark_files import read_marks
from stratkit.grading.gradebook.merging import merge
from stratkit.grading.gradebook.paper import Standing
from stratkit.grading.gradebook.records import Records
from stratkit.grading.grader import Grader
from stratkit.grading.intake.downloads import import_download
from stratkit.grading.intake.enrolling import name_students
from stratkit.grading.intake.ledger import Ledger
from stratkit.grading.intake.platforms.claims import Feedback
from stratkit.grading.migration import open_course
from stratkit.grading.reports import feedback, returns
from stratkit.grading.reports.class_report import ClassReport
from stratkit.grading.reports.grades_csv import write_csv
from stratkit.grading.running import confinement
from stratkit.grading.running.launcher import Launcher
from stratkit.grading.submission import Graded


def grade(
    root: Path,
    lesson: str,
    download: Path | None = None,
    jobs: int | None = None,
    force: bool = False,
    sheet: Path | None = None,
    column: str = "",
    mark_files: Sequence[Path] = (),
    platform: str = "",
    launcher: Launcher | None = None,
) -> ClassReport:
    """Grade what is new or changed. Each student is saved as soon as they are done.

    `launcher` is one that was started early.
    """
    course = open_course(root)
    lesson = choose_lesson(lesson, course.lessons())
    if warning := confinement.warning():
        print(f"WARNING: {warning}", flush=True)
    grader = Grader(course, lesson)
    gc.freeze()  # or every full collection would walk through nbgrader and SciPy

    with course.lock(), Records.open(course) as records:
        given = read_marks(course, lesson, mark_files)
        if download or sheet or column or platform:
            _say(*import_download(course, lesson, download, sheet, column, platform))
        name_students(course, Ledger(course, lesson))
        if not (students := course.students(lesson)):
            raise UserError(f"nothing is submitted for {lesson}; use --from, or nbgrader collect")

        graded_now = _grade_what_is_due(grader, records, students, jobs, force, launcher)
        merged = merge(records, lesson, given)
        standings = {student: records.standing(lesson, student) for student in students}
        teams = {student: each.group for student, each in Ledger(course, lesson).receipts.items()}
        report = ClassReport(grader.lesson, teams, merged)
        for student, standing in standings.items():  # all, since Formgrader may have changed marks
            transcript = records.transcript(lesson, student, grader.lesson.name)
            page = feedback.as_html(student, transcript, standing)
            feedback.write(grader.submitted(student), _feedback_page(grader, student), page)
            report.add(student, transcript, standing)
        reports = course.root / "reports"
        write_csv(reports / f"{lesson}.csv", course, records, [lesson], known=standings)
        write_whole(reports / f"{lesson}.html", report.html())
        formats = _feedback(grader, records, standings)
        returned = returns.write_returns(course, lesson, standings, formats)
    _summarize(report, graded_now)
    if mark_files:
        _say(f"Merged {merged.entered} new {'mark' if merged.entered == 1 else 'marks'}.")
    if merged.refused:
        _say(f"Marks that were not entered ({len(merged.refused)}):")
        _say(*(f"  {student}: {cause}" for student, cause in merged.refused.items()))
    _say(f"Wrote feedback/, reports/{lesson}.csv and reports/{lesson}.html.", *returned)
    return report


def _grade_what_is_due(
    grader: Grader,
    records: Records,
    students: list[str],
    jobs: int | None,
    force: bool,
    launcher: Launcher | None,
) -> int:
    """Return how many were due."""
    lesson = grader.assignment
    done = {s for s in students if grader.is_current(s) and records.submission(lesson, s)}
    due = [s for s in students if force or s not in done]
    if not due:
        return 0
    results = _in_parallel(
        grader, due, jobs or min(os.cpu_count() or 1, 8), grader.launcher(launcher)
    )
    for student, graded, files in tqdm(results, "Grading", len(due), unit="student", disable=None):
        notebook = grader.record(student, graded, files, records)
        feedback.prepare_release(grader.submitted(student), grader.autograded(student).parent)
        write_whole(grader.autograded(student), notebook)
    return len(due)


def _in_parallel(
    grader: Grader, students: Iterable[str], jobs: int, launcher: Launcher
) -> Iterator[tuple[str, Graded, str]]:
    """Each job waits on a student process of its own. Only a few submissions are held at once."""

    def score(student: str) -> tuple[str, Graded, str]:
        return student, *grader.grade(student, launcher)

    pool = ThreadPoolExecutor(jobs)
    running: set[Future[tuple[str, Graded, str]]] = set()
    try:
        for student in students:
            running.add(pool.submit(score, student))
            while len(running) > 2 * jobs:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        yield from (future.result() for future in as_completed(running))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        launcher.close()


def _feedback_page(grader: Grader, student: str) -> Path:
    folder = grader.course.folder("feedback", grader.assignment, student)
    return folder / f"{grader.lesson.name}.html"


def _feedback(grader: Grader, records: Records, standings: dict[str, Standing]) -> Feedback:
    """The feedback in each format that a platform may ask for."""
    lesson, name = grader.assignment, grader.lesson.name

    def as_html(student: str, addressee: str) -> str:
        if addressee == student:
            return _feedback_page(grader, student).read_text("utf-8")
        transcript = records.transcript(lesson, student, name)
        return feedback.as_html(addressee, transcript, standings[student])

    def as_notebook(student: str) -> str:
        transcript = records.transcript(lesson, student, name)
        return feedback.as_notebook(student, transcript, standings[student])

    def as_pdf(student: str) -> bytes | None:
        from stratkit.grading.reports import pdf  # slow to import, and seldom needed

        return pdf.from_html(as_html(student, "you"))  # a name may have letters that its font lacks

    return Feedback(as_html, as_notebook, as_pdf)


def _summarize(report: ClassReport, graded_now: int) -> None:
    total = report.statuses.total()
    _say(f"{total} submitted: {graded_now} graded now, {total - graded_now} unchanged.")
    for student, notes in report.notes.items():
        _say(f"  {student}: {notes}")
    if waiting := report.statuses["needs manual grading"]:
        _say(f"Awaiting manual grading: {waiting}. Use `stratkit mark` or Formgrader.")
    if report.attention:
        _say(f"Needs attention, and has no score: {len(report.attention)}.")
    for student, cause in report.attention.items():
        _say(f"  {student}: {cause}")


def _say(*lines: str) -> None:
    """Students choose their file names, and must not be able to steer the terminal with them."""
    for line in lines:
        print("".join(character if character.isprintable() else "?" for character in line))
