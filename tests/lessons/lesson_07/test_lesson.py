"""The numbers and claims in lesson 7's prose."""

import numpy as np
import pytest
from pytest import approx

from stratkit.checker.judging import check, rounds
from stratkit.checker.question import version
from stratkit.exercises.lesson_07 import lag_path, shortest_epoch
from stratkit.exercises.lesson_07.questions import QUESTIONS
from stratkit.explore import lesson_07 as explore
from stratkit.explore.lesson_07 import GAME, learn
from stratkit.leadership import (
    Budget,
    Game,
    LinearGame,
    QuadraticCost,
    QuadraticGame,
    expected_estimate,
    lag_share,
    settling_point,
    two_timescale,
)
from stratkit.leadership.speeds import learn_by_trial
from tests.lessons.notebooks import worked_answers
from tests.lessons.prose import numbers_in

ANSWERS = worked_answers("07-zeroth-order-bias")
RISK = GAME.decision_maker_stackelberg_risk
SETTINGS = (
    "90 2,000 0.1 0.3 0.5 0.6 0.7 0.8 60 120 0.01 0.001 10 12 14 20 100 100,000 1,000 64 150 250"
)
FROM_THE_ADS_STUDY, WRONG_ANSWERS = "50", "1.5 0.03 0.15 0.77 0.88"
GIVEN = f"{SETTINGS} {FROM_THE_ADS_STUDY} {WRONG_ANSWERS}"


def claims():
    def settled(tau, read="last"):
        return settling_point(GAME, lag_share(0.5, tau, read))[0]

    yield f"stopped moving, at {settled(1):.2f}"
    yield f"The best model is {GAME.equilibrium('decision_maker').theta[0]:.2f}"
    yield f"move from {settled(1):.2f} to {settled(2):.2f}"
    yield f"the analysts' {settled(1):g}"
    trials, slopes = np.array([0.3, 0.5]), []
    for rho in (1, 0):
        low, high = explore.loss_read(trials, rho)
        slopes.append((high - low) / 0.2)
        yield f"{low:.3f} | {high:.3f} | {slopes[-1]:+.1f}".replace("-", "−")
    yield f"**indirect effect**, ${slopes[1] - slopes[0]:+.1f}$"
    yield "Halfway | {:.3f} | {:.3f} | 0".format(*explore.loss_read(trials, 0.5))
    yield f"halfway down, to {(0.4 + 0.3) / 2:g}"
    others = np.array([[0.5], [0.7]])
    padding = (0.6 + others) / 2
    yield "The padding is {:g} or {:g}".format(*padding.ravel())
    yield "the losses are {:g} and {:g}".format(*GAME.decision_maker_loss(padding, others))
    yield from worked_examples()
    yield f"14/60, or {0.5 ** (14 / 60):.2f}"
    yield f"last distance by {lag_share(0.5, 10) / lag_share(0.5, 20):,.0f}"
    yield "from 1/{:.0f} to 1/{:.0f}".format(*1 / lag_share(0.5, [10, 20], "mean"))
    yield f"is just $1/{1 / (RISK(0.4) - RISK(1 / 3)):.0f}$"
    yield rf"delivers ${(RISK(1 / 3 + 1) - RISK(1 / 3)):g}\,("
    for name, read in (("last action", "last"), ("epoch mean", "mean")):
        taus = [ANSWERS["shortest_epoch"](0.5, 10**power, 1, read) for power in (4, 6, 8)]
        yield "The {} needs {}, {} and {:,}".format(name, *taus)
        yield f"at {settled(12, read):.4f} if it reads the {name}"
    yield f"a run {0.5**-4:.0f} times as long"
    by_trial = learn_by_trial(
        lambda t, m: (t - 1) ** 2 / 2 + m * t, lambda t, m: m - t, 1, fast_step=0.5
    )
    yield f"it settles at {by_trial.slow[-1]:.2f}"


def worked_examples():
    plays = np.array([0.8, 0.2, 0.6])
    yield f"0.45 | {ANSWERS['lag_path'](plays, 1, 0.5, 1, False)[-1]:g}"
    for delta in (0.1, 0.01):
        trials = 0.4 + np.array([-delta, delta])
        [hidden] = np.diff(explore.loss_read(trials, 0) - explore.loss_read(trials, 0.5))
        yield f"${hidden:g}/{2 * delta:g}={hidden / (2 * delta):g}$"
    yield f"{(np.array([[1, 0], [2, 1]]).T @ [0.3, 0.5])[0]:g}$. The second"
    yield f"its bottom, at {settling_point(GAME, 0.5, restart=0.2)[0]:g}"
    yield f"which is {lag_share(0.5, 3, 'mean'):.3f}"
    yield rf"off by $0.4-\tfrac13=1/{1 / (0.4 - 1 / 3):.0f}$"
    yield f"0.1^2={RISK(1 / 3 + 0.1) - RISK(1 / 3):.3f}$ in every epoch"
    for tau in (1, 2, 3):
        [center] = settling_point(GAME, lag_share(0.5, tau))
        yield f"{tau} | {0.5**tau} | {center:.3f} | {1000 * (RISK(center) - 1 / 3):.2f}"
    errors = settling_point(GAME, lag_share(0.5, [1, 2, 3]))[:, 0] - 1 / 3
    yield "above the best weight by {:.3f}, {:.3f} and {:.3f}".format(*errors)
    late = by_earlier_coins(restart=False)
    yield f"a mean of {late[1]:.1f}, the one before gives {late[2]:.2f}"
    yield f"before that {0.4 / 16}"


def by_earlier_coins(restart):
    """The mean estimate at the center 0.4, with the coin of 0, 1, 2, ... epochs ago."""
    held = {"leader_step": 0, "start": 0.4, "follower_start": 0.4}
    run = learn(epochs=500, runs=200, restart=restart, **held)
    u, seen = (run.theta[..., 0] - 0.4) / 0.1, run.decision_maker_loss
    return np.array([np.mean((seen - seen.mean()) * np.roll(u, j, 1)) / 0.1 for j in range(8)])


def test_earlier_coins_recover_the_true_slope_unless_applicants_restart():
    late = by_earlier_coins(restart=False)
    assert late[:4] == approx([0, 0.1, 0.05, 0.025], abs=0.002)
    assert late.sum() == approx(0.2, abs=0.005)
    assert by_earlier_coins(restart=True)[1:] == approx(0, abs=0.002)


def test_waiting_makes_the_lag_small_beside_the_probe():
    run = learn(epochs=200, tau=10, leader_step=0, start=0.4, follower_start=0.4)
    assert run.lag.mean() / 0.1 == approx(0.001, rel=0.1)


def test_a_lender_who_reads_before_waiting_settles_at_the_stable_weight():
    code = compile(QUESTIONS["early_reading"].code.replace("1000", "20"), "bug", "exec")
    names = {"rng": np.random.default_rng(0), "center": 0.2, "mu": 0, "delta": 0.3, "eta": 0.003}
    names["loss"] = lambda mu, theta: (theta - 1) ** 2 / 2 + mu * theta
    centers = [exec(code, names) or names["center"] for _ in range(10_000)]
    assert np.mean(centers[2000:]) == approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("change", "end"),
    [({}, 0.4), ({"probe": 0.025}, 0.4), ({"start": 1 / 3}, 0.4), ({"tau": 2}, 0.36)]
    + [({"tau": 20}, 0.33)],
)
def test_only_a_longer_epoch_moves_the_analysts_answer(change, end):
    story = {"epochs": 2000, "probe": 0.25, "radius": 2, "runs": 64}
    assert learn(**story | change).settled == approx(end, abs=0.005)


def test_the_lag_obeys_its_recursion_and_its_bound():
    run = learn(epochs=200, tau=2)
    jumps = np.abs(np.diff(run.theta[..., 0]))
    assert (run.lag[:, 1:] <= 0.25 * (run.lag[:, :-1] + jumps) + 1e-12).all()
    held = learn(epochs=200, tau=2, leader_step=0)
    assert 0 < held.lag.max() <= 2 * 0.25 / 0.75 * 0.1


def test_descent_contracts_on_a_nonconvex_loss_with_no_flat_spots():
    """x² + 3 sin²x meets the Polyak-Łojasiewicz condition."""
    x = start = np.linspace(0.01, 10, 500)
    shares = []
    for _ in range(3):
        for _ in range(20):
            x = x - 0.05 * (2 * x + 3 * np.sin(2 * x))
        shares.append(np.abs(x / start).max())
    assert shares[0] < 1 and shares[1] < shares[0] ** 2 and shares[2] < shares[0] ** 3


@pytest.mark.parametrize("delta", [0.3, 0.01])
def test_the_warm_lag_follows_the_probe_and_the_restarted_lag_does_not(delta):
    held = {"epochs": 300, "leader_step": 0, "start": 0.5, "probe": delta}
    assert learn(follower_start=0.5, **held).lag.mean() == approx(delta / 2, rel=0.05)
    assert learn(restart=True, **held).lag.mean() == approx(1 / 4, rel=0.05)


@pytest.mark.parametrize("read", ["last", "mean"])
def test_the_mean_estimate_at_the_optimum_points_away_from_it(read):
    held = {"leader_step": 0, "start": 1 / 3, "follower_start": 1 / 3, "probe": 0.001}
    run = learn(epochs=300, runs=200, tau=2, read=read, **held)
    estimates = (run.decision_maker_loss - 1 / 3) * (run.theta - run.center)[..., 0] / 0.001**2
    rho = lag_share(0.5, 2, read)
    assert estimates.mean() == approx(-rho / 3, abs=0.002)
    assert expected_estimate(GAME, 1 / 3, rho) == approx((3 - rho) / 3 - 1)


def test_the_resting_point_of_a_skewed_response_matches_a_simulation():
    c, J = np.ones(2), np.array([[1, 0.9], [0, 0.5]])

    class Skewed(Game):
        dimension = 2

        def decision_maker_loss(self, mu, theta):
            return ((theta - c) ** 2 / 2 + mu * theta).sum(axis=-1)

        def agent_loss(self, mu, theta):
            return ((mu - theta @ J.T) ** 2 / 2).sum(axis=-1)

        def decision_maker_gradient(self, mu, theta):
            return theta - c + mu

        def agent_gradient(self, mu, theta):
            return mu - theta @ J.T

    settings = {"tau": 1, "follower_step": 0.5, "leader_step": 0.2, "probe": 0.1, "radius": 1}
    run = two_timescale(
        Skewed(), "decision_maker", epochs=1500, baseline=True, runs=32, rng=0, **settings
    )
    assert run.settled == approx(ANSWERS["resting_point"](c, J, 0.5), abs=0.01)


def test_the_simulated_ends_match_both_formulas():
    rho = explore.SHARES
    assert explore.mean_centers(False)[:, -1] == approx(1 / (3 - rho), abs=0.01)
    assert explore.mean_centers(True)[:, -1] == approx(1 / (3 - 2 * rho), abs=0.01)


def test_only_growing_epochs_read_at_the_end_stop_the_regret():
    def lately(counted):
        paths = [explore.regrets(name)[counted] for name in explore.SCHEDULES]
        return [(path[-1] - path[2499]) / 2500 for path in paths]

    constant, last, mean = lately("Centers only")
    assert constant == approx(0.0066, abs=1e-4)
    assert last < 1e-7 and mean == approx(1.5 * (1 / (3 - 1 / 13) - 1 / 3) ** 2, rel=0.3)
    assert np.argmax(lately("Plays, probes included")) == 0
    assert min(lately("Plays, probes included")) == approx(0.015, rel=0.01)


def test_logarithmic_epochs_read_at_the_mean_cost_t_over_log_squared():
    tau = np.array([30, 60, 120])  # log₂T
    error = settling_point(GAME, lag_share(0.5, tau, "mean"))[:, 0] - 1 / 3
    assert 1.5 * error**2 * tau**2 == approx(1 / 54, rel=0.03)


def test_the_epoch_mean_needs_epochs_that_grow_like_a_power():
    d, T = 4, np.array([10**4, 10**8])
    tau = np.round(np.sqrt(d) * T**0.25).astype(int)
    assert lag_share(0.5, tau, "mean") == approx(d**-0.5 * T**-0.25, rel=1e-3)


def test_an_eighth_power_keeps_the_examples_bias_within_the_rate():
    T = np.array([10.0**16, 10.0**32])
    error = (
        settling_point(GAME, lag_share(0.5, np.round(T**0.125).astype(int), "mean"))[:, 0] - 1 / 3
    )
    assert T * 1.5 * error**2 / T**0.75 == approx(1 / 54, rel=0.01)


def test_haste_biases_the_lender_against_a_cost_but_not_against_a_budget():
    hasty = {"epochs": 1000, "tau": 1, "follower_step": 0.5, "leader_step": 0.2, "probe": 0.05}
    hasty |= {"radius": 2, "start": [0.3, 0.3], "baseline": True, "runs": 16, "rng": 0}
    budget, cost = (
        two_timescale(LinearGame([1, 0], 0, agents), "decision_maker", **hasty)
        for agents in (Budget(2), QuadraticCost(1))
    )
    assert budget.settled == approx(budget.target.theta, abs=0.005)
    assert cost.target.theta[0] + 0.02 < cost.settled[0] < cost.game.nash().theta[0] - 0.02
    assert np.ptp(Budget(2).best_response([[0.01], [-0.01]])) == approx(4)


@pytest.mark.parametrize("clip", [(2, None), (None, 100)])
def test_the_search_for_an_epoch_must_start_at_one_and_go_far(clip):
    def answer(*inputs):
        return np.clip(ANSWERS["shortest_epoch"](*inputs), *clip)

    assert check(rounds(shortest_epoch.exercise, ["0"]), answer).outcome == "wrong"


@pytest.mark.parametrize(("direction", "mistake"), [(-1, "steps_away"), (0, "never_move")])
def test_stepping_away_is_told_from_standing_still(direction, mistake):
    def answer(plays, k, step, *rest):
        return ANSWERS["lag_path"](plays, k, direction * step, *rest)

    assert check(rounds(lag_path.exercise, ["0"]), answer).mistake == mistake


def test_a_lag_formula_for_positive_weights_only_fails():
    def answer(plays, *inputs):
        return ANSWERS["lag_path"](np.abs(plays), *inputs)

    assert check(rounds(lag_path.exercise, ["0"]), answer).outcome == "wrong"


def test_no_version_of_the_wait_hangs_on_rounding():
    for seed in range(200):
        question = version(QUESTIONS["days_to_wait"], str(seed))
        step, seen = np.array(numbers_in(question.prompt)) / 100
        before, after = lag_share(step, [question.answer - 1, question.answer])
        assert 1.03 * after < 1 - seen < before / 1.03


def test_the_problem_on_the_sticky_coin():
    u = np.cumprod(np.random.default_rng(0).choice([1, -1], 200_000, p=[0.9, 0.1]))
    padding = np.convolve(u, 0.5 ** np.arange(1, 40))[: len(u)]
    assert np.mean(padding * u) == approx(5 / 6, abs=0.005)
    assert settling_point(GAME, 1 / 6) == approx(6 / 17)


def test_the_problem_on_two_kinds_of_seller():
    game = QuadraticGame(6, 3)
    ends = settling_point(game, 2 / 3 * 0.8 ** np.array([1, 5, 6]))
    best = game.equilibrium("decision_maker")
    assert ends[0] == approx(10 / 9) and ends[2] < 1.1 * best.theta < ends[1]
    extra = game.decision_maker_stackelberg_risk(ends[0]) - best.decision_maker_risk
    assert extra == approx(0.226, abs=5e-4)


def test_the_problem_on_doubling_the_wait():
    ends = settling_point(GAME, lag_share(0.01, [1, 2, 242, 243]))[:, 0]
    assert ends[:2] == approx([0.4975, 0.4951], abs=5e-5)
    assert RISK(ends[1]) - 1 / 3 == approx(0.039, abs=5e-4)
    assert ends[3] < 1 / 3 + 0.01 < ends[2]
