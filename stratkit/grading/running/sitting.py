"""Run one notebook, and judge the answers in it. Only this process knows the expected results."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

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
T = TypeVar("T")


class Attempt(NamedTuple):
    """A function that was given to a check, or was found at the notebook's end."""

    call: Call  # names a function only if it was found at the end
    turn: int  # how many checks came before
    answer: Answer
    verdicts: tuple[Verdict, ...]  # on the visible cases: ordinary, then with the edge cases

    def verdict(self, edges: bool) -> Verdict:
        return self.verdicts[edges]


class Sitting:
    """After `run`, `ran` has what came of each step, and `attempts` the candidates for a check."""

    def __init__(self, work: Work, launcher: Launcher, visible: Keys, secret: Keys) -> None:
        self._work, self._launcher, self._visible, self._secret = work, launcher, visible, secret
        self._fatal: dict[object, str] = {}  # what hung or killed a process; never run again
        self._passed: set[tuple[int, AnswerKey]] = set()  # in the present process
        self._in_secret: dict[tuple[str, int, bool, bool], Verdict] = {}
        self.steps = program(work)
        self.ran: list[Ran] = []
        self.checked: list[list[Check]] = []  # by step
        self._attempts: dict[str, list[Attempt]] = {}

    def run(self, calls: Sequence[Call]) -> None:
        """All text that a student may be shown is made here, before any secret case is sent."""

        def top_to_bottom(box: Sandbox) -> None:
            self.ran, self.checked, self._attempts = [], [], {}

            def judge(check: Check) -> None:
                self._attempt(box, Call(check.exercise, check.edges, ""), check.answer)
                self.checked[-1].append(check)

            for step in self.steps:
                self.checked.append([])
                self.ran.append(self._cell(box, step, judge))
            for call in {call.exercise: call for call in calls}.values():
                if found := self._guarded(call, box.find, call.exercise, call.function):
                    self._at_the_end(box, call, found)
            fatal = dict(self._fatal)
            with suppress(Stopped):  # whatever is left is taken singly, by `in_secret`
                for call in calls:
                    self._secret_in_passing(box, call)
            self._fatal = fatal  # a failure this far from its check proves nothing

        self._until_it_survives(top_to_bottom)

    def attempts(self, call: Call) -> list[Attempt]:
        """The last of this very check, the exercise's last check, and the notebook's end."""
        every = self._attempts.get(call.exercise, [])
        tried = [each for each in every if each.verdict(False).outcome != "not attempted"]
        checks = [each for each in tried if not each.call.function]
        alike = [each for each in checks if each.call.edges == call.edges]
        found = alike[-1:] + checks[-1:] + tried[len(checks) :]
        return [each for i, each in enumerate(found) if each not in found[:i]] or every[-1:]

    def in_secret(self, attempt: Attempt, edges: bool) -> Verdict:
        """A failure is confirmed in a run that ends at the attempt's own check.

        Later code may have changed a list or a file that the answer reads.
        """

        def alone(box: Sandbox) -> Verdict:
            exercise, _, function = attempt.call
            checks: list[Check] = []

            def is_reached(check: Check) -> bool:
                checks.append(check)
                return len(checks) > attempt.turn and not function

            answer = None
            for step in self.steps:
                self._cell(box, step, is_reached)
                if checks[attempt.turn :] and not function:
                    answer = checks[-1].answer if checks[-1].exercise == exercise else None
                    break
            answer = box.find(exercise, function) if function else answer
            if answer is None:
                raise NeedsAttention("the notebook does not run the same way twice")
            return self._rounds(box, answer, exercise, self._secret, edges)[edges]

        if not self._secret:
            return attempt.verdict(edges)
        if (label := _label(attempt, edges)) not in self._in_secret:
            self._in_secret[label] = self._until_it_survives(alone)
        return self._in_secret[label]

    def with_hidden_tests(self) -> dict[str, Ran]:
        """By grade id, from a run of its own, whose output no student is shown."""
        steps = program(self._work, hidden=True)
        return self._until_it_survives(lambda box: {s.name: self._cell(box, s) for s in steps})

    def _at_the_end(self, box: Sandbox, call: Call, answer: Answer) -> None:
        """The same code is not called again if it has just passed, or hung."""
        attempts = self._attempts.get(call.exercise, [])
        last = attempts[-1] if attempts else None
        if last and last.answer.checksum == answer.checksum:
            verdict = last.verdicts[-1]
            if verdict == CORRECT or verdict.reason in self._fatal.values():
                attempts.append(Attempt(call, self._turn, answer, last.verdicts))
                return
        self._attempt(box, call, answer)

    def _secret_in_passing(self, box: Sandbox, call: Call) -> None:
        passed = [each for each in self.attempts(call) if each.verdict(call.edges) == CORRECT]
        for attempt in passed[:1] if self._secret else []:
            verdicts = self._rounds(box, attempt.answer, call.exercise, self._secret, call.edges)
            if verdicts[call.edges] == CORRECT:
                self._in_secret[_label(attempt, call.edges)] = CORRECT

    def _attempt(self, box: Sandbox, call: Call, answer: Answer) -> None:
        if (call.exercise, False) in self._visible:
            verdicts = self._rounds(box, answer, call.exercise, self._visible, edges=True)
            attempt = Attempt(call, self._turn, answer, verdicts)
            self._attempts.setdefault(call.exercise, []).append(attempt)

    def _rounds(
        self, box: Sandbox, answer: Answer, exercise: str, keys: Keys, edges: bool
    ) -> tuple[Verdict, Verdict]:
        """On the ordinary cases, and on those and the edge cases together."""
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

    @property
    def _turn(self) -> int:
        return sum(map(len, self.checked))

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


def _label(attempt: Attempt, edges: bool) -> tuple[str, int, bool, bool]:
    return attempt.call.exercise, attempt.turn, attempt.call.edges, edges
