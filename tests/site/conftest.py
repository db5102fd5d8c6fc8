"""A built site, and a browser to read it in.

By default the site is built here with one lesson. To inspect a whole build, name its folder:
`STRATKIT_SITE=docs/_build pytest tests/site`.
"""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from stratkit import materials
from tests.jupyterlab import CHROMIUM
from tests.site import hosting
from tests.site.hosting import SAMPLE
from tests.site.working import PAGE

BUILT = os.environ.get("STRATKIT_SITE")
# Speak to the worker itself, which replies that it needs SciPy where the page would go and get it.
ASK_WORKER = """message => new Promise((resolve, reject) => {
    window.worker ??= new Worker("_static/python-worker.js", { type: "module" })
    worker.onmessage = ({ data }) =>
        data.reply ? resolve(data.reply) : data.error && reject(data.error)
    worker.postMessage(message)
})"""
expect.set_options(timeout=120_000)


def pytest_generate_tests(metafunc):
    if "lesson" in metafunc.fixturenames:
        metafunc.parametrize("lesson", materials.lesson_names() if BUILT else [SAMPLE])


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if BUILT:
        return Path(BUILT).resolve()
    pytest.importorskip("myst_nb", reason="the docs group is not installed")
    folder = tmp_path_factory.mktemp("site")
    hosting.build(folder, [SAMPLE])
    return folder


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield hosting.launch(playwright)


@pytest.fixture
def visit(site, browser):
    """Opens a page from disk. A script error, missing file or outside request fails the test.

    Setting the formulas is most of the work of opening a lesson, so that is done only on request.
    """
    pages, faults = [], []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def visit(address, width=1280, formulas=False, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        pages.append(page)
        page.set_default_timeout(120_000)
        page.route(re.compile("^(?!file:)"), refuse)
        if not formulas:
            page.route(re.compile("mathjax/startup.js"), lambda route: route.fulfill(body=""))
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", faults.append)
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.goto(f"{site.as_uri()}/{address}")
        return page

    yield visit
    found = list(faults)
    for page in pages:
        page.close()
    assert not found


@pytest.fixture
def server(site):
    with hosting.hosted(site) as server:
        server.instead["startup.js"] = b""  # MathJax, which is slow and has no part in a check
        yield server


@pytest.fixture
def reader(browser, server):
    """Opens tabs of one browser. A script error or an outside request fails the test."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(120_000)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda r: r.url.startswith(server.url) or faults.append(r.url))

    def tab(address=PAGE):
        page = context.new_page()
        page.goto(server.url + address)
        return page

    yield tab
    context.close()
    assert not faults


@pytest.fixture
def worker(reader, server):
    """Gives the reply of Pyodide, with NumPy alone, to a page's request."""
    page = reader("")
    page.evaluate(ASK_WORKER, {"load": {"site": server.url, "packages": ["numpy"]}})
    return lambda request: page.evaluate(ASK_WORKER, {"check": request})
