"""The numbers and claims in lesson 11's prose."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom, norm

from stratkit.checker.judging import AnswerKey, check
from stratkit.exercises.lesson_11 import noisy_outcome, people_needed
from stratkit.explore import lesson_11 as explore
from stratkit.imitation import (
    OptionalAction,
    credit_population,
    estimate_epsilon,
    estimate_population,
    estimate_q,
    fit_scores,
    misjudged_outcomes,
    past_records,
    run_experiment,
    simulate,
)
from stratkit.imitation.estimation import (
    manipulating_share,
    success_share,
)
from tests.lessons.notebooks import worked_answers

LESSON = "11-estimating-the-model"
SCHOOL, AUDITED = explore.school(), explore.school(epsilon=1)
ERRORS = norm.ppf((np.arange(200) + 0.5) / 200, scale=0.1)


@pytest.fixture
def worked():
    return worked_answers(LESSON)


def expected_counts(people, theta):
    caught = 0.6 * people.manipulation_probability(theta) * people.epsilon
    return round(10_000 * people.qualification_rate(theta)), round(10_000 * caught)


# Settings, tolerances, rounded probits, and the Chicago study's classrooms.
GIVEN = (
    "90 150 250 0.3 0.4 0.5 0.6 0.7 0.8 80 0.1 0.15 0.25 1.25 10 10,000 1,000 200 0.01 0.001 "
    "0.0001 100 110 120 600"
)


def claims():
    yield from counting_claims()
    yield from cost_claims()
    yield from limits_claims()
    yield from flat_peak_claims()
    yield from wrong_belief_claims()


def counting_claims():
    qualified, caught = expected_counts(SCHOOL, 1)
    before, unqualified = 10_000 * SCHOOL.alpha, 10_000 * (1 - SCHOOL.alpha)
    successes = qualified - before
    assert (successes, caught) == (explore.SUCCESSES, explore.CAUGHT)
    missing, studied = 0.3 * unqualified - successes, successes / 0.3
    cheats = unqualified - studied
    yield f"{caught} caught, and {qualified:,} qualified"
    yield f"one cheat in five, it is {5 * caught:,}"
    yield f"all {unqualified:,.0f} unqualified had studied"
    yield f"had studied, {0.3 * unqualified:,.0f} would have succeeded"
    yield f"Only {successes:,.0f} did, so {missing:.0f} successes are missing"
    yield f"{missing:.0f}/0.3\\approx {cheats:,.0f}$ people"
    yield f"{cheats:,.0f}/{unqualified:,.0f}\\approx{cheats / unqualified:.2f}"
    yield f"happens to be {caught / cheats:.2f} as well"
    yield f"Section 3 found that {cheats / unqualified:.0%} cheat"
    yield f"gives {caught / 10_000 / (cheats / unqualified):.2f} in place of 0.4"
    students = 120 / 0.3
    yield f"{students:.0f} students to produce that many successes. The other {600 - students:.0f}"
    yield f"{0.3 * 600 - 120:.0f} That many successes are missing"
    yield f"{600 - 120} That many stayed"

    share = qualified / 10_000
    yield f"a chance of about {share:.2f}"
    noise = binom(10_000, share).std()
    yield f"times{share:.2f}\\times{1 - share:.2f}}}\\approx{noise:.0f}"
    yield f"{noise:.0f}/0.3\\approx {noise / 0.3:.0f}$ cheats"
    yield f"{noise / 0.3 / unqualified:.3f}$"

    qualified, caught = expected_counts(AUDITED, 2)
    successes, attempts = qualified - before, unqualified - caught
    cheating, simple = explore.audit_limits(2)
    yield f"about {cheating:.0%} of the unqualified cheat, so only {1 - cheating:.0%} study"
    yield f"{simple:.3f}, which is about {simple / 0.3:.0%} of the true 0.3"
    yield f"gets you in with chance {-AUDITED.manipulation_gain(2):.3f}"
    yield f"{caught:,} are caught and {qualified:,} end up qualified. About {before:,.0f}"
    yield f"{attempts:.0f} {successes:.0f} Those are the ones who studied and succeeded"
    yield f"{attempts - successes:.0f} Those are the ones who studied and failed. {unqualified:.0f}"
    yield f"{attempts:,.0f} attempts. They produced {qualified:,} − {before:,.0f}"
    yield f"q = {successes:,.0f}/{attempts:,.0f} = {successes / attempts:.3f}"
    yield f"{qualified / 10_000:.0%} ended up qualified"
    yield f"so $q={successes / 10_000:.2f}/0.6={simple:.1f}$"
    yield f"about {caught / 10_000:.0%} of the cohort were caught"
    yield f"dividing by $0.6-{caught / 10_000:.2f}$"
    yield f"the probit of {norm.cdf(0):.0%} is 0. About {norm.cdf(-1):.0%} lies"


def cost_claims():
    _, si, s1 = SCHOOL.tails(1)
    g = SCHOOL.manipulation_gain(1)
    yield f"$S_1={s1:g}$. Of the audit's failed improvers, {si:.0%} do, so $S_I={si:.2f}$"
    yield f"{0.6 * s1:.2f}$, and studying"
    yield f"approx{0.6 * s1 - g:.2f}$"
    yield f"$G({g:.2f})={SCHOOL.manipulation_probability(1):.2f}$"
    costs = norm(-0.1, 0.2)
    yield f"| $-0.3$ | {costs.cdf(-0.3):.0%} | $-1$ | | $0$ | {costs.cdf(0):.0%} | $0.5$ |"
    yield f"the probit rises by {0.3 / costs.std():g}"
    for theta in 0, 1, 2.5:
        _, si, s1 = np.round(SCHOOL.tails(theta), 3)
        yield f"| {theta} | {s1:g} | {si:g} | ${SCHOOL.manipulation_gain(theta):.3f}$ |"
    low, high = AUDITED.manipulation_gain(np.linspace(-10, 10, 201))[[0, -1]]
    assert AUDITED.manipulation_gain(explore.THETAS).max() < 0
    yield f"advantages from ${low:.0f}$ to {high:z.0f}"


def flat_peak_claims():
    outcomes = []
    for q in 0.3, 0.25, 0.2:
        belief = replace(SCHOOL, q=q)
        theta = belief.optimal_threshold()
        utility, cheating = SCHOOL.utility(theta), SCHOOL.manipulation_probability(theta)
        outcomes.append((utility, cheating))
        expected = belief.utility(theta)
        yield f"| {q} | ${theta:.2f}$ | {expected:.3f} | {utility:.3f} | {cheating:.3f}"
    (small_loss, small_rise), (loss, rise) = abs(np.divide(outcomes[1:], outcomes[0]) - 1)
    assert (round(loss / small_loss), round(rise / small_rise)) == (4, 2)
    yield f"under {np.ceil(100 * small_loss):.0f}% of its utility, but it adds {small_rise:.0%}"
    yield f"fourfold, from under {np.ceil(100 * small_loss):.0f}% to {loss:.0%}"
    yield f"doubles, from {small_rise:.0%} to {rise:.0%}"


def limits_claims():
    best, naive = SCHOOL.optimal_threshold(), SCHOOL.nonstrategic_threshold()
    rng = np.random.default_rng(0)
    prior = fit_scores(*past_records(SCHOOL, 200_000, rng), family="normal")
    seen = [run_experiment(SCHOOL, t, 50_000, a, rng) for t in (-1, 0, 1, 2) for a in (True, False)]
    earned = SCHOOL.utility(estimate_population(prior, seen).optimal_threshold())
    yield f"over {int(100 * earned / SCHOOL.utility(best))}% of the best utility"
    yield f"best utility, {SCHOOL.utility(best):.3f}"
    yield f"ignored the response would earn {SCHOOL.utility(naive):.3f}"

    worked = worked_answers(LESSON)
    yield "the band from ${:.1f}$ to {:.3f}".format(*worked["gain_range"](0.3, 0.4, 0.5))
    assert explore.measured()[0].max() == approx(0, abs=0.005)
    unchecked = worked["gain_range"](0.3, 0, 0.5)[1]
    yield f"climbs to {unchecked:.3f}"
    ours, rivals = (explore.rival_costs(unchecked, stretch) for stretch in (1, 4))
    yield f"peaks at {ours:.0%}, and the rival says {rivals:.0%}"
    for alpha, words in (
        (0.4, "{:,.0f} people, and an audit about {:,.0f}"),
        (0.8, "{:,.0f} and {:,.0f}"),
    ):
        ordinary, audit = worked["people_needed"](alpha, 0.3, 0.4, 0.01)
        yield "about " + words.format(round(ordinary, -3), round(audit, -2))


def wrong_belief_claims():
    def at(policy, error):
        outcome, here = explore.misjudged("q")[policy], 25 + round(100 * error)
        return outcome.utility[1, here], outcome.manipulation[1, here]

    right, wrong = at("Original strategic", 0), at("Original strategic", -0.1)
    yield f"only from {right[0]:.3f} to {wrong[0]:.3f}"
    yield f"rises from {right[1]:.3f} to {wrong[1]:.3f}"
    jump = explore.ERRORS[
        (explore.misjudged("q")["Adjusted strategic"].thresholds[1] == 0).argmax()
    ]
    yield f"Overestimate $q$ by {jump:.2f}"
    yield f"drops to {at('Adjusted strategic', jump)[0]:.3f}"
    yield f"the non-strategic {at('Non-strategic', jump)[0]:.3f}"
    draws = noisy_tables("epsilon")["Original strategic"].manipulation[1]
    yield f"averages {draws.mean():.3f}, with a spread of {draws.std():.3f}"
    yield f"about {lost('q', ERRORS):.3f} if they are in $q$, and {lost('epsilon', ERRORS):.3f}"


@cache
def noisy_tables(parameter):
    names = ("Caucasian", "African American")
    groups = {name: credit_population(name, q=0.3, epsilon=0.5, fit="paper") for name in names}
    return misjudged_outcomes(groups, parameter, ERRORS, k1=1.25)


def lost(parameter, errors):
    earned, _ = worked_answers(LESSON)["noisy_outcome"](SCHOOL, parameter, errors)
    return SCHOOL.utility(SCHOOL.optimal_threshold()) - earned


def test_the_directions_in_the_self_test():
    def estimates(q, qualified, caught):
        p = manipulating_share(0.4, q, qualified)
        return np.array([p, caught / (0.6 * p)])

    for q, qualified, caught in (0.3, 0.5, 0.1), (0.6, 0.45, 0.3), (0.9, 0.8, 0.02):
        usual = estimates(q, qualified, caught)
        for changed in (q + 0.05, qualified, caught), (q, qualified - 0.01, caught - 0.01):
            assert np.sign(estimates(*changed) - usual).tolist() == [1, -1]
    assert (np.diff(AUDITED.manipulation_probability(explore.THETAS)) > 0).all()


def test_cheating_under_a_full_audit_has_no_peak():
    assert (np.diff(AUDITED.manipulation_probability(np.linspace(-2, 5, 50))) > 0).all()


def test_two_ordinary_cohorts_identify_q_and_epsilon():
    seen = [run_experiment(SCHOOL, theta, 200_000, rng=i) for i, theta in enumerate((-2, 2))]
    slope, intercept = np.polyfit(*np.mean([(e.caught, e.labels) for e in seen], axis=2).T, 1)
    q = (intercept - 0.4) / 0.6
    assert (q, -q / slope) == approx((0.3, 0.4), abs=0.02)


def test_positive_advantages_need_weak_checks_and_audits_extend_the_band_only_downward(worked):
    for q, epsilon in (0.3, 0.4), (0.1, 0.1), (0.6, 0.5), (0.3, 1):
        low, high = worked["gain_range"](q, epsilon, 1)
        assert low == approx(-epsilon) and (high > 1e-9) == (q + epsilon < 1)


@pytest.mark.parametrize("stretch", [0.2, 1, 4])
def test_rival_costs_agree_today(stretch):
    today = explore.rival_costs(SCHOOL.manipulation_gain(explore.THETAS), stretch)
    assert today == approx(SCHOOL.manipulation_probability(explore.THETAS))


@pytest.mark.parametrize("people", [SCHOOL, AUDITED], ids=["ordinary", "audited"])
@pytest.mark.parametrize("theta", [-np.inf, 0, 1, 2.5])
def test_the_two_costs_are_never_identified_separately(people, theta):
    """People who weigh C_M and C_I one by one choose alike in towns that share only C_M − C_I."""
    rng, n = np.random.default_rng(0), 40_000
    difference = people.cost_difference.rvs(n, random_state=rng)
    _, si, s1 = people.tails(theta)
    cheats = []
    for studying in rng.normal(0, 0.1, n), 5 + rng.exponential(2, n), -difference / 2:
        cheating = studying + difference
        cheats.append((1 - people.epsilon) * s1 - cheating > 0.3 * s1 + 0.7 * si - studying)
    assert np.array_equal(cheats[0], cheats[1]) and np.array_equal(cheats[0], cheats[2])
    assert cheats[0].mean() == approx(people.manipulation_probability(theta), abs=0.01)

    # So does all that an experiment shows, as long as the costs leave nobody idle.
    first, second = (simulate(people, theta, 2000, 1, norm(mean, 0.1)) for mean in (-3, -30))
    for field in ("score", "qualified_after", "caught"):
        assert np.array_equal(getattr(first, field), getattr(second, field))


def test_the_level_of_the_costs_matters_once_people_may_do_nothing():
    idle = [OptionalAction(SCHOOL, norm(mean, 0.1)).shares(1).nothing for mean in (0, 0.5)]
    assert idle == approx([0.01, 0.91], abs=0.005)


def test_stronger_applicants_make_worse_estimates_at_every_size():
    for n in explore.sampling_error.controls[0].positions:
        usual, selective = (
            np.std(explore.repeated_estimates(round(n), a), axis=1) for a in (0.4, 0.8)
        )
        assert (usual < selective).all(), n


def test_the_cloud_is_what_the_library_would_estimate():
    rng, estimates = np.random.default_rng(0), []
    for _ in range(150):
        seen = [run_experiment(SCHOOL, t, 5000, audit, rng) for t, audit in [(0, True), (1, False)]]
        estimates.append([q := estimate_q(0.4, seen), estimate_epsilon(0.4, q, seen)])
    cloud = explore.repeated_estimates(5000, 0.4)
    assert np.mean(cloud, axis=1) == approx(np.mean(estimates, axis=0), rel=0.04)
    assert np.std(cloud, axis=1) == approx(np.std(estimates, axis=0), rel=0.25)


PRINTED = {  # Tables 3 and 4: the original and the adjusted rows
    "q": ([0.703, 0.201, 0.212, 0.284, 0.057], [0.700, 0.192, 0.170, 0.220, 0.043]),
    "epsilon": ([0.700, 0.195, 0.192, 0.251, 0.050], [0.698, 0.185, 0.158, 0.194, 0.037]),
}


def test_tables_3_and_4():
    utilities = {}
    for parameter, within in ("q", 0.005), ("epsilon", 0.03):
        outcomes = noisy_tables(parameter)
        naive, original, adjusted = (
            np.vstack([o.utility, o.manipulation, o.unfairness["equal_opportunity"]]).mean(axis=1)
            for o in outcomes.values()
        )
        assert np.array([original, adjusted]) == approx(np.array(PRINTED[parameter]), abs=within)
        assert (adjusted[:2] > naive[:2]).all()
        assert (adjusted[2:] < np.minimum(original, naive)[2:]).all()
        utilities[parameter] = original[:2]
    assert (utilities["epsilon"] < utilities["q"]).all()
    draws = outcomes["Original strategic"].manipulation[1]
    assert (draws.mean() - 0.251) / (draws.std() / 10) == approx(3, abs=0.2)


@pytest.mark.parametrize("parameter", ["q", "epsilon"])
def test_the_loss_from_noise_is_quadratic(parameter):
    assert lost(parameter, ERRORS / 2) / lost(parameter, ERRORS) == approx(0.25, abs=0.03)


def test_a_grid_may_stand_in_for_the_optimizer():
    def on_a_grid(people, parameter, errors):
        grid, values = np.linspace(-8, 8, 8001), getattr(people, parameter) + errors
        beliefs = (noisy_outcome.believed(people, parameter, v) for v in values)
        theta = np.array([grid[belief.utility(grid).argmax()] for belief in beliefs])
        return noisy_outcome.average_outcome(people, theta)

    keys = [AnswerKey(noisy_outcome.exercise, str(seed)) for seed in range(3)]
    assert check(keys, on_a_grid, watch=False).outcome == "correct"


@pytest.mark.parametrize("slip", [-1e-9, 1e-9])
@pytest.mark.parametrize("rounded", [np.floor, np.ceil])
def test_a_whole_number_of_people_may_be_rounded_either_way(rounded, slip):
    def needed(alpha, q, p, error):
        shares = np.array(people_needed.counted_shares(alpha, q, p))
        divisors = np.array([(1 - alpha) * q, 1 - alpha])
        return rounded(shares * (1 - shares) / (divisors * error) ** 2 + slip)

    assert check([AnswerKey(people_needed.exercise)], needed, watch=False).outcome == "correct"


def test_a_belief_must_be_clipped_from_above_too():
    def clipped_below(people, parameter, errors):
        values = np.maximum(getattr(people, parameter) + errors, 0)
        theta = replace(people, **{parameter: values}).optimal_threshold()
        return noisy_outcome.average_outcome(people, theta)

    verdict = check([AnswerKey(noisy_outcome.exercise)], clipped_below, watch=False)
    assert verdict.outcome == "crashed" and "ValueError" in verdict.reason


def test_the_classroom_games_standard_errors():
    spread = 3 * binom(18, 1 / 3).std()
    assert (spread, spread / 5**0.5) == approx((6, 2.7), abs=0.05)


@pytest.mark.parametrize(
    ("p", "audited", "epsilon"), [(0.4, 0.25, 0.5), (0.6, 0.1, 0.3), (0.3, 0.2, 0.8)]
)
def test_the_problem_of_a_bias_that_travels(p, audited, epsilon):
    alpha, q = 0.4, 0.3
    believed_q = success_share(alpha, alpha + (1 - alpha) * (1 - audited) * q, 0)
    found = manipulating_share(alpha, believed_q, alpha + (1 - alpha) * (1 - p) * q)
    assert found == approx((p - audited) / (1 - audited))
    excess = audited - p * (1 - epsilon) / (1 - epsilon * p)
    assert np.sign(round(epsilon * p / found - 1, 9)) == np.sign(round(excess, 9))


def test_the_problem_of_the_vans():
    devices = 2000 * manipulating_share(0.6, 0.5, 3750 / 5000)
    assert (devices, (330 - 0.02 * (5000 - devices)) / devices) == approx((500, 0.48))
    assert binom(5000, 0.75).std() / 0.5 / 2000 == approx(0.031, abs=5e-4)
    assert people_needed.reference(0.6, 0.5, 0.25, 0.01)[0] == approx(47_000, abs=500)


def test_the_problem_of_the_admitted():
    cheats = [6000 * manipulating_share(0.4, 0.25, 0.33 / s1) for s1 in (0.62, 0.66, 0.7)]
    assert cheats == approx([710, 2000, 3140], abs=5)
    assert binom(6000, 0.55).std() / 6000 == approx(0.006, abs=5e-4)
    failed_improvers_pass = (6000 - 3300 - (2000 - 200) * 0.66) / 3000
    assert 0 < failed_improvers_pass < 0.66
