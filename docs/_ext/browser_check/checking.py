"""Judge one answer by the grader's rule, so that the page's score is the notebook's.

The cells run from the top, and the answer is checked where it stands. If it falls short there, the
rest of the cells run, and the function of that name is tried once more. If any of that may go
otherwise in a notebook, there is no verdict.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from browser_check import absent, integers
from browser_check.notebook import IMPORT_SECONDS, Allow, Cell, Notebook, Ran
from browser_check.undecided import Undecided, screen_error
from stratkit.checker import Exercise, advice, calling, judging, panel
from stratkit.checker.judging import Verdict
from stratkit.checker.score_sheet import title_of
from stratkit.exercises.catalog import exercises_of

Checks = list[tuple[bool, float]]  # whether each is of the edge cases, and its points

ON_A_PAGE = {  # the checker's words for a notebook, and for a page
    "run that cell, then run this one again": "and check again",
    "in your own cell; if it is from an earlier cell, run that cell": "in your own code",
    " from the notebook, but ": " from outside your function, but ",
}
FROM_BELOW = (
    "This passes only after the code below it has run. It earns its points, but move up what it "
    "needs, or a notebook's own check will fail."
)


class Result(NamedTuple):
    outcome: str
    points: float
    html: str


class TimedKey(judging.AnswerKey):
    """Only the answer's own time counts against its limit, and not the reference's."""

    def __init__(self, exercise: Exercise, edges: bool, allow: Allow) -> None:
        super().__init__(exercise, edges=edges)
        self._allow = allow

    def call(self, answer: Callable[..., Any], watch: bool = True) -> list[calling.Result]:
        exercise, cases = self.exercise, integers.widen_all(self.cases)
        self._allow(exercise.seconds, exercise.name)
        results = [calling.call_answer(exercise, answer, case, watch=watch) for case in cases]
        self._allow(IMPORT_SECONDS, "")
        for result in results:
            if result.kind == "error":
                screen_error(exercise.name, result.value)
        return results


Keys = list[tuple[TimedKey, float]]  # each with its points


def check(
    lesson: str, name: str, cells: list[dict], checks: Checks, allow: Allow
) -> dict[str, Any]:
    """The page's verdict. `ran` names the answers that were run, and on which it so depends.

    `restart` asks for a fresh Python for the next check.
    """
    allow(IMPORT_SECONDS, "")
    exercise, notebook = exercises_of(lesson)[name], Notebook(allow)
    keys = [(TimedKey(exercise, edges, allow), worth) for edges, worth in checks]
    try:
        # What a cell sets here must not outlast the check.
        with np.errstate(), np.printoptions(), warnings.catch_warnings():
            result, printed = _run_and_judge(notebook, [Cell(**cell) for cell in cells], keys)
        reply = result._asdict() | {"printed": printed}
    except Undecided as why:
        reply = {"undecided": str(why)}
    return reply | {"ran": notebook.answers_run, "restart": notebook.may_have_changed_a_library}


def _run_and_judge(notebook: Notebook, program: list[Cell], keys: Keys) -> tuple[Result, str]:
    """The result, and what the answer's own cell printed."""
    exercise = keys[0][0].exercise
    place = [cell.answer for cell in program].index(exercise.name)
    above, own, below = program[:place], program[place], program[place + 1 :]

    errors_above = "".join(_error_panel(cell, notebook.run(cell)) for cell in above)
    ran = notebook.run(own)
    result = _judge(exercise, notebook, keys)
    if result.outcome != "correct" and not absent.wanted:
        for cell in below:
            notebook.run(cell)
        if (at_the_end := _judge(exercise, notebook, keys)).points > result.points:
            result = at_the_end._replace(html=at_the_end.html + _note(FROM_BELOW))

    html = _error_panel(own, ran) + result.html
    if result.outcome == "crashed":  # which an error above may explain
        html += errors_above
    return result._replace(html=html), ran.printed


def _judge(exercise: Exercise, notebook: Notebook, keys: Keys) -> Result:
    """Take the function that now has the exercise's name through its checks."""
    answer = notebook.names.get(exercise.name)
    if not callable(answer):
        missing = Verdict("crashed", f"Your code must define the function `{exercise.name}`.")
        return Result("crashed", 0, _panel(exercise.title, missing))
    points, html = 0.0, ""
    for key, worth in keys:
        verdict = judging.check([key], answer)
        points += verdict.points(worth)
        html += _panel(title_of(exercise, key.edges), verdict, exercise)
        if verdict.outcome != "correct":
            break  # the edge cases count only together with the ordinary ones
    return Result(verdict.outcome, points, html)


def _error_panel(cell: Cell, ran: Ran) -> str:
    if not ran.error:
        return ""
    verdict = Verdict("crashed", f"{ran.error}\n{advice.on_error(ran.error)}", line=ran.line)
    return _panel(f"your code for {cell.answer}" if cell.answer else "the lesson's code", verdict)


def _panel(title: str, verdict: Verdict, exercise: Exercise | None = None) -> str:
    """The notebook's panel, less the hints, which the page has."""
    html = panel.as_html(title, verdict, exercise and replace(exercise, hints=()))
    for theirs, ours in ON_A_PAGE.items():
        html = html.replace(theirs, ours)
    return html


def _note(text: str) -> str:
    return f'<p class="aside">{panel.prose(text)}</p>'
