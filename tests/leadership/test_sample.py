"""The logistic game on a finite sample."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from stratkit.leadership import Budget, LogisticGame, QuadraticCost, SampleLogisticGame


def test_a_large_sample_approaches_the_population():
    population = LogisticGame(1.5, 0.3, Budget(1.5))
    got, expected = population.sample(5000, rng=0).compare(), population.compare()
    assert_allclose(got.agent_led.mu, expected.agent_led.mu, atol=0.06)
    assert_allclose(got.decision_maker_led.theta, expected.decision_maker_led.theta, atol=0.06)


def test_loss_shifts_only_label_zero():
    game = SampleLogisticGame([1.0, -2.0, 0.5], [True, False, False], Budget(1))
    expected = np.log1p(np.exp([-2 * 1.0, 2 * (-2 + 0.3), 2 * (0.5 + 0.3)])).mean()
    assert game.decision_maker_loss(0.3, 2) == pytest.approx(expected)


@pytest.mark.parametrize("max_norm", [None, 3.0])
def test_a_separable_sample_gets_a_fit_on_the_bound(max_norm):
    game = SampleLogisticGame([-2, -1, 1, 3], [0, 0, 1, 1], Budget(3), max_norm)
    assert game.decision_maker_best_response(0)[0] == pytest.approx(game.max_norm)
    risks = game.agents_stackelberg_risk(np.linspace(-3, 3, 601)[:, None])
    assert game.equilibrium("agents").agent_risk <= risks.min() + 1e-7


def test_leading_agents_beat_a_grid_on_a_nearly_separable_sample():
    game = LogisticGame([2, 1], 0.5, Budget(2)).sample(100, rng=2)
    led = game.equilibrium("agents")
    grid = np.stack(np.meshgrid(*2 * [np.linspace(-0.5, 0.5, 15)]), axis=-1)
    assert np.linalg.norm(led.theta) == pytest.approx(game.max_norm)
    assert led.agent_risk <= game.agents_stackelberg_risk(led.mu + grid).min() + 1e-7


@pytest.mark.parametrize("unit", [1e-4, 1e4])
def test_the_units_of_the_features_do_not_matter(unit):
    game = LogisticGame([1, 0.5], 0.5, Budget(1.5)).sample(80, rng=0)
    scaled = SampleLogisticGame(unit * game.X, game.y, Budget(1.5 * unit))
    for leader in "agents", "decision_maker":
        assert_allclose(
            scaled.equilibrium(leader).theta * unit, game.equilibrium(leader).theta, atol=1e-5
        )


def test_a_repeated_feature_shares_its_weight():
    game = LogisticGame(1, 0.5, QuadraticCost(1)).sample(50, rng=0)
    twice = SampleLogisticGame(np.hstack([game.X, game.X]), game.y, game.agents)
    assert_allclose(
        twice.decision_maker_best_response([0, 0]), game.decision_maker_best_response(0)[0] / 2
    )


def test_a_large_budget_makes_the_zero_model_best_and_stable():
    game = LogisticGame([0.5, 0.5], 0.5, Budget(5)).sample(50, rng=0)
    led = game.equilibrium("decision_maker")
    assert not led.theta.any()
    assert_allclose(game.decision_maker_best_response(led.mu), 0, atol=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_with_a_budget_both_gain_on_data_that_is_not_gaussian(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(40) < 0.6
    X = rng.exponential(size=(40, 2)) - 1.5 + 2 * y[:, None] * rng.random(2)
    both = SampleLogisticGame(X, y, Budget(rng.uniform(0.5, 3))).compare()
    assert min(both.agent_gap, both.decision_maker_gap) > -1e-7


def test_a_separable_sample_in_very_unequal_units_is_refused_for_leading_agents():
    drawn = LogisticGame([2, 2], 0.5, Budget(1)).sample(20, rng=0)
    game = SampleLogisticGame(drawn.X * [1e-3, 1e3], drawn.y, drawn.agents)
    with pytest.raises(ValueError, match="Standardize the columns of X"):
        game.equilibrium("agents")


def test_leading_agents_reach_the_edge_of_separability():
    rng, y, scale = np.random.default_rng(3), np.arange(20) % 2, np.geomspace(30**-0.5, 30**0.5, 3)
    X = (rng.normal(size=(20, 3)) + (2 * y[:, None] - 1) * rng.uniform(0.3, 1.5)) * scale
    game = SampleLogisticGame(X, y, QuadraticCost(5.71))
    rival = scale * [1.23016594, 0.43717751, 0.072527]  # The best of a random search.
    assert game.equilibrium("agents").agent_risk <= game.agents_stackelberg_risk(rival) < -85


def best_on_grid(game, center, reach, points):
    """The agents' lowest risk on a grid that extends `reach` each way from `center`."""
    axes = [np.linspace(x - reach, x + reach, points) for x in center]
    grid = np.stack(np.meshgrid(*axes), axis=-1)
    return game.agents_stackelberg_risk(game.mu_set.project(grid)).min()


def test_leading_agents_stop_short_of_a_cliff():
    # The best shift takes the row of label 0 almost to the origin. At the origin it pays 5% less.
    X = np.array([[-2.11, -1, 1.41], [1.23, 2.35, 0.67], [-0.07, 1.49, -1.51], [1.11, 2.92, -1.09]])
    game = SampleLogisticGame(X, [0, 1, 1, 1], QuadraticCost(2.66))
    assert game.equilibrium("agents").agent_risk <= best_on_grid(game, -X[0], 1e-3, 7)


def test_leading_agents_find_the_narrow_valley_where_the_fit_leaves_its_bound():
    X, y = [-0.17, 1.02, 0.85, 1.36], [0, 1, 1, 1]
    game = SampleLogisticGame(X, y, QuadraticCost(0.57), max_norm=7)
    led = game.equilibrium("agents")
    assert led.mu[0] == pytest.approx(0.176, abs=0.002)  # The wide valley is at 0.64.
    assert led.agent_risk <= best_on_grid(game, [0], 2, 2001)


@pytest.mark.parametrize("seed", range(4))
def test_both_leaders_beat_a_grid_on_a_tiny_sample(seed):
    rng, y = np.random.default_rng(seed), np.arange(5) % 2
    X = rng.normal(size=(5, 2)) + 2 * y[:, None] - 1
    game = SampleLogisticGame(X, y, Budget(2) if seed % 2 else QuadraticCost(1))
    both = game.compare()
    rival = min(best_on_grid(game, [0, 0], 3, 21), best_on_grid(game, both.agent_led.mu, 0.01, 9))
    assert both.agent_led.agent_risk <= rival + 1e-5 * abs(rival)
    models = np.stack(np.meshgrid(*2 * [np.linspace(-5, 5, 101)]), axis=-1)
    risks = game.decision_maker_stackelberg_risk(game.theta_set.project(models))
    assert both.decision_maker_led.decision_maker_risk <= risks.min() + 1e-12


def test_a_sample_that_is_separable_but_for_ties_gets_a_best_fit():
    X, y = [[0, -2], [4, 7], [0, 0], [-2, -2], [2, 0], [2, 5]], [0, 1, 0, 0, 1, 1]
    game, mu = SampleLogisticGame(X, y, Budget(1)), [2.6, 0]
    theta = game.decision_maker_best_response(mu)
    assert_allclose(game.decision_maker_gradient(mu, theta), 0, atol=1e-12)
