"""Numerical minimization, for games whose solutions have no formula."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from stratkit.arguments import Array
from stratkit.leadership.geometry import FAR, NEAR, TINY, Ball, FeasibleSet, direction, dot, norm
from stratkit.leadership.numerics.guards import unchecked

OfBoth = Callable[[Array, Array], Array]  # A loss or a gradient, called with μ and θ.


def in_batches(function: Callable[[Array], Array], points: Array, size: int = 1024) -> Array:
    """Apply `function` to `size` vectors at a time, which keeps its scratch arrays small."""
    rows = points.reshape(-1, points.shape[-1])
    values = np.concatenate([function(rows[i : i + size]) for i in range(0, len(rows) or 1, size)])
    return values.reshape(points.shape[:-1] + values.shape[1:])


def pairs_in_batches(
    function: Callable[[Array, Array], Array], mu: Array, theta: Array, size: int = 1024
) -> Array:
    """`in_batches` for a function of μ and θ, which have one shape."""
    d, pairs = mu.shape[-1], np.concatenate([mu, theta], axis=-1)
    return in_batches(lambda some: function(some[:, :d], some[:, d:]), pairs, size)


def shells(feasible: FeasibleSet, dimension: int) -> Iterator[Array]:
    """In an unbounded set, points ever farther out than `scatter` goes, tenfold at a time."""
    if feasible == Ball():
        rays = direction(np.random.default_rng(1).standard_normal((64, dimension)))
        half = rays * np.geomspace(1, 10, len(rays))[:, None]
        inner = NEAR
        while inner < FAR:
            yield inner * np.concatenate([half, -half])
            inner *= 10


def minimize(risk: Callable[[Array], Array], feasible: FeasibleSet, dimension: int) -> Array:
    """The lowest point found. The scan takes in any far shell that beats everything nearer."""
    scan = feasible.scatter(256, dimension)
    lowest = risk(scan).min()
    for shell in shells(feasible, dimension):
        try:
            with np.errstate(all="ignore"):
                there = risk(shell).min()
        except ValueError:  # So far out, floating point can no longer find the follower's answer.
            break
        if there < lowest - 1e-9 * (1 + abs(lowest)):
            scan, lowest = np.concatenate([scan, shell]), there
    return lowest_point(risk, feasible, scan)


def minimize_over_mu(loss: OfBoth, gradient: OfBoth, feasible: FeasibleSet, theta: Array) -> Array:
    """For each θ, the μ that minimizes a game's loss."""
    gradient(feasible.project(theta), theta)  # Once with its checks on shapes.
    return _best_response("agent_loss", unchecked(loss), unchecked(gradient), feasible, theta)


def minimize_over_theta(loss: OfBoth, gradient: OfBoth, feasible: FeasibleSet, mu: Array) -> Array:
    """For each μ, the θ that minimizes a game's loss."""
    gradient(mu, feasible.project(mu))
    loss, gradient = unchecked(loss), unchecked(gradient)
    return _best_response(
        "decision_maker_loss",
        lambda theta, mu: loss(mu, theta),
        lambda theta, mu: gradient(mu, theta),
        feasible,
        mu,
    )


def _best_response(
    name: str,
    loss: Callable[[Array, Array], Array],
    gradient: Callable[[Array, Array], Array],
    feasible: FeasibleSet,
    others: Array,
) -> Array:
    """Minimize loss(x, other) over x for each of the `others`: scan the set, then descend."""
    dimension = others.shape[-1]
    scan = np.concatenate([feasible.scatter(128, dimension), *shells(feasible, dimension)])

    def respond(other: Array) -> Array:
        with np.errstate(all="ignore"):
            losses = loss(*np.broadcast_arrays(scan[:, None], other))
            start = scan[np.where(np.isnan(losses), np.inf, losses).argmin(axis=0)]
            return _slide(name, lambda x: gradient(x, other), feasible, start)

    return in_batches(respond, others)


def _slide(name: str, gradient: Callable[[Array], Array], feasible: FeasibleSet, x: Array) -> Array:
    """Projected gradient descent with momentum. Each row finds its own step size."""
    step = 0.01 * (1 + norm(x)) / (norm(gradient(x)) + 1e-6)
    ahead, streak = x, np.zeros_like(step)
    for _ in range(10_000):
        slope = gradient(ahead)
        new = feasible.project(ahead - step * slope)
        move = new - ahead
        arrived = norm(move) <= 1e-13 * (1 + norm(x))
        if arrived.all():
            return new
        if not (norm(x) < FAR).all():
            break
        # A step is safe if it is below 1/curvature. Momentum is dropped when it points uphill.
        safe = ~arrived & (step * dot(gradient(new) - slope, move) <= dot(move, move))
        streak = np.where(safe & (dot(move, new - x) > 0), streak + 1, 0)
        new = np.where(safe, new, np.where(arrived, ahead, x))
        x, ahead = new, feasible.project(new + streak / (streak + 3) * (new - x))
        step = step * np.where(safe, 1.3, np.where(arrived, 1, 0.5))
    raise ValueError(
        f"found no minimum of {name}: check that it has one on the feasible set, "
        "and that the gradient matches the loss"
    )


def valleys(scan: Array, risks: Array) -> tuple[NDArray[np.intp], Array, Array]:
    """The lowest few points of a scan that are below all their neighbors.

    Returns their indices, and how far those neighbors range in distance and in risk.
    """
    distances = norm(scan[:, None] - scan)[..., 0]
    neighbors = distances.argsort(axis=1)[:, : 3 + 4 * scan.shape[1]]
    low = np.flatnonzero(risks <= risks[neighbors].min(axis=1))
    best = low[risks[low].argsort()[:4]]
    return best, distances[best, neighbors[best, -1]], np.ptp(risks[neighbors[best]], axis=1)


def lowest_point(risk: Callable[[Array], Array], feasible: FeasibleSet, scan: Array) -> Array:
    """Minimize a risk that may have several valleys: scan it, then refine the best valleys."""
    best, lengths, heights = valleys(scan, risk(scan))
    # Each valley is refined in its own units, where steps and changes of risk are about 1.
    lengths, heights = lengths + TINY, heights + 1e-12 * (heights == 0)
    found = [
        _refine(risk, feasible, *each) for each in zip(scan[best], lengths, heights, strict=True)
    ]
    points = np.concatenate([scan[best], found])
    return points[risk(points).argmin()]


def _refine(
    risk: Callable[[Array], Array], feasible: FeasibleSet, x: Array, length: float, height: float
) -> Array:
    """The bottom of the valley around x, using central differences for the gradient."""
    from scipy import optimize  # Slow to import, and most lessons never need it.

    d, h = len(x), 1e-4
    stencil = h * np.concatenate([np.zeros((1, d)), np.eye(d), -np.eye(d)])

    def value_and_slope(z: Array) -> tuple[float, Array]:
        if not np.abs(z).max() < FAR:
            raise ValueError("the leader's risk has no minimum: bound the leader's feasible set")
        values = risk(feasible.project(x + length * (z + stencil))) / height
        return values[0], (values[1 : d + 1] - values[d + 1 :]) / (2 * h)

    walls = {"type": "ineq", "fun": lambda z: feasible.room(x + length * z) / length}
    result = optimize.minimize(
        value_and_slope,
        np.zeros(d),
        jac=True,
        method="SLSQP",
        constraints=[] if feasible == Ball() else [walls],
        options={"ftol": 1e-13, "maxiter": 100 + 20 * d},
    )
    return feasible.project(x + length * result.x)
