"""The machinery behind every explorer, and the checks that are run on them."""

import io
import subprocess
import sys
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from PIL import Image

from stratkit.explore import Choice, Explorer, Slider, runs_off, style
from stratkit.sliders.scene import course_style
from tests.explore.flaws import flaws
from tests.explore.sample import scores, waves


def stage_square(figure):
    ax = figure.subplots()
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.plot([0, 1], [0, 0.2])
    style.legend(ax, {"Nash": style.NASH, "Area": style.NASH.area})
    return ax


def square(action):
    """A small explorer that does `action(ax)` when its slider is at 1."""

    def draw(ax, on):
        if on:
            action(ax)
        return "Drawn."

    controls = (Slider("on", "On", 0, 1, 1, 0),)
    return Explorer(alt="A square", controls=controls, stage=stage_square, draw=draw, size=(3, 2))


def pixels(frame):
    return np.asarray(Image.open(io.BytesIO(frame.image)), dtype=int)


@pytest.mark.parametrize(
    "explorer, values",
    [
        (scores, {"theta": 2, "gap": 3}),
        (waves, {"waves": 5, "view": "Near"}),
        (square(lambda ax: ax.axhspan(0.5, 0.99, color="black")), {"on": 1}),  # under the legend
    ],
)
def test_a_frame_looks_like_a_full_redraw(explorer, values):
    explorer.render(**values)
    explorer.render()
    quick = pixels(explorer.render(**values))  # on a remembered background
    with course_style():
        scene = explorer.scene
        with scene.showing(lambda axes: explorer.act(axes, explorer.settings(**values))):
            scene.canvas.draw()
            full = np.asarray(scene.canvas.buffer_rgba(), dtype=int)[..., :3]
    # JPEG blurs a little, and what moves lies over the spines and staged lines.
    assert (abs(quick - full).max(axis=2) > 64).mean() < 0.015
    assert (abs(pixels(explorer.render()) - full).max(axis=2) > 64).mean() > 0.015


@pytest.mark.parametrize(
    "action",
    [
        lambda ax: ax.legend(ax.plot([0, 1], [1, 0]), ["Falling"]),
        lambda ax: ax.figure.text(0, 0, "Below"),
        lambda ax: ax.set(ylim=(0, 2), title="Taller", xlabel="x"),
        lambda ax: ax.errorbar([0.5], [0.5], [0.1]),
        lambda ax: ax.contourf([0, 1], [0, 1], [[0, 1], [1, 2]]),
        lambda ax: ax.hist([0.2, 0.7]),
    ],
)
def test_a_frame_leaves_nothing_behind(action):
    explorer = square(action)
    off, on = explorer.render(), explorer.render(on=1)
    assert on != off
    assert [explorer.render(), explorer.render(on=1)] == [off, on]


@pytest.mark.parametrize(
    "action",
    [
        lambda ax: ax.lines[0].set_ydata([1, 0]),
        lambda ax: ax.set_xticks([0.3]),
        lambda ax: ax.set_title("Aside", loc="left"),
        lambda ax: ax.bar(["a"], [1]),
        lambda ax: ax.twinx(),
        lambda ax: ax.figure.suptitle("Above"),
        lambda ax: ax.figure.colorbar(ax.imshow([[0, 1]])),
    ],
)
def test_changing_the_stage_is_refused_and_does_no_lasting_harm(action):
    explorer = square(action)
    before = explorer.render()
    with pytest.raises(ValueError, match="left to stage"):
        explorer.render(on=1)
    assert explorer.render() == before


@pytest.mark.parametrize(
    "action, flaw",
    [
        (lambda ax: ax.plot([0, 1], [0, 1.1]), "reaches (1, 1.1)"),
        (lambda ax: ax.scatter([-1], [0.5]), "reaches (-1, 0.5)"),
        (lambda ax: ax.fill_between([0, 1], [1, 2]), "reaches (1, 2)"),
        (lambda ax: ax.bar([0.5], [2]), "Rectangle reaches"),
        (lambda ax: ax.axvline(3), "reaches (3, "),
        (lambda ax: ax.text(0.9, 0.5, "A label that is too long"), "cut off"),
        (lambda ax: ax.plot(0.7, 0.8, "o"), "hides data"),
        (lambda ax: ax.annotate("", (2, 2), (0, 0), arrowprops={}), "not drawn"),
        (lambda ax: ax.annotate("Lost", (2, 2)), "not drawn"),
        (lambda ax: ax.set_ylim(-70000, 1), "cut off"),
    ],
)
def test_flaws_are_found(action, flaw):
    explorer = square(action)
    assert flaws(explorer) == []
    explorer.render(on=1)
    assert flaw in " ".join(flaws(explorer, on=1))


def test_an_arrow_inside_the_axes_is_no_flaw():
    explorer = square(lambda ax: ax.annotate("", (0.5, 0.5), (0.1, 0.1), arrowprops={}))
    assert flaws(explorer, on=1) == []


def test_a_curve_may_be_marked_as_running_off():
    explorer = square(lambda ax: runs_off([ax.plot([0, 9]), ax.bar([0.5], [2]), ax.axvline(3)]))
    assert flaws(explorer, on=1) == []


@pytest.mark.parametrize(
    "explorer, name, value",
    [
        (scores, "theta", 9),
        (scores, "theta", np.nan),
        (scores, "shade", "Nobody"),
        (scores, "thetta", 1),
        (waves, "waves", 2.5),
    ],
)
def test_a_bad_value_names_its_control(explorer, name, value):
    with pytest.raises(ValueError, match=name):
        explorer.render(**{name: value})


def test_slider_positions_are_exact():
    assert Slider("x", "x", -0.2, 0.3, 0.1, 0).positions == (-0.2, -0.1, 0, 0.1, 0.2, 0.3)
    assert Slider("x", "x", 0.1, 10, 0.5, 2, log=True).positions == (0.1, 0.32, 1, 2, 3.2, 10)
    assert [type(n) for n in Slider("n", "n", 1, 3, 2, 1).positions] == [int, int]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Slider("speed", "", 0, 1, 0.1, 0.55),
        lambda: Slider("speed", "", 0, 1, 0.3, 0),
        lambda: Slider("speed", "", 1, 0, 0.1, 0.5),
        lambda: Slider("speed", "", 0, 1, 0.1, 0.5, log=True),
        lambda: Choice("speed", "", "fast"),
        lambda: Choice("speed", "", (1, 2)),
    ],
)
def test_a_bad_control_is_refused_by_name(make):
    with pytest.raises(ValueError, match="speed"):
        make()


def test_thresholds_in_words():
    words = [style.threshold_words(theta, -1, 1) for theta in (-np.inf, -1, -0.5, -1e-9, 1)]
    assert words == [*["accept everyone"] * 2, "θ = −0.50", "θ = 0.00", "reject everyone"]


def test_the_readers_settings_are_overridden_and_put_back():
    with matplotlib.rc_context({"font.size": 30, "figure.facecolor": "black"}):
        before = matplotlib.rcParams.copy()
        frame = square(print).render()
        assert matplotlib.rcParams.copy() == before
    assert frame == square(print).render()


def test_rendering_needs_no_pyplot_and_is_silent():
    code = (
        "import sys; from tests.explore.sample import scores; scores.render();"
        "print('matplotlib.pyplot' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("False\n", "")


@pytest.mark.parametrize("controls", [(), (Slider("n", "n", 0, 1, 1, 0),)])
def test_a_marker_beyond_the_limits_is_left_out(controls):
    def picture(*xs):
        def stage(figure):
            ax = figure.subplots()
            ax.set(xlim=(0, 1), ylim=(0, 1))
            return ax

        def draw(ax, **_):
            ax.plot(xs, [0.5] * len(xs), **style.NASH.point)
            return ""

        return Explorer(alt="", stage=stage, draw=draw, controls=controls).render().image

    assert picture(0.5, 1.012) == picture(0.5) != picture(0.5, 1)


@pytest.mark.parametrize("lossless", [False, True])
def test_a_frame_names_its_format_and_a_lossless_one_is_exact(lossless):
    explorer = replace(scores, lossless=lossless)
    frame = explorer.render(theta=1)
    picture = Image.open(io.BytesIO(frame.image))
    painted = np.asarray(explorer.scene.canvas.buffer_rgba())[..., :3]
    assert frame.mime_type == picture.get_format_mimetype()
    assert np.array_equal(picture, painted) == lossless
