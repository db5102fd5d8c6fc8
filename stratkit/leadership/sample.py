"""Logistic regression against strategic agents, on a finite sample."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from stratkit.arguments import Array, number, numbers
from stratkit.leadership.agents import Agents
from stratkit.leadership.game import Game, Outcome
from stratkit.leadership.geometry import Ball, norm, vectors
from stratkit.leadership.numerics import newton
from stratkit.leadership.numerics.gaussian import softplus
from stratkit.leadership.numerics.sample_equilibria import (
    leading_model,
    leading_shift,
    stable_model,
)
from stratkit.leadership.numerics.sample_sums import SampleSums
from stratkit.leadership.numerics.search import in_batches, pairs_in_batches


@dataclass(eq=False, repr=False)
class SampleLogisticGame(SampleSums):
    """The mean logistic loss on the rows of X, when those with label y = 0 add μ to theirs.

    X: the features, of shape (n, d), or (n,) in one dimension.
    y: a label for each row, 0 or 1.
    max_norm: the bound on ‖θ‖.

    A separable sample has no best fit, because a longer θ always does better. So models are
    kept to ‖θ‖ ≤ max_norm. The default is 50 divided by the root mean square of X in its
    narrowest direction: it follows the units of X, and only a nearly separable sample reaches it.

    A leading decision-maker's problem is convex, so its equilibrium is the global optimum. The
    agents' is not: when they lead, the outcome is the best that a search finds, and a better shift
    may exist, above all if the fit is on its bound.
    """

    X: Array
    y: Array
    agents: Agents
    max_norm: float

    def __init__(
        self, X: ArrayLike, y: ArrayLike, agents: Agents, max_norm: float | None = None
    ) -> None:
        X, y = numbers("X", X), numbers("y", y, 0, 1)
        X = X[:, None] if X.ndim == 1 else X
        if X.ndim != 2 or not X.any():
            raise ValueError(f"X must have shape (n, d) and not be all zero; got shape {X.shape}")
        if y.shape != (len(X),):
            raise ValueError(
                f"y must have shape ({len(X)},), one label per row of X; got {y.shape}"
            )
        if set(y) != {0, 1}:
            raise ValueError(
                f"y must hold both labels, 0 and 1, and no other; got {np.unique(y)[:5]}"
            )
        self.X, self.y = X, y
        bound = 50 / self.spreads[0].min() if max_norm is None else max_norm
        self.max_norm = number("max_norm", bound, 0, ends="()")
        super().__init__(agents, X.shape[1], Ball(self.max_norm))

    def __repr__(self) -> str:
        return f"<SampleLogisticGame: X of shape {self.X.shape}, {self.agents}>"

    def decision_maker_loss(self, mu: Any, theta: Any) -> Array:
        def loss(mu: Array, theta: Array) -> Array:
            return softplus(self.errors(mu, theta)).mean(axis=-1)

        return pairs_in_batches(loss, mu, theta, self.batch)

    def decision_maker_gradient(self, mu: Any, theta: Any) -> Array:
        return self.gradient(mu, expit(self.errors(mu, theta)))

    def decision_maker_best_response(self, mu: ArrayLike) -> Array:
        """The logistic fit to the shifted sample, within ‖θ‖ ≤ max_norm."""

        def derivatives(mu: Array, theta: Array) -> tuple[Array, Array]:
            return self.derivatives(mu, expit(self.errors(mu, theta)))

        mu = vectors("mu", mu, self.dimension)
        return in_batches(lambda x: newton.minimum(derivatives, x, self.max_norm), mu, self.batch)

    def _decision_maker_led(self) -> Outcome:
        """θ_D minimizes SR_L. It is 0 if the perfect disguise costs the agents nothing."""
        free_distance = self.agents.budget if self.agents.lam == 0 else 0
        if norm(self.disguise) <= free_distance:
            return self.outcome(self.disguise, np.zeros(self.dimension))
        theta = leading_model(self)
        return self.outcome(self.agents_best_response(theta), theta)

    def _agent_led(self) -> Outcome:
        mu = leading_shift(self) if self.agents.budget > 0 else np.zeros(self.dimension)
        return self.outcome(mu, self.decision_maker_best_response(mu))

    def _costly_nash(self) -> Outcome:
        theta = stable_model(self, start=self._decision_maker_led().theta)
        return Game.nash(self) if theta is None else self.outcome(theta / self.agents.lam, theta)
