"""A private JupyterLab on 127.0.0.1, driven through Chromium, for tests and benchmarks."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
# This list replaces Playwright's own, so it repeats the entries that keep the browser quiet.
DISABLED_FEATURES = [
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),  # two hidden pages in each new window
    *("AimEnabled", "LensOverlay", "MediaRouter", "OptimizationHints", "PreconnectToSearch"),
    *("NetworkTimeServiceQuerying", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable"),
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
]
CHROMIUM_FLAGS = [
    f"--disable-features={','.join(DISABLED_FEATURES)}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 120  # seconds
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on the PATH")


class Lab:
    """One browser tab. `page` is Playwright's; the methods act on the notebook in front."""

    def __init__(self, page, folder):
        self.page = page
        self.folder = folder

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands and wait for it."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def choose(self, menu, item, confirm):
        """Click through a menu as a reader does, and then the dialog's button."""
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.locator(".lm-Menu").get_by_text(item).click()
        self.page.locator(".jp-Dialog .jp-mod-accept", has_text=confirm).click()

    def open(self, path):
        """Open a notebook, given relative to the folder, and wait for its kernel."""
        self.command("docmanager:open", path=str(path), kernel={"name": "python3"})
        self.wait_for_kernel(path)

    def wait_for_kernel(self, path):
        self.page.wait_for_function(
            """path => {
                const panel = jupyterapp.shell.currentWidget
                return panel?.context?.path == path
                    && panel.sessionContext.session?.kernel?.status == "idle"
            }""",
            arg=str(path),
        )

    def new(self, path, *sources):
        """Write a notebook of these code cells, and open it."""
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), self.folder / path)
        self.open(path)

    def edit(self, index, source):
        """Replace the source of a cell."""
        script = """([index, source]) => jupyterapp.shell.currentWidget.model.cells
            .get(index).sharedModel.setSource(source)"""
        self.page.evaluate(script, [index, source])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def output(self, index):
        """A locator for the output area of a code cell."""
        cells = self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-CodeCell")
        return cells.nth(index).locator(".jp-Cell-outputArea")


@contextmanager
def jupyterlab(folder, width=1280, height=1400):
    """Serve `folder` and yield a `Lab`. The user's own Jupyter settings are left alone."""
    with _server(folder) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(url)
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        lab = Lab(page, Path(folder))
        lab.command("application:toggle-left-area")
        yield lab


@contextmanager
def _server(folder):
    with tempfile.TemporaryDirectory() as home:
        token = secrets.token_hex()
        folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        environment = os.environ | dict.fromkeys(folders, home)
        environment |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(Path(__file__).parents[1])}
        quiet = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}
        Path(home, "labconfig").mkdir()
        Path(home, "labconfig", "default_setting_overrides.json").write_text(json.dumps(quiet))
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={folder}"),
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        log = Path(home, "log")
        with (
            log.open("w") as file,
            subprocess.Popen(command, env=environment, stdout=file, stderr=file) as server,
        ):
            try:
                deadline = time.monotonic() + PATIENCE
                while not list(Path(home).glob("jpserver-*-open.html")):  # written after the port
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
                    time.sleep(0.1)
                port = json.loads(Path(home, f"jpserver-{server.pid}.json").read_text())["port"]
                yield f"http://127.0.0.1:{port}/lab?token={token}"
            finally:
                server.terminate()
