"""Find every peak of an objective, for many populations at once.

Write S = (S₀, S_I, S₁) for the three upper tails at a threshold. Every objective in the model is

    J = (1 − P) improve·S + P manipulate·S,    with P = G(gain·S),

for three vectors of coefficients. J is not concave, so one local search is not enough. We scan
the sign of its exact slope on a grid, look closer wherever P moves fast, and solve slope = 0 in
every cell where J stops rising. An edge of the support is a peak if J rises toward it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stratkit.arguments import Array
from stratkit.imitation.numerics.grid import Grid, Scores
from stratkit.imitation.numerics.laws import Law

Rows = NDArray[np.intp]
BATCH = 4096  # problems solved together, which bounds the memory of a sweep
BLOCK = 20_000  # grid values scanned together, few enough to stay in the processor's cache


class Brackets(NamedTuple):
    """Cells that hold a peak: the problem each belongs to, its ends, and the slope at each end."""

    row: Rows
    left: Array
    right: Array
    rise: Array
    fall: Array


class Objectives(NamedTuple):
    """A batch of problems. `coefficients[:, row]` holds one's gain, improve and manipulate."""

    scores: Scores
    cost: Law
    coefficients: Array

    def combine(self, rows: Rows, curves: Array) -> Array:
        """Each vector of coefficients times three curves, which the rows may or may not share."""
        chosen = self.coefficients.take(rows, axis=1)
        return chosen @ curves if curves.ndim == 2 else np.einsum("kri,irt->krt", chosen, curves)

    def value(self, rows: Rows, theta: Array) -> Array:
        """J at thresholds that the rows share (one axis) or at each row's own (two axes)."""
        gain, improve, manipulate = self.combine(rows, self.scores.tails(theta))
        share = self.cost.cdf(gain)
        return (1 - share) * improve + share * manipulate

    def slope(self, rows: Rows, grid: Grid) -> tuple[Array, Array, Array]:
        """The slope of J, then P, then the slope of the gain.

        Since S′ = −f, the product rule gives J′. Both slopes are divided by f₀ + f_I + f₁, which
        keeps their signs and makes them of ordinary size at any scale and far into the tails.
        """
        gain, improve, manipulate = self.combine(rows, grid.tails)
        d_tails = -grid.densities / (grid.densities.sum(axis=0) + 1e-300)
        d_gain, d_improve, d_manipulate = self.combine(rows, d_tails)
        share = self.cost.cdf(gain)
        d_share = np.minimum(self.cost.pdf(gain), 1e100) * d_gain
        slope = (1 - share) * d_improve + share * d_manipulate + d_share * (manipulate - improve)
        return slope, share, d_gain


def objectives(
    scores: Scores, cost: Law, formulas: Sequence[Callable[[Array], Array]], shape: tuple[int, ...]
) -> Objectives:
    """The problems of a sweep, from gain·S, improve·S and manipulate·S as functions of S."""
    # The formulas are linear in the tails, so unit vectors read off their coefficients.
    units = np.eye(3).reshape(3, 3, *[1] * len(shape))
    table = np.empty((3, 3, *shape))
    table[0], table[1], table[2] = (formula(units) for formula in formulas)
    table[abs(table) < 1e-15] = 0  # terms that cancel must not leave a rounding error behind
    return Objectives(scores, cost, table.reshape(3, 3, -1).transpose(0, 2, 1).copy())


def _tilt(slope: Array) -> Array:
    """Tilt each flat stretch slightly, to continue the move before it or else the one after it."""
    if slope.all():
        return slope
    moving = slope != 0
    first = moving.argmax(axis=1, keepdims=True)
    latest = np.maximum.accumulate(np.where(moving, np.arange(slope.shape[1]), first), axis=1)
    rising = np.take_along_axis(slope, latest, axis=1) > 0
    return np.where(moving, slope, np.where(rising, 1e-300, -1e-300))


def _scan(
    problems: Objectives,
    rows: Rows,
    grid: Grid,
    found: list[Brackets],
    ends: tuple[Array, Array] | None = None,
    zooms: int = 16,
) -> NDArray[np.bool_]:
    """Add the brackets on `grid` to `found`, and return whether J rises at each grid point.

    A closer look at a cell is given the slopes at its `ends`, so that the two scans agree.
    """
    slope, share, d_gain = problems.slope(rows, grid)
    if ends:
        slope[:, 0], slope[:, -1] = ends
    slope = _tilt(slope)
    rising = slope > 0
    theta = np.broadcast_to(grid.theta, slope.shape)

    # Narrow costs can hide a peak inside a cell: P may jump there, or go up and come back.
    jump = abs(share[:, 1:] - share[:, :-1])
    hidden = jump > 0.08
    if np.isfinite(problems.cost.support).any():  # so can the kink where P leaves 0 or 1
        mixed = (share > 0) & (share < 1)
        hidden |= (mixed[:, 1:] != mixed[:, :-1]) & (jump > 1e-6)
    row, cell = np.nonzero((d_gain[:, 1:] > 0) != (d_gain[:, :-1] > 0))
    mass = np.broadcast_to(-np.diff(grid.tails.sum(axis=0)), hidden.shape)[row, cell]
    swing = mass * (abs(d_gain[row, cell]) + abs(d_gain[row, cell + 1]))
    hidden[row, cell] |= swing > 0.1 * problems.cost.spread
    hidden &= zooms > 0

    row, cell = np.nonzero(rising[:, :-1] & ~rising[:, 1:] & ~hidden)
    left, right = (row, cell), (row, cell + 1)
    found.append(Brackets(rows[row], theta[left], theta[right], slope[left], slope[right]))
    if hidden.any():
        row, cell = np.nonzero(hidden)
        closer = np.linspace(theta[row, cell], theta[row, cell + 1], 7, axis=1)
        ends = slope[row, cell], slope[row, cell + 1]
        _scan(problems, rows[row], problems.scores.at(closer), found, ends, zooms - 1)
    return rising


def _refine(problems: Objectives, brackets: Brackets) -> Array:
    """Shrink each bracket onto the point where the slope turns negative.

    This is regula falsi with the Anderson–Björck rule: cut where the chord crosses zero, and shrink
    the slope at an end that stays put. Bisection takes over at kinks, where chords do badly.
    """
    rows, old, new, old_slope, new_slope = brackets
    tolerance = 1e-11 * (new - old) + 0.5 * np.spacing(np.maximum(abs(old), abs(new)))
    peaks, todo = new.copy(), np.arange(rows.size)
    for step in range(60):
        wide = abs(new - old) > 2 * tolerance
        if not wide.all():
            todo, state = todo[wide], (old, new, old_slope, new_slope, tolerance)
            old, new, old_slope, new_slope, tolerance = (each[wide] for each in state)
        if not todo.size:
            break
        margin = tolerance / abs(new - old)
        part = new_slope / (new_slope - old_slope) if step < 12 else 0.5
        cut = new + (old - new) * np.fmin(np.fmax(part, margin), 1 - margin)
        slope = problems.slope(rows[todo], problems.scores.at(cut[:, None]))[0][:, 0]
        crossed = (slope < 0) != (new_slope < 0)
        shrink = 1 - slope / new_slope
        shrunk = old_slope * np.where(shrink > 0, shrink, 0.5)
        old, old_slope = np.where(crossed, new, old), np.where(crossed, new_slope, shrunk)
        new, new_slope = cut, slope
        peaks[todo] = cut
    return peaks


def _blocks(size: int, length: int) -> Iterator[Rows]:
    for start in range(0, size, length):
        yield np.arange(start, min(start + length, size))


@np.errstate(all="ignore")
def peaks(problems: Objectives) -> tuple[Rows, Array]:
    """Every local maximum, edges included: the row of its problem, and its threshold."""
    scores, size = problems.scores, problems.coefficients.shape[1]
    found: list[Brackets] = []
    rising = np.empty((size, 2), dtype=bool)
    for rows in _blocks(size, BLOCK // scores.grid.theta.size + 1):
        rising[rows] = _scan(problems, rows, scores.grid, found)[:, [0, -1]]
    brackets = Brackets(*map(np.concatenate, zip(*found, strict=True)))
    at_low, at_high = np.flatnonzero(~rising[:, 0]), np.flatnonzero(rising[:, 1])
    low, high = np.full(at_low.size, scores.low), np.full(at_high.size, scores.high)
    inside = _refine(problems, brackets)
    return np.concatenate([at_low, brackets.row, at_high]), np.concatenate([low, inside, high])


@np.errstate(all="ignore")
def _highest(problems: Objectives) -> Array:
    """The highest peak of each problem; the leftmost if several tie."""
    rows, theta = peaks(problems)
    value = problems.value(rows, theta[:, None])[:, 0]
    order = np.lexsort((theta, -value, rows))
    best = order[np.unique(rows[order], return_index=True)[1]]
    rows, theta, value = rows[best], theta[best], value[best]

    # Slopes say little where J jumps from one float to the next, so there we compare values.
    rivals = problems.scores.grainy
    if rivals.size:
        rivals = np.concatenate([rivals, [problems.scores.low, problems.scores.high]])
        for block in _blocks(rows.size, BLOCK // rivals.size + 1):
            values = problems.value(block, rivals)
            better = values.max(axis=1) > value[block] + 1e-11 * (1 + abs(value[block]))
            theta[block] = np.where(better, rivals[values.argmax(axis=1)], theta[block])
    return theta


def maximize(problems: Objectives) -> Array:
    """The threshold that maximizes each problem's J over the closed support."""
    best = np.empty(problems.coefficients.shape[1])
    for rows in _blocks(best.size, BATCH):
        best[rows] = _highest(problems._replace(coefficients=problems.coefficients[:, rows]))
    return best


def maximize_linear(
    scores: Scores, cost: Law, formula: Callable[[Array], Array], shape: tuple[int, ...]
) -> Array:
    """The maximizer of a linear formula g of the tails, as J = (1 − P) g + P g with P fixed."""
    formulas = [lambda tails: 0 * tails[0], formula, formula]
    return maximize(objectives(scores, cost, formulas, shape)).reshape(shape)


def distinct_peaks(problem: Objectives) -> Array:
    """The peaks of one problem in increasing order, with a flat top counted once."""
    theta = np.sort(peaks(problem)[1])
    # Rounding puts ripples on a flat top. A peak counts only if J moves on the way to it.
    path = np.union1d(theta, problem.scores.grid.theta)
    value, stops = problem.value(np.zeros(1, np.intp), path)[0], np.searchsorted(path, theta)
    moves = [np.ptp(value[a : b + 1]) > 1e-14 for a, b in zip(stops, stops[1:], strict=False)]
    return theta[[True, *moves]]
