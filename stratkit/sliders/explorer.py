"""An explorer: controls, a figure, and a sentence that says what the figure shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from matplotlib.figure import Figure

from stratkit.arguments import choice
from stratkit.sliders import notebook
from stratkit.sliders.controls import Control
from stratkit.sliders.scene import Frame, Scene, course_style


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Explorer:
    """A figure that follows its controls. Call `show()` to see it in a notebook.

    `stage(figure)` makes the axes and all that never moves, and returns the axes.
    `draw(axes, **values)` plots the rest and returns the readout, in plain text.
    `alt` describes the figure to someone who cannot see it. `size` is in inches.
    The first of `controls` is the main one. With none, this is a static figure.
    `lossless` gives PNG frames in place of JPEG: slower to make, but smaller for a fine pattern.
    """

    alt: str
    stage: Callable[[Figure], Any]
    draw: Callable[..., str]
    controls: Sequence[Control] = ()
    size: tuple[float, float] = (8.0, 3.6)
    lossless: bool = False

    def __post_init__(self) -> None:
        names = [control.name for control in self.controls]
        if len(set(names)) < len(names):
            raise ValueError(f"controls must have different names; got {', '.join(names)}")

    def __repr__(self) -> str:
        return f"<Explorer; call .show() to see it. {self.alt}>"

    def settings(self, **values: Any) -> dict[str, Any]:
        """A checked value for every control: the one given, or else its default."""
        for name in values:
            choice("a control's name", name, [control.name for control in self.controls])
        return {c.name: c.check(values.get(c.name, c.default)) for c in self.controls}

    def render(self, **values: Any) -> Frame:
        """The frame at these values of the controls. It needs no notebook."""
        settings = self.settings(**values)
        with course_style():
            try:
                return self.scene.frame(lambda staged: self.act(staged, settings), self.lossless)
            except BaseException:
                vars(self).pop("scene", None)  # it may be half changed, so stage it anew
                raise

    def show(self) -> None:
        """Display the controls, the picture and the readout in a notebook."""
        notebook.show(self.render, self.controls, self.alt, self.size)

    @cached_property
    def scene(self) -> Scene:
        """The staged figure. A static one is drawn while staging, so `draw` may do anything."""
        with course_style():
            if self.controls:
                return Scene(self.stage, self.size)
            return Scene(lambda figure: self.draw(self.stage(figure)), self.size)

    def act(self, staged: Any, settings: dict[str, Any]) -> str:
        """Add to the scene whatever depends on the controls, and return the readout."""
        readout = self.draw(staged, **settings) if self.controls else staged
        if not isinstance(readout, str):
            raise TypeError(f"draw must return the readout as a string; got {readout!r:.60}")
        return readout
