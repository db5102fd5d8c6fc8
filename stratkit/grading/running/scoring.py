"""Turn what a notebook did into points, and say when a person should decide instead."""

import re
from typing import NamedTuple

from stratkit.checker.judging import VISIBLE_SEED, Outcome, Verdict, all_rounds
from stratkit.checker.score_sheet import Call, Item
from stratkit.errors import UserError
from stratkit.grading.intake.work import Work
from stratkit.grading.lesson import Lesson
from stratkit.grading.running.launcher import Launcher
from stratkit.grading.running.program import Ran
from stratkit.grading.running.sitting import CORRECT, Keys, Sitting

FAILED_IN_SECRET = "Your function passes the notebook's own check, but fails on other inputs."
ON_HIDDEN_DATA = "On the hidden data, your answer earns {:.0%} of the points."
FAILED_HIDDEN_TEST = "Your answer passes the tests that you can see, but not the hidden ones."
PASSED_WHEN_SAVED = "it passed in the saved notebook, but not when the notebook is run from the top"
LACKING_IN_SECRET = "on a secret case, the code needs a package or something that is withheld"
STOPPED_EARLY = "the cell that defines {} stopped early ({})"
CHECK_FAILED = "the check itself failed on this answer ({})"
OVER_A_LIMIT = "training passed the grader's limit on time or memory"
NO_RESULT_IN_SECRET = "on the hidden data, training failed or passed the limit on time or memory"
EARNING = ("correct", "partly correct")
STUDENTS_OWN = ("SyntaxError", "IndentationError", "TabError", "NotImplementedError")
IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")
WITHHELD = ("PermissionError", "EOFError", "urllib.error.URLError")  # files, keyboard and network


class Mark(NamedTuple):
    """What a test cell earned: None if there is a `doubt`. `secret` is for staff alone."""

    score: float | None
    verdict: Verdict
    secret: Verdict | None = None
    doubt: str = ""


class Scored(NamedTuple):
    marks: dict[str, Mark]  # by grade id
    ran: dict[int, Ran]  # by the position of the student's cell


class Scorer:
    """Scores any number of notebooks for one lesson, from any number of threads."""

    def __init__(self, lesson: Lesson, secret_seed: str | None = None) -> None:
        self.lesson = lesson
        try:
            for homework in lesson.homework.values():
                homework.try_out(secret_seed or "another seed")
        except ValueError as error:
            raise UserError(str(error)) from None
        self._visible = self._keys(VISIBLE_SEED)
        self._secret = self._keys(secret_seed) if secret_seed else {}

    def _keys(self, seed: str) -> Keys:
        exercises = self.lesson.exercises.items()
        return {(name, k.edges): k for name, each in exercises for k in all_rounds(each, seed)}

    def score(self, work: Work, launcher: Launcher) -> Scored:
        items = [item for item in self.lesson.items.values() if not item.by_hand]
        sitting = Sitting(work, launcher, self._visible, self._secret)
        has_hidden = any(item.name in self.lesson.hidden for item in items)
        marker = _Marker(work, sitting, sitting.with_hidden_tests() if has_hidden else {})
        return Scored({item.name: marker.mark(item) for item in items}, marker.own)


class _Marker:
    def __init__(self, work: Work, sitting: Sitting, hidden: dict[str, Ran]) -> None:
        self._work, self._sitting, self._hidden = work, sitting, hidden
        self._saved = work.passed_when_saved()
        steps = sitting.ran.items()
        self.own = {step.position: ran for step, ran in steps if step.position is not None}
        self._set_up = next((ran for step, ran in steps if step.is_set_up), Ran())
        self._tests = {step.name: ran for step, ran in steps}

    def mark(self, item: Item) -> Mark:
        for call in [*item.calls, *self._sitting.calls_from(item.name)]:
            if failure := self._failure(call):
                is_alone = len(item.calls) == 1 and not item.tests
                score = failure.verdict.points(item.points) if is_alone else 0.0
                return failure._replace(score=None if failure.doubt else score)
        return self._own_tests(item) if item.tests else Mark(item.points, CORRECT)

    def _own_tests(self, item: Item) -> Mark:
        """The hidden tests give the score, and the visible ones the words."""
        ran = self._tests.get(item.name, Ran())
        _, visible = self._tested(item, ran)
        whole = self._hidden[item.name] if item.name in self._work.lesson.hidden else ran
        score, verdict = self._tested(item, whole)
        if verdict == CORRECT:
            return Mark(score, verdict)
        if visible == CORRECT:
            outcome: Outcome = "partly correct" if score else "wrong"
            return Mark(score, Verdict(outcome, FAILED_HIDDEN_TEST, share=verdict.share), verdict)
        doubt = self._lacking(ran.error) or self._passed_test(item, ran)
        return Mark(None if doubt else score, visible, None if whole is ran else verdict, doubt)

    def _failure(self, call: Call) -> Mark | None:
        """None if any candidate passes. Otherwise the first explains, as it did in the notebook."""
        has_credit = bool(self._work.lesson.exercises[call.exercise].credit)
        attempts, failures = self._sitting.attempts(call), []
        any_earns = any(each.visible[call.edges].outcome in EARNING for each in attempts)
        for attempt in attempts:
            verdict = attempt.visible[call.edges]
            # A model that earns nothing on the practice data may still earn on the hidden data.
            if verdict.outcome not in EARNING and (any_earns or not verdict.is_credited):
                failures.append(Mark(0.0, verdict))
                continue
            secret = self._sitting.in_secret(attempt, call.edges)
            if secret.outcome == "correct":
                return None
            if has_credit:  # no second function gets a try at that data
                return self._on_hidden_data(call, verdict, secret)
            failures.append(Mark(0.0, _without_cases(secret), secret))
        mark = failures[0] if failures else Mark(0.0, Verdict("not attempted"))
        for failure in failures:
            if unjudged := (failure.secret or failure.verdict).unjudged:
                return mark._replace(doubt=CHECK_FAILED.format(unjudged))
        if has_credit and mark.verdict.reason.startswith("Your code was stopped"):
            return mark._replace(doubt=OVER_A_LIMIT)
        return self._with_doubt(call, mark)

    def _on_hidden_data(self, call: Call, practice: Verdict, secret: Verdict) -> Mark:
        """For a model that worked on the practice data, and is short of full marks."""
        if not secret.is_credited:
            doubt = CHECK_FAILED.format(secret.unjudged) if secret.unjudged else NO_RESULT_IN_SECRET
            return Mark(0.0, _without_cases(secret), secret, doubt)
        has_secret_cases = secret is not practice
        reason = ON_HIDDEN_DATA.format(secret.share) if has_secret_cases else practice.reason
        is_changed = practice.outcome not in EARNING and call[:2] in self._saved
        doubt = PASSED_WHEN_SAVED if is_changed else ""
        return Mark(0.0, secret._replace(reason=reason), doubt=doubt)

    def _with_doubt(self, call: Call, mark: Mark) -> Mark:
        """Say if the failure may come from how the notebook was run here."""
        if error := self._set_up.error:  # so no check was heard, and imports may be missing
            return mark._replace(doubt=f"the set-up cell failed ({_first_line(error)})")
        if mark.secret:
            is_lacking = mark.secret.reason.startswith(IMPORT_ERRORS + WITHHELD)
            return mark._replace(doubt=LACKING_IN_SECRET if is_lacking else "")
        doubt = self._lacking(mark.verdict.reason)
        cells = [self.own[i] for i in self._work.defining(call.function) if i in self.own]
        error = cells[-1].error if cells else ""  # of the cell that defines the function
        if error and mark.verdict.outcome == "not attempted":
            mark = Mark(0.0, Verdict("crashed", error))
            if not error.startswith(STUDENTS_OWN):
                doubt = STOPPED_EARLY.format(call.function, _first_line(error))
        elif error.startswith(IMPORT_ERRORS + WITHHELD):
            doubt = self._lacking(error)
        if not doubt and call[:2] in self._saved:
            doubt = f"{PASSED_WHEN_SAVED} ({_first_line(mark.verdict.reason) or 'not defined'})"
        return mark._replace(doubt=doubt)

    def _tested(self, item: Item, ran: Ran) -> tuple[float, Verdict]:
        """As in nbgrader: no points for an error or stderr, and a last number is partial credit."""
        noise = self._work.lesson.noise
        if ran.error.startswith("NotImplementedError"):
            return 0.0, Verdict("not attempted")
        if ran.error or (ran.stderr and not (noise and re.search(noise, ran.stderr))):
            return 0.0, Verdict("wrong", ran.error or ran.stderr[-1000:])
        if ran.credit is None or ran.credit >= item.points:
            return item.points, CORRECT
        if ran.credit == 0:
            return 0.0, Verdict("wrong", "Your answer passes no part of this test.")
        reason = "Your answer passes only part of this test."
        return ran.credit, Verdict("partly correct", reason, share=ran.credit / item.points)

    def _lacking(self, error: str) -> str:
        """A doubt, if the error may come from an import or a cell that failed only here."""
        others = [ran.error for ran in self._sitting.ran.values() if error.startswith("NameError")]
        for each in [error, *others]:
            if each.startswith(IMPORT_ERRORS):
                return f"an import failed ({_first_line(each)})"
            if each.startswith(WITHHELD):
                return f"the code needs something that the grader withholds ({_first_line(each)})"
        if any(each.startswith("Stopped") for each in others):
            return f"a cell that hung or ended Python was left out ({_first_line(error)})"
        return ""

    def _passed_test(self, item: Item, ran: Ran) -> str:
        work = self._work
        saved = work.cells[work.place[item.name]] if item.name in work.place else None
        is_intact = saved and saved.source == work.lesson.graded[item.name].source
        passed = saved and is_intact and saved.ran_well and ran.error
        return f"{PASSED_WHEN_SAVED} ({_first_line(ran.error)})" if passed else ""


def _without_cases(verdict: Verdict) -> Verdict:
    """Keep only words that the course wrote; all else could carry a secret case."""
    outcome: Outcome = "crashed" if verdict.outcome == "crashed" else "wrong"
    return Verdict(outcome, FAILED_IN_SECRET, verdict.mistake, verdict.diagnosis)


def _first_line(text: str) -> str:
    return text.partition("\n")[0][:200]
