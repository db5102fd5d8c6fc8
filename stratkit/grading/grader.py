"""Grade one student, in the steps that `stratkit grade` and `nbgrader autograde` share."""

from dataclasses import astuple
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc
from sqlalchemy.exc import IntegrityError

from stratkit.errors import UserError
from stratkit.grading.course import Course
from stratkit.grading.gradebook import autograded
from stratkit.grading.gradebook.records import Records
from stratkit.grading.gradebook.transcript import transcript_of
from stratkit.grading.intake import uploads
from stratkit.grading.running.confinement import PACKAGE
from stratkit.grading.running.launcher import Launcher
from stratkit.grading.running.scoring import Scorer
from stratkit.grading.source import read_lesson
from stratkit.grading.submission import Graded, digest, grade_with


class Grader:
    """For one notebook of one assignment. Only `grade` may be called from several threads."""

    def __init__(self, course: Course, assignment: str, notebook: str = "") -> None:
        self.course, self.assignment = course, assignment
        if not notebook and len(course.notebooks(assignment)) > 1:
            advice = f"use: nbgrader autograde {assignment}"
            raise UserError(f"{assignment} has several source notebooks; {advice}")
        self.lesson = read_lesson(course, assignment, notebook or course.notebooks(assignment)[0])
        seed = course.secret_seed()
        self._scorer = Scorer(self.lesson, seed)
        code = (file for file in uploads.in_folder(PACKAGE) if file.path.suffix == ".py")
        self.rules = digest(seed, uploads.digest(code), ascii(astuple(self.lesson)))

    def launcher(self, started: Launcher | None = None) -> Launcher:
        """A launcher for this lesson: a new one, or one that was `started` early."""
        launcher = started or Launcher()
        launcher.prepare(self.lesson.warm_up, self.course.private_folders())
        return launcher

    def submitted(self, student: str) -> Path:
        return self.course.folder("submitted", self.assignment, student)

    def autograded(self, student: str) -> Path:
        folder = self.course.folder("autograded", self.assignment, student)
        return folder / f"{self.lesson.name}.ipynb"

    def is_current(self, student: str) -> bool:
        """Whether neither the submission, the source, the seed nor stratkit's code has changed.

        The notebook in `autograded/` is written last, so it vouches for the scores.
        """
        transcript = autograded.read(self.autograded(student))
        is_alike = transcript.get("rules") == self.rules
        return is_alike and transcript["files"] == uploads.digest_of_folder(self.submitted(student))

    def grade(self, student: str, launcher: Launcher) -> tuple[Graded, str]:
        """With the digest of the files, taken first, so that a change meanwhile shows later."""
        files = uploads.digest_of_folder(self.submitted(student))
        graded = grade_with(self._scorer, self.submitted(student), launcher)
        return graded, files

    def record(self, student: str, graded: Graded, files: str, records: Records) -> str:
        """Enter the scores in the gradebook, and return the notebook for `autograded/`."""
        try:
            time = self._timestamp(student)
        except (OSError, ValueError, OverflowError):
            time = None
            graded = graded._replace(marks={}, attention="timestamp.txt holds no date and time")
        transcript = transcript_of(self.lesson, graded, files)
        transcript["rules"] = "" if graded.try_again else self.rules
        entry = (self.assignment, student, self.lesson.name, transcript, time)
        try:
            records.save(*entry)
        except IntegrityError:  # `nbgrader autograde` has just entered the same student
            records.gradebook.db.rollback()
            records.save(*entry)
        return autograded.build(self.lesson, graded, transcript)

    def _timestamp(self, student: str) -> datetime | None:
        path = self.submitted(student) / "timestamp.txt"
        text = path.read_text("utf-8").strip() if path.is_file() else ""
        return parse_utc(text) if text else None
