"""People who imitate the qualified, and the decision-maker who sets a threshold for them.

The model is from Xie et al. The tails S₀, S_I and S₁ (`s0`, `si`, `s1`) are the chances that an
unqualified person, a failed improver and a qualified person score at least θ. Accepting a
qualified person pays 1 and accepting an unqualified one pays −1.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stratkit.arguments import Array, Values, common_shape, numbers, plain, thresholds
from stratkit.imitation.numerics import grid, laws, solver
from stratkit.imitation.numerics.laws import Distribution
from stratkit.immutable import Immutable

NARROWEST_COST = 1e-10  # below this interquartile range, rounding would decide who manipulates


class Terms(NamedTuple):
    """What the response adds to the utility: U = Û + (1 − α)(φ₁ − φ₂ − φ₃).

    phi1: the benefit of successful improvement.
    phi2: the loss from failed improvement.
    phi3: the loss from manipulation, negative when (1 − ε) S₁ < S₀.
    """

    phi1: Values
    phi2: Values
    phi3: Values


def gain(q: Values, epsilon: Values, si: Array, s1: Array) -> Array:
    """The advantage of manipulating, g = (1 − q − ε) S₁ − (1 − q) S_I."""
    return (1 - (q + epsilon)) * s1 - (1 - q) * si


class Fates(NamedTuple):
    """What becomes of people after the response, each as a share of everyone."""

    qualified: Values  # α + (1 − α)(1 − P_M) q
    caught: Values  # (1 − α) P_M ε
    rightly_accepted: Values  # the qualified, times S₁
    wrongly_accepted: Values  # (1 − α)[(1 − P_M)(1 − q) S_I + P_M (1 − ε) S₁]

    @property
    def utility(self) -> Values:
        return self.rightly_accepted - self.wrongly_accepted


def fates(alpha: Values, q: Values, epsilon: Values, pm: Values, si: Array, s1: Array) -> Fates:
    """Follow everyone through, when a share `pm` of the unqualified manipulate."""
    improving, manipulating = (1 - alpha) * (1 - pm), (1 - alpha) * pm
    qualified = alpha + improving * q
    wrongly_accepted = improving * (1 - q) * si + manipulating * (1 - epsilon) * s1
    return Fates(qualified, manipulating * epsilon, qualified * s1, wrongly_accepted)


def weights(k1: ArrayLike, k2: ArrayLike, k3: ArrayLike) -> dict[str, Array]:
    """Check the three preference weights."""
    return {"k1": numbers("k1", k1, 0), "k2": numbers("k2", k2, 0), "k3": numbers("k3", k3, 0)}


@dataclass(eq=False)
class Population(Immutable):
    """One group of applicants. Change a field with `dataclasses.replace`.

    A share `alpha` is qualified and does nothing. Everyone else manipulates or improves. A
    manipulator draws a `qualified` score, stays unqualified, and is caught and rejected with
    probability `epsilon`. An improver becomes qualified with probability `q`, and otherwise
    draws a `failed_improver` score. `cost_difference` is the law G of C_M − C_I. Before they
    act, these people have `unqualified` scores.

    `alpha`, `q`, `epsilon`, thresholds and weights may be arrays, and broadcast together.
    """

    alpha: Values
    q: Values
    epsilon: Values
    unqualified: Distribution
    failed_improver: Distribution
    qualified: Distribution
    cost_difference: Distribution

    def __init__(
        self,
        alpha: ArrayLike,
        q: ArrayLike,
        epsilon: ArrayLike,
        unqualified: Distribution,
        failed_improver: Distribution,
        qualified: Distribution,
        cost_difference: Distribution,
    ) -> None:
        self.alpha = plain(numbers("alpha", alpha, 0, 1))
        self.q = plain(numbers("q", q, 0, 1))
        self.epsilon = plain(numbers("epsilon", epsilon, 0, 1))
        self.unqualified = unqualified
        self.failed_improver = failed_improver
        self.qualified = qualified
        self.cost_difference = cost_difference
        self.broadcast_shape()  # refuses shapes that do not fit together
        for name in ("unqualified", "failed_improver", "qualified", "cost_difference"):
            laws.law(name, getattr(self, name))  # refuses what is not a distribution
        if self.cost.spread < NARROWEST_COST:
            raise ValueError(
                f"cost_difference must have an interquartile range of at least "
                f"{NARROWEST_COST:g}; got {self.cost.spread:g}"
            )

    def __repr__(self) -> str:
        return laws.describe_model("Population", vars(self))

    @property
    def scores(self) -> grid.Scores:
        """The three score laws, prepared for fast evaluation."""
        return grid.scores(self.unqualified, self.failed_improver, self.qualified)

    @property
    def cost(self) -> laws.Law:
        """G, prepared for fast evaluation."""
        return laws.prepare(self.cost_difference)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the sweep over `alpha`, `q` and `epsilon`; () for a single population."""
        return self.broadcast_shape()

    @property
    def support(self) -> tuple[float, float]:
        """The threshold that accepts everyone, and the one that rejects everyone."""
        return self.scores.low, self.scores.high

    def broadcast_shape(self, **others: Array) -> tuple[int, ...]:
        """The shape that `alpha`, `q`, `epsilon` and the named arrays have together."""
        return common_shape(alpha=self.alpha, q=self.q, epsilon=self.epsilon, **others)

    def require_single(self, purpose: str) -> None:
        """Refuse a sweep where only one population makes sense."""
        if self.shape:
            raise ValueError(
                f"{purpose} needs alpha, q and epsilon to be single numbers; got shape {self.shape}"
            )

    def tails(self, theta: ArrayLike) -> Array:
        """S₀, S_I and S₁ at `theta`, along the first axis."""
        theta = thresholds(theta)
        shape = self.broadcast_shape(theta=theta)
        if theta.shape == shape:
            return self.scores.tails(theta)
        return np.array([np.broadcast_to(tail, shape) for tail in self.scores.tails(theta)])

    # How people respond

    def manipulation_gain(self, theta: ArrayLike) -> Values:
        """The advantage g = (1 − q − ε) S₁ − (1 − q) S_I: a manipulator's extra chance to pass."""
        return plain(self._advantage(self.tails(theta)))

    def manipulation_probability(self, theta: ArrayLike) -> Values:
        """P_M = G(g), the share of the *unqualified* who manipulate. The rest improve."""
        _, pm = self._respond(theta)
        return plain(pm)

    def true_positive_rate(self, theta: ArrayLike) -> Values:
        """S₁, the share of the qualified who are accepted, before or after the response."""
        _, _, s1 = self.tails(theta)
        return plain(s1)

    def acceptance_rate(self, theta: ArrayLike, after_response: bool = False) -> Values:
        """The share of everyone who is accepted.

        Before the response it is α S₁ + (1 − α) S₀. With `after_response`, S₀ gives way to
        P_M (1 − ε) S₁ + (1 − P_M)(q S₁ + (1 − q) S_I).
        """
        if after_response:
            after = self._fates(theta)
            return plain(after.rightly_accepted + after.wrongly_accepted)
        s0, _, s1 = self.tails(theta)
        return plain(self.alpha * s1 + (1 - self.alpha) * s0)

    def qualification_rate(self, theta: ArrayLike) -> Values:
        """α + (1 − α)(1 − P_M) q, the share of everyone who is qualified after the response."""
        return plain(self._fates(theta).qualified)

    # What the decision-maker gets

    def nonstrategic_utility(self, theta: ArrayLike) -> Values:
        """Û = α S₁ − (1 − α) S₀, the utility if nobody responded."""
        return plain(self._naive(self.tails(theta)))

    def utility(self, theta: ArrayLike) -> Values:
        """U = α S₁ + (1 − α)[(1 − P_M)(q S₁ − (1 − q) S_I) − P_M (1 − ε) S₁], the true utility."""
        return plain(self._fates(theta).utility)

    def terms(self, theta: ArrayLike) -> Terms:
        """The three terms of U − Û.

            φ₁ = (1 − P_M) q (S₀ + S₁)
            φ₂ = (1 − P_M)(1 − q)(S_I − S₀)
            φ₃ = P_M ((1 − ε) S₁ − S₀)

        Their common factor 1 − α is left out.
        """
        tails, pm = self._respond(theta)
        return self.terms_given(tails, 1 - pm, pm)

    def objective(
        self, theta: ArrayLike, k1: ArrayLike = 1, k2: ArrayLike = 1, k3: ArrayLike = 1
    ) -> Values:
        """J = Û + (1 − α)(k₁ φ₁ − k₂ φ₂ − k₃ φ₃). Weights of 1 give U, and weights of 0 give Û."""
        k = weights(k1, k2, k3)
        self.broadcast_shape(theta=thresholds(theta), **k)
        tails, pm = self._respond(theta)
        return plain(self.objective_given(tails, 1 - pm, pm, **k))

    # Which threshold to choose

    def optimal_threshold(self, k1: ArrayLike = 1, k2: ArrayLike = 1, k3: ArrayLike = 1) -> Values:
        """θ*(k), the global maximizer of J. An optimum at an edge is exactly that edge."""
        problems, shape = self._objectives(k1, k2, k3)
        return plain(solver.maximize(problems).reshape(shape))

    def nonstrategic_threshold(self) -> Values:
        """θ̂, the maximizer of Û. Inside the support, f₁/f₀ = (1 − α)/α there."""
        best = solver.maximize_linear(self.scores, self.cost, self._naive, np.shape(self.alpha))
        return plain(np.broadcast_to(best, self.shape).copy())

    def peak_manipulation_threshold(self) -> Values:
        """θ_max, the maximizer of the advantage g and so of P_M.

        There f₁/f_I = (1 − q)/(1 − q − ε). If P_M only rises, it is the top of the support.
        """
        peak = solver.maximize_linear(self.scores, self.cost, self._advantage, self.shape)
        return plain(np.where(self.q + self.epsilon >= 1, self.scores.high, peak))

    def local_optima(self, k1: float = 1, k2: float = 1, k3: float = 1) -> Array:
        """Every local maximizer of J in increasing order, edges included; one for a flat top."""
        problems, shape = self._objectives(k1, k2, k3)
        if shape:
            raise ValueError(
                f"local_optima needs alpha, q, epsilon and the weights to be single numbers; "
                f"got shape {shape}"
            )
        return solver.distinct_peaks(problems)

    # The formulas, as functions of the tails

    def objective_given(
        self,
        tails: Array,
        improving: Values,
        manipulating: Values,
        k1: Values,
        k2: Values,
        k3: Values,
    ) -> Array:
        """J when the given shares of the unqualified improve and manipulate; −S₀ comes from Û."""
        s0, _, s1 = tails
        phi1, phi2, phi3 = self.terms_given(tails, improving, manipulating)
        return self.alpha * s1 + (1 - self.alpha) * (k1 * phi1 - k2 * phi2 - k3 * phi3 - s0)

    def terms_given(self, tails: Array, improving: Values, manipulating: Values) -> Terms:
        """The three terms when the given shares of the unqualified improve and manipulate."""
        s0, si, s1 = tails
        return Terms(
            phi1=plain(improving * self.q * (s0 + s1)),
            phi2=plain(improving * (1 - self.q) * (si - s0)),
            phi3=plain(manipulating * ((1 - self.epsilon) * s1 - s0)),
        )

    def _naive(self, tails: Array) -> Array:
        s0, _, s1 = tails
        return self.alpha * s1 - (1 - self.alpha) * s0

    def _advantage(self, tails: Array) -> Array:
        _, si, s1 = tails
        return gain(self.q, self.epsilon, si, s1)

    def _respond(self, theta: ArrayLike) -> tuple[Array, Array]:
        """The three tails, and P_M = G(g)."""
        tails = self.tails(theta)
        return tails, self.cost.cdf(self._advantage(tails))

    def _fates(self, theta: ArrayLike) -> Fates:
        (_, si, s1), pm = self._respond(theta)
        return fates(self.alpha, self.q, self.epsilon, pm, si, s1)

    def _objectives(
        self, k1: ArrayLike, k2: ArrayLike, k3: ArrayLike
    ) -> tuple[solver.Objectives, tuple[int, ...]]:
        """J = (1 − P_M)(J if all improve) + P_M (J if all manipulate), and the sweep's shape."""
        k = weights(k1, k2, k3)
        shape = self.broadcast_shape(**k)
        formulas = [
            self._advantage,
            lambda tails: self.objective_given(tails, improving=1, manipulating=0, **k),
            lambda tails: self.objective_given(tails, improving=0, manipulating=1, **k),
        ]
        return solver.objectives(self.scores, self.cost, formulas, shape), shape
