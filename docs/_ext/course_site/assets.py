"""What a lesson's page loads: its scripts, and the Python that its checks run."""

import json
import zipfile
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

import stratkit
from stratkit.checker import question_html
from stratkit.sliders import explorer_html

PYODIDE = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"  # the official distribution
PACKAGE = Path(stratkit.__file__).parent
BROWSER_CHECK = Path(__file__).parents[1] / "browser_check"
UNUSED = {"__pycache__", "_materials", "explore", "grading", "lab_settings", "sliders", "slides"}


def add_scripts(app: Sphinx, page: str, *_: Any) -> None:
    app.add_js_file("explorer.js")
    app.add_css_file("explorer.css")
    if page.startswith("lessons/"):
        for script in ("vendor/editor.js", "python.js", "exercises.js"):
            app.add_js_file(script, defer="defer")
        app.add_js_file(None, body=question_html.SCRIPT)
        app.add_css_file("question.css")


def packed_files() -> dict[Path, Path]:
    """What a check imports, by its name in the archive: checker, exercises, models and data."""
    names = {
        path.relative_to(package.parent): path
        for package in (BROWSER_CHECK, PACKAGE)
        for path in sorted(package.rglob("*"))
    }
    return {name: path for name, path in names.items() if path.is_file() and _is_used(name)}


def _is_used(name: Path) -> bool:
    return UNUSED.isdisjoint(name.parts)


def pack(archive: Path) -> None:
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, path in packed_files().items():
            zipped.write(path, name)


def write(app: Sphinx) -> None:
    folder = Path(app.outdir, "_python")
    folder.mkdir(parents=True, exist_ok=True)
    pack(folder / "course.zip")
    settings = {"pyodide_url": app.config.pyodide_url.rstrip("/") + "/"}
    (folder / "settings.json").write_text(json.dumps(settings), "utf-8")
    Path(app.outdir, "_static").mkdir(exist_ok=True)
    Path(app.outdir, "_static/question.css").write_text(question_html.STYLE, "utf-8")
    Path(app.outdir, "_static/explorer.css").write_text(explorer_html.STYLE, "utf-8")
    Path(app.outdir, "_static/explorer.js").write_text(explorer_html.SCRIPT, "utf-8")
