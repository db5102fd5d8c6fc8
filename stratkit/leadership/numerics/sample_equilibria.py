"""The equilibria of a finite sample, where no symmetry reduces them to a line."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit

from stratkit.arguments import Array
from stratkit.leadership.geometry import TINY, Ball, direction, norm
from stratkit.leadership.numerics import newton
from stratkit.leadership.numerics.sample_sums import SampleSums
from stratkit.leadership.numerics.search import valleys

LOPSIDED = 100  # The most that the spreads of X may differ by, if the fit is on its bound.
LEAST_PULL = 1e-9  # Stands in for ν = 0, in scaled units.
SHARES = np.array([0.1, 0.5, 0.9, 0.99, 0.9999, 1])[:, None]  # Of a step that may cross a cliff.


def stable_model(game: SampleSums, start: Array) -> Array | None:
    """Against a cost, the root of ∇_θL(θ/λ, θ) near `start`; None if none is within the bound."""
    from scipy.optimize import root

    (spreads, axes), lam = game.spreads, game.agents.lam

    def imbalance(z: Array) -> Array:
        theta = z / spreads @ axes
        sigma = expit(game.errors(theta / lam, theta))
        return axes @ game.gradient(theta / lam, sigma / (sigma.mean() + TINY)) / spreads

    z = root(imbalance, axes @ start * spreads, tol=1e-12).x
    theta = z / spreads @ axes
    return theta if norm(imbalance(z)) < 1e-9 and norm(theta) <= game.max_norm else None


def leading_model(game: SampleSums) -> Array:
    """The minimum of SR_L, if it is not at the kink θ = 0.

    SR_L is convex: the agents add B‖θ‖ or ‖θ‖²/λ to each score of label 0.
    """
    lam, identity = game.agents.lam, np.eye(game.dimension)

    def derivatives(_: Array, theta: Array) -> tuple[Array, Array]:
        mu, unit = game.agents_best_response(theta), direction(theta)
        if lam:
            slope, bend = 2 * mu, 2 * identity / lam
        else:
            slope, bend = mu, (identity - unit.T @ unit) * game.agents.budget / norm(theta)
        sigma = expit(game.errors(mu, theta))
        gradient, hessian = game.derivatives(slope, sigma)
        return gradient, hessian + np.mean(sigma * (1 - game.y)) * bend

    # Start well down the steepest slope from 0, so that descent cannot return to the kink.
    scan = game.max_norm * np.geomspace(1e-15, 1, 64)[:, None] * direction(game.disguise)
    start = scan[[game.decision_maker_stackelberg_risk(scan).argmin()]]
    return newton.minimum(derivatives, start, game.max_norm, start)[0]


def leading_shift(game: SampleSums) -> Array:
    """The best shift found by scanning toward the disguise and all around, then refining."""
    spreads, axes = game.spreads
    _refuse_if_lopsided(game, np.zeros(game.dimension))
    # A shift longer than 2·max_norm/λ costs more than any model can pay.
    longest = 2 * game.max_norm / game.agents.lam if game.agents.lam else game.agents.budget
    toward = Ball(longest).project(game.disguise)
    unit = np.minimum(spreads, longest)  # Each direction is measured in the data's own spread.
    # Axis by axis, or a wide feature would use up the whole budget and hide a narrow one.
    reach = 2 * max(1, norm(np.clip(axes @ game.disguise, -longest, longest) / unit)[0])
    around = reach * Ball(1).scatter(64 * min(len(unit), 4), len(unit)) * unit @ axes
    scan = np.concatenate([np.linspace(0, 1, 48)[:, None] * toward, around])
    best = _best_near(game, scan, unit)
    if len(unit) > 1:  # A scan of several dimensions is coarse, so look again, more closely.
        for zoom in 4, 30:
            best = _best_near(game, best + around / zoom, unit)
    _refuse_if_lopsided(game, best)
    return _creep(game, best, unit)


def _creep(game: SampleSums, mu: Array, unit: Array) -> Array:
    """Improve, in short steps, a shift that is answered by a model on its bound.

    SR_R then falls toward a cliff, where the sample stops being separable. A long step overshoots.
    """
    theta, reach = game.decision_maker_best_response(mu), 0.25
    for _ in range(12):
        if norm(theta) < 0.99 * game.max_norm or reach < 1e-3:
            break
        goal = _refine(game, mu, theta, unit, on_bound=True, reach=reach)[0]
        shifts = game.mu_set.project(mu + SHARES * (goal - mu))
        answers, risk = game.decision_maker_best_response(shifts), game.agent_loss(mu, theta)
        risks = game.agent_loss(shifts, answers)
        if risks.min() < risk - 1e-5 * abs(risk):
            mu, theta = shifts[risks.argmin()], answers[risks.argmin()]
        else:
            reach /= 4
    return mu


def _refuse_if_lopsided(game: SampleSums, mu: Array) -> None:
    """On the bound, very unequal spreads give SR_R valleys too narrow for the scan to be sure."""
    ratio = game.spreads[0].max() / game.spreads[0].min()
    if ratio <= LOPSIDED:
        return
    theta = game.decision_maker_best_response(mu)
    if norm(theta) > 0.99 * game.max_norm or (game.errors(mu, theta) < 0).all():  # separated
        raise ValueError(
            f"X must be at most {LOPSIDED} times as wide in one direction as in another when the "
            f"fit reaches max_norm, as on a separable sample; got {ratio:.3g} times. "
            "Standardize the columns of X to find the agent-led equilibrium"
        )


def _best_near(game: SampleSums, scan: Array, unit: Array) -> Array:
    """The lowest point of SR_R in the valleys that a scan reveals."""
    scan, axes = game.mu_set.project(scan), game.spreads[1]
    answers = game.decision_maker_best_response(scan)
    risks = game.agent_loss(scan, answers)
    starts = valleys(scan @ axes.T / unit, risks)[0]
    # The valley where the fit leaves its bound can be too narrow to show, so always try it.
    bounded = np.flatnonzero((norm(answers)[:, 0] > 0.99 * game.max_norm) & (risks <= 0))
    if bounded.size:
        starts = np.union1d(starts, bounded[risks[bounded].argmin()])
    found = list(scan[starts])
    for mu, theta in zip(scan[starts], answers[starts], strict=True):
        inside = _refine(game, mu, theta, unit, on_bound=False)
        found.append(inside[0])
        if max(norm(theta)[0], norm(inside[1])[0]) > 0.99 * game.max_norm:
            found.append(_refine(game, mu, theta, unit, on_bound=True)[0])
    shifts = game.mu_set.project(np.array(found))
    return shifts[game.agents_stackelberg_risk(shifts).argmin()]


def _refine(
    game: SampleSums,
    mu: Array,
    theta: Array,
    unit: Array,
    on_bound: bool,
    reach: float = np.inf,
) -> tuple[Array, Array]:
    """Minimize R over μ and θ together, subject to θ being a best response: ∇_θL + νθ = 0.

    Either ν = 0 and θ is inside its bound, or ν ≥ 0 and θ is on it. SR_R has a kink or a cliff
    where the two cases meet, and its minimum is often there, but each case by itself is smooth.
    We keep ν just above 0: on the very edge of a cliff many models fit equally well, and a refit
    may return one that pays the agents far less. Along each axis, μ moves by at most `reach` units.
    """
    from scipy.optimize import minimize  # Slow to import, and the population never needs it.

    spreads, axes = game.spreads
    d, length = len(unit), 1 + norm(axes @ theta * spreads)[0]
    height = length * (unit / spreads).max()

    # Each of these takes z = (μ, θ, ν) in scaled units: one point, or one a row.
    def actions(z: Array) -> tuple[Array, Array]:
        return z[..., :d] * unit @ axes, length * z[..., d:-1] / spreads @ axes

    def risk(z: Array) -> Array:
        mu, theta = actions(z)
        return np.vecdot(mu, game.agents.lam / 2 * mu - theta) / height

    def imbalance(z: Array) -> Array:
        mu, theta = actions(z)
        sigma = expit(game.errors(mu, theta))
        gradient = game.gradient(mu, sigma / (sigma.mean(axis=-1, keepdims=True) + TINY))
        return (gradient + z[..., -1:] * theta * spreads.min() / game.max_norm) @ axes.T / spreads

    def shifts_room(z: Array) -> Array:
        return 1 - norm(actions(z)[0]) / game.agents.budget

    def models_room(z: Array) -> Array:
        return 1 - norm(actions(z)[1]) / game.max_norm

    constraints = [
        ("eq", imbalance),
        ("ineq", shifts_room),
        ("eq" if on_bound else "ineq", models_room),
    ]
    result = minimize(
        risk,
        np.concatenate([axes @ mu / unit, axes @ theta * spreads / length, [LEAST_PULL]]),
        method="SLSQP",
        jac=partial(_slopes, risk),
        bounds=[(z - reach, z + reach) for z in axes @ mu / unit]
        + [(None, None)] * d
        + [(LEAST_PULL, None if on_bound else LEAST_PULL)],
        constraints=[{"type": t, "fun": f, "jac": partial(_slopes, f)} for t, f in constraints],
        options={"ftol": 1e-14},
    )
    return actions(result.x) if np.abs(result.x).max() < 1e6 else (mu, theta)


def _slopes(function: Callable[[Array], Array], z: Array) -> Array:
    """The Jacobian at z by central differences, from a single call of `function`."""
    steps = 6e-6 * np.maximum(1, np.abs(z))
    ahead, behind = function(np.array([z + np.diag(steps), z - np.diag(steps)]))
    return (ahead - behind).T / (2 * steps)
