"""Which frames of an explorer are drawn in advance, for a page that has no Python."""

import math
import random
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from stratkit.sliders.controls import Choice, Control, Slider
from stratkit.sliders.explorer import Explorer
from stratkit.sliders.named import mentioned_positions, named_positions, section_showing
from stratkit.sliders.patches import patch, pixels

PAGE_FRAMES = 640  # keeps the build short
PAGE_BYTES = 2_200_000  # of frames, which keeps a lesson's page under 5 MB in all
# The most stops of one slider, and the most combinations of several, from finest to coarsest.
FINENESS = [(201, 200), (201, 140), (161, 100), (161, 72), (71, 50), (51, 50), (31, 50), (21, 36)]
SKIPPING = 4  # the first of those at which a slider of ordinary length skips positions

Stops = dict[str, list[Any]]  # the positions offered, by the name of the control


class Offer(NamedTuple):
    """The `stops` that a slider has while the others rest, and the `grid` of those that combine."""

    stops: Stops
    grid: Stops


def plan(explorers: Mapping[str, Explorer], lesson_text: str) -> dict[str, Offer]:
    """What each explorer of a page offers. On a crowded page the heaviest are made coarser."""
    texts = {name: section_showing(name, lesson_text) for name in explorers}
    weights = {name: weight(explorer) for name, explorer in explorers.items()}
    levels = dict.fromkeys(explorers, 0)
    while True:
        offers = {name: offer(explorers[name], texts[name], levels[name]) for name in explorers}
        counts = {name: len(settings(explorers[name], offers[name])) for name in explorers}
        sizes = {name: counts[name] * weights[name] for name in explorers}
        fits = sum(counts.values()) <= PAGE_FRAMES and sum(sizes.values()) <= PAGE_BYTES
        reducible = [name for name in explorers if levels[name] < len(FINENESS) - 1]
        if fits or not reducible:
            return {n: _with_mentions(offers[n], explorers[n], texts[n]) for n in explorers}
        # Skipping a slider's positions loses more than a coarse grid does, so it comes last.
        gentle = [name for name in reducible if levels[name] < SKIPPING - 1]
        levels[max(gentle or reducible, key=lambda name: sizes[name])] += 1


def offer(explorer: Explorer, text: str = "", level: int = 0) -> Offer:
    """Evenly spread stops, and at any level those that `text` names, in every combination."""
    longest, combinations = FINENESS[level]
    stops = {control.name: _thinned(control, longest) for control in explorer.controls}
    grid = _grid(explorer, stops, combinations)
    for slider in explorer.controls:
        if isinstance(slider, Slider):
            named = named_positions(slider, text)
            stops[slider.name] = sorted({*stops[slider.name], *named})
            grid[slider.name] = sorted({*grid[slider.name], *named})
    return Offer(stops, grid)


def _with_mentions(offered: Offer, explorer: Explorer, text: str) -> Offer:
    """Prose also names a setting, as in "a weight of 1.25", so no slider skips a number in it."""
    sliders = [control for control in explorer.controls if isinstance(control, Slider)]
    stops = offered.stops | {
        slider.name: sorted({*offered.stops[slider.name], *mentioned_positions(slider, text)})
        for slider in sliders
    }
    return Offer(stops, stops if len(sliders) == 1 else offered.grid)


def settings(explorer: Explorer, offered: Offer) -> list[dict[str, Any]]:
    """What to draw: the grid, and each slider at every stop while the others are at rest."""
    stops, grid = offered
    resting = {
        c.name: [c.default] if isinstance(c, Slider) else stops[c.name] for c in explorer.controls
    }
    tables = [grid, *(resting | {name: every} for name, every in stops.items())]
    rows = sorted({values for table in tables for values in product(*table.values())})
    return [dict(zip(stops, values, strict=True)) for values in rows]


def weight(explorer: Explorer) -> float:
    """About how many bytes a frame takes, judging by a few."""
    base = np.asarray(pixels(explorer.render().image))
    every = settings(explorer, offer(explorer))
    sample = random.Random(0).sample(every, min(12, len(every)))
    drawn = (explorer.render(**setting) for setting in sample)
    return float(np.mean([len(patch(pixels(f.image), base)[0]) + len(f.readout) for f in drawn]))


def _thinned(control: Control, most: int) -> list[Any]:
    """At most `most` of a slider's positions: its default, its ends, and others evenly between."""
    every = control.positions
    if isinstance(control, Choice) or len(every) <= most:
        return list(every)
    default, last = every.index(control.default), len(every) - 1
    for stride in range(2, len(every) + 1):
        kept = {0, *range(default % stride, last, stride), last}
        if len(kept) <= most:
            break
    return [every[i] for i in sorted(kept | {default})]


def _grid(explorer: Explorer, stops: Stops, most: int) -> Stops:
    """The stops that combine freely: about `most` combinations, spread evenly over each slider."""
    if sum(isinstance(control, Slider) for control in explorer.controls) < 2:
        return dict(stops)
    for count in range(max(4, *map(len, stops.values())), 3, -1):
        found = {c.name: _spread(c, stops[c.name], count) for c in explorer.controls}
        if math.prod(map(len, found.values())) <= most:
            break
    return found


def _spread(control: Control, every: list[Any], count: int) -> list[Any]:
    """`count` evenly spaced stops, and the default."""
    if isinstance(control, Choice):
        return every
    places = np.linspace(0, len(every) - 1, count).round().astype(int)
    return [every[i] for i in sorted({*places, every.index(control.default)})]
