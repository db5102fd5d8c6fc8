"""The reader's work in the browser's storage: two tabs, two sites, and erasing it."""

import json

from playwright.sync_api import expect

from tests.site.hosting import SAMPLE
from tests.site.working import FIRST, PAGE, RIGHT, enter, erase

STORED = "JSON.stringify(Object.entries(localStorage))"


def essay(page):
    return page.get_by_label("Your written answer")


def code(page):
    return page.locator(f"#answer-{FIRST} .editor")


def test_two_tabs_share_their_work_and_lose_it_together(reader):
    one, other, front = reader(), reader(), reader("")
    points = front.locator(f"[data-lesson='{SAMPLE}'] .progress-so-far")
    enter(one, FIRST, RIGHT)
    essay(other).fill("Mine alone.")
    expect(code(other)).to_contain_text("max(0")
    expect(essay(one)).to_have_value("Mine alone.")
    expect(one.locator(".words")).to_have_text("2")
    expect(points).to_contain_text("0 of")

    one.evaluate("work.keep('another-lesson/answer/f', 'Of another lesson.')")
    with other.expect_navigation(), front.expect_navigation():
        assert "every lesson" in erase(one)
    expect(points).to_have_count(0)
    for tab in (one, other):
        expect(essay(tab)).to_have_value("")
        expect(code(tab)).to_contain_text("NotImplementedError")

    other.locator(".cm-content").first.press("ControlOrMeta+z")
    essay(other).fill("The next reader's.")
    expect(essay(one)).to_have_value("The next reader's.")
    assert not [old for old in ("max(0", "Mine", "another") if old in one.evaluate(STORED)]


def test_an_erasure_reloads_a_tab_only_once(reader):
    """A second reload would abort the first."""
    count_reloads = """() => {
        let reloads = 0
        navigation.onnavigate = event => (reloads++, event.preventDefault())
        work.keep("erased", 1)
        dispatchEvent(new StorageEvent("storage"))
        return reloads
    }"""
    assert reader().evaluate(count_reloads) == 1


def test_a_tab_that_has_not_yet_heard_of_an_erasure_saves_nothing_back(reader):
    page = reader()
    page.evaluate("work.keep('erased', 1)")  # a tab gets no event for what it stores itself
    essay(page).fill("Too late.")
    assert "Too late" not in page.evaluate(STORED)


def test_two_sites_on_one_host_keep_separate_work(reader):
    spring, autumn = reader(), reader(f"autumn/{PAGE}")  # one is even inside the other
    essay(spring).fill("In spring.")
    enter(autumn, FIRST, RIGHT)
    essay(autumn).fill("In autumn.")
    spring.reload()
    expect(essay(spring)).to_have_value("In spring.")
    expect(code(spring)).to_contain_text("NotImplementedError")

    erase(spring)
    autumn.reload()
    expect(essay(spring)).to_have_value("")
    expect(essay(autumn)).to_have_value("In autumn.")
    expect(code(autumn)).to_contain_text("max(0")


def test_work_saved_by_release_0_2_opens_and_can_be_erased(reader):
    verdict = {"outcome": "correct", "points": 1, "html": "Correct", "sources": {FIRST: RIGHT}}
    saved = {f"answer/{FIRST}": RIGHT, "answer/written": "Old.", f"verdict/{FIRST}": verdict}
    page = reader()
    for key, value in saved.items():
        entry = [f"stratkit/{SAMPLE}/{key}", json.dumps(value)]
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", entry)
    page.reload()
    expect(code(page)).to_contain_text("max(0")
    expect(essay(page)).to_have_value("Old.")
    expect(page.locator(".state").first).to_have_text("needs a check")  # by today's rule

    essay(page).fill("New.")
    page.reload()
    expect(essay(page)).to_have_value("New.")
    erase(page)
    expect(essay(page)).to_have_value("")
    assert "Old." not in page.evaluate(STORED)


def test_a_browser_that_cannot_save_says_so(reader):
    page = reader()
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    enter(page, FIRST, RIGHT)
    expect(page.locator(f"#answer-{FIRST} .unsaved")).to_be_visible()
