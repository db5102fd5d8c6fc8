"""Figures of lesson 1: the credit data, a crowd that games, and the price of stopping it."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from stratkit import gaming
from stratkit.arguments import Array
from stratkit.explore import Explorer, Slider, style
from stratkit.imitation import CREDIT_GROUPS

NAIVE, ROBUST, COST = 27, 47, 0.05  # the lesson's running example
THRESHOLDS = np.arange(0, 70.5, 0.5)
LABELS = {"Would repay": style.QUALIFIED, "Would default": style.UNQUALIFIED}
HERE: dict[str, Any] = style.CURRENT.point | {"markersize": 7}

borrowers = cache(gaming.credit_borrowers)


def stage_scores(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0, 100), ylim=(0, 0.07), xlabel="Credit score, in bins of 5 points")
    ax.set_ylabel("Share of everyone")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    style.legend(figure, LABELS)
    return ax


def draw_scores(ax: Axes) -> str:
    scores, repays, defaults = borrowers()
    for shares, look in zip((repays, defaults), LABELS.values(), strict=True):
        heights, edges = np.histogram(scores, bins=20, range=(0, 100), weights=shares)
        steps = np.append(heights, heights[-1])
        ax.plot(edges, steps, drawstyle="steps-post", **look)
    return (
        f"{repays.sum():.1%} of people would repay, and their average score is "
        f"{np.average(scores, weights=repays):.0f}. "
        f"Those who would default average {np.average(scores, weights=defaults):.0f}."
    )


def draw_naive_bar(ax: Axes) -> str:
    ax.axvline(NAIVE, **style.CURRENT)
    ax.text(NAIVE - 1, 0.063, "← rejected", ha="right")
    ax.text(NAIVE + 1, 0.063, f"accepted, from {NAIVE} up →")
    return draw_scores(ax)


credit_scores = Explorer(
    alt="Histograms of credit scores. People who would default have mostly low scores, people who "
    "would repay have mostly higher ones, and the two histograms cross near the line at 27.",
    controls=(),
    stage=stage_scores,
    draw=draw_naive_bar,
    size=(8, 3),
)

TOWN_COST, TO_BEAT = 0.04, 570  # the reader is told only the second
SEATS = np.divmod(np.arange(1000), 20)  # the column and the row of each of the town's applicants
TINY = {"markersize": 5, "markeredgewidth": 0}
LEDGER: dict[str, Any] = {
    "Loan repaid": style.QUALIFIED.point | TINY,
    "Loan not repaid": style.UNQUALIFIED.point | TINY,
    "Turned away": style.REFERENCE.point | TINY | {"marker": "."},
}


def town_loans(theta: int) -> tuple[int, int]:
    """How many of the town's 1,000 applicants get a loan and repay, and how many default."""
    scores, repays, defaults = borrowers()
    accepted = gaming.best_response(scores, theta, TOWN_COST) >= theta
    good, bad = 1000 * repays[accepted].sum(), 1000 * defaults[accepted].sum()
    return round(good), round(good) - round(good - bad)  # so that the profit is rounded only once


def stage_desk(figure: Figure) -> tuple[Axes, Axes]:
    people, till = figure.subplots(1, 2, width_ratios=(6, 1))
    people.set(xlim=(-1, 50), ylim=(-1, 20), title="Your 1,000 applicants")
    people.set_axis_off()
    till.set(xlim=(-1, 1), ylim=(0, 620), xticks=[], title="Profit")
    till.axhline(TO_BEAT, **style.CURRENT)
    style.legend(figure, LEDGER | {"Profit to beat": style.CURRENT})
    return people, till


def draw_desk(axes: tuple[Axes, Axes], theta: int) -> str:
    people, till = axes
    good, bad = town_loans(theta)
    blocks = np.split(np.array(SEATS), [good, good + bad], axis=1)
    for block, look in zip(blocks, LEDGER.values(), strict=True):
        people.plot(*block, **look)
    won = good - bad > TO_BEAT
    till.add_artist(Rectangle((-0.6, 0), 1.2, good - bad, color=style.GREEN if won else style.GRAY))
    return (
        f"You post θ = {theta} and make {good + bad} loans, of which {bad} are not repaid. "
        f"Your profit is {good - bad}{', which beats' if won else '; the mark to beat is'} "
        f"{TO_BEAT}."
    )


lenders_desk = Explorer(
    alt="A lender's books: a thousand applicants, marked as repaid, not repaid or turned away, "
    "beside a bar that compares the profit with the mark to beat.",
    controls=(Slider("theta", "Your threshold θ", low=10, high=90, step=1, default=NAIVE),),
    stage=stage_desk,
    draw=draw_desk,
    size=(8, 3.2),
    lossless=True,  # a quarter of the bytes, for this grid of markers
)

COLUMN = 3  # points of score in each column of the crowd, so that a column starts at NAIVE
SMALL = {"markersize": 7, "markeredgewidth": 0}  # less than the height of a row
PEOPLE: dict[str, Any] = {name: look.point | SMALL for name, look in LABELS.items()}
LEFT_BEHIND: dict[str, Any] = style.REFERENCE.point | SMALL | {"marker": "."}
REACH: dict[str, Any] = style.REFERENCE.area | {"alpha": 0.12}
CROWD = PEOPLE | {"Place left by a mover": LEFT_BEHIND, "Within reach": REACH}


@cache
def hundred_people() -> tuple[Array, NDArray[np.bool]]:
    """One person at each percentile, labeled so that the running count of repayers is right."""
    scores, repays, defaults = borrowers()
    below = np.cumsum(repays + defaults)
    repaid = np.interp(np.linspace(0, 1, 101), [0, *below], [0, *np.cumsum(repays)])
    return scores[np.searchsorted(below, np.arange(0.005, 1, 0.01))], np.diff(repaid.round(2)) > 0


def stacked(scores: Array, theta: float = NAIVE) -> Array:
    """Where to draw each person: at their column's mean score, on top of those already in it."""
    # The threshold has its own column, and the others are counted from it.
    column = np.where(scores == theta, np.inf, (scores - theta) // COLUMN)
    together = column[:, None] == column
    return np.array([together @ scores / together.sum(axis=1), np.tril(together).sum(axis=1)])


def leaps(starts: Array, ends: Array) -> Array:
    """A curve from each start to its end, rising first, all in one line split by NaN."""
    along = np.append(np.linspace(0, 1, 12), np.nan)
    eased = np.array([along**2, 1 - (1 - along) ** 2])[:, None]
    return (starts[..., None] + (ends - starts)[..., None] * eased).reshape(2, -1)


def place_crowd(ax: Axes, theta: float, c: float) -> None:
    """Draw the hundred people where they report, and the leap that each mover made."""
    true, repaid = hundred_people()
    reported = gaming.best_response(true, theta, c)
    moved, reach, top = reported > true, min(1 / c, theta), ax.get_ylim()[1]
    ax.add_artist(Rectangle((theta - reach, 0), reach, top, **REACH))
    origins = stacked(true[moved], theta)
    places = stacked(reported[::-1], theta)[:, ::-1]  # those from furthest away go on top
    ax.plot(*origins, **LEFT_BEHIND)
    for who, look in zip((repaid, ~repaid), PEOPLE.values(), strict=True):
        paths = leaps(origins[:, who[moved]], places[:, who & moved])
        ax.plot(*paths, color=look["color"], linewidth=0.8, alpha=0.45)
        ax.plot(*places[:, who], **look)
    ax.plot([theta, theta], [np.sum(reported == theta) + 1, top], **style.CURRENT)


def movers(theta: float, c: float) -> tuple[float, float]:
    """In the full data: the share of people who move, and the share of those who would default."""
    scores, repays, defaults = borrowers()
    moves = gaming.best_response(scores, theta, c) > scores
    share = (repays + defaults)[moves].sum()
    return share, defaults[moves].sum() / share


def stage_crowd(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0, 102), ylim=(0, 28), xlabel="Score that the lender sees", ylabel="People")
    ax.text(NAIVE - 1.5, 26.3, "← rejected", ha="right")
    ax.text(NAIVE + 1.5, 26.3, "accepted →")
    style.legend(figure, CROWD)
    return ax


def draw_crowd(ax: Axes, c: float) -> str:
    place_crowd(ax, NAIVE, c)
    share, defaulters = movers(NAIVE, c)
    return (
        f"A loan is worth {1 / c:.1f} points. In the full data {share:.0%} of people move, "
        f"and {defaulters:.0%} of those would default."
    )


crowd = Explorer(
    alt="One hundred applicants, stacked by the score that they report. Those within reach of the "
    "threshold leap from their places and form a tower exactly on it.",
    controls=(Slider("c", "Cost of a point, c", low=0.04, high=0.3, step=0.01, default=COST),),
    stage=stage_crowd,
    draw=draw_crowd,
    size=(7, 3.8),
)


def draw_real_bar(ax: Axes) -> str:
    draw_scores(ax)
    real = NAIVE - 1 / COST
    ax.set(ylim=(0, 0.085), xlabel="True score, in bins of 5 points")
    ax.axvspan(real, NAIVE, **REACH)
    ax.axvline(NAIVE, **style.REFERENCE)
    ax.axvline(real, **style.CURRENT)
    ax.text(NAIVE + 1, 0.066, f"Announced bar, {NAIVE}")
    ax.text(real + 1, 0.077, f"Real bar, {real:g}")
    ax.annotate("", (real, 0.068), (NAIVE, 0.068), arrowprops={"arrowstyle": "->"})
    share, defaulters = movers(NAIVE, COST)
    return (
        f"The shaded band now gets loans. It holds defaulters who are {share * defaulters:.1%} of "
        f"everyone, and repayers who are only {share * (1 - defaulters):.1%}."
    )


real_bar = Explorer(
    alt="The histograms of true scores, with the announced bar at 27 and the real one at 7. The "
    "band between the two holds far more defaulters than repayers.",
    controls=(),
    stage=stage_scores,
    draw=draw_real_bar,
    size=(8, 3),
)


def stage_accuracy(ax: Axes) -> None:
    ax.set(xlim=(0, 71), ylim=(0.55, 0.92), xlabel=r"Threshold $\theta$", ylabel="Accuracy")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def stage_bar(figure: Figure) -> Axes:
    ax = figure.subplots()
    stage_accuracy(ax)
    honest = gaming.accuracy(*borrowers(), THRESHOLDS)
    ax.plot(THRESHOLDS, honest, **style.NONSTRATEGIC_UTILITY)
    ax.axhline(honest.max(), **style.REFERENCE)
    curves = {"If nobody games": style.NONSTRATEGIC_UTILITY, "After gaming": style.UTILITY}
    style.legend(figure, curves | {"Best without gaming": style.REFERENCE, "Reach": style.CURRENT})
    return ax


def draw_bar(ax: Axes, theta: int, c: float) -> str:
    so_far = THRESHOLDS[: 2 * theta + 1]
    curve = gaming.accuracy(*borrowers(), so_far, c)
    gamed = curve[-1]
    ax.plot(so_far, curve, **style.UTILITY)
    ax.plot([max(theta - 1 / c, 0), theta], [gamed, gamed], **style.CURRENT)
    ax.plot(theta, gamed, **HERE)
    who = f"true scores from {theta - 1 / c:.1f} up" if theta > 1 / c else "everyone"
    return f"Announcing θ = {theta} lets in {who}. Accuracy after gaming is {gamed:.1%}."


raise_the_bar = Explorer(
    alt="Accuracy against the announced threshold. One curve assumes that nobody games. The other, "
    "drawn as far as the slider, is the same curve moved to the right by the applicants' reach.",
    controls=(
        Slider("theta", "Threshold θ", low=10, high=70, step=1, default=NAIVE),
        Slider("c", "Cost of a point, c", low=0.03, high=0.2, step=0.01, default=COST),
    ),
    stage=stage_bar,
    draw=draw_bar,
)


def stage_tiptoe(figure: Figure) -> list[Axes]:
    axes = figure.subplots(1, 2, sharey=True)
    for ax, theta in zip(axes, (NAIVE, ROBUST), strict=True):
        ax.set(xlim=(0, 102), ylim=(0, 25), xlabel="Score that the lender sees")
        ax.set_title(f"Threshold {theta}")
    axes[0].set_ylabel("People")
    style.legend(figure, CROWD)
    return list(axes)


def draw_tiptoe(axes: list[Axes]) -> str:
    words = []
    for ax, theta in zip(axes, (NAIVE, ROBUST), strict=True):
        place_crowd(ax, theta, COST)
        share, defaulters = movers(theta, COST)
        words.append(f"At {theta}, {share:.0%} move, and {1 - defaulters:.0%} of them would repay.")
    return " ".join(words)


tiptoe = Explorer(
    alt="The same crowd under thresholds of 27 and 47. The two towers are about equally tall, but "
    "the first is mostly people who would default, and the second people who would repay.",
    controls=(),
    stage=stage_tiptoe,
    draw=draw_tiptoe,
)


@cache
def repayers_below(group: str | None = None) -> tuple[Array, Array]:
    """The scores, and F: the share of a group's repayers who score at most each."""
    scores, repays, _ = borrowers(group)
    return scores, np.cumsum(repays) / repays.sum()


def stage_shares(ax: Axes) -> None:
    ax.set(xlim=(0, 100), ylim=(0, 1.01), xlabel="True score $x$")
    ax.set_ylabel("Share of repayers")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


STRIP: dict[str, Any] = {"color": style.ORANGE, "linewidth": 3, "solid_capstyle": "butt"}


def stage_area(figure: Figure) -> tuple[Axes, Array, Array]:
    ax = figure.subplots()
    stage_shares(ax)
    scores, below = repayers_below()
    heights = np.arange(0.01, 1, 0.02)
    starts = scores[np.searchsorted(below, heights)]
    ax.plot(scores, below, color=style.QUALIFIED.color, linewidth=1)
    ax.plot(starts, heights, **PEOPLE["Would repay"])
    entries = {"One of 50 repayers": PEOPLE["Would repay"], "Points that they lack": STRIP}
    style.legend(figure, entries | {"Threshold": style.CURRENT})
    return ax, starts, heights


def draw_area(staged: tuple[Axes, Array, Array], theta: int) -> str:
    ax, starts, heights = staged
    short = starts < theta
    ax.hlines(heights[short], starts[short], theta, color=STRIP["color"], linewidth=3)
    ax.plot([theta, theta], [0, 1], **style.CURRENT)
    burden = gaming.social_burden(*borrowers()[:2], theta, COST)
    return (
        f"At θ = {theta}, the average repayer lacks {burden / COST:.2f} points. "
        f"At {COST} a point, the burden is {burden:.3f}."
    )


burden_area = Explorer(
    alt="Fifty repayers stacked in order of score trace out a rising curve. A strip runs from each "
    "one below the threshold up to it, and together the strips fill the area under the curve.",
    controls=(Slider("theta", "Threshold θ", low=10, high=70, step=1, default=NAIVE),),
    stage=stage_area,
    draw=draw_area,
)


# Not the looks of "would repay" and "would default": everyone in this figure would repay.
PAIR = dict(zip(CREDIT_GROUPS, style.GROUPS[2:], strict=False))
GAP: dict[str, Any] = style.GROUPS[3].area


def stage_burden(figure: Figure) -> tuple[Axes, Axes]:
    curves, bills = figure.subplots(1, 2, width_ratios=(3, 2))
    stage_shares(curves)
    for group, look in PAIR.items():
        curves.plot(*repayers_below(group), **look)
    bills.set(xlim=(0, 0.8), ylim=(3.6, -0.6), xlabel="Social burden")
    bills.set_yticks(range(4), [group.replace(" ", "\n") for group in CREDIT_GROUPS])
    style.legend(figure, {**PAIR, "Gap in points lacked": GAP})
    return curves, bills


def draw_burden(axes: tuple[Axes, Axes], theta: int) -> str:
    curves, bills = axes
    (scores, lower), (_, upper) = map(repayers_below, PAIR)
    curves.fill_between(scores, lower, upper, where=list(scores <= theta), **GAP)
    curves.plot([theta, theta], [0, 1], **style.CURRENT)
    words = []
    for row, group in enumerate(CREDIT_GROUPS):
        look = PAIR.get(group, style.REFERENCE)
        burden = gaming.social_burden(*borrowers(group)[:2], theta, COST)
        bills.add_artist(Rectangle((0, row - 0.35), burden, 0.7, color=look.color))
        words.append(f"{group} {burden:.3f}")
    gamed = gaming.accuracy(*borrowers(), theta, COST)
    overall = gaming.social_burden(*borrowers()[:2], theta, COST)
    return (
        f"At θ = {theta}, accuracy is {gamed:.1%} and the overall burden is {overall:.3f}.\n"
        f"By group: {', '.join(words)}."
    )


who_pays = Explorer(
    alt="Left: the cumulative scores of Caucasian and African American repayers, with the area "
    "between them shaded up to the threshold. Right: the social burden of four groups, of which "
    "that of African American repayers is the largest.",
    controls=(Slider("theta", "Threshold θ", low=20, high=55, step=1, default=NAIVE),),
    stage=stage_burden,
    draw=draw_burden,
)

DEAR = 0.1  # what a point costs the half who find it expensive
HALVES = {
    "Half who pay 0.1": style.Style(style.ORANGE, "-."),
    "Other half": style.Style(style.GRAY, ":"),
}
WIDE = np.arange(81)


def stage_costs(figure: Figure) -> tuple[Axes, Array]:
    ax = figure.subplots()
    stage_accuracy(ax)
    ax.set(xlim=(0, 80), ylim=(0.5, 0.92))
    costly = gaming.accuracy(*borrowers(), WIDE, DEAR)
    ax.plot(WIDE, costly, **HALVES["Half who pay 0.1"])
    style.legend(figure, HALVES | {"Everyone": style.UTILITY})
    return ax, costly


def draw_costs(staged: tuple[Axes, Array], c: float) -> str:
    ax, costly = staged
    cheap = gaming.accuracy(*borrowers(), WIDE, c)
    mixed = (costly + cheap) / 2
    ax.plot(WIDE, cheap, **HALVES["Other half"])
    ax.plot(WIDE, mixed, **style.UTILITY)
    ax.plot(mixed.argmax(), mixed.max(), **HERE)
    return f"The best threshold for everyone is {mixed.argmax()}, with accuracy {mixed.max():.1%}."


two_costs = Explorer(
    alt="Accuracy against the threshold for two halves of the population with different costs. "
    "Their average has a lower peak than either, unless the costs are equal.",
    controls=(
        Slider("c", "The other half's cost", low=0.02, high=DEAR, step=0.005, default=0.025),
    ),
    stage=stage_costs,
    draw=draw_costs,
)
