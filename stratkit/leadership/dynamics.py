"""Learning on two timescales: the slow player leads, because the fast one has time to answer."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stratkit.arguments import Array, choice, count, generator, instance, number
from stratkit.leadership.descent import READINGS, DivergenceError
from stratkit.leadership.estimator import one_point_estimate, random_directions
from stratkit.leadership.game import LEADERS, Game
from stratkit.leadership.geometry import FAR, Ball, FeasibleSet, vectors
from stratkit.leadership.numerics.guards import try_out, unchecked
from stratkit.leadership.run import Run

PATIENCE = 3  # Seconds before a progress bar appears.


def logarithmic_epochs(t: int) -> int:
    """τ_t = ⌈log₂(t + 1)⌉ for epoch `t`: epochs that grow without knowing how many will come."""
    return math.ceil(math.log2(t + 1))


def two_timescale(
    game: Game,
    leader: str,
    *,
    epochs: int,
    tau: int | Callable[[int], int],
    leader_step: float,
    follower_step: float,
    probe: float,
    radius: float | None = None,
    start: ArrayLike | None = None,
    follower_start: ArrayLike | None = None,
    baseline: bool = False,
    restart: bool = False,
    read: str = "last",
    runs: int = 1,
    rng: np.random.Generator | int | None = None,
    progress: bool = True,
) -> Run:
    """Let the `leader` learn from its own loss alone, while the follower runs gradient descent.

    In epoch t = 1, …, `epochs` the leader plays φ_t + δu_t, with δ = `probe` and u_t uniform on the
    unit sphere. The follower takes τ projected gradient steps. The leader then sees its loss ℓ_t:

        φ_{t+1} = Π(φ_t − η_t · (d/δ) · ℓ_t · u_t),    η_t = leader_step · t^(−3/4).

    tau: steps per epoch, as a whole number or a function of t.
    leader_step: η_1, the size of the leader's first step.
    radius: keep ‖φ‖ within this. By default, φ goes wherever its probes stay feasible.
    start: φ_1, of shape (d,) or (runs, d). It is 0 by default, and projected if need be.
    follower_start: the follower's first action, likewise.
    baseline: use ℓ_t − ℓ_{t−1} for ℓ_t, which has the same mean and far less noise.
    restart: send the follower back to `follower_start` every epoch.
    read: read the loss at the follower's "last" iterate, or at the epoch's "mean".
    runs: how many independent runs to make side by side.
    progress: show a progress bar once the run has taken three seconds.
    """
    from tqdm import tqdm  # Slow to import, and only this function needs it.

    instance("game", game, Game)
    agents_lead = choice("leader", leader, LEADERS) == "agents"
    mean = choice("read", read, READINGS) == "mean"
    epochs, runs, d = count("epochs", epochs), count("runs", runs), game.dimension
    leader_step = number("leader_step", leader_step, 0)
    follower_step = number("follower_step", follower_step, 0, ends="()")
    probe, rng = number("probe", probe, 0, ends="()"), generator(rng)
    lengths = _epoch_lengths(tau, epochs)

    def mu_and_theta(leaders: Array, followers: Array) -> tuple[Array, Array]:
        return (leaders, followers) if agents_lead else (followers, leaders)

    leader_set = game.mu_set if agents_lead else game.theta_set
    follower_set = game.theta_set if agents_lead else game.mu_set
    leaders_loss = unchecked(game.agent_loss if agents_lead else game.decision_maker_loss)
    followers_epoch = game._model_epoch if agents_lead else game._agents_epoch
    allowed = _centers_allowed(leader_set, probe, radius, d)
    center = allowed.project(_start("start", start, runs, d))
    follower = home = follower_set.project(_start("follower_start", follower_start, runs, d))
    mu, theta = mu_and_theta(center + probe / np.sqrt(d), home)
    try_out(game, mu, theta)  # Checks the game's shapes once, so that the loop need not.

    probes = random_directions((epochs, runs, d), rng)
    centers, plays, answers = (np.empty((runs, epochs, d)) for _ in range(3))
    previous = np.zeros(runs)
    bar = tqdm(probes, unit="epoch", delay=PATIENCE, leave=False, disable=not progress)
    with bar, np.errstate(all="ignore"):  # An overflow is reported below, as a divergence.
        for t, u in enumerate(bar):  # One epoch; here t counts from 0.
            # 1. The leader plays φ + δu, and the follower takes τ steps in answer.
            play = center + probe * u
            follower = home if restart else follower
            follower, answer = followers_epoch(follower, play, follower_step, lengths[t], mean)
            centers[:, t], plays[:, t], answers[:, t] = center, play, answer
            # 2. The leader reads its loss ℓ. In the first epoch, ℓ is its own baseline.
            loss = signal = leaders_loss(*mu_and_theta(play, answer))
            if baseline:
                signal = loss - (previous if t > 0 else loss)
                previous = loss
            # 3. The leader steps against the one-point estimate.
            eta = leader_step * (t + 1) ** -0.75
            center = allowed.project(center - eta * one_point_estimate(signal, u, probe))
            _check_divergence(center, answer, play, t + 1)
    mu, theta = mu_and_theta(plays, answers)
    return Run(game, leader, lengths, centers, theta, mu)


def _epoch_lengths(tau: int | Callable[[int], int], epochs: int) -> NDArray[np.int64]:
    if callable(tau):
        return np.array([count("tau", tau(t)) for t in range(1, epochs + 1)])
    return np.full(epochs, count("tau", tau))


def _centers_allowed(
    feasible: FeasibleSet, probe: float, radius: float | None, d: int
) -> FeasibleSet:
    """Where the leader may keep its center, so that every probe is a feasible action."""
    inner = feasible.shrunk(probe)
    if radius is None:
        return inner
    radius = number("radius", radius, 0, inner.room(np.zeros(d)).min() + 1e-12, "(]")
    number("probe", probe, 0, radius, "(]")
    return Ball(radius)


def _start(name: str, value: ArrayLike | None, runs: int, d: int) -> Array:
    start = np.zeros(d) if value is None else vectors(name, value, d)
    if start.shape not in ((d,), (runs, d)):
        raise ValueError(f"{name} must have shape ({d},) or ({runs}, {d}); got {start.shape}")
    return np.broadcast_to(start, (runs, d)).copy()


def _check_divergence(center: Array, answer: Array, play: Array, epoch: int) -> None:
    """Raise if either player has run away, naming the step size that is more likely at fault."""
    if np.vdot(center, center) + np.vdot(answer, answer) < FAR**2 * len(center):
        return
    # Either drags the other along, so ask whether the follower was still near the leader's play.
    if np.abs(answer).max() < 100 * (1 + np.abs(play).max()):
        raise DivergenceError(
            f"the leader diverged by epoch {epoch}: lower leader_step, widen probe or set a radius"
        )
    raise DivergenceError(f"the follower diverged by epoch {epoch}: lower follower_step")
