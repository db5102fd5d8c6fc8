"""The numbers and claims in lesson 5's prose."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

from stratkit.checker.judging import check, rounds
from stratkit.exercises.lesson_05 import measured_multiplier, weeks_to_settle
from stratkit.exercises.lesson_05.damping_limit import multipliers
from stratkit.exercises.lesson_05.measured_multiplier import retraining_map
from stratkit.exercises.lesson_05.questions import QUESTIONS
from stratkit.leadership import Budget, LinearGame, QuadraticCost, QuadraticGame, retrain
from tests.lessons.notebooks import cells, worked_answers

LESSON = "05-retraining"
BETA = np.array([1.0, 0.0])
SETTINGS = "0.0 0.3 1.3 1.2 1.5 0.5 0.25 0.7 0.15 0.01 0.001 0.003 0.004 0.005 10,000"
GIVEN = f"{SETTINGS} 90 115 150 250 52 620 10 25"


def claims():
    old, new = np.array([3, 4]), np.array([-6, -8])
    yield "${}+{}={}$".format(*old * old, old @ old)
    yield "${}{}={}$".format(*old * new, old @ new)
    app, report = QuadraticGame(1, 1), worked_answers(LESSON)["weekly_report"]
    yield "It reads {:.1f}, {:.1f}, {:.1f}, {:.1f}".format(*weights(1, 0.8, 3))
    promised, delivered = np.round(report(1, 1, 0.8, 2), 2).tolist()
    yield f"({promised}, {delivered})"
    yield f"cutting the loss by {delivered[0] - promised[1]:.2f}"
    for theta, mu in ((0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.6, 1.2)):
        loss = app.decision_maker_loss([mu], [theta])
        yield f"{(theta - 1) ** 2 / 2:g} + {mu * theta:g} = {loss:g}"
    yield f"delivered only {QuadraticGame(1, 2).decision_maker_stackelberg_risk(0.2):g}"
    yield f"{app.decision_maker_stackelberg_risk(0.6):g}"  # the answer that forgets k
    recalled = minimize_scalar(lambda theta: 2 * (theta - 1) ** 2 + 1.2 * theta).x
    assert QUESTIONS["recall_refit"].answer == approx(recalled)
    yield f"+ 1.2, which is zero at θ = {recalled:.1f}"
    stable, least = app.nash().decision_maker_risk, app.decision_maker_stackelberg_risk(1 / 3)
    yield f"delivers {stable:.3f} at the stable weight, and could deliver {least:.3f}"
    yield f"it is $1/{1 / (stable - least):.0f}$"
    [promise], [delivery] = report(1, 1, 1 / 3, 1)
    yield f"promises {promise:.3f} against the friend's {least:.3f}"
    yield f"ships, and delivers {delivery:g}"
    yield f"stable weight is {QuadraticGame(1, 1.2).nash().theta[0]:.4f}"
    yield "The weights run {:g}, {:g}, {:g}, {:g}".format(*weights(1.2, 0.45, 3))
    path = retrain(QuadraticGame(1.5, 0.5), 0.2, 4).theta[:, 0]
    for row in (path, path - 1):
        yield " | ".join(f"{each:g}" for each in row).replace("-", "−")
    yield "The weights run {:g}, {:g}, {:g}, {:g}".format(*weights(2, 0.5, 3, 0.5))
    for s in (0.2, 0.3, 0.4):
        ends = [weights(k, 1 + 1 / (1 + k), 1, s)[1] - 1 / (1 + k) for k in (1, 3)]
        yield f"{s} | {ends[0]:g} | {ends[1]:g} | {max(np.abs(ends)):g}".replace("-", "−")
    yield f"$1-{1 + 1.5}s$ and $1-8s$, which reach $-1$ at $s={2 / 2.5}$ and at $s={2 / 8}$"
    yield rf"({-2 * 0.003},\ {-2 * 0.004})"
    news = LinearGame(BETA, 0, Budget(2))
    yield rf"it is $({news.nash().theta[0]:g},\ 0)$"
    run, _ = nudged_run(2)
    yield rf"shift is about $({run.mu[0, 0]:.0f},\ {run.mu[0, 1]:.1f})$"
    yield rf"({run.theta[1, 0]:.1f},\ {run.theta[1, 1]:.2f})"
    yield rf"z=\pm{run.theta[-1, 1] / run.theta[-1, 0]:.3f}"
    swinging, best = run.decision_maker_risk[-1], news.nash().decision_maker_risk
    yield f"a loss of {swinging:.1f} instead of {best:.1f}"
    yield f"An error {10**0.5:.1f} times smaller"
    yield "the multipliers are ${:.1f}$ along and ${:.0f}$ across".format(*multipliers(BETA, 0.1))


def test_the_buggy_loop_lands_on_the_optimum_by_luck():
    for s, lucky in ((0.5, True), (0.3, False)):
        names = {"c": 1, "k": 1, "s": s, "theta": 0.8}
        exec(QUESTIONS["damping_bug"].code, names)
        assert (names["theta"] == approx(1 / 3)) == lucky


def test_rounding_down_and_adding_one_is_refused(worked):
    def answer(c, k, start, tolerance):
        weeks = worked["weeks_to_settle"](c, k, start, tolerance)
        if weeks in (0, np.inf):
            return weeks
        return int(np.log(tolerance / abs(start - c / (1 + k))) / np.log(k)) + 1

    assert (
        check(rounds(weeks_to_settle.exercise, ["0"], edges=True), answer).mistake
        == "tie_rounded_up"
    )


@pytest.fixture
def worked():
    return worked_answers(LESSON)


def weights(k, start, weeks, damping=1):
    return retrain(QuadraticGame(1, k), start, weeks, damping).theta[:, 0]


def nudged_run(budget, damping=1, weeks=40):
    """The run of the two-feature figure, and its distances from the stable model."""
    game = LinearGame(BETA, 0, Budget(budget))
    run = retrain(game, np.add(game.nash().theta, [0, 0.01]), weeks, damping)
    return run, np.linalg.norm(run.theta - game.nash().theta, axis=1)


@pytest.mark.parametrize(("c", "k"), [(1, 1), (2, 0.3), (0.7, 4)])
def test_the_price_of_resting_at_the_stable_weight(c, k):
    game = QuadraticGame(c, k)
    price = game.nash().decision_maker_risk - game.equilibrium("decision_maker").decision_maker_risk
    assert price == approx(c**2 * k**2 / (2 * (1 + k) ** 2 * (1 + 2 * k)))


def test_divergence_and_slow_convergence(worked):
    assert weights(1.2, 0.45, 40).min() < 0
    assert [worked["weeks_to_settle"](0, k, 1, 0.01) for k in (0.5, 0.9, 0.99)] == [7, 44, 459]


def test_damping_against_very_responsive_publishers():
    assert abs(weights(3, 0.5, 12, 0.7)[-1]) > 100
    assert weights(3, 0.5, 3, 0.5) == approx([0.5, 0, 0.5, 0])
    assert weights(3, 0.5, 1, 0.25)[-1] == approx(0.25)
    assert [weights(3, 0.5, 100, s)[-1] for s in (0.05, 0.45)] == approx([0.25, 0.25])


@pytest.mark.parametrize("k", [0.2, 1, 5])
def test_a_penalty_of_k_makes_the_optimum_stable(worked, k):
    assert worked["steering_penalty"](2, k, 2 / (1 + 2 * k)) == approx((k, -k / (1 + k)))


def test_retraining_leaves_the_optimum_once_the_budget_exceeds_one():
    ends = {budget: nudged_run(budget)[1][-1] for budget in (0.5, 0.95, 1, 1.05)}
    assert ends[0.5] < ends[0.95] < 0.009 < ends[1] < 0.01 < 0.1 < ends[1.05]
    assert nudged_run(2, 0.35)[1][-1] < 1e-4 < 0.05 < nudged_run(2, 0.5)[1][-1]
    assert nudged_run(2, 0.39, 200)[1][-1] < 1e-4 < 0.01 < nudged_run(2, 0.41, 200)[1][-1]


@pytest.mark.parametrize("budget", [0.5, 1.3, 2])
def test_the_tilt_map_and_its_multipliers(worked, budget):
    game = LinearGame(BETA, 0, Budget(budget))
    theta = retrain(game, [0.3, 0.4], 100).theta
    z = theta[:, 1] / theta[:, 0]
    assert z[1:] == approx(-(budget**2) * z[:-1] / (1 + (1 + budget**2) * z[:-1] ** 2))
    assert z[-1] ** 2 == approx(max(0, (budget**2 - 1) / (budget**2 + 1)))
    F, stable = retraining_map(game), game.nash().theta
    measured = [worked["measured_multiplier"](F, stable, v) for v in np.eye(2)]
    assert measured == approx([0, -(budget**2)], abs=1e-6)


@pytest.mark.parametrize("entry", [lambda v: v[0], lambda v: v[1], np.sum])
def test_a_quotient_that_can_divide_by_zero_is_refused(entry):
    def quotient(F, stable, direction):
        return entry(F(stable + 1e-6 * direction) - stable) / entry(1e-6 * direction)

    assert check(rounds(measured_multiplier.exercise, ["visible"]), quotient).outcome == "wrong"


def test_sampling_noise_is_enough_to_start_the_swings(worked):
    printed = []
    names = worked | {"game": LinearGame(BETA, 0, Budget(2))}
    names["print"] = lambda label, losses: printed.append(losses)
    exec(next(cell["source"] for cell in cells(LESSON) if cell["id"] == "sampled-run"), names)
    plain, damped = printed
    assert plain[:2] == approx(0.4) and damped == approx(0.4)
    assert plain[-3:] == approx(1, abs=0.05)


def test_the_investigation_of_costly_publishers(worked):
    limits = [worked["damping_limit"](BETA, lam) for lam in (0.1, 0.5)]
    assert limits == approx([0.4, 1], abs=1e-4)
    assert LinearGame(BETA, 0, QuadraticCost(0.5)).nash().mu == approx([1, 0])
    assert multipliers(BETA, 0.1) == approx([-1.6, -4])
    assert [np.argmin(multipliers(BETA, lam)) for lam in (0.49, 0.51)] == [1, 0]
    game = LinearGame(BETA, 0, QuadraticCost(0.1))
    starts = [[0.21, 0], [0.21, 0.001]]
    assert retrain(game, starts, 200, 0.7).converged.tolist() == [True, False]
    assert retrain(game, starts, 200, 0.35).converged.all()


def test_an_error_that_turns_measures_zero_and_explodes(worked):
    turn = np.array([[0, 2], [-2, 0]])
    for v in np.random.default_rng(0).normal(size=(5, 2)):
        assert worked["measured_multiplier"](lambda x: turn @ x, np.zeros(2), v) == approx(0)
    assert turn @ turn @ BETA == approx([-4, 0])
    assert np.abs(np.linalg.eigvals(turn)) == approx(2)


def test_the_worked_penalty(worked):
    assert worked["steering_penalty"](1, 1, 1 / 4) == approx((2, -1 / 3))


@pytest.mark.parametrize(("k", "weeks", "off"), [(3, 4, 1e-12), (0.5, 2000, 1e-4), (7.5, 99, 1e-4)])
def test_the_problem_on_keeping_all_the_data(k, weeks, off):
    history = [0.9]
    while len(history) < weeks:
        history.append(1 - k * sum(history) / len(history))
    assert np.mean(history) == approx(1 / (1 + k), abs=off)


def test_the_problem_on_the_shortcut():
    forecasts = [30]
    for _ in range(7):
        forecasts.append(10 + 30 * np.clip((40 - forecasts[-1]) / 20, 0, 1))
    assert forecasts == approx([30, 25, 32.5, 21.25, 38.125, 12.8125, 40, 10])
    x = np.arange(301) / 300
    mean_time = x * (10 + 30 * x) + (1 - x) * 30
    assert (x[mean_time.argmin()], mean_time.min(), mean_time[180]) == approx((1 / 3, 80 / 3, 28.8))


def test_the_problem_on_testing_each_weight():
    week = np.array([[-0.5, -0.8], [-0.8, -0.5]])
    assert np.linalg.norm(week, axis=0) == approx(0.943, abs=5e-4)
    assert week @ week @ BETA == approx([0.89, 0.8])
    assert np.linalg.eigvalsh(week) == approx([-1.3, 0.3])
    assert np.linalg.eigvalsh(np.eye(2) + 2 / 3 * (week - np.eye(2))) == approx([-8 / 15, 8 / 15])
