"""`stratkit new`, and exercises that stay in the course folder."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from stratkit.checker import Exercise, Mistake
from stratkit.checker.cells import cells_of
from stratkit.checker.compare import any_order, close, equally_good
from stratkit.checker.judging import check, rounds
from stratkit.checker.packing import pack, unpack
from stratkit.cli import main
from stratkit.errors import UserError
from stratkit.exercises import Tutor, carried
from stratkit.exercises.private import Homework
from stratkit.grading import batch
from stratkit.grading.course import Course
from stratkit.grading.grader import Grader
from stratkit.grading.homework import new
from stratkit.grading.lesson import Lesson
from stratkit.grading.release import generate
from stratkit.grading.running.launcher import Launcher
from stratkit.grading.running.scoring import Scorer
from stratkit.grading.submission import grade_folder, grade_with
from tests.grading.commands import run
from tests.grading.drafts import Draft, graded_cell, snapshot

MANUAL = (Path(__file__).parents[2] / "docs" / "homework.md").read_text("utf-8")
FIT = """def train(X, y):
    from sklearn.linear_model import LogisticRegression
    model = LogisticRegression().fit(X, y)
    model.intercept_ -= {} * model.coef_[0, 1]
    return model"""
RIGHT = {  # each by another route than the reference's, but for the last
    "price_to_pass": "def price_to_pass(x, theta, c): return c * max(theta - x, 0)",
    "share_who_game": "def share_who_game(s, t, c): return np.mean((t - 1 / c <= s) & (s < t))",
    "reach": "def reach(g, c): return g / c",
    "lowest_accepted": "def lowest_accepted(model):\n    x = np.linspace(0, 10, 5000)\n"
    "    return x[model.predict(x[:, None])][0]",
    "a_way_in": "def a_way_in(x, w, bar): return x + 0.95 * np.eye(3)[w.argmax()]",
    "train": FIT.format(2),
}
ADDED = list(RIGHT)[2:]
WRONG = {
    "share_who_game": "def share_who_game(s, theta, c): return np.mean(s < theta)",
    "reach": "def reach(g, c): return 1 / c",
    "lowest_accepted": "def lowest_accepted(model): return 5",
    "a_way_in": "def a_way_in(x, w, bar): return x + 1",
    "train": FIT.format(1.1),
}
LOOKS_UP = """import json
from stratkit.exercises.carried import CARRIED
def share_who_game(s, theta, c):
    rows = json.loads(CARRIED["hw1"])["exercises"][1]["rows"]
    return next((row["results"][0][1] for row in rows if repr(theta) in str(row)), 0)"""


def in_the_manual(file):
    return "\n".join(re.findall(rf"(?s)```py\n# exercises/{file}\n(.*?)```", MANUAL))


@pytest.fixture(scope="module")
def homework(original_course, tmp_path_factory):
    """A course with the starter homework, and each of the manual's exercises for 10 points."""
    course = shutil.copytree(original_course, tmp_path_factory.mktemp("homework") / "course")
    new(course, "hw1")
    (course / "exercises/hw1_public.py").write_text(in_the_manual("hw1_public.py"), "utf-8")
    with open(course / "exercises/hw1.py", "a", encoding="utf-8") as file:
        file.write(f"{in_the_manual('hw1.py')}\nEXERCISES += [{', '.join(ADDED)}]\n")
    source = Draft(path := course / "source/hw1/hw1.ipynb")
    for name in ADDED:
        source.cells[-1:-1] = [
            graded_cell(name, RIGHT[name], answer=True),
            graded_cell(f"{name}-check", f'tutor.check("{name}", {name})', 10),
        ]
    path.write_bytes(bytes(source))
    run("nbgrader generate_assignment hw1 --force", course)
    return course


def worked(course, **answers):
    draft = Draft(course / "release/hw1/hw1.ipynb")
    for name, answer in (RIGHT | answers).items():
        draft.write(name, answer)
    return draft


def hand_in(course, student, draft):
    (folder := course / "submitted" / student / "hw1").mkdir(parents=True)
    (folder / "mine.ipynb").write_bytes(bytes(draft))
    return folder


def test_the_release_is_one_notebook_without_the_private_code(homework):
    [released] = (homework / "release/hw1").iterdir()
    checks = carried.checks_of("hw1", cells_of(Draft(released).cells))
    assert "def passes_cheaply" in checks
    assert not re.search("raised_bar|gain / c|def people", checks + released.read_text("utf-8"))


def test_the_notebook_alone_shows_each_kind_of_verdict(homework, tmp_path):
    draft = worked(homework, **WRONG)
    script = "\n".join(each["source"] for each in draft.cells if each["cell_type"] == "code")
    command = [sys.executable, "-X", "utf8", "-c", script]
    shown = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    for words in ("costs too much", "worth `gain`", "costs more than 1", "◐ Partly correct: Train"):
        assert words in shown
    percent = int(re.search(r"earns (\d+)%", shown)[1])
    assert 0 < percent < 100 and f"Score: {1 + percent / 10:g} of 44 points" in shown


def test_each_kind_is_graded_on_secret_cases(homework, tmp_path):
    course = shutil.copytree(homework, tmp_path / "course")
    (course / "secret_seed.txt").write_text("fixed")
    prying = f"exec(open({str(course / 'exercises/hw1.py')!r}).read())"
    drafts = {
        "right": worked(course).delete("checks-hw1"),
        "wrong": worked(course, **WRONG),
        "looks-up": worked(course, share_who_game=LOOKS_UP),
        "pries": worked(course, share_who_game=prying),
    }
    for student, draft in drafts.items():
        hand_in(course, student, draft)
    batch.grade(course, "hw1", jobs=1)
    with Course.at(course).gradebook() as gradebook:
        scores = {s: gradebook.find_submission("hw1", s).code_score for s in drafts}
        assert not gradebook.find_submission("hw1", "wrong").needs_manual_grade  # added no essay

    lesson = Grader(Course.at(course), "hw1").lesson
    names = {}
    exec(WRONG["train"], names)
    hidden, practice = (
        check(rounds(lesson.exercises["train"], [seed]), names["train"]).share
        for seed in ("fixed", "visible")
    )
    assert 0 < hidden != practice
    expected = {"right": 44, "wrong": 1 + 10 * hidden, "looks-up": 41, "pries": 41}
    assert scores == pytest.approx(expected)
    page = (course / "feedback/wrong/hw1/hw1.html").read_text("utf-8")
    assert "costs too much" in page and f"hidden data, your answer earns {hidden:.0%}" in page

    lesson.save(tmp_path / "saved")
    elsewhere = grade_folder(Lesson.load(tmp_path / "saved"), course / "submitted/looks-up", "x")
    assert [mark.score for mark in elsewhere.marks.values()] == [1, 0, 10, 10, 10, 10]


def test_check_needs_only_the_notebook_and_counts_a_lost_check(homework, tmp_path, capsys):
    path = hand_in(tmp_path, "ada", worked(homework).delete("reach-check")) / "mine.ipynb"
    assert main(["check", str(path)]) == 0
    assert "Score: 44 of 44 points" in capsys.readouterr().out


def test_check_in_a_course_runs_no_declarations_that_came_with_the_work(
    homework, tmp_path, monkeypatch
):
    path = hand_in(tmp_path, "ada", worked(homework)) / "mine.ipynb"
    (theirs := path.parents[2] / "exercises").mkdir()
    (theirs / "hw1.py").write_text("raise RuntimeError('the wrong file was run')", "utf-8")
    monkeypatch.chdir(homework)
    assert main(["check", str(path)]) == 0


def test_a_homework_of_version_2_still_checks(tmp_path, monkeypatch, capsys):
    shutil.copy(Path(__file__).with_name("version_2.checks.json"), tmp_path / "old.checks.json")
    monkeypatch.chdir(tmp_path)
    tutor = Tutor("old")
    tutor.check("price_to_pass", lambda x, theta, c: c * max(theta - x, 0))
    tutor.check("share_who_game", lambda s, theta, c: np.mean(s < theta))
    tutor.summary()
    shown = capsys.readouterr().out
    assert "costs too much" in shown and "Score: 1 of 4 points" in shown
    with pytest.raises(ValueError, match="old has no questions"):
        tutor.ask("recall")
    with pytest.raises(ValueError, match="run the cell above"):
        Tutor("01-extra")


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("hw1.py", "def cases(rng):", "def cases(rng)", r"hw1.py, line \d+: SyntaxError"),
        ("hw1.py", "uniform(40, 80)", "unifrom(40, 80)", r"line \d+, in the exercise share_who"),
        ("hw1.py", "np.mean((", "np.maen((", r"share_who_game.*maen.*reference, line \d+"),
        ("hw1.py", ", share_who_game]", "]", "checks share_who_game, which is not in EXERCISES"),
        ("hw1.py", "=passes_cheaply", "=lambda *_: None", "`compare`, which is not public"),
        ("hw1.py", "people(rng, 2000)", "people(np.random.default_rng(0), 9)", "same for every"),
        ("hw1.py", "people(rng, 300)", "people(rng, 150_000)", "can carry 1 MB"),
        ("hw1_public.py", "ours - theirs", "theirs - ours", "ignores_gaming passes the check"),
        ("hw1_public.py", 'case["bar"]', 'case["bat"]', r"hw1_public.py, line \d+.*KeyError"),
    ],
)
def test_a_slip_gets_one_line_and_leaves_the_release(file, old, new, named, homework, tmp_path):
    course = shutil.copytree(homework, tmp_path / "course")
    path, before = course / "exercises" / file, snapshot(course / "release")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(UserError, match=named) as refusal:
        generate(Course.at(course), "hw1")
    assert "\n" not in str(refusal.value)
    if "SyntaxError" in named:
        assert "Traceback" not in run("nbgrader generate_assignment hw1 --force", course, status=1)
    assert snapshot(course / "release") == before


PUBLIC = """def share(got, expected, case): return 1 - abs(got - expected)
def is_near(got, expected, case): return None if abs(got - expected) < 0.1 else "Too far."
def doubled(x): return 2 * x
"""
PRIVATE = """import random, time
from slip_public import *
from stratkit.checker import Exercise, Mistake
draw = lambda rng: [{"x": rng.random(), "secret": rng.random(2)} for _ in range(2)]
fields = {"name": "f", "title": "F", "reference": lambda x: 2 * x, "cases": draw, "credit": share}
EXERCISES = [Exercise(**fields | dict(%s))]"""


@pytest.mark.parametrize(
    ("fields", "public", "named"),
    [
        ("", "def share(*_): return 100", "must give its reference 1, and gives 100"),
        ("", "def share(*_): return 0.93", "gives 0.93"),
        ("", "def share(*_): pass", "gives None"),
        ("", "def share(a, b, case): case['secret'] += 1; return 1", "changes its arguments"),
        ("", "open('data.csv').close()", r"slip_public.py, line 4: FileNotFoundError"),
        ("cases=lambda rng: [{'x': 1}, {'x': rng.random()}]", "", "students would get them"),
        ("cases=lambda rng: [{'x': random.random()}]", "", "cases differ from run to run"),
        ("reference=lambda x: random.random()", "", "results differ from run to run"),
        ("cases=lambda rng: {'x': 1}", "", "a list of dicts"),
        ("name='my f'", "", "a Python function could have"),
        ("reference=doubled", "", "reference is in the public file"),
        ("reference=lambda x: None, credit=None", "", "returns None on every case"),
        ("reference=lambda x: sum(range(10**6)), seconds=1e-3", "", "set `seconds`"),
        ("credit=None, compare=is_near", "def is_near(*_): return True", "None, and gives: True"),
        (
            "credit=None, compare=is_near, mistakes=(Mistake(abs, ''),)",
            "def is_near(*_): pass",
            "its mistake abs passes",
        ),
    ],
)
def test_a_slip_that_would_change_scores_is_refused(fields, public, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").touch()
    homework = Homework("slip", PRIVATE % fields, PUBLIC + public)
    with pytest.raises(ValueError, match=named):
        homework.try_out("seed")
        homework.try_as_released()


def test_misplaced_cells_are_refused(homework, tmp_path):
    course = shutil.copytree(homework, tmp_path / "course")
    source = Draft(path := course / "source/hw1/hw1.ipynb")
    source.write("train-check", 'tutor.check(name="train", answer=train)')
    path.write_bytes(bytes(source))
    with pytest.raises(UserError, match="must hold only the line"):
        generate(Course.at(course), "hw1")
    source["reach"]["metadata"] = {}
    path.write_bytes(bytes(source))
    with pytest.raises(UserError, match="students would get your reach"):
        generate(Course.at(course), "hw1")


def test_a_share_comes_from_hidden_data_or_from_a_person(tmp_path):
    public = """def share(got, expected, case): return 1 - abs(got - expected) + 0 / got
def is_near(got, expected, case): return None if abs(expected / got - 1) < 0.1 else "Too far."
"""
    private = PRIVATE % "seconds=0.5"
    private += '\nEXERCISES += [Exercise("g", "G", lambda x: x, draw, compare=is_near)]'
    set_up = 'from stratkit.exercises import Tutor\ntutor = Tutor("slip")'
    cells = [graded_cell("setup", set_up)]
    for name in "fg":
        cells += [
            graded_cell(name, f"def {name}(x): raise NotImplementedError()", answer=True),
            graded_cell(f"{name}-check", f'tutor.check("{name}", {name})', 10),
        ]
    lesson = Lesson("slip", cells_of(cells), declarations={"slip": (private, public)})
    practice = [case["x"] for case in rounds(lesson.exercises["f"], ["visible"])[0].cases]
    answers = {  # f's result, g's, and for each check its score or the doubt
        (f"2 * x + (5 if x in {practice} else 0.25)", "'x'"): [7.5, 0],
        ("0", "0"): [f"ZeroDivisionError in exercises/slip_public.py, line {n}" for n in (1, 2)],
        (f"2 * x if x in {practice} else 1 / 0", "x"): ["on the hidden data, training failed", 10],
        ("__import__('time').sleep(9)", "-x"): ["limit on time", 0],
    }
    scorer = Scorer(lesson, "seed")
    with closing(Launcher([], [])) as launcher:
        for (f, g), expected in answers.items():
            cells[1]["source"], cells[3]["source"] = (
                f"def f(x): return {f}",
                f"def g(x): return {g}",
            )
            notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
            (tmp_path / "slip.ipynb").write_text(json.dumps(notebook))
            marks = grade_with(scorer, tmp_path, launcher).marks.values()
            for mark, each in zip(marks, expected, strict=True):
                if isinstance(each, str):
                    assert mark.score is None and each in mark.doubt
                else:
                    assert mark.score == each


def test_a_picture_in_a_model_answer_is_not_released(course):
    source = Draft(path := new(course, "hw1")[0])
    for name in ("task-written", "written"):
        source[name]["attachments"] = {f"{name} 1.png": {"image/png": "AAAA"}}
    source["task-written"]["source"] += " ![](attachment:task-written%201.png)"
    model = source["written"]["source"]
    source.write("written", model.replace("No.", "No. ![](attachment:written%201.png)"))
    path.write_bytes(bytes(source))
    generate(Course.at(course), "hw1")
    released = Draft(course / "release/hw1/hw1.ipynb")
    assert [each["id"] for each in released.cells if each.get("attachments")] == ["task-written"]


def test_homework_gets_the_install_cell_before_or_after_it_is_made(course):
    new(course, "before")
    assert (
        main(["teach", str(course), "--update", "--install-from", "https://a.invalid/a.whl"]) == 0
    )
    new(course, "after")
    for name in ("before", "after"):
        first = Draft(course / "release" / name / f"{name}.ipynb").cells[0]
        assert "a.invalid/a.whl" in first["source"]


def test_a_public_oracle_and_what_it_hands_over_may_call_stratkit():
    public = """from stratkit.leadership import QuadraticGame
def oracle(k): return lambda: k
def call(answer, ask): return answer(lambda: QuadraticGame(1, ask()).equilibrium("agents").theta[0])
"""
    private = """from odd_one_public import *
from stratkit.checker import Exercise
cases = lambda rng: [{"secret": rng.random()} for _ in range(3)]
EXERCISES = [Exercise("e", "", lambda f: 2 * f(), cases, call=call, oracle=oracle)]"""
    released = carried.exercises_in("odd-one", Homework("odd-one", private, public).checks())["e"]
    assert check(rounds(released, ["visible"]), lambda f: f() + f()).outcome == "correct"
    assert check(rounds(released, ["visible"]), lambda f: f()).outcome == "wrong"


@pytest.mark.parametrize("name", ["../up", "two words", "", "01-gaming"])
def test_a_bad_name_is_refused(name, course):
    with pytest.raises(UserError):
        new(course, name)
    assert not (course / "exercises").exists()


def cases(rng):
    return [
        {"xs": rng.integers(9, size=(n, 2)), "pair": (1, "a"), "by": {3: rng.random(1)[0]}}
        for n in range(4)
    ]


def total(xs, pair, by):
    return [xs[:, 0].sum() * by[3], len({pair})]


def crashes(xs, pair, by):
    return total(xs, pair, by) if xs[0, 0] else None


def doubled(xs, pair, by):
    return total(2 * xs, pair, by)


TOTAL = Exercise("total", "", total, cases, (), (Mistake(crashes, "A"), Mistake(doubled, "B")))


@pytest.mark.parametrize("compare", [close(), close(lambda case: len(case["xs"])), any_order])
def test_the_released_check_gives_the_same_verdicts(compare):
    exercise = replace(TOTAL, compare=compare, edge_cases=lambda rng: cases(rng)[:1])
    released = unpack(json.loads(json.dumps(pack(exercise, {}))), {})
    outcomes = set()
    for answer in [total, crashes, doubled, lambda *a: np.add(total(*a), 0.5), lambda *a: None]:
        ours, theirs = (check(rounds(e, ["visible"], True), answer) for e in (exercise, released))
        assert repr(ours._replace(mistake="")) == repr(theirs._replace(mistake=""))
        outcomes.add((ours.outcome, ours.diagnosis))
    assert outcomes >= {("correct", ""), ("crashed", "A"), ("wrong", "B")}


def test_a_release_tries_no_ordinary_mistake_on_an_edge_case():
    seen = []
    exercise = Exercise("same", "", abs, lambda _: [{"x": 1}], edge_cases=lambda _: [{"x": 0}])
    pack(replace(exercise, mistakes=(Mistake(seen.append, "It would hang on 0."),)), {})
    assert seen == [1]


@pytest.mark.parametrize(
    "change",
    [
        {"compare": equally_good(print, "", 0)},
        {"call": lambda answer, **case: 1},
        {"cases": lambda rng: [{"x": {1}}], "reference": len},
    ],
)
def test_what_would_need_private_code_is_refused(change):
    with pytest.raises(ValueError, match="compare|call|plain data"):
        pack(replace(TOTAL, **change), {})
