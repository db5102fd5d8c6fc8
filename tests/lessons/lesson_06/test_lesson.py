"""The numbers and claims in lesson 6's prose."""

import numpy as np
import pytest
from pytest import approx

from stratkit.checker.judging import VISIBLE_SEED, AnswerKey, check
from stratkit.exercises.lesson_06 import downhill_end, estimate_gradient, one_point_centers
from stratkit.exercises.lesson_06.questions import QUESTIONS
from stratkit.explore import lesson_06 as explore
from stratkit.leadership import (
    Ball,
    Budget,
    LinearGame,
    QuadraticGame,
    one_point_estimate,
    random_directions,
    sample_estimates,
    two_timescale,
)
from tests.lessons.notebooks import outcome_after_edit, worked_answers

GAME = QuadraticGame(c=1, k=1)
RISK = GAME.decision_maker_stackelberg_risk
ANSWERS = worked_answers("06-learning-to-lead")
SETTINGS = "90 140 10 30 150 250 0.1 0.01 0.2 0.25 0.3 0.4 0.6 0.8 2.5 12 300 500 10,000"
FROM_BING = "18"
GIVEN = f"{SETTINGS} {FROM_BING}"


def claims():
    window = np.linspace(-0.4, 0.6, 1000)
    rate = (np.abs(window + 1e-6).mean() - np.abs(window).mean()) / 1e-6
    yield f"rises at the rate $0.6-0.4={rate:.1f}$"
    yield from claims_on_the_estimate()
    yield from claims_on_the_bill()
    yield from claims_on_the_variance()
    yield f"end near {explore.agents_path(3)[-1]:.1f}"
    yield f"Still near {explore.agents_path(3, 3000)[-1]:.1f}"
    x = np.linspace(-3, 3, 601)
    heights = x**3 - 12 * x
    yield f"the height is ${heights.min():g}$"
    yield f"a height of {heights[0]:g}. It stays {heights[0] - heights.min():g} too high"
    yield f"$20+20={min(100 / x + 4 * x for x in range(1, 20)):g}$, against {100 / 4 + 16:g}"


def claims_on_the_estimate():
    u = np.array([[1.0], [-1.0]])
    heads, tails = seen = RISK(0.5 + 0.1 * u)
    yield f"Heads | +1 | 0.6 | {heads:.2f}"
    yield f"Tails | −1 | 0.4 | {tails:.2f}"
    yield f"0.1/0.2={(heads - tails) / 0.2:.1f}"
    yield f"{GAME.decision_maker_loss([0], [0.5]):g} + {0.5**2:g} = {RISK(0.5):g}"
    yield rf"written as ${seen.mean():g}\pm{seen.std():g}$"
    for delta in (0.1, 0.01):
        g = one_point_estimate(RISK(0.5 + delta * u), u, delta).ravel()
        yield f"{delta} | {g[0]:.1f} | −{-g[1]:.1f} | {g.mean():.1f} | {g.std():.1f}"
    g = one_point_estimate(seen, u, 0.1).ravel()
    yield f"n={g.std() / 0.1:.0f}^2$, or {g.var() / 0.1**2:,.0f} quarters"
    yield str(100 * 3**2)
    quiet = one_point_estimate(seen - 0.375, u, 0.1).ravel()
    yield from (f"{{0.1}}={each:.2f}" for each in quiet)
    yield f"to {quiet.std():.2f}"
    needles = np.vstack([np.eye(2), -np.eye(2)])
    losses = 0.1 * needles @ explore.UPHILL
    yield from (f"| {loss:g} |".replace("-", "−") for loss in losses)
    yield r"({:g},\ {:g})".format(*(losses[:, None] * needles / 0.1).mean(axis=0))
    for estimate, move in zip(g, -0.01 * g, strict=True):
        yield f"{estimate:.1f} | {move:+.3f} | {0.5 + move:.3f}".replace("-", "−")
    yield rf"{-0.01 * g.mean():g}\pm{0.01 * g.std():g}"
    yield rf"0.01\times3.9={0.01 * g.std():g}"
    yield r"({:g},\ {:g})".format(*Ball(2).project(np.array([3.0, 4.0])))
    yield from (f"{loss:g}-{1 / 3:.3f}={loss - RISK(1 / 3):.3f}" for loss in seen)


def claims_on_the_bill():
    for r in (0.3, 0.5):
        squares = (r + np.array([0.1, -0.1])) ** 2
        yield " | ".join([str(r), *(f"{x:.2f}" for x in (r**2, *squares, squares.mean()))])
    yield f"to {0.3 - 0.01:g}, so the square falls from 0.09 to {0.29**2:g}"
    yield f"by about {0.09 - 0.29**2:.3f}"
    yield f"0.01/{2 * 0.01}={np.abs(explore.kicked_centers(0.01, 10)[750:]).mean():.1f}"
    for step, delta in (("0.001", 0.1), ("0.001", 0.01), ("0.00001", 0.01)):
        costs = 1 / float(step), 10_000 * float(step) / delta**2, 10_000 * delta
        yield " | ".join([step, str(delta), *(f"{cost:,.0f}" for cost in costs)])
    step, delta = 1 / 500, 500 / 10_000
    yield f"{step}/{delta}^2={10_000 * step / delta**2:,.0f}"
    yield f"A={10_000**0.75:,.0f}"
    yield f"takes {0.5 ** (1 / (0.75 - 1)):.0f} times as many"


def claims_on_the_variance():
    curve = (RISK(1 / 3 + 0.1) - RISK(1 / 3)) / 0.1**2
    yield f"costs ${curve:g}"
    variance = RISK(1 / 3) ** 2 / (4 * curve)  # times η/δ²
    yield f"adds {(0.01 * RISK(1 / 3) / 0.1) ** 2:.5f}"
    yield f"that is, at {variance * 0.01 / 0.1**2:.4f}"
    yield rf"{{\eta}}{{{1 / variance:.0f}"
    yield rf"\eta/({1 / (curve * variance):.0f}"
    jitter = curve * variance * 4 * 0.3  # the steps add up to 4η₀T^(1/4)
    yield f"T^{{3/4}}}}{{{1 / jitter:.0f}}}"
    yield f"{curve / jitter:.0f}$, which takes about {(curve / jitter) ** 4 / 1e6:.0f} million"


def test_the_buggy_baseline_halves_the_estimate():
    names = {"rng": np.random.default_rng(0), "center": 0.5, "delta": 0.1, "previous": 0.375}
    names["loss"], code = RISK, compile(QUESTIONS["baseline_bug"].code, "bug", "exec")
    estimates = [exec(code, names) or names["g"] for _ in range(2000)]
    assert np.mean(estimates) == approx(0.25, abs=0.02)


def test_regret_seems_to_grow_like_a_square_root_but_the_jitter_grows_faster():
    runs = {T: explore.quadratic_run(T) for T in (250, 1000, 4000, 16000)}
    regrets = np.array([run.regret[:, -1].mean() for run in runs.values()])
    assert regrets[1:] / regrets[:-1] == approx(2, abs=0.1)
    for T in (4000, 16000):  # in the second half, the travel is over
        jitter = runs[T].center_regret.mean(axis=0)
        assert jitter[-1] - jitter[T // 2] == approx((1 - 2**-0.25) * T**0.75 / 30, rel=0.25)


@pytest.mark.parametrize("size", [lambda delta: 1e-6, lambda delta: delta])
@pytest.mark.parametrize("back", [0, 1])
def test_finite_differences_are_refused(size, back):
    def answer(loss, center, delta, draws, rng):
        nudges = size(delta) * np.eye(len(center))
        return (loss(center + nudges) - loss(center - back * nudges)) / ((1 + back) * size(delta))

    assert check([AnswerKey(estimate_gradient.exercise)], answer).mistake == "finite_differences"


@pytest.mark.parametrize("peak", [-0.75, -0.95, -1.05, -1.25])
def test_a_misplaced_peak_is_refused(peak):
    def answer(b, budget, start):
        return ANSWERS["downhill_end"](b, budget, start - 1 - peak)

    assert (
        check([AnswerKey(downhill_end.exercise)], answer, watch=False).mistake == "peak_elsewhere"
    )


def test_the_estimate_is_the_gradient_of_the_average_over_a_ball():
    """For x³ in three dimensions, that average is x³ + 3xδ²/5."""
    mean = sample_estimates(lambda x: x[:, 0] ** 3, np.zeros(3), 1.0, 100_000, rng=0).mean(axis=0)
    assert mean == approx([3 / 5, 0, 0], abs=0.015)


def test_the_best_probe_is_wide_unless_there_is_a_baseline():
    best = [explore.PROBES[np.hypot(*explore.errors(b)).argmin()] for b in (False, True)]
    assert best == [0.5, 0.02]
    assert explore.errors(False)[1][0] == approx(1.3, abs=0.05)
    assert explore.slope() == approx(-0.17, abs=0.005)


def test_the_tuned_bound_has_the_stated_value_and_holds_for_a_kinked_risk():
    d, T, K, M, W = 2, 2000, 1, 2, 2  # f = ‖θ − target‖ on the unit ball
    eta, delta = ANSWERS["tune_bound"](d, T, K, M, W)
    bound = W**2 / (2 * eta) + eta * T * (d * M / delta) ** 2 / 2 + 2 * K * delta * T
    assert bound == approx(np.sqrt(8 * K * M * W * d) * T**0.75)
    center, target, regret = np.zeros((16, d)), np.array([0.5, 0]), 0
    for u in random_directions((T, 16, d), 0):
        seen = np.linalg.norm(center + delta * u - target, axis=1)
        center -= eta * one_point_estimate(seen, u, delta)
        center /= np.maximum(1, np.linalg.norm(center, axis=1, keepdims=True))
        regret += seen.mean()
    assert K * delta * T <= regret <= bound


def test_the_mean_action_of_fast_agents_tends_to_their_best_response():
    game = LinearGame([1, 0], 0, Budget(2))
    fixed = {"epochs": 1, "leader_step": 0, "follower_step": 1, "probe": 0.1, "start": [0.5, 0.5]}
    lags = [
        two_timescale(game, "decision_maker", tau=tau, read="mean", rng=0, **fixed).lag[0, 0]
        for tau in (10, 100, 1000)
    ]
    assert lags[0] > 5 * lags[1] > 25 * lags[2]


@pytest.mark.parametrize("name", explore.GAMES)
def test_each_order_nears_its_equilibrium_and_neither_prefers_a_proactive_lender(name):
    ends = np.array([explore.block_losses(name, who)[:, -1] for who in explore.ORDERS])
    targets = [explore.play(name, who).target for who in explore.ORDERS]
    levels = np.array([[t.decision_maker_risk, t.agent_risk] for t in targets])
    if name.endswith("budget 1"):
        assert levels[0] == approx(levels[1]) and ends == approx(levels, rel=0.07)
    else:
        assert (ends[1] < ends[0]).all()
        assert (np.abs(ends - levels) < (levels[0] - levels[1]) / 3).all()


def test_real_play_closes_in_on_the_ideal_path():
    ideal = explore.agents_path(explore.FOREVER)
    apart = [np.abs(explore.agents_path(tau) - ideal).max() for tau in (3, 10, 30, 100, 300)]
    assert (np.diff(apart) < 0).all() and apart[-1] < 1e-9
    assert ideal[-1] == approx(1, abs=0.05)
    assert explore.agents_path(15)[-1] < 1.1 < explore.agents_path(9)[-1]


def test_slow_agents_are_scored_on_their_stackelberg_risk():
    settings = {"epochs": 20, "leader_step": 0.1, "follower_step": 0.1, "probe": 0.1, "rng": 0}
    run = two_timescale(explore.LINE, "agents", tau=300, start=0.3, **settings)
    assert run.agent_loss == approx(explore.LINE.agents_stackelberg_risk(run.mu))


def test_agents_who_start_beyond_the_ridge_are_lost():
    assert ANSWERS["downhill_end"](1, 2, -1.01) == approx((-2, 0.9))
    settings = {"epochs": 1000, "tau": 100, "follower_step": 0.1, "leader_step": 0.3, "probe": 0.1}
    ends = [
        two_timescale(explore.LINE, "agents", start=s, baseline=True, runs=8, rng=0, **settings)
        for s in (0.5, -1.5)
    ]
    assert [run.settled[0] for run in ends] == approx([1, -1.9], abs=0.05)


def test_a_center_updated_in_place_is_diagnosed():
    def in_place(loss, center, probes, delta, eta0, radius):
        path = [center]
        for t, u in enumerate(probes, start=1):
            center -= eta0 * t**-0.75 * len(u) / delta * loss(center + delta * u) * u
            center = center / max(1, np.linalg.norm(center) / radius)
            path.append(center)
        return np.array(path)

    assert (
        check([AnswerKey(one_point_centers.exercise, VISIBLE_SEED, False)], in_place).mistake
        == "updated_in_place"
    )


@pytest.mark.parametrize("seed", [VISIBLE_SEED, "autograde", *"0123"])
def test_regret_against_a_shift_beyond_the_budget_is_refused(seed):
    def against_one(b, budget, start):
        end, _ = ANSWERS["downhill_end"](b, budget, start)
        return end, downhill_end.regret(b, 1, end)

    assert (
        check([AnswerKey(downhill_end.exercise, seed)], against_one, watch=False).outcome == "wrong"
    )


def test_the_classroom_game():
    u = np.array([[1.0], [-1.0]])
    seen = 10 + (u[:, 0] - 3) ** 2
    assert one_point_estimate(seen, u, 1).ravel() == approx([14, -26])
    assert one_point_estimate(seen - 19, u, 1).ravel() == approx([-5, -7])


@pytest.mark.parametrize(("step", "scatter"), [(0.005, 5), (0.005, 10), (0.02, 5), (0.02, 10)])
def test_kicked_centers_hover_where_the_rule_says(step, scatter):
    extra_loss = np.abs(explore.kicked_centers(step, scatter)[750:]).mean()
    assert extra_loss == approx(step * scatter**2 / 2, rel=0.08)


@pytest.mark.parametrize(("step", "delta"), [(0.001, 0.1), (0.0005, 0.05)])
def test_the_real_method_has_the_derived_variance(step, delta):
    centers = np.full((1000, 1), 1 / 3)
    for u in random_directions((1500, 1000, 1), rng=1):
        centers = centers - step * one_point_estimate(RISK(centers + delta * u), u, delta)
    assert centers.var() == approx(step / (54 * delta**2), rel=0.2)


@pytest.mark.parametrize(("d", "T"), [(1, 10**4), (9, 10**6)])
def test_no_settings_hold_all_three_costs_below_the_allowance(d, T):
    step, delta = np.meshgrid(np.geomspace(1e-7, 1, 600), np.geomspace(1e-3, 1, 600))
    worst = np.max([1 / step, T * step * d**2 / delta**2, T * delta], axis=0)
    assert 1 - 1e-9 <= worst.min() / (np.sqrt(d) * T**0.75) < 1.02


def test_the_problem_on_the_best_probe():
    delta = np.linspace(0.1, 1, 901)
    bias = ((2 + delta) ** 3 - (2 - delta) ** 3) / (2 * delta) - 12
    error = bias**2 + 1 / (32 * delta**2)
    assert (delta[error.argmin()], error.min()) == approx((0.5, 3 / 16))


def test_the_problem_on_smooth_risks():
    def costs(step, delta):
        return 1 / step, 1e6 * step / delta**2, 1e6 * delta**2

    assert costs(1e-4, 0.1) == approx([1e4] * 3)
    assert sum(costs(1e6**-0.75, 1e6**-0.25)) == approx(64_000, rel=0.005)


def test_the_problem_on_the_seasons():
    def mean_estimate(center, delta, u, season):
        return np.mean((1 + (center + delta * u - 2) ** 2 + season) * u / delta)

    u, season = np.array([1, -1, 1, -1]), np.array([-0.3, 0.3, -0.3, 0.3])
    rows = [(3, 0.1), (3.5, 0.1), (17, 0.01)]
    assert [mean_estimate(*row, u, season) for row in rows] == approx([-1, 0, 0], abs=1e-9)
    assert mean_estimate(3, 0.1, np.array([1, 1, -1, -1]), season) == approx(2)


def test_more_epochs_leave_hasty_agents_near_the_same_wrong_shift_on_any_seed():
    settings = {"leader_step": 0.35, "follower_step": 0.1, "probe": 0.1, "baseline": True}
    run = two_timescale(
        explore.LINE, "agents", epochs=3000, tau=3, start=0.3, runs=20, rng=1, **settings
    )
    assert run.center[:, -1, 0] == approx(1.5, abs=0.1)


def test_hasty_readings_err_in_both_directions_but_bias_the_slope_in_one():
    settings = {"leader_step": 0, "follower_step": 0.1, "probe": 0.1, "start": 1.5, "rng": 1}
    run = two_timescale(explore.LINE, "agents", epochs=1000, tau=3, **settings)
    errors = (run.agent_loss - explore.LINE.agents_stackelberg_risk(run.mu))[0, 100:]
    u = np.sign(run.mu[0, 100:, 0] - 1.5)
    assert errors[u > 0].max() < 0 < errors[u < 0].min()


def test_needles_drawn_from_a_cube_are_refused():
    edit = "rng.standard_normal((draws, d))", "rng.uniform(-1, 1, (draws, d))"
    assert outcome_after_edit("06-learning-to-lead", "estimate_gradient", *edit) == "wrong"
