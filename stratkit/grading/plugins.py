"""What `nbgrader_config.py` installs, so that nbgrader's own commands grade as we do.

The first two are nbconvert exporters. A preprocessor would come too late, since nbgrader gives up
on a damaged or renamed notebook before any preprocessor runs.
"""

import weakref
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter, NotebookExporter
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin
from nbgrader.utils import rmtree

from stratkit.errors import UserError
from stratkit.grading import release
from stratkit.grading.course import Course
from stratkit.grading.gradebook import autograded
from stratkit.grading.gradebook.records import Records
from stratkit.grading.grader import Grader
from stratkit.grading.migration import migrated
from stratkit.grading.reports import feedback
from stratkit.grading.reports.grades_csv import write_csv
from stratkit.grading.running import confinement
from stratkit.grading.running.launcher import Launcher

IDS = ["notebook", "assignment", "student"]


class GradingExporter(Exporter):
    """Does the work of `nbgrader autograde`, in place of its preprocessors."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter: Any = self.parent
        self._course = migrated(Course(converter.coursedir, self.config))
        self._graders: dict[tuple[str, str], Grader] = {}
        self._launchers: dict[Grader, Launcher] = {}
        if warning := confinement.warning():
            self.log.warning(warning)
        try:
            converter.assignments = dict(self._submissions())
        except UserError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def _submissions(self) -> Iterator[tuple[str, list[str]]]:
        """Each student's folder, with the paths that the notebooks in it ought to have."""
        course, directory = self._course, self._course.directory
        for source in course.folder("source", ".").glob(directory.assignment_id):
            lesson, students = source.name, course.students(source.name, directory.student_id)
            names = [path.name for path in source.glob(f"{directory.notebook_id}.ipynb")]
            if not (names and students):
                continue
            graders = [self._prepare(lesson, Path(name).stem) for name in names]
            for student in students:
                # nbgrader skips any folder that exists, even one that is unfinished or out of date.
                output = course.folder("autograded", lesson, student)
                is_current = all(grader.is_current(student) for grader in graders)
                if output.exists() and not is_current and directory.notebook_id == "*":
                    rmtree(str(output))
                folder = directory.format_path(directory.submitted_directory, student, lesson)
                yield folder, [str(Path(folder, name)) for name in names]

    def _prepare(self, assignment: str, notebook: str) -> Grader:
        grader = Grader(self._course, assignment, notebook)
        self._graders[assignment, notebook] = grader
        return grader

    def _launcher(self, grader: Grader) -> Launcher:
        if grader not in self._launchers:
            self._launchers[grader] = launcher = grader.launcher()
            weakref.finalize(self, launcher.close)  # nbgrader does not say when it is done
        return self._launchers[grader]

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Any:
        """nbgrader calls this on the submitted notebook, and again on what that call returned."""
        resources["output_extension"] = ".ipynb"
        name, lesson, student = map(resources["nbgrader"].get, IDS)
        grader = self._graders[lesson, name]
        if Path(filename).resolve() == grader.autograded(student).resolve():
            return Path(filename).read_text(encoding="utf-8"), resources

        graded, files = grader.grade(student, self._launcher(grader))
        for note in graded.notes:
            self.log.warning("%s: %r", student, note)
        if graded.attention:
            self.log.error("%s needs attention, and has no score: %r", student, graded.attention)
        with Records.open(self._course) as records:
            return grader.record(student, graded, files, records), resources


class FeedbackExporter(Exporter):
    """Writes the page for `nbgrader generate_feedback`."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.file_extension = ".html"
        converter: Any = self.parent
        self._course = migrated(Course(converter.coursedir, self.config))
        converter.force = True  # nbgrader would keep a page that earlier marks or work had made

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Any:
        resources["output_extension"] = self.file_extension
        name, lesson, student = map(resources["nbgrader"].get, IDS)
        if not (transcript := autograded.read(Path(filename))):
            raise NbGraderException(f"{filename} is unfinished; run: nbgrader autograde {lesson}")
        with Records.open(self._course) as records:
            standing = records.standing(lesson, student, name)
        if standing.status == "not graded":
            self.log.warning("%s has work that is not graded yet; autograde it first", student)
        page = feedback.as_html(student, transcript, standing)
        path = self._course.folder("feedback", lesson, student) / f"{name}.html"
        feedback.write(self._course.folder("submitted", lesson, student), path, page)
        return page, resources


class ReleaseExporter(NotebookExporter):
    """For `nbgrader generate_assignment`: finishes the students' copy, or refuses to make it."""

    def __init__(self, **kwargs: Any) -> None:
        """This runs before nbgrader deletes the last release."""
        super().__init__(**kwargs)
        converter: Any = self.parent
        self._course = Course(converter.coursedir, self.config)
        try:
            for path in chain(*converter.assignments.values()):
                names = converter.init_single_notebook_resources(path)["nbgrader"]
                release.refuse_if_faulty(self._course, names["assignment"], names["notebook"])
        except UserError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> Any:
        output, resources = super().from_notebook_node(nb, resources, **options)
        release.finish(notebook := nbformat.reads(output, as_version=4), self._course.root)
        return nbformat.writes(notebook) + "\n", resources


class CsvExport(ExportPlugin):
    """Writes the CSV for `nbgrader export`."""

    def export(self, gradebook: Gradebook) -> None:
        path = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", path)
        course = migrated(Course(self.parent.coursedir, self.config))
        records = Records(course, gradebook)
        write_csv(path, course, records, [*map(str, self.assignment)], [*map(str, self.student)])
        gradebook.db.commit()  # late penalties were brought up to date
