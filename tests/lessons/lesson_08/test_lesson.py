"""The numbers and claims in lesson 8's prose, and the searches that its fourth exercise refuses."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize, minimize_scalar
from scipy.stats import expon, norm, uniform

from stratkit.checker.judging import check, rounds
from stratkit.exercises.catalog import exercises_of
from stratkit.exercises.lesson_08 import LESSON
from stratkit.explore.lesson_08 import admitted, applicants, be_the_college, doing_nothing
from stratkit.imitation import OptionalAction, Population, check_likelihood_ratios, simulate
from stratkit.imitation.exam import exam_population
from stratkit.imitation.population import fates, gain
from tests.lessons.notebooks import outcome_after_edit, worked_answers

PEOPLE = exam_population()
NAIVE, BEST = PEOPLE.nonstrategic_threshold(), PEOPLE.optimal_threshold()
MARKS = np.linspace(-4, 5, 181)


GIVEN = (
    "0.01 0.05 0.1 0.2 0.25 0.3 0.5 0.6 0.8 0.001 1.2 1.5 10 20 25 30 32 50 75,000 90 100 150 250"
)


def shown(number, form=".2f"):
    return format(number, form).replace("-", "−")


def worked_examples():
    for x in 0.5, 1, 2:
        f1, f0 = norm.pdf(x, 1), norm.pdf(x)
        yield f"| {x} | 300 × {f1:.3f} = {300 * f1:.0f} | 700 × {f0:.3f} = {700 * f0:.0f} |"
    s0, si, s1 = PEOPLE.tails(NAIVE)
    yield f"$S_1={s1:.3f}$ and $S_0={s0:.3f}$"
    cheat = 700 * PEOPLE.manipulation_probability(NAIVE)
    good, bad = 0.3 * (700 - cheat), 0.7 * (700 - cheat)
    yield f"{cheat:.0f} people. Of the other {700 - cheat:.0f}, studying worked for {good:.0f}"
    total = (300 + good - 0.8 * cheat) * s1 - bad * si
    yield f"were $S_1={s1:.3f}$ and $S_I={si:.3f}$"
    yield rf"{bad:.0f}\times{si:.3f}-{cheat:.0f}\times0.8\times{s1:.3f}={total:.0f}"

    yield " | ".join(shown(u, ".1f") for u in 1000 * PEOPLE.utility(np.arange(-2, 5)))
    yield "finds {:.1f} and {:.1f}".format(*1000 * PEOPLE.utility(PEOPLE.local_optima()))
    yield f"Accepting everyone earns {1000 * PEOPLE.utility(-np.inf):.1f}"

    s0, si, s1 = PEOPLE.tails(1)
    yield f"S_I={si:.3f}"
    for chance, cost in (0.8 * s1, 0.3), (0.3 * s1 + 0.7 * si, 0.25), (s0, 0):
        yield f"| {chance:.3f} | {cost} | {chance - cost:.3f} |"
    for x in 1, 2:
        f1, fi = norm.pdf(x, 1), norm.pdf(x, 0.5)
        yield f"| {x} | 0.8 × {f1:.3f} = {0.8 * f1:.2f} |"
        yield f"0.3 × {f1:.3f} + 0.7 × {fi:.3f} = {0.3 * f1 + 0.7 * fi:.2f}"


def other_colleges():
    weaker = exam_population(q=0.2)
    good, bad = admitted(weaker, -0.61).reshape(2, 2).sum(axis=1)
    yield f"admits {good:.0f} who are qualified and {bad:.0f} who are not"
    yield f"Its best mark becomes {weaker.optimal_threshold():.2f}"
    half = exam_population(alpha=0.5, q=0.01)
    yield f"its best mark is lower, at {half.optimal_threshold():.2f}"
    yield f"statistician would choose the mark {half.nonstrategic_threshold():.2f}"
    good, bad = (admitted(half, 0.17) - admitted(half, 0.5)).reshape(2, 2).sum(axis=1)
    yield f"admits {good:.0f} more who are qualified"
    yield f"also admits {500 * (norm.sf(0.17) - norm.sf(0.5)):.0f} more who are unqualified"
    yield f"admits only {bad:.0f} more of the unqualified"
    assert half.manipulation_probability([0.17, 0.5]).min() > 0.5
    s0, si, s1 = np.subtract(half.tails(0.17), half.tails(0.5))
    assert 0.8 * s1 < s0 < si  # the impostors explain the drop, and the failed improvers do not
    better_course = OptionalAction(exam_population(q=0.5), norm(0.2, 0.05))
    best = better_course.optimal_threshold()
    yield f"${best:.2f}$ then gets {better_course.shares(best).improve:.0%} of the unqualified"
    yield "earns {:.0f} per thousand, against {:.0f}".format(
        *1000 * better_course.utility([best, NAIVE])
    )
    assert better_course.shares(-np.inf).nothing > 0.99


def claims():
    yield from worked_examples()
    yield from other_colleges()
    share = PEOPLE.manipulation_probability
    yield f"forecasts a gain of {1000 * PEOPLE.nonstrategic_utility(NAIVE):.0f}"
    yield f"*loss* of {-1000 * PEOPLE.utility(NAIVE):.0f} per thousand"
    yield rf"\hat\theta={NAIVE:.2f}"
    yield f"S_0={PEOPLE.nonstrategic_utility(NAIVE):.3f}"

    _, si, s1 = PEOPLE.tails(1)
    study, advantage = 0.3 * s1 + 0.7 * si, PEOPLE.manipulation_gain(1)
    yield f"escapes notice {1000 * (1 - PEOPLE.epsilon):.0f} times"
    yield f"half of those: {800 * s1:.0f} admissions"
    yield f"works {1000 * PEOPLE.q:.0f} times, which brings {300 * s1:.0f}"
    yield f"the {1000 * (1 - PEOPLE.q):.0f} failures also sit the exam, and {700 * si:.0f} of them"
    yield f"making {1000 * study:.0f}"
    yield f"below {advantage:.3f} for {share(1):.0%}"
    yield f"Under {np.ceil(100 * share(-2)):.0f}% of the unqualified"
    yield rf"\theta_{{\max}}={PEOPLE.peak_manipulation_threshold():.2f}"

    strict = PEOPLE.local_optima()[1]
    yield f"at a mark of ${BEST:.2f}$"
    yield f"only {share(BEST):.0%} of the unqualified cheat"
    yield f"includes {admitted(PEOPLE, BEST)[1]:.0f} students per thousand"
    yield f"The college gains {1000 * PEOPLE.utility(BEST):.0f}"
    ready, improved, failed, cheats = admitted(PEOPLE, 3)
    yield f"{ready + improved:.0f} qualified students, {cheats:.0f} cheats and {failed:.0f} failed"
    before, after = exam_population(q=np.array([0.28, 0.27])).optimal_threshold()
    yield f"q = 0.28 and q = 0.27 the best mark jumps from {shown(before)} to {after:.2f}"
    yield f"falls from {share(NAIVE):.0%} to {share(2):.0%}"
    yield f"lose less, {-1000 * PEOPLE.utility(2):.0f} per thousand"
    yield f"about ${PEOPLE.utility(2):.3f}$"
    yield f"strict mark, {strict:.2f}, gains only {1000 * PEOPLE.utility(strict):.0f} per"
    yield f"mark of about ${BEST:.1f}$"

    optional = OptionalAction(PEOPLE, norm(0.2, 0.05))
    yield f"leaves {optional.shares(-0.61).nothing:.0%} of the unqualified idle"
    yield f"loses {-1000 * optional.utility(-0.61):.0f} per thousand"
    yield f"best mark is now {optional.optimal_threshold():.2f}"

    yield f"In our exam it is {0.7 / (0.7 - PEOPLE.epsilon):.1f}"
    yield f"{1 - 0.3:.1f}/{1 - 0.6:.1f} = {0.7 / 0.4:.2f}"
    rates = np.arange(51) / 50
    peaks = replace(applicants("Between 0 and 1"), epsilon=rates).peak_manipulation_threshold()
    yield f"gone from ε = {rates[np.argmax(peaks == 1)]:.2f} on"


def test_the_college_that_the_reader_plays():
    assert "You beat" in be_the_college.render(theta=-0.6).readout
    assert 1000 * PEOPLE.utility(MARKS[MARKS > 0]).max() < 25  # no strict mark beats the rival
    for theta in NAIVE, BEST:
        assert admitted(PEOPLE, theta) @ [1, 1, -1, -1] == approx(1000 * PEOPLE.utility(theta))
    assert admitted(PEOPLE, NAIVE).argmax() == 3 and round(admitted(PEOPLE, BEST).sum(), -2) == 900
    assert PEOPLE.utility((BEST + PEOPLE.local_optima()[1]) / 2) < 0
    search = minimize_scalar(lambda t: -PEOPLE.utility(t), bracket=(1.35, 1.45))
    assert search.success and search.x == approx(PEOPLE.local_optima()[1], abs=1e-4)
    assert f"is {NAIVE:.2f}," in doing_nothing.render(cost=0.6).readout


def test_the_directions_in_the_self_test():
    for theta in -1, 0.5, 2:
        watchful = exam_population(epsilon=0.3)
        assert admitted(watchful, theta)[:2].sum() > admitted(PEOPLE, theta)[:2].sum()
    cheaper = exam_population(cost_mean=-0.05)
    assert cheaper.peak_manipulation_threshold() == approx(PEOPLE.peak_manipulation_threshold())


def test_with_no_detection_the_peak_ignores_q():
    peaks = exam_population(q=np.array([0.1, 0.5, 0.9]), epsilon=0).peak_manipulation_threshold()
    assert peaks == approx(0.75)


def test_likelihood_ratios():
    f0, _, f1 = PEOPLE.scores.densities(MARKS)
    assert f1 / f0 == approx(np.exp(MARKS - 0.5))
    assert (np.diff(PEOPLE.tails(MARKS), axis=0) >= 0).all()
    assert check_likelihood_ratios(replace(PEOPLE, qualified=norm(1, 0.5))).qualified_over_failed


def test_theorem_2_3_with_normal_scores():
    q, epsilon = np.meshgrid(np.arange(1, 10) / 10, np.arange(11) / 10)
    sweep = exam_population(q=q, epsilon=epsilon)
    peaks, g = sweep.peak_manipulation_threshold(), sweep.manipulation_gain(MARKS[:, None, None])
    assert (np.isinf(peaks) == (q + epsilon >= 1)).all()
    assert (peaks[1:] >= peaks[:-1]).all() and (peaks[:, 1:] >= peaks[:, :-1] - 1e-9).all()
    assert (np.diff(g, axis=0)[MARKS[1:, None, None] < peaks] > 0).all()
    assert (np.diff(g, axis=0)[MARKS[:-1, None, None] > peaks] < 0).all()
    assert (-epsilon <= g).all() and (g <= 1 - q).all()


def test_theorem_2_3_needs_the_ratio_to_reach_the_level():
    bounded = replace(applicants("Between 0 and 1"), epsilon=np.array([0.1, 0.16, 0.18, 0.3]))
    assert check_likelihood_ratios(bounded)
    peaks = bounded.peak_manipulation_threshold()
    assert (peaks < 1).tolist() == [True, True, False, False]
    formula = worked_answers(LESSON)["peak_threshold"]
    assert peaks == approx([formula(0.3, epsilon, 1.5, 2) for epsilon in bounded.epsilon])


@pytest.mark.parametrize("theta", [0, NAIVE, 2])
def test_the_simulation_agrees_with_equation_3(theta):
    payoff = simulate(PEOPLE, theta, n=200_000, rng=8).payoff
    assert payoff.mean() == approx(PEOPLE.utility(theta), abs=3 * payoff.std() / 200_000**0.5)


def test_theorem_4_1():
    assert exam_population(q=np.arange(28, 101) / 100).optimal_threshold().max() < NAIVE
    sure = exam_population(q=1)
    factor = 0.3 + 0.7 * (1 - 1.8 * sure.manipulation_probability(MARKS))
    assert sure.utility(MARKS) == approx(sure.true_positive_rate(MARKS) * factor)
    alpha, epsilon = np.random.default_rng(0).uniform(0.05, 0.95, (2, 100))
    others = exam_population(alpha, 0.99, epsilon, cost_sd=0.25)
    assert (others.optimal_threshold() < others.nonstrategic_threshold()).all()


def test_theorem_4_1_needs_a_threshold_above_the_lower_edge():
    laws = expon(scale=1), expon(scale=1.5), expon(scale=2)
    people = Population(0.67, 0.99, 0.2, *laws, norm(0, 0.1))
    assert check_likelihood_ratios(people)
    assert people.nonstrategic_threshold() == people.optimal_threshold() == 0


def fitted(search):
    """Run a search written for the standard scale on any scale, and compare it with the edges."""

    def answer(people):
        mean, sd = people.unqualified.mean(), people.unqualified.std()
        found = mean + sd * search(lambda z: -people.utility(mean + sd * z))
        return max([-np.inf, np.inf, found], key=people.utility)

    return answer


def on_grid(low, high):
    grid = np.linspace(low, high, 50_001)
    return lambda loss: grid[loss(grid).argmin()]


def from_start(start):
    return lambda loss: minimize(loss, [start], method="Nelder-Mead", tol=1e-7).x[0]


def between(low, high):
    return lambda loss: minimize_scalar(loss, bounds=(low, high)).x


@pytest.mark.parametrize(
    "search",
    [
        *(on_grid(-3, 4), on_grid(-4, 4)),
        *(from_start(-1), from_start(0.5), from_start(1.35)),
        *(between(-5, 5), between(-6, 7), between(-10, 10), lambda loss: minimize_scalar(loss).x),
    ],
)
def test_one_local_search_or_a_short_grid_fails(search):
    assert (
        check(
            rounds(exercises_of(LESSON)["best_threshold"], ["0"]), fitted(search), watch=False
        ).outcome
        == "wrong"
    )


def test_one_search_over_the_whole_range_is_not_blamed_on_its_range():
    def answer(people):
        bounds = people.unqualified.ppf(1e-10), people.qualified.isf(1e-10)
        return minimize_scalar(lambda theta: -people.utility(theta), bounds=bounds).x

    assert (
        check(rounds(exercises_of(LESSON)["best_threshold"], ["visible"]), answer).mistake
        == "one_local_search"
    )


def test_a_long_fine_grid_passes():
    assert (
        check(rounds(exercises_of(LESSON)["best_threshold"], ["0"]), fitted(on_grid(-6, 7))).outcome
        == "correct"
    )


@pytest.mark.parametrize("summarize", [np.mean, np.abs, lambda x: x[x != 0], lambda x: x / 2])
def test_the_simulation_must_return_each_payoff(summarize):
    def answer(*inputs):
        return summarize(worked_answers(LESSON)["simulate_exam"](*inputs))

    assert check(rounds(exercises_of(LESSON)["simulate_exam"], ["0"]), answer).outcome == "wrong"


@pytest.mark.parametrize("slip", ["two costs drawn", "the qualified are caught too"])
def test_small_slips_in_the_simulation_fail(slip):
    def answer(theta, alpha, q, epsilon, n, rng):
        if slip == "two costs drawn":
            return simulate(exam_population(alpha, q, epsilon, 0, 0.02**0.5), theta, n, rng).payoff
        people = exam_population(alpha, q, epsilon)
        crowd = simulate(people, theta, n, rng)
        caught = rng.random(n) < epsilon * people.manipulation_probability(theta)
        return np.where(crowd.qualified_before & caught, 0, crowd.payoff)

    for seed in map(str, range(20)):
        assert (
            check(
                rounds(exercises_of(LESSON)["simulate_exam"], [seed]), answer, watch=False
            ).outcome
            == "wrong"
        )


def test_one_cost_drawn_for_everybody_is_named():
    def answer(theta, alpha, q, epsilon, n, rng):
        people = exam_population(alpha, q, epsilon, rng.normal(0, 0.1), 1e-6)
        return simulate(people, theta, n, rng).payoff

    assert (
        check(rounds(exercises_of(LESSON)["simulate_exam"], ["0"]), answer, watch=False).mistake
        == "costs_all_equal"
    )


def test_the_dice_game_of_the_teaching_notes():
    roll, marks = np.arange(1, 7)[:, None], np.array([1, 5, 9])
    qualified, failed = np.mean(roll + 3 >= marks, axis=0), np.mean(roll >= marks, axis=0)
    assert 6 * (5 / 6 * qualified - qualified / 3 - 2 / 3 * failed) == approx([-1, 7 / 6, 0.5])


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("naive_threshold", "alpha == 1", "m0 == 1"),
        ("best_threshold", "for i in peaks:", "for i in [value[1:-1].argmax() + 1]:"),
        ("peak_threshold", "q + epsilon >= 1", "q >= 0.5"),
        ("peak_threshold", "q + epsilon >= 1", "epsilon >= 0.5"),
        ("simulate_exam", "norm.sf(theta, 1)", "norm.sf(alpha, 1)"),
        ("simulate_exam", "(1 - q) * norm", "(1 - alpha) * norm"),
    ],
)
def test_one_small_edit_is_refused(name, old, new):
    assert outcome_after_edit(LESSON, name, old, new) == "wrong"


def test_the_problem_on_exponential_scores():
    q, epsilon = np.array([0.5, 0.2, 0.6]), np.array([0.3, 0.1, 0.5])
    people = Population(0.3, q, epsilon, expon(scale=0.5), expon(), expon(scale=2), norm())
    peaks = people.peak_manipulation_threshold()
    assert peaks == approx([2 * np.log(1 / 0.2), 2 * np.log(1.6 / 0.7), np.inf])
    assert people.manipulation_gain(peaks) == approx([0.02, 0.7**2 / 3.2, 0])


def year(qualified, q, epsilon, si, s1, fine=0):
    """The cheats among 1,000, and the gain from all, with extra costs uniform on ±0.25."""
    share = uniform(-0.25, 0.5).cdf(gain(q, epsilon, si, s1) - epsilon * fine)
    utility = fates(qualified / 1000, q, epsilon, share, si, s1).utility
    return (1000 - qualified) * share, 1000 * utility


def test_the_problem_on_emissions():
    lax, strict = (400, 0.5, 0.25, 0.7, 0.9), (400, 0.5, 0.25, 0.2, 0.8)
    assert [*year(*lax), *year(*strict)] == approx([150, 303.75, 420, 122])
    assert [*year(*lax, fine=0.9), *year(*strict, fine=0.9)] == approx([0, 420, 150, 365])


def test_the_problem_on_counting_the_caught():
    epsilon = np.array([0.2, 0.4, 0.6])
    cheats, gains = year(200, 0.25, epsilon, 0.3, 0.5)
    assert epsilon * cheats == approx([96, 128, 96]) and gains[:2] == approx([-124, -44])
