"""Call an answer on one case, and bring back nothing but plain data."""

import copy
import linecache
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, NoReturn

from stratkit.checker import advice
from stratkit.checker.delegation import Watch
from stratkit.checker.exercise import Exercise
from stratkit.checker.plain import Case, NotPlain, Plain, public, to_plain
from stratkit.checker.printed import Printed

MOST_PRINTED = 1000  # characters kept of what one call prints


class Result(NamedTuple):
    """What came of one call. `value` is the result if there is one, and otherwise a message."""

    kind: Literal["value", "stub", "error", "refused"]
    value: Plain
    line: str = ""  # the student's own line that raised
    printed: str = ""
    remark: str = ""  # that the answer changed its input, or else something odd in its code


@dataclass(frozen=True, eq=False)
class Recorded:
    """Stands for a function that is kept from students, by its result on each visible case."""

    results: dict[bool, list[Result]]  # by whether they are of the edge cases
    __name__ = "recorded"

    def __call__(self, *_: Any) -> NoReturn:
        raise TypeError("this function was not released, but only its results")


def call_answer(
    exercise: Exercise,
    answer: Callable[..., Any],
    case: Case,
    ask: Callable[..., Any] | None = None,
    watch: bool = True,
) -> Result:
    """Call `answer` on a copy of the case. Only a keyboard interrupt gets past this function.

    `ask` stands in for the exercise's oracle, where the secret is kept by another process.
    `watch` is off for the reference and the known mistakes, which are free to use stratkit.
    """
    inputs = copy.deepcopy(public(case))
    if exercise.oracle:
        inputs["ask"] = _plain_questions(ask or exercise.oracle(case["secret"]))
    watched, printed = Watch(exercise, answer), Printed(MOST_PRINTED)
    with (
        warnings.catch_warnings(action="ignore"),
        redirect_stdout(printed),
        redirect_stderr(printed),
        _without_keyboard(answer),
    ):
        try:
            result = Result(
                "value", to_plain(exercise.call(watched if watch else answer, **inputs))
            )
        except KeyboardInterrupt:
            raise
        except NotPlain as error:
            result = Result("refused", f"Your function returned {error}, which cannot be checked.")
        except BaseException as error:
            kind: Any = "stub" if isinstance(error, NotImplementedError) else "error"
            result = Result(kind, message_of(error), students_line(error, answer))
    if watched.offense:
        result = Result("refused", watched.offense)
    remark = ""
    if watch:
        remark = advice.on_inputs(public(case), inputs) or advice.on_code(answer)
    return result._replace(printed=printed.getvalue(), remark=remark)


@contextmanager
def _without_keyboard(answer: Callable[..., Any]) -> Iterator[None]:
    """Make `input()` fail in the answer's own code. A debugger can still ask."""

    def refuse(*_: Any) -> NoReturn:
        raise EOFError("Nobody can type during a check. Use your arguments, and not `input()`.")

    names = getattr(answer, "__globals__", {})
    theirs = names.get("input")
    if theirs is None or theirs is input:  # Jupyter puts its own `input` among the names
        names["input"] = refuse
    try:
        yield
    finally:
        if names.get("input") is refuse:
            del names["input"]


def _plain_questions(oracle: Callable[..., Any]) -> Callable[..., Any]:
    def ask(*args: Any, **kwargs: Any) -> Any:
        return oracle(*to_plain(args), **to_plain(kwargs))

    return ask


def message_of(error: BaseException) -> str:
    """The last line of a traceback, such as "KeyError: 'a'", without the notes that follow it."""
    summary = traceback.TracebackException(type(error), error, None, compact=True)
    summary.__notes__ = None
    return list(summary.format_exception_only())[-1].strip()[:500]


def students_line(error: BaseException, answer: Callable[..., Any]) -> str:
    """The innermost line of the traceback that the student wrote."""
    modules = {"__main__", getattr(answer, "__module__", None)}
    line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") in modules:
            text = linecache.getline(frame.f_code.co_filename, number).strip()[:300]
            line = f"{frame.f_code.co_name}, line {number}: {text}"
    return line
