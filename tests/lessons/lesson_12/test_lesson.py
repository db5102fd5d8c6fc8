"""The numbers in lesson 12's prose, and that its score separates good work from bad."""

import os
from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.special import ndtr, ndtri
from scipy.stats import binom

from stratkit.checker.calling import Result
from stratkit.checker.judging import VISIBLE_SEED, AnswerKey, check
from stratkit.exercises.lesson_12 import (
    best_pair,
    choose_policy,
    fit_group,
    manipulation_error,
    read_audit,
)
from stratkit.explore import lesson_12 as explore
from stratkit.imitation.pilots import Pilots, forecast, run_pilot
from stratkit.imitation.population import gain
from stratkit.imitation.procedure import (
    CANDIDATES,
    audit_estimates,
    capped_thresholds,
    fitted_model,
    manipulation_standard_error,
    measured_manipulation,
    piloted_models,
)
from stratkit.imitation.scenarios import FINE, PASSING_SHARE, PRACTICE, rehearse, true_outcome
from tests.lessons.notebooks import cells, outcome_after_edit, second_answer, worked_answers

LESSON, MODELS = "12-capstone", PRACTICE.models


def best(cap, gap):
    pair = capped_thresholds(MODELS, FINE, cap, gap)
    return pair, true_outcome(MODELS, pair)


# The rules, tolerances and ranges, the questions' own numbers, and the Regents study's.
GIVEN = (
    "500,000 200,000 1,000 400 60 90 99 100 20 350 500 25 24 0.01 0.99 0.005 10 50 95 0.4 0.6 "
    "0.05 0.025 2.5 0.006 0.008 40 17 270 30 1.5 440 200 57 10,000 5,060 1,534 0.5 0.02 0.25 "
    "0.41 0.0045"
)


def claims():
    yield from practice_claims()
    yield from worked_example_claims()
    yield from margin_claims()
    yield from memo_claims()


def unlucky_pilots():
    [source] = [cell["source"] for cell in cells(LESSON) if cell["id"] == "unlucky"]
    names = {"Pilots": Pilots, "PRACTICE": PRACTICE, "BUDGET": 500_000}
    exec(source, names := names | {"audit_estimates": audit_estimates})
    return PRACTICE.records[1], names["unlucky_audit"], names["unlucky_trials"]


def practice_claims():
    attempts = 400 / 0.5
    yield f"{attempts:.0f} students to produce 400 successes. The other {1000 - attempts:.0f}"
    yield f"{1000 - 400} That many stayed"
    yield f"40/50 = {40 / 50:.0%}, and {40 / 50:.0%} of 25% is {40 / 50 * 0.25:.0%}"
    free, uncapped = best(1, 1)
    assert uncapped.manipulation[0] > 0.25 > uncapped.manipulation[1]
    yield "are about {:g} and {:g}".format(*np.round(20 * np.array(free)) / 20)
    one, other, both = (
        uncapped.utility - best(*caps)[1].utility for caps in [(0.25, 1), (1, 0.02), (0.25, 0.02)]
    )
    yield f"only the cap on manipulation, we lose {one:.3f} of utility"
    yield f"only the cap on the gap, we lose {other:.3f}"
    yield f"With both caps we lose {both:.3f}"
    rates = [
        forecast(m, t).true_positive_rate for m, t in zip(MODELS, best(0.25, 1)[0], strict=True)
    ]
    yield f"group 0 passes over {int(100 * rates[0])}% of its qualified"
    yield f"Group 1 passes only {rates[1]:.0%}"
    audit = Pilots(MODELS, 500_000, rng=0).experiment(0, 1.0, 75_000, audit_everyone=True)
    yield f"In our audit, {audit['accepted_unqualified'] / read_audit.failures(audit):.0%}"
    record, audit, trials = unlucky_pilots()
    assert measured_manipulation(record["alpha"], audit_estimates(record, audit)[0], trials[0]) < 0
    model = worked_answers(LESSON)["fit_group"](record, audit, trials)
    assert np.isfinite([*model.values()]).all()
    yield f"an `epsilon` of {model['epsilon']:.2f}"
    everyone = true_outcome(MODELS, (-np.inf, -np.inf)).utility / best(0.25, 0.02)[1].utility
    yield f"it earns {everyone:.0%} of the best"


def worked_example_claims():
    audit = {"theta": 1.5, "n": 1000, "qualified": 440, "caught": 200, "accepted_unqualified": 57}
    q, mean = audit_estimates({"alpha": 0.3}, audit)
    failed = read_audit.failures(audit)
    yield f"| Qualified already | {0.3 * 1000:.0f} |"
    yield f"| Studied and failed | {failed} |"
    yield f"$q={440 - 300}/{440 - 300 + failed}={q:.2f}$"
    yield f"approx{100 * 57 / failed:.0f}"
    yield f"$1.5-1={mean:.1f}$"

    model, trial = MODELS[0], {"n": 10_000, "qualified": 5060}
    p = measured_manipulation(model["alpha"], model["q"], trial)
    unqualified = (1 - model["alpha"]) * trial["n"]
    cheats, studied = p * unqualified, (1 - p) * unqualified
    yield f"{unqualified:,.0f} of them start out unqualified"
    yield f"$5,060-{trial['n'] - unqualified:,.0f}$ | {studied * model['q']:,.0f} |"
    yield f"${unqualified:,.0f}-{studied:,.0f}$ | {cheats:,.0f} |"
    yield f"| {p:.2f} |"
    yield f"| {1534 / cheats:.2f} |"
    si, s1 = ndtr(model["mean_failed"] - 0.5), ndtr(model["mean_qualified"] - 0.5)
    yield f"$S_1={s1:.3f}$, and the failed improvers pass with chance $S_I={si:.3f}$"
    yield f"$({gain(model['q'], 1534 / cheats, si, s1):.2f},\\ {ndtri(p):.2f})$"

    grid = np.array([-0.5, 0, 0.5])
    a, b = (forecast(model, grid) for model in MODELS)
    assert (a.manipulation <= 0.25).tolist() == [True, False, False] and max(b.manipulation) < 0.25
    yield f"the last gap is {a.true_positive_rate[0] - b.true_positive_rate[2]:.3f}"
    yield "$({:g},\\ {:g})$".format(*capped_thresholds(MODELS, grid, 0.25, 0.02))

    usual, nudged = (measured_manipulation(0, q, {"n": 1, "qualified": 0.3}) for q in (0.4, 0.41))
    for p in usual, nudged:
        yield f"{1000 * (1 - p):.0f}$ studied. The other {1000 * p:.0f} cheated, so $P_M={p:.3g}$"
    yield f"raised $P_M$ by {nudged - usual:.3f}"
    yield f"q$ is about {(nudged - usual) / 0.01:.1f}"
    yield f"approx{1.8 * 0.0045:.3f}$"


@cache
def plug_in_breaches(budget):
    """The share of 500 runs in which a policy with no margin breaks the true cap."""
    chosen = []
    for seed in range(500):
        experiment = Pilots(MODELS, budget, seed).experiment
        models, _ = piloted_models(experiment, PRACTICE.records, budget, 0.25, 0.02)
        chosen.append(capped_thresholds(models, explore.THETAS, 0.25, 0.02))
    a, b = map(forecast, MODELS, np.transpose(chosen))
    return np.mean(np.maximum(a.manipulation, b.manipulation) > 0.25)


def failures(margin, budget):
    manipulation, share = explore.results(margin, budget)
    return np.sum(manipulation > 0.25), np.sum(share < PASSING_SHARE)


def margin_claims():
    yield f"{failures(0, 500_000)[0]} of the {explore.RUNS} runs"
    yield f"a tenth of the budget, {failures(0, 50_000)[0]} do"
    yield f"{plug_in_breaches(500_000):.0%} break the cap with the full budget"
    yield f"{plug_in_breaches(50_000):.0%} with the small one"
    margins = explore.safety_margin.controls[0].positions
    safe = [margin for margin in margins if failures(margin, 500_000) == (0, 0)]
    assert np.diff(safe) == approx(0.005) and all(any(failures(m, 50_000)) for m in margins)
    yield f"any margin from {safe[0]} to {safe[-1]}"
    yield f"once in {1 / ndtr(-2):.0f} tries"
    yield f"a margin of three, you break it about once in {round(1 / ndtr(-3), -1):.0f}"
    yield f"{np.hypot(0.006, 0.008):.3f}$, like the long side"
    yield f"halves to {0.006 / 2}, and √(0.003² + 0.008²) = {np.hypot(0.003, 0.008):.4f}"
    yield f"{np.hypot(0.003, 0.004):.3f} That would take four times"
    yield f"{0.003 + 0.008:.3f} You add the two errors"
    yield f"{np.hypot(0.0015, 0.008):.4f} Four times the people"
    totals = [np.hypot(*explore.error_parts(percent)) for percent in (5, 50, 95)]
    yield "errors of {:.3f}, {:.3f} and {:.3f}".format(*totals)
    rare, common = 1 / binom.sf(choose_policy.MAY_MISS, choose_policy.POPULATIONS, [0.01, 0.1])
    yield f"failures in 20 is only 1 in {round(rare, -3):,.0f}"
    yield f"At 90 passes in 100, it is 1 in {common:.0f}"


def memo_claims():
    pair, careful = best(0.225, 0.02)
    yield "mark of {:.2f} for group 0 and {:.2f}".format(*pair).replace("-", "−")
    yield "about {:.0%} of unqualified candidates in group 0 to cheat, and {:.0%}".format(
        *careful.manipulation
    )
    yield f"above {int(100 * forecast(MODELS[1], pair[1]).true_positive_rate)}% in both"
    naive = PRACTICE.play(choose_policy.nonstrategic, rng=0)
    yield "near {:.1f} and {:.1f}, and {:.0%}".format(
        *naive, true_outcome(MODELS, naive).manipulation[0]
    )
    yield f"earns about {100 * careful.utility:.0f} points"
    yield f"you could earn {100 * best(1, 1)[1].utility:.0f}"
    yield f"and earns about {100 * true_outcome(MODELS, (pair[0], pair[0])).utility:.0f} points"


def test_the_directions_in_the_self_test():
    for cheaper in 0.02, 0.05:
        models = [{**MODELS[0], "cost_mean": MODELS[0]["cost_mean"] - cheaper}, MODELS[1]]
        assert np.less(capped_thresholds(models, FINE, 0.25, 0.02), best(0.25, 0.02)[0]).all()
    trial = run_pilot(MODELS[0], -0.1, 10**8)
    assert measured_manipulation(0.35, 0.38, trial) < forecast(MODELS[0], -0.1).manipulation
    assert best_pair.group_1_may_lead(MODELS, FINE, (0.25, 0.25), 0.02) == approx(
        best(0.25, 0.02)[0]
    )
    assert "Passes" in explore.by_hand.render(theta_0=-0.1, theta_1=0.2).readout


def test_group_1_falls_further_under_both_caps_than_for_the_gap_alone():
    assert best(0.25, 0.02)[0][1] < best(1, 0.02)[0][1] < best(1, 1)[0][1]


def test_where_to_audit():
    assert np.isinf(explore.repeated_audits(-3)[1]).mean() > 0.5
    spread = {theta: explore.repeated_audits(theta).std(axis=1) for theta in (-1, 0, 0.6, 1, 3)}
    assert max(spread[0][1], spread[1][1]) < 1.25 * spread[0.6][1] < spread[-1][1]
    assert (spread[3] > 1.8 * spread[0.6]).all()
    assert forecast({**MODELS[0], "epsilon": 1}, 3).manipulation > 0.5


@pytest.mark.parametrize("margin", [0, 0.03, 0.12, 0.25])
def test_the_figure_chooses_the_pairs_that_the_search_would(margin):
    searched = [
        capped_thresholds(models, explore.THETAS, 0.25 - margin, 0.02)
        for models in explore.fits(50_000)
    ]
    assert np.array_equal(explore.chosen_pairs(margin, 50_000), searched)


def test_an_audit_is_read_at_its_own_threshold():
    def always_at_one(record, audit, trials):
        return fitted_model(record, audit | {"theta": 1}, trials)

    assert check([AnswerKey(fit_group.exercise)], always_at_one, watch=False).outcome == "wrong"


@pytest.mark.parametrize("slip", ["nobody caught", "labels before the response"])
def test_a_wrong_variance_does_not_hide_in_the_tolerance(slip):
    def error(record, audit, trial):
        alpha, a, rate = record["alpha"], *(t["qualified"] / t["n"] for t in (audit, trial))
        q, _ = audit_estimates(record, audit)
        from_audit = manipulation_error.trial_taken_as_exact(record, audit, trial)
        from_trial = manipulation_error.q_taken_as_exact(record, audit, trial)
        if slip == "nobody caught":
            from_audit = (rate - alpha) / ((1 - alpha) * q) ** 2 * (a * (1 - a) / audit["n"]) ** 0.5
        else:
            from_trial *= (alpha * (1 - alpha) / (rate * (1 - rate))) ** 0.5
        return np.hypot(from_audit, from_trial)

    for seed in SEEDS:
        round_ = AnswerKey(manipulation_error.exercise, str(seed))
        assert check([round_], error, watch=False).outcome == "wrong"


def test_what_the_memo_says_in_words():
    assert 0.4 < plug_in_breaches(500_000) < 0.5
    pair, careful = best(0.225, 0.02)
    assert 0.019 < careful.unfairness < 0.02
    assert 0 < best(0.25, 0.02)[1].utility - careful.utility < 0.005
    lost = [
        forecast(m, [a, b]).utility @ [1, -1]
        for m, a, b in zip(MODELS, best(1, 1)[0], pair, strict=True)
    ]
    assert lost[1] > 3 * lost[0]
    assert "Passes" in PRACTICE.report((pair[0], pair[0]))
    naive = PRACTICE.play(choose_policy.nonstrategic, rng=0)
    [options] = [cell["source"] for cell in cells(LESSON) if cell["id"] == "options"]
    assert f'"Non-strategic": ({naive[0]:.3g}, {naive[1]:.3g})' in options
    assert true_outcome(MODELS, naive).utility > best(0.25, 0.02)[1].utility
    errors = PRACTICE.play(piloted_models, rng=0)[1]
    assert 3 * errors == approx([0.025, 0.025], abs=0.002)


def test_a_wrong_fit_is_sent_to_the_first_step_that_is_off():
    def reason(**slips):
        def fit(*given):
            return fitted_model(*given) | slips

        return check([AnswerKey(fit_group.exercise)], fit, watch=False).reason

    assert "start with ε" in reason(epsilon=0, cost_sd=9)
    assert "Start with q" in reason(q=0, epsilon=0) and "start with ε" not in reason(q=0, epsilon=0)


def test_a_slope_that_is_doubled_and_not_squared_is_refused():
    assert outcome_after_edit(LESSON, "manipulation_error", "by_q**2", "by_q*2") == "wrong"


@pytest.mark.parametrize(("sigma", "errors"), [(0.01, 3.03), (0.001, 3.72)])
def test_the_problem_of_the_best_margin(sigma, errors):
    found = minimize_scalar(lambda z: 0.2 * sigma * z + 0.5 * ndtr(-z), bounds=(0, 9)).x
    assert found == approx(errors, abs=0.005)
    assert found == approx(np.sqrt(2 * np.log(0.5 / (0.2 * sigma * np.sqrt(2 * np.pi)))), abs=1e-3)


def test_the_problem_of_two_prices():
    def variance(supervised):
        return 0.96 / ((28_000 - 16 * supervised) / 6) + 0.64 / supervised

    assert minimize_scalar(variance, bounds=(1, 1700)).x == approx(1000, abs=1)
    at_home, supervised = np.random.default_rng(0).binomial([2000, 1000], [0.4, 0.5], (9000, 2)).T
    assert np.var(1 - (at_home / 2000) / (supervised / 1000)) == approx(variance(1000), rel=0.05)
    assert 28_000 * variance(1000) / 0.025**2 == approx(50_000, abs=500)


def test_the_problem_of_the_two_consultants():
    rng = np.random.default_rng(0)
    shared = rng.normal(0, 0.8, 20_000) + rng.normal(0, 0.6, (16, 20_000)).mean(axis=0)
    assert [shared.std(), np.mean(shared < -0.75)] == approx([0.81, 0.18], abs=0.01)
    assert np.mean(rng.normal(size=(20, 20_000)).min(axis=0) < -2) == approx(0.37, abs=0.01)


# The score. Each known mistake and both sound methods also meet test_every_exercise.py.


SEEDS = range(max(12, int(os.getenv("STRATKIT_TEST_SEEDS", 0))))


@cache
def key(seed):
    return AnswerKey(choose_policy.exercise, str(seed))


def plug_in(experiment, records, budget, cap, max_gap):
    models, _ = piloted_models(experiment, records, budget, cap, max_gap)
    return capped_thresholds(models, CANDIDATES, cap, max_gap)


def test_a_policy_with_no_margin_fails_a_third_of_the_time_and_is_told_why():
    counts = rehearse(plug_in, populations=80)
    assert rehearse(plug_in, populations=80) == counts  # a second rehearsal meets the same luck
    assert 18 <= counts["manipulation"] == 80 - counts["passed"] <= 40
    verdict = check([key(VISIBLE_SEED)], plug_in, watch=False)
    assert verdict.outcome == "wrong" and not verdict.mistake
    for words in ("of 20 cases", "% of the best feasible", "above the cap", "aim further below"):
        assert words in verdict.reason
    assert "You need not match it" in verdict.reason


@pytest.mark.parametrize("fit_again", [False, True])
def test_two_stages_reach_99_in_100_only_if_the_last_trial_is_fitted(fit_again):
    def staged(experiment, records, budget, cap, max_gap):
        audits = [experiment(group, 1, budget // 8, True) for group in (0, 1)]
        trials = [[experiment(g, t, budget // 30) for t in (-0.5, 0.5, 1.5)] for g in (0, 1)]
        models = list(map(fitted_model, records, audits, trials))
        first = capped_thresholds(models, CANDIDATES, cap, max_gap)
        last = [experiment(group, first[group], budget // 4) for group in (0, 1)]
        errors = np.array(list(map(manipulation_standard_error, records, audits, last)))
        if fit_again:
            models = [fitted_model(records[g], audits[g], [*trials[g], last[g]]) for g in (0, 1)]
        return capped_thresholds(models, CANDIDATES, cap - 2.5 * errors, max_gap)

    assert (rehearse(staged, populations=200)["passed"] >= 198) == fit_again


def test_two_sound_methods_pass_every_round_and_99_populations_in_100():
    for method in worked_answers(LESSON)["choose_policy"], second_answer(LESSON, "choose_policy"):
        missed = [
            bool(choose_policy.scenario_of(case).faults(result.value, expected))
            for seed in SEEDS
            for result, (case, expected) in zip(
                key(seed).call(method, watch=False), solved([seed]), strict=True
            )
        ]
        assert np.mean(missed) < 0.01
        assert np.reshape(missed, (-1, 20)).sum(axis=1).max() <= choose_policy.MAY_MISS


def as_hinted(experiment, records, budget, cap, max_gap, audit_everyone=True):
    models = []
    for group, record in enumerate(records):
        audit = experiment(group, 1, budget // 5, audit_everyone=audit_everyone)
        trials = [experiment(group, theta, budget // 10) for theta in (-0.5, 0.5, 1.5)]
        models.append(fitted_model(record, audit, trials))
    return capped_thresholds(models, CANDIDATES, [cap - 0.025] * 2, max_gap)


def test_the_librarys_stand_ins_may_be_used_but_not_its_whole_study():
    assert check([key(seed) for seed in SEEDS], as_hinted).outcome == "correct"
    assert "yourself" in check([key(0)], plug_in).reason


def test_a_forgotten_audit_is_named():
    def forgetful(*given):
        return as_hinted(*given, audit_everyone=False)

    verdict = check([key(0)], forgetful)
    assert verdict.mistake == "audit_forgotten" and "large trial" not in verdict.reason
    assert rehearse(forgetful, populations=20)["manipulation"] >= 18


def test_a_group_that_is_never_sampled_is_named():
    def one_group(experiment, *given):
        return as_hinted(lambda _, *rest, **named: experiment(0, *rest, **named), *given)

    assert check([key(0)], one_group).mistake == "audit_forgotten"


def test_good_thresholds_pass_even_without_an_audit():
    expected = iter(key(0).expected)

    def unaudited(experiment, *_):
        experiment(0, 0, 100)
        return next(expected)

    assert check([key(0)], unaudited).outcome == "correct"


def test_a_failed_search_names_the_cap_that_it_breaks():
    verdict = check([AnswerKey(best_pair.exercise)], best_pair.gap_ignored, watch=False)
    assert "At your pair, the gap is" in verdict.reason and "P_M" not in verdict.reason


def test_the_check_names_the_cap_that_is_broken():
    def verdict(method):
        return check([key(0)], method, watch=False)

    assert "unfairness is" in verdict(lambda *_: (-np.inf, 2.0)).reason
    assert "manipulation in group" in verdict(choose_policy.only_fair).reason
    assert "below the required 90%" in verdict(choose_policy.accepts_everyone).reason
    assert (
        "are left of the budget of 500,000"
        in verdict(lambda experiment, *_: experiment(0, 0, 500_001)).reason
    )


@pytest.mark.parametrize(
    ("pair", "advice"),
    [
        ((0.5, 0.4), "a large trial"),
        ((-0.05, 0.2), "aim further below"),
        ((-0.2, 1), "applies that cap"),
        ((-1, -1), "under the cap on manipulation"),
        ((-0.2, -1), "all of the gap"),
        ((-np.inf, -np.inf), "clip each P_M"),
    ],
)
def test_every_kind_of_miss_says_where_to_look(pair, advice):
    assert "Fails" in PRACTICE.report(pair)
    assert advice in choose_policy.likely_cause(PRACTICE, pair)


def test_an_answer_may_simulate_and_score_models_of_its_own():
    def tries_a_model(experiment, records, *_):
        Pilots(MODELS, 100, rng=0).experiment(0, 0, 100)
        return true_outcome(MODELS, (0, 0)).manipulation

    assert {result.kind for result in key(0).call(tries_a_model)} == {"value"}


def test_three_misses_are_forgiven_but_not_four_and_a_crash_is_shown_first():
    right = [Result("value", pair) for pair in key(0).expected]
    miss, crash = Result("value", [9.0, 9.0]), Result("error", "KeyError: 'n'")
    assert key(0).judge([miss] * 3 + right[3:]).outcome == "correct"
    assert "You missed 4 of 20" in key(0).judge([miss] * 4 + right[4:]).reason
    assert key(0).judge([miss, crash, *right[2:]]).reason.splitlines()[0] == "KeyError: 'n'"


def test_the_answer_is_never_given_a_hidden_number():
    given = []
    key(0).call(lambda experiment, *rest: given.append((rest, experiment(0, 0, 10))))
    (records, *numbers), tally = given[0]
    assert [set(r) for r in records] == [{"alpha", "mean_unqualified", "mean_qualified"}] * 2
    assert len(numbers) == 3 and len(tally) == 6


OFFSETS = np.linspace(-4.5, 1.5, 61)


def passing_pairs(case, expected, centers):
    """Which pairs of thresholds pass, among those at `OFFSETS` from each group's center."""
    models = case["secret"]["models"]
    a, b = (forecast(model, OFFSETS + c) for model, c in zip(models, centers, strict=True))
    utility = np.add.outer(a.utility, b.utility) / 2
    return (
        (utility >= PASSING_SHARE * true_outcome(models, expected).utility)
        & (np.maximum.outer(a.manipulation, b.manipulation) <= case["max_manipulation"])
        & (
            abs(np.subtract.outer(a.true_positive_rate, b.true_positive_rate))
            <= case["max_unfairness"]
        )
    ).ravel()


def solved(seeds):
    return [pair for s in seeds for pair in zip(key(s).cases, key(s).expected, strict=True)]


def test_the_best_constant_fails_even_when_chosen_with_hindsight():
    passes = np.array([passing_pairs(*pair, centers=(1.5, 1.5)) for pair in solved(SEEDS)])
    assert 0 < passes.mean(axis=0).max() < 0.25
    assert passes.reshape(len(SEEDS), 20, -1).sum(axis=1).max() < 17


def free_rule_passes(cases, training):
    """Regress each pair's success on all that is free, and play the likeliest fair pair."""
    known = np.array(
        [
            [1, case["max_manipulation"], case["max_unfairness"]]
            + [value for record in case["records"] for value in record.values()]
            for case, _ in cases
        ]
    )
    passes = np.array(
        [passing_pairs(*pair, row[[5, 8]]) for pair, row in zip(cases, known, strict=True)]
    )
    chances = known[training:] @ np.linalg.pinv(known[:training]) @ passes[:training]
    fair = abs(np.subtract.outer(ndtr(OFFSETS), ndtr(OFFSETS))).ravel() <= known[training:, [2]]
    return passes[np.arange(training, len(cases)), np.where(fair, chances, -9).argmax(axis=1)]


def test_a_rule_trained_on_what_is_free_fails():
    passed = free_rule_passes(solved(SEEDS), training=20 * (2 * len(SEEDS) // 3))
    assert 0.1 < passed.mean() < 0.5
    assert passed.reshape(-1, 20).sum(axis=1).max() < 17
