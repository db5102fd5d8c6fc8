"""The `stratkit` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import gc
import io
import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from stratkit import __version__
from stratkit.errors import UserError, require_course_extra

UPDATE = "bring in newer lessons; your work is carried over, and the old files are kept"


def start(args: argparse.Namespace) -> int:
    from stratkit import workspace

    root = args.folder or workspace.default_folder()
    launch = not args.no_launch and not workspace.in_jupyters_terminal()
    if launch:
        require_course_extra("jupyterlab")
    print(*workspace.prepare(root, args.solutions, args.update).report(), sep="\n")
    return workspace.launch(root) if launch else 0


def check(args: argparse.Namespace) -> int:
    from stratkit.grading import check

    return 0 if check.check(args.path) else 1


def _require_nbgrader() -> None:
    require_course_extra("nbgrader", "latex2mathml", "mdit_py_plugins")
    # jsonschema would spend a second building this optional parser, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def teach(args: argparse.Namespace) -> int:
    _require_nbgrader()
    from stratkit.grading import teach

    folder = teach.teach(args.folder, args.lessons, args.update, args.install_from)
    print(*folder.report(), sep="\n")
    if args.update and (absent := teach.absent_lessons(args.folder)):
        print(f"Not in this course: {', '.join(absent)}. Add any with --lessons.")
    print(f"Students' copies are in {args.folder / 'release'}. Next: {args.folder / 'guide.md'}")
    return 0


def new(args: argparse.Namespace) -> int:
    _require_nbgrader()
    from stratkit.grading import homework

    notebook, declarations, release = map(os.path.relpath, homework.new(Path.cwd(), args.name))
    print(f"Edit {notebook} and {declarations}.")
    print(f"After each change: nbgrader generate_assignment {args.name} --force")
    print(f"Students get the notebook in {release}.")
    return 0


def grade(args: argparse.Namespace) -> int:
    if args.jobs is not None and args.jobs < 1:
        raise UserError(f"--jobs must be at least 1; got {args.jobs}")
    _require_nbgrader()
    from stratkit.grading.running.launcher import Launcher

    gc.set_threshold(50_000)  # importing makes many objects, and little garbage
    with closing(Launcher()) as launcher:  # it loads its libraries while we load nbgrader
        from stratkit.grading import batch

        report = batch.grade(
            Path.cwd(),
            args.lesson,
            download=args.download,
            jobs=args.jobs,
            force=args.force,
            sheet=args.sheet,
            column=args.column,
            mark_files=args.marks,
            platform=args.platform,
            launcher=launcher,
        )
    return 1 if report.attention or report.merged.leaves_unmarked else 0


def mark(args: argparse.Namespace) -> int:
    if args.split < 1:
        raise UserError(f"--split must be at least 1; got {args.split}")
    _require_nbgrader()
    from stratkit.grading.reports import marking

    print(*marking.mark(Path.cwd(), args.lesson, args.split), sep="\n")
    return 0


def gradescope(args: argparse.Namespace) -> int:
    _require_nbgrader()
    from stratkit.grading.gradescope import packing

    print(*packing.pack(Path.cwd(), args.lesson), sep="\n")
    return 0


def exam(args: argparse.Namespace) -> int:
    _require_nbgrader()
    from stratkit import materials
    from stratkit.grading import exams
    from stratkit.grading.course import choose_lesson
    from stratkit.grading.migration import open_course

    course = open_course(Path.cwd())
    lessons = sorted({choose_lesson(name, materials.lesson_names()) for name in args.lessons})
    lines = exams.write(
        Path(), args.name, lessons, args.problems, args.versions, course.secret_seed()
    )
    print(*lines, sep="\n")
    return 0


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="stratkit", description="A Jupyter course on strategic classification."
    )
    top.add_argument("--version", action="version", version=f"stratkit {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("start", help="copy the lessons to a folder and open JupyterLab")
    command.set_defaults(run=start)
    command.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        nargs="?",
        help="your work folder (default: the one you are in, or else stratkit-lessons)",
    )
    command.add_argument("--update", action="store_true", help=UPDATE)
    command.add_argument("--solutions", action="store_true", help="add the worked solutions")
    command.add_argument("--no-launch", action="store_true", help="only copy the files")

    command = commands.add_parser("check", help="score a notebook or a work folder")
    command.set_defaults(run=check)
    command.add_argument("path", metavar="PATH", type=Path, help="a notebook, or a folder of them")

    command = commands.add_parser("teach", help="make an nbgrader course folder")
    command.set_defaults(run=teach)
    command.add_argument("folder", metavar="DIR", type=Path, help="new, or a course to add to")
    command.add_argument("--update", action="store_true", help=UPDATE)
    command.add_argument(
        "--install-from",
        metavar="ADDRESS",
        help="begin each lesson with a cell that installs this version from a wheel or a git URL",
    )
    command.add_argument(
        "--lessons", nargs="+", default=[], metavar="LESSON", help="names or numbers (default: all)"
    )

    command = commands.add_parser("new", help="in a course folder, start a homework of your own")
    command.set_defaults(run=new)
    command.add_argument("name", metavar="NAME", help="such as hw1")

    command = commands.add_parser("grade", help="in a course folder, grade a lesson")
    command.set_defaults(run=grade)
    command.add_argument("lesson", metavar="LESSON", help="its name or number")
    command.add_argument(
        "--from",
        dest="download",
        metavar="ZIP_OR_FOLDER",
        type=Path,
        help="first copy a learning platform's download, or a folder, into submitted/",
    )
    command.add_argument(
        "--sheet",
        metavar="CSV",
        type=Path,
        help="Canvas's gradebook export or Moodle's grading worksheet, to fill in under returns/",
    )
    command.add_argument(
        "--platform",
        metavar="NAME",
        default="",
        help="canvas, moodle, gradescope, blackboard, brightspace, ilias or plain (remembered)",
    )
    command.add_argument(
        "--column", metavar="TITLE", default="", help="the sheet's column for this lesson"
    )
    command.add_argument(
        "--marks",
        metavar="FILE",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        help="files saved from marking pages, or a folder of them",
    )
    command.add_argument(
        "--jobs", metavar="N", type=int, help="students at a time (default: one per core, up to 8)"
    )
    command.add_argument("--force", action="store_true", help="grade unchanged work again too")

    command = commands.add_parser("mark", help="in a course folder, write pages for marking")
    command.set_defaults(run=mark)
    command.add_argument("lesson", metavar="LESSON", help="its name or number")
    command.add_argument(
        "--split", metavar="N", type=int, default=1, help="how many markers (default: 1)"
    )

    command = commands.add_parser("gradescope", help="in a course folder, write an autograder zip")
    command.set_defaults(run=gradescope)
    command.add_argument("lesson", metavar="LESSON", help="its name or number")

    command = commands.add_parser("exam", help="in a course folder, write printable exam papers")
    command.set_defaults(run=exam)
    command.add_argument("name", metavar="NAME", help="its title, and its folder under exams/")
    command.add_argument(
        "--lessons", nargs="+", default=[], metavar="LESSON", help="two short problems from each"
    )
    command.add_argument(
        "--problems",
        nargs="+",
        default=[],
        metavar="NAME",
        help="written problems from problems/NAME.md, or seeded ones as LESSON/NAME",
    )
    command.add_argument(
        "--versions", metavar="N", type=int, default=4, help="how many papers (default: 4)"
    )
    return top


def main(argv: Sequence[str] | None = None) -> int:
    args = parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows, a redirected one lacks most letters
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return args.run(args)
    except (UserError, OSError, sqlite3.Error) as error:
        print(f"stratkit: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
