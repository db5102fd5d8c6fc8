"""The numbers and claims in lesson 1's prose."""

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad

from stratkit import gaming
from stratkit.checker.judging import VISIBLE_SEED, check, rounds
from stratkit.exercises.catalog import exercises_of
from stratkit.explore import lesson_01 as explore
from stratkit.imitation import CREDIT_GROUPS, credit_table
from tests.lessons.notebooks import cells, outcome_after_edit, worked_answers

LESSON = "01-gaming"
SCORES, REPAYS, DEFAULTS = DATA = gaming.credit_borrowers()


def accuracy(theta, c=0.05):
    return gaming.accuracy(*DATA, theta, c)


def burden(theta, group=None):
    return gaming.social_burden(*gaming.credit_borrowers(group)[:2], theta, 0.05)


def below(theta):
    return REPAYS[theta > SCORES].sum() / REPAYS.sum()


def price(x, theta):
    return gaming.cost_to_pass(x, theta, 0.05)


def profit(theta):
    return np.subtract(*explore.town_loans(theta))


# Settings, the scores of people in examples, tempting wrong answers, and figures from sources.
GIVEN = "100 90 1,000 570 0.05 0.1 0.025 21 40 10 30 60 23 42 150 250 200,000 14 56 "
GIVEN += "0.3 0.4 80 0.0192 50"


def claims():
    naive, robust = gaming.best_threshold(*DATA), gaming.best_threshold(*DATA, 0.05)
    yield f"studies {sum(credit_table(group).size for group in CREDIT_GROUPS):,} credit records"
    yield f"who scores {naive:g} or more"
    yield f"right decision for **{accuracy(27, None):.0%}**"
    yield f"right only **{accuracy(27):.0%}**"
    yield f"Repayers are 14% + 56% = {14 + 56}% of everyone, and 14/70 is {14 / 70:.0%}"
    yield f"{np.array([0.1, 0.2, 0.3, 0.4])[2:].sum():g}"
    yield f"a profit of {1000 * (REPAYS - DEFAULTS)[naive <= SCORES].sum():.0f} from"
    for x in (21, 10, 2):
        yield f"| {x} | {price(x, 27):g} | {1 - price(x, 27):g} |".replace("-", "−")
    yield f"fallen from {accuracy(27, None):.1%} to {accuracy(27):.1%}"
    yield f"everyone would score {accuracy(0):.1%}"
    yield f"announces {robust:g} in order to get {naive:g}"
    town = gaming.best_threshold(*DATA, explore.TOWN_COST)
    yield f"there was about {town:g}."  # the desk shows the same profit a point to either side
    yield f"add {town:g} − 27 = {town - naive:g} points"
    yield f"1/25 = {explore.TOWN_COST}"
    prices = price([60, 30, 23], 47)
    yield "lack {:g}, {:g} and {:g} points".format(*prices / 0.05)
    yield "prices are {:g}, {:g} and {:g}".format(*prices)
    yield f"approx{prices @ [0.5, 0.25, 0.25]:.2f}$"
    small = [10, 20, 40], [0.05, 0.10, 0.50], [0.15, 0.15, 0.05]
    yield f"0.15+0.10+0.50={gaming.accuracy(*small, 27, 0.1):.2f}"
    yield f"0.15+0.15+0.50={gaming.accuracy(*small, 27):.2f}"
    yield f"more than sixfold, from {burden(27):.3f} to {burden(47):.3f}"
    yield f"Only {below(27):.0%} of repayers are below the naive threshold, but {below(47):.0%} are"
    assert REPAYS[SCORES <= 40].sum() / REPAYS.sum() == approx(1 / 5, abs=0.01)
    first, second = (burden([27, 47], group) for group in CREDIT_GROUPS[:2])
    yield "from {:.3f} to {:.3f} for Caucasian".format(*first)
    yield "from {:.3f} to {:.3f} for African American".format(*second)
    yield "widens from {:.2f} to {:.2f}".format(*second - first)
    capped = worked_answers(LESSON)["capped_threshold"](*DATA, 0.05, 0.1)
    kept = (accuracy(capped) - accuracy(27)) / (accuracy(47) - accuracy(27))
    yield f"stops at {capped}, with accuracy {accuracy(capped):.1%}, and keeps {kept:.0%}"
    yield f"including {below(47) - below(27):.0%} of the people who would repay"
    bars = [gaming.best_threshold(*DATA, c) for c in (0.1, 0.025)]
    yield "a threshold of {:g} and the other half {:g}".format(*bars)
    mixed = (accuracy(np.arange(101), 0.1) + accuracy(np.arange(101), 0.025)) / 2
    yield f"reaches only {mixed.max():.1%}"


def outcome(name, source):
    """The verdict on an answer as a reader would type it."""
    answer = eval(source, {"__name__": "__main__", "gaming": gaming})
    return check(rounds(exercises_of(LESSON)[name], [VISIBLE_SEED]), answer)


def test_the_tour_of_the_checks_goes_as_promised():
    assert outcome("price_to_pass", "lambda x, theta, c: c * (thetta - x)").outcome == "crashed"
    wrong = outcome("price_to_pass", "lambda x, theta, c: c * (theta - x)")
    assert (wrong.outcome, wrong.mistake) == ("wrong", "paid_for_a_surplus")
    handed_over = outcome("reported_scores", "lambda *args: gaming.best_response(*args)")
    assert "yourself" in handed_over.reason


@pytest.mark.parametrize(
    "test", ["x >= t - 1 / c", "c * (t - x) <= 1", "x + 1 / c >= t", "1 - c * t + c * x >= 0"]
)
def test_no_way_of_writing_the_boundary_is_refused(test):
    def reported(x, t, c):
        return np.where(eval(test) & (x < t), t, x)

    def gamed(x, repays, defaults, t, c):
        return np.where(x + (reported(x, t, c) - x) >= t, repays, defaults).sum()

    exercises, seeds = exercises_of(LESSON), list(map(str, range(10)))
    for name, answer, edges in (
        ("reported_scores", reported, True),
        ("gamed_accuracy", gamed, True),
    ):
        assert (
            check(rounds(exercises[name], seeds, edges), answer, watch=False).outcome == "correct"
        )


BEST = "gaming.best_threshold(s, r, d)"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("price_to_pass", "lambda x, t, c: round(c * max(t - x, 0), 2)"),
        ("reported_scores", "lambda s, t, c: gaming.best_response(s, t, 1 / (int(1 / c) + 1e-9))"),
        ("gamed_accuracy", "lambda s, r, d, t, c: gaming.accuracy(s, r, d, t - round(1 / c))"),
        ("robust_threshold", f"lambda s, r, d, c: {BEST} + round(1 / c)"),
        ("robust_threshold", "lambda s, r, d, c: s[(r < d).nonzero()[0][-1] + 1] + 1 / c"),
        (
            "capped_threshold",  # right only if accuracy has a single peak
            f"lambda s, r, d, c, cap: min({BEST} + 1 / c, "
            "sum(gaming.social_burden(s, r, range(101), c) <= cap) - 1)",
        ),
    ],
)
def test_near_misses_fail_on_every_seed(name, source):
    answer = eval(source, {"gaming": gaming})
    for seed in "01234":
        verdict = check(rounds(exercises_of(LESSON)[name], [seed]), answer, watch=False)
        assert verdict.outcome == "wrong"


def test_the_desk_can_be_beaten_but_only_near_the_robust_threshold():
    profits = {theta: profit(theta) for theta in explore.lenders_desk.controls[0].positions}
    assert [theta for theta in profits if profits[theta] == max(profits.values())] == [51, 52, 53]
    assert all(abs(theta - 52) <= 5 for theta in profits if profits[theta] > explore.TO_BEAT)


def test_the_crowd():
    readout = explore.crowd.render(c=0.05).readout
    assert "20% of people move" in readout and "77% of those" in readout
    true, repaid = explore.hundred_people()
    assert repaid.sum() == 70
    assert (gaming.best_response(true, 27, 0.05) > true).sum() == approx(20, abs=1)  # whole people


def test_only_the_tower_is_drawn_within_reach():
    true = explore.hundred_people()[0]
    for c in explore.crowd.controls[0].positions:
        reported = gaming.best_response(true, 27, c)
        drawn = explore.stacked(reported)[0]
        assert ((drawn == 27) == (reported == 27)).all()
        assert not ((drawn >= 27 - 1 / c) & (drawn < 27)).any()


def test_the_demonstrations_agree_with_the_formulas(capsys):
    names = dict(worked_answers(LESSON))
    for cell in cells(LESSON):
        if cell["id"] in ("naive", "simulate", "area"):
            exec(cell["source"], names)
    assert np.mean((names["reported"] >= 27) == names["repaid"]) == approx(accuracy(27), abs=3e-3)
    printed = capsys.readouterr().out
    assert printed.count(f"{burden(47):.4f}") == 2


@pytest.mark.parametrize("c", [0.02, 0.03, 0.05, 0.1, 0.3])
def test_the_robust_threshold_restores_the_accuracy_and_takes_the_whole_loan_from_the_last_one(c):
    robust = gaming.best_threshold(*DATA, c)
    assert accuracy(robust, c) == accuracy(27, None) >= accuracy(np.arange(0, 150, 0.25), c).max()
    assert gaming.cost_to_pass(27, robust, c) == approx(1)


def test_no_threshold_restores_the_accuracy_if_reaches_differ():
    thetas = np.arange(0, 150, 0.25)
    for c in explore.two_costs.controls[0].positions[:-1]:
        assert (accuracy(thetas, 0.1) + accuracy(thetas, c)).max() / 2 < accuracy(27, None)


def test_the_burden_and_the_gap_climb_as_described():
    thetas = np.arange(101)
    assert 6 < burden(47) / burden(27) < 7
    assert (burden(48) - burden(47)) / (burden(28) - burden(27)) == approx(4, abs=0.3)
    assert (np.diff(burden(thetas), 2) > 0).all()
    assert (np.diff(burden(thetas, "African American") - burden(thetas, "Caucasian")) > 0).all()


def test_african_american_repayers_scores_are_stochastically_lowest():
    repays = np.array([gaming.credit_borrowers(group).repays for group in CREDIT_GROUPS])
    below = repays.cumsum(axis=1) / repays.sum(axis=1, keepdims=True)
    assert (below[1] >= below - 1e-12).all()


def test_stopping_at_42_costs_little_and_spares_much():
    assert accuracy(47) - accuracy(42) < 0.01
    assert 0.3 < 1 - burden(42) / burden(47) < 1 / 3


def test_as_many_people_game_the_robust_threshold_but_most_of_them_would_repay():
    moves = gaming.best_response(SCORES, 47, 0.05) > SCORES
    assert (REPAYS + DEFAULTS)[moves].sum() == approx(0.2, abs=5e-3)
    assert REPAYS[moves].sum() > DEFAULTS[moves].sum()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("capped_threshold", "burden(scores, repays,", "burden(scores, scores,"),
        ("capped_threshold", "np.arange(101)", "np.arange(102)"),
    ],
)
def test_one_small_edit_is_refused(name, old, new):
    assert outcome_after_edit(LESSON, name, old, new) == "wrong"


def test_the_problem_on_a_curved_cost():
    def average(cost, most):
        """Over repayers spread evenly on 0 to 100, who lack at most so many points."""
        return quad(cost, 0, most)[0] / 100

    straight, curved = (lambda d: d / 20), (lambda d: (d / 20) ** 2)
    assert [average(curved, 60), average(straight, 60)] == approx([1.8, 0.9])
    assert [average(curved, 20), average(straight, 20)] == approx([1 / 15, 0.1])


def test_the_problem_on_the_scholarship():
    x = np.arange(0.05, 100, 0.1)

    def right_decisions(theta, caught):
        buys = (x < theta) & (200 + 50 * (theta - x) <= 1200 * (1 - caught))
        wins = np.where(buys, 1 - caught, x >= theta)
        return np.where(x >= 60, wins, 1 - wins).mean()

    assert [right_decisions(60, 0), right_decisions(80, 0)] == approx([0.8, 1])
    assert np.where(x < 80, 200 + 50 * (80 - x), 0)[x >= 60].mean() == approx(350)
    checked = [right_decisions(theta, 0.25) for theta in range(101)]
    assert (np.argmax(checked), max(checked)) == approx((74, 0.965))


def test_the_problem_on_average_scores():
    thetas = [40, 60, 80, 100]
    assert gaming.social_burden([20, 100], [1, 1], thetas, 0.05) == approx([0.5, 1, 1.5, 2])
    assert gaming.social_burden([50], [1], thetas, 0.05) == approx([0, 0.5, 1.5, 2.5])
