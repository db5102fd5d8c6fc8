"""Checks on arguments, shared by the models. Every error names the argument and what is allowed."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Values = Any  # a float when every input is a single number, and otherwise an array


def plain(values: ArrayLike) -> Values:
    """A single value as a Python number, and anything larger as an array."""
    array = np.asarray(values)
    return array if array.ndim else array.item()


def _floats(value: ArrayLike, refusal: Callable[[str], ValueError]) -> Array:
    """A copy of `value` as floats. NumPy would silently drop a mask or an imaginary part."""
    if isinstance(value, float) or (type(value) is np.ndarray and value.dtype == float):
        return np.array(value)
    if np.ma.is_masked(value):
        raise refusal("masked entries, so leave those out or fill them in")
    try:
        if not np.iscomplexobj(value):
            return np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        pass
    raise refusal(f"{value!r:.60}, which is not a number or an array of real numbers")


def numbers(
    name: str, value: ArrayLike, low: float = -np.inf, high: float = np.inf, ends: str = "[]"
) -> Array:
    """Return `value` as a read-only array of finite floats between `low` and `high`.

    `ends` says which ends belong to the range, as in interval notation: "[]", "(]", "[)" or "()".
    """
    left = ends[0] if low > -np.inf else "("
    right = ends[1] if high < np.inf else ")"

    def refusal(got: str) -> ValueError:
        interval = f"{left}{low:g}, {high:g}{right}"
        rule = "finite" if interval == "(-inf, inf)" else f"in {interval}"
        return ValueError(f"{name} must be {rule}; got {got}")

    array = _floats(value, refusal)
    above = array >= low if left == "[" else array > low
    below = array <= high if right == "]" else array < high
    if not (above & below).all():
        raise refusal("None" if value is None else f"{array[~(above & below)][0]:.15g}")
    array.flags.writeable = False
    return array


def number(
    name: str, value: ArrayLike, low: float = -np.inf, high: float = np.inf, ends: str = "[]"
) -> float:
    """Like `numbers`, for an argument that takes a single number."""
    if isinstance(value, float) and low < value < high:  # the usual case, which needs no array
        return float(value)
    array = numbers(name, value, low, high, ends)
    if array.ndim:
        raise ValueError(f"{name} must be a single number; got shape {array.shape}")
    return float(array)


def thresholds(theta: ArrayLike) -> Array:
    """Like `numbers`, but −inf (accept everyone) and inf (reject everyone) are allowed."""

    def refusal(got: str) -> ValueError:
        return ValueError(f"theta must be a number in [-inf, inf], or an array of them; got {got}")

    array = _floats(theta, refusal)
    if np.isnan(array).any():
        raise refusal("None" if theta is None else "NaN")
    return array


def count(name: str, value: int, low: int = 1) -> int:
    """Return `value` if it is a whole number of at least `low`. A float such as 1e5 will do."""
    if not isinstance(value, int | float | np.integer) or not low <= value < np.inf or value % 1:
        raise ValueError(f"{name} must be a whole number, at least {low}; got {value!r}")
    return int(value)


def choice(name: str, value: str, allowed: Collection[str]) -> str:
    """Return `value` if it is one of the `allowed` words."""
    if not isinstance(value, str) or value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}; got {value!r}")
    return value


def instance(name: str, value: object, kind: type) -> None:
    """Refuse a `value` that is not of the class `kind`."""
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be an instance of {kind.__name__}; got {value!r:.60}")


def common_shape(**named: ArrayLike) -> tuple[int, ...]:
    """The shape that the named arrays broadcast to."""
    try:
        return np.broadcast(*named.values()).shape
    except ValueError:
        shapes = ", ".join(f"{name} {np.shape(x)}" for name, x in named.items() if np.ndim(x))
        raise ValueError(
            f"shapes must broadcast together; got {shapes}. "
            "To try every pair, make one a column with [:, None]"
        ) from None


def generator(rng: np.random.Generator | int | None) -> np.random.Generator:
    """The generator `rng` itself, or a new one with `rng` as its seed."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a numpy Generator, a whole number from 0 up, or None; got {rng!r:.60}"
        ) from None
