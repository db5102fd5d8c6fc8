"""An explorer on a page, over frames that are drawn with the site."""

import hashlib
import shutil
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from course_site.markup import html
from stratkit import materials
from stratkit.explore.catalog import explorers_of
from stratkit.sliders import explorer_html, frames


@cache
def plan(lesson: str) -> dict[str, frames.Offer]:
    cells = nbformat.read(materials.notebook(materials.SOLUTIONS, lesson), as_version=4).cells
    return frames.plan(explorers_of(lesson), "\n".join(cell.source for cell in cells))


def save(folder: Path, image: bytes) -> str:
    """Name a picture by its content, so that no browser pairs an old one with a new readout."""
    name = f"{hashlib.sha256(image).hexdigest()[:12]}.webp"
    (folder / name).write_bytes(image)
    return name


class ExplorerDirective(SphinxDirective):
    """`{explorer} LESSON NAME`. With `:start: 0.05`, the first slider starts there."""

    required_arguments = 2
    option_spec = {"start": float}

    def run(self) -> list[nodes.Node]:
        lesson, name = self.arguments
        explorer = explorers_of(lesson)[name]
        if "start" in self.options:
            main, *others = explorer.controls
            started = replace(main, default=self.options["start"])
            explorer = replace(explorer, controls=(started, *others))
            offered = frames.offer(explorer)
        else:
            offered = plan(lesson)[name]
        address = f"_frames/{self.env.docname}/{name}/"
        folder = Path(self.config.frames_root, address)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        from_page = relative_uri(self.env.docname, address)
        keep = partial(save, folder)
        return [html(explorer_html.as_html(explorer, name, offered, keep, from_page))]
