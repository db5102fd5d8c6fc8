"""A course that grades in a moment, and the means to interrupt it."""

import itertools
import json
import os
import shutil
from contextlib import closing, contextmanager
from types import SimpleNamespace
from unittest import mock

from stratkit import materials
from stratkit.grading.course import CONFIG
from stratkit.grading.grader import Grader
from stratkit.grading.migration import open_course
from stratkit.grading.release import generate
from stratkit.grading.running.launcher import Launcher
from tests.grading.drafts import Draft, cell, graded_cell

CODE_POINTS = 2
SOLUTION = "### BEGIN SOLUTION\n{}\n### END SOLUTION"


def make_course(root, *lessons):
    (root / "source").mkdir(parents=True)
    shutil.copy(materials.COURSE / CONFIG, root)
    for lesson in lessons:
        set_homework(root, lesson, essay_points=2)
    return root


def set_homework(root, lesson, essay_points, with_code=True):
    """Write the source, with one function and one essay, and release it."""
    essay = graded_cell("essay", SOLUTION.format("Because."), essay_points, answer=True)
    essay = cell(essay["source"], "markdown") | {"id": "essay", "metadata": essay["metadata"]}
    code = [
        graded_cell("one", SOLUTION.format("def one(): return 1"), answer=True),
        graded_cell("one-test", "assert one() == 1", CODE_POINTS),
    ]
    cells = [*(code if with_code else []), cell("Why?", "markdown") | {"id": "why"}, essay]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
    (path := materials.notebook(root / "source", lesson)).parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}), "utf-8")
    generate(open_course(root), lesson)


def answer(root, lesson, essay, is_right=True):
    draft = Draft(materials.notebook(root / "release", lesson))
    return bytes(draft.write("one", f"def one(): return {int(is_right)}").write("essay", essay))


@contextmanager
def grading_with(launcher):
    """Every run of `grade` shares one warm process, and leaves its garbage to be collected."""
    shared = SimpleNamespace(start=launcher.start, close=lambda: None)
    with mock.patch.object(Grader, "launcher", lambda *_: shared), mock.patch("gc.freeze"):
        yield


@contextmanager
def one_launcher():
    with closing(Launcher([])) as launcher, grading_with(launcher):
        yield


class Killed(BaseException):
    pass


@contextmanager
def killed_before_rename(number, root):
    """From that rename in the course on, nothing in it is moved or removed, as after kill -9."""
    renames, is_dead = itertools.count(), False

    def mortal(function, counts):
        def call(path, *more, **options):
            nonlocal is_dead
            if os.fspath(path).startswith(str(root)):
                is_dead = is_dead or (counts and next(renames) == number)
                if is_dead:
                    raise Killed
            return function(path, *more, **options)

        return call

    with (
        mock.patch("os.rename", mortal(os.rename, True)),
        mock.patch("os.replace", mortal(os.replace, True)),
        mock.patch("os.unlink", mortal(os.unlink, False)),
        mock.patch("shutil.rmtree", mortal(shutil.rmtree, False)),
    ):
        yield
