"""Exercise 1: the three terms that separate the forecast from the truth."""

import numpy as np
from numpy.random import Generator

from stratkit.arguments import Array
from stratkit.checker import Exercise
from stratkit.checker.plain import Case
from stratkit.exercises.lesson_08.colleges import OURS, drawn, on_exam
from stratkit.imitation import Population

MODEL = (
    "tails",
    "support",
    "manipulation_gain",
    "manipulation_probability",
    "true_positive_rate",
    "nonstrategic_utility",
    "utility",
)


def reference(people: Population, theta: float) -> Array:
    return np.array(people.terms(theta))


def colleges_and_marks(rng: Generator) -> list[Case]:
    others = [drawn(rng, alpha=(0.2, 0.6), q=(0.1, 0.7), epsilon=(0.1, 0.4)) for _ in range(4)]
    ours = [OURS | {"theta": theta} for theta in (1.0, -2.0)]  # φ₃ is negative at the second
    return ours + [case | drawn(rng, theta=(-1, 2)) for case in others]


exercise = Exercise(
    name="three_terms",
    title="The three terms",
    reference=reference,
    cases=colleges_and_marks,
    call=on_exam,
    may_use=MODEL,
    hints=(
        "Each term is a share of the unqualified, times the change in what one of them is worth.",
        "Start with `s0, s_failed, s1 = people.tails(theta)` and "
        "`p = people.manipulation_probability(theta)`. The three shares are (1 − p) q, "
        "(1 − p)(1 − q) and p.",
    ),
)


def shares(people: Population, theta: float) -> Array:
    """The shares of the unqualified who succeed, fail and cheat."""
    cheat = people.manipulation_probability(theta)
    return np.array([(1 - cheat) * people.q, (1 - cheat) * (1 - people.q), cheat])


def corrections(people: Population, theta: float) -> Array:
    """The gain from one success, the loss from one failure, and the loss from one cheat."""
    s0, si, s1 = people.tails(theta)
    return np.array([s0 + s1, si - s0, (1 - people.epsilon) * s1 - s0])


@exercise.mistake(
    "Your φ₁ counts the good student gained, S₁, but not the bad one avoided, S₀. The person's "
    "worth goes from −S₀ to +S₁."
)
def success_counted_once(people: Population, theta: float) -> Array:
    s0, si, s1 = people.tails(theta)
    return shares(people, theta) * [s1, si - s0, (1 - people.epsilon) * s1 - s0]


@exercise.mistake(
    "Your terms include the factor 1 − α. They are per unqualified person: that factor comes in "
    "only when we add them to Û."
)
def scaled_to_everyone(people: Population, theta: float) -> Array:
    return (1 - people.alpha) * shares(people, theta) * corrections(people, theta)


@exercise.mistake(
    "Your φ₂ and φ₃ have the wrong sign. They measure losses, so a loss is a positive number."
)
def losses_negated(people: Population, theta: float) -> Array:
    s0, si, s1 = people.tails(theta)
    return shares(people, theta) * [s0 + s1, s0 - si, s0 - (1 - people.epsilon) * s1]


@exercise.mistake("Your φ₃ admits every impostor who passes. Only a share 1 − ε of them gets in.")
def detection_dropped(people: Population, theta: float) -> Array:
    s0, si, s1 = people.tails(theta)
    return shares(people, theta) * [s0 + s1, si - s0, s1 - s0]


@exercise.mistake(
    "In your φ₃ the factor 1 − ε multiplies S₀ as well. Only an impostor can be caught: the "
    "change is (1 − ε) S₁ − S₀."
)
def unprepared_caught_too(people: Population, theta: float) -> Array:
    s0, si, s1 = people.tails(theta)
    return shares(people, theta) * [s0 + s1, si - s0, (1 - people.epsilon) * (s1 - s0)]


@exercise.mistake(
    "These count what each kind is now worth. A term is the change from the forecast, which had "
    "every one of them at −S₀."
)
def forecast_ignored(people: Population, theta: float) -> Array:
    _, si, s1 = people.tails(theta)
    return shares(people, theta) * [s1, si, (1 - people.epsilon) * s1]


@exercise.mistake(
    "Your φ₁ uses S₁ − S₀. But the forecast had this person at −S₀, as a loss, so the step up to "
    "+S₁ is the sum of the two."
)
def success_as_a_difference(people: Population, theta: float) -> Array:
    s0, si, s1 = people.tails(theta)
    return shares(people, theta) * [s1 - s0, si - s0, (1 - people.epsilon) * s1 - s0]


@exercise.mistake(
    "You add S₀ in the losses. A failure goes from −S₀ to −S_I, so only the difference is new. "
    "The same holds for a cheat."
)
def losses_as_sums(people: Population, theta: float) -> Array:
    s0, si, s1 = people.tails(theta)
    return shares(people, theta) * [s0 + s1, si + s0, (1 - people.epsilon) * s1 + s0]


@exercise.mistake(
    "These are one person's three corrections. Multiply each by the share of the unqualified who "
    "are in that row of the table."
)
def corrections_only(people: Population, theta: float) -> Array:
    return corrections(people, theta)


@exercise.mistake("Your first two terms let all of the unqualified study. Only a share 1 − P_M do.")
def cheats_study_too(people: Population, theta: float) -> Array:
    cheat = people.manipulation_probability(theta)
    return np.array([people.q, 1 - people.q, cheat]) * corrections(people, theta)


@exercise.mistake(
    "Of those who study, a share q succeed and 1 − q fail. Your first two terms lack those factors."
)
def luck_left_out(people: Population, theta: float) -> Array:
    cheat = people.manipulation_probability(theta)
    return np.array([1 - cheat, 1 - cheat, cheat]) * corrections(people, theta)


@exercise.mistake("Your P_M and 1 − P_M are exchanged. P_M is the share who cheat.")
def actions_exchanged(people: Population, theta: float) -> Array:
    study, q = people.manipulation_probability(theta), people.q
    return np.array([study * q, study * (1 - q), 1 - study]) * corrections(people, theta)


@exercise.mistake(
    "Your φ₃ is never negative. At a low mark an impostor gets in less often than the unprepared "
    "do, and the loss is then a gain: keep its sign."
)
def losses_never_negative(people: Population, theta: float) -> Array:
    return shares(people, theta) * np.abs(corrections(people, theta))


@exercise.mistake("In your φ₃ a share ε of the impostors get through. That is the share caught.")
def only_the_caught_pass(people: Population, theta: float) -> Array:
    s0, si, s1 = people.tails(theta)
    return shares(people, theta) * [s0 + s1, si - s0, people.epsilon * s1 - s0]


@exercise.mistake(
    "Your φ₂ charges for every failure admitted. The forecast had already charged S₀."
)
def whole_cost_of_failure(people: Population, theta: float) -> Array:
    s0, si, s1 = people.tails(theta)
    return shares(people, theta) * [s0 + s1, si, (1 - people.epsilon) * s1 - s0]


@exercise.mistake(
    "Your φ₃ charges for every impostor admitted. The forecast had already charged S₀."
)
def whole_cost_of_cheating(people: Population, theta: float) -> Array:
    s0, si, s1 = people.tails(theta)
    return shares(people, theta) * [s0 + s1, si - s0, (1 - people.epsilon) * s1]


@exercise.mistake("Your φ₃ stops at 0. At a low mark the loss is negative, and should stay so.")
def losses_clipped(people: Population, theta: float) -> Array:
    return shares(people, theta) * np.maximum(corrections(people, theta), 0)


@exercise.mistake(
    "Your S_I and S₁ are exchanged. `people.tails` returns S₀, S_I, S₁, in that order."
)
def last_tails_exchanged(people: Population, theta: float) -> Array:
    s0, s1, si = people.tails(theta)
    return shares(people, theta) * [s0 + s1, si - s0, (1 - people.epsilon) * s1 - s0]


@exercise.mistake(
    "Your S₀ and S₁ are exchanged. `people.tails` returns the unprepared's chance first."
)
def tails_reversed(people: Population, theta: float) -> Array:
    s1, si, s0 = people.tails(theta)
    return shares(people, theta) * [s0 + s1, si - s0, (1 - people.epsilon) * s1 - s0]
