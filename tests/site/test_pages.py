"""What the built pages hold."""

import io
import json
import math
import re
from functools import cache

import numpy as np
from bs4 import BeautifulSoup
from PIL import Image

from stratkit import materials
from stratkit.exercises.catalog import exercises_of
from stratkit.explore import Slider, discover
from stratkit.grading import problems
from tests.lessons.notebooks import cells
from tests.site.hosting import PYODIDE_VERSION, SAMPLE, build


@cache
def read(site, lesson):
    return BeautifulSoup((site / "lessons" / f"{lesson}.html").read_bytes(), "html.parser")


def letters(text):
    """Sphinx curls quotation marks and joins dashes, so compare the rest."""
    return re.sub(r"""[\s`'"‘’“”.…–—-]""", "", text)


def longest_phrase(text):
    return letters(max(re.findall(r"[A-Za-z ,]+", text), key=len))


def figures(site, lesson):
    """Each explorer of the lesson, with its element on the page and the folder of its frames."""
    page = read(site, lesson)
    for key, explorer in discover(f"lesson_{lesson[:2]}").items():
        figure = page.find(id=f"explorer-{key.split('.')[1]}")
        yield explorer, figure, site / "lessons" / figure["data-folder"]


def test_nothing_of_the_grading_shows(site, lesson):
    text = read(site, lesson).article.get_text()
    assert not re.search(r"(BEGIN|END) (SOLUTION|HIDDEN)|Tutor\b|tutor\.\w+\(|Score: \d", text)
    assert "uv run stratkit start" in text


def test_hints_and_answers_are_there_and_folded(site, lesson):
    page = read(site, lesson)
    declared = exercises_of(lesson).values()
    for exercise, box in zip(declared, page.select(".exercise"), strict=True):
        *hints, solution = box.select("details:not([open])")
        assert [letters(hint.p.text) for hint in hints] == list(map(letters, exercise.hints))
        assert f"def {exercise.name}(" in box.pre.text and "NotImplementedError" in box.pre.text
        assert f"def {exercise.name}(" in solution.text and "NotImplemented" not in solution.text
    assert len(page.select(".written .solution details:not([open])")) == 1
    assert len(page.select("#your-score")) == 1


def problems_of(lesson):
    files = problems.files().items()
    return [problems.read(path) for name, path in files if name.startswith(lesson[:2])]


def test_the_written_problems_are_there_with_their_solutions_folded(site, lesson):
    shown = read(site, lesson).select("section:has(> .written-problem)")
    assert len(shown) == len(problems_of(lesson)) == 3
    for problem in problems_of(lesson):
        (section,) = (each for each in shown if letters(problem.title) in letters(each.h3.text))
        solution = section.select_one(".solution details:not([open])")
        assert longest_phrase(problem.text) in letters(section.text)
        assert longest_phrase(problem.rubric.solution) in letters(solution.text)
        assert len(solution("ol")[-1]("li")) == len(problem.rubric.criteria)


def test_every_question_is_asked(site, lesson):
    asked = [re.fullmatch(r'tutor\.ask\("(.+)"\)', cell["source"]) for cell in cells(lesson)]
    forms = read(site, lesson).select("form.stratkit-question")
    assert [form["id"] for form in forms] == [f"ask-{match[1]}" for match in asked if match]


def test_a_lesson_does_not_speak_of_jupyter(site, lesson):
    text = read(site, lesson).article.get_text(" ")
    assert not re.findall(
        r"(?i)\b(?:run (?:the|this|that|all)(?: \w+)? cells?|this notebook|next cell|cell below"
        r"|double-click|put in data)",
        text,
    )


def test_the_api_page_shows_no_default_as_an_address(site):
    text = BeautifulSoup((site / "api.html").read_bytes(), "html.parser").article.get_text()
    assert "credit_population" in text and not re.findall(r"<[\w.]+ (?:object|\w+ at)", text)


def test_a_site_without_solutions_holds_none(site, tmp_path):
    def holders(folder):
        """The files in which a line of a worked answer, or of the rubric, can be found."""
        files = [*folder.glob("lessons/*.html"), *folder.glob("course/notes/*.html")]
        texts = {f: BeautifulSoup(f.read_bytes(), "html.parser") for f in files}
        texts = {f: page.text + "".join(map(str, page("script"))) for f, page in texts.items()}
        texts[folder / "passages.js"] = (folder / "passages.js").read_text("utf-8")
        return {
            file.parent.name if file.suffix == ".html" else file.name
            for file, text in texts.items()
            if any(secret in letters(text) for secret in secrets)
        }

    *code, written = (c["source"] for c in cells(SAMPLE) if c["nbgrader"].get("solution"))
    notes = (materials.COURSE / "notes" / f"{SAMPLE}.md").read_text("utf-8")
    solved = [source.partition("BEGIN SOLUTION")[2].splitlines() for source in code]
    secrets = [longest_phrase(written), longest_phrase(notes)]
    secrets += [letters(max(lines, key=len)) for lines in solved[1:]]
    secrets += [longest_phrase(problem.rubric.solution) for problem in problems_of(SAMPLE)]
    build(tmp_path / "site", [SAMPLE], "show_solutions=0", "pyodide_url=python", manual=False)
    assert holders(site) == {"lessons", "notes", "passages.js"}
    assert holders(tmp_path / "site") == set()
    page = read(tmp_path / "site", SAMPLE)
    assert page.select(".exercise details") and page.select(".written-problem")  # these stay
    assert not page.select(".solution")
    settings = json.loads((tmp_path / "site/_python/settings.json").read_bytes())
    assert settings == {"pyodide_url": "python/"}


def test_the_default_pyodide_is_the_release_that_is_tested(site):
    settings = json.loads((site / "_python/settings.json").read_bytes())
    assert settings["pyodide_url"].endswith(f"/pyodide/v{PYODIDE_VERSION}/full/")


def test_sliders_that_move_together_stay_near_where_they_were(site, lesson):
    for explorer, figure, _ in figures(site, lesson):
        sliders = [control for control in explorer.controls if isinstance(control, Slider)]
        for shown in json.loads(figure.script.string)["controls"] if len(sliders) == 2 else []:
            stops = range(len(shown["words"]))
            jump = max(min(abs(stop - near) for near in shown["grid"]) for stop in stops)
            assert jump <= math.ceil(len(stops) / 6)


def test_every_picture_has_alt_text(site, lesson):
    assert all(image.get("alt") for image in read(site, lesson).select("img"))
    assert all(figure.img["alt"] == e.alt for e, figure, _ in figures(site, lesson))


def test_a_frame_is_what_the_explorer_draws(site, lesson):
    for explorer, figure, folder in figures(site, lesson):
        if not explorer.controls:
            continue
        data = json.loads(figure.script.string)
        keys = list(data["frames"])
        for key in (keys[0], keys[len(keys) // 3], keys[-1]):
            values = {}
            for control, shown, i in zip(
                explorer.controls, data["controls"], key.split(","), strict=True
            ):
                word = shown["words"][int(i)]
                number = word.replace("−", "-").replace(",", "")
                values[control.name] = (
                    min(control.positions, key=lambda at: abs(at - float(number)))
                    if isinstance(control, Slider)
                    else word
                )
            frame = explorer.render(**values)
            file, readout, box = data["frames"][key]
            picture = Image.open(site / "lessons" / figure.img["src"]).convert("RGBA")
            picture.alpha_composite(Image.open(folder / file).convert("RGBA"), tuple(box[:2]))
            drawn = Image.open(io.BytesIO(frame.image))
            error = np.asarray(picture.convert("L"), int) - np.asarray(drawn.convert("L"))
            assert readout == frame.readout
            assert abs(error).max() < 90  # a curve in the wrong place differs by more


def test_no_page_names_an_outside_resource(site):
    pages = list(site.rglob("*.html"))
    outside = r"""<(?:script|link|img|iframe)\b[^>]*\b(?:src|href)=["'](?:https?:)?//"""
    assert len(pages) > 10
    assert not [page for page in pages if re.search(outside, page.read_text("utf-8"))]
