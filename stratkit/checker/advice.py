"""What can be said about any failed answer, when none of the exercise's known mistakes matches."""

import ast
import inspect
import linecache
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from types import CodeType
from typing import Any

import numpy as np

from stratkit.arguments import Array
from stratkit.checker.compare import form_mismatch
from stratkit.checker.plain import Case, Plain, leaves

UNUSED = "Your function never uses"
CHANGED = "Your function changes the array"
NUMBER = r"'(numpy\.)?(float|int)(64)?'"
# Python's own words for a common slip, and ours.
ERRORS = {
    r"bitwise_xor|operand type\(s\) for \^": "In Python a power is `**`, not `^`.",
    r"truth value of an array": "An `if`, `and`, `or`, `min` or `max` needs one number, but met a "
    "whole array. Use `np.where`, `&`, `|`, `np.minimum` or `np.maximum`, or write a loop.",
    r"arrays can be converted to Python scalars|array element with a sequence": "Something that "
    "takes one number, such as `float` or a function of `math`, was given a whole array.",
    r"can't multiply sequence|operand type.*'list'|can only concatenate list": "A list does not do "
    "arithmetic. Turn it into an array with `np.array`.",
    r"'(numpy\.)?(float|float64|int|ndarray)' object is not callable": "A number or an array is "
    "used as a function. Look for a `*` missing before a parenthesis, a variable with the name of "
    "a function, or a solver that is handed `f(x)` where it needs `f` itself.",
    r"(operand type|not supported between|real number, not).*'(\w*method|function)'": "A function "
    "is used as if it were a number. Call it, with its arguments in parentheses.",
    rf"{NUMBER} (object (has no attribute|is not (subscriptable|iterable))|has no len)"
    r"|invalid index to scalar": "This line needs an array or some other object, but has one "
    "number. Print it: was it already averaged, or picked out, or passed in the wrong place?",
    r"'(list|tuple)' object has no attribute": "A list or a tuple lacks the methods of an array. "
    "Turn it into one with `np.array`.",
    r"'NoneType'": "Something here is None, which is what a function gives if it reaches no "
    "`return`. Methods that work in place, such as `append` and `sort`, give None too.",
    r"unexpected keyword argument": "The function has no argument of that name. The name before an "
    "`=` is taken as written, so to use a name held in a variable, write `**{name: value}`.",
    r"required positional argument|positional arguments? but": "A function is called with too few "
    "arguments, or too many. Compare the call with its `def`, or with the task.",
    r"^ValueError: \w+ must be in .*; got": "The library refuses a value that you pass it. Check "
    "the order of the arguments, and whether the task says to clip that value.",
    r"must have different signs": "A root finder needs a function that changes sign between the "
    "two ends that you give it. Print your function's value at each end. If the ends are the "
    "task's, the slip is in the function.",
    r"^NameError": "Check the spelling. If the name is from a library, import it in your own cell; "
    "if it is from an earlier cell, run that cell.",
    r"could not be broadcast": "Two arrays of different shapes met. Print the `.shape` of each.",
    r"^ValueError: (matmul|shapes .* not aligned)": "The two sides of `@` do not fit. Print the "
    "`.shape` of each: the last length on the left must be the first on the right.",
    r"bitwise_(and|or)|operand type\(s\) for [&|]": "`&` and `|` bind more tightly than `<`, so "
    "put each comparison in parentheses: `(a < b) & (c < d)`.",
    r"^IndexError: (index|list index|tuple index)": "An index went past the end. The last of n "
    "entries has the index n − 1, and the check's inputs come in several sizes.",
    r"too many indices|-dimensional array given": "An array has another number of dimensions than "
    "this line needs. Print its `.shape`: `x[:, None]` makes a column of a flat array.",
    r"boolean index did not match": "A mask must be as long as the array that it picks from. Print "
    "the `.shape` of each.",
    r"empty sequence|argument is empty|zero-size array|non-empty vector": "Nothing is left to "
    "choose from. Check the test that filters your values, and what to do if none passes it.",
    r"^KeyError: '": "The dict has no such key. Print its `.keys()`.",
    r"^OverflowError: \(|math range error": "A number grew too large for Python. In a loop, look "
    "for a step that goes the wrong way. Otherwise check what you raise to a power.",
    r"'complex'": "A negative number to a fractional power is complex. Print the base.",
    r"cannot be interpreted as an integer|indices must be integers|only integers, slices": "An "
    "index or a count must be an `int`. `/` always gives a float; `//` and `int(...)` do not.",
    r"values to unpack|cannot unpack": "The names on the left of an `=` are not as many as the "
    "values on its right. Print the right side.",
    r"^UnboundLocalError": "On this input, no line gave that variable a value before it was used.",
    r"^ZeroDivisionError|math domain error|expected a positive input": "A division by 0, or a "
    "root or logarithm out of range. Is this input a special case to settle first?",
    r"Cannot cast ufunc": "An array of integers cannot take fractions in place. Make it with "
    "floats, or write `x = x + ...` in place of `+=`.",
}


def on_error(message: str) -> str:
    """Explain an exception's message, if it is a common one."""
    lengths = re.search(r"broadcast together with shapes \((\d+),\) \((\d+),\)", message)
    if lengths and abs(int(lengths[1]) - int(lengths[2])) == 1:
        return (
            "One array is an entry shorter than the other. Print the `.shape` of each. "
            "If one comes from `np.diff`, that loses an entry unless you pass `prepend`."
        )
    return next((advice for words, advice in ERRORS.items() if re.search(words, message)), "")


def on_inputs(given: Case, after: Case) -> str:
    """Notice an answer that wrote into an array that it was given."""
    for name, value in given.items():
        if isinstance(value, np.ndarray) and value.tobytes() != after[name].tobytes():
            return (
                f"{CHANGED} `{name}` that it is given, so whoever calls it loses the original. "
                f"Work on `{name}.copy()`: a plain `=` makes no copy."
            )
    return ""


def on_code(answer: Callable[..., Any]) -> str:
    """Notice a loop that cannot repeat, an unused argument, or a variable of the notebook's."""
    if not inspect.isfunction(answer):
        return ""
    remark, names = _on_source(answer.__code__)
    outside = [f"`{name}`" for name in names if _is_variable(name, answer.__globals__)]
    if outside:
        remark += (
            f" You read {' and '.join(outside)} from the notebook, but the check's inputs are "
            "not the lesson's. Should that come from your arguments?"
        )
    return remark.strip()


def _is_variable(name: str, notebook: dict[str, Any]) -> bool:
    """Whether the notebook holds data under this name: no constant, function or module."""
    if name not in notebook or name.isupper():
        return False
    return not (callable(notebook[name]) or inspect.ismodule(notebook[name]))


@lru_cache(maxsize=64)
def _on_source(code: CodeType) -> tuple[str, list[str]]:
    """A remark on the function's source, and the names that it takes from outside."""
    if not (function := _definition(code)):
        return "", []
    nodes = list(ast.walk(function))
    for loop in (node for node in nodes if isinstance(node, ast.For | ast.While)):
        ends_in_return = isinstance(loop.body[-1], ast.Return)
        if ends_in_return and not any(isinstance(node, ast.Continue) for node in ast.walk(loop)):
            return "Your `return` is inside a loop, which therefore stops in its first pass.", []
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    unused = [f"`{each.arg}`" for each in function.args.args if each.arg not in used]
    listed = " or ".join(", ".join(unused).rsplit(", ", 1))
    remark = f"{UNUSED} {listed}. Should it?" if unused else ""
    return remark, sorted(used - set(_locals(code)))


def _definition(code: CodeType) -> ast.FunctionDef | None:
    """The function's `def`. Source that is missing or out of date must never fail an answer."""
    try:
        # Not inspect.getsource, which searches every loaded module and would slow the grader.
        lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
        function = ast.parse(textwrap.dedent("".join(inspect.getblock(lines)))).body[0]
    except Exception:
        return None
    return function if isinstance(function, ast.FunctionDef) else None


def _locals(code: CodeType) -> Iterator[str]:
    yield from (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _locals(inner)


def on_results(
    got: Sequence[Plain],
    expected: Sequence[Plain],
    cases: Sequence[Case],
    right: Sequence[bool],
    passes: Callable[..., bool],
) -> str:
    """Find a pattern in how the results of all cases are off. `passes(results)` judges a repair."""
    if form_mismatch(list(got), list(expected)):
        return _on_too_many(got, passes) or _on_parts(got, expected, passes)
    return (
        _on_numbers(got, expected, cases)
        or _on_one_value(right, cases)
        or _on_parts(got, expected, passes)
    )


def _on_too_many(got: Sequence[Plain], passes: Callable[..., bool]) -> str:
    """Notice several values that are one step short of the one that is wanted."""
    if not all(isinstance(each, list) and len(each) > 0 for each in got):
        return ""
    if all(len(each) == 1 for each in got):  # the comparison has explained this already
        return ""
    steps: dict[str, Callable[[Plain], Plain]] = {"first": itemgetter(0), "last": itemgetter(-1)}
    if all(isinstance(value, int | float) for each in got for value in each):
        steps |= {"sum": sum, "mean": lambda each: sum(each) / len(each)}
        steps |= {"largest": max, "smallest": min}
    found = (name for name, step in steps.items() if passes(list(map(step, got))))
    return next((f"The {name} of your values is right. Return it alone." for name in found), "")


def _single_numbers(cases: Sequence[Case]) -> dict[str, Array]:
    """The inputs that are one number in every case."""
    names = (n for n in cases[0] if all(isinstance(c.get(n), int | float) for c in cases))
    return {name: np.array([case[name] for case in cases], dtype=float) for name in names}


def _factors(cases: Sequence[Case]) -> Iterator[tuple[str, Array]]:
    """What a formula is likely to have gained or lost, with its value in each case."""
    for name, x in _single_numbers(cases).items():
        yield from {name: x, f"(1 - {name})": 1 - x, f"(1 + {name})": 1 + x}.items()
        yield from {f"{name}**2": x**2, f"sqrt({name})": np.sqrt(x)}.items()
    for name in cases[0]:
        if all(isinstance(case.get(name), np.ndarray) and case[name].ndim for case in cases):
            yield f"len({name})", np.array([len(case[name]) for case in cases], dtype=float)


def _on_one_value(right: Sequence[bool], cases: Sequence[Case]) -> str:
    """Notice an answer that is right for just one value of just one input."""
    if not 2 <= sum(right) <= len(right) - 3:
        return ""
    inputs = ((name, x, x[right.index(True)]) for name, x in _single_numbers(cases).items())
    found = [(name, value) for name, x, value in inputs if np.array_equal(x == value, right)]
    if len(found) != 1:
        return ""
    [(name, value)] = found
    return f"You are right wherever `{name}` is {value:g}, and only there. Follow `{name}` through."


@np.errstate(all="ignore")
def _on_numbers(got: Sequence[Plain], expected: Sequence[Plain], cases: Sequence[Case]) -> str:
    """Notice numbers that are all off in one way, such as by a sign or a factor."""
    numbers = list(leaves(list(got)))
    if any(number is None or isinstance(number, str) for number in numbers):
        return ""
    mine, theirs = np.array([numbers, list(leaves(list(expected)))], dtype=float)
    case_of = np.repeat(range(len(cases)), [len(list(leaves(each))) for each in expected])
    mine, theirs, case_of = (x[np.isfinite(theirs)] for x in (mine, theirs, case_of))
    if np.unique(theirs).size < 4 or not np.isfinite(mine).all():  # too few to show a pattern
        return ""
    factor, offset = mine @ theirs / (theirs @ theirs), np.mean(mine - theirs)
    patterns = {
        "has the wrong sign": -theirs,
        "is 1 minus the right one": 1 - theirs,
        "is the square of the right one": theirs**2,
        "is the square root of the right one": np.sqrt(theirs),
        f"is {factor:.4g} times the right one": factor * theirs,
        f"is {abs(offset):.4g} too {'high' if offset > 0 else 'low'}": theirs + offset,
    }
    for name, values in _factors(cases):
        patterns[f"is the right one times `{name}`"] = theirs * values[case_of]
        patterns[f"is the right one divided by `{name}`"] = theirs / values[case_of]
        patterns[f"is the right one plus `{name}`"] = theirs + values[case_of]
        patterns[f"is the right one minus `{name}`"] = theirs - values[case_of]
    # A pattern must explain nearly all of the error, not merely lie close to it.
    slack = 1e-3 * min(np.abs(mine - theirs).max(), np.ptp(mine))
    found = (words for words, guess in patterns.items() if np.abs(mine - guess).max() < slack)
    return next((f"On every case, each of your numbers {words}." for words in found), "")


def _sizes(results: Sequence[Plain]) -> set[int]:
    return {len(each) if isinstance(each, list) else 0 for each in results}


def _on_parts(got: Sequence[Plain], expected: Sequence[Plain], passes: Callable[..., bool]) -> str:
    """For results that are always a pair or a triple."""
    sizes = _sizes(expected)
    if sizes not in ({2}, {3}) or _sizes(got) != sizes:
        return ""
    if passes([each[::-1] for each in got]):
        return "Your values are right, but in the reverse order."
    for i in range(sizes.pop()):
        mended = [[*g[:i], e[i], *g[i + 1 :]] for g, e in zip(got, expected, strict=True)]
        if passes(mended):
            return f"Only `result[{i}]` is off: the rest is right on every case."
    return ""
