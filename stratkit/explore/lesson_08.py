"""Figures of lesson 8: the college's view, one person's choice, the best mark, doing nothing."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import beta, norm

from stratkit.arguments import Array
from stratkit.explore import Choice, Explorer, Slider, runs_off, style
from stratkit.imitation import OptionalAction, Population
from stratkit.imitation.exam import exam_population

MARKS = np.linspace(-3, 5, 161)
MARK = r"Pass mark $\theta$"
LAWS = {
    "Unqualified": style.UNQUALIFIED,
    "Studied and failed": style.FAILED_IMPROVER,
    "Qualified, or an impostor": style.QUALIFIED,
}
EXTRA_COSTS = np.linspace(-0.35, 0.35, 141)
STUDY = style.Style(style.GREEN, "-.")
KINDS = {
    "Qualified all along": style.QUALIFIED,
    "Studied and succeeded": STUDY,
    "Studied and failed": style.FAILED_IMPROVER,
    "Cheated": style.MANIPULATION,
}
RIVALS_GAIN = 25


def solid(look: style.Style) -> dict[str, Any]:
    """A fill strong enough for a bar."""
    return look.area | {"alpha": 0.65}


def admitted(people: Population, theta: float) -> Array:
    """How many of each of KINDS are admitted, per thousand applicants."""
    _, si, s1 = people.tails(theta)
    cheat = (1 - people.alpha) * people.manipulation_probability(theta)
    study = 1 - people.alpha - cheat
    shares = [people.alpha, study * people.q, study * (1 - people.q), cheat * (1 - people.epsilon)]
    return 1000 * np.array(shares) * [s1, s1, si, s1]


INTAKE = {
    "Turned away": style.REFERENCE.area,
    "Admitted, and ready": solid(style.QUALIFIED),
    "Admitted, not ready": solid(style.UNQUALIFIED),
}


def stage_play(figure: Figure) -> tuple[Axes, Axes]:
    scores, gain = figure.subplots(1, 2, width_ratios=[3, 1])
    scores.set(xlim=(-3, 5), ylim=(0, 420), xlabel="Score", ylabel="Applicants per point")
    scores.set_title("This year's exam")
    gain.set(xlim=(-1, 1), ylim=(-50, 50), xticks=[], title="Your gain per thousand")
    gain.axhline(0, **style.CURRENT)
    gain.axhline(RIVALS_GAIN, **style.NONSTRATEGIC_UTILITY)
    style.legend(figure, INTAKE | {"The rival": style.NONSTRATEGIC_UTILITY})
    return scores, gain


def draw_play(axes: tuple[Axes, Axes], theta: float) -> str:
    scores, gain = axes
    people = exam_population()
    cheats = 1000 * (1 - people.alpha) * people.manipulation_probability(theta)
    ready, caught = 1000 * people.qualification_rate(theta), people.epsilon * cheats
    for x in np.linspace(-3, theta, 60), np.linspace(theta, 5, 60):
        _, fi, f1 = people.scores.densities(x)
        everyone = (ready + cheats - caught) * f1 + (1000 - ready - cheats) * fi
        if x[0] < theta:
            scores.fill_between(x, everyone, **INTAKE["Turned away"])
        else:
            scores.fill_between(x, ready * f1, **INTAKE["Admitted, and ready"])
            scores.fill_between(x, ready * f1, everyone, **INTAKE["Admitted, not ready"])
    scores.plot([theta, theta], [0, 420], **style.CURRENT)
    good, bad = admitted(people, theta).reshape(2, 2).sum(axis=1)
    gain.bar(0, good - bad, color=(style.QUALIFIED if good > bad else style.UNQUALIFIED).color)
    verdict = "You beat the rival!" if good - bad > RIVALS_GAIN else "The rival is still ahead."
    return (
        f"You throw out {caught:.0f} impostors, and admit {good:.0f} students who turn out ready "
        f"and {bad:.0f} who do not.\nYour gain is {good - bad:+z.1f} per thousand. {verdict}"
    ).replace("-", "−")


be_the_college = Explorer(
    alt="Left: this year's scores, cut at the pass mark, with the admitted split into those who "
    "turn out ready and those who do not. Right: the college's gain, against a rival's 25.",
    controls=(Slider("theta", "Your pass mark θ", low=-2.0, high=4.0, step=0.05, default=1.35),),
    stage=stage_play,
    draw=draw_play,
)


def draw_break_even(ax: Axes) -> str:
    people = exam_population()
    naive = people.nonstrategic_threshold()

    def crowds(x: Any) -> tuple[Array, Array]:
        f0, _, f1 = people.scores.densities(np.asarray(x))
        return 1000 * (1 - people.alpha) * f0, 1000 * people.alpha * f1

    ax.set(xlim=(-3, 5), ylim=(0, 300), xlabel="Score", ylabel="Applicants per point")
    looks = {"700 unqualified": style.UNQUALIFIED, "300 qualified": style.QUALIFIED}
    for crowd, at_half, look in zip(crowds(MARKS), crowds(0.5), looks.values(), strict=True):
        ax.plot(MARKS, crowd, **look)
        ax.plot(0.5, at_half, **look.point)
    ax.plot([0.5, 0.5], [0, float(crowds(0.5)[0])], **style.REFERENCE)
    passing = np.linspace(naive, 5, 80)
    ax.fill_between(passing, *crowds(passing), **style.QUALIFIED.area)
    ax.annotate(
        "Equally tall", (naive, crowds(naive)[0]), (2, 170), arrowprops={"arrowstyle": "->"}
    )
    style.legend(ax, looks | {"Forecast gain": style.QUALIFIED.area})
    return (
        f"The crowds cross at {naive:.2f}. Above it the qualified outnumber the unqualified by "
        f"{1000 * people.nonstrategic_utility(naive):.0f}, which is the shaded area."
    )


break_even = Explorer(
    alt="The old scores of 700 unqualified and 300 qualified applicants, as two bell curves. The "
    "qualified crowd is the taller only to the right of their crossing.",
    stage=lambda figure: figure.subplots(),
    draw=draw_break_even,
    size=(7, 3.2),
)


def draw_lotteries(ax: Axes) -> str:
    people = exam_population()
    (_, si, s1), q, epsilon = people.tails(1), people.q, people.epsilon
    branches = [  # where its column starts, its probability, and the chance of passing
        (0, 1 - epsilon, s1, "Not caught", style.MANIPULATION),
        (1 - epsilon, epsilon, 0, "Caught", style.MANIPULATION),
        (1.2, q, s1, "It works", STUDY),
        (1.2 + q, 1 - q, si, "It fails", style.FAILED_IMPROVER),
    ]
    for left, width, chance, name, look in branches:
        ax.bar(left, 1, width, align="edge", color="whitesmoke", edgecolor=style.GRAY)
        ax.bar(left, chance, width, align="edge", **solid(look))
        ax.text(left + width / 2, -0.04, f"{name}\n{1000 * width:.0f}", ha="center", va="top")
        if chance:
            ax.text(left + width / 2, chance / 2, f"{1000 * width * chance:.0f} in", ha="center")
    for middle, title in (0.5, "Hire an impostor 1,000 times"), (1.7, "Study 1,000 times"):
        ax.text(middle, 1.04, title, ha="center")
    ax.set(xlim=(-0.02, 2.22), ylim=(-0.22, 1.12), xticks=[], yticks=[0, 0.5, 1])
    ax.set_ylabel("Chance of admission")
    ax.spines[:].set_visible(False)
    return (
        f"The colored areas are admissions at the mark 1: {1000 * (1 - epsilon) * s1:.0f} by "
        f"impostor, and {1000 * (q * s1 + (1 - q) * si):.0f} by studying."
    )


two_lotteries = Explorer(
    alt="Two boxes of 1,000 tries each. An impostor is caught in 200, and admitted in half of the "
    "rest. Studying works in 300, with 150 admitted, and fails in 700, with 216 admitted.",
    stage=lambda figure: figure.subplots(),
    draw=draw_lotteries,
    size=(7.5, 3.2),
)


def stage_choice(figure: Figure) -> tuple[Axes, Axes]:
    scores, costs = figure.subplots(1, 2)
    people = exam_population()
    scores.set(xlim=(-3, 5), ylim=(0, 0.45), xlabel="Score", ylabel="Density", title="The exam")
    for density, look in zip(people.scores.densities(MARKS), LAWS.values(), strict=True):
        scores.plot(MARKS, density, **look)
    costs.set(xlim=(-0.35, 0.35), ylim=(0, 4.5), title="The choice")
    costs.set_xlabel("Extra cost of an impostor")
    costs.plot(EXTRA_COSTS, people.cost.pdf(EXTRA_COSTS), **style.CURRENT)
    areas = {"Admitted": style.REFERENCE, "Manipulate": style.MANIPULATION, "Study": STUDY}
    style.legend(figure, LAWS | {name: look.area for name, look in areas.items()})
    return scores, costs


def draw_choice(axes: tuple[Axes, Axes], theta: float) -> str:
    scores, costs = axes
    people = exam_population()
    gain = people.manipulation_gain(theta)
    scores.fill_between([theta, 5], 0.45, **style.REFERENCE.area)
    scores.plot([theta, theta], [0, 0.45], **style.CURRENT)
    for end, look in ((-0.35, style.MANIPULATION), (0.35, STUDY)):
        extra = np.linspace(end, gain, 60)
        costs.fill_between(extra, people.cost.pdf(extra), **look.area)
    costs.plot([gain, gain], [0, 4.5], **style.CURRENT)
    cheating = (1 - people.epsilon) * people.true_positive_rate(theta)
    return (
        f"At θ = {theta:z.1f} an impostor gets you in with chance {cheating:.3f}, and studying "
        f"with chance {cheating - gain:.3f}.\nThe advantage is g = {gain:+z.3f}, so "
        f"{people.manipulation_probability(theta):.0%} of the unqualified manipulate."
    ).replace("-", "−")


cheat_or_study = Explorer(
    alt="Left: the three score densities, with the scores above the pass mark shaded. Right: the "
    "density of the extra cost of manipulating, cut at the advantage g. People to the left of the "
    "cut manipulate, and the rest study.",
    controls=(Slider("theta", "Pass mark θ", low=-2.0, high=4.0, step=0.1, default=1.0),),
    stage=stage_choice,
    draw=draw_choice,
)


def stage_temptation(figure: Figure) -> Any:
    panels = figure.subplots(1, 3)
    style.legend(figure, {"By studying": STUDY, "By impostor": style.MANIPULATION})
    return panels


def draw_temptation(axes: tuple[Axes, Axes, Axes]) -> str:
    chances, advantage, share = axes
    people = exam_population()
    cheating = (1 - people.epsilon) * people.true_positive_rate(MARKS)
    g = people.manipulation_gain(MARKS)
    studying = cheating - g
    chances.set(xlim=(-3, 5), ylim=(0, 1.03), xlabel=MARK, title="Chance of admission")
    chances.plot(MARKS, cheating, **style.MANIPULATION)
    chances.plot(MARKS, studying, **STUDY)
    advantage.set(xlim=(-3, 5), ylim=(-0.22, 0.08), xlabel=MARK, title="The gap, magnified: $g$")
    advantage.plot(MARKS, g, **style.CURRENT)
    for better, look in (g > 0, style.MANIPULATION), (g < 0, STUDY):
        chances.fill_between(MARKS, cheating, studying, where=better.tolist(), **look.area)
        advantage.fill_between(MARKS, g, where=better.tolist(), **look.area)
    peak = people.peak_manipulation_threshold()
    least, most, last = people.manipulation_probability([-np.inf, peak, np.inf])
    share.set(xlim=(-3, 5), ylim=(0, 1.03), xlabel=MARK, title="Share who cheat, $P_M$")
    share.plot(MARKS, people.manipulation_probability(MARKS), **style.MANIPULATION)
    share.plot(peak, most, **style.MANIPULATION.point)
    share.text(peak, most + 0.06, r"$\theta_{\max}$", ha="center")
    return f"Cheating starts at {least:.0%}, peaks at {most:.0%}, and settles at {last:.0%}."


temptation = Explorer(
    alt="Left: the chances of admission by studying and by impostor. Studying is better at low "
    "marks, and an impostor slightly better at high ones. Middle: the gap between them, which "
    "climbs from −0.2 to a small positive peak and fades to zero. Right: the share who cheat, "
    "which follows that gap up to a peak and then falls to one half.",
    stage=stage_temptation,
    draw=draw_temptation,
    size=(8, 3.3),
)


def draw_intakes(axes: Any) -> str:
    people, totals = exam_population(), []
    marks = people.nonstrategic_threshold(), people.optimal_threshold()
    for ax, theta in zip(axes, marks, strict=True):
        counts = admitted(people, theta)
        bottoms = 0, counts[0], 0, counts[2]
        for x, count, bottom, look in zip(
            (0, 0, 1, 1), counts, bottoms, KINDS.values(), strict=True
        ):
            bars = ax.bar(x, count, 0.7, bottom, **solid(look))
            ax.bar_label(bars, fmt="%.0f", label_type="center")
        ax.set(ylim=(0, 480), title=f"Admitted at the mark {theta:.2f}".replace("-", "−"))
        ax.set_xticks([0, 1], ["Worth +1", "Worth −1"])
        totals.append(1000 * people.utility(theta))
    axes[0].set_ylabel("Per thousand applicants")
    style.legend(axes[0].figure, {name: solid(look) for name, look in KINDS.items()})
    return "The college gains {:+.0f} at the high mark, and {:+.0f} at the low one.".format(
        *totals
    ).replace("-", "−")


who_gets_in = Explorer(
    alt="The admitted students at two marks. At the high mark, those who cheated are the largest "
    "group. At the low mark they are the smallest, and many have become qualified by studying.",
    stage=lambda figure: figure.subplots(1, 2, sharey=True),
    draw=draw_intakes,
    size=(8, 4),
)

LEVEL = style.Style(style.GRAY, ":")
SCORE_RANGES = {"Normal": (-3.0, 5.0), "Between 0 and 1": (0.0, 1.0)}


@cache
def applicants(scores: str) -> Population:
    if scores == "Normal":
        return exam_population()
    return Population(0.3, 0.3, 0.2, beta(1, 1), beta(1.5, 1), beta(2, 1), norm(0, 0.1))


def stage_shapes(figure: Figure) -> tuple[Axes, Axes]:
    share, ratio = figure.subplots(1, 2)
    share.set(xlim=(-3, 5), ylim=(0, 1), xlabel=MARK, title="Share who manipulate")
    ratio.set(xlim=(-3, 5), ylim=(0, 5), xlabel=MARK, title="Where the slope changes sign")
    entries = {
        "$P_M$": style.MANIPULATION,
        r"$\theta_{\max}$": style.MANIPULATION.point,
        "Ratio $f_1/f_I$": style.QUALIFIED,
        r"Level $(1-q)/(1-q-\varepsilon)$": LEVEL,
    }
    style.legend(figure, entries)
    return share, ratio


def draw_shapes(axes: tuple[Axes, Axes], epsilon: float, q: float, scores: str) -> str:
    share, ratio = axes
    people, (low, high) = replace(applicants(scores), q=q, epsilon=epsilon), SCORE_RANGES[scores]
    for ax in axes:
        ax.set_xlim(low, high)
    theta = np.linspace(low + 1e-6, high, 161)
    _, failed, qualified = people.scores.densities(theta)
    share.plot(theta, people.manipulation_probability(theta), **style.MANIPULATION)
    runs_off(ratio.plot(theta, qualified / failed, **style.QUALIFIED))
    if q + epsilon >= 1:
        return f"q + ε = {q + epsilon:.2f}, so there is no level to reach. Manipulation only rises."

    level, peak = (1 - q) / (1 - q - epsilon), people.peak_manipulation_threshold()
    runs_off(ratio.plot([low, high], [level, level], **LEVEL))
    start = f"q + ε = {q + epsilon:.2f}, and the level is {level:.2f}."
    if peak == people.support[1]:
        return f"{start} The ratio never exceeds it, so manipulation only rises."
    most = people.manipulation_probability(peak)
    if level <= 5:
        share.plot(peak, most, **style.MANIPULATION.point)
        ratio.plot(peak, level, **style.MANIPULATION.point)
    return f"{start} Manipulation peaks at θ = {peak:.2f}, at {most:.0%}."


two_shapes = Explorer(
    alt="Left: the share who manipulate against the pass mark. Right: the likelihood ratio of "
    "qualified people to failed improvers, and a horizontal level. The share peaks where the "
    "ratio crosses the level, and only rises if it never does.",
    controls=(
        Slider("epsilon", "Detection ε", low=0.0, high=1.0, step=0.02, default=0.1),
        Slider("q", "Success of studying q", low=0.1, high=0.9, step=0.1, default=0.3),
        Choice("scores", "Scores", SCORE_RANGES),
    ),
    stage=stage_shapes,
    draw=draw_shapes,
)

UTILITIES: dict[str, Any] = {
    "True utility $U$": style.UTILITY,
    r"Best mark $\theta^*$": style.UTILITY.point,
    r"Forecast $\hat U$": style.NONSTRATEGIC_UTILITY,
    r"Non-strategic mark $\hat\theta$": style.NONSTRATEGIC_UTILITY.point,
}


def stage_utility(ax: Axes, low: float, high: float) -> None:
    """Axes for U, with the forecast and its maximizer, which no response can change."""
    people = exam_population()
    naive = people.nonstrategic_threshold()
    ax.set(xlim=(-3, 5), ylim=(low, high), xlabel=MARK, title="Utility per applicant")
    ax.axhline(0, **style.REFERENCE)
    runs_off(ax.plot(MARKS, people.nonstrategic_utility(MARKS), **style.NONSTRATEGIC_UTILITY))
    ax.plot(naive, people.nonstrategic_utility(naive), **style.NONSTRATEGIC_UTILITY.point)


def stage_best(figure: Figure) -> tuple[Axes, Axes]:
    whole, tail = figure.subplots(1, 2, width_ratios=[3, 2])
    stage_utility(whole, -0.2, 0.23)
    tail.set(xlim=(2, 5), ylim=(-0.004, 0.007), xlabel=MARK, title="High marks, magnified")
    tail.axhline(0, **style.REFERENCE)
    style.legend(figure, UTILITIES)
    return whole, tail


def draw_best(axes: tuple[Axes, Axes], q: float) -> str:
    whole, tail = axes
    people = exam_population(q=q)
    peaks, high_marks = people.local_optima(), np.linspace(2, 5, 91)
    heights = people.utility(peaks)
    best = peaks[heights.argmax()]
    whole.plot(MARKS, people.utility(MARKS), **style.UTILITY)
    runs_off(tail.plot(high_marks, people.utility(high_marks), **style.UTILITY))
    for ax in axes if best > 2 else [whole]:
        ax.plot(best, heights.max(), **style.UTILITY.point)
    listed = " and ".join(f"{t:z.2f} (U = {u:z.4f})" for t, u in zip(peaks, heights, strict=True))
    return (
        f"U peaks at {listed}.\nThe best mark is {best:.2f}. There "
        f"{people.manipulation_probability(best):.0%} of the unqualified manipulate, and "
        f"{people.acceptance_rate(best, after_response=True):.1%} of all applicants are admitted."
    ).replace("-", "−")


best_mark = Explorer(
    alt="Left: the true utility and the non-strategic forecast against the pass mark. The true "
    "utility has a peak at a low mark and a valley near the forecast's peak. Right: a magnified "
    "view of its second, shallow peak at a high mark.",
    controls=(Slider("q", "Success of studying q", low=0.18, high=0.44, step=0.01, default=0.3),),
    stage=stage_best,
    draw=draw_best,
)

OPTIONS = {
    "Manipulate": style.MANIPULATION,
    "Study": STUDY,
    "Do nothing": style.Style(style.PURPLE, ":"),
}


def stage_options(figure: Figure) -> tuple[Axes, Axes]:
    shares, utility = figure.subplots(1, 2)
    shares.set(xlim=(-3, 5), ylim=(-0.02, 1.02), xlabel=MARK, title="What the unqualified do")
    stage_utility(utility, -0.42, 0.1)
    style.legend(figure, OPTIONS | UTILITIES)
    return shares, utility


def draw_options(axes: tuple[Axes, Axes], cost: float) -> str:
    shares, utility = axes
    optional = OptionalAction(exam_population(), improvement_cost=norm(cost, 0.05))
    marks = MARKS[::2]
    for share, look in zip(optional.shares(marks), OPTIONS.values(), strict=True):
        shares.plot(marks, share, **look)
    values = optional.utility(marks)
    utility.plot(marks, values, **style.UTILITY)
    nearby = marks[values.argmax()] + np.linspace(-0.1, 0.1, 21)  # enough for two decimals
    values = optional.utility(nearby)
    best = nearby[values.argmax()]
    utility.plot(best, values.max(), **style.UTILITY.point)
    return (
        f"The best mark is {best:z.2f}, where U = {values.max():z.3f}.\n"
        f"At the mark −0.61, {optional.shares(-0.61).nothing:.0%} of the unqualified do nothing, "
        f"and U = {optional.utility(-0.61):z.3f}."
    ).replace("-", "−")


doing_nothing = Explorer(
    alt="Left: the shares of the unqualified who manipulate, study or do nothing, against the "
    "pass mark. Doing nothing is most common at very low and very high marks. Right: the true "
    "utility and the non-strategic forecast, each with its best mark.",
    controls=(
        Slider("cost", "Mean cost of each action", low=0.1, high=0.6, step=0.01, default=0.1),
    ),
    stage=stage_options,
    draw=draw_options,
)

SUCCESS_RATES = np.linspace(0.02, 1, 99)
DETECTION_RATES = dict(zip((0.2, 0.5, 0.8), style.GROUPS, strict=False))
LENIENCY = {
    **{rf"$\theta^*$ at $\varepsilon={rate}$": look for rate, look in DETECTION_RATES.items()},
    r"Non-strategic $\hat\theta$": style.REFERENCE,
}


def plot_leniency(ax: Axes, people: Population, low: float, high: float) -> float:
    """Plot θ* against q, clipped to a range. Return the q from which every curve is below θ̂."""
    naive, rates = people.nonstrategic_threshold(), np.array(list(DETECTION_RATES))
    marks = replace(people, q=SUCCESS_RATES, epsilon=rates[:, None]).optimal_threshold()
    for row, look in zip(marks, DETECTION_RATES.values(), strict=True):
        ax.plot(SUCCESS_RATES, np.clip(row, low, high), **look)
    ax.axhline(naive, **style.REFERENCE)
    ax.set(xlim=(0, 1), xlabel="Success rate $q$")
    return SUCCESS_RATES[np.flatnonzero((marks >= naive).any(axis=0)).max(initial=-1) + 1]


def draw_leniency(axes: Any) -> str:
    ours = plot_leniency(axes[0], exam_population(), -3, 5)
    theirs = plot_leniency(axes[1], exam_population(alpha=0.6, cost_sd=0.25), -3, 5)
    axes[0].set_yticks([-3, -1, 1, 3, 5], ["−3 or less", "−1", "1", "3", "5 or more"])
    axes[0].set(title="Our college", ylabel="Pass mark")
    axes[1].set_title(r"The paper's: $\alpha=0.6$, more varied costs")
    style.legend(axes[0].figure, LENIENCY)
    return (
        f"All three curves lie below the non-strategic mark from q = {ours:.2f} on the left, and "
        f"from q = {theirs:.2f} on the right."
    )


leniency = Explorer(
    alt="The strategic mark against the success rate of studying, for three detection rates and "
    "two colleges. Every curve ends below the non-strategic mark, at accepting everyone.",
    stage=lambda figure: figure.subplots(1, 2, sharey=True),
    draw=draw_leniency,
)
