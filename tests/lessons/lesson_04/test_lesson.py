"""The numbers and claims in lesson 4's prose."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.special import expit, ndtr
from scipy.stats import norm

from stratkit.checker.judging import check, rounds
from stratkit.exercises.lesson_04 import best_weight, leading_shift, turning_price
from stratkit.explore import lesson_04 as explore
from stratkit.leadership import (
    Budget,
    LogisticGame,
    QuadraticCost,
    SampleLogisticGame,
    logistic_sweep,
)
from tests.lessons.notebooks import outcome_after_edit, worked_answers

LESSON = "04-logistic-equilibria"
GAME = LogisticGame([2], 0.5, Budget(2))


def gaps(both):
    return np.array([both.decision_maker_gap, both.agent_gap])


def turn(a, p):
    return brentq(lambda lam: logistic_sweep(a, p, lam=lam).decision_maker_gap, 2, 50, rtol=1e-4)


# Settings, tolerances, the study's queries, and the bounds that the sweep of prices tests.
GIVEN = "90 10 150 250 0.001 0.01 0.0001 0.1 1,000 12 25 50 "
GIVEN += "0.5 0.9 0.95 2.5 1.5 20 100 7,392 1.25"


def claims():
    low, even, high = np.logaddexp(0, [-2, 0, 2])
    yield f"approx{even:.2f}$ either way"
    yield f'"{expit(2):.0%} genuine." That costs only {low:.2f}'
    yield f"{low:.2f} + {high:.2f}, against {even:.2f}"
    fake, genuine = (norm(mean).expect(lambda u: np.logaddexp(0, u)) for mean in (-1, -2))
    yield f"cost {fake:.2f} on average. The genuine ones lie around 2 and cost {genuine:.2f}"
    yield f"makes $L={GAME.decision_maker_loss(1, 1):.3f}$"
    undisguised = GAME.decision_maker_best_response(0)[0]
    yield f"best weight would be {undisguised:.0f}"
    yield f"a chance of just {expit(-2):.0%} for a fake"
    bowl = GAME.decision_maker_loss(1, np.array([[1], [2], [2.5], [3], [4]]))
    yield " | ".join(f"{loss:.3f}" for loss in bowl)
    near, far = GAME.decision_maker_best_response([[1], [1.5]])[:, 0]
    yield f"this bowl is at $t={near:.2f}$"
    yield f"brings the refit {far:.2f}"
    yield rf"-1.5\times{far:.2f}={-1.5 * far:.2f}"
    pair = np.logaddexp(0, [-2, 1])
    yield f"={pair[1]:.2f}$, and their mean is {pair.mean():.2f}"
    yield f"{4 * undisguised:.0f} That uses the old weight"

    both = GAME.compare()
    site, ring = both.decision_maker_led, both.agent_led
    yield f"an area of {-ring.agent_risk:.2f}, near $m={ring.mu[0]:.1f}$"
    yield "{:.3f} for the site and {:.3f} for the ring".format(*gaps(both))
    yield f"the site loses {site.decision_maker_risk:.3f}"
    yield f"only {ring.decision_maker_risk:.3f} as follower"
    yield f"up to $B={ring.mu[0]:.2f}$"
    yield f"weight rises from {site.theta[0]:.2f} to {ring.theta[0]:.2f}"
    richer = LogisticGame([2], 0.5, Budget(3)).equilibrium("decision_maker")
    yield f"drops from {site.theta[0]:.2f} to {richer.theta[0]:.2f}"
    yield f"gain from {-site.agent_risk:.2f} to {-richer.agent_risk:.2f}"

    def site_gap(a, p, budget):
        return [f"{gap:.3g}" for gap in gaps(logistic_sweep(a, p, budget=budget))[0].round(3) + 0]

    rare = LogisticGame([2.5], 0.95, Budget(0))
    perfect = brentq(lambda m: rare.decision_maker_best_response(m)[0], 14, 60)
    yield f"a shift of {perfect:.0f} to drive the weight to 0"
    yield "gap is {} at $B=5$, and {} at $B=6$".format(*site_gap(2.5, 0.95, [5, 6]))
    yield "gap is {}, {} and {} for".format(*site_gap(2, [0.1, 0.5, 0.9], 2))
    off = logistic_sweep(2, [0.1, 0.9, 0.95], budget=50)
    assert not off.decision_maker_led.theta.any()
    yield "from {:.3f} at $p=0.1$ to {:.3f} at $p=0.9$, and then falls to {:.3f}".format(
        *off.decision_maker_gap
    )
    weak = logistic_sweep(1, 0.1, budget=1)
    yield "only {:.2f}, and the gaps are {:.3f} and {:.3f}".format(*weak.agent_led.mu, *gaps(weak))
    wanted = logistic_sweep(2, [0.1, 0.5, 0.9], budget=14).agent_led.mu[:, 0]
    yield "up to $B={:.2f}$, {:.2f} and {:.2f}".format(*wanted)

    yield f"lambda={turn(2, 0.5):.1f}$"
    dear = logistic_sweep(2, 0.5, lam=20)
    yield f"When the ring leads, it shifts by {dear.agent_led.mu[0]:.3f}"
    yield f"with a shift of only {dear.decision_maker_led.mu[0]:.3f}"
    costly = LogisticGame([1.5, 1.5], 0.1, QuadraticCost(20)).compare()
    yield f"loses {costly.decision_maker_led.decision_maker_risk:.6f} leading"
    yield f"{costly.agent_led.decision_maker_risk:.6f} following"
    yield f"chance {ndtr(2):.3f}, so all 100 do about one time in {ndtr(2) ** -100:.0f}"


@pytest.mark.parametrize("p", [0.1, 0.5, 0.9])
def test_no_disguise_and_the_perfect_one(p):
    game = LogisticGame([2], p, Budget(2 / (1 - p) + 1))
    weights = game.decision_maker_best_response([[0], [2 / (1 - p)], [game.agents.budget]])[:, 0]
    assert weights[:2] == approx([4, 0], abs=1e-8) and weights[2] < 0
    led = game.equilibrium("decision_maker")
    assert (led.theta[0], led.decision_maker_risk) == approx((0, np.log(2)))
    assert (game.decision_maker_stackelberg_risk([[-1e-4], [1e-4]]) > np.log(2) + 1e-6).all()


@pytest.mark.parametrize(("a", "p"), [(1, 0.2), (2, 0.5), (2.5, 0.95)])
def test_with_an_intercept_the_weight_is_the_distance_between_the_bells(a, p):
    z = np.linspace(-8, 8, 201)

    def loss(model, m):
        genuine, fake = (model[0] * (mean + z) + model[1] for mean in (a, m - a))
        costs = p * np.logaddexp(0, -genuine) + (1 - p) * np.logaddexp(0, fake)
        return np.average(costs, weights=norm.pdf(z))

    for m in (0, a, 2 * a, 3 * a):
        assert minimize(loss, [0, 0], args=m, tol=1e-9).x[0] == approx(2 * a - m, abs=1e-3)


def test_a_narrow_search_for_the_weight_is_refused():
    def narrow(m, a, p):
        return np.clip(best_weight.reference(m, a, p), -3, 3)

    assert check(rounds(best_weight.exercise, ["visible"]), narrow, watch=False).outcome == "wrong"


@pytest.mark.parametrize(("a", "p"), [(1, 0.05), (2, 0.5), (2.5, 0.95), (3, 0.95), (1, 0.95)])
def test_the_figures_single_pass_agrees_with_the_sweep(a, p):
    budgets, *outcomes = explore.curves(a, p)
    both = logistic_sweep(a, p, budget=budgets)
    for rows, end in zip(outcomes, (both.decision_maker_led, both.agent_led), strict=True):
        swept = [end.mu[:, 0], end.theta[:, 0], end.decision_maker_risk, end.agent_risk]
        assert rows == approx(np.array(swept), abs=1e-5)


def test_no_shift_off_the_line_serves_the_ring_better():
    shifts = np.random.default_rng(0).uniform(-4, 4, size=(400, 2))
    for p in (0.1, 0.9):
        game = LogisticGame([1.5, 1.5], p, Budget(6))
        assert game.agents_stackelberg_risk(shifts).min() >= game.compare().agent_led.agent_risk


@pytest.mark.parametrize("seed", range(2))
def test_each_step_of_the_theorem_on_data_that_is_not_normal(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(60) % 3 == 0
    X = rng.exponential(size=(60, 2)) * np.where(y, 1, -1)[:, None] + rng.uniform(-2, 2, (60, 2))
    game = SampleLogisticGame(X, y, Budget(1))
    both = game.compare()
    led = both.decision_maker_led
    shifts = game.mu_set.project(rng.normal(size=(100, 2)))
    assert game.decision_maker_loss(shifts, led.theta).max() <= led.decision_maker_risk + 1e-12
    assert led.theta.any()
    assert game.decision_maker_best_response(led.mu) == approx(led.theta, abs=1e-6)
    assert gaps(both).min() >= -1e-9


def test_the_shapes_of_the_gaps():
    assert gaps(logistic_sweep(2, 0.5, budget=[0.5, 1, 1.22])) == approx(0, abs=1e-9)
    level = gaps(logistic_sweep(2, 0.5, budget=[4, 8]))
    assert level[:, 0] == approx(level[:, 1])
    low, middle, high = logistic_sweep(2, [0.1, 0.5, 0.9], budget=4).decision_maker_gap
    assert low < middle > high
    assert (np.diff(explore.refits()[:, 1]) < 0).all()


def test_neither_gap_is_negative_and_the_site_led_outcome_is_on_the_menu():
    a, p = np.array([0.5, 2, 3.5])[:, None, None], np.array([0.05, 0.5, 0.95])[:, None]
    assert gaps(logistic_sweep(a, p, budget=np.geomspace(0.1, 50, 12))).min() > -1e-9
    for budget in 0.5, 2, 3.9:
        risk = LogisticGame([2], 0.5, Budget(budget)).decision_maker_stackelberg_risk
        assert minimize_scalar(risk, bounds=(0, 5)).x == approx(explore.refit(budget), abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_normal_features_give_one_refit_for_each_shift(seed):
    rng = np.random.default_rng(seed)
    game = LogisticGame(rng.uniform(-2, 2, 2), rng.uniform(0.05, 0.95), Budget(3))
    shift = rng.uniform(-2, 2, 2)
    refit = game.decision_maker_best_response(shift)
    for start in rng.uniform(-3, 3, (3, 2)):
        found = minimize(lambda theta: game.decision_maker_loss(shift, theta), start, tol=1e-10)
        assert found.x == approx(refit, abs=1e-3)
    assert gaps(game.compare()).min() > -1e-9


def test_a_grid_that_does_not_grow_with_the_budget_is_refused():
    assert outcome_after_edit(LESSON, "leading_shift", "10 * budget", "10 * a") == "wrong"


@pytest.mark.parametrize("lam", [14, 20, 25, 50])
def test_at_high_prices_a_weight_below_the_refit_brings_the_smaller_disguise(lam):
    both = logistic_sweep(2, 0.5, lam=lam)
    led = both.decision_maker_led
    assert led.mu < both.agent_led.mu and led.theta < GAME.decision_maker_best_response(led.mu)
    assert -0.001 < both.decision_maker_gap < 0


def test_the_two_valleys():
    risk = LogisticGame([3], 0.95, Budget(14)).agents_stackelberg_risk
    near, far = (minimize_scalar(risk, bounds=bounds) for bounds in ((0, 4), (6, 14)))
    assert (near.x, far.x) == approx((1.97, 11.54), abs=5e-3) and near.fun < far.fun
    assert logistic_sweep(2.5, 0.95, budget=14).agent_led.mu[0] > 9


@pytest.mark.parametrize("seed", ["visible", "autograde"])
def test_the_two_valleys_pass_a_grid_and_catch_a_bounded_optimizer(seed):
    def grid(a, p, budget):
        m = np.linspace(0, budget, int(10 * budget) + 2)
        t = LogisticGame([a], p, Budget(budget)).decision_maker_best_response(m[:, None])[:, 0]
        return m[np.argmin(-m * t)]

    def local(a, p, budget):
        risk = LogisticGame([a], p, Budget(budget)).agents_stackelberg_risk
        return minimize_scalar(risk, bounds=(0, budget), options={"xatol": 0.01}).x

    keys = rounds(leading_shift.exercise, [seed], edges=True)
    assert check(keys, grid).outcome == "correct"
    assert check(keys, local).mistake == "far_valley"


@pytest.mark.parametrize(("a", "p"), [(1.8, 0.1), (1.8, 0.6), (2.4, 0.35), (2.8, 0.6), (3, 0.2)])
def test_the_quick_references_agree_with_slower_routes(a, p):
    assert turning_price.reference(a, p) == approx(turn(a, p), rel=0.004)
    for m in (0.5, 4):
        (weight,) = LogisticGame(a, p, Budget(0)).decision_maker_best_response(m)
        assert best_weight.reference(m, a, p) == approx(weight, abs=1e-6)


def test_with_a_cost_the_site_can_prefer_to_lead():
    assert worked_answers(LESSON)["turning_price"](2, 0.5) == approx(turn(2, 0.5), abs=0.1)
    game = LogisticGame([1.5, 1.5], 0.1, QuadraticCost(20))
    both = game.compare()
    assert both.decision_maker_led.mu[0] < both.agent_led.mu[0] < game.nash().mu[0]

    a = np.array([0.5, 1.24, 1.27, 2, 2.7, 4])[:, None, None]
    site, ring = gaps(logistic_sweep(a, [[0.05], [0.5], [0.9]], lam=np.geomspace(0.1, 3000, 28)))
    assert ((site.min(axis=2) < 0) == (a[:, 0] > 1.25)).all()
    assert site.min() > -1e-3 and ring.min() > 0
    assert (np.diff(ring) < 0).all()


def test_small_samples():
    samples = [GAME.sample(100, seed) for seed in (0, 9, 7)]
    separable = [((sample.X[:, 0] > 0) == sample.y).all() for sample in samples]
    assert separable == [False, False, True]
    outcomes = [sample.compare() for sample in samples]
    assert [both.agent_led.mu[0].round(1) for both in outcomes] == [1.1, 0.9, 0.4]
    assert outcomes[2].agent_led.theta[0] == approx(samples[2].max_norm, rel=1e-3)
    assert min(gaps(both).min() for both in outcomes) > 0


def test_the_problem_on_switching_off():
    X = np.array([[3, 0], [-1, 2], [1, 1], [0, -1]])  # three genuine listings and a fake
    y = np.array([1, 1, 1, 0])
    thetas = np.random.default_rng(0).normal(size=(200, 2))
    for budget, gives_up in ((4.9, False), (5, True)):
        risk = SampleLogisticGame(X, y, Budget(budget)).decision_maker_stackelberg_risk
        assert (risk(np.vstack([thetas, [3e-4, 4e-4]])).min() >= np.log(2)) == gives_up


def test_the_problem_on_badges():
    def refit(m):
        """The ring's gain and the site's loss, with a score for each kind of listing."""
        genuine, fakes = np.array([0.2, 0.8]), np.array([1 - m, m])
        best = minimize(
            lambda u: (genuine @ np.logaddexp(0, -u) + fakes @ np.logaddexp(0, u)) / 2, [0, 0]
        )
        return m * (best.x[1] - best.x[0]), best.fun

    gains, losses = np.transpose([refit(m) for m in (0.2, 0.4, 0.6)])
    assert gains == approx([0.555, 0.717, 0.588], abs=1e-3)
    assert losses[1:] == approx([0.607, 0.669], abs=1e-3)


def test_the_problem_on_zero_sum():
    table = GAME.decision_maker_loss(np.array([[[1]], [[2]]]), np.array([[1], [2.5]]))
    assert table.round(2).tolist() == [[0.29, 0.22], [0.49, 0.65]]


def test_a_search_that_stops_short_of_the_highest_price_is_refused():
    assert outcome_after_edit(LESSON, "turning_price", "(2, 50,", "(2, 20,") == "wrong"
