"""From scores and labels to the three score distributions, by matching means and variances."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import beta, norm

from stratkit.arguments import Array, choice, numbers
from stratkit.imitation.numerics.laws import Distribution, describe_model
from stratkit.imitation.population import Population


@cache  # populations that share a law share the solver's grid
def _paper_costs() -> Distribution:
    return norm(0, 0.25)


class ScoreFit(NamedTuple):
    """What records from before any response can tell us.

    alpha: the share who are qualified.
    unqualified, qualified: the distribution of scores for each label.
    failed_improver: an assumption, since such records hold no failed improvers. Its parameters lie
        halfway between those of the other two.
    """

    alpha: float
    unqualified: Distribution
    failed_improver: Distribution
    qualified: Distribution

    def __repr__(self) -> str:
        return describe_model("ScoreFit", self._asdict())

    def population(
        self, q: ArrayLike, epsilon: ArrayLike, cost_difference: Distribution | None = None
    ) -> Population:
        """Add the behavior that scores cannot reveal, and return the full model.

        By default C_M − C_I is normal with mean 0 and deviation 0.25, as in Xie et al.
        """
        if cost_difference is None:
            cost_difference = _paper_costs()
        return Population(q=q, epsilon=epsilon, cost_difference=cost_difference, **self._asdict())


def mean_and_variance(scores: Array, weights: Array | None = None) -> tuple[float, float]:
    """The mean and variance of scores, each counted in proportion to its weight."""
    mean = np.average(scores, weights=weights)
    return float(mean), float(np.average((scores - mean) ** 2, weights=weights))


def beta_shapes(mean: float, variance: float, low: float, high: float) -> Array:
    """The (a, b) of the Beta distribution on [low, high] that has this mean and variance.

    Rescaled to [0, 1] they are m = a/(a + b) and v = m(1 − m)/(a + b + 1), so solve for a + b.
    """
    m, v = (mean - low) / (high - low), variance / (high - low) ** 2
    total = m * (1 - m) / v - 1  # a + b
    if total < 1e-9:
        raise ValueError(
            f"no Beta distribution fits scores that all sit at the ends {low:g} and {high:g}; "
            "each label needs some scores strictly inside score_range"
        )
    return np.array([m * total, (1 - m) * total])


def beta_fit(
    alpha: float, unqualified: Array, qualified: Array, low: float = 0, high: float = 1
) -> ScoreFit:
    """Build the Beta distributions on [low, high] from the shapes (a, b) of the two labels."""
    shapes = unqualified, (unqualified + qualified) / 2, qualified
    return ScoreFit(alpha, *(beta(a, b, loc=low, scale=high - low) for a, b in shapes))


def fit_scores(
    scores: ArrayLike,
    labels: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    family: str = "beta",
    score_range: tuple[float, float] | None = None,
) -> ScoreFit:
    """Fit the distribution of scores for each label.

    scores, labels: a score for each row, and 1 if it is qualified or 0 if not.
    weights: how many people each row stands for.
    family: "beta" or "normal". The latter gives both labels one pooled variance, which the
        likelihood-ratio assumption requires.
    score_range: the (low, high) of the Beta family; by default, the lowest and highest scores.
    """
    choice("family", family, ("beta", "normal"))
    x, y, w = _records(scores, labels, weights)
    alpha = float(np.average(y, weights=w))
    m0, v0 = mean_and_variance(x, w * (1 - y))
    m1, v1 = mean_and_variance(x, w * y)
    if family == "normal":
        if score_range is not None:
            raise ValueError("score_range must be None for family 'normal', which has no ends")
        sd = np.sqrt((1 - alpha) * v0 + alpha * v1)
        return ScoreFit(alpha, norm(m0, sd), norm((m0 + m1) / 2, sd), norm(m1, sd))
    ends = numbers("score_range", (x.min(), x.max()) if score_range is None else score_range)
    if ends.shape != (2,) or ends[0] >= ends[1]:
        raise ValueError(f"score_range must be (low, high) with low < high; got {score_range!r}")
    numbers("scores", x, ends[0], ends[1])  # refuses scores outside the range
    return beta_fit(alpha, beta_shapes(m0, v0, *ends), beta_shapes(m1, v1, *ends), *ends)


def _records(
    scores: ArrayLike, labels: ArrayLike, weights: ArrayLike | None
) -> tuple[Array, Array, Array]:
    """Check that the three columns describe people of both labels."""
    x, y = numbers("scores", scores), numbers("labels", labels)
    w = np.ones_like(x) if weights is None else numbers("weights", weights, 0)
    for name, column in ("scores", x), ("labels", y), ("weights", w):
        if column.shape != (x.size,):
            raise ValueError(
                f"{name} must be a flat list of {x.size} numbers, one for each score; "
                f"got shape {column.shape}"
            )
    if (others := y[(y != 0) & (y != 1)]).size:
        raise ValueError(f"labels must be 0 or 1; got {others[0]:g}")
    for label in 0, 1:
        seen = x.compress((y == label) & (w > 0))
        if not seen.size:
            raise ValueError(f"labels must include both 0 and 1; nobody has label {label}")
        if seen.min() == seen.max():
            raise ValueError(
                f"scores must take at least two values for each label; "
                f"everyone with label {label} has {seen[0]:g}"
            )
    return x, y, w
