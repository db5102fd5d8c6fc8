"""A setting that a lesson's text names is a frame on the website and in the deck."""

import re
from itertools import product

import pytest

from stratkit.explore.catalog import explorers_of
from stratkit.sliders import Explorer, Slider, frames
from stratkit.sliders.named import named_positions
from tests.lessons.notebooks import LESSONS, cells


@pytest.fixture(autouse=True)
def crowded_page(monkeypatch):
    """Frames are so heavy that every explorer is made as coarse as it can be."""
    monkeypatch.setattr(frames, "weight", lambda explorer: frames.PAGE_BYTES)


def planned(lesson):
    """The settings that are drawn, by explorer."""
    explorers = explorers_of(lesson)
    offers = frames.plan(explorers, "\n".join(cell["source"] for cell in cells(lesson)))
    return {name: frames.settings(explorers[name], offers[name]) for name in explorers}


def named_beside_figures(lesson):
    """Each `keyword = value` of a slider, with the figure nearest to it that has that slider."""
    found, explorers = cells(lesson), explorers_of(lesson)
    sliders = [
        (place, name, control.name)
        for place, cell in enumerate(found)
        for name in re.findall(r"explore\.(\w+)\.show", cell["source"])
        for control in explorers[name].controls
    ]
    named = {}
    for place, cell in enumerate(found):
        prose = cell["source"] if cell["cell_type"] == "markdown" else ""
        for keyword, value in re.findall(r"`(\w+) = (-?[\d.]+)`", prose):
            near = [(abs(at - place), name) for at, name, has in sliders if has == keyword]
            if near and min(near)[0] <= 4:
                named.setdefault(min(near)[1], {}).setdefault(keyword, set()).add(float(value))
    return named


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_settings_in_the_text_are_drawn_in_every_combination(lesson):
    drawn, explorers = planned(lesson), explorers_of(lesson)
    for name, named in named_beside_figures(lesson).items():
        for values in product(*named.values()):
            assert explorers[name].settings(**dict(zip(named, values, strict=True))) in drawn[name]


def test_the_settings_on_which_two_lessons_turn():
    assert named_beside_figures("05-retraining")["cobweb"] == {"k": {1.2}, "start": {0.45}}
    assert {"k": 1.2, "start": 0.45} in planned("05-retraining")["cobweb"]
    for budget in (5, 6):
        setting = {"p": 0.95, "budget": budget, "a": 2.5}
        assert setting in planned("04-logistic-equilibria")["budget_gaps"]


def test_no_slider_skips_a_number_that_prose_mentions():
    slider = Slider("weight", "Weight", 0.0, 2.0, 0.01, 1.0)
    explorers = {"bonus": Explorer(alt="A bonus.", stage=id, draw=str, controls=[slider])}

    def stops(prose):
        return frames.plan(explorers, f"{prose} explore.bonus.show()")["bonus"].stops["weight"]

    assert 1.23 not in stops("") and 1.23 in stops("Try a weight of 1.23.")


@pytest.mark.parametrize(
    "lesson, name, won",
    [
        ("12-capstone", "by_hand", "Passes"),
        ("13-training-against-gaming", "be_the_lender", "beaten"),
    ],
)
def test_a_game_with_two_sliders_can_be_won_on_a_coarse_grid(lesson, name, won):
    setting = {keyword: value for keyword, (value,) in named_beside_figures(lesson)[name].items()}
    (drawn,) = [each for each in planned(lesson)[name] if each == setting]
    assert won in explorers_of(lesson)[name].render(**drawn).readout


@pytest.mark.parametrize(
    "name, label, text",
    [
        ("budget", "Budget B", "`budget = 0.3`, $B=0.7$, $b=0.5$, $2B=0.1$ and $B=0.25$"),
        ("weight", "Weight k₁", "$k_1=0.3$ and $k_1 = 0.70$, not $k_2=0.5$ or $k_1=-0.1$"),
        ("rate", "Detection ε", r"$\varepsilon=0.3$, and then ε = 0.7."),
    ],
)
def test_a_setting_goes_by_its_keyword_or_its_symbol(name, label, text):
    assert named_positions(Slider(name, label, 0.0, 1.0, 0.1, 0.0), text) == [0.3, 0.7]
