"""Exercise 4: the weight to raise against cheating."""

import numpy as np
from numpy.random import Generator

from stratkit.checker import Exercise
from stratkit.checker.plain import Case, Plain
from stratkit.exercises.lesson_08.colleges import drawn, on_population, strict_college
from stratkit.imitation import Population, incentive_conditions
from stratkit.imitation.exam import exam_population


def reference(people: Population) -> str:
    return incentive_conditions(people).weight


def scenarios(rng: Generator) -> list[Case]:
    """Every branch of the rule, with θ̂ on either side of the peak and of θ*.

    In the last two, G(0) is not one half, and in the very last θ* is the upper edge.
    """
    cases = [
        strict_college(rng),
        drawn(rng, alpha=(0.25, 0.28), q=(0.44, 0.48), epsilon=(0.1, 0.13)),
        drawn(rng, alpha=(0.2, 0.22), q=(0.03, 0.07), epsilon=(0.54, 0.56)),
        drawn(rng, alpha=(0.4, 0.42), q=(0.04, 0.06), epsilon=(0.46, 0.48)),
        drawn(rng, alpha=(0.26, 0.27), q=(0.04, 0.05), epsilon=(0.38, 0.39)) | {"cost_mean": 0.05},
        {"alpha": 0.02, "q": 0.1, "epsilon": 0.95, "cost_mean": -1.0},
    ]
    return [cases[i] for i in rng.permutation(len(cases))]


exercise = Exercise(
    name="which_weight",
    title="Which weight to raise",
    reference=reference,
    cases=scenarios,
    call=on_population,
    may_use=("Population",),
    hints=(
        "The college starts from its best mark θ*. First decide on which side of the peak that is.",
        "Compare `people.optimal_threshold()` with `people.peak_manipulation_threshold()`. The "
        "mark that rejects everyone is `np.inf`, and `people.manipulation_probability` accepts it.",
    ),
)


def below_the_peak(people: Population) -> bool:
    return people.optimal_threshold() <= people.peak_manipulation_threshold()


def naive_cheating(people: Population) -> float:
    """The share who cheat at the statistician's mark."""
    return people.manipulation_probability(people.nonstrategic_threshold())


def advice_beyond_the_peak(people: Population) -> str:
    return "k2" if naive_cheating(people) > people.manipulation_probability(np.inf) else "none"


def follows_the_naive_mark(got: Plain, case: Case) -> bool:
    return (got == "k1") == (naive_mark_compared(exam_population(**case)) == "k1")


@exercise.mistake(
    "You compare θ̂ with the peak. The adjustment starts from the strategic mark θ*, which can be "
    "on the other side.",
    signature=follows_the_naive_mark,
)
def naive_mark_compared(people: Population) -> str:
    if people.nonstrategic_threshold() <= people.peak_manipulation_threshold():
        return "k1"
    return "k2"


def k1_only_without_a_peak(got: Plain, case: Case) -> bool:
    return (got == "k1") == (case["q"] + case["epsilon"] >= 1)


@exercise.mistake(
    "You advise k₁ only when q + ε ≥ 1. It is also the right advice when P_M has a peak and θ* is "
    "at or below it.",
    signature=k1_only_without_a_peak,
)
def second_route_forgotten(people: Population) -> str:
    if people.q + people.epsilon >= 1:
        return "k1"
    return "none" if below_the_peak(people) else advice_beyond_the_peak(people)


@exercise.mistake(
    "You advise k₂ whenever θ* is past the peak. The rule also compares two values of P_M. One is "
    "at `np.inf`, where all are rejected and yet some cheat. The other is at the statistician's "
    "mark, `people.nonstrategic_threshold()`, and not at θ*."
)
def always_advises(people: Population) -> str:
    return "k1" if below_the_peak(people) else "k2"


@exercise.mistake(
    "You take one half to cheat when everyone is rejected. That needs costs centered on 0, and "
    "this college's are not: use `people.manipulation_probability(np.inf)`."
)
def half_for_the_limit(people: Population) -> str:
    if below_the_peak(people):
        return "k1"
    return "k2" if naive_cheating(people) > 0.5 else "none"


def right_below_the_top(got: Plain, case: Case) -> bool:
    people = exam_population(**case)
    return (got == reference(people)) == (people.optimal_threshold() < np.inf)


@exercise.mistake(
    "Here θ* and the peak are both `np.inf`. A mark at the peak calls for k₁ too, so compare with "
    "`<=`.",
    signature=right_below_the_top,
)
def at_the_peak_is_beyond(people: Population) -> str:
    if people.optimal_threshold() < people.peak_manipulation_threshold():
        return "k1"
    return advice_beyond_the_peak(people)


@exercise.mistake(
    "Your second comparison is reversed. Advise k₂ if the statistician's mark has more cheating "
    "than rejecting everyone."
)
def second_test_reversed(people: Population) -> str:
    if below_the_peak(people):
        return "k1"
    return "k2" if naive_cheating(people) < people.manipulation_probability(np.inf) else "none"


@exercise.mistake(
    "You never advise k₂. Beyond the peak, compare two shares who cheat: at the statistician's "
    "mark, and at `np.inf`."
)
def never_k2(people: Population) -> str:
    return "k1" if below_the_peak(people) else "none"


def k1_on_the_wrong_side(got: Plain, case: Case) -> bool:
    """Where θ* and the peak are the same edge, a reversed comparison can go either way."""
    return case["epsilon"] > 0.9 or (got == "k1") != below_the_peak(exam_population(**case))


@exercise.mistake(
    "You advise k₁ beyond the peak. It lowers the mark, so it helps from below.",
    signature=k1_on_the_wrong_side,
)
def sides_exchanged(people: Population) -> str:
    return "k2" if below_the_peak(people) else "k1"


@exercise.mistake('Where the rule gives no advice, return the string `"none"`, and not `None`.')
def nothing_returned(people: Population) -> str | None:
    if below_the_peak(people):
        return "k1"
    return "k2" if naive_cheating(people) > people.manipulation_probability(np.inf) else None
