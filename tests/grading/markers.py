"""Mark as people do: on a page in Chromium, opened from disk, or in Formgrader."""

import json
import re
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from stratkit.grading.course import Course
from tests.grading.drafts import LESSON
from tests.jupyterlab import CHROMIUM, CHROMIUM_FLAGS


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        yield browser.new_context(offline=True, viewport={"width": 1366, "height": 768})
        browser.close()


def open_page(context, path):
    page = context.new_page()
    page.goto(path.as_uri())
    page.wait_for_selector("#position:empty", state="detached")  # its script has run
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def save(page, folder):
    with page.expect_download() as download:
        press(page, "s")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def in_formgrader(course, student, name, points, comment=None, lesson=LESSON):
    """Make the changes to the gradebook that Formgrader would. None clears the points."""
    with Course.at(course).gradebook() as gradebook:
        grade = gradebook.find_grade(name, lesson, lesson, student)
        grade.manual_score = points
        grade.needs_manual_grade = points is None and grade.auto_score is None
        if comment is not None:
            gradebook.find_comment(name, lesson, lesson, student).manual_comment = comment
        gradebook.db.commit()


def data_of(path):
    return json.loads(re.search(r"const DATA = (.*);", path.read_text("utf-8"))[1])


def mark_without_a_browser(pages, folder, score, **fields):
    """Write the files that Save would, had every answer on these pages been given this score."""
    folder.mkdir(exist_ok=True)
    for path in pages:
        data = data_of(path)
        marks = [
            {key: answer[key] for key in ("question", "fingerprint", "students", "standing")}
            | {"points": data["questions"][answer["question"]]["points"]}
            | {"score": score, "comment": "Say why.", "ticks": [], "earlier": []}
            | fields
            for answer in data["answers"]
        ]
        saved = {"lesson": data["lesson"], "marks": marks}
        (folder / f"{path.stem}.json").write_text(json.dumps(saved), encoding="utf-8")
