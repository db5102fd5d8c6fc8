"""What works in a student's kernel works in the grader's shell."""

import sys

import pytest

from stratkit.grading.course import Course
from stratkit.grading.intake.work import Work
from stratkit.grading.lesson import Lesson
from stratkit.grading.running.program import Step
from stratkit.grading.running.sandbox import sandbox
from stratkit.grading.source import read_lesson
from tests.grading.drafts import LESSON, risk_that, solved

MAGICS = ["%autosave 60", "%bookmark here", "%cd .", "%clear", "%dhist", "%pushd .", "%rehashx"]
MAGICS += ["x = 1\n%store x\ndel x\n%store -r\nx", "%load_ext autoreload\n%autoreload 2"]
POOLS = [
    "import multiprocessing as mp\nwith mp.Pool() as pool: assert pool.map(abs, [-1]) == [1]",
    "import concurrent.futures as futures\nfutures.ProcessPoolExecutor().submit(int).result()",
    "count = mp.Value('i', 3)\nwith count.get_lock(): assert count.value == 3",
    "from joblib import Parallel, delayed\nParallel(n_jobs=2)(delayed(abs)(i) for i in [1, 2])",
]


def errors(launcher, sources, files=None):
    with sandbox(launcher, Work(Lesson("empty", []), [], files or {})) as box:
        return [error for source in sources if (error := box.run(Step(source)).error)]


def test_magics_that_store_something_or_serve_a_screen_run(launcher):
    assert errors(launcher, MAGICS) == []


@pytest.mark.skipif(sys.platform != "linux", reason="a notebook's pool needs fork")
def test_pools_of_processes_work(launcher, score):
    assert errors(launcher, POOLS) == []
    pooled = risk_that("import multiprocessing as mp", "with mp.Pool(1) as p: p.map(abs, [1])")
    assert score(solved().risk(pooled))["agents_risk-check"].score == 2


def test_a_students_module_comes_before_an_installed_package(launcher):
    files = {"yaml.py": b"mine = True", "numpy.py": b"raise SystemExit"}
    assert errors(launcher, ["from yaml import mine", "import numpy; numpy.pi"], files) == []


@pytest.mark.parametrize("section", ["Execute", "ExecutePreprocessor"])
def test_both_names_for_the_time_limit_are_heard(section, course):
    with open(course / "nbgrader_config.py", "a", encoding="utf-8") as settings:
        settings.write(f"\nc.{section}.timeout = 77\n")
    assert read_lesson(Course.at(course), LESSON, LESSON).seconds == 77


def test_streams_serve_a_progress_bar_and_a_logger_as_a_kernels_do(launcher):
    sources = [
        "import logging, sys\nassert sys.stdout.encoding.lower() == 'utf-8'",
        "from tqdm.auto import tqdm\nfor _ in tqdm(range(2)): pass",
        "logging.basicConfig(stream=sys.stdout, format='%(message)s'); print('first')",
        "logging.warning('second')",
    ]
    with sandbox(launcher, Work(Lesson("empty", []), [])) as box:
        ran = [box.run(Step(source)) for source in sources]
    assert not any(each.error or each.stderr for each in ran)
    assert [each.printed for each in ran[2:]] == ["first\n", "second\n"]


def test_a_note_does_not_hide_an_errors_kind(launcher):
    [error] = errors(launcher, ["e = ImportError('no torch'); e.add_note('see FAQ'); raise e"])
    assert error.startswith("ImportError: no torch\n")
