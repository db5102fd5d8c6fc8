"""Figures of lesson 2: the audit game, the quadratic game, and who updates faster."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stratkit.arguments import Array
from stratkit.explore import Choice, Explorer, Slider, style
from stratkit.leadership import QuadraticGame
from stratkit.leadership.speeds import learn_by_trial
from stratkit.leadership.tables import Cell, nash_cells, stackelberg_cell

OUTCOMES = {
    "Nash": style.NASH,
    "Lender leads": style.DECISION_MAKER_LED,
    "Applicants lead": style.AGENT_LED,
}
MARKERS: dict[str, Any] = {name: look.point for name, look in OUTCOMES.items()}
# The outcomes often coincide, so each curve is thinner than the one under it.
BANDS: dict[str, Any] = {
    name: look | {"linestyle": line, "linewidth": width, "solid_capstyle": "butt"}
    for (name, look), line, width in zip(
        OUTCOMES.items(), ("-", "-", "--"), (6, 3.5, 2), strict=True
    )
}
# They also lie under the dot that follows the slider, so each is large enough to show around it.
LARGE: dict[str, Any] = {
    name: MARKERS[name] | {"markersize": size}
    for name, size in zip(OUTCOMES, (19, 17, 12), strict=True)
}
RESPONSES = {
    "Lender's best response": style.DECISION_MAKER,
    "Applicants' best response": style.AGENTS,
}
HERE: dict[str, Any] = style.CURRENT.point | {"markersize": 7}
ROWS, COLUMNS = ("trust", "audit"), ("honest", "pad")
APPLICANTS_LOSSES = np.array([[3, 1], [4, 7]])
AUDIT_COSTS = np.arange(10, 251) / 50


def lenders_losses(audit_cost: float) -> Array:
    return np.array([[1, 5], [1 + audit_cost, 3 + audit_cost]])


def audit_outcomes(audit_cost: float) -> dict[str, Cell | None]:
    """The cell of each outcome. This game never has more than one Nash equilibrium."""
    L, R = lenders_losses(audit_cost), APPLICANTS_LOSSES
    led = (stackelberg_cell(L, R, leader) for leader in ("decision_maker", "agents"))
    return dict(zip(OUTCOMES, (next(iter(nash_cells(L, R)), None), *led), strict=True))


@cache
def losses_by_cost() -> Array:
    """The lender's loss, with a row for each outcome and a column for each of AUDIT_COSTS."""
    return np.transpose(
        [
            [
                lenders_losses(cost)[cell] if cell else np.nan
                for cell in audit_outcomes(cost).values()
            ]
            for cost in AUDIT_COSTS
        ]
    )


def stage_table(table: Axes) -> None:
    """The four cells, with the applicants' losses and the lender's when it trusts."""
    table.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), xlabel="Applicants", ylabel="Lender")
    table.set_xticks([0, 1], COLUMNS)
    table.set_yticks([0, 1], ROWS)
    table.xaxis.set(ticks_position="top", label_position="top")
    table.spines[:].set_visible(True)
    table.axvline(0.5, color=style.GRAY, linewidth=0.8)
    table.axhline(0.5, color=style.GRAY, linewidth=0.8)
    for (row, column), loss in np.ndenumerate(APPLICANTS_LOSSES):
        table.text(column + 0.1, row - 0.1, f"R = {loss}", color=style.AGENTS.color, size=11)
    write_lenders_row(table, 0, lenders_losses(0)[0])


def stage_orders(figure: Figure) -> tuple[Axes, Axes]:
    table, tree = figure.subplots(1, 2)
    stage_table(table)
    tree.set(xlim=(-2, 2), ylim=(-0.6, 2.4), title="The lender commits")
    tree.set_axis_off()
    choices = {"Lender's choice": style.DECISION_MAKER, "Applicants' choice": style.AGENTS}
    style.legend(figure, choices | {name: MARKERS[name] for name in ("Nash", "Lender leads")})
    return table, tree


def arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float], color: str) -> None:
    """A level or upright arrow, or nothing if it has no length."""
    if start == end:
        return
    right, up = end[0] > start[0], (end[1] > start[1]) != ax.yaxis_inverted()
    head = (">" if right else "<") if start[1] == end[1] else ("^" if up else "v")
    ax.plot(*zip(start, end, strict=True), color=color, marker=head, markevery=[1], markersize=8)


def draw_second_thoughts(table: Axes, L: Array, R: Array) -> None:
    """An arrow across each border, toward the cell that the player who can cross it prefers."""
    write_lenders_row(table, 1, L[1])
    for i in (0, 1):
        down, right = 0.1 * np.sign([L[0, i] - L[1, i], R[i, 0] - R[i, 1]])
        arrow(table, (i, 0.5 - down), (i, 0.5 + down), style.DECISION_MAKER.color)
        arrow(table, (0.5 - right, i + 0.08), (0.5 + right, i + 0.08), style.AGENTS.color)


def draw_tree(tree: Axes, L: Array, R: Array) -> None:
    """Every line of play, with the branches that are chosen drawn in their player's style."""
    led = stackelberg_cell(L, R, "decision_maker")
    label: dict[str, Any] = {"ha": "center", "va": "center", "backgroundcolor": "white"}
    for row, fork in enumerate((-1, 1)):
        tree.plot(
            [0, fork], [2.2, 1.2], **style.DECISION_MAKER if row == led[0] else style.REFERENCE
        )
        tree.text(fork / 2, 1.7, ROWS[row], **label)
        for column, leaf in enumerate((fork - 0.55, fork + 0.55)):
            chosen = column == R[row].argmin()
            tree.plot([fork, leaf], [1.2, 0.2], **style.AGENTS if chosen else style.REFERENCE)
            tree.text((fork + 2 * leaf) / 3, 0.6, COLUMNS[column], **label)
            tree.text(leaf, -0.25, f"L = {L[row, column]:g}\nR = {R[row, column]}", **label)
            if (row, column) == led:
                tree.plot(leaf, 0.2, **MARKERS["Lender leads"] | {"markersize": 14})


def draw_orders(axes: tuple[Axes, Axes]) -> str:
    table, tree = axes
    L, R = lenders_losses(3), APPLICANTS_LOSSES
    draw_second_thoughts(table, L, R)
    for row, column in nash_cells(L, R):
        table.plot(column, row + 0.15, **MARKERS["Nash"] | {"markersize": 14})
    draw_tree(tree, L, R)
    return "If the lender trusts, the applicants will pad. If it audits, they will be honest."


two_orders = Explorer(
    alt="Left: the audit game's table, where arrows for each player's best response all lead to "
    "trust and pad. Right: the same game as a tree, where the lender moves first, and the chosen "
    "branches lead to audit and honest.",
    controls=(),
    stage=stage_orders,
    draw=draw_orders,
)


def stage_audit(figure: Figure) -> tuple[Axes, Axes]:
    table, curves = figure.subplots(1, 2)
    stage_table(table)
    curves.set(xlim=(0, 5.1), ylim=(0, 5.8), xlabel="Cost of an audit")
    curves.set(title="What each outcome costs the lender", ylabel="Loss $L$")
    style.legend(figure, {name: MARKERS[name] | BANDS[name] | {"markersize": 12} for name in BANDS})
    return table, curves


def write_lenders_row(table: Axes, row: int, losses: Array) -> None:
    for column, loss in enumerate(losses):
        look: dict[str, Any] = {"color": style.DECISION_MAKER.color, "size": 11}
        table.text(column - 0.42, row - 0.1, f"L = {loss:g}", **look)


def draw_audit(axes: tuple[Axes, Axes], audit_cost: float) -> str:
    table, curves = axes
    L, R = lenders_losses(audit_cost), APPLICANTS_LOSSES
    draw_second_thoughts(table, L, R)
    seen = audit_cost <= AUDIT_COSTS
    lines = []
    for i, (name, cell) in enumerate(audit_outcomes(audit_cost).items()):
        curves.plot(AUDIT_COSTS[seen], losses_by_cost()[i, seen], **BANDS[name])
        if cell is None:
            lines.append(f"{name}: no cell is an equilibrium.")
            continue
        row, column = cell
        table.plot(column + 0.25 * (i - 1), row + 0.2, **MARKERS[name] | {"markersize": 13})
        curves.plot(audit_cost, L[cell], **MARKERS[name] | {"markersize": 19 - 5 * i})
        lines.append(f"{name}: ({ROWS[row]}, {COLUMNS[column]}), L = {L[cell]:g}, R = {R[cell]}.")
    return "\n".join(lines)


audit_game = Explorer(
    alt="Left: the table of the audit game, with markers on the Nash cell, if there is one, and "
    "on the cell reached under each leader. Right: the lender's loss in each of these outcomes, "
    "for audit costs from 5 down to the slider's.",
    controls=(Slider("audit_cost", "Cost of an audit", low=0.2, high=5.0, step=0.2, default=3.0),),
    stage=stage_audit,
    draw=draw_audit,
)

WEIGHTS = np.linspace(0, 1, 101)


HIDDEN, TO_BEAT = QuadraticGame(c=1, k=0.75), 0.302  # the reader is told only the second
ADVICE: dict[str, Any] = style.NONSTRATEGIC_UTILITY.point | {"markersize": 12}
ANALYST = style.NONSTRATEGIC_UTILITY


def stage_desk(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0, 1), ylim=(0.15, 0.5), xlabel=r"Weight $\theta$", ylabel="Loss")
    ax.axhline(TO_BEAT, **style.UTILITY)
    entries = {"Your result": HERE, "Loss to beat": style.UTILITY}
    style.legend(figure, entries | {"Analyst's curve": ANALYST, "Analyst's advice": ADVICE})
    return ax


def draw_desk(ax: Axes, theta: float) -> str:
    mu = HIDDEN.agents_best_response(theta)
    loss, advice = HIDDEN.decision_maker_loss(mu, theta), HIDDEN.decision_maker_best_response(mu)
    promised = HIDDEN.decision_maker_loss(mu, advice)
    curve = HIDDEN.decision_maker_loss(mu, WEIGHTS[:, None])
    ax.plot(WEIGHTS[curve <= 0.5], curve[curve <= 0.5], **ANALYST)
    ax.plot(advice, promised, **ADVICE)
    ax.plot(theta, loss, **HERE)
    praise = ", and beat the mark" if loss < TO_BEAT else ""
    return (
        f"With θ = {theta:.2f} you lose {loss:.3f}{praise}.\n"
        f"The analyst says: “On these applications, {advice[0]:.2f} is best, at {promised:.3f}.”"
    )


analysts_desk = Explorer(
    alt="The lender's loss at its chosen weight, a line for the loss to beat, and the analyst's "
    "curve of what other weights would have lost. The curve shifts whenever the weight changes.",
    controls=(Slider("theta", "Your weight θ", low=0.25, high=0.75, step=0.01, default=0.57),),
    stage=stage_desk,
    draw=draw_desk,
)

EXAMPLE = QuadraticGame(c=1, k=1)
EFFECTS = {
    "Direct effect": style.DECISION_MAKER,
    "Indirect effect": style.Style(style.AGENTS.color),
}


def stage_effects(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0.2, 0.7), ylim=(0.2, 0.7), xlabel=r"Weight $\theta$", ylabel=r"Padding $\mu$")
    grid = np.linspace(0.2, 0.7, 51)
    losses = EXAMPLE.decision_maker_loss(grid[:, None, None], grid[:, None])
    lines = ax.contour(grid, grid, losses, np.arange(0.225, 0.53, 0.025), colors=style.GRAY)
    lines.set(linewidth=0.6)
    ax.clabel(lines, fmt="%.3f", manual=[(0.64, mu) for mu in (0.3, 0.4, 0.48, 0.56)])
    ax.plot(grid, grid, **style.CURRENT)
    ax.plot(0.5, 0.5, **LARGE["Nash"])
    entries = EFFECTS | {"Applicants' best response": style.CURRENT, "Nash": MARKERS["Nash"]}
    style.legend(figure, entries)
    return ax


def draw_effects(ax: Axes, theta: float) -> str:
    start, early, late = (
        EXAMPLE.decision_maker_loss(*actions)
        for actions in ((0.5, 0.5), (0.5, theta), (theta, theta))
    )
    arrow(ax, (0.5, 0.5), (theta, 0.5), style.DECISION_MAKER.color)
    arrow(ax, (theta, 0.5), (theta, theta), style.AGENTS.color)
    return (
        f"At θ = {theta:.2f} the direct effect is {early - start:+z.3f}, and the indirect effect "
        f"{late - early:+z.3f}. The loss ends at {late:.3f}."
    ).replace("-", "−")


two_effects = Explorer(
    alt="Contours of the lender's loss over weight and padding. From the Nash point, a change of "
    "weight runs almost along a contour. The applicants' response then cuts across the contours.",
    controls=(Slider("theta", "New weight θ", low=0.24, high=0.66, step=0.02, default=0.5),),
    stage=stage_effects,
    draw=draw_effects,
    size=(7, 4),
)


def stage_plane(ax: Axes) -> None:
    """The plane of actions, with the lender's best response for c = 1."""
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel=r"Weight $\theta$", ylabel=r"Padding $\mu$")
    ax.plot([0, 1], [1, 0], **style.DECISION_MAKER)


def stage_commitment(figure: Figure) -> tuple[Axes, Axes]:
    plane, risk = figure.subplots(1, 2)
    stage_plane(plane)
    plane.set_title("Actions")
    risk.set(xlim=(0, 1), ylim=(0, 1), xlabel=r"Weight $\theta$", title="The lender's loss")
    curves = {
        "Loss if applicants respond": style.CURRENT,
        "Loss if padding stayed put": style.REFERENCE,
    }
    points = {name: MARKERS[name] for name in ("Nash", "Lender leads")}
    style.legend(figure, RESPONSES | points | curves | {"Your weight": HERE})
    return plane, risk


def draw_commitment(axes: tuple[Axes, Axes], theta: float, k: float) -> str:
    plane, risk = axes
    game = QuadraticGame(c=1, k=k)
    plane.plot([0, 1], [0, k], **style.AGENTS)
    for name, outcome in {
        "Nash": game.nash(),
        "Lender leads": game.equilibrium("decision_maker"),
    }.items():
        plane.plot(outcome.theta, outcome.mu, **LARGE[name])
        risk.plot(outcome.theta, outcome.decision_maker_risk, **LARGE[name])
    mu, loss = k * theta, game.decision_maker_stackelberg_risk(theta)
    curves = (
        (game.decision_maker_stackelberg_risk(WEIGHTS[:, None]), style.CURRENT),
        (game.decision_maker_loss(mu, WEIGHTS[:, None]), style.REFERENCE | {"linewidth": 2}),
    )
    for losses, look in curves:
        risk.plot(WEIGHTS[losses <= 1], losses[losses <= 1], **look)
    plane.plot(theta, mu, **HERE)
    risk.plot(theta, loss, **HERE)
    return (
        f"At θ = {theta:.2f} the applicants pad by {mu:.2f} and the lender loses {loss:.3f}.\n"
        f"The slope is {theta - 1 + mu:+z.2f} if padding stayed put, "
        f"and {theta - 1 + 2 * mu:+z.2f} if the applicants respond."
    ).replace("-", "−")


commitment = Explorer(
    alt="Left: the two best-response lines cross at the Nash point, and the lender-led outcome "
    "lies lower on the applicants' line. Right: the lender's loss against its weight, with padding "
    "held fixed and with padding responding. The second curve has its minimum at a lower weight.",
    controls=(
        Slider("theta", "Weight θ", low=0.25, high=0.93, step=0.01, default=0.65),
        Slider("k", "Responsiveness k", low=0.1, high=1.0, step=0.1, default=1.0),
    ),
    stage=stage_commitment,
    draw=draw_commitment,
)

WAIT = 10  # the applicants' steps in each trial


def stage_trials(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=(0, 2 * WAIT + 2), ylim=(0.35, 0.67), ylabel="Weight, and padding")
    ax.set(xlabel="Steps taken by the applicants", xticks=range(0, 2 * WAIT + 1, 5))
    ax.axhline(0.5, **style.REFERENCE)
    entries = {"Weight": style.DECISION_MAKER, "Padding": style.AGENTS, "Center": style.REFERENCE}
    style.legend(figure, entries | {"Loss is read": HERE})
    return ax


def draw_trials(ax: Axes) -> str:
    mu, readings = 0.5, []
    for start, theta in ((0, 0.6), (WAIT, 0.4)):
        steps = np.arange(WAIT + 1)
        padding = theta + (mu - theta) * 0.75**steps  # each step closes a quarter of the distance
        mu = padding[-1]
        readings.append(EXAMPLE.decision_maker_loss(mu, theta))
        ax.plot([start, start + WAIT], [theta, theta], **style.DECISION_MAKER)
        ax.plot(start + steps, padding, marker="s", markersize=4, **style.AGENTS)
        ax.plot(start + WAIT, mu, **HERE)
        ax.text(
            start + WAIT,
            theta + (0.025 if theta > 0.5 else -0.035),
            f"L = {readings[-1]:.3f}",
            ha="center",
        )
    slope = (readings[0] - readings[1]) / 0.2
    return (
        f"The slope between the readings is {slope:.2f}, so the lender lowers its center. "
        "The direct effect alone would have been 0."
    )


two_trials = Explorer(
    alt="One round of trials over time. The weight is held above the center and then below it. "
    "Each time the padding catches up with it, and only then is the loss read.",
    controls=(),
    stage=stage_trials,
    draw=draw_trials,
    size=(8, 3),
)

# The applicants' loss R(μ, θ) at k = 1, and the outcome (θ, μ) when they lead.
MOTIVES = {
    "Matchers": (lambda mu, theta: (mu - theta) ** 2 / 2, (1 / 2, 1 / 2)),
    "Reward seekers": (lambda mu, theta: mu**2 / 2 - theta * mu, (2 / 3, 1 / 3)),
}
FASTEST = 5  # doublings


@cache
def path(speed: int, motive: str) -> tuple[Array, Array]:
    """θ and μ over time at c = k = 1, if the applicants update 2^speed times as often."""
    if speed > 0:
        return learn_by_trial(lambda t, m: (t - 1) ** 2 / 2 + m * t, lambda t, m: m - t, 2**speed)
    if speed < 0:
        return learn_by_trial(MOTIVES[motive][0], lambda m, t: t - 1 + m, 2**-speed)[::-1]
    steps = [(0.0, 0.0)]  # Neither waits: each steps down its own gradient.
    for _ in range(60):
        theta, mu = steps[-1]
        steps.append((theta - 0.25 * (theta - 1 + mu), mu - 0.25 * (mu - theta)))
    thetas, mus = np.transpose(steps)
    return thetas, mus


def stage_speeds(figure: Figure) -> tuple[Axes, Axes]:
    plane, ends = figure.subplots(1, 2)
    stage_plane(plane)
    plane.plot([0, 1], [0, 1], **style.AGENTS)
    plane.set(xlim=(0, 1.05), title="The path of play")
    ends.set(xlim=(0, 32), ylim=(0, 1.05), xlabel="Round", ylabel=r"Weight $\theta$")
    ends.set_title("The weight over time")
    style.legend(figure, RESPONSES | MARKERS | {"Play": style.CURRENT})
    return plane, ends


def draw_speeds(axes: tuple[Any, Any], speed: int, motive: str) -> str:
    plane, ends = axes
    points = (1 / 2, 1 / 2), (1 / 3, 1 / 3), MOTIVES[motive][1]
    for name, point in zip(OUTCOMES, points, strict=True):
        plane.plot(*point, **LARGE[name])
        ends.axhline(point[0], **style.REFERENCE | {"color": OUTCOMES[name].color})
        ends.plot(30, point[0], **LARGE[name])
    theta, mu = path(speed, motive)
    plane.plot(theta, mu, **style.CURRENT)
    plane.plot(theta[-1], mu[-1], **HERE)
    ends.plot(theta[:31], **style.CURRENT)
    ends.plot(30, theta[30], **HERE)
    fast, slow = ("applicants take", "lender") if speed > 0 else ("lender takes", "applicants")
    pace = f"The {fast} {2 ** abs(speed)} steps for each trial by the {slow}."
    return (
        f"{pace if speed else 'Both take one gradient step at a time.'}\n"
        f"Play ends at θ = {theta[-1]:.3f}, μ = {mu[-1]:.3f}, where the lender loses "
        f"{EXAMPLE.decision_maker_loss(mu[-1], theta[-1]):.3f}."
    )


update_speeds = Explorer(
    alt="Left: the path of play in the plane of weight and padding. Right: the weight in each "
    "round, beside dotted lines for the three outcomes. It settles at the outcome led by whoever "
    "is much slower, and at Nash when the speeds are equal.",
    controls=(
        Slider(
            "speed", "Applicants' speed, in doublings", -FASTEST, FASTEST, step=1, default=FASTEST
        ),
        Choice("motive", "Applicants", MOTIVES),
    ),
    stage=stage_speeds,
    draw=draw_speeds,
)
