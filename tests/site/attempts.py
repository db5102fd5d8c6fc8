"""Right and wrong answers to every exercise, as the requests that a page sends to Python."""

import ast
import inspect
import textwrap
from typing import NamedTuple

from stratkit import materials
from stratkit.checker import judging
from stratkit.checker.names import names_in
from stratkit.exercises.catalog import exercises_of
from tests.lessons.notebooks import cells, worked_answers


def worked(lesson):
    """The source of each worked answer, and of the written one, by grade id."""
    solved = (cell for cell in cells(lesson) if cell["nbgrader"].get("solution"))
    return {cell["nbgrader"]["grade_id"]: cell["source"] for cell in solved}


def request(lesson, name, answers):
    """For a check of one exercise, on a page where these answers are typed in."""
    code, points = [], {}
    for cell in cells(lesson, materials.LESSONS):
        grading = cell["nbgrader"]
        points[grading.get("grade_id")] = grading.get("points")
        answer = grading["grade_id"] if grading.get("solution") else ""
        if cell["cell_type"] == "code":
            source = answers.get(answer, cell["source"])
            is_stub = bool(answer) and source.strip() == cell["source"].strip()
            code.append({"source": source, "answer": answer, "is_stub": is_stub})
    ids = {False: f"{name}-check", True: f"{name}-edges"}
    checks = [(edges, points[grade_id]) for edges, grade_id in ids.items() if grade_id in points]
    return {"lesson": lesson, "name": name, "cells": code, "checks": checks}


def as_typed(function, name):
    """A function as a reader would type it: renamed, and below all that it uses of its module."""
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    definition.name, definition.decorator_list = name, []
    kept = [ast.unparse(definition)]
    for statement in reversed(ast.parse(inspect.getsource(inspect.getmodule(function))).body):
        if hasattr(statement, "decorator_list") and "mistake" in ast.unparse(statement):
            statement.decorator_list = []
        source = ast.unparse(statement)
        if names_in(source).bound & names_in("\n".join(kept)).used:
            kept.insert(0, source)
    return "\n".join(kept)


def known_mistakes(exercise):
    """The source of each that is written as a function of its own."""
    return [
        as_typed(f, exercise.name)
        for mistake in exercise.mistakes
        if inspect.isfunction(f := mistake.implementation) and f.__qualname__.isidentifier()
    ]


def mistaken(lesson, exercise):
    """A wrong answer and its verdict in a notebook: a known mistake, if one stands by itself."""
    for source in known_mistakes(exercise):
        verdict = in_a_notebook(lesson, exercise, source)
        if verdict.diagnosis and verdict.outcome == "wrong" and "scipy" not in source:
            return source, verdict
    source = f"def {exercise.name}(*inputs, **more):\n    return -12345.0"
    return source, in_a_notebook(lesson, exercise, source)


def in_a_notebook(lesson, exercise, source, edges=False):
    names = dict(worked_answers(lesson))
    exec(source, names)
    keys = judging.rounds(exercise, [judging.VISIBLE_SEED], edges)
    return judging.check(keys, names[exercise.name])


class Attempts(NamedTuple):
    right: dict
    wrong: dict
    verdict: judging.Verdict  # of the wrong one, in a notebook


def attempts_at(lesson, name):
    """Two requests for one exercise, on a page where those above it are worked."""
    exercise, solved = exercises_of(lesson)[name], worked(lesson)
    above = {each.name: solved[each.name] for each in exercise.earlier}
    wrong, verdict = mistaken(lesson, exercise)
    right = request(lesson, name, above | {name: solved[name]})
    return Attempts(right, request(lesson, name, above | {name: wrong}), verdict)
