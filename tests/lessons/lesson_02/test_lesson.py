"""The numbers and claims in lesson 2's prose."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize, minimize_scalar

from stratkit.checker.judging import VISIBLE_SEED, check, rounds
from stratkit.exercises.catalog import exercises_of, questions_of
from stratkit.explore import lesson_02 as explore
from stratkit.explore.lesson_02 import APPLICANTS_LOSSES as R
from stratkit.explore.lesson_02 import AUDIT_COSTS, MOTIVES, lenders_losses, losses_by_cost, path
from stratkit.leadership import DivergenceError, QuadraticGame
from stratkit.leadership.speeds import learn_by_trial
from stratkit.leadership.tables import nash_cells, stackelberg_cell
from tests.lessons.notebooks import worked_answers

LESSON = "02-stackelberg-leadership"
GAME = QuadraticGame(c=1, k=1)

# Settings, tempting wrong answers, Lesson 1's thresholds, and figures from the airport story.
GIVEN = "90 150 250 0.302 0.75 0.4 0.6 0.2 0.1 0.25 0.05 0.01 32 12 0.12 0.08 27 47 120 10 19"


def three_outcomes():
    """Rows of θ, μ, L and the reward loss at Nash and under each leader, from a fine table."""
    grid = np.linspace(0, 1, 301)
    theta, mu = np.broadcast_arrays(grid[:, None], grid[None, :])
    L, reward = (theta - 1) ** 2 / 2 + mu * theta, MOTIVES["Reward seekers"][0](mu, theta)
    led = [stackelberg_cell(L, reward, leader) for leader in ("decision_maker", "agents")]
    assert (150, 150) in nash_cells(L, reward)
    return [[each[cell] for each in (theta, mu, L, reward)] for cell in [(150, 150), *led]]


def one_round_of_trials():
    yield f"(0.5-0.6)={0.5 - 0.25 * (0.5 - 0.6):g}"
    mu, readings = 0.5, []
    for theta in (0.6, 0.4):
        for _ in range(explore.WAIT):
            mu -= 0.25 * (mu - theta)
        readings.append(GAME.decision_maker_loss(mu, theta))
    slope = (readings[0] - readings[1]) / 0.2
    yield rf"({readings[0]:.3f}-{readings[1]:.3f})/0.2\approx{slope:.2f}"
    yield f"So {slope:.2f} is an estimate"
    yield f"approx{0.5 - 0.2 * slope:.2f}$"


def claims():
    yield f"theta={explore.HIDDEN.nash().theta[0]:.2f}$, the analyst"
    start, early, late = GAME.decision_maker_loss(
        *np.array([[0.5, 0.5, 0.4], [0.5, 0.4, 0.4]])[..., None]
    )
    yield f"\\mu={GAME.nash().mu[0]:g}$, and the lender loses {start:.3f}"
    yield f"from {start:.3f} up to {early:.3f}, and then down to {late:.3f}"
    yield f"it costs {early - start:.3f}"
    yield f"times0.4={early - late:.2f}$"
    yield f"SR_L(0.4)={GAME.decision_maker_stackelberg_risk(0.4):.3f}"
    answer = GAME.decision_maker_best_response(0.2)[0]
    yield f"a weight of $1-0.2={answer:g}$"
    yield f"tfrac12(0.2-0.8)^2={GAME.agents_stackelberg_risk(0.2):.2f}"
    reward = MOTIVES["Reward seekers"][0]
    yield f"times0.5={reward(0.5, 0.5):.3f}"
    yield f"times0.6={reward(0.6, 1 - 0.6):.2f}"
    yield f"× 0.4 = {reward(0.4, 1 - 0.4):.2f}".replace("-", "−")
    yield from one_round_of_trials()
    best = GAME.equilibrium("decision_maker").decision_maker_risk
    yield f"{start:.3f}-{best:.4f}={start - best:.4f}"
    yield f"{start:.3f}-{late:.3f}={start - late:.3f}"
    yield f"which is {(start - late) / (start - best):.0%} of the whole"
    nash, lender_led, agent_led = outcomes = three_outcomes()
    for *_, L, reward in outcomes:
        yield f"| {L:.3f} | {reward:.3f} |".replace("-", "−")
    yield f"rises from {lender_led[2]:.3f} to {nash[2]:.3f}"
    yield f"falls to {agent_led[2]:.3f}"
    chances = np.arange(101) / 100
    mixes = np.column_stack([1 - chances, chances])
    L = mixes @ lenders_losses(3)
    led = stackelberg_cell(L, (mixes @ R).round(9), "decision_maker")
    yield f"from $r={chances[led[0]]:g}$ up. A leading lender commits to just that chance"
    yield f"and loses {L[led]:g}, where auditing everyone lost {L[-1, 0]:g}"
    ((audits, pads),) = nash_cells(
        *((mixes @ T @ mixes.T).round(9) for T in (lenders_losses(1), R))
    )
    assert chances[pads] == 0.5
    yield f"audits with a chance of {chances[audits]:g} and the applicants pad half"
    wait = worked_answers(LESSON)["wait_needed"]
    yield f"The waits are {wait(1, 0.25, 0.9)} and {wait(1, 0.05, 0.9)} steps"


def test_the_desk_is_beaten_only_against_the_analysts_advice():
    thetas = np.array(explore.analysts_desk.controls[0].positions)[:, None]
    winners = thetas[explore.HIDDEN.decision_maker_stackelberg_risk(thetas) < explore.TO_BEAT]
    advice = explore.HIDDEN.decision_maker_best_response(explore.HIDDEN.k * winners)
    assert len(winners) >= 5 and (advice > winners + 0.1).all()


@pytest.mark.parametrize(
    ("cost", "nash", "lender_led", "agent_led"),
    [(3, [(0, 1)], (1, 0), (0, 1)), (1, [], (1, 0), (0, 0)), (4.2, [(0, 1)], (0, 1), (0, 1))],
)
def test_the_audit_game(cost, nash, lender_led, agent_led):
    L = lenders_losses(cost)
    assert nash_cells(L, R) == nash
    assert stackelberg_cell(L, R, "decision_maker") == lender_led
    assert stackelberg_cell(L, R, "agents") == agent_led


def test_the_lenders_loss_against_the_cost_of_an_audit():
    nash, lender_led, agent_led = losses_by_cost()
    cheap = AUDIT_COSTS < 2
    assert nash == approx(np.where(cheap, np.nan, 5), nan_ok=True)
    assert lender_led == approx(np.minimum(1 + AUDIT_COSTS, 5))
    assert agent_led == approx(np.where(cheap, 1, 5))


def by_minimize(c, k):
    mu = minimize(lambda m: m[0] ** 2 / 2 - k * m[0] * (c - m[0]), [0]).x
    return c - mu, mu


def by_table(c, k):
    grid = np.linspace(0, c, 201)
    theta, mu = grid[:, None], grid[None, :]
    tables = (theta - c) ** 2 / 2 + mu * theta, mu**2 / 2 - k * theta * mu
    return grid[list(stackelberg_cell(*tables, "agents"))]


@pytest.mark.parametrize("answer", [by_minimize, by_table])
def test_numerical_routes_to_the_reward_outcome_pass(answer):
    exercise = exercises_of(LESSON)["reward_outcome"]
    assert check(rounds(exercise, [VISIBLE_SEED, *"01234"]), answer).outcome == "correct"


def test_leading_is_never_worse_than_nash():
    rng = np.random.default_rng(0)
    gains = [
        L[cell] - L[stackelberg_cell(L, R, "decision_maker")]
        for L, R in rng.normal(size=(200, 2, 3, 4))
        for cell in nash_cells(L, R)
    ]
    assert min(gains) == 0 < max(gains)


@pytest.mark.parametrize("k", [0.01, 0.5, 1, 4])
def test_a_leader_holds_the_weight_below_the_refit_and_leading_agents_hold_back(k):
    game = QuadraticGame(c=2, k=k)
    led, nash = game.equilibrium("decision_maker"), game.nash()
    assert game.decision_maker_best_response(led.mu) > led.theta
    assert 0 < nash.decision_maker_risk - led.decision_maker_risk < 2 * k**2
    theta, mu = np.ravel(by_minimize(2, k))
    assert (theta, mu) == approx((2 * (1 + k) / (1 + 2 * k), 2 * k / (1 + 2 * k)), abs=1e-5)
    assert mu < nash.mu


def test_the_patient_lender_with_a_gradient_ends_at_nash():
    names = {}
    exec(questions_of(LESSON)["find_the_bug"].code, names)
    assert names["theta"] == approx(GAME.nash().theta[0])


@pytest.mark.parametrize("motive", MOTIVES)
def test_the_slower_player_leads(motive):
    ends = {speed: np.array(path(speed, motive))[:, -1] for speed in range(-5, 6)}
    assert ends[0] == approx([1 / 2, 1 / 2], abs=1e-4)
    assert ends[5] == approx([1 / 3, 1 / 3], abs=1e-4)
    assert ends[-5] == approx(MOTIVES[motive][1], abs=1e-4)
    assert 1 / 3 < ends[2][0] < ends[1][0] < 1 / 2


def test_both_waits_cover_three_quarters_of_the_response():
    wait = worked_answers(LESSON)["wait_needed"]
    waits = [wait(1, step, 0.9) for step in (0.25, 0.05)]
    assert 1 - np.power([0.75, 0.95], waits) == approx(0.75, abs=0.02)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="L and R"):
        nash_cells([[1, 2]], [[1], [2]])
    with pytest.raises(ValueError, match="leader"):
        stackelberg_cell([[1]], [[1]], "bank")
    with pytest.raises(DivergenceError, match="fast_step"):
        learn_by_trial(lambda t, m: t * m, lambda t, m: m - t, tau=5, fast_step=3)


def test_the_stackelberg_risk_as_the_slow_loss_is_diagnosed():
    def wait_needed(k, fast_step, share):
        def risk(theta, mu=None):
            return (theta - 1) ** 2 / 2 + k * theta**2

        nash, best = risk(1 / (1 + k)), risk(1 / (1 + 2 * k))
        for tau in range(1, 50):
            last = learn_by_trial(risk, lambda t, m: m - k * t, tau, fast_step=fast_step).slow[-1]
            if nash - risk(last) >= share * (nash - best):
                return tau

    verdict = check(rounds(exercises_of(LESSON)["wait_needed"], [VISIBLE_SEED]), wait_needed)
    assert "SR_L as `slow_loss`" in verdict.diagnosis


@pytest.mark.parametrize(("c", "habit", "k"), [(1, 0, 1), (5, 2, 0.3), (3, 1, -0.25)])
def test_the_problem_on_the_gain_from_leading(c, habit, k):
    def risk(theta):
        return (theta - c) ** 2 / 2 + (habit + k * theta) * theta

    nash, led = (c - habit) / (1 + k), minimize_scalar(risk)
    assert nash == approx(c - (habit + k * nash))
    assert led.x == approx((c - habit) / (1 + 2 * k)) and (led.x > nash) == (k < 0)
    assert risk(nash) - led.fun == approx((c - habit) ** 2 * k**2 / 2 / (1 + 2 * k) / (1 + k) ** 2)


def test_the_problem_on_fare_inspections():
    grid = np.arange(241) / 240
    r, e = np.broadcast_arrays(grid[:, None], grid[None, :])
    L, R = e * (1 - r) + 2 * r**2, e**2 / 2 - e * (1 - 2 * r)
    nash = 40, 160
    assert nash in nash_cells(L, R)
    assert (r[nash], e[nash], L[nash], R[nash]) == approx((1 / 6, 2 / 3, 11 / 18, -2 / 9))
    for leader, outcome in {
        "decision_maker": (3 / 8, 1 / 4, 7 / 16, -1 / 32),
        "agents": (1 / 8, 1 / 2, 15 / 32, -1 / 4),
    }.items():
        cell = stackelberg_cell(L, R, leader)
        assert (r[cell], e[cell], L[cell], R[cell]) == approx(outcome, abs=0.01)


def test_the_problem_on_copying_the_followers_move():
    L, R = [[2, 8], [5, 3]], [[6, 1], [2, 7]]
    assert stackelberg_cell(L, R, "decision_maker") == (1, 0)
    assert stackelberg_cell(L, R, "agents") == (0, 0) and not nash_cells(L, R)
    fined = [[6, 9], [2, 7]]
    assert stackelberg_cell(L, fined, "decision_maker") == stackelberg_cell(L, fined, "agents")
    assert nash_cells(L, fined) == [(0, 0)]
