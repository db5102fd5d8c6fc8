"""Run one notebook, and judge the answers in it. Only this process knows the expected results."""

import math
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from stratkit.checker.judging import AnswerKey, Verdict
from stratkit.checker.score_sheet import Call
from stratkit.grading import limits
from stratkit.grading.intake.work import Work
from stratkit.grading.limits import NeedsAttention
from stratkit.grading.running.launcher import Launcher
from stratkit.grading.running.program import Ran, Step, program
from stratkit.grading.running.sandbox import Answer, Check, Sandbox, Stopped, sandbox

CORRECT = Verdict("correct")
# Judging runs the reference with the process's stdout and warning filters swapped out.
JUDGING = threading.Lock()
Keys = Mapping[tuple[str, bool], AnswerKey]  # by exercise, and whether of the edge cases
Verdicts = tuple[Verdict, Verdict]  # by `edges`: on the ordinary cases, and on the edge cases too
T = TypeVar("T")


@dataclass(eq=False)
class Attempt:
    """A function that was given to a check, or was found at the notebook's end."""

    call: Call  # names a function only if it was found at the end
    cell: str  # the grade id of the instructor's cell that made the check, if one did
    answer: Answer
    visible: Verdicts
    secret: dict[bool, Verdict] = field(default_factory=dict)  # by `edges`, once it is known


class Sitting:
    """Runs the work. `ran` has what came of each step, and `attempts` what a check may score."""

    def __init__(self, work: Work, launcher: Launcher, visible: Keys, secret: Keys) -> None:
        self._work, self._launcher, self._visible, self._secret = work, launcher, visible, secret
        self._fatal: dict[object, str] = {}  # what hung or killed a process; never run again
        self._passed: set[tuple[int, AnswerKey]] = set()  # in the present process
        self._steps = list(program(work))
        self.ran: dict[Step, Ran] = {}
        self._attempts: list[Attempt] = []  # every check in turn, then the notebook's end
        self._until_it_survives(self._top_to_bottom)

    def attempts(self, call: Call) -> list[Attempt]:
        """The last of this very check, the exercise's last check, and the notebook's end."""
        every = [each for each in self._attempts if each.call.exercise == call.exercise]
        tried = [each for each in every if each.visible[False].outcome != "not attempted"]
        at_end = [each for each in tried if each.call.function]
        checks = [each for each in tried if not each.call.function]
        alike = [each for each in checks if each.call.edges == call.edges]
        return list(dict.fromkeys(alike[-1:] + checks[-1:] + at_end)) or every[-1:]

    def calls_from(self, cell: str) -> list[Call]:
        """The checks that a test cell made, even from a loop or a function."""
        calls = (each.call for each in self._attempts if each.cell == cell)
        return [call._replace(function=call.exercise) for call in calls]

    def in_secret(self, attempt: Attempt, edges: bool) -> Verdict:
        if not self._secret:
            return attempt.visible[edges]
        if edges not in attempt.secret:
            attempt.secret[edges] = self._until_it_survives(partial(self._alone, attempt, edges))
        return attempt.secret[edges]

    def with_hidden_tests(self) -> dict[str, Ran]:
        """By grade id, from a run of its own, whose output no student is shown."""
        hidden = self._work.lesson.hidden
        steps = [step._replace(source=hidden.get(step.name, step.source)) for step in self._steps]
        return self._until_it_survives(lambda box: {s.name: self._cell(box, s) for s in steps})

    def _top_to_bottom(self, box: Sandbox) -> None:
        """All text that a student may be shown is made here, before any secret case is sent."""
        self.ran, self._attempts = {}, []
        for step in self._steps:
            self.ran[step] = self._cell(box, step, partial(self._at_a_check, box, step))
        calls = [call for item in self._work.lesson.items.values() for call in item.calls]
        for call in {call.exercise: call for call in calls}.values():
            if found := self._guarded(call, box.find, call.exercise, call.function):
                self._at_the_end(box, call, found)
        fatal = dict(self._fatal)
        with suppress(Stopped):  # whatever is left is taken singly, by `in_secret`
            for call in calls if self._secret else []:
                self._secret_in_passing(box, call)
        self._fatal = fatal  # a failure this far from its check proves nothing

    def _at_a_check(self, box: Sandbox, step: Step, check: Check) -> None:
        exercise, edges, answer = check
        visible = self._rounds(box, answer, exercise, self._visible)
        self._attempts.append(Attempt(Call(exercise, edges, ""), step.name, answer, visible))

    def _at_the_end(self, box: Sandbox, call: Call, answer: Answer) -> None:
        """The same code is not called again if it has just passed, or hung."""
        earlier = [each for each in self._attempts if each.call.exercise == call.exercise]
        is_same = earlier and earlier[-1].answer.checksum == answer.checksum
        settled = [CORRECT, *(Verdict("crashed", reason) for reason in self._fatal.values())]
        if is_same and earlier[-1].visible[True] in settled:
            visible = earlier[-1].visible
        else:
            visible = self._rounds(box, answer, call.exercise, self._visible)
        self._attempts.append(Attempt(call, "", answer, visible))

    def _secret_in_passing(self, box: Sandbox, call: Call) -> None:
        """Only a pass counts, since later code may have changed a list that the answer reads."""
        passed = (each for each in self.attempts(call) if each.visible[call.edges] == CORRECT)
        if attempt := next(passed, None):
            verdicts = self._rounds(box, attempt.answer, call.exercise, self._secret, call.edges)
            if verdicts[call.edges] == CORRECT:
                attempt.secret[call.edges] = CORRECT

    def _alone(self, attempt: Attempt, edges: bool, box: Sandbox) -> Verdict:
        """Run the notebook no further than the attempt, and then try it on the secret cases."""
        exercise, _, function = attempt.call
        checks: list[Check] = []
        turn = math.inf if function else self._attempts.index(attempt)

        def is_reached(check: Check) -> bool:
            checks.append(check)
            return len(checks) > turn

        for step in self._steps:
            self._cell(box, step, is_reached)
            if len(checks) > turn:
                answer = checks[-1].answer if checks[-1].exercise == exercise else None
                break
        else:
            answer = box.find(exercise, function)
        if answer is None:
            raise NeedsAttention("the notebook does not run the same way twice")
        return self._rounds(box, answer, exercise, self._secret, edges)[edges]

    def _rounds(
        self, box: Sandbox, answer: Answer, exercise: str, keys: Keys, edges: bool = True
    ) -> Verdicts:
        ordinary = self._judge(box, answer, keys[exercise, False])
        if ordinary != CORRECT or not edges or (exercise, True) not in keys:
            return ordinary, ordinary
        return ordinary, self._judge(box, answer, keys[exercise, True])

    def _judge(self, box: Sandbox, answer: Answer, key: AnswerKey) -> Verdict:
        if (answer.number, key) in self._passed:
            return CORRECT
        if not (results := self._guarded((answer, key), box.call, answer, key)):
            return Verdict("crashed", self._fatal[answer, key])
        with JUDGING:
            verdict = key.judge(results)
        if verdict == CORRECT:
            self._passed.add((answer.number, key))
        return verdict

    def _cell(
        self, box: Sandbox, step: Step, at_check: Callable[[Check], object] = lambda _: None
    ) -> Ran:
        return self._guarded(step, box.run, step, at_check) or Ran(f"Stopped: {self._fatal[step]}")

    def _guarded(self, label: object, request: Callable[..., T], *arguments: object) -> T | None:
        """None if this request stopped an earlier process."""
        if label in self._fatal:
            return None
        known = len(self._fatal)
        try:
            return request(*arguments)
        except Stopped as error:
            if len(self._fatal) == known:  # a cell is not to blame for the answer that it checks
                self._fatal[label] = str(error)
            raise

    def _until_it_survives(self, job: Callable[[Sandbox], T]) -> T:
        for _ in range(limits.RUNS):
            self._passed = set()
            with suppress(Stopped), sandbox(self._launcher, self._work) as box:
                return job(box)
        raise NeedsAttention(f"the notebook hung or ended Python in each of {limits.RUNS} runs")
