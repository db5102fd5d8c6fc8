"""Exercises on the website: Chromium, the real Pyodide, and the real grader."""

import hashlib
import io
import json
import re
import subprocess
import sys
import zipfile
from html import escape

import nbformat
from nbgrader.api import Gradebook
from playwright.sync_api import expect

from stratkit import materials
from stratkit.checker import panel
from stratkit.cli import main
from stratkit.exercises.catalog import exercises_of
from tests.site import hosting
from tests.site.attempts import attempts_at, mistaken, worked
from tests.site.hosting import SAMPLE, needs_pyodide
from tests.site.untidy import BURDEN
from tests.site.working import FIRST, HEAD, PAGE, RIGHT, check, enter

# The exercises whose worked answer or cases use SciPy. All others must be spared its download.
WITH_SCIPY = {
    "03": {"costly_model", "matching_price"},
    "04": {"best_weight", "leading_shift", "turning_price"},
    "08": {"manipulation_share", "simulate_exam", "best_threshold", "option_shares"},
    "09": set(exercises_of("09-preference-adjustment")),
    "10": {"matching_threshold", "three_rates", "smallest_gap", "capped_utility"},
    "11": {"cost_line", "gain_range", "noisy_outcome"},
    "12": set(exercises_of("12-capstone")),
    "13": {"train"},
}
WITHOUT_THREADS = """
import json, sys
sys.path.insert(0, sys.argv[1])
sys.modules.update(dict.fromkeys(["IPython", "ipywidgets", "matplotlib", "psutil", "tqdm"]))

def refuse(event, args):
    if event.startswith(("_thread.start", "os.fork", "os.posix_spawn", "subprocess.")):
        raise OSError(f"Pyodide has no {event}")

sys.addaudithook(refuse)
import browser_check, stratkit
assert stratkit.__file__.startswith(sys.argv[1])
for request in sys.stdin:
    print(browser_check.respond(request, lambda seconds, answer: None))
"""


def attempts(with_scipy):
    """A right and a wrong attempt at each exercise that uses SciPy, or at each that does not."""
    return [
        attempts_at(lesson, name)
        for lesson in materials.lesson_names()
        for name in exercises_of(lesson)
        if with_scipy == (name in WITH_SCIPY.get(lesson[:2], ()))
    ]


def assert_as_in_a_notebook(attempts, right, wrong):
    """Even the failing case and its expected value must be the same."""
    name, verdict = attempts.right["name"], attempts.verdict
    assert right.get("outcome") == "correct" and "Crashed" not in right["html"], (name, right)
    assert right["points"] == sum(points for _, points in attempts.right["checks"]), name
    assert wrong.get("outcome") == verdict.outcome != "correct", (name, wrong)
    assert wrong["points"] == 0 and panel.prose(verdict.diagnosis) in wrong["html"], name
    exercise = exercises_of(attempts.right["lesson"])[name]
    assert ("<img" in wrong["html"]) == ("<img" in panel.as_html(name, verdict, exercise)), name
    for label, text in panel.evidence(verdict):
        assert label not in ("Input", "Expected") or escape(text) in wrong["html"], name


@needs_pyodide
def test_an_exercise_that_needs_only_numpy_is_judged_in_pyodide_as_in_a_notebook(worker):
    every = attempts(with_scipy=False)
    for each in every:
        assert_as_in_a_notebook(each, worker(each.right), worker(each.wrong))
    assert sum(bool(each.verdict.diagnosis) for each in every) >= 10


def test_an_exercise_that_needs_scipy_is_judged_without_threads_or_processes(site, tmp_path):
    with zipfile.ZipFile(site / "_python/course.zip") as archive:
        archive.extractall(tmp_path)
    every = attempts(with_scipy=True)
    lines = "\n".join(json.dumps(one) for each in every for one in (each.right, each.wrong))
    command = [sys.executable, "-c", WITHOUT_THREADS, tmp_path]
    done = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, check=True)
    replies = map(json.loads, done.stdout.splitlines())
    for each in every:
        assert_as_in_a_notebook(each, next(replies), next(replies))


@needs_pyodide
def test_a_lesson_is_worked_downloaded_and_graded(reader, server, tmp_path):
    page, answers = reader(), worked(SAMPLE)
    _, helped, wrong, blank, *_ = exercises_of(SAMPLE)
    answers["price_to_pass"] = f"def same(value):\n    return value\n\n{RIGHT}  # θ </script>"
    answers[helped] += f"\n\nmine = {helped}\n{helped} = lambda *inputs: same(mine(*inputs))"
    answers[wrong] = mistaken(SAMPLE, exercises_of(SAMPLE)[wrong])[0]
    essay = "Łukasz pays <b>more</b>.\n\nSo θ = 47 harms him."
    for name in exercises_of(SAMPLE).keys() - {blank}:
        enter(page, name, answers[name])
    page.get_by_label("Your written answer").fill(essay)
    assert not [path for path in server.asked if "/pyodide/" in path or "/_python/" in path]

    page.get_by_role("button", name="Check all").click()
    expect(page.locator(".score .status")).to_have_text("All checked.")
    assert not [path for path in server.asked if "scipy" in path]
    page.reload()
    states = dict(zip(exercises_of(SAMPLE), page.locator(".state").all_inner_texts(), strict=True))
    assert states == dict.fromkeys(states, "correct") | {wrong: "wrong", blank: "not attempted"}
    expect(page.locator(f"#answer-{wrong} .verdict")).to_contain_text("Wrong")
    earned = float(page.locator(".earned").inner_text())
    expect(reader("").locator(f"[data-lesson='{SAMPLE}']")).to_contain_text(f"{earned:g} of")

    assert main(["teach", str(tmp_path), "--lessons", "1"]) == 0
    with page.expect_download() as event:
        page.get_by_role("button", name="Download my notebook").click()
    file = tmp_path / "submitted/ada" / SAMPLE / event.value.suggested_filename
    event.value.save_as(file)
    notebook = nbformat.read(file, 4)
    nbformat.validate(notebook)
    assert {essay, answers["price_to_pass"]} <= {cell.source for cell in notebook.cells}
    subprocess.run([sys.executable, "-m", "stratkit", "grade", SAMPLE], cwd=tmp_path, check=True)
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as gradebook:
        submission = gradebook.find_submission(SAMPLE, "ada")
        assert 0 < earned == submission.code_score < submission.max_code_score
        assert submission.needs_manual_grade

    state = page.locator(f".score [data-name={helped}] .state")
    enter(page, FIRST, RIGHT)  # which takes away the helper that `helped` uses
    expect(state).to_have_text("needs a check")
    expect(page.locator(".score .unchecked")).to_be_visible()
    page.keyboard.press("Shift+Enter")  # and the other answers are checked again unasked
    expect(page.locator(".score .unchecked")).to_be_hidden()
    expect(state).to_have_text("crashed")
    assert 0 < float(page.locator(".earned").inner_text()) < earned


@needs_pyodide
def test_slips_are_explained_and_an_endless_loop_is_stopped(reader):
    page = reader()
    assert "line 2: return (" in check(page, HEAD + "return (")
    assert "must define the function price_to_pass" in check(page, "x = 1")
    assert "ZeroDivisionError" in (verdict := check(page, RIGHT + "\n1 / 0")) and "✓" in verdict
    assert "<img src=x>\n7\n" in check(page, RIGHT + "\nprint('<img src=x>')\n3 + 4")
    for slip in ("raise NotImplementedError()", "return typo", "return c * k\nk = 2"):
        assert not re.search("cell|notebook|Correct", check(page, HEAD + slip))
    assert "<i>" in check(page, HEAD + "raise ValueError('<i>')")
    assert "do that work yourself" in check(page, HEAD + "return gaming.cost_to_pass(x, theta, c)")
    assert "[2500000000]" in check(page, RIGHT + "\nnp.array([50000]) ** 2")
    assert "Correct" in check(page, RIGHT + "\nnp.random.seed = 1")
    assert "Crashed" not in check(page, RIGHT + "\nnp.random.seed(1)")

    assert not page.evaluate("crossOriginIsolated")
    page.evaluate("Python.SECOND = 200")
    loop = HEAD + "while True:\n        try: sum(range(99))\n        except BaseException: pass"
    assert f"{FIRST} was still running after" in check(page, loop)
    expect(page.locator(".state").first).to_have_text("not checked here")

    page.evaluate("Python.SECOND = 1e5")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".busy .status")).to_have_text("Checking…")
    page.locator(".busy .stop").click()
    expect(page.locator("#answer-price_to_pass .problem")).to_contain_text("You stopped")
    assert "Correct" in check(page, RIGHT)


@needs_pyodide
def test_what_the_page_cannot_run_gets_no_verdict_and_the_total_says_so(reader):
    page = reader()
    total, states = page.locator(".score > p").first, page.locator(".state")
    assert "Correct" in check(page, RIGHT)
    assert total.inner_text().startswith("1 of")

    verdict = check(page, f"import pandas\n{BURDEN}", "burden")
    assert "Not checked here" in verdict and "burden imports pandas" in verdict
    page.reload()
    assert total.inner_text().startswith("At least 1 of")
    expect(page.locator(".score [data-name=burden]")).to_contain_text("not checked here ? of")
    expect(page.locator("[data-explains='not checked here']")).to_be_visible()
    expect(reader("").locator(f"[data-lesson='{SAMPLE}']")).to_contain_text("At least 1 of")

    page.evaluate("Python.SECOND = 200")
    verdict = check(page, f"while True: pass\n{BURDEN}", "burden")
    assert "Not checked here" in verdict and "burden was still running" in verdict
    page.evaluate("Python.SECOND = 1000")
    verdict = check(page, f"import os\nos.abort()\n{BURDEN}", "burden")
    assert "Not checked here" in verdict and "burden ended this page's Python" in verdict
    expect(states.first).to_have_text("correct")

    assert "Correct" in check(page, BURDEN, "burden")
    assert not total.inner_text().startswith("At least")


@needs_pyodide
def test_an_answer_that_was_held_up_from_above_is_checked_once_that_is_mended(reader):
    page = reader()
    check(page, f"%time abs(1)\n{RIGHT}")
    assert "Not checked here" in check(page, BURDEN, "burden")
    expect(page.locator("#answer-burden .outdated")).to_be_hidden()

    assert "Correct" in check(page, RIGHT)
    expect(page.locator(".score [data-name=burden] .state")).to_have_text("correct")


def test_an_answer_in_another_box_needs_a_check(visit):
    page = visit(PAGE)
    enter(page, FIRST, BURDEN)
    expect(page.locator(".score [data-name=burden] .state")).to_have_text("needs a check")
    expect(page.locator(".score .state").last).to_have_text("not attempted")


@needs_pyodide
def test_a_failed_load_says_why_and_scipy_is_loaded_when_it_is_used(reader, server):
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as mock:  # a SciPy of one function
        mock.writestr("scipy/__init__.py", "def larger(a, b): return max(a, b)")
        mock.writestr("scipy-1.dist-info/METADATA", "Name: scipy\nVersion: 1")
    lock = json.loads((hosting.PYODIDE / "pyodide-lock.json").read_bytes())
    lock["packages"]["scipy"]["sha256"] = hashlib.sha256(wheel.getvalue()).hexdigest()
    server.instead["pyodide-lock.json"] = json.dumps(lock).encode()
    scipy = lock["packages"]["scipy"]["file_name"]

    page = reader()
    for file in ("pyodide.mjs", "pyodide.asm.wasm", scipy):
        server.instead[file] = None
        verdict = check(page, "import scipy\n" + RIGHT)
        assert file in verdict and "is missing" in verdict and "connection" not in verdict
        del server.instead[file]
    page.context.set_offline(True)
    assert "Check your connection" in check(page, RIGHT)
    page.context.set_offline(False)

    server.instead[scipy] = wheel.getvalue()
    assert "Correct" in check(page, "import scipy\n" + RIGHT.replace("max", "scipy.larger"))
    assert "cannot import name 'typo'" in check(page, "from scipy import typo\n" + RIGHT)


def test_from_disk_a_check_says_how_to_serve_the_site(visit):
    assert "python -m http.server" in check(visit(PAGE), RIGHT)


def test_the_editor_does_not_trap_the_keyboard(visit):
    page = visit(PAGE)
    page.locator(".cm-content").first.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator(".check").first).to_be_focused()
