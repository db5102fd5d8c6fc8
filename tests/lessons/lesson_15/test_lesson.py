"""Lesson 15's numbers, and each of its theorems by brute force."""

from copy import deepcopy
from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

from stratkit import materials
from stratkit.checker import panel
from stratkit.checker.judging import VISIBLE_SEED, check, rounds
from stratkit.classifiers import respond
from stratkit.exercises.lesson_15 import best_score, error_shares
from stratkit.explore import lesson_15 as explore
from tests.lessons.lesson_15 import answers
from tests.lessons.lesson_15.answers import PEOPLE
from tests.lessons.notebooks import outcome_after_edit

LESSON = "15-unequal-costs-and-recourse"
GIVEN = "10 16 90 75 100 40 0.025 0.05 50 70 30 150 250 0.4 0.3 0.1 0.25 0.35 35 12 55 13"


def errors(theta, c):
    return 100 * np.array(answers.error_shares(theta, 40, c))


def payoffs(theta, c):
    return np.maximum(1 - c * np.maximum(theta - PEOPLE, 0), 0)


def lenders_loss(theta, share, penalties=(2, 3)):
    wrong = errors(theta, 0.025) + errors(theta, 0.05 * (1 - share))
    return wrong @ penalties + 100 * answers.subsidy_bill(theta, 0.05, share)


def has_recourse(model, X):
    """By Theorem 3, and without the library: no months behind, nothing used, the most paid."""
    return model.predict(np.column_stack([X[:, :3], np.tile([0, 0, 6], (len(X), 1))])) == 1


@cache
def gaps_over_splits():
    """For each split, how much more often young repayers, and men, are left without recourse."""
    X, y, _, sex, age = explore.holders()
    gaps = []
    for seed in range(10):
        order = np.random.default_rng(seed).permutation(len(y)) if seed else np.arange(len(y))
        old, new = np.split(order, [explore.TRAINING])
        model = LogisticRegression().fit(X[old], y[old])
        rows = new[(model.predict(X[new]) == 0) & (y[new] == 1)]
        none = ~has_recourse(model, X[rows])
        gaps.append(
            [none[g].mean() - none[~g].mean() for g in (age[rows] < 30, sex[rows] == "men")]
        )
    return np.array(gaps)


def claims():
    yield f"16% of its 50 approvals, which is {0.16 * 50:g}"
    yield f"from the score {50 - 1 / 0.025:g} up, and B from {50 - 1 / 0.05:g} up"
    yield f"| A | 0.025 | {1 / 0.025:.0f} | {40 + 1 / 0.025:.0f} |"
    yield f"| B | 0.05 | {1 / 0.05:.0f} | {40 + 1 / 0.05:.0f} |"
    yield f"accepts {errors(50, 0.025)[0]:.0f} people in A and {errors(50, 0.05)[0]:.0f} in B"
    yield f"loses $20\\times2={lenders_loss(60, 0):.0f}$"
    yield f"$40\\times20\\times0.025={lenders_loss(80, 0.5):.0f}$"
    yield f"That is {answers.subsidy_bill(80, 0.05, 0.5):.1f} for each"
    yield f"in B falls from {payoffs(60, 0.05).mean():.1f} to {payoffs(80, 0.025).mean():.1f}"
    yield f"In A it falls from {payoffs(60, 0.025).mean():.1f} to {payoffs(80, 0.025).mean():.1f}"
    yield f"at 0.025 each, which is {25 * 0.025:g}"
    yield f"{5 * 0.025:g} That is half price"
    yield f"{25 * 0.05:g} That is the full price"
    yield f"{1 - 25 * 0.025:g} That is what is left"
    yield f"$6-8-4-5={explore.score(2, 4, 1)}$"
    yield f"$18-2-4-5={explore.score(6, 1, 1)}$"
    yield f"| 5 | 0.3 | {5 / 0.3:.1f} |"
    yield f"close $10/8={10 / 8}$ of them, for {10 / 8 * 0.4}"
    yield f"2 cards, for {2 * 0.4}"
    yield f"$2\\times0.3={answers.whole_price([8, 5], [0.4, 0.3], [2, 3], 10)}$"
    yield f"$0.4+0.3={0.4 + 0.3:g}$"
    yield f"0.5 + 0.35 = {answers.whole_price([8, 5], [0.5, 0.35], [2, 3], 13)}"
    yield f"{13 / 8 * 0.5:.2f} That closes a fraction"
    yield f"{3 * 0.35:g} Three months will do"
    assert answers.whole_price([8, 5], [0.5, 0.35], [2, 3], 10) == 2 * 0.35
    yield f"{35 + 1 / 0.1:g} 25 That is where"
    yield f"{linprog([0.3, 0.05], [[-6, -2]], [-12], bounds=[(0, None), (0, 3)]).fun:g} 0.3"
    yield f"6 points for {3 * 0.05:g}"
    yield f"| One step of each | {0.3 + 0.25} |"
    reaches = np.array([20, 25, 40])
    square, slope, constant = np.polyfit(
        reaches, [lenders_loss(40 + r, 1 - 20 / r) for r in reaches], 2
    )
    yield f"={constant:.0f}{slope:.1f}\\,r+{square:.3f}\\,r^2"

    X, model = explore.holders().X[explore.TRAINING :], explore.fitted()
    rejected, none = model.predict(X) == 0, ~has_recourse(model, X)
    yield f"who are rejected, {none[rejected].mean():.0%} have no recourse"
    older, young = (none[group & rejected].mean() for group in explore.groups("Age").values())
    yield f"{young:.0%} of those under 30 have no recourse, against {older:.0%}"
    by_age, by_sex = (gaps_over_splits() > 0).sum(axis=0)
    yield f"The young were worse off in all {by_age} runs"
    yield f"men were worse off in only {by_sex} of the runs, and women in the other {10 - by_sex}"
    resampled, gamed, _ = explore.still_accepted(0)
    yield f"on average only {resampled.mean():.0%}"
    yield f"gamed records, {gamed[0]:.0%} are still"
    yield f"But {1 - len(explore.followed(0.2)[0]) / len(explore.followed(0)[0]):.0%} of those"


@pytest.mark.parametrize("seed", range(12))
def test_theorem_1_with_any_spread_of_scores_and_with_curved_costs(seed):
    rng = np.random.default_rng(seed)
    # Whole costs on a grid of scores, with a loan worth 12, so that every comparison is exact.
    step_a = rng.integers(1, 3, 80) if seed % 2 else np.full(80, 1)
    step_b = step_a + (rng.integers(3, size=80) if seed % 2 else 2)
    scores, cutoffs = np.arange(80), (30, 30 - seed % 2 * rng.integers(4))
    counts, perfect = [], []
    for steps, cutoff in zip((step_a, step_b), cutoffs, strict=True):
        height, people = steps.cumsum(), rng.integers(1, 9, 80)
        wins, repays = height[:, None] - height <= 12, scores >= cutoff
        counts.append(np.column_stack([(wins & ~repays) @ people, (~wins & repays) @ people]))
        perfect.append(np.flatnonzero(wins[:, cutoff]).max())
    total = sum(counts)
    kept = [t for t in scores if not ((total <= total[t]).all(1) & (total < total[t]).any(1)).any()]
    assert perfect[1] <= perfect[0]
    assert not counts[0][kept, 1].any()
    if seed % 2 == 0:  # with curved costs, a grid need not hold a threshold that is exactly perfect
        assert kept == list(range(perfect[1], perfect[0] + 1)) and not counts[1][kept, 0].any()
    else:
        assert {tuple(total[t]) for t in kept} <= set(
            map(tuple, total[perfect[1] : perfect[0] + 1])
        )


def test_theorem_2_for_other_costs_cutoffs_and_subsidies():
    for tau, c, share in np.random.default_rng(0).uniform(
        [10, 0.03, 0.05], [60, 0.2, 0.9], (50, 3)
    ):
        own = (1 - share) * c
        before, after = tau + 1 / c, tau + 1 / own
        assert (payoffs(after, own) <= payoffs(before, c) + 1e-12).all()
        assert (payoffs(after, c / 2) <= payoffs(before, c / 2)).all()
        assert payoffs(before, own).mean() > payoffs(before, c).mean()


@pytest.mark.parametrize(("penalties", "best"), [((2, 3), (80, 1 / 2)), ((1, 3), (70, 1 / 3))])
def test_the_lender_wants_that_subsidy_and_that_bar(penalties, best):
    policies = product(range(40, 101, 5), np.arange(10) / 12)
    assert min(policies, key=lambda each: lenders_loss(*each, penalties)) == pytest.approx(best)


@pytest.mark.parametrize("share", [0, 0.2, 0.5])
def test_the_figure_of_the_subsidy_shows_the_lenders_best_bar(share):
    theta = 40 + 20 / (1 - share)
    assert min(range(40, 101, 5), key=lambda t: lenders_loss(t, share)) == theta
    for bar in theta, 60:
        assert sum(explore.lenders_loss(bar, share)) == pytest.approx(lenders_loss(bar, share))


def test_theorem_3_against_every_allowed_profile():
    rng = np.random.default_rng(0)
    for _ in range(100):
        low, x, high = np.sort(rng.integers(-3, 4, (3, 3)), axis=0)
        w, (up, down) = rng.integers(-3, 4, 3), rng.random((2, 3)) < 0.5
        profiles = np.array(list(product(*map(range, low, high + 1))))
        allowed = profiles[(((profiles <= x) | up) & ((profiles >= x) | down)).all(axis=1)]
        assert best_score.reference(x, w, -2, low, high, up, down) == (allowed @ w - 2).max()


def test_the_librarys_prices_are_those_of_shopping_month_by_month():
    X, model = explore.holders().X[explore.TRAINING :], explore.fitted()
    price = explore.new_prices("As fitted")
    assert (np.isfinite(price) == has_recourse(model, X)).all()
    w, scores = np.abs(model.coef_[0, 3:]), model.decision_function(X)
    for i in np.flatnonzero(scores < 0)[:40]:
        room = [(0, X[i, 3]), (0, X[i, 4]), (0, 6 - X[i, 5])]
        plan = linprog([0.5, 1, 0.25], [-w], [scores[i]], bounds=room, integrality=[1, 0, 0])
        assert price[i] == pytest.approx(plan.fun if plan.success else np.inf, abs=1e-4)


def test_what_the_lesson_says_of_the_card_holders_in_words():
    X, model = explore.holders().X[explore.TRAINING :], explore.fitted()
    rejected = model.predict(X) == 0
    assert not has_recourse(model, X[rejected & (X[:, 1] == 5)]).any()
    older, young = (
        X[group & rejected, :3].mean(axis=0) for group in explore.groups("Age").values()
    )
    lead = model.coef_[0, :3] * (older - young)
    assert lead[0] > 0 and lead[1] > 0  # from the credit limit, and from earlier late months
    assert explore.still_accepted(0.2)[0].mean() > 0.98
    assert explore.still_accepted(0)[2] == pytest.approx(0, abs=0.02)  # "almost nobody"
    assert np.sum(~has_recourse(explore.raised(), X)) > 2 * np.sum(~has_recourse(model, X))


def test_the_figures_model_decides_as_the_demonstrations_does():
    X, y, *_ = explore.holders()
    shown = LogisticRegression().fit(X[: explore.TRAINING], y[: explore.TRAINING])
    assert np.mean(shown.predict(X) == explore.fitted().predict(X)) > 0.998


def test_the_buggy_audit_flatters_a_stricter_rule():
    X, strict = explore.holders().X[explore.TRAINING :], deepcopy(explore.fitted())
    X = X[strict.predict(X) == 0]
    strict.intercept_ -= 1
    lenient, harsh = (
        explore.COST.of(respond(model, X, explore.COST, gain=np.inf) - X).mean()
        for model in (explore.fitted(), strict)
    )
    assert harsh < lenient


def test_the_classroom_game():
    cards = np.arange(1, 11)

    def payoff(bar, price):
        return np.maximum(13 - price * np.maximum(bar - cards, 0), 0)

    assert ((payoff(11, 2) > 0) == (cards >= 5)).all() and (
        (payoff(8, 4) > 0) == (cards >= 5)
    ).all()
    assert (payoff(11, 2) <= payoff(8, 4)).all() and (payoff(11, 2) <= payoff(8, 2)).all()


def problem(name):
    return (materials.COURSE / "problems" / f"15-{name}.md").read_text("utf-8")


def test_the_problem_of_advice_that_lasts():
    text = problem("prove-advice-that-lasts")
    rules = np.array([2, 1, -10]) + list(product([-0.5, 0.5], repeat=3))

    def cheapest(rules, tops=(None, None)):
        bounds = list(zip((1, 2), tops, strict=True))
        return linprog([3, 1.2], -rules[:, :2], rules[:, 2], bounds=bounds)

    today = np.array([[2, 1, -10]])
    assert f"by 6, for {cheapest(today).fun - 5.4:g}." in text
    assert f"by $16/3$, for {cheapest(rules).fun - 5.4:g}." in text
    assert cheapest(today, (4, 8)).success and not cheapest(rules, (4, 8)).success


def test_the_problems_of_tutoring_and_of_the_same_money_twice():
    def wrong(mark, reaches):
        shares = [answers.error_shares(mark, 60, 1 / reach) for reach in reaches]
        return np.array([200, 100]) @ shares

    assert wrong(75, (30, 10)) == pytest.approx([30, 5])
    for reaches, fewest in ((30, 10), 20), ((15, 5), 10), ((40, 20), 20):
        assert min(wrong(mark, reaches).sum() for mark in range(60, 111, 5)) == pytest.approx(
            fewest
        )
    best = -14 - linprog([-2, -3], [[1, 1]], [4]).fun
    assert f"Her best score is ${best:g}$" in problem("flaw-the-same-money-twice")
    assert linprog([1, 1], [[-2, -3]], [-14]).fun == pytest.approx(14 / 3)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("error_shares", "0, 100)", "1, 100)"),
        ("subsidy_bill", "min(reach, theta)", "min(reach, 100)"),
        ("best_score", "w > 0", "w >= 0"),
        ("best_score", "w < 0", "w <= 0"),
        ("best_score", "w > 0", "w > 1"),
        ("whole_price", "most + 1", "most + 2"),
    ],
)
def test_a_near_miss_is_refused(name, old, new):
    assert outcome_after_edit(LESSON, name, old, new) == "wrong"


@pytest.mark.parametrize(
    ("reach", "named"),
    [
        (lambda c: 0, "nobody moves"),
        (lambda c: -1 / c, "wrong direction"),
        (lambda c: c, "`c` as the reach"),
        (lambda c: 1, "reach is 1 point"),
        (lambda c: 100 * c, "dearer points go farther"),
    ],
)
def test_a_wrong_reach_is_named_though_the_answer_also_forgets_the_ends(reach, named):
    def answer(theta, tau, c):
        lowest = theta - reach(c)
        return max(tau - lowest, 0) / 100, max(lowest - tau, 0) / 100

    verdict = check(rounds(error_shares.exercise, [VISIBLE_SEED]), answer)
    assert verdict.outcome == "wrong" and named in panel.as_text("error_shares", verdict)
