"""What holds for the explorers of every lesson. Choose one lesson with `-k lesson_02`."""

import random
import re

import pytest

from stratkit.explore import Choice, discover
from stratkit.explore.catalog import lessons
from tests.explore.flaws import flaws
from tests.explore.sample import SAMPLES

# Older matplotlib calls pyparsing by deprecated names, which a reader never sees.
pytestmark = pytest.mark.filterwarnings("error", "ignore::DeprecationWarning:matplotlib|pyparsing")

EXPLORERS, BROKEN = dict(SAMPLES), {}
for lesson in lessons():
    try:
        EXPLORERS |= discover(lesson)
    except Exception as error:  # one lesson's mistake must not hide the results of the others
        BROKEN[lesson] = error

every_explorer = pytest.mark.parametrize("explorer", EXPLORERS.values(), ids=EXPLORERS)


def ends(control):
    positions = control.positions
    return positions if isinstance(control, Choice) else (positions[0], positions[-1])


def settings_to_try(explorer):
    """The default, each control's extremes, two corners, and random settings and corners."""
    controls, rng = explorer.controls, random.Random(0)
    tried = [{}, *({c.name: value} for c in controls for value in ends(c))]
    tried += [{c.name: c.positions[end] for c in controls} for end in (0, -1)]
    tried += [{c.name: rng.choice(ends(c)) for c in controls} for _ in range(2)]
    tried += [{c.name: rng.choice(c.positions) for c in controls} for _ in range(4)]
    complete = [explorer.settings(**values) for values in tried]
    return list({str(values): values for values in complete}.values())


@pytest.mark.parametrize("lesson", lessons())
def test_the_lesson_has_explorers(lesson):
    if lesson in BROKEN:
        raise BROKEN[lesson]
    assert discover(lesson)


@every_explorer
def test_the_alt_text_describes_the_figure(explorer):
    assert len(explorer.alt.split()) >= 8
    assert [other.alt for other in EXPLORERS.values()].count(explorer.alt) == 1
    for text in (explorer.alt, *(control.label for control in explorer.controls)):
        assert text.strip() and "\\" not in text, "write plain text, not LaTeX"


@every_explorer
def test_every_setting_draws_a_whole_and_repeatable_picture(explorer):
    vars(explorer).pop("scene", None)  # as if it had drawn nothing yet
    fresh = explorer.render()
    for values in settings_to_try(explorer):
        readout = explorer.render(**values).readout
        assert readout.strip(), values
        assert not re.search(r"\b(nan|inf)\b|\\|np\.float", readout, re.IGNORECASE), values
        found = flaws(explorer, **values)
        assert not found, f"at {values}: {'; '.join(found)}"
    repeats = explorer.render() == fresh
    assert repeats, "the default frame changed: seed generators in draw, and keep no state"


@every_explorer
@pytest.mark.slow
def test_each_control_changes_something(explorer):
    for control in explorer.controls:
        assert any(
            explorer.render(**values) != explorer.render(**values | {control.name: end})
            for values in settings_to_try(explorer)
            for end in ends(control)
        ), f"{control.name} changes neither the picture nor the readout"
