"""Plain data: what cases are made of, and all that is kept of a student's result."""

import numbers
from collections.abc import Iterable, Iterator, Mapping, Set
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np

Plain = Any  # None, bool, int, float, str, or lists and string-keyed dicts of these
Case = dict[str, Any]  # named inputs: plain data and NumPy arrays

MOST_VALUES = 1_000_000
MOST_LEVELS = 12


class NotPlain(TypeError):
    """A result that is not made of numbers, words and collections of them."""


def to_plain(value: Any, level: int = 0) -> Plain:
    """Copy `value` into built-in types, so that no method of the original is trusted later."""
    if level > MOST_LEVELS:
        raise NotPlain(f"a collection nested more than {MOST_LEVELS} deep")
    if value is None or type(value) in (bool, float):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
        return int(value)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, complex) and value.imag == 0:  # a real root, as np.roots gives it
        return float(value.real)
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        _refuse_if_large(array.size)
        items = array.tolist()
        return items if array.dtype.kind in "biuf" else to_plain(items, level + 1)
    if isinstance(value, Mapping):
        return {str(key): to_plain(item, level + 1) for key, item in value.items()}
    if isinstance(value, Iterable):
        items = list(islice(value, MOST_VALUES + 1))
        _refuse_if_large(len(items))
        items = [to_plain(item, level + 1) for item in items]
        return sorted(items, key=repr) if isinstance(value, Set) else items
    raise NotPlain(f"an object of type {type(value).__name__}")


def _refuse_if_large(size: int) -> None:
    if size > MOST_VALUES:
        raise NotPlain(f"more than {MOST_VALUES:,} values")


def leaves(value: Plain) -> Iterator[Plain]:
    """Every number or word in `value`."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def public(case: Case) -> Case:
    """The part of a case that the answer is given and the student is shown."""
    return {name: value for name, value in case.items() if name != "secret"}


def show(value: Plain) -> str:
    """Write plain data briefly: 7 digits, and only the ends of a long list."""
    if isinstance(value, list):
        if len(value) > 8:
            ends = [*map(show, value[:4]), f"… {len(value) - 6} more …", *map(show, value[-2:])]
            return f"[{', '.join(ends)}]"[:600]
        return f"[{', '.join(map(show, value))}]"[:600]
    if isinstance(value, dict):
        return ("{" + ", ".join(f"{k!r}: {show(v)}" for k, v in value.items()) + "}")[:600]
    return f"{value:z.7g}" if isinstance(value, float) else repr(value)[:200]
