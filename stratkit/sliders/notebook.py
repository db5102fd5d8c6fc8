"""An explorer in a notebook: core ipywidgets above one ordinary output, updated in place.

An ordinary output is saved with the notebook, so the picture outlives the kernel. A drag builds
no backlog: a widget sends its next value, always the latest, only once the kernel is idle again.
After a step of one position, the frame for another such step is drawn while the reader looks.
"""

import asyncio
import base64
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from stratkit.no_kernel import HOW_TO_REVIVE, NO_KERNEL_STYLE, WIDGET_CLASS
from stratkit.sliders.controls import Choice, Control, in_words
from stratkit.sliders.look import BLUE
from stratkit.sliders.scene import Frame

PIXELS_PER_INCH = 96  # as CSS defines it
REMEMBERED_FRAMES = 64  # by each panel
DELIVERY_TIME = 0.02  # seconds in which drawing would only delay the frame that was just sent
Output = dict[str, str]  # content by MIME type
# ipywidgets lets one type over a selection slider's number, and then ignores what was typed.
READ_ONLY = (
    "<style>.stratkit-controls .widget-readout"
    "{pointer-events:none;-webkit-user-modify:read-only!important}</style>"
)
# An output of its own, because a style sheet sent with every frame would slow the page.
PREAMBLE = f"""<style>{NO_KERNEL_STYLE}
@keyframes stratkit-handle {{}}
.stratkit-controls .noUi-handle {{ animation: stratkit-handle 1ms }}
</style><script>{Path(__file__).with_name("spoken.js").read_text("utf-8")}</script>"""


class Panel(widgets.Box):
    """The controls, in rows that wrap to fit the window, and the output that follows them.

    A page that is reloaded or reopened brings the widgets back to life, but has forgotten which
    output to update. So from its second view on, the panel shows the frames itself.
    """

    def __init__(
        self, render: Callable[..., Output], controls: Sequence[Control], width: int
    ) -> None:
        self.render = lru_cache(REMEMBERED_FRAMES)(render)
        self.inputs = {control.name: widget_for(control) for control in controls}
        self.output = self.render(**self._values())
        self.stand_in = widgets.HTML(layout={"width": "100%", "display": "none"})
        self.views = 0
        super().__init__(
            [*(_labeled(c, self.inputs[c.name]) for c in controls), self.stand_in],
            layout={"flex_flow": "row wrap", "max_width": f"{width}px"},
            _view_count=0,
            _dom_classes=["stratkit-controls", WIDGET_CLASS],
        )
        display({"text/html": PREAMBLE, "text/plain": ""}, raw=True)
        display(self)
        self.tag = f"stratkit-{self.model_id}"
        self.handle = display(self._tagged(), raw=True, display_id=True)
        self.observe(self._count_views, "_view_count")
        for control in controls:
            self.inputs[control.name].observe(self._update, "value")
            self.inputs[control.name].observe(partial(self._expect_next_step, control), "index")

    def __repr__(self) -> str:
        return HOW_TO_REVIVE  # shown where there is no kernel

    def _values(self) -> dict[str, Any]:
        return {name: widget.value for name, widget in self.inputs.items()}

    def _update(self, change: object) -> None:
        values = self._values()
        try:
            self.output = self.render(**values)
        except Exception:  # left to ipywidgets, it would go to a log that nobody has open
            text = f"Could not draw {values}.\n\n{traceback.format_exc()}"
            self.output = {"text/html": f"<pre>{escape(text)}</pre>", "text/plain": text}
        self.handle.update(self._tagged(), raw=True)
        self._fill_stand_in()

    def _expect_next_step(self, control: Control, change: Any) -> None:
        step = change.new - change.old
        if abs(step) == 1 and 0 <= change.new + step < len(control.positions):
            values = self._values() | {control.name: control.positions[change.new + step]}
            with suppress(RuntimeError):  # a kernel may have no event loop
                asyncio.get_running_loop().call_later(DELIVERY_TIME, self._draw_ahead, values)

    def _draw_ahead(self, values: dict[str, Any]) -> None:
        with suppress(Exception):  # it is shown if the reader does go there
            self.render(**values)

    def _tagged(self) -> Output:
        html = f'<div class="{self.tag}">{self.output["text/html"]}</div>'
        return self.output | {"text/html": html}

    def _count_views(self, change: Any) -> None:
        if change.new > change.old:
            self.views += 1
        self._fill_stand_in()

    def _fill_stand_in(self) -> None:
        if self.views > 1:
            # Hide the output after this panel, but not its copy in another open notebook.
            stale = f":has(#{self.tag}):not(.jp-Document) + * .{self.tag}"
            hide = f'<style id="{self.tag}">{stale} {{display: none}}</style>'
            self.stand_in.value = hide + self.output["text/html"]
            self.stand_in.layout.display = "flex"


def show(
    render: Callable[..., Frame], controls: Sequence[Control], alt: str, size: tuple[float, float]
) -> None:
    """Display `controls`, and under them the frame that `render` gives for their values."""
    width, height = (round(inches * PIXELS_PER_INCH) for inches in size)
    if controls:
        Panel(lambda **values: _output(render(**values), alt, width, height), controls, width)
    else:
        display(_output(render(), alt, width, height), raw=True)


def _output(frame: Frame, alt: str, width: int, height: int) -> Output:
    """The frame as HTML, because JupyterLab gives a plain image output no alt text."""
    source = f"data:{frame.mime_type};base64," + base64.b64encode(frame.image).decode()
    readout = escape(frame.readout).replace("\n", "<br>")
    html = (
        f'<div class="stratkit-frame tex2jax_ignore mathjax_ignore" style="max-width:{width}px">'
        f'<img alt="{escape(alt)}" width="{width}" height="{height}" decoding="sync" '
        f'style="max-width:100%;height:auto" src="{source}">'
        f'<p style="margin:6px 0;padding:2px 10px;border-left:3px solid {BLUE};'
        f'line-height:1.5;text-align:left">{readout}</p></div>'
    )
    # A single θ would double the memory of the whole string, picture and all, in every copy.
    html = html.encode("ascii", "xmlcharrefreplace").decode()
    return {"text/html": html, "text/plain": f"{alt}\n{frame.readout}"}


def widget_for(control: Control) -> widgets.ValueWidget:
    """The core widget that offers exactly the control's positions."""
    if isinstance(control, Choice):
        return widgets.ToggleButtons(options=control.positions, style={"button_width": "auto"})
    options = [(in_words(value), value) for value in control.positions]
    look = {"layout": {"width": "auto"}, "style": {"handle_color": BLUE}}
    return widgets.SelectionSlider(options=options, value=control.default, **look)


def _labeled(control: Control, widget: widgets.ValueWidget) -> widgets.VBox:
    """The label stands above its widget, where it can wrap; a built-in one would be cut short."""
    label = widgets.HTML(f'<div style="line-height:1.4">{escape(control.label)}</div>{READ_ONLY}')
    flex = "0 1 auto" if isinstance(control, Choice) else "1 1 230px"
    layout = {"flex": flex, "margin": "2px 16px 6px 0", "justify_content": "flex-end"}
    return widgets.VBox([label, widget], layout=layout)
