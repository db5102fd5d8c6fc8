"""Figures of lesson 10: the tables, three rates, one weight, two goals, and the frontier."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from stratkit.arguments import Array
from stratkit.explore import Choice, Explorer, Slider, runs_off, style
from stratkit.explore.lesson_08 import KINDS, LENIENCY, MARKS, plot_leniency, solid
from stratkit.gaming import credit_borrowers
from stratkit.imitation import (
    CREDIT_GROUPS,
    PolicyOutcome,
    Population,
    credit_population,
    credit_table,
    evaluate_policy,
)
from stratkit.imitation.exam import exam_population

FITS = {"Moments": "moments", "Paper": "paper"}
# As in Lesson 1, these two groups must not look like "would repay" and "would default".
PAIR = dict(zip(CREDIT_GROUPS[:2], style.GROUPS[2:], strict=True))
HERE: dict[str, Any] = style.CURRENT.point | {"markersize": 7}


@cache
def credit(group: str, fit: str = "Moments") -> Population:
    return credit_population(group, q=0.3, epsilon=0.5, fit=FITS[fit])


def draw_rows(axes: tuple[Axes, Axes]) -> str:
    steps, crowds = axes
    table, rows = credit_table("Caucasian"), slice(38, 43)
    below, upto = table.cumulative_percent[39:41]
    repay = (upto - below) * table.repayment[40]
    steps.step(table.score[rows], table.cumulative_percent[rows], where="post", **style.CURRENT)
    parts = {"Repay": solid(style.QUALIFIED), "Default": solid(style.UNQUALIFIED)}
    steps.bar(20, repay, 0.2, below, **parts["Repay"])
    steps.bar(20, upto - below - repay, 0.2, below + repay, **parts["Default"])
    steps.text(20.15, (below + upto) / 2, "Those at\nexactly 20", va="center")
    steps.set(xlabel="Score", ylabel="Percent at or below", title="One step of the table")
    style.legend(steps, parts, loc="upper left")
    for name, look in PAIR.items():
        scores, repays, _ = credit_borrowers(name)
        shares, edges = np.histogram(scores, np.arange(0, 101, 10), weights=repays / repays.sum())
        crowds.stairs(100 * shares, edges, **look)
    crowds.set(ylim=(0, 24), xlabel="Score", ylabel="Percent", title="Where the repayers score")
    style.legend(crowds, PAIR)
    return f"The step at 20 holds {upto - below:.2f}% of the group, and its lower part repays."


table_rows = Explorer(
    alt="Left: the cumulative percentage climbs in steps, and the step at the score 20 is split "
    "into those who repay and those who default. Right: the scores of each group's repayers. "
    "Those of African American repayers lie lower.",
    stage=lambda figure: figure.subplots(1, 2),
    draw=draw_rows,
)

THRESHOLDS = np.linspace(0, 1, 101)


def stage_bar(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0, 1), ylim=(0, 1.03), xlabel=r"Threshold $\theta$")
    ax.set_ylabel("Share of repayers accepted")
    for name, look in PAIR.items():
        ax.plot(THRESHOLDS, credit(name).true_positive_rate(THRESHOLDS), **look)
    style.legend(figure, PAIR | {"The gap": style.CURRENT})
    return ax


def draw_bar(ax: Axes, theta: float) -> str:
    first, second = rates = [credit(name).true_positive_rate(theta) for name in PAIR]
    ax.plot([theta, theta], rates, **style.CURRENT)
    for rate, look in zip(rates, PAIR.values(), strict=True):
        ax.plot(theta, rate, **look.point)
    return (
        f"A threshold of {theta:.2f} accepts {first:.1%} of Caucasian repayers, and {second:.1%} "
        f"of African American repayers. The gap is {abs(first - second):.3f}."
    )


same_bar = Explorer(
    alt="The share of each group's repayers who pass, against a common threshold. The African "
    "American curve lies below the Caucasian one, and they meet only at the two ends.",
    controls=(Slider("theta", "Threshold θ", low=0.0, high=1.0, step=0.01, default=0.3),),
    stage=stage_bar,
    draw=draw_bar,
    size=(6.5, 3.3),
)


def draw_columns(axes: Any) -> str:
    people, theta = credit("African American"), 0.4
    (s0, si, s1), alpha, q = people.tails(theta), people.alpha, people.q
    cheat = (1 - alpha) * people.manipulation_probability(theta)
    study = 1 - alpha - cheat
    names = "Qualified all along", "Improved", "Failed to improve", "Manipulated", "Unqualified"
    looks = [*map(solid, KINDS.values()), solid(style.REFERENCE)]
    panels = {  # the columns' widths, and their heights
        "Before the response": ([alpha, 0, 0, 0, 1 - alpha], [s1, 0, 0, 0, s0]),
        "After it": (
            [alpha, study * q, study * (1 - q), cheat, 0],
            [s1, s1, si, (1 - people.epsilon) * s1, 0],
        ),
    }
    for ax, (title, (widths, heights)) in zip(axes, panels.items(), strict=True):
        lefts = np.cumsum(widths) - widths
        ax.bar(lefts, 1, widths, align="edge", color="white", edgecolor=style.GRAY, linewidth=0.6)
        for left, width, height, look in zip(lefts, widths, heights, looks, strict=True):
            ax.bar(left, height, width, align="edge", **look)
        ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="Share of the group", title=title)
    axes[0].set_ylabel("Chance of a loan")
    style.legend(axes[0], {names[-1]: looks[-1]})
    style.legend(axes[1].figure, dict(zip(names[:-1], looks, strict=False)))
    before, after = (people.acceptance_rate(theta, responded) for responded in (False, True))
    return (
        f"The African American group, at a threshold of {theta}: {before:.1%} are accepted before "
        f"the response, and {after:.1%} after it. A repayer's chance is {s1:.1%} in both."
    )


before_and_after = Explorer(
    alt="One group as columns whose area is the share accepted. Before the response there are two, "
    "and the unqualified one is very low. After it, that one is split into people who improved, "
    "failed to improve or manipulated, each with a better chance than before.",
    stage=lambda figure: figure.subplots(1, 2, sharey=True),
    draw=draw_columns,
)

TABLE: dict[str, Any] = style.Style(style.GRAY, "-", width=4) | {"alpha": 0.5}


def stage_fits(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0, 1), ylim=(0, 1.03), xlabel=r"Threshold $\theta$", ylabel="Share who pass")
    fitted = {"Repayers, fitted": style.QUALIFIED, "Defaulters, fitted": style.UNQUALIFIED}
    style.legend(figure, fitted | {"The tables": TABLE})
    return ax


@cache
def tabled_and_fitted(group: str, fit: str) -> tuple[Array, ...]:
    """Scores on [0, 1], the table's repayers and defaulters, and the fit's three tails."""
    scores, repays, defaults = credit_borrowers(group)
    return scores / 100, repays, defaults, credit(group, fit).tails(scores / 100)


def draw_fits(ax: Axes, theta: float, fit: str, group: str) -> str:
    x, repays, defaults, tails = tabled_and_fitted(group, fit)
    here, dots, words = credit(group, fit).tails(theta), [], []
    for name, shares, law, look in (
        ("defaulters", defaults, 0, style.UNQUALIFIED),
        ("repayers", repays, 2, style.QUALIFIED),
    ):
        ax.plot(x, shares[::-1].cumsum()[::-1] / shares.sum(), **TABLE)
        ax.plot(x, tails[law], **look)
        seen, fitted = shares[x >= theta].sum() / shares.sum(), here[law]
        dots += [seen, fitted]
        words.append(f"Of {name}, {seen:.0%} pass in the tables and {fitted:.0%} in the fit.")
    ax.plot([theta] * 4, dots, **HERE)
    return "\n".join(words)


two_fits = Explorer(
    alt="The shares of repayers and of defaulters who pass each threshold, in the tables and in a "
    "Beta fit. The moments fit follows both tables; the paper's fit lies below the defaulters'.",
    controls=(
        Slider("theta", "Threshold θ", low=0.0, high=1.0, step=0.02, default=0.2),
        Choice("fit", "Fit", FITS),
        Choice("group", "Group", CREDIT_GROUPS),
    ),
    stage=stage_fits,
    draw=draw_fits,
    size=(6, 3.2),
)

WEIGHTS = np.linspace(1, 2, 101).round(2)
GAPS = {
    "equal_opportunity": ("Equal opportunity", style.Style(style.INK, "-")),
    "parity_before": ("Parity before", style.Style(style.SKY, "--")),
    "parity_after": ("Parity after", style.Style(style.ORANGE, "-")),
}


CREDIT_PAIRS = {
    "Caucasian, African American": CREDIT_GROUPS[:2],
    "Asian, Hispanic": ("Asian", "Hispanic"),
}


@cache
def adjusted(fit: str, names: tuple[str, ...] = CREDIT_GROUPS[:2]) -> PolicyOutcome:
    """The outcome for each of WEIGHTS as the k₁ of both groups."""
    groups = {name: credit(name, fit) for name in names}
    return evaluate_policy(groups, [p.optimal_threshold(k1=WEIGHTS) for p in groups.values()])


def stage_weight(figure: Figure) -> Any:
    panels = figure.subplots(1, 3)
    tops = {"True utility": 0.8, "Manipulation": 0.3, "Gaps": 0.5}
    for ax, (title, top) in zip(panels, tops.items(), strict=True):
        ax.set(xlim=(0.98, 2.02), ylim=(-0.02 * top, top), xlabel="Weight $k_1$", title=title)
    groups = dict(zip(("First group", "Second group"), PAIR.values(), strict=True))
    style.legend(figure, groups | dict(GAPS.values()))
    return panels


def trace(ax: Axes, values: Array, k: float, look: style.Style) -> float:
    """Draw a curve over WEIGHTS, mark it at k, and return its value there."""
    shown, here = ax.get_xlim()[1] >= WEIGHTS, values[k >= WEIGHTS][-1]
    ax.plot(WEIGHTS[shown], values[shown], **look)
    ax.plot(k, here, **look.point)
    return here


def draw_weight(panels: Any, k1: float, fit: str, groups: str) -> str:
    outcome, lines = adjusted(fit, CREDIT_PAIRS[groups]), []
    for i, (name, look) in enumerate(zip(CREDIT_PAIRS[groups], PAIR.values(), strict=True)):
        utility = trace(panels[0], outcome.utility[i], k1, look)
        manipulation = trace(panels[1], outcome.manipulation[i], k1, look)
        rule = style.threshold_words(outcome.thresholds[i][k1 >= WEIGHTS][-1], 0, 1, digits=3)
        lines.append(f"{name}: {rule}, utility {utility:.3f}, manipulation {manipulation:.3f}.")
    gaps = [
        f"{name.lower()} {trace(panels[2], outcome.unfairness[measure], k1, look):.3f}"
        for measure, (name, look) in GAPS.items()
    ]
    return "\n".join([*lines, f"Gaps: {', '.join(gaps)}."])


one_weight = Explorer(
    alt="Each group's utility and manipulation, and three gaps between the groups, against the "
    "weight on improvement. As it grows, all of them fall overall, with two jumps.",
    controls=(
        Slider("k1", "Weight k₁, for both groups", low=1.0, high=2.0, step=0.05, default=1.0),
        Choice("fit", "Fit", FITS),
        Choice("groups", "First and second group", CREDIT_PAIRS),
    ),
    stage=stage_weight,
    draw=draw_weight,
    size=(8, 3.3),
)

# For the group that is ahead and the one that is behind: α, q, ε and the weight to raise.
PAIRS = {
    "Pair A": ((0.6, 0.2, 0.2, "k1"), (0.35, 0.2, 0.2, "k2")),
    "Pair B": ((0.45, 0.1, 0.1, "k2"), (0.3, 0.1, 0.5, "k1")),
    "Pair C": ((0.1, 0.3, 0.7, "k1"), (0.05, 0.3, 0.7, "k1")),
}
RANKS = {
    "Ahead at the start": style.Style(style.SKY, "-", "^"),
    "Behind at the start": style.Style(style.ORANGE, "--", "D"),
}
START: dict[str, Any] = HERE | {"markerfacecolor": "white", "markeredgecolor": style.INK}


@cache
def invented(alpha: float, q: float, epsilon: float, weight: str) -> tuple[Population, Array]:
    """A group with normal scores, and its threshold as one weight runs through WEIGHTS."""
    people = exam_population(alpha, q, epsilon, cost_sd=0.25)
    return people, people.optimal_threshold(**{weight: WEIGHTS})


@cache
def response_to_weight(alpha: float, q: float, epsilon: float, weight: str) -> tuple[Array, Array]:
    """S₁ and P_M along that path."""
    people, theta = invented(alpha, q, epsilon, weight)
    return people.true_positive_rate(theta), people.manipulation_probability(theta)


@cache
def temptation_in(alpha: float, q: float, epsilon: float, weight: str) -> tuple[Array, str]:
    """A group's P_M at each of MARKS, and where on that curve its θ* lies."""
    people, theta = invented(alpha, q, epsilon, weight)
    peak = people.peak_manipulation_threshold()
    side = "left of its peak" if theta[0] <= peak else "right of its peak"
    return people.manipulation_probability(MARKS), side if peak < np.inf else "on a rising curve"


def stage_theorem(figure: Figure) -> Any:
    manipulation, rates = panels = figure.subplots(1, 2)
    manipulation.set(xlim=(-3.2, 5.2), ylim=(0, 0.8), title="Share who manipulate")
    manipulation.set_xticks([-3, -1, 1, 3, 5], ["−3 or less", "−1", "1", "3", "5 or more"])
    manipulation.set_xlabel(r"Threshold $\theta$")
    rates.set(xlim=(0.99, 1.51), ylim=(-0.03, 1.03), title="Share of repayers accepted")
    rates.set_xlabel("Weight")
    style.legend(figure, RANKS | {r"The start, $\theta^*$": START, "The gap": style.CURRENT})
    return panels


def draw_theorem(panels: Any, k: float, pair: str) -> str:
    lines, rates, now = [], [], np.flatnonzero(k >= WEIGHTS)[-1]
    for rank, group, look in zip(("Ahead", "Behind"), PAIRS[pair], RANKS.values(), strict=True):
        (rate, share), (curve, side) = response_to_weight(*group), temptation_in(*group)
        theta = invented(*group)[1].clip(MARKS[0], MARKS[-1])
        panels[0].plot(MARKS, curve, **look)
        panels[0].plot(theta[0], share[0], **START | {"markeredgecolor": look.color})
        panels[0].plot(theta[now], share[now], **look.point)
        rates.append((rate[0], trace(panels[1], rate, k, look)))
        lines.append(
            f"{rank} (α = {group[0]}, q = {group[1]}, ε = {group[2]}) starts {side}. "
            f"With {dict(k1='k₁', k2='k₂')[group[3]]} = {k:.2f}, "
            f"manipulation goes from {share[0]:.3f} to {share[now]:.3f}."
        )
    panels[1].plot([k, k], [rates[0][1], rates[1][1]], **style.CURRENT)
    before, after = np.abs(np.subtract(rates[0], rates[1]))
    return "\n".join([*lines, f"The gap started at {before:.3f}, and is {after:.3f}."])


three_pairs = Explorer(
    alt="Left: each of two groups' manipulation against its threshold, which a weight moves away "
    "from the peak. Right: the shares of their repayers accepted as the weight rises. Manipulation "
    "falls in both groups, while the rates can move apart, or meet and cross.",
    controls=(
        Slider("k", "Weight", low=1.0, high=1.5, step=0.01, default=1.0),
        Choice("pair", "Groups", PAIRS),
    ),
    stage=stage_theorem,
    draw=draw_theorem,
    size=(8, 3.3),
)

GRID = np.linspace(0, 0.35, 351)
GAP_CAPS = np.linspace(0, 0.16, 33).round(3)
ALLOWED = style.Style(style.GREEN)


@cache
def all_pairs() -> tuple[Array, Array, Array]:
    """Average utility, the gap and the larger P_M, with a row for each Caucasian threshold."""
    outcome = evaluate_policy({name: credit(name) for name in PAIR}, (GRID[:, None], GRID))
    gap = outcome.unfairness["equal_opportunity"]
    return outcome.utility.mean(axis=0), gap, outcome.manipulation.max(axis=0)


@cache
def by_utility() -> NDArray[np.intp]:
    return np.argsort(-all_pairs()[0], axis=None)


@cache
def best_pairs(max_manipulation: float) -> Any:
    """The rows and columns of the best pairs, one for each of GAP_CAPS."""
    _, gap, manipulation = all_pairs()
    order = by_utility()[manipulation.ravel()[by_utility()] <= max_manipulation]
    least_so_far = np.minimum.accumulate(gap.ravel()[order])
    return np.unravel_index(order[np.searchsorted(-least_so_far, -GAP_CAPS)], gap.shape)


def stage_frontier(figure: Figure) -> tuple[Axes, Axes]:
    plane, price = figure.subplots(1, 2)
    plane.set(xlim=(0, 0.35), ylim=(0, 0.35), title="Pairs of thresholds")
    plane.set(xlabel="Caucasian", ylabel="African American")
    plane.plot([0, 0.35], [0, 0.35], **style.REFERENCE)
    price.set(xlim=(-0.005, 0.165), ylim=(0.37, 0.42), title="The frontier")
    price.set_xticks([0, 0.05, 0.1, 0.15])
    price.set(xlabel="Cap on the gap", ylabel="Best average utility")
    entries = {"Within both caps": ALLOWED.area, "Best pair": HERE, "Frontier": style.UTILITY}
    style.legend(figure, entries | {"One threshold for all": style.REFERENCE})
    return plane, price


def draw_frontier(axes: tuple[Axes, Axes], max_gap: float, max_manipulation: float) -> str:
    plane, price = axes
    utility, gap, manipulation = all_pairs()
    allowed = (gap <= max_gap) & (manipulation <= max_manipulation)
    low, high = GRID[allowed.argmax(axis=1)], GRID[-1 - allowed[:, ::-1].argmax(axis=1)]
    plane.fill_between(GRID, low, high, where=allowed.any(axis=1).tolist(), **ALLOWED.area)
    rows, columns = best_pairs(max_manipulation)
    here = np.argmax(max_gap <= GAP_CAPS)
    best = rows[here], columns[here]
    plane.plot(GRID[best[0]], GRID[best[1]], **HERE)
    price.plot(GAP_CAPS[1:], utility[rows, columns][1:], **style.UTILITY)
    price.plot(max_gap, utility[best], **HERE)
    rules = [
        f"{name}: {style.threshold_words(GRID[i], 0, 1, digits=3)}."
        for name, i in zip(PAIR, best, strict=True)
    ]
    return (
        f"{' '.join(rules)}\nAverage utility is {utility[best]:.3f}, the gap is {gap[best]:.3f}, "
        f"and the higher manipulation is {manipulation[best]:.3f}."
    )


frontier = Explorer(
    alt="Left: the pairs of thresholds that meet both caps, and the best of them. Right: the best "
    "utility against the cap on the gap. As the cap tightens it falls slowly, then faster.",
    controls=(
        Slider("max_gap", "Cap on the gap", low=0.005, high=0.16, step=0.005, default=0.16),
        Slider("max_manipulation", "Cap on manipulation", 0.03, 0.25, step=0.01, default=0.25),
    ),
    stage=stage_frontier,
    draw=draw_frontier,
)

FOUR = PAIR | {
    "Hispanic": style.Style(style.SKY, "-"),
    "Asian": style.Style(style.ORANGE, "--"),
}


def stage_incentives(figure: Figure) -> Any:
    *ratios, share = panels = figure.subplots(1, 3)
    for ax, title in zip(ratios, ("$f_I/f_0$", "$f_1/f_I$"), strict=True):
        ax.set(yscale="log", xlim=(0, 1), ylim=(0.01, 1000), xlabel="Score", title=title)
    share.set(xlim=(0, 1), ylim=(0, 0.75), xlabel=r"Threshold $\theta$", title="$P_M$")
    style.legend(figure, FOUR | {r"Strategic $\theta^*$": HERE})
    return panels


def draw_incentives(panels: Any, fit: str) -> str:
    x, peaks = THRESHOLDS[1:-1], []
    for name, look in FOUR.items():
        people = credit(name, fit)
        f0, fi, f1 = people.scores.densities(x)
        runs_off(panels[0].plot(x, fi / f0, **look))
        runs_off(panels[1].plot(x, f1 / fi, **look))
        panels[2].plot(THRESHOLDS, people.manipulation_probability(THRESHOLDS), **look)
        best = people.optimal_threshold()
        panels[2].plot(best, people.manipulation_probability(best), **HERE)
        peaks.append(f"{name} {people.peak_manipulation_threshold():.2f}")
    return f"Manipulation peaks at these thresholds: {', '.join(peaks)}."


credit_incentives = Explorer(
    alt="For four credit groups: two ratios of score densities, which both rise with the score, "
    "and the share who manipulate, which rises to a peak far above each strategic threshold.",
    controls=(Choice("fit", "Fit", FITS),),
    stage=stage_incentives,
    draw=draw_incentives,
)


def draw_leniency(axes: Any) -> str:
    starts = []
    for ax, name in zip(axes.flat, CREDIT_GROUPS, strict=True):
        starts.append(f"{name} {plot_leniency(ax, credit(name, 'Paper'), 0, 1):.2f}")
        ax.set(ylim=(-0.03, 1.03), ylabel="Threshold", title=name)
        ax.label_outer()
    style.legend(axes[0, 0].figure, LENIENCY)
    return (
        "Under the paper's fit, all three curves lie below the non-strategic threshold from these "
        f"values of q on: {', '.join(starts)}."
    )


credit_leniency = Explorer(
    alt="For each of four credit groups, the strategic threshold against the success rate of "
    "improving, at three detection rates. Every curve falls to zero, below the non-strategic one.",
    stage=lambda figure: figure.subplots(2, 2, sharex=True, sharey=True),
    draw=draw_leniency,
    size=(8, 5),
)
