"""A built site on 127.0.0.1, with a local copy of Pyodide, for tests and benchmarks.

`uv run --with pip python -m tests.site.hosting` makes that copy in `.pyodide/`, from Pyodide's npm
package and NumPy's own wheel. It has no SciPy, of which PyPI has no wheel for WebAssembly.
It also installs axe, which looks for faults of accessibility.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from stratkit import materials
from tests.jupyterlab import CHROMIUM, CHROMIUM_FLAGS

DOCS = Path(__file__).parents[2] / "docs"
PYODIDE = DOCS.parent / ".pyodide"
PYODIDE_VERSION, NUMPY_VERSION = "314.0.8", "2.6.0"
AXE = Path(__file__).with_name("node_modules") / "axe-core/axe.min.js"
NPM = shutil.which("npm") or "npm"
SAMPLE = "01-gaming"
NOT_FETCHED = "run `uv run --with pip python -m tests.site.hosting` to get Pyodide and axe"
needs_pyodide = pytest.mark.skipif(not PYODIDE.is_dir(), reason=NOT_FETCHED)
SPHINX_WITH_FEW_FRAMES = """
import sys
from sphinx.cmd.build import main
from stratkit.sliders import frames
frames.FINENESS[:] = [(3, 4)]
sys.exit(main(sys.argv[1:]))
"""


def fetch_pyodide():
    with tempfile.TemporaryDirectory() as folder:
        pack = [NPM, "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
        subprocess.run(pack, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        with tarfile.open(Path(folder, f"pyodide-{PYODIDE_VERSION}.tgz")) as archive:
            archive.extractall(folder, filter="data")
        copy = Path(folder, "package")
        lock = json.loads((copy / "pyodide-lock.json").read_bytes())
        download = [
            *(sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"),
            f"--platform=pyemscripten_{lock['info']['abi_version']}_wasm32",
            f"--python-version={lock['info']['python']}",
            f"numpy=={NUMPY_VERSION}",
        ]
        subprocess.run(download, cwd=copy, check=True)
        (wheel,) = copy.glob("numpy-*.whl")
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        lock["packages"]["numpy"].update(file_name=wheel.name, version=NUMPY_VERSION, sha256=digest)
        (copy / "pyodide-lock.json").write_text(json.dumps(lock), "utf-8")
        shutil.rmtree(PYODIDE, ignore_errors=True)
        shutil.copytree(copy, PYODIDE)


def fetch_axe():
    install = [NPM, "install", "--silent", "--no-package-lock"]
    subprocess.run(install, cwd=Path(__file__).parent, check=True)


def build(folder, lessons, *settings, manual=True):
    """Build the site with these lessons alone. Without the manual, sliders get few frames too."""
    left_out = [f"lessons/{name}" for name in materials.lesson_names() if name not in lessons]
    notes = [f"course/notes/{name.partition('/')[2]}" for name in left_out]
    if not manual:
        left_out += [page.name for page in DOCS.glob("*.md") if page.stem != "index"]
        left_out += [f"course/{page.stem}" for page in materials.COURSE.glob("*.md")]
        settings += ("suppress_warnings=toc,myst.xref_missing",)
    excluded = ",".join(["exclude_patterns=_*", "jupyter_execute", *left_out, *notes])
    options = [f"-D{setting}" for setting in (excluded, *settings)]
    sphinx = ["-m", "sphinx"] if manual else ["-c", SPHINX_WITH_FEW_FRAMES]
    subprocess.run([sys.executable, *sphinx, "-q", *options, DOCS, folder], check=True)


class Files(SimpleHTTPRequestHandler):
    """Serves the site under /course/, as GitHub Pages would, and with no special header.

    Whatever the site was built with, its setting names the local Pyodide. A second copy of
    the site is at /course/autumn/.
    """

    extensions_map = {
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def do_GET(self):
        self.server.asked.append(self.path)
        name = self.path.rpartition("/")[2]
        if name not in self.server.instead:
            super().do_GET()
        elif (content := self.server.instead[name]) is None:
            self.send_error(404)
        else:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(content)

    def translate_path(self, path):
        if path.startswith("/course/pyodide/"):
            return str(PYODIDE / path.rpartition("/")[2])
        return super().translate_path(path.removeprefix("/course").removeprefix("/autumn"))

    def log_message(self, *args):
        pass


@contextmanager
def hosted(folder):
    """Yields a server. `url` is its front page, and `asked` its log.

    `instead` holds, by file name, what to send in place of a file, or None if it is missing.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder)) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/course/"
        server.asked, server.instead = [], {"settings.json": b'{"pyodide_url": "pyodide/"}'}
        server.handle_error = lambda *args: None  # a discarded worker hangs up on its downloads
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def launch(playwright):
    """Chromium, unable to reach any host but this one."""
    alone = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return playwright.chromium.launch(executable_path=CHROMIUM, args=[*CHROMIUM_FLAGS, alone])


if __name__ == "__main__":
    fetch_pyodide()
    fetch_axe()
