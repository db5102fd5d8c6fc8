"""Figures of lesson 14: a cause, a proxy, and what a rule makes people do about each."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stratkit.arguments import Array
from stratkit.explore import Explorer, Slider, runs_off, style

# The two features are savings and tidiness, in that order.
EFFECTS, COSTS, NOISE, GAIN_SPREAD = np.array([0.5, 0]), np.array([1, 0.2]), 0.5, 0.6
FITTED = np.array([0.5, 1 / (1 + NOISE**2)])  # the weights of least squares on the old records
SHARES = np.linspace(0, 1, 101)
DOT: dict[str, Any] = {"markersize": 4, "markeredgewidth": 0, "alpha": 0.5, "clip_on": True}
BEFORE, AFTER, TRUTH = style.NONSTRATEGIC_UTILITY, style.UTILITY, style.NASH


class Borrowers(NamedTuple):
    X: Array
    y: Array
    gain: Array

    def facing(self, w: Any) -> "Borrowers":
        """The same people once they have responded to the weights w."""
        change = self.gain[..., None] * w / COSTS
        return Borrowers(self.X + change, self.y + change @ EFFECTS, self.gain)


@cache
def borrowers(*shape: int) -> Borrowers:
    rng = np.random.default_rng(14)
    savings, steadiness, blur, luck = rng.normal(size=(4, *shape))
    X = np.stack([savings, steadiness + NOISE * blur], axis=-1)
    gain = rng.gamma(GAIN_SPREAD**-2, GAIN_SPREAD**2, shape)  # with a mean of 1
    return Borrowers(X, X @ EFFECTS + steadiness + NOISE * luck, gain)


def merits(a: Any) -> tuple[Any, Any, Any]:
    """For the weights (1 − a, a): the correlation of score and outcome, before people respond
    and after, and the mean improvement. These are exact, and need no sample."""
    w = np.stack([1 - a, a], axis=-1)
    covariance, variance = w @ [EFFECTS[0], 1], w**2 @ [1, 1 + NOISE**2]
    of_outcome = EFFECTS[0] ** 2 + 1 + NOISE**2
    points, improvement = w**2 @ (1 / COSTS), w @ (EFFECTS / COSTS)  # for a gain of 1

    def correlation(spread: float) -> Any:
        both = (variance + (spread * points) ** 2) * (of_outcome + (spread * improvement) ** 2)
        return (covariance + spread**2 * points * improvement) / np.sqrt(both)

    return correlation(0), correlation(GAIN_SPREAD), improvement


def draw_causes(ax: Axes) -> str:
    ax.set(xlim=(0, 10), ylim=(0, 4))
    ax.axis("off")
    nodes = {
        "Savings\n(seen, hard to change)": (1.6, 0.8),
        "Ability to repay": (5, 0.8),
        "Steadiness\n(hidden)": (6.7, 3.2),
        "Tidiness\n(seen, easy to change)": (8.4, 0.8),
    }
    boxes = []
    for label, place in nodes.items():
        frame = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": AFTER.color}
        frame["linestyle"] = "--" if "hidden" in label else "-"
        boxes.append(ax.text(*place, label, ha="center", va="center", bbox=frame))
    for cause, effect in (0, 1), (2, 1), (2, 3):
        tail, head = boxes[cause], boxes[effect]
        arrow = {"arrowstyle": "-|>", "linewidth": 1.6, "color": style.INK, "shrinkB": 4}
        arrow |= {"patchA": tail.get_bbox_patch(), "patchB": head.get_bbox_patch()}
        ax.annotate("", head.get_position(), tail.get_position(), arrowprops=arrow)
    return "An arrow means that changing the one would change the other."


causes = Explorer(
    alt="A diagram with three arrows: from savings to the ability to repay, and from hidden "
    "steadiness both to the ability to repay and to tidiness. No arrow leaves tidiness.",
    stage=lambda figure: figure.subplots(),
    draw=draw_causes,
    size=(8, 2.3),
)


def stage_clouds(figure: Figure, xlabel: str, right_ends: dict[str, float]) -> Any:
    """Two panels on one scale. `right_ends` holds each one's title, and where its axis ends."""
    widths = [right + 4 for right in right_ends.values()]
    axes = figure.subplots(1, 2, sharey=True, width_ratios=widths)
    for ax, (title, right) in zip(axes, right_ends.items(), strict=True):
        ax.set(xlim=(-4, right), ylim=(-4.5, 6.5), xlabel=xlabel, title=title)
        ax.axhline(0, **style.REFERENCE)
    axes[0].set_ylabel("Ability to repay")
    return axes


def draw_reward(axes: Any, a: float) -> str:
    w, people = np.array([1 - a, a]), borrowers(500)
    for ax, (X, y, _), look in zip(axes, (people, people.facing(w)), (BEFORE, AFTER), strict=True):
        ax.plot(X @ w, y, **look.point | DOT)
    before, after, improvement = merits(np.array(a))
    return (
        f"The score's correlation with the outcome is {before:.2f} before, and {after:.2f} after. "
        f"The ability to repay rises by {improvement:.2f} on average."
    )


SHARE = Slider("a", "Share of the weight on tidiness, a", low=0, high=1, step=0.05, default=0.8)

reward = Explorer(
    alt="The ability to repay against the score, before and after people respond. Weight on "
    "tidiness smears the cloud to the right without raising it. Weight on savings raises it.",
    controls=(SHARE,),
    stage=lambda figure: stage_clouds(figure, "Score", {"Before": 5, "After people respond": 21}),
    draw=draw_reward,
    size=(8, 3.2),
)


def peaks() -> list[float]:
    return [float(SHARES[curve.argmax()]) for curve in merits(SHARES)]


def draw_three_rules(axes: Any) -> str:
    titles = "Correlation in the records", "Correlation after the response", "Mean improvement"
    for ax, curve, title, look in zip(
        axes, merits(SHARES), titles, (BEFORE, AFTER, TRUTH), strict=True
    ):
        ax.plot(SHARES, curve, **look)
        ax.plot(SHARES[curve.argmax()], curve.max(), **look.point)
        ax.set(xlim=(0, 1), ylim=(0, 0.9), title=title, xlabel="Share on tidiness, $a$")
    return "The three curves peak at a = {:.2f}, {:.2f} and {:.0f}.".format(*peaks())


three_rules = Explorer(
    alt="Three measures of a rule against the share of its weight on tidiness. Prediction of the "
    "records peaks above a half, prediction after the response below a half, improvement at zero.",
    stage=lambda figure: figure.subplots(1, 3, sharey=True),
    draw=draw_three_rules,
    size=(8, 2.7),
)

TRICKS = {"Borrow": (6, 0), "Shuffle": (0, 6)}


def stage_efforts(figure: Figure) -> Any:
    plane, lines = figure.subplots(1, 2)
    plane.set(xlim=(0, 7), ylim=(0, 7), aspect="equal")
    plane.set(xlabel="Balance added in an hour", ylabel="Punctuality added in an hour")
    lines.set(xlim=(0, 1), ylim=(0, 7), ylabel="Points in an hour")
    lines.set_xlabel("Share of the weight on punctuality, $a$")
    plane.plot([6, 0], [0, 6], **style.REFERENCE)
    looks = dict(zip(TRICKS, style.GROUPS[1::2], strict=True))
    for name, effect in TRICKS.items():
        plane.plot(*effect, **looks[name].point)
        lines.plot([0, 1], effect, **looks[name])
    entries = {name: look | {"marker": look.marker} for name, look in looks.items()}
    others = {"Budget": AFTER | {"marker": "o"}, "A mix of the tricks": style.REFERENCE}
    style.legend(figure, entries | others)
    return plane, lines


def draw_efforts(axes: Any, a: float, honest: float) -> str:
    plane, lines = axes
    plane.plot(honest, honest, **AFTER.point)
    lines.plot([0, 1], [honest, honest], **AFTER)
    points = {"Budget": honest} | {
        k: round((1 - a) * e[0] + a * e[1], 9) for k, e in TRICKS.items()
    }
    best = max(points.values())
    lines.axvline(a, **style.CURRENT)
    lines.plot(a, best, **style.CURRENT.point)
    earnings = ", ".join(f"{name.lower()} {value:.1f}" for name, value in points.items())
    chosen = " or ".join(name.lower() for name, value in points.items() if value == best)
    return f"Points in an hour: {earnings}. People {chosen}."


efforts = Explorer(
    alt="Left: three actions as points, with a line joining the two tricks. Right: what each earns "
    "under each rule. Budgeting is best for some rule only if its point reaches the line.",
    controls=(
        Slider("a", "Share of the weight on punctuality, a", 0, 1, step=0.05, default=0.15),
        Slider("honest", "What budgeting adds to each feature", 1, 6, step=0.5, default=4),
    ),
    stage=stage_efforts,
    draw=draw_efforts,
    size=(8, 3.4),
)

TIDYING = 3


def stage_twins(figure: Figure) -> Any:
    right_ends = {"The records": 7.0, f"After everyone adds {TIDYING} to tidiness": 7.0}
    axes, people = stage_clouds(figure, "Tidiness", right_ends), borrowers(500)
    axes[0].plot(people.X[:, 1], people.y, **BEFORE.point | DOT)
    for ax in axes:
        ax.plot([-4, 7], FITTED[1] * np.array([-4, 7]), **style.CURRENT)
    style.legend(figure, {"What the records predict": style.CURRENT})
    return axes


def draw_twins(axes: Any, effect: float) -> str:
    X, y, _ = borrowers(500)
    axes[1].plot(X[:, 1] + TIDYING, y + effect * TIDYING, **AFTER.point | DOT)
    return (
        f"The records have a slope of {FITTED[1]:.1f}, and predict a rise of "
        f"{FITTED[1] * TIDYING:.1f}. In this world the real rise is {effect * TIDYING:.1f}."
    )


twin_worlds = Explorer(
    alt="Left: records in which tidier people repay better, the same at every setting. Right: once "
    "everyone tidies up, the cloud climbs the fitted line only if tidiness is really a cause.",
    controls=(Slider("effect", "True effect of tidiness", low=0, high=0.8, step=0.1, default=0),),
    stage=stage_twins,
    draw=draw_twins,
    size=(8, 3.3),
)

TRIALS, GROUP = 60, 1000


def estimates(step: float) -> Array:
    """The effects found in each trial, by three groups whose rules differ by `step` in a weight."""
    rules = 0.5 + step * np.eye(3, 2, k=-1)
    X, y, _ = borrowers(TRIALS, 3, GROUP).facing(rules[:, None])
    X, y = X.mean(axis=2), y.mean(axis=2)[..., None]
    return np.linalg.solve(X[:, 1:] - X[:, :1], y[:, 1:] - y[:, :1])[..., 0]


def stage_trials(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(-0.5, 1.5), ylim=(-0.4, 1))
    ax.set(xlabel="Estimated effect of savings", ylabel="Estimated effect of tidiness")
    X, y, _ = borrowers(TRIALS, 3, GROUP)
    fits = [np.linalg.lstsq(a.reshape(-1, 2), b.ravel())[0] for a, b in zip(X, y, strict=True)]
    ax.plot(*np.transpose(fits), **BEFORE.point | DOT)
    marks = {"From records": BEFORE.point | DOT, "From three rules": AFTER.point | DOT}
    style.legend(figure, marks | {"The truth": TRUTH.point})
    return ax


def draw_trials(ax: Axes, step: float) -> str:
    found = estimates(step)
    ax.plot(*found.T, **AFTER.point | DOT)
    ax.plot(*EFFECTS, **TRUTH.point)
    low, high = np.quantile(found, [0.1, 0.9], axis=0)
    return (
        f"In four trials out of five, the effect of savings comes out between {low[0]:z.2f} and "
        f"{high[0]:z.2f}, and that of tidiness between {low[1]:z.2f} and {high[1]:z.2f}."
    ).replace("-", "−")


trials = Explorer(
    alt="Estimates of the two effects in sixty trials. Those from records cluster tightly in the "
    "wrong place. Those from varied rules surround the truth, and close in as the rules part.",
    controls=(Slider("step", "How much the rules differ", low=0.2, high=1, step=0.1, default=0.2),),
    stage=stage_trials,
    draw=draw_trials,
    size=(8, 3.3),
)

RULE, SHORTFALL = np.array([0.4, 0.6]), 2


def advice(target: float) -> Array:
    """The cheapest change that passes and improves by `target`. Only savings can improve."""
    to_pass = SHORTFALL * RULE / COSTS / (RULE**2 @ (1 / COSTS))
    savings = max(to_pass[0], target / EFFECTS[0])
    return np.array([savings, max(SHORTFALL - RULE[0] * savings, 0) / RULE[1]])


def stage_advice(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0, 6), ylim=(0, 5), xlabel="Added savings", ylabel="Added tidiness")
    across, up = SHORTFALL / RULE
    ax.fill([0, across, 6, 6, 0], [up, 0, 0, 5, 5], **AFTER.area)
    areas = {"Passes": AFTER.area, "Edge of helping enough": TRUTH}
    style.legend(figure, areas | {"Same cost": style.AGENTS, "Advice": style.CURRENT.point})
    return ax


def draw_advice(ax: Axes, target: float) -> str:
    change, angles = advice(target), np.linspace(0, np.pi / 2, 80)
    cost = COSTS @ change**2 / 2
    across, up = np.sqrt(2 * cost / COSTS)
    runs_off(ax.plot(across * np.cos(angles), up * np.sin(angles), **style.AGENTS))
    ax.axvline(target / EFFECTS[0], **TRUTH)
    ax.plot(*change, **style.CURRENT.point)
    return (
        f"Add {change[0]:.2f} to savings and {change[1]:.2f} to tidiness. That costs {cost:.1f}, "
        f"and improves the ability to repay by {change @ EFFECTS:.1f}."
    )


good_advice = Explorer(
    alt="The changes that pass lie above a slanted line, and those that help enough lie right of "
    "a vertical one. As more help is demanded, the cheapest advice slides toward savings.",
    controls=(Slider("target", "Improvement demanded", low=0, high=2.8, step=0.1, default=0.1),),
    stage=stage_advice,
    draw=draw_advice,
    size=(7, 3.4),
)
