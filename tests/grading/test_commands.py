"""`stratkit check` and `teach`, the instructor's guide, and nbgrader with none of our settings."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from stratkit import materials
from stratkit.cli import main
from tests.grading.commands import run
from tests.grading.drafts import (
    FULL,
    LESSON,
    NOTEBOOK,
    RISK,
    WRONG_RISK,
    Draft,
    grades,
    risk_that,
    rows,
    snapshot,
    solved,
    submit,
)
from tests.grading.markers import mark_without_a_browser
from tests.grading.platforms import Canvas

HALF = ("find_nash", "find_stackelberg", "agents_risk")  # 8 points
STUB_LINES = "    # YOUR CODE HERE\n    raise NotImplementedError()"


def test_check_needs_no_nbgrader_and_skips_solutions_and_checkpoints(tmp_path):
    for folder, draft in {
        LESSON: solved(),
        "solutions": Draft(),
        ".ipynb_checkpoints": Draft(),
    }.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / NOTEBOOK).write_bytes(bytes(draft))
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['nbgrader', 'nbformat', 'jinja2']))\n"
        "from stratkit.cli import main\n"
        "print(main(['check', '.']), main(['teach', 'course']))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.count("points for code") == 1
    assert f"{FULL} of {FULL} points" in done.stdout and done.stdout.endswith("0 2\n")
    assert done.stderr.startswith("stratkit: nbgrader is not installed")


@pytest.mark.parametrize(
    ("above", "answer"),
    [
        (WRONG_RISK, f"{RISK}\n{STUB_LINES}"),
        (RISK, f"def agents_risk():\n{STUB_LINES}"),
    ],
    ids=["attempt-with-the-stubs-lines-left", "stub-that-the-package-does-not-know"],
)
def test_check_tells_an_untouched_stub_from_an_attempt(above, answer, tmp_path):
    (tmp_path / NOTEBOOK).write_bytes(bytes(solved().risk(answer).add(above)))
    assert main(["check", str(tmp_path / NOTEBOOK)]) == 0


def test_check_gives_a_line_for_each_notebook_in_a_folder_and_a_table_for_one(tmp_path, capsys):
    skipping = Draft()["setup"]["source"].replace(
        f'"{LESSON}"', f'"{LESSON}", skip=["wait_needed"]'
    )
    (tmp_path / "a.ipynb").write_bytes(bytes(solved().risk(risk_that("exit(); 1 / 0")).strip()))
    (tmp_path / "b.ipynb").write_bytes(bytes(Draft().risk(WRONG_RISK).write("setup", skipping)))
    assert main(["check", str(tmp_path)]) == 1
    a, b, _ = capsys.readouterr().out.splitlines()
    assert f"{FULL - 2} of {FULL} points" in a and f"0 of {FULL - 3} points" in b
    assert main(["check", str(tmp_path / "b.ipynb")]) == 1
    assert "Expected: " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("check nowhere", "does not exist"),
        ("check nbgrader_config.py", "not a Jupyter notebook"),
        ("check notes", "none of the course's lessons"),
        ("teach new --lessons 99", "choose from"),
        ("grade 99", "choose from"),
        ("grade 2", "nothing is submitted"),
        ("grade 2 --from nowhere.zip", "nowhere.zip"),
        ("grade 2 --from .", "contains the course"),
        ("grade 2 --jobs 0", "at least 1"),
        ("grade 2 --sheet nbgrader_config.py", "neither Canvas's"),
        ("grade 2 --sheet gradebook.db", "neither Canvas's"),
        ("grade 2 --column Grade", "--sheet"),
        ("grade 2 --marks notes", "no files of marks"),
        ("mark 2 --split 0", "at least 1"),
    ],
)
def test_bad_input_gets_one_line(command, words, course, monkeypatch, capsys):
    monkeypatch.chdir(course)
    assert main(command.split()) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert words in line


def test_teach_releases_only_the_chosen_lessons_and_overwrites_nothing(course, capsys):
    released = course / "release" / LESSON / NOTEBOOK
    student_copy = materials.notebook(materials.LESSONS, LESSON).read_bytes()
    [(path, content)] = snapshot(course / "release").items()
    assert (path, content.splitlines()) == (released, student_copy.splitlines())
    for path in [course / "guide.md", course / "source" / LESSON / NOTEBOOK]:
        path.write_bytes(path.read_bytes() + b"\n")
    before = snapshot(course)
    assert main(["teach", str(course), "--lessons", "2"]) == 0
    assert snapshot(course).items() >= before.items()


def test_teach_works_when_the_environment_is_not_active(tmp_path):
    run("stratkit teach . --lessons 2", tmp_path, PATH=str(tmp_path))
    assert (tmp_path / "release" / LESSON / NOTEBOOK).exists()


def test_the_course_folder_of_a_checkout_works_and_has_its_own_seed(course, tmp_path):
    shutil.copytree(materials.SOLUTIONS / LESSON, tmp_path / "solutions" / LESSON)
    (kit := tmp_path / "course").mkdir()
    shutil.copy(materials.COURSE / "nbgrader_config.py", kit)
    run(f"nbgrader generate_assignment {LESSON}", kit)
    submit(kit, "ada", Draft(tmp_path / "lessons" / LESSON / NOTEBOOK).risk(RISK))
    for command in [f"autograde {LESSON}", f"generate_feedback {LESSON}", "export"]:
        run(f"nbgrader {command}", kit)
    assert rows(kit / "grades.csv")["ada"]["score"] == "2.0"
    assert (kit / "secret_seed.txt").read_text() != (course / "secret_seed.txt").read_text()


@pytest.mark.skipif(os.name == "nt", reason="nbgrader has no exchange on Windows")
def test_the_guide_from_an_empty_folder_to_returned_grades(tmp_path):
    """Runs each `sh` block of the guide. Three students do each step that is a student's."""
    drafts = {"ada": solved(), "bo": Draft().solve(*HALF), "cy": Draft()}
    (settings := tmp_path / "settings").mkdir()
    (exchange := tmp_path / "exchange").mkdir()
    (settings / "nbgrader_config.py").write_text(f"c.Exchange.root = {str(exchange)!r}")
    hub = {"JUPYTER_CONFIG_DIR": str(settings), "JUPYTER_DATA_DIR": str(settings)}
    canvas = Canvas({"dee": ("Dee", "Ng")}, {LESSON: 20})
    canvas.submit(LESSON, "dee", Draft().risk(RISK).write("written", "The bank follows."))
    canvas.download(LESSON, tmp_path / "submissions.zip")
    canvas.sheet(LESSON, tmp_path / "sheet.csv")

    guide = (materials.COURSE / "guide.md").read_text(encoding="utf-8")
    folder = tmp_path
    for line in "".join(re.findall(r"(?s)```sh\n(.*?)```", guide)).splitlines():
        command, _, who = (part.strip() for part in line.partition("#"))
        if command.startswith("cd "):
            folder /= command[3:]
        elif who == "student":
            for student, draft in drafts.items():
                (home := tmp_path / student).mkdir(exist_ok=True)
                if "submit" in command:
                    (home / LESSON / NOTEBOOK).unlink()
                    name = "renamed.ipynb" if student == "bo" else NOTEBOOK
                    (home / LESSON / name).write_bytes(bytes(draft))
                own = hub | {"JUPYTER_DATA_DIR": str(home / "data")}
                run(f"{command} --CourseDirectory.student_id={student}", home, **own)
        else:
            run(command, folder, **hub)
            if command.startswith("stratkit mark"):
                mark_without_a_browser(folder.glob("marking/*/*.html"), tmp_path / "marks", 1)

    canvas.upload_grades(LESSON, folder / "returns" / LESSON / "grades.csv")
    assert canvas.grades[LESSON] == {"dee": 3}
    expected = {"ada": FULL, "bo": 8, "cy": 0, "ngdee_4711": 3}
    for table in (grades(folder), rows(folder / "grades.csv")):
        assert {student: float(row["score"]) for student, row in table.items()} == expected
    for student in drafts:
        [page] = (tmp_path / student / LESSON / "feedback").glob("*/*.html")
        assert f"Score: {expected[student]} of 20" in page.read_text(encoding="utf-8")


def test_a_lone_notebook_in_a_subfolder_stops_nbgrader_but_not_stratkit(course):
    """nbgrader looks for notebooks before it makes our exporter. The guide gives this remedy."""
    submit(course, "ada", {"work/mine.ipynb": Draft().risk(RISK)})
    assert "No notebooks were matched" in run(f"nbgrader autograde {LESSON}", course, status=1)
    run(f"stratkit grade {LESSON}", course)
    assert grades(course)["ada"]["score"] == "2.0"


@pytest.mark.slow
def test_a_course_with_none_of_our_settings_grades_and_validates(tmp_path):
    shutil.copytree(materials.SOLUTIONS / LESSON, tmp_path / "source" / LESSON)
    run(f"nbgrader generate_assignment {LESSON}", tmp_path)
    submit(tmp_path, "ada", solved())
    submit(tmp_path, "bo", Draft().solve(*HALF).risk(WRONG_RISK))
    run(f"nbgrader autograde {LESSON}", tmp_path)
    run("nbgrader export", tmp_path)
    table = rows(tmp_path / "grades.csv")
    assert (float(table["ada"]["score"]), float(table["bo"]["score"])) == (FULL, 6)
    printed = run(f"nbgrader validate release/{LESSON}/{NOTEBOOK}", tmp_path)
    assert "Traceback" not in printed
    assert printed.count("The following cell failed") == 9  # eight checks and the written answer


def test_a_second_copy_of_the_course_grades_with_its_own_package(tmp_path):
    for folder in (materials.SOLUTIONS, materials.LESSONS, Path(materials.__file__).parent):
        shutil.copytree(folder, tmp_path / folder.name)
    answer = risk_that("import stratkit", f"assert stratkit.__file__.startswith({str(tmp_path)!r})")
    (tmp_path / NOTEBOOK).write_bytes(bytes(solved().risk(answer)))
    command = [sys.executable, "-m", "stratkit", "check", NOTEBOOK]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert f"{FULL} of {FULL} points" in done.stdout
