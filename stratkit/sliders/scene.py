"""Quick frames: paint what stands still once, then only what `draw` adds on top of it."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cbook import flatten
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from PIL import Image

from stratkit.sliders.look import DPI, RC

RUNS_OFF = "runs-off"
# What `draw` may set on an axes. Each combination has a background of its own.
VIEW = ("xlim", "ylim", "xlabel", "ylabel", "title")
# Jupyter may run a slider's callback and a cell in two threads; matplotlib is not thread-safe.
_LOCK = threading.RLock()
_VALIDATED = dict(matplotlib.RcParams(RC))

Drawn = TypeVar("Drawn")


def runs_off(drawn: Drawn) -> Drawn:
    """Mark what a plotting call returned as meant to leave the axes: `runs_off(ax.plot(x, y))`."""
    for artist in flatten([drawn], scalarp=lambda item: isinstance(item, Artist)):
        artist.set_gid(RUNS_OFF)
        artist.set_clip_on(True)
    return drawn


def _hide_strays(artist: Artist) -> None:
    """A marker is unclipped so that it shows whole on the axes' edge. Beyond it, leave it out."""
    ax = artist.axes
    if not ax or not isinstance(artist, Line2D) or artist.get_clip_on():
        return
    if artist.get_transform() is ax.transData:
        pixels, box = ax.transData.transform(artist.get_xydata()), ax.bbox.padded(1.5)
        inside = np.asarray(((box.min <= pixels) & (pixels <= box.max)).all(axis=1))
        if not inside.all():
            artist.set(markevery=inside.tolist(), in_layout=False)


class Frame(NamedTuple):
    """One picture, as the bytes of a JPEG or PNG file, and what it shows, in words."""

    image: bytes
    readout: str

    @property
    def mime_type(self) -> str:
        """The picture's format, as a browser names it."""
        return "image/png" if self.image.startswith(b"\x89PNG") else "image/jpeg"

    def save(self, path: str | Path) -> None:
        """Write the picture in the format that the file's suffix names."""
        Image.open(io.BytesIO(self.image)).save(path)


@contextmanager
def course_style() -> Iterator[None]:
    """Use the course's matplotlib settings, and put the reader's own back afterwards."""
    # rc_context would copy and validate every setting on each frame. Despite their underscores,
    # matplotlib documents _get and _set as stable.
    with _LOCK:
        theirs = {name: matplotlib.rcParams._get(name) for name in _VALIDATED}
        try:
            _use(_VALIDATED)
            yield
        finally:
            _use(theirs)


def _use(settings: dict[Any, Any]) -> None:
    for name, value in settings.items():
        matplotlib.rcParams._set(name, value)


class Scene:
    """A staged figure. Every frame leaves it as it was found. Use it under `course_style`."""

    def __init__(self, stage: Callable[[Figure], Any], size: tuple[float, float]) -> None:
        self.figure = Figure(figsize=size, dpi=DPI, layout="constrained")
        self.canvas = FigureCanvasAgg(self.figure)
        self.staged = stage(self.figure)
        self.axes: list[Axes] = self.figure.findobj(Axes)
        for ax in self.axes:
            ax.get_xlim(), ax.get_ylim()  # these settle any pending autoscaling
            for line in ax.lines:
                _hide_strays(line)
        self.canvas.draw()
        self.figure.set_layout_engine("none")
        for ax in self.axes:
            ax.set_autoscale_on(False)
        self._home = self.view()
        self._fixed = self._fixtures()
        self._standing = set(self._children())
        self._legends = [ax.get_legend() for ax in self.axes]
        self._marks: list[Artist] = [*self.figure.texts]
        for ax in self.axes:
            self._marks += [*ax.lines, *ax.patches, *ax.collections, *ax.images, *ax.texts]
        self._first_background = self._snapshot()
        self._background = lru_cache(maxsize=8)(self._paint_background)

    def frame(self, draw: Callable[[Any], str], lossless: bool) -> Frame:
        """The picture with whatever `draw` adds."""
        with self.showing(draw) as readout:
            view = self.view()
            everything, *legends = (
                self._first_background if view == self._home else self._background(view)
            )
            self.canvas.restore_region(everything)
            renderer = self.canvas.get_renderer()
            for artist in self._added():
                _hide_strays(artist)
                artist.draw(renderer)
            for legend in legends:
                self.canvas.restore_region(legend)
        return Frame(self._encode(lossless), readout)

    @contextmanager
    def showing(self, draw: Callable[[Any], str]) -> Iterator[str]:
        """Hold what `draw` adds in the figure for the length of the block. Yields the readout."""
        for mark in self._marks:
            mark.stale = False  # matplotlib sets this flag on any change
        try:
            readout = draw(self.staged)
            if self._fixtures() != self._fixed or any(mark.stale for mark in self._marks):
                raise ValueError(
                    "draw may add artists and set limits, axis labels and the title; "
                    "axes, colorbars, scales, ticks and what stage drew must be left to stage"
                )
            self._fit_aspects()
            yield readout
        finally:
            self._reset()

    def _children(self) -> Iterator[Artist]:
        for owner in (*self.axes, self.figure):
            yield from sorted(owner.get_children(), key=Artist.get_zorder)

    def _added(self) -> list[Artist]:
        return [artist for artist in self._children() if artist not in self._standing]

    def view(self) -> tuple[tuple[Any, ...], ...]:
        """The limits, labels and title of each axes."""
        return tuple(tuple(getattr(ax, f"get_{name}")() for name in VIEW) for ax in self.axes)

    def _fixtures(self) -> list[object]:
        """What differs after a change to the axes, scales, ticks, or a title not in VIEW."""
        found: list[object] = [self.figure.axes, self.figure.get_suptitle()]
        for ax in self.axes:
            found += [len(ax.child_axes), ax.get_title("left"), ax.get_title("right")]
            for axis in (ax.xaxis, ax.yaxis):
                found += [axis.get_major_locator(), axis.get_major_formatter()]
        return found

    def _fit_aspects(self) -> None:
        """Give equal-aspect axes the shape that their limits call for, as a full redraw would."""
        for ax in self.axes:
            if ax.get_aspect() != "auto" and ax.get_axes_locator() is None:
                ax.apply_aspect()

    def _paint_background(self, view: object) -> list[Any]:
        """Paint the figure without the added artists. `view` is only the key of the cache."""
        added = [artist for artist in self._added() if artist.get_visible()]
        for artist in added:
            artist.set_visible(False)
        self.canvas.draw()
        for artist in added:
            artist.set_visible(True)
        return self._snapshot()

    def _snapshot(self) -> list[Any]:
        """The pixels of the whole canvas, then those of each staged legend."""
        legends = [a for a in self._children() if isinstance(a, Legend) and a in self._standing]
        boxes = [self.figure.bbox, *(legend.legendPatch.get_bbox() for legend in legends)]
        return [self.canvas.copy_from_bbox(box) for box in boxes]

    def _reset(self) -> None:
        for artist in self._added():
            if not isinstance(artist, Axes):
                artist.remove()
        for ax, legend, now, home in zip(
            self.axes, self._legends, self.view(), self._home, strict=True
        ):
            ax.legend_ = legend
            ax.containers.clear()
            ax.set_prop_cycle(None)
            for name, value, original in zip(VIEW, now, home, strict=True):
                if value != original:
                    ax.set(**{name: original})
        self._fit_aspects()

    def _encode(self, lossless: bool) -> bytes:
        """JPEG encodes several times faster than PNG."""
        size, pixels = self.canvas.get_width_height(), self.canvas.buffer_rgba()
        picture = Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1)  # type: ignore[arg-type]
        file = io.BytesIO()
        if lossless:
            picture.convert("RGB").save(file, "PNG", compress_level=1)
        else:
            picture.save(file, "JPEG", quality=88)
        return file.getvalue()
