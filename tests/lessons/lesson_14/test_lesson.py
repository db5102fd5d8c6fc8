"""Lesson 14's numbers and general claims, each by a second route."""

import numpy as np
import pytest
from scipy.optimize import linprog, minimize, minimize_scalar

from stratkit.exercises.lesson_14 import helpful_advice, inducing_range, mean_improvement
from stratkit.explore import lesson_14 as explore
from stratkit.explore.lesson_14 import COSTS, EFFECTS, NOISE
from tests.lessons.lesson_14 import answers as solvers
from tests.lessons.notebooks import outcome_after_edit

LESSON = "14-gaming-or-improvement"
GIVEN = "90 85 11.5 66 21 14 0.5 0.2 0.4 0.6 0.1 0.01 0.25 4.8 5.3 20 150 250"


def claims():
    yield from rule_claims()
    yield from experiment_claims()
    yield from advice_claims()


def with_stakes(total):
    """The most robust share, its correlation and its improvement, if the weights add up to this.

    The correlation comes from a covariance matrix: each row below holds what x₁, u, the two
    noises and the gain contribute.
    """
    savings, steadiness, blur, luck, gain = np.diag([1, 1, NOISE, NOISE, explore.GAIN_SPREAD])
    rows = []
    for a in explore.SHARES:
        w = total * np.array([1 - a, a])
        X = np.array([savings, steadiness + blur]) + np.outer(w / COSTS, gain)
        score, y = w @ X, EFFECTS @ X + steadiness + luck
        correlation = score @ y / np.sqrt(score @ score * (y @ y))
        rows.append((a, correlation, EFFECTS @ (w / COSTS)))
    return max(rows, key=lambda row: row[1])


def rule_claims():
    for words, total in ("1", 1), ("1/2", 0.5), ("1/10", 0.1):
        a, correlation, rise = with_stakes(total)
        yield f"| {words} | {a:.2f} | {correlation:.2f} | {rise + 1e-9:.2f} |"  # 0.315 rounds up
    saved = minimize_scalar(lambda d: d**2 / 2 - 2 * 0.4 * d).x
    yield f"until $d_1={saved:.1f}$"
    yield f"times{saved:.1f}={EFFECTS[0] * saved:.1f}$"
    w = np.array([0.2, 0.8])
    change = w / COSTS
    yield f"$0.2/1={change[0]:g}$ to her savings and $0.8/0.2={change[1]:g}$ to her tidiness"
    yield f"{w @ change:.2f}$ points"
    yield f"earns {2 * w @ change:.2f}"
    yield f"differ by only {EFFECTS @ change:g}"
    for weight in 0.8, 0.4:
        added = weight / COSTS[1]
        yield f"${weight}/0.2={added:g}$ | {weight} |"
        yield rf"${weight}\times{added:g}={weight * added:g}$ |"
    predictive, robust, improving = explore.peaks()
    (before, after, least), (_, kept, _), (*_, most) = (
        explore.merits(np.array(a)) for a in explore.peaks()
    )
    yield f"predictive rule**, $a={predictive}$"
    yield f"robust rule**, $a={robust}$"
    yield f"improving rule**, $a={improving:g}$"
    yield f"falls from {before:.2f} to {after:.2f}"
    yield f"its correlation is still {kept:.2f}"
    yield f"by {most:.2f}, against {least:.2f}"
    slope = explore.FITTED[1]
    forecast, real = 2 * slope, 2 * 0.25
    yield f"{slope:g} × 2 = {forecast:g}, and the campaign delivers 0.25 × 2 = {real:g}"
    yield f"The other {forecast - real:g} was owed"
    yield f"{slope - 0.25:.2f} That is the error for one unit"
    yield f"variance of ${1 - slope + NOISE**2:g}-{1 - slope:g}(1-t)^2$"
    low, high = inducing_range.reference(np.array([[6, 0], [4, 4], [0, 6]]), 1)
    yield f"between {3 * low:g}/3 and {3 * high:g}/3"
    yield f"{3 * explore.GROUP:,} people"
    net = minimize_scalar(lambda d: 0.1 * d**2 - 0.6 * d)
    yield f"is zero at d = {net.x:.0f}"
    yield f"{-net.fun:.1f} That is your profit"
    yield f"{net.x / 2:.1f} The slope"


def experiment_claims():
    x, y = np.array([[1, 2], [3, 2], [2, 5]]), np.array([4, 4.8, 5.3])
    savings, tidiness = solvers.causal_effects(x, y)
    yield f"savings has an effect of {savings:.1f}"
    yield f"ahead of A by {y[2] - y[0]:.1f}"
    yield f"The other {3 * tidiness:.1f} comes"
    yield f"each has an effect of {tidiness:.1f}"
    yield f"{(y[2] - y[0]) / 3:.2f} Group C is tidier than A"
    yield f"{(y[2] - y[1]) / 3:.2f} Group C is tidier than B"


def advice_claims():
    yield f"{explore.RULE**2 @ (1 / COSTS):.2f}"
    for target in 0.1, 1, 2.8:
        change = solvers.helpful_advice(explore.RULE, EFFECTS, COSTS, 2, target).round(2)
        yield f"| {target} | {change[0]:g} | {change[1]:zg} |"
    yield f"{explore.RULE @ explore.advice(2.8):.2f}$ points. She needs only 2"
    yield f"$2.8/0.5={explore.advice(2.8)[0]:g}$ of savings"
    yield f"the other {2 - explore.RULE[0] * 2:.1f} points"
    cheap, helpful = explore.advice(0), explore.advice(1)
    yield f"add {cheap[0]:.2f} to savings and {cheap[1]:.2f} to tidiness"
    yield f"by only {cheap @ EFFECTS:.1f}"
    yield f"2^2/2={COSTS @ helpful**2 / 2:.1f}$"
    yield f"costs her only {COSTS @ cheap**2 / 2:.1f}"


@pytest.mark.parametrize("a", [0, 0.3, 0.7, 1])
def test_the_three_curves_match_simulated_people(a):
    w, before = np.array([1 - a, a]), explore.borrowers(200_000)
    after = before.facing(w)
    correlations = [np.corrcoef(each.X @ w, each.y)[0, 1] for each in (before, after)]
    rise = (after.y - before.y).mean()
    assert explore.merits(np.array(a)) == pytest.approx([*correlations, rise], abs=0.01)
    assert rise == pytest.approx(mean_improvement.reference(w, EFFECTS, COSTS, before.gain))


def test_which_way_the_robust_rule_moves(monkeypatch):
    robust = []
    for cost in 0.05, 0.2, 0.5, 1, 3:
        monkeypatch.setattr(explore, "COSTS", np.array([1, cost]))
        robust.append(explore.peaks()[1])
    assert (np.diff(robust) > 0).all()
    monkeypatch.setattr(explore, "GAIN_SPREAD", 0)
    assert explore.peaks()[0] == explore.peaks()[1] > explore.peaks()[2]


@pytest.mark.parametrize("t", [0, 0.4, 1])
def test_the_twin_worlds_have_one_covariance(t):
    def covariance(t):  # of x₁, x₂ and y, each a sum of x₁, u and the two noises
        x1, u, blur, luck = np.eye(4)
        x2 = u + NOISE * blur
        y = 0.5 * x1 + 0.8 * t * x2 + (1 - t) * u + np.sqrt(0.45 - 0.2 * (1 - t) ** 2) * luck
        return np.array([x1, x2, y]) @ np.array([x1, x2, y]).T

    X, y, _ = explore.borrowers(200_000)
    assert covariance(t) == pytest.approx(covariance(0))
    assert covariance(t) == pytest.approx(np.cov([*X.T, y]), abs=0.02)
    assert np.linalg.lstsq(X, y)[0] == pytest.approx(explore.FITTED, abs=0.01)


def test_an_action_can_be_induced_unless_a_mix_does_as_much_in_less_time():
    rng, outcomes = np.random.default_rng(0), set()
    for effects in rng.uniform(0, 9, (100, 4, 2)):
        hours = linprog(np.ones(4), -effects.T, -effects[0]).fun
        outcomes.add((bool(inducing_range.reference(effects, 0)), hours > 1 - 1e-9))
    assert outcomes == {(True, True), (False, False)}


def test_the_test_by_mixes_needs_actions_that_lower_no_feature():
    effects = np.array([[1.0, -2.0], [3.0, -3.0]])
    assert (effects[1] / 2 >= effects[0]).all()
    assert len(solvers.inducing_range(effects, 0)) == 2


def test_the_experiment_finds_the_truth_and_sharpens():
    near, far = explore.estimates(0.3), explore.estimates(1)
    assert near.mean(axis=0) == pytest.approx(EFFECTS, abs=0.05)
    assert (far.std(axis=0) < near.std(axis=0)).all() and near[:, 1].std() < near[:, 0].std()


def test_pooling_people_blames_the_proxy():
    X, y, _ = explore.borrowers(3, 20_000).facing(0.3 + 0.05 * np.eye(3, 2, k=-1)[:, None])
    X, y = X.reshape(-1, 2), y.ravel()
    assert np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0][1] > 0.3


@pytest.mark.parametrize("target", [0.1, 1, 2, 2.8])
def test_the_figures_advice_is_the_exercises(target):
    expected = helpful_advice.reference(explore.RULE, EFFECTS, COSTS, explore.SHORTFALL, target)
    assert explore.advice(target) == pytest.approx(expected)


def test_the_middle_stage_is_a_blend_with_positive_multiples():
    rng, blends = np.random.default_rng(0), 0
    for _ in range(200):
        effects, c, demands = rng.normal(size=(2, 4)), rng.uniform(0.5, 2, 4), rng.uniform(1, 3, 2)
        ways = effects / c
        ways *= (demands / np.sum(effects * ways, axis=1))[:, None]
        if effects[1] @ ways[0] < demands[1] and effects[0] @ ways[1] < demands[0]:
            multiples = np.linalg.solve(effects @ ways.T, demands)
            assert (multiples > 0).all()
            assert multiples @ ways == pytest.approx(
                helpful_advice.reference(*effects, c, *demands)
            )
            blends += 1
    assert blends > 50


def test_lower_stakes_always_predict_better_and_improve_less():
    shares, correlations, rises = np.transpose([with_stakes(t) for t in (2, 1, 0.5, 0.1, 0.001)])
    assert (np.diff(correlations) > 0).all() and (np.diff(rises) < 0).all()
    assert [shares[-1], shares[1]] == explore.peaks()[:2]


def test_a_proxy_gets_no_weight_beside_what_it_stands_for():
    savings, steadiness, blur, luck = np.random.default_rng(0).normal(size=(4, 50_000))
    X = np.column_stack([savings, steadiness + NOISE * blur, steadiness])
    y = 0.5 * savings + steadiness + NOISE * luck
    assert np.linalg.lstsq(X, y)[0] == pytest.approx([0.5, 0, 1], abs=0.02)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("inducing_range", "low <= high", "low < high"),
        ("inducing_range", "slope > 0", "slope > 1"),
        ("helpful_advice", "w @ to_help", "beta @ to_help"),
    ],
)
def test_a_near_miss_is_refused(name, old, new):
    assert outcome_after_edit(LESSON, name, old, new) == "wrong"


def test_the_problem_of_the_most_help():
    beta, c = np.array([1, 2, 0]), np.array([1, 4, 1])
    same_cost = {"type": "eq", "fun": lambda w: w**2 @ (1 / c) / 2 - 0.5}
    best = minimize(lambda w: -beta @ (w / c), [1, 0, 0], constraints=same_cost)
    assert [*best.x, -best.fun] == pytest.approx([0.71, 1.41, 0, 1.41], abs=0.01)
    simplex = linprog(-beta / c, A_eq=[[1, 1, 1]], b_eq=[1])
    assert [*simplex.x, -simplex.fun] == pytest.approx([1, 0, 0, 1])


def test_the_problem_of_the_call_center():
    def works(reviews):
        return bool(inducing_range.reference(np.array([[5, 6], [12, 0], [2, reviews]]), 0))

    assert not works(9) and not works(8.58) and works(8.57)
    assert np.linalg.solve([[12, 2], [0, 9]], [5, 6]).sum() == pytest.approx(35 / 36)
    pay = np.array([[5, 6, 4], [12, 0, 0], [2, 9, 0]]) @ [4 / 9, 4 / 9, 1 / 9]
    assert pay[0] == pytest.approx(pay[1]) and pay[0] > pay[2]


def test_the_problem_of_steps_and_health():
    x, y = np.array([[5, 2], [7, 3], [9, 4], [8, 2]]), np.array([50, 53, 56, 50.6])
    for effects in [1.5, 0], [0, 3]:
        assert (x[:3] - x[0]) @ effects == pytest.approx(y[:3] - y[0])
    assert solvers.causal_effects(x, y) == pytest.approx([0.2, 2.6])


def test_advice_that_falls_short_is_told_which_demand_it_misses():
    case = helpful_advice.cases(np.random.default_rng(0))[0]
    reason = helpful_advice.compare([2.0, 0.0], [2.0, 2.0], case)
    assert "adds 0.80 to the score" in reason and "outcome" not in reason
