"""Every lesson says how long it takes, makes the reader act, and states only computed numbers.

Each lesson_NN/test_lesson.py has `claims()`, which yields phrases of the lesson with their numbers
computed, and `GIVEN`, a string of the numerals that are settings or quoted from a source.
"""

import re
import subprocess
import sys

import pytest

from stratkit.checker import Question
from stratkit.checker.question import version
from stratkit.exercises.catalog import questions_of
from tests.lessons import prose
from tests.lessons.notebooks import LESSONS, cells, own_module

pytestmark = pytest.mark.parametrize("lesson", LESSONS)


def source(found):
    return "\n".join(cell["source"] for cell in found)


def test_the_opening_says_what_is_for_class_and_what_is_homework(lesson):
    opening = source(cells(lesson)).partition("\n## 1")[0]
    assert "**In class (90 minutes):**" in opening
    assert re.search(r"\*\*Homework \(about \d+ minutes\):\*\*", opening)


def test_the_main_path_has_five_figures(lesson):
    assert len(prose.FIGURE.findall(source(prose.main_cells(lesson)))) >= 5


def test_each_figure_has_a_cell_that_runs_alone(lesson):
    opening = f"from stratkit.explore import lesson_{lesson[:2]} as explore\n\n"
    for cell in cells(lesson):
        if figure := prose.FIGURE.search(cell["source"]):
            assert cell["source"] == f"{opening}explore.{figure[1]}.show()"


def test_all_that_carries_points_stands_before_the_summary(lesson):
    graded = {cell["id"] for cell in cells(lesson) if cell["nbgrader"].get("grade")}
    assert graded <= {cell["id"] for cell in prose.main_cells(lesson)}
    assert "tutor.summary()" not in source(cells(lesson)).partition("## Going deeper")[2]


def test_the_fine_print_comes_after_the_summary(lesson):
    frame = ["Summary", "Test yourself", "Going deeper", "Notation", "Sources"]
    assert re.findall(r"^## (.+)", source(cells(lesson)), re.M)[-5:] == frame


def test_every_question_is_asked_once_in_a_cell_of_its_own(lesson):
    asking = [cell["source"] for cell in cells(lesson) if "tutor.ask(" in cell["source"]]
    names = [prose.ASK.fullmatch(text)[1] for text in asking if not text.count("`")]
    assert sorted(names) == sorted(questions_of(lesson)) and len(names) >= 7
    assert any(version(declared, "0").code for declared in questions_of(lesson).values())
    assert "**Predict.**" not in source(cells(lesson)), "a prediction is a question"


def test_each_wrong_answer_has_a_reply_of_its_own(lesson):
    for name, declared in questions_of(lesson).items():
        for seed in map(str, range(40)):
            question = version(declared, seed)
            replies = [reply for _, reply in question.wrong]
            assert len(set(replies)) == len(replies) >= 1 + question.is_choice, name
            text = " ".join([question.prompt, question.explanation, *question.options, *replies])
            assert not re.search(r"\\|\$\S*\$|\*\*\w+\*\*|np\.float|\bnan\b", text), name
            assert not re.search(r"\d\.\d{9}", " ".join([question.prompt, *replies])), name


def test_it_supplies_four_problems_for_exams(lesson):
    seeded = [each for each in questions_of(lesson).values() if not isinstance(each, Question)]
    assert len(seeded) >= 4
    for declared in seeded:
        versions = [version(declared, str(seed)) for seed in range(40)]
        assert version(declared, "0") == versions[0]
        assert len({(question.minutes, question.difficulty) for question in versions}) == 1
        assert all(1 <= len(question.steps) <= 3 for question in versions), declared.__name__
        assert versions[0].steps != Question.steps, f"{declared.__name__} needs a marking scheme"
        assert len({question.prompt for question in versions}) >= 10, declared.__name__
        assert len({question.answer for question in versions}) >= 2, declared.__name__


def test_each_computed_phrase_stands_in_the_lesson(lesson):
    text = " ".join(prose.typed_text(lesson).split())
    claims = list(own_module(lesson, "test_lesson").claims())
    whole = (rf"(?<![\d.]){re.escape(claim)}(?!\.?\d)" for claim in claims)
    missing = [c for c, pattern in zip(claims, whole, strict=True) if not re.search(pattern, text)]
    assert claims and missing == []


def test_each_number_in_the_lesson_is_computed_or_given(lesson):
    module = own_module(lesson, "test_lesson")
    known = prose.NUMERAL.findall(" ".join([*module.claims(), module.GIVEN]))
    assert sorted(prose.numerals(prose.typed_text(lesson)) - set(known)) == []


def test_a_demonstration_needs_no_name_that_a_student_may_have_rebound(lesson):
    setup, *others = (cell for cell in cells(lesson) if cell["cell_type"] == "code")
    undefined = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", "-"]
    for cell in others:
        text = cell["source"]
        if not (cell["nbgrader"] or prose.ASK.fullmatch(text) or prose.FIGURE.fullmatch(text)):
            code = f"{setup['source']}\n{text}".encode()
            run = subprocess.run(undefined, input=code, capture_output=True)
            assert run.returncode == 0, run.stdout.decode()
