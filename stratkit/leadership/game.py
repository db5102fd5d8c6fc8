"""A game between a decision-maker, who picks a model θ, and agents, who pick a shift μ."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stratkit.arguments import Array, choice, plain
from stratkit.leadership.descent import Epoch, descend
from stratkit.leadership.geometry import Ball, FeasibleSet, norm, vectors, without_minus_zero
from stratkit.leadership.numerics.guards import guard, unchecked
from stratkit.leadership.numerics.search import minimize, minimize_over_mu, minimize_over_theta

LEADERS = ("decision_maker", "agents")


@dataclass(frozen=True, eq=False)
class Outcome:
    """A pair of actions, and the losses there. In a sweep, each has the sweep's axes in front.

    theta, mu: the model and the shift, each of shape (d,).
    decision_maker_risk, agent_risk: the losses L and R.
    """

    theta: Array
    mu: Array
    decision_maker_risk: Any
    agent_risk: Any


@dataclass(frozen=True, eq=False)
class Comparison:
    """Both Stackelberg equilibria.

    decision_maker_led, agent_led: the `Outcome` of each, called D and A.
    """

    decision_maker_led: Outcome
    agent_led: Outcome

    @property
    def decision_maker_gap(self) -> Any:
        """L at D minus L at A: what the decision-maker gains if the agents lead."""
        return self.decision_maker_led.decision_maker_risk - self.agent_led.decision_maker_risk

    @property
    def agent_gap(self) -> Any:
        """R at D minus R at A: what the agents gain by leading."""
        return self.decision_maker_led.agent_risk - self.agent_led.agent_risk


class Game(ABC):
    """Subclass this with two losses and two gradients; everything else then works.

    Your four methods receive `mu` and `theta` as arrays of one shape (..., d). Losses return
    shape (...) and gradients (..., d). Best responses and equilibria are found numerically unless
    a subclass has a formula. Set these in the class as needed:

    dimension: d, which is 1 by default.
    theta_set, mu_set: each player's feasible set, a `Ball` or a `Box`; the whole space by default.
    """

    dimension: int = 1
    theta_set: FeasibleSet = Ball()
    mu_set: FeasibleSet = Ball()

    def __init_subclass__(cls) -> None:
        """Python calls this for each new subclass, which then writes only the mathematics.

        `guard` makes its losses and gradients turn lists into arrays, and refuse bad shapes or NaN.
        """
        guard(cls, has_formulas=cls._agent_led is not Game._agent_led)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: theta in {self.theta_set}, mu in {self.mu_set}>"

    @abstractmethod
    def decision_maker_loss(self, mu: Any, theta: Any) -> Array:
        """L(μ, θ)."""

    @abstractmethod
    def agent_loss(self, mu: Any, theta: Any) -> Array:
        """R(μ, θ)."""

    @abstractmethod
    def decision_maker_gradient(self, mu: Any, theta: Any) -> Array:
        """The gradient of L in θ."""

    @abstractmethod
    def agent_gradient(self, mu: Any, theta: Any) -> Array:
        """The gradient of R in μ."""

    def agents_best_response(self, theta: ArrayLike) -> Array:
        """μ_BR(θ), the shift that minimizes R(·, θ): scan the set, then go downhill."""
        theta = vectors("theta", theta, self.dimension)
        return minimize_over_mu(self.agent_loss, self.agent_gradient, self.mu_set, theta)

    def decision_maker_best_response(self, mu: ArrayLike) -> Array:
        """θ_BR(μ), the model that minimizes L(μ, ·)."""
        mu = vectors("mu", mu, self.dimension)
        loss, gradient = self.decision_maker_loss, self.decision_maker_gradient
        return minimize_over_theta(loss, gradient, self.theta_set, mu)

    def decision_maker_stackelberg_risk(self, theta: ArrayLike) -> Array:
        """SR_L(θ) = L(μ_BR(θ), θ), the loss of a model once the agents have answered it."""
        return self.decision_maker_loss(self.agents_best_response(theta), theta)

    def agents_stackelberg_risk(self, mu: ArrayLike) -> Array:
        """SR_R(μ) = R(μ, θ_BR(μ)), the loss of a shift once the model has answered it."""
        return self.agent_loss(mu, self.decision_maker_best_response(mu))

    def outcome(self, mu: ArrayLike, theta: ArrayLike) -> Outcome:
        """What each player loses at one pair of actions."""
        mu, theta = vectors("mu", mu, self.dimension), vectors("theta", theta, self.dimension)
        L, R = self.decision_maker_loss(mu, theta), self.agent_loss(mu, theta)
        return Outcome(
            theta=without_minus_zero(theta),
            mu=without_minus_zero(mu),
            decision_maker_risk=plain(without_minus_zero(L)),
            agent_risk=plain(without_minus_zero(R)),
        )

    def equilibrium(self, leader: str) -> Outcome:
        """The Stackelberg equilibrium led by "decision_maker" or by "agents".

        In a game of your own, and for leading agents on a sample, it is the best outcome that a
        search finds. If the leader's risk has several valleys, the search can miss the lowest.
        """
        if choice("leader", leader, LEADERS) == "agents":
            return self._agent_led()
        return self._decision_maker_led()

    def compare(self) -> Comparison:
        """Each leader's `equilibrium`, and what each player gains if the agents lead."""
        return Comparison(self._decision_maker_led(), self._agent_led())

    def nash(self) -> Outcome:
        """A Nash point, θ = θ_BR(μ_BR(θ)): each action is a best response to the other."""

        def squared_move(theta: Array) -> Array:
            retrained = self.decision_maker_best_response(self.agents_best_response(theta))
            return np.sum((retrained - theta) ** 2, axis=-1)

        theta = minimize(squared_move, self.theta_set, self.dimension)
        if np.sqrt(squared_move(theta)) > 1e-5 * (1 + norm(theta)):
            raise ValueError("found no Nash point: retraining moves every model that was tried")
        return self.outcome(self.agents_best_response(theta), theta)

    def _decision_maker_led(self) -> Outcome:
        """θ_D minimizes SR_L. Try models all over the set, and refine the best of them."""
        theta = minimize(self.decision_maker_stackelberg_risk, self.theta_set, self.dimension)
        return self.outcome(self.agents_best_response(theta), theta)

    def _agent_led(self) -> Outcome:
        """μ_A minimizes SR_R."""
        mu = minimize(self.agents_stackelberg_risk, self.mu_set, self.dimension)
        return self.outcome(mu, self.decision_maker_best_response(mu))

    # For Lesson 6: one epoch of each player as the follower. A subclass may know a shortcut.
    # The checks would take longer than the steps, so these loops use the gradients `unchecked`.

    def _agents_epoch(self, mu: Array, theta: Array, step: float, tau: int, mean: bool) -> Epoch:
        gradient = unchecked(self.agent_gradient)
        return descend(lambda mu: gradient(mu, theta), self.mu_set, mu, step, tau, mean)

    def _model_epoch(self, theta: Array, mu: Array, step: float, tau: int, mean: bool) -> Epoch:
        gradient = unchecked(self.decision_maker_gradient)
        return descend(lambda theta: gradient(mu, theta), self.theta_set, theta, step, tau, mean)
