"""Slider to picture in JupyterLab, against a bare widget and the same figure under `interact`."""

import argparse
import io
import math
import statistics
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle, pairwise
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import ipywidgets
import matplotlib.pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from benchmarks.timing import Row, report
from stratkit.explore import Explorer, discover
from stratkit.sliders.controls import Control
from stratkit.sliders.look import DPI
from stratkit.sliders.notebook import widget_for
from stratkit.sliders.scene import course_style
from tests.explore.sample import SAMPLES
from tests.jupyterlab import Lab, jupyterlab

STEPS = 9
QUICK_CONTROLS = 8
GOAL = 10  # times as fast as interact
FLOOR_GOAL = 0.67  # times as fast as the floor, which is at most 1.5 times as slow
CONTROLS = ".widget-slider, .widget-toggle-buttons"

# The inline backend would crop the picture, at the price of more drawing; ours is not cropped.
SET_UP = """\
%matplotlib inline
%config InlineBackend.print_figure_kwargs = {{"bbox_inches": None}}
from benchmarks.explorers import bare, chosen, under_interact, unprepared
explorer = chosen(*{lessons})["{name}"]"""
WAYS = "explorer.show()", "unprepared(explorer)", "bare(explorer)", "under_interact(explorer)"

# Move a control by one position. Gives the seconds until a new picture has arrived in the page,
# and until it is decoded.
STEP = """(output, [selector, which, from, to]) => new Promise((resolve, reject) => {
    const old = output.querySelector("img"), oldSource = old.src
    const elapsed = () => (performance.now() - start) / 1000
    const watcher = new MutationObserver(() => {
        const image = output.querySelector("img")
        if (!image || (image === old && image.src === oldSource)) return
        watcher.disconnect()
        const arrived = elapsed()
        image.decode().then(() => resolve([arrived, elapsed()]), reject)
    })
    watcher.observe(output, {childList: true, subtree: true, attributeFilter: ["src"]})
    setTimeout(() => reject(new Error("no new picture: " + output.innerText)), 60000)
    const control = output.querySelectorAll(selector)[which]
    const handle = control.querySelector(".noUi-handle")
    const key = to > from ? "ArrowRight" : "ArrowLeft"
    const start = performance.now()
    if (handle) handle.dispatchEvent(new KeyboardEvent("keydown", {key}))
    else control.querySelectorAll("button")[to].click()
})"""


def chosen(*lessons: str) -> dict[str, Explorer]:
    """The explorers of these lessons (default: all). "sample" names those of the tests."""
    return SAMPLES if lessons == ("sample",) else discover(*lessons)


def walk(control: Control) -> list[int]:
    """Neighboring positions of a control, from its default: a warm-up, then the steps."""
    path = [control.positions.index(control.default)]
    direction = 1 if 2 * path[0] < len(control.positions) else -1
    while len(path) < STEPS + 2:
        if not 0 <= path[-1] + direction < len(control.positions):
            direction = -direction
        path.append(path[-1] + direction)
    return path


def unprepared(explorer: Explorer) -> None:
    """Ours with no frame ready, as after a jump or in a quick drag over new positions.

    Whatever a lesson keeps with `functools.cache` is still shared by all the ways.
    """
    with (
        patch("stratkit.sliders.notebook.REMEMBERED_FRAMES", 0),
        patch("stratkit.sliders.notebook.Panel._expect_next_step", lambda *_: None),
    ):
        explorer.show()


def under_interact(explorer: Explorer) -> None:
    """Show the same stage and draw, at the same size and resolution, in the usual way."""

    def plot(**values: object) -> None:
        with course_style():
            figure = plt.figure(figsize=explorer.size, dpi=DPI, layout="constrained")
            readout = explorer.draw(explorer.stage(figure), **values)
            plt.show()
        print(readout)

    ipywidgets.interact(plot, **{c.name: widget_for(c) for c in explorer.controls})


def bare(explorer: Explorer) -> ipywidgets.VBox:
    """The floor: the same controls, answered with a ready-made picture of one pixel."""
    pixels = cycle([_one_pixel("black"), _one_pixel("gray")])
    picture = ipywidgets.Image(value=next(pixels), width=10)
    inputs = [widget_for(control) for control in explorer.controls]
    for widget in inputs:
        widget.observe(lambda _: setattr(picture, "value", next(pixels)), "value")
    return ipywidgets.VBox([*inputs, picture])


def _one_pixel(color: str) -> bytes:
    file = io.BytesIO()
    Image.new("RGB", (1, 1), color).save(file, "PNG")
    return file.getvalue()


class Timing(NamedTuple):
    """Median seconds from a key press to a decoded picture."""

    ours: float
    unprepared: float
    floor: float
    interact: float
    round_trip: float  # the floor, without the decoding


def show_afresh(lab: Lab, lessons: tuple[str, ...], name: str) -> None:
    """Show an explorer in each way, with its controls at their defaults, where `walk` starts."""
    lab.edit(0, SET_UP.format(lessons=lessons, name=name))
    lab.run_all()
    for cell in range(1, 1 + len(WAYS)):
        lab.output(cell).scroll_into_view_if_needed()
        lab.output(cell).locator(CONTROLS).first.wait_for()


def time_control(lab: Lab, which: int, control: Control) -> Timing:
    """The four ways take turns at every step, so that a busy moment slows them alike."""
    outputs = [lab.output(cell) for cell in range(1, 1 + len(WAYS))]
    steps = []
    for move in pairwise(walk(control)):
        times = []
        for output in outputs:
            output.locator("img").scroll_into_view_if_needed()
            lab.page.wait_for_timeout(200)  # let the last step's messages drain
            times.append(output.evaluate(STEP, [CONTROLS, which, *move]))
        (_, ours), (_, afresh), (round_trip, floor), (_, interact) = times
        steps.append(Timing(ours, afresh, floor, interact, round_trip))
    return medians(steps[1:])


def medians(timings: list[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def compared(what: str, timing: Timing) -> Iterator[Row]:
    yield Row(f"{what}, against the floor", timing.ours, timing.floor, FLOOR_GOAL)
    yield Row(f"{what}, against `interact`", timing.ours, timing.interact, GOAL)
    yield Row(f"{what}, unprepared, against `interact`", timing.unprepared, timing.interact)


def rows(*lessons: str, quick: bool = False) -> Iterator[Row]:
    """Three rows for each control, or if `quick`, for a few that are evenly spread among them."""
    controls = [
        (name, which, control)
        for name, explorer in chosen(*lessons).items()
        for which, control in enumerate(explorer.controls)
    ]
    if quick:
        controls = controls[:: math.ceil(len(controls) / QUICK_CONTROLS)]
    timings = []
    with tempfile.TemporaryDirectory() as folder, jupyterlab(folder, height=900) as lab:
        lab.new("explorers.ipynb", "", *WAYS)
        for name, which, control in controls:
            if not timings:  # a warm-up, while JupyterLab settles
                show_afresh(lab, lessons, name)
                time_control(lab, which, control)
            show_afresh(lab, lessons, name)
            timings.append(time_control(lab, which, control))
            yield from compared(f"{name}, {control.name}", timings[-1])
    typical = medians(timings)
    yield from compared(f"The median of {len(timings)} controls", typical)
    yield Row("The same, unprepared, against the floor", typical.unprepared, typical.floor)
    yield Row("The floor's round trip alone, before decoding", typical.round_trip)


def redraw(explorer: Explorer, **values: object) -> None:
    """Build, lay out and paint the whole figure."""
    with course_style():
        figure = Figure(figsize=explorer.size, dpi=DPI, layout="constrained")
        explorer.draw(explorer.stage(figure), **explorer.settings(**values))
        FigureCanvasAgg(figure).draw()


def kernel_rows(*lessons: str) -> Iterator[Row]:
    """Median CPU times of a frame and of a full redraw, with no browser."""
    for name, explorer in chosen(*lessons).items():
        for control in explorer.controls:
            typical = []
            for paint in explorer.render, partial(redraw, explorer):
                times = []
                for index in walk(control)[1:]:
                    start = time.process_time()
                    paint(**{control.name: control.positions[index]})
                    times.append(time.process_time() - start)
                typical.append(statistics.median(times[1:]))
            yield Row(f"Frame, {name}, {control.name}", *typical)


def save_frames(folder: Path, *lessons: str) -> None:
    """Save each explorer at its default and at the ends of each control; print the readouts."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, explorer in chosen(*lessons).items():
        settings: dict[str, dict[str, object]] = {name: {}}
        for control in explorer.controls:
            for end, index in ("first", 0), ("last", -1):
                settings[f"{name}-{control.name}-{end}"] = {control.name: control.positions[index]}
        for stem, values in settings.items():
            frame = explorer.render(**values)
            frame.save(folder / f"{stem}.png")
            print(f"{folder / stem}.png: {frame.readout}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="such as lesson_02; by default, all")
    parser.add_argument("--quick", action="store_true", help=f"time {QUICK_CONTROLS} controls")
    parser.add_argument("--no-browser", action="store_true", help="time only the drawing")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="also save frames to look at")
    options = parser.parse_args()
    if options.no_browser:
        report(kernel_rows(*options.lessons))
    else:
        report(rows(*options.lessons, quick=options.quick))
    if options.save:
        save_frames(options.save, *options.lessons)
