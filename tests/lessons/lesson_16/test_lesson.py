"""Lesson 16's numbers, and each of its theorems by brute force."""

import math
from itertools import combinations, product

import numpy as np
import pytest
from numpy.linalg import norm
from scipy.stats import binom

from stratkit import materials
from stratkit.checker.question import versions
from stratkit.exercises.lesson_16 import fewest_mistakes, learn_threshold, mended_step, questions
from stratkit.explore import lesson_16 as explore
from tests.lessons.lesson_16 import answers
from tests.lessons.notebooks import outcome_after_edit

LESSON = "16-what-can-be-learned"
GIVEN = "150 30 90 100 110 0.6 0.5 0.25 0.8 1.2 1.8 2.4 10 20 0.05 250 95 60 55 1.5 0.1 50 3,000"


def people_needed(log_rules, epsilon, delta):
    return math.ceil(2 * (log_rules + math.log(2 / delta)) / epsilon**2)


def winner_sets(cost):
    rules = product([False, True], repeat=len(cost))
    return {tuple(answers.winners(cost, rule)) for rule in rules}


def claims():
    yield f"$2^5={len({tuple(explore.numbered_rule(n)) for n in range(32)})}$ rules"
    yield f"$2+0.5={np.dot([4, 2], [0.5, 0.25])}$"
    yield f"$2.4-1={2.4 - 1:g}$"
    yield f"$2/\\varepsilon^2={2 / 0.05**2:.0f}$"
    yield f"about {people_needed(2**20 * math.log(2), 0.05, 0.05) / 1e6:.0f} million"
    yield f"{len(range(21))} thresholds, and accepting nothing | {21 + 1} |"
    yield f"\\ln({2 * 22 / 0.05:.0f})\\approx$ {people_needed(math.log(22), 0.05, 0.05):,}"
    w, z = np.array([3.0, 4.0]), np.array([2.0, 1.0])
    yield f"$16/5={-w @ explore.QUEUE[2] / norm(w)}$"
    yield "direction is $({:g},\\ {:g})$".format(*2 * w / norm(w))
    new = np.array(answers.mended_step(w, z, 0, True, 2))
    yield "stand-in is $({:g},\\ {:g})$".format(*w - new)
    yield "leaves $({:g},\\ {:g})$".format(*new)
    yield "adding at most **150** words"  # the abstract says "150 words or fewer"
    yield f"same {len(explore.stream(4)[0])} people"
    yield f"allows {explore.MARGIN**-2:.0f} mistakes"
    yield f"the mended perceptron made {explore.running_mistakes(1)[2][-1]}"
    yield f"which is {(1 + 0.5) / 2:.0%} of the people"
    yield f"everyone from {50 - 1 / 0.1:.0f} up"
    yield f"{10 / 7} A move of length 1"
    yield f"{10 / 25} Divide by the length"
    yield f"{3000 * 2} Look at the power"
    yield f"{3000 // 2} A smaller ε"
    yield f"{3000 // 4} ε is in the denominator"
    yield f"halve ε? {3000 * 2**2}"


def test_the_ladder_has_five_sets_of_winners_and_no_perfect_rule():
    found = winner_sets(explore.LADDER)
    assert found == {tuple(np.arange(5) >= first) for first in (0, 1, 2, 3, 5)}
    assert max(np.sum(wins == explore.REPAYS) for wins in found) == 4
    assert np.sum(answers.winners(explore.LADDER, explore.REPAYS) == explore.REPAYS) == 3


@pytest.mark.parametrize("seed", range(10))
def test_with_a_separable_cost_the_learned_threshold_is_the_best_of_all_rules(seed):
    rng = np.random.default_rng(seed)
    h = rng.integers(14, size=7) / 4
    cost, y = explore.climbing_costs(h), rng.integers(2, size=7)
    for rule in map(np.array, product([False, True], repeat=7)):
        theta = h[rule].min(initial=np.inf)
        assert answers.winners(cost, rule) == answers.winners(cost, h >= theta)
        assert answers.winners(cost, rule) == list(h >= theta - 1)
    learned = learn_threshold.reference(h, y, np.unique(h))
    assert np.sum((h >= learned - 1) != y) == answers.fewest_mistakes(cost, y, 1 - y)


@pytest.mark.parametrize(("epsilon", "delta"), [(0.3, 0.5), (0.1, 0.1), (0.05, 0.05)])
def test_the_sample_of_theorem_2_is_enough(epsilon, delta):
    truth = explore.TRUE_ACCURACY
    m = people_needed(math.log(len(truth)), epsilon, delta)
    heads = np.arange(m + 1)[:, None]
    mismeasured = (binom.pmf(heads, m, truth) * (abs(heads / m - truth) > epsilon / 2)).sum(axis=0)
    assert mismeasured.max() <= 2 * math.exp(-m * epsilon**2 / 2) <= delta / len(truth)
    for seed in range(100):
        measured = explore.sample_accuracy(m, seed)
        lost = truth.max() - truth[measured.argmax()]
        assert lost <= min(2 * abs(measured - truth).max(), epsilon)


def test_the_fewest_mistakes_are_the_smallest_cover_for_every_small_instance():
    subsets = [s for size in (1, 2, 3) for s in combinations(range(3), size)]
    for offices in (each for k in (1, 2, 3, 4) for each in combinations(subsets, k)):
        if len(set().union(*offices)) == 3:
            choices = (c for size in (1, 2, 3) for c in combinations(offices, size))
            cover = next(choice for choice in choices if len(set().union(*choice)) == 3)
            town = fewest_mistakes.villages(*offices)
            assert fewest_mistakes.reference(**town) == len(cover)
            cost = town["cost"]
            assert (cost[:, None] <= cost[:, :, None] + cost).all() and (cost == cost.T).all()


def test_the_figure_of_offices_is_that_construction():
    town = fewest_mistakes.villages(*explore.OFFICES.values())
    assert (explore.road_costs() == town["cost"]).all()
    assert answers.fewest_mistakes(**town) == 2
    assert explore.offices.render(rule="A and B").readout.endswith("in all: 2.")


def test_the_ordinary_perceptron_cycles_and_the_mended_one_does_not():
    def mistakes(*settings):
        rounds = explore.perceptron(explore.QUEUE, explore.QUEUE_REPAYS, *settings)
        return sum(each.mistake for each in rounds)

    assert (mistakes(0), mistakes(2), mistakes(2, 2, 2)) == (1, len(explore.QUEUE), 1)
    assert ((explore.QUEUE @ [8, -1] > 0) == explore.QUEUE_REPAYS).all()


@pytest.mark.parametrize(("size", "reach"), list(product((2, 5), (0, 0.05, 0.5, 3))))
def test_every_step_of_theorem_4_holds_against_an_adversary(size, reach):
    rng, margin = np.random.default_rng(size), 0.05
    X = rng.normal(size=(2000, size))
    X *= rng.uniform(0.2, 1, (2000, 1)) / norm(X, axis=1, keepdims=True)
    X = X[abs(X[:, 0]) >= margin]  # the perfect weights are (1, 0, ..., 0)
    y, w, order = X[:, 0] > 0, np.zeros(size), []
    while (wrong := np.flatnonzero((X @ w >= 0) != y)).size:
        i = wrong[abs(X[wrong, 0]).argmin()]  # the mistake that teaches least
        u = w / norm(w) if w.any() else w
        z = X[i] if y[i] else X[i] + max(reach - u @ X[i], 0) * u
        new = mended_step.reference(w, z, y[i], not y[i], reach)
        assert new[0] >= w[0] + margin - 1e-9 and new @ new <= w @ w + 1 + 1e-9
        w, order = new, [*order, i]
    assert 2 < len(order) <= margin**-2
    *_, last = explore.perceptron(X[order], y[order], reach, reach, reach)
    assert last.new_w == pytest.approx(w)


def test_the_higher_bar_does_most_and_the_stand_in_helps_at_a_long_reach():
    def totals(reach):
        return sum(np.array(explore.running_mistakes(reach, seed))[:, -1] for seed in range(5))

    short, long = totals(0.25), totals(1.5)
    assert short[0] > 5 * short[1] and long[0] > 5 * long[1]
    assert long[1] - long[2] > short[1] - short[2] >= 0


def test_no_version_of_the_bound_can_be_answered_without_the_margin():
    for question in versions(questions.most_mistakes, 100):
        assert "γ = 1.0" not in question.explanation


def test_the_two_regrets_differ():
    def mistakes(scores, theta, reach):
        return np.sum((np.array(scores) + reach >= theta) != [False, True])

    assert [mistakes([1, 1.5], theta, 0) for theta in (1, 2)] == [1, 1]
    assert [mistakes([0.5, 1.5], theta, 1) for theta in (1, 2)] == [1, 0]


def test_doors_split_two_people_in_every_way_and_a_coin_beats_every_fixed_rule():
    cost = 2 - 2 * np.eye(6)
    cost[0, [3, 5]] = cost[1, [4, 5]] = 0.5
    assert len({tuple(answers.winners(cost, door)[:2]) for door in np.eye(6)[2:]}) == 4
    assert winner_sets(np.array([[0, 0.6], [0, 0]])) == {(True, True), (False, False)}


def test_the_classroom_game():
    places, repays = np.arange(6), np.array([0, 1, 0, 1, 1, 0])
    assert answers.fewest_mistakes(explore.climbing_costs(0.6 * places), repays, 1 - repays) == 2
    one_step = 0.6 * abs(places[:, None] - places)
    island = answers.winners(one_step, places == 3)
    assert list(places[island]) == [2, 3, 4]
    assert all(island != answers.winners(one_step, places >= bar) for bar in places)


def test_a_line_separates_the_people_of_the_cycle_with_room_to_spare():
    assert (np.where(explore.QUEUE_REPAYS, 1, -1) * (explore.QUEUE @ [8, -1]) > 0).all()


def test_on_other_draws_the_stand_in_saves_few_mistakes():
    totals = np.array([explore.running_mistakes(1, seed) for seed in range(10)])[:, :, -1]
    ordinary, higher, mended = totals.T
    saved = higher - mended
    assert (ordinary - higher > saved).all()
    assert saved.argmax() == 4 and np.median(saved) <= 5 and saved.min() <= 0


def problem(name):
    return (materials.COURSE / "problems" / f"16-{name}.md").read_text("utf-8")


def test_the_problem_of_two_ways_to_climb():
    rng = np.random.default_rng(0)
    first, second = rng.integers(8, size=(2, 7)) / 2
    cost = np.minimum(explore.climbing_costs(first), explore.climbing_costs(second))
    for rule in map(np.array, product([False, True], repeat=7)):
        one, two = first[rule].min(initial=np.inf), second[rule].min(initial=np.inf)
        wins = list((first >= one - 1) | (second >= two - 1))
        assert answers.winners(cost, rule) == wins
        assert answers.winners(cost, (first >= one) & (second >= two)) == wins
    needed = people_needed(math.log(101), 0.1, 0.05)
    assert f"so {needed:,} people" in problem("prove-two-ways-to-climb")


def test_the_problems_of_bought_reviews_and_of_only_one_rule():
    def most_mistakes(possible):
        guess = (len(possible) - 1) // 2
        sides = [side for side in (possible[:guess], possible[guess + 1 :]) if side]
        return max((1 + most_mistakes(side) for side in sides), default=0)

    assert f"at most {most_mistakes(range(1, 65))} mistakes" in problem("model-bought-reviews")
    needed = people_needed(math.log(51), 2 * 0.05, 0.05)
    assert f"so {needed:,} people" in problem("flaw-only-one-rule")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("winners", "<= 1", "<= 1.15"),
        ("learn_threshold", "theta - 1)", "theta - 0.5)"),
        ("fewest_mistakes", "min(counts)", "min(counts[1:])"),
        ("mended_step", "w.any()", "w.all()"),
        ("mended_step", "not w.any()", "w.sum() == 0"),
    ],
)
def test_a_near_miss_is_refused(name, old, new):
    assert outcome_after_edit(LESSON, name, old, new) == "wrong"
