"""Pages whose sources lie outside docs/. Sphinx reads them where they are, so none is copied."""

import os
from collections.abc import Iterable
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.project import Project
from sphinx.util.matching import Matcher

from course_site.assets import PACKAGE, packed_files
from stratkit import materials

KIT = [
    path
    for pattern in ("*.md", "notes/*.md", "project/*.md")
    for path in materials.COURSE.glob(pattern)
]
OUTSIDE = {
    f"lessons/{lesson}": materials.notebook(materials.SOLUTIONS, lesson)
    for lesson in materials.lesson_names()
} | {
    f"course/{path.relative_to(materials.COURSE).with_suffix('').as_posix()}": path for path in KIT
}


class CourseProject(Project):
    """docs/ and the files in OUTSIDE. Links between them are relative paths, as in a checkout."""

    def discover(
        self, exclude_paths: Iterable[str] = (), include_paths: Iterable[str] = ("**",)
    ) -> set[str]:
        super().discover(exclude_paths, include_paths)
        excluded = Matcher(exclude_paths)
        self.docnames.update(name for name in OUTSIDE if not excluded(name))
        return self.docnames

    def doc2path(self, docname: str, absolute: bool) -> Path:
        if docname not in OUTSIDE:
            return super().doc2path(docname, absolute)
        path = OUTSIDE[docname]
        return path if absolute else Path(os.path.relpath(path, self.srcdir))

    def path2doc(self, filename: str | os.PathLike[str]) -> str | None:
        names = {path.resolve(): name for name, path in OUTSIDE.items()}
        return names.get(Path(self.srcdir, filename).resolve()) or super().path2doc(filename)


def mount(app: Sphinx) -> None:
    app.project = app.env.project = CourseProject(app.srcdir, app.config.source_suffix)


def depend_on_package(app: Sphinx, docname: str, source: list[str]) -> None:
    """Any change to the package may change a lesson's figures, hints, outputs or checks."""
    if docname.startswith("lessons/"):
        for path in {*PACKAGE.rglob("*.py"), *packed_files().values()}:
            app.env.note_dependency(path)


def withhold_notes(app: Sphinx, docname: str, source: list[str]) -> None:
    """The teaching notes hold answers and rubrics. Their titles stay, so that links to them do."""
    if docname.startswith("course/notes/") and not app.config.show_solutions:
        title = source[0].partition("\n")[0]
        source[0] = f"{title}\n\nThis site leaves out the solutions, and with them these notes.\n"


def spread_lessons(app: Sphinx, env: object, docnames: list[str]) -> None:
    """Parallel workers take runs of neighboring pages, so put the slow ones far apart."""
    lessons = len(materials.lesson_names())
    docnames[:] = [name for start in range(lessons) for name in docnames[start::lessons]]
