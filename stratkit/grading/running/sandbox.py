"""The grader's side of one student process: send requests, watch the limits, doubt the replies."""

import json
import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import psutil

from stratkit.checker.calling import MOST_PRINTED, Result
from stratkit.checker.cells import PICTURE, clean
from stratkit.checker.judging import AnswerKey
from stratkit.checker.plain import public, to_plain
from stratkit.grading import limits
from stratkit.grading.intake.work import Work
from stratkit.grading.lesson import Lesson
from stratkit.grading.limits import NeedsAttention
from stratkit.grading.running.launcher import Launcher, Started, family
from stratkit.grading.running.program import Ran, Step
from stratkit.grading.running.setting import Setting

POLL_SECONDS = 0.1
TELLS_SLEEP = sys.platform == "linux"  # elsewhere psutil calls a sleeping process running
ENDED = "Your code ended the Python process, or sent back more than can be checked."


class Stopped(Exception):
    """The student's process died or passed a limit. The message is for the student."""


class Answer(NamedTuple):
    """A function in the student's process. The same code has the same checksum in every run."""

    number: int
    checksum: int


class Check(NamedTuple):
    """A call of `tutor.check`, or with `edges` of `tutor.check_edges`."""

    exercise: str
    edges: bool
    answer: Answer


@contextmanager
def sandbox(launcher: Launcher, work: Work) -> Iterator["Sandbox"]:
    """A new confined process, in a new scratch folder that holds the work's files."""
    with (
        tempfile.TemporaryDirectory(prefix="stratkit-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor(1) as talker,
        launcher.start() as started,
    ):
        box = Sandbox(started, talker, lesson := work.lesson)
        try:
            checks = {name: lesson.checks.get(name, "") for name in sorted(lesson.tutors)}
            box.send(Setting(scratch, dict(work.files), work.home, checks, lesson.memory))
            box.receive()
        except (OSError, ValueError) as error:  # no student code has run, so the fault is ours
            raise ChildProcessError("the process for student code did not start") from error
        yield box


class Sandbox:
    def __init__(self, started: Started, talker: ThreadPoolExecutor, lesson: Lesson) -> None:
        self._process, self._requests, self._replies = started
        self._talker = talker  # reads and writes may block, so another thread does them
        self._messages = 0  # queries to an oracle
        self._oracle_seconds = self._charged = 0.0
        self._seconds, self._memory = lesson.seconds, lesson.memory  # the time is for one cell
        self._seconds_left = limits.RUN_CELLS * lesson.seconds
        self._room = limits.OUTPUT_BYTES

    def run(self, step: Step, at_check: Callable[[Check], object] = lambda _: None) -> Ran:
        """Run a cell. It waits at each check for `at_check`, and for good if that returns true."""
        request: tuple[Any, ...] = ("run", step.source, step.keep)
        for _ in range(limits.CHECKS + 1):
            reply = self._request(request, self._seconds, self._ran_or_check)
            self._seconds_left -= self._charged
            if self._seconds_left < 0:
                limit = limits.RUN_CELLS * self._seconds
                raise NeedsAttention(f"the notebook takes over {limit:g} s to run")
            if isinstance(reply, Ran):
                return reply
            if at_check(reply):
                return Ran()
            request = ()
        raise Stopped(f"Your code was stopped after {limits.CHECKS} checks. Does every loop end?")

    def _ran_or_check(self, reply: Any) -> Ran | Check:
        if reply[0] == "check":
            return Check(str(reply[1]), bool(reply[2]), _answer(reply[3]))
        _, *texts, pictures, credit = reply
        error, printed, stderr = (_short(text, limits.PRINTED_CHARACTERS) for text in texts)
        self._room -= len(printed) + sum(map(len, pictures))
        if self._room < 0:
            printed, pictures = "[There was too much output to keep.]", []
        kept = tuple(filter(PICTURE.fullmatch, pictures))
        return Ran(error, printed, stderr, kept, None if credit is None else max(0.0, credit))

    def find(self, exercise: str, function: str) -> Answer | None:
        """The function that now has this name."""
        request = ("find", exercise, function)
        return self._request(request, self._seconds, lambda found: found and _answer(found))

    def call(self, answer: Answer, key: AnswerKey) -> list[Result]:
        """The student's result on each of the key's cases."""
        exercise, make_oracle = key.exercise, key.exercise.oracle
        oracles = [make_oracle(case["secret"]) for case in key.cases] if make_oracle else []

        def answer_query(index: int, args: list[Any], kwargs: dict[str, Any]) -> None:
            oracle, start = oracles[index], time.thread_time()
            try:
                reply = oracle(*args, **kwargs)
            except Exception as error:
                reply = error
            self._oracle_seconds += time.thread_time() - start
            self.send(reply)

        def results(reply: Any) -> list[Result]:
            return [_result(entry) for entry, _ in zip(reply, key.cases, strict=True)]

        request = ("call", answer.number, list(map(public, key.cases)))
        return self._request(request, exercise.seconds, results, answer_query)

    def send(self, message: Any) -> None:
        self._requests.write(pickle.dumps(message))
        self._requests.flush()

    def receive(self) -> Any:
        return json.loads(self._replies.readline(limits.REPLY_BYTES))

    def _request(
        self, request: Any, seconds: float, read: Callable[[Any], Any], aside: Any = None
    ) -> Any:
        """Return `read(reply)`. What the process says before its reply goes to `aside`."""

        def converse() -> Any:
            try:
                self.send(request)
                while (message := self.receive())[0] != "done":
                    self._messages += 1
                    aside(*message[1:])
                return read(message[1])
            except (OSError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
                raise Stopped(ENDED) from None

        conversation = self._talker.submit(converse)
        self._watch(conversation, seconds)
        return conversation.result()

    def _watch(self, conversation: Future[Any], seconds: float) -> None:
        """Sleeping is charged like computing. Waiting for a processor or for the grader is not."""
        started, messages = time.monotonic(), self._messages
        self._charged, asleep, first_cpu, last_cpu = 0.0, 0.0, None, 0.0
        while not wait([conversation], POLL_SECONDS).done:
            members = family(self._process)  # on Windows the first is often a mere launcher
            cpu, memory, running = _usage(members)
            cpu += self._oracle_seconds
            first_cpu = cpu if first_cpu is None else first_cpu
            is_busy = running if TELLS_SLEEP else cpu > last_cpu + POLL_SECONDS / 5
            if not is_busy and messages == self._messages:
                asleep += POLL_SECONDS
            messages, last_cpu = self._messages, cpu
            self._charged = cpu - first_cpu + asleep
            if self._charged > seconds:
                raise Stopped(f"Your code was stopped after {seconds:g} s. Does every loop end?")
            if memory > self._memory or len(members) > limits.PROCESSES:
                raise Stopped("Your code was stopped for using too much memory or many processes.")
            if time.monotonic() - started > limits.WALL_FACTOR * seconds:
                raise NeedsAttention("the machine was too busy to time this work; grade it again")


def _usage(processes: list[psutil.Process]) -> tuple[float, int, bool]:
    """CPU seconds, bytes of memory, and whether any of the processes wants to run."""
    cpu, memory, running = 0.0, 0, False
    for process in processes:
        with suppress(psutil.Error), process.oneshot():
            cpu += sum(process.cpu_times()[:4])
            memory += process.memory_info().rss
            running |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return cpu, memory, running


def _answer(entry: Any) -> Answer:
    return Answer(*map(int, entry))


def _result(entry: Any) -> Result:
    """Rebuild a result from JSON, or raise if it is not one."""
    kind, value, line, printed, remark = entry
    if kind not in ("value", "stub", "error", "refused"):
        raise ValueError(kind)
    value = to_plain(value) if kind == "value" else _short(value)
    return Result(kind, value, _short(line), _short(printed), _short(remark))


def _short(text: Any, most: int = MOST_PRINTED) -> str:
    return clean(str(text)[:most])
