"""One epoch of the fast player: τ steps of gradient descent while the slow player stands still."""

from collections.abc import Callable

import numpy as np

from stratkit.arguments import Array
from stratkit.leadership.geometry import FeasibleSet

READINGS = ("last", "mean")
Epoch = tuple[Array, Array]  # The last iterate, and the action at which the loss is read.


class DivergenceError(ValueError):
    """A step size is so large that the iterates run away."""


def descend(
    gradient: Callable[[Array], Array],
    feasible: FeasibleSet,
    x: Array,
    step: float,
    tau: int,
    mean: bool,
) -> Epoch:
    """Take τ steps x ← Π(x − step · gradient(x)). Read their mean if `mean`, or else the last."""
    total = np.zeros_like(x)
    for _ in range(tau):
        x = feasible.project(x - step * gradient(x))
        if mean:
            total += x
    return x, (total / tau if mean else x)


def share_left(rate: Array | float, tau: Array | int, mean: bool) -> Array:
    """The share ρ of an error that is left when each step multiplies it by q = 1 − rate.

    It is q^τ for the last iterate and q(1 − q^τ)/(τ(1 − q)) for the mean of the τ iterates.
    """
    if np.count_nonzero(rate > 2):
        raise DivergenceError(
            f"follower_step is too large: times the curvature of the follower's loss it is "
            f"{np.max(rate):.3g}, and gradient descent diverges above 2"
        )
    q = 1 - np.maximum(rate, 1e-16)  # Just below 1 at most, to avoid 0/0.
    return q * (1 - q**tau) / (tau * (1 - q)) if mean else q**tau


def contract(x: Array, target: Array, rate: Array | float, tau: int, mean: bool) -> Epoch:
    """`descend` in closed form on a quadratic loss, lowest at `target`; rate = step × curvature."""
    last = target + share_left(rate, tau, mean=False) * (x - target)
    read = target + share_left(rate, tau, mean=True) * (x - target) if mean else last
    return last, read
