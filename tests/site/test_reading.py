"""The site in Chromium, opened from disk."""

import json
import re
from itertools import product
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from stratkit import materials
from stratkit.checker.question import versions
from stratkit.exercises.catalog import questions_of
from stratkit.explore import Choice, Slider, discover
from stratkit.sliders.controls import in_words
from stratkit.sliders.named import named_positions, section_showing
from tests.lessons.notebooks import cells
from tests.site.hosting import AXE, NOT_FETCHED, SAMPLE
from tests.site.working import PAGE

CUT_OFF = """all => all.filter(math => {
    const scroller = math.closest("div.math, .wide, .pst-scrollable-table-container")
    return (scroller ?? math).getBoundingClientRect().right > 360
}).length"""
SCROLLERS = ".pst-scrollable-table-container, .cell_output > .output"
SCROLLING = """all => all.filter(part =>
    getComputedStyle(part).overflowX != "visible" && part.scrollWidth > part.clientWidth + 1
).length"""
AXE_FAULTS = """async () => (await axe.run({ preload: false })).violations
    .filter(({ impact }) => impact == "serious" || impact == "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`))"""
UNCUED = """all => all.filter(scroller =>
    (scroller.scrollWidth > scroller.clientWidth + 1) == scroller.previousElementSibling.hidden
).length"""


def explorers(lesson):
    return {key.split(".")[1]: e for key, e in discover(f"lesson_{lesson[:2]}").items()}


def settle(page):
    """Let the page measure itself."""
    for _ in range(4):
        page.evaluate("new Promise(requestAnimationFrame)")


def test_a_lesson_fits_a_phone_with_its_math_set_and_weighs_under_5_mb(site, visit, lesson):
    page = visit(f"lessons/{lesson}.html", width=360, formulas=True)
    files = set(site.glob(f"_frames/lessons/{lesson}/*/*"))
    page.evaluate("MathJax.startup.promise")
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("mjx-math").evaluate_all(CUT_OFF) == 0
    assert page.locator(SCROLLERS).evaluate_all(UNCUED) == 0
    assert page.locator(".cell_output > .output *").evaluate_all(SCROLLING) == 0
    assert page.locator(".math mjx-container").count() == page.locator(".math").count() > 0
    assert page.locator("mjx-merror").evaluate_all("all => all.map(e => e.title)") == []
    assert not re.findall(r"\$(?!\d)", page.locator("article").inner_text())  # prices aside

    page.evaluate("document.fonts.ready")
    for url in page.requested:
        files.add(Path(url2pathname(urlparse(url).path)))
    assert sum(file.stat().st_size for file in files) < 5_000_000


def test_an_inline_formula_wider_than_the_phone_scrolls(visit):
    page = visit(PAGE, width=600, formulas=True)
    page.evaluate("MathJax.startup.promise")
    formula = page.locator("article section > p > span.math").first
    formula.locator("mjx-math").evaluate("math => math.style.minWidth = '450px'")
    page.set_viewport_size({"width": 360, "height": 800})
    settle(page)
    assert page.locator("mjx-math").evaluate_all(CUT_OFF) == 0
    assert formula.evaluate("span => (span.scrollLeft = 500, span.scrollLeft)") > 100


def test_the_api_page_fits_a_phone(visit):
    assert visit("api.html", width=360).evaluate("document.documentElement.scrollWidth") <= 360


def test_choosing_a_section_on_a_phone_closes_the_drawer(visit):
    page = visit(PAGE, width=390, formulas=True)
    page.locator(".secondary-toggle:visible").click()
    link = page.locator("dialog[open] a[href^='#']:visible").nth(3)
    section = page.locator(f"[id='{link.get_attribute('href')[1:]}'] > h2")
    link.click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(section).to_be_in_viewport()


def test_the_figures_follow_their_controls(visit, lesson):
    """One test, so that the page is opened once."""
    page = visit(f"lessons/{lesson}.html")
    the_controls_work_by_keyboard(page, lesson)
    every_setting_that_the_text_names_can_be_reached(page, lesson)


def the_controls_work_by_keyboard(page, lesson):
    for name, explorer in explorers(lesson).items():
        figure, values = page.locator(f"#explorer-{name}"), {}
        for control in explorer.controls:
            if isinstance(control, Choice):
                figure.locator(f"[name='{control.name}']").first.press("ArrowRight")
                values[control.name] = control.positions[1]
            else:
                key, end = ("Home", 0) if control.default == control.high else ("End", -1)
                figure.locator(f"[name='{control.name}']").press(key)
                values[control.name] = control.positions[end]
                expect(figure.get_by_label(control.label, exact=True)).to_have_attribute(
                    "aria-valuetext", in_words(values[control.name])
                )
        expect(figure.locator("figcaption")).to_have_text(explorer.render(**values).readout)
        expect(figure.locator(".patch")).to_have_count(min(1, len(values)))

        if figure.locator("[type=reset]").count():
            figure.get_by_role("button", name="reset").press("Enter")
            expect(figure.locator("figcaption")).to_have_text(explorer.render().readout)
            first, second, *_ = (c for c in explorer.controls if isinstance(c, Slider))
            moved = figure.locator(f"[name='{second.name}']")
            before, step = int(moved.input_value()), 1 if second.default == second.low else -1
            figure.locator(f"[name='{first.name}']").press(
                "Home" if first.default == first.high else "End"
            )
            moved.press("ArrowRight" if step > 0 else "ArrowLeft")
            assert (int(moved.input_value()) - before) * step > 0  # and is not snapped back


def stops_of(figure):
    controls = json.loads(figure.locator("script").text_content())["controls"]
    return {control["name"]: control["words"] for control in controls}


def slide_to(figure, stops, setting):
    """Move each slider in turn to its value, as a pointer would."""
    figure.locator("form").evaluate("form => form.reset()")
    for name, value in setting.items():
        figure.locator(f"[name='{name}']").fill(str(stops[name].index(in_words(value))))


def settings_in(text, explorer):
    """Every combination of those given as `name = value`, and each other number by itself."""
    sliders = [control for control in explorer.controls if isinstance(control, Slider)]
    named = {s.name: values for s in sliders if (values := named_positions(s, text))}
    numbers = set(map(float, re.findall(r"(?<![\w.-])\d+(?:\.\d+)?", text)))
    together = [dict(zip(named, values, strict=True)) for values in product(*named.values())]
    alone = [{s.name: at} for s in sliders for at in s.positions if at in numbers]
    return [setting for setting in together + alone if setting]


def every_setting_that_the_text_names_can_be_reached(page, lesson):
    text, reached = "\n".join(c["source"] for c in cells(lesson)), 0
    for name, explorer in explorers(lesson).items():
        figure = page.locator(f"#explorer-{name}")
        settings = settings_in(section_showing(name, text), explorer)
        stops = stops_of(figure) if settings else {}
        for setting in settings:
            slide_to(figure, stops, setting)
            expect(figure.locator("figcaption")).to_have_text(explorer.render(**setting).readout)
            reached += 1
    assert reached


def test_a_question_is_answered_by_keyboard_and_offers_another(visit):
    page = visit(PAGE)
    for name, declared in questions_of(SAMPLE).items():
        form = page.locator(f"#ask-{name}")
        first, *others = versions(declared, 2)
        expect(form.locator(".said")).to_be_empty()
        for question in (first, *others):
            if question.is_choice:
                form.locator("input").nth(question.options.index(question.answer)).press("Space")
            else:
                form.locator("input").press_sequentially(f"{question.answer:.12g}")
            page.keyboard.press("Enter")
            expect(form.locator(".response.right")).to_be_visible()
            if others:
                form.get_by_role("button", name="Another like this").press("Enter")
                expect(form.locator(".said")).to_be_empty()


def test_without_javascript_there_is_a_picture_and_no_dead_control(site, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto((site / PAGE).as_uri())
    name, explorer = next((n, e) for n, e in explorers(SAMPLE).items() if e.controls)
    figure = page.locator(f"#explorer-{name}")
    assert figure.locator("img").evaluate("image => image.naturalWidth") > 0
    expect(figure.locator("figcaption")).to_have_text(explorer.render().readout)
    expect(figure.locator("form")).to_be_hidden()
    expect(page.locator(".answer .stub").first).to_be_visible()
    expect(page.locator(":is(.answer, .score) button:visible")).to_have_count(0)
    page.close()


def test_search_puts_a_lesson_first_when_asked_for_it(site, visit):
    page = visit("search.html")
    for file in site.glob("lessons/*.html"):
        page.locator(".bd-search-container input").fill(f"Lesson {materials.heading(file.stem)[0]}")
        expect(page.locator("#passages a").first).to_have_attribute("href", f"lessons/{file.name}")


def test_search_leads_to_the_passage_and_quotes_it(visit):
    page = visit("search.html?q=performative", formulas=True)
    hits = page.locator("#passages li")
    marked = hits.locator("mark").all_inner_texts()
    assert marked and all(word.lower().startswith("performative") for word in marked)
    assert not hits.locator("a[href='performance.html']").count()

    box = page.locator(".bd-search-container input")
    box.fill("threshold")
    last = hits.locator("a[href^='lessons/'][href*='?find=']").last
    section = last.get_attribute("href").partition("#")[2]
    last.click()
    found = page.locator(f"[id='{section}'] mark.found" if section else "mark.found")
    expect(found).to_have_text(re.compile("threshold", re.I))
    expect(found).to_be_in_viewport()
    page.go_back()
    expect(box).to_have_value("threshold")
    expect(hits.first).to_contain_text(re.compile("threshold", re.I))


@pytest.mark.skipif(not AXE.exists(), reason=NOT_FETCHED)
@pytest.mark.parametrize(
    "address, width, colors",
    [(PAGE, 1280, "light"), (PAGE, 360, "dark"), ("index.html", 1280, "dark")],
)
def test_axe_finds_no_serious_fault(visit, address, width, colors):
    page = visit(address, width=width, formulas=True, color_scheme=colors)
    page.evaluate("window.MathJax?.startup?.promise")
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    settle(page)
    page.add_script_tag(path=AXE)
    assert page.evaluate(AXE_FAULTS) == []
