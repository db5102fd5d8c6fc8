"""Figures of lesson 12: the practice population, its audits and fits, and the safety margin."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtr

from stratkit.arguments import Array
from stratkit.explore import Choice, Explorer, Slider, runs_off, style
from stratkit.imitation.pilots import Pilots, forecast, outcome_shares, run_pilot, tally
from stratkit.imitation.procedure import (
    audit_estimates,
    fitted_model,
    manipulation_standard_error,
    piloted_models,
)
from stratkit.imitation.scenarios import PASSING_SHARE, PRACTICE, true_outcome

THETAS = np.linspace(-1, 2, 151)
CAP, MAX_GAP = PRACTICE.max_manipulation, PRACTICE.max_unfairness
PASSES = style.NASH.area


@cache
def best() -> tuple[float, float]:
    return PRACTICE.best_thresholds()


def stage_practice(figure: Figure) -> tuple[Axes, ...]:
    axes = tuple(figure.subplots(1, 3))
    titles = "Utility $U$", "Manipulation $P_M$", "Qualified accepted $S_1$"
    for ax, title, limits in zip(axes, titles, [(0, 0.3), (0, 0.8), (0.55, 1.01)], strict=True):
        ax.set(xlim=(-1, 2), ylim=limits, xlabel=r"Threshold $\theta$", title=title)
    for model, look in zip(PRACTICE.models, style.GROUPS, strict=False):
        for ax, curve in zip(axes, forecast(model, THETAS), strict=True):
            ax.plot(THETAS, curve, **look)
    axes[1].axhline(CAP, **style.REFERENCE)
    groups = {"Group 0": style.GROUPS[0], "Group 1": style.GROUPS[1]}
    style.legend(figure, {**groups, "Cap": style.REFERENCE, "Within the cap on the gap": PASSES})
    return axes


def draw_practice(axes: tuple[Axes, ...], theta_0: float, theta_1: float) -> str:
    pair = theta_0, theta_1
    for model, theta, look in zip(PRACTICE.models, pair, style.GROUPS, strict=False):
        for ax, value in zip(axes, forecast(model, theta), strict=True):
            ax.plot(theta, value, **look.point)
    rate = forecast(PRACTICE.models[1], theta_1).true_positive_rate
    axes[2].fill_between([-1, 2], rate - MAX_GAP, np.minimum(rate + MAX_GAP, 1), **PASSES)
    return PRACTICE.report(pair, best()).replace(". ", ".\n")


by_hand = Explorer(
    alt="Three panels show utility, manipulation and the share of the qualified accepted against "
    "the threshold, for both practice groups. Utility peaks where manipulation is above its cap.",
    controls=(
        Slider("theta_0", "Threshold of group 0", low=-1.0, high=2.0, step=0.05, default=0.35),
        Slider("theta_1", "Threshold of group 1", low=-1.0, high=2.0, step=0.05, default=1.4),
    ),
    stage=stage_practice,
    draw=draw_practice,
    size=(8, 3.2),
)

SCORES = np.linspace(-4, 5, 181)


def stage_bell(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(-4, 5), ylim=(0, 0.43), xlabel="Score", ylabel="Density")
    ax.axvline(1, **style.REFERENCE)
    look = style.FAILED_IMPROVER
    style.legend(
        figure, {"Failed improvers": look, "Pass": look.area, "Threshold": style.REFERENCE}
    )
    return ax


def draw_bell(ax: Axes, mean: float) -> str:
    density = np.exp(-((SCORES - mean) ** 2) / 2) / np.sqrt(2 * np.pi)
    ax.plot(SCORES, density, **style.FAILED_IMPROVER)
    ax.fill_between(SCORES, density, where=SCORES > 0.999, **style.FAILED_IMPROVER.area)
    return f"With a mean of {mean:z.1f}, {ndtr(mean - 1):.0%} pass at θ = 1.".replace("-", "−")


pass_rate = Explorer(
    alt="The bell of the failed improvers' scores, with the part above the threshold shaded. Each "
    "position of the mean gives a different shaded share.",
    controls=(Slider("mean", "Their mean score", low=-1.0, high=2.5, step=0.1, default=1.3),),
    stage=stage_bell,
    draw=draw_bell,
    size=(7, 2.9),
)

AUDITED = 5_000
NO_ESTIMATE: dict[str, Any] = style.Style(style.VERMILION, marker="X").point | {"markersize": 7}


def repeated_audits(theta: float) -> Array:
    """q and the failed improvers' mean in group 0, from each of 150 audits."""
    model = PRACTICE.models[0]
    counts = np.random.default_rng(0).multinomial(AUDITED, outcome_shares(model, theta, True), 150)
    return np.transpose([audit_estimates(model, tally(theta, AUDITED, c)) for c in counts.tolist()])


def stage_audits(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0.3, 0.5), ylim=(-0.4, 1.6))
    ax.set(xlabel="Estimate of $q$", ylabel="Estimate of mean_failed")
    ax.axvline(0.4, **style.REFERENCE)
    ax.axhline(0.6, **style.REFERENCE)
    dot = style.UTILITY.point | {"markersize": 5}
    entries = {f"One audit of {AUDITED:,}": dot, "No estimate of the mean": NO_ESTIMATE}
    style.legend(figure, entries | {"True values": style.REFERENCE})
    return ax


def draw_audits(ax: Axes, theta: float) -> str:
    q, mean = repeated_audits(theta)
    found = np.isfinite(mean)
    ax.plot(q[found], mean[found], ".", color=style.UTILITY.color, markersize=5, alpha=0.6)
    ax.plot(q[~found], np.clip(mean[~found], *ax.get_ylim()), **NO_ESTIMATE)
    lost = 1 - found.mean()
    return f"At {style.threshold_words(theta)} the estimates of q spread by {q.std():.3f}.\n" + (
        f"In {lost:.0%} of the audits the failed improvers all pass, or all fail: no estimate of "
        "their mean (drawn at the edge)."
        if lost
        else f"Those of the mean spread by {mean.std():.3f}."
    )


audit_design = Explorer(
    alt="Estimates of q and of the failed improvers' mean from repeated audits. The cloud is tall "
    "at very low thresholds, compact at moderate ones, and wide and tall at high ones.",
    controls=(Slider("theta", "Audit threshold θ", low=-3.0, high=3.0, step=0.1, default=2.6),),
    stage=stage_audits,
    draw=draw_audits,
    size=(6, 3.6),
)

TEAMS = 12
FITTED = style.Style(style.GRAY, width=1)


def team_fit(n: int, rng: np.random.Generator) -> dict[str, float]:
    """Group 0's model, from an audit and three trials of n candidates each."""
    model = PRACTICE.models[0]
    trials = [run_pilot(model, theta, n, rng=rng) for theta in (-0.5, 0.5, 1.5)]
    return fitted_model(PRACTICE.records[0], run_pilot(model, 1.0, n, True, rng), trials)


def stage_fits(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(-1, 1), ylim=(0, 0.6), xlabel=r"Threshold $\theta_0$", ylabel="Manipulation $P_M$")
    ax.axhline(CAP, **style.REFERENCE)
    style.legend(figure, {"One fit": FITTED, "Truth": style.MANIPULATION, "Cap": style.REFERENCE})
    return ax


def draw_fits(ax: Axes, n: float) -> str:
    rng, thetas = np.random.default_rng(0), np.linspace(-1, 1, 41)
    curves = [forecast(team_fit(round(n), rng), thetas).manipulation for _ in range(TEAMS)]
    truth = forecast(PRACTICE.models[0], thetas).manipulation
    runs_off(ax.plot(thetas, np.transpose(curves), **FITTED))
    ax.plot(thetas, truth, **style.MANIPULATION)
    really = [np.interp(CAP, curve, truth) for curve in curves]
    return (
        f"With {round(n):,} candidates in each experiment, the thresholds that the teams expect to "
        f"give {CAP:.0%} cheating really give from {min(really):.0%} to {max(really):.0%}."
    )


rival_fits = Explorer(
    alt="Twelve fitted curves of manipulation against the threshold scatter around the true one, "
    "and cross the cap at different places. They draw together as the experiments grow.",
    controls=(Slider("n", "Candidates in each experiment", 2e3, 2e5, 0.1, default=2e3, log=True),),
    stage=stage_fits,
    draw=draw_fits,
    size=(7, 3.4),
)

UNCAPPED = style.Style(style.INK, marker="X")
CAPPED = style.Style(style.BLUE, marker="*")
HATCHED: dict[str, Any] = {"facecolor": "none", "edgecolor": style.VERMILION, "hatch": "//"}


def stage_pairs(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(
        xlim=(-1, 2), ylim=(-1, 2), xlabel=r"Threshold $\theta_0$", ylabel=r"Threshold $\theta_1$"
    )
    regions = {"Too much cheating": HATCHED, "Within the cap on the gap": PASSES}
    points = {"Best with no caps": UNCAPPED.point, "Best feasible": CAPPED.point}
    style.legend(figure, regions | points | {"Equal utility": FITTED})
    return ax


def draw_pairs(ax: Axes) -> str:
    a, b = (forecast(model, THETAS) for model in PRACTICE.models)
    utility = np.add.outer(b.utility, a.utility) / 2
    gap = np.subtract.outer(b.true_positive_rate, a.true_positive_rate)
    cheating = np.maximum.outer(b.manipulation, a.manipulation)
    forbidden = ax.contourf(THETAS, THETAS, cheating, [CAP, 1], colors="none", hatches=["//"])
    forbidden.set_edgecolor(style.VERMILION)
    ax.contourf(THETAS, THETAS, gap, [-MAX_GAP, MAX_GAP], colors=style.NASH.color, alpha=0.2)
    levels = [0.14, 0.16, 0.18, 0.195]
    ax.clabel(ax.contour(THETAS, THETAS, utility, levels, colors=FITTED.color, linewidths=1))
    ax.plot(THETAS[a.utility.argmax()], THETAS[b.utility.argmax()], **UNCAPPED.point)
    ax.plot(*best(), **CAPPED.point)
    words = "The best feasible pair is ({:.2f}, {:.2f}), where the two caps meet.".format(*best())
    return words.replace("-", "−")


pairs = Explorer(
    alt="A map of all pairs of thresholds, with contours of utility. The cap on manipulation rules "
    "out the right side, and the cap on the gap allows a region that narrows toward the "
    "upper right. The best feasible pair is at the corner where they meet, far from the best pair "
    "with no caps.",
    controls=(),
    stage=stage_pairs,
    draw=draw_pairs,
    size=(7, 4.4),
)

BUDGETS = {"500,000 candidates": 500_000, "50,000 candidates": 50_000}
RUNS = 80


@cache
def fits(budget: int) -> list[list[dict[str, float]]]:
    """The practice groups' fitted models in each of several independent runs."""
    runs = (Pilots(PRACTICE.models, budget, seed).experiment for seed in range(RUNS))
    return [piloted_models(run, PRACTICE.records, budget, CAP, MAX_GAP)[0] for run in runs]


def ranked_pairs(models: list[dict[str, float]]) -> tuple[Array, Array]:
    """The pairs within the cap on the gap, best first, and the least forecast P_M so far.

    Ranking once spares a search at every margin. Accepting everyone comes last, as the fallback.
    """
    a, b = (forecast(model, THETAS) for model in models)
    i, j = np.nonzero(abs(a.true_positive_rate[:, None] - b.true_positive_rate) <= MAX_GAP)
    order = np.argsort(-(a.utility[i] + b.utility[j]))
    i, j = i[order], j[order]
    least = np.minimum.accumulate(np.maximum(a.manipulation[i], b.manipulation[j]))
    return np.vstack([THETAS[np.c_[i, j]], [-np.inf, -np.inf]]), least


@cache
def rankings(budget: int) -> list[tuple[Array, Array]]:
    return [ranked_pairs(models) for models in fits(budget)]


def chosen_pairs(margin: float, budget: int) -> list[Array]:
    """Each run's best pair among those that it forecasts to be `margin` under the cap."""
    return [pairs[np.count_nonzero(least > CAP - margin)] for pairs, least in rankings(budget)]


def results(margin: float, budget: int) -> tuple[Array, Array]:
    """The true P_M of the worse group, and the share of the best utility, in each run."""
    a, b = map(forecast, PRACTICE.models, np.transpose(chosen_pairs(margin, budget)))
    share = (a.utility + b.utility) / 2 / true_outcome(PRACTICE.models, best()).utility
    return np.maximum(a.manipulation, b.manipulation), share


def stage_margin(figure: Figure) -> tuple[Axes, Axes]:
    cheating, earning = figure.subplots(1, 2, sharey=True)
    cheating.set(xlim=(0.1, 0.33), ylim=(-1, RUNS + 2), ylabel="Run")
    cheating.set_xlabel("True manipulation, in the group with more")
    cheating.axvspan(0.1, CAP, **PASSES)
    earning.set(xlim=(0.6, 1.06), xlabel="Share of the best feasible utility")
    earning.axvspan(PASSING_SHARE, 1.06, **PASSES)
    style.legend(figure, {"Good enough": PASSES})
    return cheating, earning


def draw_margin(axes: tuple[Axes, Axes], margin: float, budget: str) -> str:
    manipulation, share = results(margin, BUDGETS[budget])
    for ax, values, look in zip(
        axes, (manipulation, share), (style.MANIPULATION, style.UTILITY), strict=True
    ):
        ax.plot(values, np.arange(1, RUNS + 1), ".", color=look.color, markersize=6)
    return (
        f"Aiming at {CAP - margin:.3f}, the cap of {CAP} is broken in "
        f"{np.sum(manipulation > CAP)} of {RUNS} runs, and utility is too low in "
        f"{np.sum(share < PASSING_SHARE)}.\n"
        f"On average they earn {share.mean():.1%} of the best feasible utility."
    )


safety_margin = Explorer(
    alt="True manipulation and utility of the policies from repeated runs. A wider margin moves "
    "them away from the cap and toward lower utility. A smaller budget spreads them out.",
    controls=(
        Slider("margin", "Safety margin", low=0.0, high=0.12, step=0.005, default=0.09),
        Choice("budget", "Budget", BUDGETS),
    ),
    stage=stage_margin,
    draw=draw_margin,
)


SIDES: dict[str, dict[str, Any]] = {
    "From the trial": style.GROUPS[2] | {"linewidth": 3},
    "From the audit": style.GROUPS[3] | {"linewidth": 3},
    "Together": style.Style(style.INK, width=3),
}


def error_parts(percent: int) -> tuple[float, float]:
    """The errors of group 0's P_M from the trial and from the audit, which gets this share."""
    model, audited = PRACTICE.models[0], 2000 * percent
    audit, trial = run_pilot(model, 1, audited, True), run_pilot(model, -0.1, 200_000 - audited)
    flawless = run_pilot(model, 1, 10**15, True)
    total, from_trial = (manipulation_standard_error(model, a, trial) for a in (audit, flawless))
    return from_trial, float(np.sqrt(total**2 - from_trial**2))


def stage_errors(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(-0.001, 0.02), ylim=(-0.001, 0.02), aspect="equal")
    ax.set(xticks=[0, 0.01, 0.02], yticks=[0, 0.01, 0.02], title="The standard error of $P_M$")
    quarter = np.linspace(0, np.pi / 2, 40)
    for total in (0.005, 0.01, 0.015, 0.02):
        ax.plot(total * np.cos(quarter), total * np.sin(quarter), **style.REFERENCE)
    style.legend(figure, SIDES | {"Equal totals": style.REFERENCE}, ncols=2)
    return ax


def draw_errors(ax: Axes, percent: int) -> str:
    trial, audit = error_parts(percent)
    corners = np.array([[0, 0], [trial, 0], [trial, audit], [0, 0]])
    ax.fill(*corners.T, **style.REFERENCE.area)
    for side, look in enumerate(SIDES.values()):
        ax.plot(*corners[side : side + 2].T, **look)
    return (
        f"The trial contributes {trial:.4f} and the audit {audit:.4f}. Together they make "
        f"{np.hypot(trial, audit):.4f}."
    )


two_errors = Explorer(
    alt="A right triangle whose short sides are the errors from the trial and from the audit, and "
    "whose long side is the total. Moving candidates to the audit shortens one side and lengthens "
    "the other.",
    controls=(Slider("percent", "The audit's share, in percent", 5, 95, step=5, default=10),),
    stage=stage_errors,
    draw=draw_errors,
    size=(5.4, 3.7),
)
