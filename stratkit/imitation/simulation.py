"""Simulate a population one person at a time: a check on the formulas, and a source of data."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stratkit.arguments import Array, count, generator, instance, thresholds
from stratkit.imitation.numerics.laws import Distribution, law
from stratkit.imitation.population import Population

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Applicants:
    """What happened to each simulated person. Every field has one entry a person.

    qualified_before, qualified_after: whether they were qualified, before and after responding.
    manipulated: whether they manipulated.
    improved: whether they tried to improve, with or without success.
    caught: whether they manipulated and were detected, whatever the score.
    score: the score that they showed.
    accepted: whether it reached the threshold, and they were not caught.
    """

    qualified_before: Flags
    manipulated: Flags
    improved: Flags
    caught: Flags
    qualified_after: Flags
    score: Array
    accepted: Flags

    def __repr__(self) -> str:
        return (
            f"<Applicants: {self.score.size:,} people, {self.manipulated.sum():,} manipulated, "
            f"{self.improved.sum():,} tried to improve, {self.accepted.sum():,} accepted>"
        )

    @property
    def payoff(self) -> Array:
        """The decision-maker's payoff from each person: 1, −1, or 0 if rejected."""
        return np.where(self.accepted, np.where(self.qualified_after, 1.0, -1.0), 0.0)

    @property
    def utility(self) -> float:
        """The average payoff, which estimates U."""
        return float(self.payoff.mean())

    @property
    def manipulation_rate(self) -> float:
        """The share of the initially unqualified who manipulated, which estimates P_M."""
        if self.qualified_before.all():
            raise ValueError("manipulation_rate needs an unqualified person; this sample has none")
        return float(self.manipulated[~self.qualified_before].mean())


def simulate(
    people: Population,
    theta: float,
    n: int,
    rng: np.random.Generator | int | None = None,
    improvement_cost: Distribution | None = None,
) -> Applicants:
    """Draw `n` people, let each choose an action knowing the threshold, then score and decide.

    Given `improvement_cost`, the law of C_I, people may also do nothing (see `OptionalAction`).
    """
    instance("people", people, Population)
    people.require_single("simulate")
    if thresholds(theta).ndim:
        raise ValueError(f"theta must be a single number; got shape {np.shape(theta)}")
    n, rng = count("n", n), generator(rng)
    qualified_before = rng.random(n) < people.alpha

    # Each option is worth its chance of acceptance, less its cost. Both leave out C_I for now.
    s0, si, s1 = people.tails(theta)
    extra_cost = people.cost_difference.rvs(size=n, random_state=rng)  # C_M − C_I
    manipulating = (1 - people.epsilon) * s1 - extra_cost
    improving = people.q * s1 + (1 - people.q) * si
    acts = ~qualified_before
    if improvement_cost is not None:
        law("improvement_cost", improvement_cost)
        base_cost = improvement_cost.rvs(size=n, random_state=rng)  # C_I
        acts &= np.maximum(manipulating, improving) - base_cost > s0  # doing nothing is worth S₀
    manipulated = acts & (manipulating > improving)
    improved = acts & ~manipulated

    caught = manipulated & (rng.random(n) < people.epsilon)
    qualified_after = qualified_before | (improved & (rng.random(n) < people.q))
    score = np.empty(n)
    for who, distribution in [
        (qualified_after | manipulated, people.qualified),
        (improved & ~qualified_after, people.failed_improver),
        (~qualified_before & ~acts, people.unqualified),
    ]:
        rows = np.flatnonzero(who)
        score[rows] = distribution.rvs(size=rows.size, random_state=rng)
    accepted = (score >= theta) & ~caught
    return Applicants(
        qualified_before, manipulated, improved, caught, qualified_after, score, accepted
    )
