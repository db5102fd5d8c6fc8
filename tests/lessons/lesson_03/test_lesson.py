"""The numbers and claims in lesson 3's prose."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize, minimize_scalar

from stratkit.exercises.catalog import questions_of
from stratkit.explore import lesson_03 as explore
from stratkit.explore.lesson_03 import BETA
from stratkit.leadership import Budget, LinearGame, QuadraticCost
from tests.lessons.notebooks import outcome_after_edit, worked_answers

LESSON = "03-linear-equilibria"
ANSWERS = worked_answers(LESSON)
GAME = LinearGame(BETA, 1, Budget(2))
norm = np.linalg.norm


# Settings, tolerances, a tempting wrong answer, and the figures of the auction study.
GIVEN = "90 135 0.25 100 150 250 0.001 0.002 0.01 0.05 1.67 25 75"


def priced(lam):
    return LinearGame([5], 1, QuadraticCost(lam))


def claims():
    both = GAME.compare()
    site, hosts = both.decision_maker_led, both.agent_led
    trusting, deaf = GAME.decision_maker_stackelberg_risk([BETA, 0 * BETA])
    yield f"It gives {np.dot([3, 4], [1, 2])}"
    inflation = GAME.agents_best_response(BETA) @ BETA
    yield f"times5={inflation:g}$ points"
    yield f"times10^2={trusting:g}$"
    yield "theta=({:g},{:g})".format(*site.theta)
    yield f"of {site.decision_maker_risk:g}, while the hosts gain {-site.agent_risk:g} points"
    yield f"altogether would lose {deaf:g}"
    yield "The weights become ({:g}, {:g})".format(*GAME.decision_maker_best_response([1, 0]))
    yield "theta=({:.0f}/3,\\ {:.0f}/3)".format(*3 * GAME.decision_maker_best_response([1, 1]))
    for m in (0.5, 1, 2):
        t = norm(GAME.decision_maker_best_response(m * BETA / 5))
        yield f"| {m:g} | {t:g} | {m * t:g} |"
    yield f"falls from {site.decision_maker_risk:g} to {hosts.decision_maker_risk:g}"
    yield f"10.5-6.75={both.decision_maker_gap:g}$"
    yield f"-2-(-2.5)={both.agent_gap:g}$"
    for t in (1, 2, 3):
        risk = priced(2).decision_maker_stackelberg_risk(t)
        yield f"| {t} | {t / 2:g} | {t * t / 2:g} | {risk:g} |"
    yield f"loses {priced(0.5).equilibrium('agents').decision_maker_risk:.2f} by following"
    leading = (priced(lam).equilibrium("decision_maker").decision_maker_risk for lam in (0.5, 2, 3))
    yield f"loses {next(leading):.2f} at that price"
    yield "loses {:.2f} at a price of 2, and {:.2f} at".format(*leading)
    yield f"stays at {norm(hosts.theta):g}, so that host gains"
    yield f"2 × 2.5 = {site.mu @ hosts.theta:g}"
    gains = (-LinearGame(BETA, 1, Budget(budget)).nash().agent_risk for budget in (1, 4))
    yield "falls from {:g} to {:.2f}".format(*gains)
    cheap = LinearGame(BETA, 1, QuadraticCost(0.05))
    shifts = norm([cheap.equilibrium("agents").mu, cheap.nash().mu], axis=1)
    yield "stop at {:.2f}, while at Nash they go to {:.2f}".format(*shifts)
    effect = ANSWERS["indirect_effect"](np.ones(2), lambda theta: [[1, 2], [0, 1]] @ theta)
    yield "indirect effect is $({:.0f},{:.0f})$".format(*effect)
    for lam in (0.5, 10):
        price = f"{ANSWERS['matching_price'](5, lam):.2f}"
        yield f"From {lam} {'the price' if lam < 1 else 'it'} must rise to {price}"
    rises = (ANSWERS["matching_price"](5, lam) - lam for lam in (0.5, 10))
    yield "The two rises, {:.2f} and {:.2f}".format(*rises)
    photos_only = LinearGame([5, 0], 1, Budget(2))
    straight, slanting = (photos_only.decision_maker_best_response(mu) for mu in ([1, 0], [1, 1]))
    yield "refit $({0:g},\\ {1:g})$ and gains {0:g} points".format(*straight)
    yield "become $({:.0f}/3,\\ {:.0f}/3)$".format(*3 * slanting)
    yield f"approx{slanting.sum():.2f}$"


@pytest.mark.parametrize("shift", [0.0, 0.5, 1.0, 2.0])
def test_the_line_fitted_to_the_cloud_is_the_models_refit(shift):
    refitted = LinearGame([5], 1, Budget(0)).decision_maker_best_response([shift])[0]
    assert f"slope is {refitted:.2f}," in explore.fitted_line.render(shift=shift).readout
    free = explore.fitted_line.render(shift=shift, fit="With an intercept").readout
    assert "slope is 5.00," in free and free.endswith("0.50.")


def test_the_bug_spends_everything_until_the_weight_is_refitted():
    code = questions_of(LESSON)["find_the_bug"].code
    for source, shift in ((code, 4), (code.replace("budget**2", "m**2"), 1)):
        exec(source, names := {"np": np})
        assert names["leading_shift"](5, 4) == approx(shift)


def test_least_squares_agrees_and_an_intercept_ends_the_game():
    rng = np.random.default_rng(0)
    honest = rng.standard_normal((100_000, 2))
    x, y = honest + [1.6, 1.2], honest @ BETA + rng.standard_normal(len(honest))
    for shown, weights, loss in ((x, [0.8, 0.6], 10.5), (np.c_[x, 0 * y + 1], [4, 3, -10], 0.5)):
        fit, squares = np.linalg.lstsq(shown, y)[:2]
        assert fit == approx(weights, abs=0.04)
        assert squares[0] / len(y) / 2 == approx(loss, rel=0.02)


@pytest.mark.parametrize("budget", [0.3, 1, 1.5, 4])
def test_the_formulas_for_a_budget(budget):
    rng = np.random.default_rng(1)
    beta, thetas, mus = rng.normal(size=3), *rng.normal(size=(2, 2000, 3))
    game, b, square = LinearGame(beta, 0.7, Budget(budget)), norm(beta), budget**2
    ridge = (0.49 + norm(beta - thetas, axis=1) ** 2 + square * norm(thetas, axis=1) ** 2) / 2
    assert game.decision_maker_stackelberg_risk(thetas) == approx(ridge)
    mus = game.mu_set.project(mus)
    risks = -mus @ beta / (1 + norm(mus, axis=1) ** 2)
    assert game.agents_stackelberg_risk(mus) == approx(risks)

    both = game.compare()
    assert both.decision_maker_led.decision_maker_risk <= ridge.min()
    assert both.agent_led.agent_risk <= risks.min()
    gaps = np.array([b * b * (square - 1) / 4, b * (budget - 1) ** 2 / 2]) / (1 + square)
    assert [both.decision_maker_gap, both.agent_gap] == approx(gaps * (budget > 1))
    led = both.decision_maker_led
    assert game.decision_maker_best_response(led.mu) == approx(led.theta)


def test_the_indirect_effect_vanishes_for_a_budget_but_not_for_a_cost():
    for theta in np.random.default_rng(2).normal(size=(5, 2)):
        assert norm(ANSWERS["indirect_effect"](theta, GAME.agents_best_response)) < 1e-7
        costly = ANSWERS["indirect_effect"](theta, QuadraticCost(2).best_response)
        assert costly == approx((theta @ theta / 2) * theta / 2)


@pytest.mark.parametrize("b", [0.3, 5, 20])
def test_with_a_cost_the_shifts_are_ordered_and_the_gaps_fall(b):
    gaps = []
    for lam in np.geomspace(0.01, 100, 25):
        game = LinearGame([b], 1, QuadraticCost(lam))
        both = game.compare()
        A, D, N = (end.mu[0] for end in (both.agent_led, both.decision_maker_led, game.nash()))
        assert A < D < N and A < 1
        led = both.decision_maker_led
        assert led.theta < game.decision_maker_best_response(led.mu)
        assert led.decision_maker_risk < game.nash().decision_maker_risk
        sides = [N * (1 + N**2), D * (1 + 2 * D**2), A * (1 + A**2) ** 2 / (1 - A**2)]
        assert sides == approx([b / lam] * 3)
        gaps.append([both.decision_maker_gap, both.agent_gap])
    assert np.min(gaps) > 0 > np.diff(gaps, axis=0).max()


def test_a_search_that_cannot_find_short_weights_is_refused():
    assert outcome_after_edit(LESSON, "costly_model", "lam**2, 0, b)", "lam**2, 1, b)") == "crashed"


@pytest.mark.parametrize(("b", "s", "gamma"), [(5, 1, 0), (2, 3, 7), (1, 0.5, 2)])
def test_the_problem_on_the_penalty(b, s, gamma):
    def refit(m):
        return minimize_scalar(lambda t: (s**2 * (b - t) ** 2 + (m * t) ** 2 + gamma * t**2) / 2)

    square = s**2 + gamma
    best = minimize_scalar(lambda m: -m * refit(m).x, bounds=(0, 10)).x
    assert best == approx(np.sqrt(square), abs=1e-3)
    assert refit(best).x == approx(refit(0).x / 2, abs=1e-3)
    assert refit(3).fun == approx((s * b) ** 2 / 2 * (1 - s**2 / (square + 9)))


@pytest.mark.parametrize(("m", "t", "lead", "loss"), [(2.5, 2.5, 6.25, 6.25), (5, 1, 5, 10)])
def test_the_problem_on_coached_essays(m, t, lead, loss):
    quality = np.repeat([-1.0, 1.0], 5)
    shown = quality + m * np.tile([1, 0, 0, 0, 0], 2)
    line = np.polyfit(shown, 5 * quality, deg=1)
    assert (line[0], m * line[0], line[1]) == approx((t, lead, -0.2 * lead))
    assert np.mean((5 * quality - np.polyval(line, shown)) ** 2) / 2 == approx(loss)


@pytest.mark.parametrize("budget", [0.5, 2, 7])
def test_the_problem_on_dropping_a_feature(budget):
    def risk(theta):
        return GAME.decision_maker_loss([budget, 0], theta) - 0.5

    best = minimize(risk, [1, 1])
    assert best.x == approx([4 / (1 + budget**2), 3], abs=1e-4)
    assert [risk([0, 3]), risk([4, 3])] == approx([8, 8 * budget**2])
    assert 8 - best.fun == approx(8 / (1 + budget**2))
