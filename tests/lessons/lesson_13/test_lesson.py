"""Lesson 13's numbers and general claims, and its references against the library."""

from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np
import pytest

from stratkit.checker.question import version
from stratkit.classifiers import Cost, StrategicClassifier, audit, fitting, respond
from stratkit.exercises.lesson_13 import (
    LESSON,
    accuracy_after,
    cheapest_move,
    cheapest_price,
    questions,
    train,
)
from stratkit.explore import defenses
from stratkit.explore import lesson_13 as explore
from tests.classifiers.people import rule
from tests.lessons.notebooks import cells, outcome_after_edit

GIVEN = "90 110 30 0.2 0.05 0.3 0.4 0.8 0.1 9,000 150 250 20 10"
PRICED = "Train, with a penalty of strength 0.1"
NOBODY, NONE, BAR, DROP, RETRAIN, TRAIN = "Nobody games", *explore.DEFENSES


def run(cell_id):
    """The names that a demonstration cell leaves behind."""
    (source,) = [cell["source"] for cell in cells(LESSON) if cell["id"] == cell_id]
    exec(source, names := {"np": np})
    return names


def claims():
    shown = run("audit-cards")
    cards, new = shown["cards"], slice(9000, None)
    found = audit(shown["model"], cards.X[new], cards.y[new], shown["cost"], shown["gains"][new])
    found = found.overall
    assert found.qualified_among_movers < 0.5
    yield f"lets through {found.unqualified_accepted_before:.0%}"
    yield f"lets through **{found.unqualified_accepted_after:.0%}**"
    yield f"from {found.accuracy_before:.1%} to {found.accuracy_after:.1%}"
    yield f"all {np.sum(cards.y == 0):,} who defaulted"
    yield f"would score {cards.y.mean():.0%}"
    yield f"announcing {30 + 1 / 0.1:g} accepts"
    assert explore.play(0.25, 60)[2] > explore.best_play()[0] - 0.01
    yield "`bar = 60`, and the second to `tilt = 0.25`"
    yield from worked_examples()
    yield from contest_results()
    for defended, verb in (False, "rises by"), (True, "loses"):
        published, just_enough, _ = defenses.secrecy(defended).values()
        change = 100 * np.abs(just_enough - published).mean(axis=0)
        yield f"{verb} {change.min():.0f} to {change.max():.0f} points"
    tree = run("audit-tree")
    found = audit(tree["tree"], cards.X[new], cards.y[new], tree["cost"]).overall
    yield f"{found.unqualified_accepted_after:.1%} of the defaulters get in"


def worked_examples():
    def change(w, cost):
        return respond(rule(w, -30), [np.zeros(len(w))], cost, np.inf)[0]

    w, c = np.array([6, 2]), np.array([0.2, 0.05])
    yield f"6 / 0.2 = {6 / 0.2:g}"
    yield f"2 / 0.05 = {2 / 0.05:g}"
    yield f"40 × 0.5 = {w[1] * 0.5 / c[1]:g} points"
    yield f"30 / 40 = {c @ change(w, Cost(c, 1)):g}"
    yield f"30 / {5 / 0.1:g} = {[*c, 0.1] @ change([*w, 5], Cost([*c, 0.1], 1)):g}"
    income, savings = change(w, Cost(c, 1, upper=[np.inf, 9]))
    yield f"= {2 * savings:g} | 9 × 0.05 = {0.05 * savings:g}"
    yield f"= {6 * income:g} | 2 × 0.2 = {0.2 * income:g}"
    yield f"cost 30/50 = {Cost(c).of(change(w, Cost(c))):g}"
    yield f"0.4 = {c @ [income, savings]:g}"
    yield f"0.4^2}}={Cost(1).of([0.3, 0.4]):g}"
    yield f"| 0.8 | 0.6 | {(w / c) @ [0.8, 0.6]:g} |"
    yield f"**0.8** | **{np.linalg.norm(w / c):g}**"
    for weight, cost, units in zip(w, c, change(w, Cost(c)), strict=True):
        yield f"{cost * units:g} / {cost:g} = {units:g} | {units:g} × {weight} = {units * weight:g}"
    for gain in 0.5, 0.7:
        yield f"{gain} × 50 = {gain * np.linalg.norm(w / c):g}"
    yield f"`bar = {explore.scores_and_lifts('The same for all')[1][0]:.1f}`"
    yield f"| {1 / 4:g} | {0.8 + 1 / 4:g} |"
    yield f"={np.log1p(np.exp(-1)):.2f}$"
    for repayer, defaulter in (2, 3), (1.05, 0.2):
        one, other = np.log1p(np.exp([-repayer, defaulter]))
        yield rf"={one:.2f}$ | $\log(1+e^{{{defaulter}}})={other:.2f}$ | {one + other:.2f}"


@cache
def over_the_splits():
    """For each defense, the audit of each split."""
    found = defaultdict(list)
    for old, new in map(defenses.split, range(defenses.SPLITS)):
        models = {
            "None": defenses.ordinary(old.X, old.y),
            BAR: defenses.raised(old),
            DROP: defenses.dropped(old),
            "Train": defenses.trained(old),
            PRICED: defenses.trained(old, burden_price=0.1),
            "Low guess": defenses.trained(old._replace(gain=old.gain / 4)),
            "High guess": defenses.trained(old._replace(gain=old.gain * 4)),
        }
        for name, model in models.items():
            found[name].append(defenses.report(model, new))
    return found


def means(field):
    return {
        name: np.mean([getattr(report.overall, field) for report in reports])
        for name, reports in over_the_splits().items()
    }


def contest_results():
    ours = defenses.contest("Ours")
    mean = {name: f"{each.mean():.1%}" for name, each in ours.items()}
    yield f"scores {mean[TRAIN]} on average, raising the bar {mean[BAR]}, and dropping features"
    yield f"dropping features {mean[DROP]}. Retraining trails at {mean[RETRAIN]}"
    yield f"{mean[TRAIN]} is well above the {mean[NONE]} of no defense"
    yield f"below the {mean[NOBODY]} that we had"
    drop, bar = (100 * (ours[TRAIN] - ours[rival]) for rival in (DROP, BAR))
    for lead in drop, bar:
        yield f"| {lead.mean():.2f} | {lead.std(ddof=1):.2f} | {np.sum(lead > 0)} of 10 |"
    yield f"every time, by {drop.mean():.2f} points"
    yield f"only {np.sum(bar > 0)} of 10 splits, by {bar.mean():.2f}"
    for found in map(defenses.contest, list(defenses.WORLDS)[1:]):
        yield " | ".join(f"{found[name].mean():.1%}" for name in (BAR, DROP, TRAIN))

    accuracy, burden = means("accuracy_after"), means("capped_burden")
    for name in "None", BAR, DROP, "Train", PRICED:
        yield f"| {name} | {accuracy[name]:.1%} | {burden[name]:.2f} |"
    lost = {name: f"{100 * (accuracy['Train'] - each):.1f}" for name, each in accuracy.items()}
    yield f"down to {burden[PRICED]:.2f} and costs {lost[PRICED]} points"
    yield f"{burden['None']:.2f} with none, {burden[DROP]:.2f} with features dropped"
    yield f"{burden['Train']:.2f} under training and {burden[BAR]:.2f} under a raised bar"
    yield f"true gains costs {lost['Low guess']} points"
    yield f"the truth costs only {lost['High guess']}"
    yield f"rises from {burden['Train']:.2f} to {burden['High guess']:.2f}"


def test_the_target_needs_a_higher_bar_and_less_weight_on_savings_but_some():
    tilts, bars, start = explore.TILT.positions, explore.BAR.positions, explore.TILT.default
    on_records = max((explore.play(t, bar)[1], t, bar) for t in tilts for bar in bars)
    assert on_records[1:] == (start, explore.BAR.default)
    target = explore.best_play()[0] - 0.01
    winners = [(t, bar) for t in tilts for bar in bars if explore.play(t, bar)[2] > target]
    assert len(winners) > 5 and all(0 < t < start and bar > 50 for t, bar in winners)


def test_what_the_lesson_says_of_each_world():
    results = {world: defenses.contest(world) for world in defenses.WORLDS}
    assert all(0.0035 < results["Ours"][name].std(ddof=1) < 0.0065 for name in (BAR, DROP, TRAIN))
    for world, found in results.items():
        mean = {name: each.mean() for name, each in found.items()}
        assert -0.001 < mean[TRAIN] - max(mean[BAR], mean[DROP]) < 0.005
        assert mean[NONE] < mean[RETRAIN] < mean[TRAIN] - 0.02
        if "equal" in world:
            assert mean[BAR] == pytest.approx(mean[NOBODY], abs=0.002)
        elif world != "Ours":
            assert mean[BAR] < mean[DROP] - 0.03


@pytest.mark.parametrize("seed", range(3))
def test_the_favorite_feature_is_abandoned_only_without_bounds(seed):
    old, _ = defenses.split(seed)
    costs = Cost(np.inf), Cost(defenses.PER_UNIT), defenses.BOUNDED
    plain, free, bounded = (abs(defenses.trained(old, c).coef_[0]) * old.X.std(0) for c in costs)
    assert plain.argmax() == 3 and free[3] < 0.1 < 0.5 * plain[3] < bounded[3]


def test_the_bound_on_months_behind_is_enough_to_keep_it():
    old, _ = defenses.split()
    cost = Cost(defenses.PER_UNIT, lower=np.where(np.arange(6) == 3, 0, -np.inf))
    assert np.mean(old.X[:, 3] == 0) > 0.5
    assert abs(defenses.trained(old, cost).coef_[0, 3]) * old.X[:, 3].std() > 0.5


def test_one_problem_does_not_work_out_the_rates_of_the_next():
    first, second = (version(each, "0") for each in (questions.spread_out, questions.raise_by))
    assert first.steps[1] != second.steps[1]


def test_who_pays():
    accuracy, burden = means("accuracy_after"), means("capped_burden")
    assert burden[BAR] > burden["Train"] > burden[DROP] > 2 * burden["None"]
    assert burden[PRICED] == pytest.approx(0.8 * burden["Train"], rel=0.03)
    assert accuracy[BAR] - 0.005 < accuracy[PRICED] < accuracy[BAR]
    for reports in over_the_splits().values():
        men, women = ([r.groups[sex].capped_burden for r in reports] for sex in ("men", "women"))
        assert np.mean(men) > np.mean(women)


def test_secrecy_helps_one_model_and_hurts_the_other():
    """In each of the ten splits, and at each size of error."""
    for defended, sign in (False, 1), (True, -1):
        published, just_enough, all_out = defenses.secrecy(defended).values()
        assert published.shape == (10, len(defenses.ERRORS))
        change = sign * (just_enough - published)
        assert (change > 0.04).all() and (change.mean(axis=0) > 0.05).all()
        assert (np.diff(change.mean(axis=0)) > 0).all()
        assert np.abs(all_out - published).max() < 0.02


def test_the_wines_are_repaired():
    shown = run("own-model")
    new = shown["X_new"], shown["y_new"], shown["cost"]
    plain, raised, trained = (audit(model, *new).overall for model in shown["models"].values())
    assert raised.accuracy_after == pytest.approx(trained.accuracy_after, abs=0.025)
    for repaired in raised, trained:
        assert repaired.accuracy_after > plain.accuracy_after + 0.1
        assert repaired.accuracy_before < plain.accuracy_before


@pytest.mark.parametrize("seed", range(3))
def test_the_references_agree_with_the_library(seed, monkeypatch):
    monkeypatch.setattr(fitting, "CLEARLY", 1)  # the exercise has the loss alone, and no rivals
    rng = np.random.default_rng(seed)
    for w, c, room, shortfall in (case.values() for case in cheapest_price.cases(rng)):
        report = audit(rule(w, -shortfall), [0 * w], [1], Cost(c, 1, -room, room))
        assert cheapest_price.reference(w, c, room, shortfall) == pytest.approx(
            report.overall.burden
        )
    for x, w, b, c in (case.values() for case in cheapest_move.cases(rng)):
        moved = respond(rule(w, b), [x], Cost(c), gain=1e6)[0]
        assert cheapest_move.reference(x, w, b, c) == pytest.approx(moved, abs=1e-8)
    for case in accuracy_after.cases(rng)[:-1]:  # the last has a score of 0, which a model fails
        X, y, w, b, c, gain = case.values()
        report = audit(rule(w, b), X, y, Cost(c), gain)
        assert accuracy_after.reference(**case) == report.overall.accuracy_after
    for X, y, c, gain in (case.values() for case in train.cases(rng)):
        model = StrategicClassifier(Cost(c), C=1e9).fit(X, y, gain=gain)
        assert train.reference(X, y, c, gain)[0] == pytest.approx(model.coef_[0], abs=0.01)


def test_a_best_score_of_zero_passes():
    assert outcome_after_edit(LESSON, "accuracy_after", "lift >= 0", "lift > 0") == "wrong"


def test_the_problem_on_when_a_bar_is_enough():
    score, bars = np.linspace(-5, 5, 10_001), np.arange(0, 4.1, 0.25)[:, None]
    small, large = (np.mean((score + lift >= bars) != (score >= 0), axis=1) for lift in (1, 3))
    misjudged = 0.75 * small + 0.25 * large
    assert bars[misjudged.argmin()] == 1 and misjudged.min() == pytest.approx(0.05, abs=1e-3)


def test_the_problem_on_resumes():
    X, gain = np.array([[2.0, 1, 3], [8, 2, 2]]), [6, 4]
    cost = Cost([0.5, 5, np.inf], 1, upper=[10, np.inf, np.inf])

    def hours(w, b, gain):
        return cost.of(respond(rule(w, b), X, cost, gain) - X)

    assert hours([3, 10, 8], -70, np.inf) == pytest.approx([7, 3])
    assert (hours([3, 10, 8], -68, gain)[0], hours([3, 10, 8], -72, gain)[1]) == pytest.approx(gain)
    assert hours([0, 10, 8], -45, gain) == pytest.approx([5.5, 0])


@pytest.mark.parametrize(
    ("count", "weight", "norm", "share"), [(9, 1, 2, 0.6), (36, 0.25, 2, 0.3), (9, 1, 1, 0.2)]
)
def test_the_problem_on_one_feature_at_a_time(count, weight, norm, share):
    X = np.zeros((100, count))
    X[:, 0] = -np.arange(0.025, 5, 0.05) / weight
    assert audit(rule([weight] * count, 0), X, [0] * 100, Cost(1, norm)).overall.moved == share


def test_every_applicant_stays_in_view_at_every_setting():
    settings = product(explore.TILT.positions, explore.BAR.positions)
    highest = max(explore.play(tilt, bar)[0][: explore.SHOWN].max() for tilt, bar in settings)
    assert highest < explore.be_the_lender.scene.axes[1].get_ylim()[1]
