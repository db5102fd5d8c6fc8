"""Exercise 6 of lesson 11: choose thresholds with a wrong parameter, and score them truly."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.stats import norm

from stratkit.arguments import Array
from stratkit.checker import Exercise
from stratkit.checker.compare import close
from stratkit.checker.plain import Case
from stratkit.exercises.lesson_11.hidden_cheating import Pair
from stratkit.imitation import Population


@cache
def school() -> Population:
    """A function, so that the lesson's other exercises load on the website without SciPy."""
    return Population(0.4, 0.3, 0.4, norm(0, 1), norm(0.5, 1), norm(1, 1), norm(0, 0.25))


def believed(people: Population, parameter: str, values: Array) -> Population:
    """The population with these values, clipped, in place of the true parameter."""
    return replace(people, **{parameter: np.clip(values, 0, 1)})


def average_outcome(people: Population, theta: Array) -> Pair:
    utility, manipulation = people.utility(theta), people.manipulation_probability(theta)
    return float(np.mean(utility)), float(np.mean(manipulation))


def reference(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, parameter, getattr(people, parameter) + errors)
    return average_outcome(people, belief.optimal_threshold())


def cases(rng: Generator) -> list[Case]:
    """The last two errors of each take the belief below 0 and above 1."""
    drawn = rng.uniform([0.3, 0.2, 0.42], [0.5, 0.28, 0.5], size=(2, 3)).round(2).tolist()
    return [
        {"alpha": alpha, "q": q, "epsilon": epsilon, "parameter": parameter}
        | {"errors": np.append(rng.uniform([-0.08, 0.14], [-0.05, 0.2]).round(2), [-0.55, 0.85])}
        for (alpha, q, epsilon), parameter in zip(drawn, ("q", "epsilon"), strict=True)
    ]


def call(answer: Callable[..., Any], parameter: str, errors: Array, **truth: Any) -> Any:
    return answer(replace(school(), **truth), parameter, errors)


exercise = Exercise(
    name="noisy_outcome",
    title="Decide with one model, live with another",
    reference=reference,
    cases=cases,
    call=call,
    compare=close(atol=1e-3),
    may_use=("Population",),
    hints=(
        "There are two populations. Which one picks the threshold, and which one responds to it?",
        "`replace(people, q=values)` is a copy with another q. `values` may be an array, and "
        "`optimal_threshold()` then returns one threshold for each value.",
        'If `parameter == "q"`, the belief is `replace(people, q=np.clip(people.q + errors, 0, '
        "1))`, and likewise for `epsilon`. Pass its `optimal_threshold()` to `people.utility` and "
        "`people.manipulation_probability`, and average each.",
    ),
)


@exercise.mistake(
    "These are the outcomes that the decision-maker expects. The applicants respond with the true "
    "parameters, so score each threshold on `people`."
)
def scored_by_belief(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, parameter, getattr(people, parameter) + errors)
    return average_outcome(belief, belief.optimal_threshold())


@exercise.mistake(
    "You average the errors and then decide once. Errors of opposite sign both lose utility and "
    "do not cancel: decide for each error, and average the outcomes."
)
def errors_averaged_first(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, parameter, getattr(people, parameter) + errors.mean())
    return average_outcome(people, belief.optimal_threshold())


@exercise.mistake(
    "You choose the threshold with the truth and score it with the beliefs. It is the other way "
    "around."
)
def roles_reversed(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, parameter, getattr(people, parameter) + errors)
    return average_outcome(belief, people.optimal_threshold())


@exercise.mistake(
    "You average the thresholds and score that one. Score each, and average the outcomes."
)
def thresholds_averaged(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, parameter, getattr(people, parameter) + errors)
    return average_outcome(people, belief.optimal_threshold().mean())


@exercise.mistake("You put the errors on q even when `parameter` names ε.")
def always_misjudges_q(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, "q", people.q + errors)
    return average_outcome(people, belief.optimal_threshold())


@exercise.mistake("Your belief about ε is q plus the error. Start from ε.")
def always_starts_from_q(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, parameter, people.q + errors)
    return average_outcome(people, belief.optimal_threshold())


@exercise.mistake(
    "You use the non-strategic threshold. `optimal_threshold` is the one that maximizes U."
)
def ignores_the_response(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, parameter, getattr(people, parameter) + errors)
    return average_outcome(people, belief.nonstrategic_threshold())


@exercise.mistake("You subtract each error. The belief is the truth plus it.")
def errors_subtracted(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, parameter, getattr(people, parameter) - errors)
    return average_outcome(people, belief.optimal_threshold())


@exercise.mistake("You believe the error itself. Add the true value to it.")
def errors_as_beliefs(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, parameter, errors)
    return average_outcome(people, belief.optimal_threshold())


@exercise.mistake(
    "The utility is right, but your P_M is the believed one. Ask `people` for that too."
)
def believed_manipulation(people: Population, parameter: str, errors: Array) -> Pair:
    belief = believed(people, parameter, getattr(people, parameter) + errors)
    theta = belief.optimal_threshold()
    return people.utility(theta).mean(), belief.manipulation_probability(theta).mean()


@exercise.mistake(
    "Each error is added to the previous belief. Start from the true value every time."
)
def errors_accumulate(people: Population, parameter: str, errors: Array) -> Pair:
    value, values = getattr(people, parameter), []
    for error in errors:
        value = np.clip(value + error, 0, 1)
        values.append(value)
    belief = believed(people, parameter, np.array(values))
    return average_outcome(people, belief.optimal_threshold())
