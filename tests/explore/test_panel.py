"""Which frames a notebook's panel draws, and which it shows."""

import asyncio
from unittest.mock import patch

import pytest

from stratkit.sliders import Choice, Slider, notebook

CONTROLS = Slider("n", "n", 0, 9, 1, 5), Choice("side", "Side", ["left", "right"])


@pytest.fixture
def drawn():
    return []


@pytest.fixture
def panel(drawn):
    def render(n, side):
        drawn.append((n, side))
        return {"text/html": f"{side} {60 // (n - 1)}"}  # broken at n = 1

    with patch.object(notebook, "display"):
        return notebook.Panel(render, CONTROLS, width=100)


def move(panel, *moves):
    """Set each control in turn, with a pause after each."""

    async def reader():
        for name, value in moves:
            panel.inputs[name].value = value
            await asyncio.sleep(2 * notebook.DELIVERY_TIME)

    asyncio.run(reader())


@pytest.mark.parametrize(
    ("positions", "expected"),
    [
        ([], [5]),
        ([6, 7], [5, 6, 7, 8]),
        ([4, 5, 4], [5, 4, 3, 6]),
        ([8], [5, 8]),
        ([8, 9], [5, 8, 9]),
    ],
    ids=["untouched", "steps", "back and forth", "a jump", "the end"],
)
def test_only_a_step_draws_ahead_and_no_frame_is_drawn_twice(panel, drawn, positions, expected):
    move(panel, *(("n", n) for n in positions))
    assert drawn == [(n, "left") for n in expected]


def test_a_frame_drawn_ahead_is_not_shown_under_other_settings(panel):
    move(panel, ("n", 6), ("side", "right"), ("n", 7))
    assert panel.output["text/html"] == "right 10"


def test_a_failure_ahead_shows_only_once_the_reader_is_there(panel, drawn, caplog):
    move(panel, ("n", 3), ("n", 2))
    assert drawn[-1] == (1, "left") and panel.output["text/html"] == "left 60"
    assert not caplog.records
    move(panel, ("n", 1))
    assert "ZeroDivisionError" in panel.output["text/html"]


def test_it_works_in_a_kernel_with_no_event_loop(panel):
    panel.inputs["n"].value = 6
    assert panel.output["text/html"] == "left 12"
