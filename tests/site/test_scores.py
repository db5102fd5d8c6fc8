"""The page gives the score that `stratkit check` gives the downloaded notebook, or none."""

import json
import re
import subprocess
import sys

from stratkit import materials
from stratkit.cli import main
from tests.site.attempts import request
from tests.site.hosting import DOCS, SAMPLE, needs_pyodide
from tests.site.untidy import NAMES, PAGES
from tests.site.working import FIRST, RIGHT

# The stand-ins for SciPy and scikit-learn go first, so that they hide the real ones.
WITH_NUMPY_ALONE = """
import sys, browser_check
sys.meta_path.insert(0, sys.meta_path.pop())
for request in sys.stdin:
    print(browser_check.respond(request, lambda seconds, answer: None))
"""


def replies_to(requests):
    lines = "\n".join(map(json.dumps, requests)).encode()
    command = [sys.executable, "-c", WITH_NUMPY_ALONE]
    done = subprocess.run(
        command, input=lines, stdout=subprocess.PIPE, cwd=DOCS / "_ext", check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def download(answers, file):
    notebook = json.loads(materials.notebook(materials.LESSONS, SAMPLE).read_bytes())
    for cell in notebook["cells"]:
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cell["source"] = answers.get(grade_id, cell["source"])
    file.write_text(json.dumps(notebook), "utf-8")


@needs_pyodide
def test_the_pages_score_is_the_downloaded_notebooks_or_is_undecided(worker, tmp_path, capsys):
    for label, page in PAGES.items():
        download(page.answers, tmp_path / f"{label}.ipynb")
    main(["check", str(tmp_path)])
    scores = re.findall(r"Score: ([\d.]+) of .*?(\w+)\.ipynb", capsys.readouterr().out)
    checked = {label: float(score) for score, label in scores}

    faults = {}
    for label, page in PAGES.items():
        replies = {name: worker(request(SAMPLE, name, page.answers)) for name in NAMES}
        points = {name: reply.get("points", 0) for name, reply in replies.items()}
        undecided = {name for name, reply in replies.items() if "undecided" in reply}
        total = sum(points.values())
        if not (
            (total <= checked[label] if undecided else total == checked[label])
            and {name for name in NAMES if points[name]} == page.earning
            and undecided == page.undecided
            and all(page.why in replies[name]["undecided"] for name in undecided)
        ):
            faults[label] = checked[label], points, undecided, replies[FIRST]
    assert not faults


def test_a_demonstration_loads_scipy_only_for_code_that_reads_its_result():
    def after_a_demonstration(answer):
        asked = request(SAMPLE, FIRST, {FIRST: f"{answer}\n{RIGHT}"})
        demonstrations = [
            "import math\nfrom scipy.optimize import brentq\nroot = sum = 0",
            "root = sum = brentq(math.cos, 0, 2)",
            "twice = 2 * root",
        ]
        asked["cells"][:0] = [{"source": source} for source in demonstrations]
        return asked

    free = ["math.pi", "root = 1\nroot + 1", "def f(root): return root\nf(1)"]
    needy = ["root", "sum", "twice", "brentq(math.sin, 1, 4)", "from scipy import typo"]
    replies = replies_to(map(after_a_demonstration, free + needy))
    assert [reply.get("outcome") for reply in replies[: len(free)]] == ["correct"] * len(free)
    assert replies[len(free) :] == [{"needs": ["scipy"]}] * len(needy)
