"""Newton's method with safeguards, on many problems at once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from stratkit.arguments import Array
from stratkit.leadership.geometry import TINY, dot, norm


def root(
    value_and_slope: Callable[[Array], tuple[Array, Array]],
    x: Array,
    low: Array | float,
    high: Array | float,
) -> Array:
    """Where a function rises through 0 between low and high. Bisects if a step would leave."""
    scale = high - low
    for _ in range(200):
        value, slope = value_and_slope(x)
        step = value / np.maximum(slope, 1e-200)
        if (np.abs(step) <= 1e-7 * scale).all():  # The error after this step is about its square.
            return x - step
        low, high = np.where(value < 0, x, low), np.where(value < 0, high, x)
        x = x - step
        x = np.where((low - 1e-7 * scale <= x) & (x <= high + 1e-7 * scale), x, (low + high) / 2)
    raise ArithmeticError("Newton's method found no root")


def minimum(
    derivatives: Callable[[Array, Array], tuple[Array, Array]],
    mu: Array,
    radius: float = np.inf,
    start: Array | None = None,
) -> Array:
    """For each row of `mu`, minimize a convex loss over ‖θ‖ ≤ radius, from `start` or from 0.

    `derivatives(mu, theta)` returns the loss's gradient and Hessian in θ.
    """
    theta = np.zeros_like(mu) if start is None else start
    result, rows = np.zeros_like(mu), np.arange(len(mu))
    gradient, hessian = derivatives(mu, theta)
    share = np.ones((len(mu), 1))
    for _ in range(1000):
        step = share * _step(theta, gradient, hessian, radius)
        result[rows] = theta + step
        # Only the rows that are still moving go on.
        moving = (norm(step) > 1e-8 * norm(theta) + 1e-14 * min(radius, 1))[:, 0]
        if not moving.any():
            return result
        rows, theta, step, share = rows[moving], theta[moving], step[moving], share[moving]
        gradient, hessian = gradient[moving], hessian[moving]
        new_gradient, new_hessian = derivatives(mu[rows], theta + step)
        # A step that ends well up the far side of the valley is tried again at half the length.
        good = dot(new_gradient, step) <= 0.1 * np.abs(dot(gradient, step))
        theta, share = np.where(good, theta + step, theta), np.where(good, 1, share / 2)
        gradient = np.where(good, new_gradient, gradient)
        hessian = np.where(good[..., None], new_hessian, hessian)
    # Where only tied rows keep a sample from being separable, steps can wander on a flat floor.
    if (np.abs(dot(gradient, step)) < 1e-20).all():
        return result
    raise ArithmeticError("Newton's method found no minimum")


def _step(theta: Array, gradient: Array, hessian: Array, radius: float) -> Array:
    """The step to the lowest point, within the ball, of the loss's quadratic approximation.

    It is −(H + νI)⁻¹(g + νθ), for the least ν ≥ 0 that keeps θ in the ball.
    """
    curvatures, axes = np.linalg.eigh(hessian)
    lopsided = curvatures[:, 0] < 1e-8 * curvatures[:, -1]
    # The loss can be flat in a direction: a repeated feature, or a perfectly separated sample.
    scale = curvatures[:, -1:] + np.abs(gradient).max(axis=1, keepdims=True) / radius + TINY
    curvatures = np.maximum(curvatures / scale, 1e-14)
    g, x = (np.vecdot(axes.mT, v[:, None]) for v in (gradient / scale, theta))
    g = np.where((curvatures <= 1e-14) & (np.abs(g) <= 1e-14 * norm(x)), 0, g)
    nu = np.zeros_like(scale)
    for _ in range(50):
        end = (curvatures * x - g) / (curvatures + nu)
        excess = np.maximum(norm(end) / radius - 1, 0)
        if (excess < 1e-14).all():
            break
        # Newton's method on 1/‖end‖ = 1/radius, which is nearly linear in ν.
        nu = nu + excess * dot(end, end) / (dot(end, end / (curvatures + nu)) + TINY)
    step = np.vecdot(axes, (end - x)[:, None])
    if lopsided.any():  # Perhaps only because one feature is in dollars and another in percent.
        free, solved = _step_in_own_units(gradient[lopsided], hessian[lopsided])
        inside = norm(theta[lopsided] + free) < 0.9 * radius
        step[lopsided] = np.where(solved & inside, free, step[lopsided])
    return step


def _step_in_own_units(gradient: Array, hessian: Array) -> tuple[Array, NDArray[np.bool_]]:
    """−H⁻¹g, found with each coordinate rescaled to a curvature of 1, and whether it exists."""
    unit = np.sqrt(np.maximum(np.diagonal(hessian, axis1=1, axis2=2), 1e-200))
    H, g = hessian / unit[:, None] / unit[..., None], gradient / unit
    step = -np.vecdot(np.linalg.pinv(H, 1e-13, hermitian=True), g[:, None])
    residual = norm(np.vecdot(H, step[:, None]) + g)
    return step / unit, (residual <= 1e-3 * norm(g) + 1e-14) & (norm(step) > 0)
