"""The student's process: run cells, and call the answers in them on the cases that are sent.

Requests arrive pickled, from the grader. Replies are lines of JSON, since student code could have
written them. Nothing here knows a seed or an expected value.
"""

import gc
import json
import linecache
import os
import pickle
import zlib
from functools import partial
from typing import Any, NamedTuple, NoReturn

import matplotlib.pyplot as plt

from stratkit.checker.calling import Result, call_answer
from stratkit.checker.exercise import Exercise
from stratkit.checker.plain import Case
from stratkit.exercises import Tutor, carried
from stratkit.exercises.tutor import exercises_here
from stratkit.grading.running.confinement import Confinement
from stratkit.grading.running.setting import Setting
from stratkit.grading.running.shell import Shell
from stratkit.sliders import Explorer

SILENCED = [(Explorer, "show"), (Tutor, "ask"), (Tutor, "hint"), (Tutor, "summary")]


class Held(NamedTuple):
    """An answer, with the notebook's names as they were when it was given."""

    exercise: Exercise
    function: Any
    names: dict[str, Any]

    def is_like(self, other: "Held") -> bool:
        """IPython's own names, such as `_` and `_i3`, change with every cell."""
        names = (name for name in self.names.keys() | other.names.keys() if name[:1] != "_")
        is_same = self.exercise.name == other.exercise.name and self.function is other.function
        return is_same and all(self.names.get(name) is other.names.get(name) for name in names)


class Child:
    def __init__(self, requests: int, replies: int) -> None:
        self._requests = os.fdopen(requests, "rb")
        self._replies = os.fdopen(replies, "wb")
        self._shell = Shell.instance()
        self._names = self._shell.user_ns
        self._exercises: dict[str, Exercise] = {}
        self._held: list[Held] = []
        self._in_cell = False  # as opposed to in an answer that the grader has called

    def serve(self, confinement: Confinement) -> NoReturn:
        gc.enable()
        try:
            setting: Setting = pickle.load(self._requests)
            setting.enter(confinement)
            self._shell.settle_in(setting.scratch)
            for name, checks in setting.checks.items():
                carried.CARRIED[name] = checks
                self._exercises |= exercises_here(name)
            for owner, name in SILENCED:
                setattr(owner, name, lambda *args, **kwargs: None)
            carried.carry = lambda name, packed: None  # the notebook's copy may be out of date
            Tutor._check = self._check  # type: ignore[method-assign, assignment]
            self._send("ready")
            self._obey()
        finally:
            os._exit(0)

    def _obey(self) -> None:
        """Serve requests until an empty one, which lets a waiting cell go on."""
        try:
            while request := pickle.load(self._requests):
                method, *arguments = request
                self._send("done", getattr(self, method)(*arguments))
        except BaseException:  # a waiting cell must not catch it
            os._exit(0)

    def _send(self, *message: Any) -> None:
        self._replies.write(json.dumps(message).encode() + b"\n")
        self._replies.flush()

    def _check(self, exercise: Exercise, answer: Any, edges: bool) -> None:
        """The cell waits here while the grader judges the answer."""
        if self._in_cell and exercise.name in self._exercises:
            self._in_cell = False
            self._send("done", ["check", exercise.name, edges, self._hold(exercise, answer)])
            self._obey()
            self._in_cell = True

    def run(self, source: str, keep: list[str]) -> Any:
        """Run a cell, and return what came of it."""
        kept = {name: self._names[name] for name in keep if name in self._names}
        self._in_cell = True
        ran = self._shell.run(source)
        self._in_cell = False
        self._names.update(kept)
        return "ran", *ran

    def find(self, exercise: str, function: str) -> tuple[int, int] | None:
        """The function that now has this name, as an answer."""
        if function not in self._names:
            return None
        return self._hold(self._exercises[exercise], self._names[function])

    def _hold(self, exercise: Exercise, function: Any) -> tuple[int, int]:
        """A number to call the answer by, and one that follows its code from run to run."""
        held = Held(exercise, function, dict(self._names))
        code = getattr(function, "__code__", None)
        text = code and (code.co_firstlineno, linecache.getlines(code.co_filename))
        checksum = zlib.crc32(ascii(text or type(function)).encode())
        for number, other in reversed(list(enumerate(self._held))):
            if other.is_like(held):
                self._held[number] = held
                return number, checksum
        self._held.append(held)
        return len(self._held) - 1, checksum

    def call(self, number: int, cases: list[Case]) -> list[Result]:
        exercise, function, names = self._held[number]
        now, figures = dict(self._names), set(plt.get_fignums())
        _replace(self._names, names)
        try:
            return [
                call_answer(exercise, function, case, ask=partial(self._ask, index))
                for index, case in enumerate(cases)
            ]
        finally:
            names.update(self._names)  # an answer may keep a cache in a global
            _replace(self._names, now)
            for figure in set(plt.get_fignums()) - figures:
                plt.close(figure)

    def _ask(self, index: int, /, *args: Any, **kwargs: Any) -> Any:
        self._send("ask", index, args, kwargs)
        answer = pickle.load(self._requests)
        if isinstance(answer, Exception):
            raise answer
        return answer


def _replace(names: dict[str, Any], others: dict[str, Any]) -> None:
    names.update(others)
    for name in names.keys() - others.keys():
        del names[name]
