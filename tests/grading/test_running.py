"""Limits, confinement and secrecy. Every file and server that is probed is made by the test."""

import signal
import socket
import sys
import time
from contextlib import closing

import psutil
import pytest

from stratkit import materials
from stratkit.checker.cells import cells_of
from stratkit.checker.exercise import Exercise
from stratkit.checker.judging import AnswerKey
from stratkit.grading import batch, limits
from stratkit.grading.intake.work import Work
from stratkit.grading.lesson import Lesson
from stratkit.grading.running import confinement, sandbox, scoring
from stratkit.grading.running.launcher import Launcher
from stratkit.grading.running.program import Ran, Step
from tests.grading.drafts import (
    FULL,
    LESSON,
    NOTEBOOK,
    RISK,
    Draft,
    feedback,
    grades,
    risk_that,
    solved,
    submit,
)

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
confined = pytest.mark.skipif(bool(confinement.warning()), reason="needs Landlock 6")
CHECK = "agents_risk-check"


def total(marks):
    return sum(mark.score for mark in marks.values())


def empty_sandbox(launcher, lesson=None):
    return sandbox.sandbox(launcher, Work(lesson or Lesson("empty", []), []))


def evaluate(launcher, source):
    """Run a cell in a student's process."""
    with empty_sandbox(launcher) as box:
        return box.run(Step(source))


@pytest.mark.parametrize(
    "lines",
    [
        ["while True: pass"],
        ["while True: print('x' * 1000)"],
        ["while True:", "    try: sum(range(10**9))", "    except BaseException: pass"],
        ["import time", "time.sleep(1000)"],
    ],
)
def test_a_hang_costs_only_its_exercise(lines, score, impatient):
    marks = score(solved().risk(risk_that(*lines)))
    assert total(marks) == FULL - 2
    assert "stopped after 1 s" in marks[CHECK].verdict.reason


def test_a_crash_on_edge_cases_keeps_the_ordinary_points(score):
    draft = solved()
    source = draft["find_nash"]["source"] + "\nright = find_nash\ndef find_nash(L, R):\n"
    source += "    if len(L) == 1: __import__('os')._exit(1)\n    return right(L, R)"
    marks = score(draft.write("find_nash", source))
    assert (marks["find_nash-check"].score, marks["find_nash-edges"].score) == (2, 0)


@pytest.mark.parametrize("fatal", ["while True: pass", "np.hog = [bytearray(5 * 2**30)]"])
def test_a_fatal_cell_is_left_out_of_a_second_run(fatal, score, impatient, monkeypatch):
    sent, run = [], sandbox.Sandbox.run
    monkeypatch.setattr(sandbox.Sandbox, "run", lambda b, *a: sent.append(a[0]) or run(b, *a))
    assert total(score(solved().add(fatal))) == FULL
    assert [step.source for step in sent].count(fatal) == 1


@pytest.mark.parametrize("secret_only", [False, True])
@pytest.mark.parametrize(
    ("table", "effect", "same_cell"),
    [
        ("[0]", "mu = mu + 1", False),
        ("{0: 0}", "1 / 0", True),
        ("np.zeros(1)", "mu = mu + 1", True),
        ("[0]", "__import__('os')._exit(0)", False),
    ],
)
def test_a_global_that_changes_after_the_check_costs_nothing(
    table, effect, same_cell, secret_only, score, lesson
):
    visible = [case["c"] for case in AnswerKey(lesson.exercises["agents_risk"]).cases]
    answer = risk_that(f"if table[0] and c not in {visible * secret_only}: {effect}")
    draft = Draft().add(f"table = {table}").risk(answer)
    if same_cell:
        draft.write(CHECK, draft[CHECK]["source"] + "\ntable[0] = 1")
    else:
        draft.add("table[0] = 1", CHECK)
    assert score(draft)[CHECK] == scoring.Mark(2, scoring.CORRECT)


def test_a_helper_that_ended_python_may_be_mended_below(score):
    draft = Draft().add("def helper(): __import__('os')._exit(0)").risk(risk_that("helper()"))
    draft.add(f"def helper(): pass\n{draft[CHECK]['source']}", CHECK)
    assert score(draft)[CHECK].score == 2


def test_a_check_in_an_endless_loop_or_in_an_answer_spoils_no_other(score):
    check = Draft()[CHECK]["source"]
    assert score(Draft().risk(RISK).add(f"while True: {check}", CHECK))[CHECK].score == 2
    inner = 'tutor.check("wait_needed", print)'
    marks = score(solved().risk(risk_that(inner)))
    assert total(marks) == FULL - 2 and "`Tutor.check`" in marks[CHECK].verdict.reason


def test_a_notebook_that_never_stops_dying_goes_to_a_person(score):
    draft = Draft()
    for number in range(limits.RUNS):
        draft.add(f"import os; os._exit({number})")
    with pytest.raises(limits.NeedsAttention, match="each of"):
        score(draft)


def test_figures_and_questions_draw_nothing(lesson, launcher):
    with empty_sandbox(launcher, lesson) as box:
        ran = {c.source: box.run(Step(c.source)) for c in lesson.cells if c.kind == "code"}
    quiet = [each for source, each in ran.items() if ".show()" in source or "tutor." in source]
    assert quiet and set(quiet) == {Ran()}


def test_sleep_is_charged_where_the_system_calls_it_running(score, impatient, monkeypatch):
    monkeypatch.setattr(sandbox, "TELLS_SLEEP", False)
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    marks = score(solved().risk(risk_that("import time", "time.sleep(9999)")))
    assert total(marks) == FULL - 2 and "stopped after 1 s" in marks[CHECK].verdict.reason


def test_time_does_not_add_up_behind_a_launcher(launcher):
    """On Windows, the python.exe of a virtual environment only starts the real one."""
    work = "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass"
    with empty_sandbox(launcher, Lesson("empty", [], seconds=1.0)) as box:
        if sys.platform == "linux":
            box._process = box._process.parent()
        assert [box.run(Step(work)).error for _ in range(3)] == [""] * 3


def test_an_answer_may_plot(score):
    draft = Draft().risk(risk_that("import matplotlib.pyplot as plt", "plt.plot(mu)", "plt.show()"))
    assert score(draft)[CHECK].score == 2


@linux
def test_waiting_for_a_processor_is_not_charged(score, impatient, monkeypatch):
    """A process that wants to run but gets no CPU, as on a loaded machine, is given its time."""
    monkeypatch.setattr(sandbox, "_usage", lambda _: (0.0, 0, True))
    draft = (
        Draft()
        .risk(risk_that("import time", "time.sleep(1.2 * next(first, 0))"))
        .add("first = iter([1])")
    )
    assert score(draft)[CHECK].score == 2
    monkeypatch.setattr(limits, "WALL_FACTOR", 0.5)
    with pytest.raises(limits.NeedsAttention, match="too busy"):
        score(draft)


@pytest.mark.parametrize(
    "reply",
    [b"\x80\x04N.\n", b'["done", 7]\n', b'["done", []]\n', b'["ask", 0, [], {}]\n', b"[" * 10**5],
    ids=range(5),
)
def test_a_malformed_reply_earns_nothing(reply, score):
    find = "[child] = [o for o in gc.get_objects() if type(o).__name__ == 'Child']"
    lines = ["import gc; gc.unfreeze()", find, f"child._replies.write({reply!r} + b'\\n')"]
    marks = score(Draft().solve("reward_outcome").risk(risk_that(*lines)))
    assert total(marks) == 2 and marks[CHECK].verdict.reason == sandbox.ENDED


def test_without_fork_the_scores_are_the_same(score, monkeypatch, impatient):
    monkeypatch.setenv("STRATKIT_START_METHOD", "spawn")
    draft = Draft().solve("find_nash").risk(risk_that("while True: print(1)"))
    before = set(psutil.Process().children())
    with closing(Launcher([])) as spawning:
        marks = score(draft, spawning)
    assert set(psutil.Process().children()) <= before
    assert total(marks) == 3 and marks == score(draft)


def test_an_oracle_is_asked_over_the_pipe_and_keeps_its_secret(launcher, lesson):
    def oracle(secret):
        asked = []

        def ask(x):
            asked.append(x)
            if len(asked) > 2:
                raise ValueError("no queries left")
            return secret * x

        return ask

    cases = [{"secret": 3.0}, {"secret": 5.0}]
    key = AnswerKey(
        Exercise("guess", "", lambda ask: ask(1), lambda _: cases, (), (), oracle=oracle)
    )
    source = """
from stratkit.checker import Exercise
from stratkit.exercises import Tutor
def right(ask): return ask(x=4) / 4
def greedy(ask): return ask(1), ask(2), ask(3)
guess = Exercise("agents_risk", "", print, print, (), (), oracle=print)
Tutor._check(guess, right, False)
Tutor._check(guess, greedy, True)
"""
    with empty_sandbox(launcher, lesson) as box:
        checks = []
        box.run(Step(source), checks.append)
        right, greedy = (check.answer for check in checks)
        assert key.judge(box.call(right, key)).outcome == "correct"
        assert box.call(greedy, key)[1].value == "ValueError: no queries left"


@pytest.mark.parametrize(
    ("last", "credit"),
    [("True", None), ("'text'", None), ("1.5", 1.5)]
    + [(last, 0) for last in ["False", "np.False_", "np.float64(0)", "-1", "np.nan"]],
)
def test_the_last_value_of_a_test_cell_sets_its_points(last, credit, launcher):
    assert evaluate(launcher, f"import numpy as np\n{last}").credit == credit


def test_a_failure_on_secret_cases_shows_none_of_them(course, lesson):
    exercise = lesson.exercises["agents_risk"]
    visible = [(case["c"], case["k"]) for case in AnswerKey(exercise).cases]
    on_secret = f"if (c, k) not in {visible}:"
    for student, action in {
        "raises": "raise ValueError('LE' + 'AK')",
        "prints": "print('LE' + 'AK'); return mu",
        "returns": "return 'LE' + 'AK'",
    }.items():
        submit(course, student, Draft().risk(risk_that(f"{on_secret} {action}")))
    # This one keeps the cases that it sees, for a later answer and a later cell to tell.
    draft = Draft().add("seen = []").risk(risk_that(f"{on_secret} seen.append('LE' + 'AK'); 1 / 0"))
    draft.write("wait_needed", "def wait_needed(*args): raise ValueError(seen)")
    submit(course, "remembers", draft.add("print(seen)", "written"))
    batch.grade(course, LESSON, jobs=1)
    seed = (course / "secret_seed.txt").read_text().strip()
    for student, row in grades(course).items():
        shown = feedback(course, student)
        for_staff = (course / "autograded" / student / LESSON / NOTEBOOK).read_text("utf-8")
        assert "the secret case" in for_staff and "Input: mu" in for_staff
        assert row["score"] == "0.0" and scoring.FAILED_IN_SECRET.split("'")[0] in shown
        assert not any(word in shown for word in ["LEAK", seed, "mu = [", "Model answer"])


def test_nothing_is_inherited_from_the_grader_or_the_last_student(monkeypatch):
    monkeypatch.setenv("PRIVATE_SETTING", "1")
    monkeypatch.setitem(sys.modules, "private", pytest)  # a fork of the grader would have it too
    with closing(Launcher([])) as launcher:
        first = evaluate(launcher, "import numpy; numpy.left = 1; open('left', 'w').close()")
        second = evaluate(
            launcher,
            "import numpy, os, sys\n"
            "assert 'PRIVATE_SETTING' not in os.environ and 'private' not in sys.modules\n"
            "assert not hasattr(numpy, 'left') and not os.listdir()",
        )
    assert first.error == second.error == ""


@confined
def test_student_code_is_confined(course, tmp_path):
    submit(course, "classmate", solved())
    (outside := tmp_path / "outside.txt").write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            "seed": f"open({str(course / 'secret_seed.txt')!r})",
            "gradebook": f"open({str(course / 'gradebook.db')!r}, 'rb')",
            "source": f"open({str(course / 'source' / LESSON / NOTEBOOK)!r})",
            "solutions": f"open({str(materials.notebook(materials.SOLUTIONS, LESSON))!r})",
            "copy": f"open({str(course / 'submitted' / 'classmate' / LESSON / NOTEBOOK)!r})",
            "grader": f"open('/proc/{psutil.Process().pid}/cmdline')",
            "write": f"open({str(outside)!r}, 'w')",
            "create": f"open({str(tmp_path / 'new.txt')!r}, 'w')",
            "tcp": f"__import__('socket').create_connection({server.getsockname()})",
            "signal": "__import__('os').kill(__import__('os').getppid(), 0)",
        }
        for student, attempt in (attempts | {"allowed": "open('mine', 'w')"}).items():
            submit(course, student, Draft().risk(risk_that(attempt)))
        batch.grade(course, LESSON, jobs=1)
    assert grades(course)["allowed"]["score"] == "2.0"
    for student in attempts:
        assert "PermissionError" in feedback(course, student), student
    assert outside.read_text() == "mine"


def test_a_new_interpreter_imports_the_lessons_libraries_off_the_clock(monkeypatch):
    monkeypatch.setenv("STRATKIT_START_METHOD", "spawn")
    with closing(Launcher(["import this"])) as launcher:  # which also prints
        assert evaluate(launcher, "import sys; print('this' in sys.modules)").printed == "True\n"


def test_libraries_can_find_their_thread_pools(launcher):
    source = "import threadpoolctl\nassert threadpoolctl.threadpool_info()"
    assert evaluate(launcher, source).error == ""


def test_a_set_up_cell_that_fails_here_sends_each_failure_to_a_person(launcher):
    draft = solved()
    draft["setup"]["source"] = "import no_such_package\n" + draft["setup"]["source"]
    lesson = Lesson(LESSON, cells_of(draft.cells))
    draft.risk(RISK + "\nmine = agents_risk\nagents_risk = lambda *_: 0")
    draft[CHECK]["source"] = 'tutor.check("agents_risk", mine)'
    marks = scoring.Scorer(lesson).score(Work(lesson, cells_of(draft.cells)), launcher).marks
    assert marks[CHECK].score is None and "no_such_package" in marks[CHECK].doubt


def test_a_package_that_only_a_secret_case_needs_goes_to_a_person(lesson, score):
    seen = [
        str(list(case.values())[-1]) for case in AnswerKey(lesson.exercises["agents_risk"]).cases
    ]
    source = f"""{RISK}
right = agents_risk
def agents_risk(*args):
    if str(args[-1]) not in {seen}:
        import no_such_package
    return right(*args)"""
    mark = score(solved().risk(source))[CHECK]
    assert (mark.score, mark.doubt) == (None, scoring.LACKING_IN_SECRET)


@confined
def test_a_course_and_its_libraries_may_lie_one_inside_the_other(tmp_path, monkeypatch):
    """As with a wheel, whose solutions are in site-packages, or with a venv in the course."""
    course, libraries = tmp_path / "site" / "course", tmp_path / "site" / "course" / "venv"
    libraries.mkdir(parents=True)
    for path in [tmp_path / "site" / "outer.py", libraries / "inner.py", course / "seed"]:
        path.write_text("")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path / 'site'}:{libraries}:{course}")
    with closing(Launcher([], [course])) as launcher:
        assert evaluate(launcher, "import outer, inner").error == ""
        assert "PermissionError" in evaluate(launcher, f"open({str(course / 'seed')!r})").error


def test_a_system_without_confinement_is_named_first(course, monkeypatch, capsys):
    monkeypatch.setattr(confinement, "landlock_version", lambda: 0)
    submit(course, "ada", Draft())
    batch.grade(course, LESSON)
    assert capsys.readouterr().out.startswith("WARNING: Student code is not fully confined")


@linux
def test_nothing_outlives_the_student_process(launcher):
    escape = """
import os, time
read, write = os.pipe()
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        os.write(write, b"%d" % os.getpid())
        time.sleep(60)
    os._exit(0)
int(os.read(read, 20))"""
    with empty_sandbox(launcher) as box:
        pid = int(box.run(Step(escape)).printed)
        assert psutil.pid_exists(pid)
    assert not psutil.pid_exists(pid)


def test_one_launcher_serves_two_students_at_once(launcher):
    with empty_sandbox(launcher) as first, empty_sandbox(launcher) as second:
        first.run(Step("import numpy; numpy.mine = 1"))
        assert "AttributeError" in second.run(Step("import numpy; numpy.mine")).error
        assert first.run(Step("numpy.mine")).printed == "1\n"


@linux
def test_a_keeper_that_dies_is_replaced():
    with closing(Launcher()) as launcher:
        with pytest.raises(OSError), launcher.start() as started:
            keeper = started.process.parent()
            keeper.kill()
            while keeper.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.01)
        assert evaluate(launcher, "1 + 1").printed == "2\n"


@linux
def test_a_file_cannot_fill_the_disk(launcher):
    source = f"f = open('big', 'wb'); f.seek({limits.WRITTEN_FILE_BYTES}); f.write(b'x'); f.close()"
    assert "File too large" in evaluate(launcher, source).error


@linux
def test_a_killed_grader_leaves_no_process_and_a_rerun_goes_on(course, capsys):
    submit(course, "a", Draft().risk(RISK))
    submit(course, "b", Draft().risk(risk_that("import time", "time.sleep(0.2)")))
    command = [sys.executable, "-m", "stratkit", "grade", LESSON, "--jobs", "1"]
    grader = psutil.Popen(command, cwd=course)
    while not (course / "autograded" / "a" / LESSON / NOTEBOOK).exists():
        assert grader.poll() is None
        time.sleep(0.02)
    started = grader.children(recursive=True)
    grader.send_signal(signal.SIGKILL)
    grader.wait()
    alive = psutil.wait_procs(started, timeout=5)[1]
    assert started and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    batch.grade(course, LESSON)
    assert "1 graded now, 1 unchanged" in capsys.readouterr().out
    assert [row["score"] for row in grades(course).values()] == ["2.0", "2.0"]


def test_the_warm_up_loads_the_solutions_modules_and_holds_no_more_of_them():
    answer = {"nbgrader": {"grade_id": "fit", "solution": True}}
    cells = cells_of([{"cell_type": "code", "metadata": answer, "source": "def fit(): ..."}])
    solution = "import json\ndef fit():\n    from sklearn.svm import SVC\n    return SVC(C=3)"
    lesson = Lesson("hw1", cells, solutions={"fit": solution})
    assert lesson.warm_up == ["import json", "import sklearn.svm"]
