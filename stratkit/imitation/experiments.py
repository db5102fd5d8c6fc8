"""Simulated data that holds only what a decision-maker could observe."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stratkit.arguments import Array, count, generator, instance
from stratkit.imitation.population import Population
from stratkit.imitation.simulation import Flags, simulate


class Observation(NamedTuple):
    """One experiment. The arrays have an entry for each person.

    theta, audit_everyone: what was announced.
    scores: the scores that people showed.
    labels: 1 if qualified after responding, and otherwise 0.
    caught: whether they were caught manipulating.

    It does not say who was qualified at first, who improved, or who manipulated unnoticed. It
    does follow everyone up, so it has the labels of the rejected too.
    """

    theta: float
    audit_everyone: bool
    scores: Array
    labels: NDArray[np.int_]
    caught: Flags


def run_experiment(
    people: Population,
    theta: float,
    n: int,
    audit_everyone: bool = False,
    rng: np.random.Generator | int | None = None,
) -> Observation:
    """Announce the threshold `theta` to `n` new people and watch what happens.

    With `audit_everyone`, a full audit is announced too, so they respond to ε = 1.
    """
    instance("people", people, Population)
    if not isinstance(audit_everyone, bool | np.bool_):
        raise ValueError(f"audit_everyone must be True or False; got {audit_everyone!r:.60}")
    seen = simulate(replace(people, epsilon=1) if audit_everyone else people, theta, n, rng)
    labels = seen.qualified_after.astype(int)
    return Observation(float(theta), bool(audit_everyone), seen.score, labels, seen.caught)


def past_records(
    people: Population, n: int, rng: np.random.Generator | int | None = None
) -> tuple[Array, NDArray[np.int_]]:
    """The (scores, labels) of `n` people from a time when nobody responded to a threshold."""
    instance("people", people, Population)
    people.require_single("past_records")
    n, rng = count("n", n), generator(rng)
    labels = rng.binomial(1, people.alpha, n)
    scores = np.empty(n)
    for label, distribution in enumerate([people.unqualified, people.qualified]):
        rows = np.flatnonzero(labels == label)
        scores[rows] = distribution.rvs(size=rows.size, random_state=rng)
    return scores, labels
