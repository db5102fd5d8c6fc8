"""Figures of lesson 13: the cheapest way past a linear rule, and four defenses on real data."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from stratkit.arguments import Array
from stratkit.explore import Choice, Explorer, Slider, defenses, runs_off, style
from stratkit.explore.defenses import FACTORS, WORLDS

DOT: dict[str, Any] = {"markersize": 4.5, "markeredgewidth": 0, "alpha": 0.7}
LABELS: dict[str, Any] = {
    "Would repay": style.QUALIFIED.point | DOT,
    "Would default": style.UNQUALIFIED.point | DOT,
}
RULE: dict[str, Any] = style.CURRENT | {"linewidth": 1, "zorder": 5}
PLAIN, TRAINED, DROPPED = style.NONSTRATEGIC_UTILITY, style.UTILITY, style.GROUPS[2]


def scatter(ax: Axes, x: Array, height: Array, y: Array) -> None:
    for label, look in zip((1, 0), LABELS.values(), strict=True):
        ax.plot(x[y == label], height[y == label], **look)


# The game: history is fixed, savings can be padded, and each person has a reach of their own.

SHOWN = 400  # of the people, who are all counted
TILT = Slider("tilt", "Share of the weight on savings", low=0, high=1, step=0.05, default=0.7)
BAR = Slider("bar", "The bar", low=30, high=90, step=2, default=50)


@cache
def town() -> tuple[Array, Array, Any, Array]:
    rng = np.random.default_rng(13)
    y = np.arange(4000) % 2
    history, savings = (50 + gap * (y - 0.5) + rng.normal(0, 10, len(y)) for gap in (14, 30))
    return history, savings, y, np.minimum(rng.lognormal(np.log(45), 0.6, len(y)), 90)


def play(tilt: float, bar: float) -> tuple[Array, float, float]:
    """The savings that people show, and the accuracy on the old records and on the applicants."""
    history, savings, y, reach = town()
    shortfall = bar - (1 - tilt) * history - tilt * savings
    accepted = shortfall <= tilt * reach
    padding = np.where(accepted, np.maximum(shortfall, 0), 0) / (tilt or 1)
    return savings + padding, float(np.mean((shortfall <= 0) == y)), float(np.mean(accepted == y))


@cache
def best_play(tilt: float | None = None) -> tuple[float, float, float]:
    """The highest accuracy that the sliders allow, with its tilt and its bar."""
    tilts = TILT.positions if tilt is None else [tilt]
    return max((play(t, bar)[2], t, bar) for t in tilts for bar in BAR.positions)


def stage_town(figure: Figure) -> Any:
    axes = figure.subplots(1, 2, sharey=True)
    for ax, title in zip(axes, ("Your old records", "This year's applicants"), strict=True):
        ax.set(xlim=(10, 90), ylim=(0, 180), xlabel="Payment history", title=title)
    axes[0].set_ylabel("Savings shown")
    history, savings, y, _ = (each[:SHOWN] for each in town())
    scatter(axes[0], history, savings, y)
    style.legend(figure, LABELS | {"Your rule": RULE})
    return axes


def draw_town(axes: Any, tilt: float, bar: float) -> str:
    history, _, y, _ = town()
    shown, before, after = play(tilt, bar)
    scatter(axes[1], history[:SHOWN], shown[:SHOWN], y[:SHOWN])
    ends = np.array([-200, 200])
    for ax in axes:
        runs_off(ax.plot(bar + tilt * ends, bar - (1 - tilt) * ends, **RULE))
    verdict = "You have beaten" if after > best_play()[0] - 0.01 else "Try to beat"
    return (
        f"Your rule is right about {before:.1%} of the old records, and {after:.1%} of this "
        f"year's applicants. {verdict} {best_play()[0] - 0.01:.1%}."
    )


be_the_lender = Explorer(
    alt="Two clouds of people by payment history and savings, each cut by the lender's line. In "
    "the old records the cloud is whole. Among this year's applicants many sit on the line.",
    controls=(BAR, TILT),
    stage=stage_town,
    draw=draw_town,
    size=(8, 4.6),
)

RATES, SHORTFALL = np.array([30, 40]), 30
NORMS = {"Norm 1: add the bills": 1, "Norm 2: their length": 2}


def stage_bills(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0, 1.6), ylim=(0, 1.05), aspect="equal")
    ax.set(xlabel="Bill for income, at a rate of 30", ylabel="Bill for savings, at a rate of 40")
    ax.fill([0, 1, 1.6, 1.6, 0], [0.75, 0, 0, 1.05, 1.05], **style.QUALIFIED.area)
    ax.plot([0, 1], [0.75, 0], **style.QUALIFIED)
    marks = {"Within budget": style.AGENTS.area, "Most points": style.AGENTS.point}
    style.legend(figure, marks | {"Accepted: 30 points or more": style.QUALIFIED.area})
    return ax


def draw_bills(ax: Axes, budget: float, norm: str) -> str:
    angles = np.linspace(0, np.pi / 2, 60)
    edge = np.array([np.cos(angles), np.sin(angles)])
    edge *= budget / np.linalg.norm(edge, NORMS[norm], axis=0)
    best = budget * (RATES / np.linalg.norm(RATES) if NORMS[norm] == 2 else np.array([0, 1]))
    ax.fill([0, *edge[0]], [0, *edge[1]], **style.AGENTS.area)
    ax.plot(*edge, **style.AGENTS)
    ax.plot(*best, **style.AGENTS.point)
    points = best @ RATES
    return (
        f"The best bills are {best[0]:.2f} for income and {best[1]:.2f} for savings. They buy "
        f"{points:.1f} points, which is {'' if points > SHORTFALL - 1e-9 else 'not '}enough."
    )


cheapest_way = Explorer(
    alt="The bills that a budget allows form a triangle under norm 1 and a quarter circle under "
    "norm 2. As the budget grows, the shape reaches the slanted edge of the accepted region.",
    controls=(
        Slider("budget", "Budget", low=0.1, high=1, step=0.05, default=0.4),
        Choice("norm", "How the bills combine", NORMS),
    ),
    stage=stage_bills,
    draw=draw_bills,
    size=(6.4, 3.9),
)

LIFTS = {"Each their own": (0, 3), "The same for all": (1.5, 1.5)}  # the range of the gains


@cache
def scores_and_lifts(gains: str) -> tuple[Array, Array, Any]:
    old, new = defenses.split()
    gain = np.random.default_rng(0).uniform(*LIFTS[gains], len(new.y))
    model = defenses.ordinary(old.X, old.y)
    lift = gain * np.linalg.norm(model.coef_[0] / defenses.PER_UNIT)
    return model.decision_function(new.X), lift, new.y


def stage_lifts(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(-9, 2), ylim=(0, 5), xlabel="Score before gaming", ylabel="Lift")
    ax.axvline(0, **style.REFERENCE)
    lines = {"Cut you want": style.REFERENCE, "Cut you get": RULE}
    style.legend(figure, LABELS | lines | {"Accepted": style.QUALIFIED.area})
    return ax


def draw_lifts(ax: Axes, bar: float, gains: str) -> str:
    score, lift, y = scores_and_lifts(gains)
    runs_off(ax.fill([bar, bar - 6, 9, 9], [0, 6, 6, 0], **style.QUALIFIED.area))
    runs_off(ax.plot([bar, bar - 6], [0, 6], **RULE))
    scatter(ax, score[:500], lift[:500], y[:500])
    accepted, wanted = score + lift > bar, score > 0
    return (
        f"{np.mean(accepted & ~wanted):.0%} of people get in although you meant to reject them, "
        f"and {np.mean(wanted & ~accepted):.0%} are kept out although you meant to accept them. "
        f"Accuracy is {np.mean(accepted == y):.1%}, against {np.mean(wanted == y):.1%} ungamed."
    )


slanted_cut = Explorer(
    alt="Card holders by score and lift. The lender wants a vertical cut at a score of 0. Gaming "
    "makes the real cut a slanted line, which the bar slides sideways without straightening.",
    controls=(
        Slider("bar", "Raise the bar by", low=0, high=4, step=0.2, default=0),
        Choice("gains", "Gains", LIFTS),
    ),
    stage=stage_lifts,
    draw=draw_lifts,
)

DEFENSES = "No defense", "Raise the bar", "Drop features", "Retrain", "Train for the response"


def stage_contest(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0.5, 0.73), ylim=(4.5, -0.5), xlabel="Accuracy on new people, after gaming")
    ax.set_yticks(range(5), DEFENSES)
    ax.set_xticks(np.arange(0.5, 0.73, 0.05))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.grid(axis="y")
    marks = {"One split": TRAINED.point | DOT, "If nobody gamed": style.REFERENCE}
    style.legend(figure, marks)
    return ax


def draw_contest(ax: Axes, world: str) -> str:
    results = defenses.contest(world)
    ax.axvline(results["Nobody games"].mean(), **style.REFERENCE)
    for row, name in enumerate(DEFENSES):
        heights = row + np.linspace(-0.2, 0.2, defenses.SPLITS)
        ax.plot(results[name], heights, **TRAINED.point | DOT)
    means = (f"{name.lower()} {accuracy.mean():.1%}" for name, accuracy in results.items())
    bar, drop = (np.sum(results[DEFENSES[-1]] > results[rival]) for rival in DEFENSES[1:3])
    return (
        f"Means over {defenses.SPLITS} splits: {'; '.join(means)}. Training beats raising the bar "
        f"in {bar} of them, and dropping features in {drop}."
    )


contest = Explorer(
    alt="The accuracy of four defenses and of none, with a dot for each of ten splits. Training "
    "for the response is at or near the front in every world, and a simpler defense is beside it.",
    controls=(Choice("world", "World", WORLDS),),
    stage=stage_contest,
    draw=draw_contest,
    size=(8, 3.2),
)


@cache
def standard_weights(world: str) -> tuple[Array, Array]:
    old, _ = defenses.split(0, WORLDS[world])
    models = defenses.ordinary(old.X, old.y), defenses.trained(old, WORLDS[world].cost)
    plain, trained = (model.coef_[0] * old.X.std(axis=0) for model in models)
    return plain, trained


def stage_weights(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(-1.1, 0.5), ylim=(5.5, -0.5), xlabel="Weight, per standard deviation")
    ax.set_yticks(range(6), defenses.cards().features)
    ax.axvline(0, **style.REFERENCE)
    ax.axhspan(2.5, 5.5, **style.AGENTS.area)
    marks = {"Ordinary": PLAIN.point, "Trained for the response": TRAINED.point}
    style.legend(figure, marks | {"Can be changed": style.AGENTS.area})
    return ax


def draw_weights(ax: Axes, world: str) -> str:
    plain, trained = standard_weights(world)
    ax.hlines(range(6), plain, trained, color=PLAIN.color, linewidth=1)
    ax.plot(plain, range(6), **PLAIN.point)
    ax.plot(trained, range(6), **TRAINED.point)
    before, after = (np.abs(w[3:]).sum() / np.abs(w).sum() for w in (plain, trained))
    return (
        f"Changeable features carry {before:.0%} of the ordinary model's weight, and {after:.0%} "
        "of the trained one's."
    )


weights = Explorer(
    alt="The six weights of the ordinary model and of the one trained for the response. With "
    "unequal gains and no bounds, the weights of the changeable features shrink almost to zero.",
    controls=(Choice("world", "World", [*list(WORLDS)[1:], "Ours"]),),
    stage=stage_weights,
    draw=draw_weights,
    size=(8, 3),
)

PRICES = tuple(np.arange(11) / 10)


@cache
def priced(price: float) -> Any:
    old, new = defenses.split()
    return defenses.report(defenses.trained(old, burden_price=price), new)


@cache
def simple_defenses() -> dict[str, Any]:
    old, new = defenses.split()
    models = defenses.ordinary(old.X, old.y), defenses.raised(old), defenses.dropped(old)
    return {k: defenses.report(m, new).overall for k, m in zip(DEFENSES, models, strict=False)}


def stage_frontier(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0, 0.46), ylim=(0.62, 0.71), ylabel="Accuracy after gaming")
    ax.set_xlabel("Social burden, capped at the gain")
    ax.set_yticks(np.arange(0.62, 0.71, 0.02))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    curve = [priced(price).overall for price in PRICES]
    ax.plot([c.capped_burden for c in curve], [c.accuracy_after for c in curve], **TRAINED)
    for name, found in simple_defenses().items():
        place = found.capped_burden, found.accuracy_after
        ax.plot(*place, **PLAIN.point)
        ax.annotate(name, place, (4, -14), textcoords="offset points")
    marks = {"Trained, at each strength": TRAINED, "Your choice": style.CURRENT.point}
    style.legend(figure, marks | {"Other defenses": PLAIN.point})
    return ax


def draw_frontier(ax: Axes, price: float) -> str:
    found, groups = priced(price).overall, priced(price).groups
    ax.plot(found.capped_burden, found.accuracy_after, **style.CURRENT.point)
    return (
        f"Accuracy is {found.accuracy_after:.1%}. The burden is {found.capped_burden:.2f}: "
        f"{groups['men'].capped_burden:.2f} for men, {groups['women'].capped_burden:.2f} for women."
    )


who_pays = Explorer(
    alt="Accuracy against social burden. A stronger penalty moves the trained model down a curve "
    "toward less of both. Raising the bar lies far to the right, with the heaviest burden.",
    controls=(Slider("price", "Strength of the penalty", low=0, high=1, step=0.1, default=0),),
    stage=stage_frontier,
    draw=draw_frontier,
    size=(8, 3.3),
)


@cache
def guessed(factor: float) -> Array:
    """Accuracy against each truth, of a model trained for `factor` times our gains."""
    old, new = defenses.split()
    return defenses.against_each_truth(defenses.trained(old._replace(gain=factor * old.gain)), new)


def stage_guess(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xscale="log", xlim=(1 / 8, 8), ylim=(0.6, 0.73), ylabel="Accuracy after gaming")
    ax.set_xlabel("True gains, as a multiple of ours")
    ax.set_xticks(FACTORS[::2], ["1/8", "1/4", "1/2", "1", "2", "4", "8"])
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    old, new = defenses.split()
    for model, look in (defenses.ordinary(old.X, old.y), PLAIN), (defenses.dropped(old), DROPPED):
        ax.plot(FACTORS, defenses.against_each_truth(model, new), **look)
    curves = {"No defense": PLAIN, "Drop features": DROPPED, "Trained": TRAINED}
    style.legend(figure, curves | {"Gains assumed": style.REFERENCE})
    return ax


GUESSES = {"Ours": 1.0, "A quarter": 0.25, "Half": 0.5, "Double": 2.0, "Four times": 4.0}


def draw_guess(ax: Axes, guess: str) -> str:
    accuracy = guessed(GUESSES[guess])
    ax.plot(FACTORS, accuracy, **TRAINED)
    ax.axvline(GUESSES[guess], **style.REFERENCE)
    return (
        "On the first split, the trained model scores between "
        f"{accuracy.min():.1%} and {accuracy.max():.1%}, depending on the truth."
    )


wrong_guess = Explorer(
    alt="Accuracy against the true size of the gains. The undefended model falls steeply, the one "
    "without changeable features is flat, and the trained model falls gently.",
    controls=(Choice("guess", "Gains assumed in training", GUESSES),),
    stage=stage_guess,
    draw=draw_guess,
    size=(8, 3.2),
)


def draw_secrecy(figure: Figure) -> str:
    axes = figure.subplots(1, 2, sharey=True)
    for ax, defended, title in zip(axes, (False, True), ("No defense", "Raised bar"), strict=True):
        curves = defenses.secrecy(defended)
        for accuracy, look in zip(curves.values(), style.GROUPS, strict=False):
            ax.plot(defenses.ERRORS, accuracy.mean(axis=0), **look)
        ax.set(xlim=(0.1, 1), ylim=(0.5, 0.75), title=title)
        ax.set_xlabel("Error in people's guess of each weight")
    axes[0].set_ylabel("Accuracy after gaming")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    style.legend(figure, dict(zip(curves, style.GROUPS, strict=False)))
    return "Secrecy helps the undefended model, and hurts the one with a raised bar."


secrecy = Explorer(
    alt="Accuracy when the rule is published and when it is secret. Secrecy matters little if "
    "people spend all they can. If they buy just enough, it helps one model and hurts the other.",
    stage=lambda figure: figure,
    draw=draw_secrecy,
    size=(8, 3.2),
)
