"""The settings that a lesson's text names, so that each can be drawn in advance."""

import re
import unicodedata
from contextlib import suppress

from stratkit.sliders.controls import Slider

SETTING = re.compile(r"\\?(\w+) ?= ?(-?\d+(?:\.\d+)?)")  # `budget = 5`, $B=5$ or $\theta=0.4$
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")


def section_showing(name: str, lesson_text: str) -> str:
    """The section of a lesson that shows the explorer of this name."""
    sections = re.split(r"^## ", lesson_text, flags=re.MULTILINE)
    return "".join(section for section in sections if f".{name}.show()" in section)


def named_positions(slider: Slider, text: str) -> list[float]:
    """The positions that `text` gives as `name = value`.

    The name is the slider's keyword, or a word of its label, such as the B of "Budget B".
    """
    names = {_symbol(word) for word in [slider.name, *re.findall(r"\w+", slider.label)]}
    values = {float(value) for name, value in SETTING.findall(text) if _symbol(name) in names}
    return [position for position in slider.positions if position in values]


def mentioned_positions(slider: Slider, text: str) -> list[float]:
    """The positions that stand anywhere in `text` as numbers."""
    numbers = set(map(float, NUMBER.findall(text)))
    return [position for position in slider.positions if position in numbers]


def _symbol(word: str) -> str:
    """One spelling for LaTeX and plain text: k_1 and k₁ become k1, and theta becomes θ."""
    word = unicodedata.normalize("NFKC", word).replace("_", "")
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK SMALL LETTER {word.removeprefix('var')}")
    return word
