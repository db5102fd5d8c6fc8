"""Grade one folder of work. This needs no course, no gradebook and no nbgrader."""

import hashlib
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from stratkit.grading.intake import uploads
from stratkit.grading.intake.finding import NOT_WORK, find_work
from stratkit.grading.intake.work import Work
from stratkit.grading.lesson import Lesson
from stratkit.grading.limits import NeedsAttention
from stratkit.grading.running.launcher import Launcher
from stratkit.grading.running.program import Ran
from stratkit.grading.running.scoring import Mark, Scorer


class Graded(NamedTuple):
    """What came of one submission. `attention` is the cause of any doubt.

    If the work could not be read or run, there are no marks.
    """

    work: Work | None
    marks: dict[str, Mark]
    ran: dict[int, Ran]
    notes: list[str]
    attention: str = ""
    try_again: bool = False  # the cause may lie with the machine, and not with the files
    unread: str = ""  # the digest of what was handed in, if no work was found in it


def grade_folder(lesson: Lesson, folder: Path, seed: str, private: Iterable[Path] = ()) -> Graded:
    """`private` lists the folders that the student's code must not read."""
    with closing(Launcher(lesson.warm_up, private)) as launcher:
        return grade_with(Scorer(lesson, seed), folder, launcher)


def grade_with(scorer: Scorer, folder: Path, launcher: Launcher) -> Graded:
    """Whatever goes wrong is reported, so that the rest of a class is still graded."""
    work, notes = None, list[str]()
    try:
        work, notes = find_work(scorer.lesson, folder)
        marks, ran = scorer.score(work, launcher) if work.cells else ({}, {})
    except Exception as error:
        expected = isinstance(error, NeedsAttention | OSError)
        # The message of an unforeseen error could quote a secret case, and students see the cause.
        cause = str(error) if expected else f"{type(error).__name__} in the grader"
        try_again = work is not None or isinstance(error, OSError)
        handed_in = [file for file in uploads.in_folder(folder) if file.path.name not in NOT_WORK]
        return Graded(work, {}, {}, notes, cause, try_again, uploads.digest(handed_in))
    doubts: dict[str, str] = {}
    for name, mark in marks.items():
        if (item := scorer.lesson.items[name]).points > 0:
            doubts.setdefault(mark.doubt, item.title)
    attention = "; ".join(f"{title}: {doubt}" for doubt, title in doubts.items() if doubt)
    # A missing package can be installed, and then the next run should try again.
    return Graded(work, marks, ran, notes, attention, "Error: No module" in attention)


def digest(*parts: str | bytes) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return whole.hexdigest()[:32]
