"""Explorers and questions in real JupyterLab."""

import base64
import re

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from stratkit import materials
from stratkit.checker.question import version, versions
from stratkit.explore.lesson_01 import lenders_desk
from stratkit.no_kernel import HOW_TO_REVIVE, WIDGET_CLASS
from tests.checker.samples import halving
from tests.explore.sample import scores
from tests.jupyterlab import PATIENCE, jupyterlab, needs_chromium

pytestmark = needs_chromium
expect.set_options(timeout=1000 * PATIENCE / 4)

# Slow enough that a burst of moves outruns it, and broken at its last position.
SLOW = """\
import time
from stratkit.explore import Explorer, Slider
drawn = []
def draw(ax, n):
    drawn.append(n)
    time.sleep(0.05)
    return f"<b>$n$</b> is {n}, frame {len(drawn)}, inverse {1 / (50 - n)}"
Explorer(alt='A "plain" <figure>', controls=[Slider("n", "n", 0, 50, 1, 0)],
         stage=lambda figure: figure.subplots(), draw=draw, size=(3, 1)).show()"""
BURST = """(handle, moves) => {
    const press = () => handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}))
    for (let i = 0; i < moves; i++) setTimeout(press, i)
}"""
EXECUTE = """code => {
    jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code})
}"""
OUTCOME = """async code => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel
    return (await kernel.requestExecute({code}).done).content.status
}"""
AWAIT_NEXT_STEP = """\
import asyncio
async with asyncio.timeout(30):
    while drawn != [0, 1, 2]: await asyncio.sleep(0.01)"""
BUSY_UNTIL_TOLD = "import os\nwhile not os.path.exists('go on'): time.sleep(0.01)"
DEAF_LOOP = "while True:\n    try: time.sleep(1)\n    except: pass"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab"), height=2600) as lab:
        show = "from tests.explore.sample import scores\nscores.show()"
        ask = "from stratkit.checker.asking import ask\nfrom tests.checker.samples import *\n"
        lab.new(
            "figures.ipynb", show, "scores.show()", SLOW, ask + "ask(direction)", "ask(halving)"
        )
        yield lab


@pytest.fixture
def lab(server):
    server.run_all()
    return server


def handle(output):
    return output.locator(".noUi-handle").first


def expect_frame(output, **values):
    frame = scores.render(**values)
    expect(output.locator(".stratkit-frame p:visible")).to_have_text(frame.readout)
    image = output.locator("img:visible")
    expect(image).to_have_attribute("alt", scores.alt)
    source = "data:image/jpeg;base64," + base64.b64encode(frame.image).decode()
    expect(image).to_have_attribute("src", source)


def test_controls_change_their_own_picture_only(lab):
    expect_frame(lab.output(0))
    handle(lab.output(0)).press("ArrowRight")
    lab.output(0).get_by_role("button", name="Rejected applicants").click()
    expect_frame(lab.output(0), theta=0.6, shade="Rejected applicants")
    handle(lab.output(1)).press("ArrowLeft")
    expect_frame(lab.output(1), theta=0.4)
    expect_frame(lab.output(0), theta=0.6, shade="Rejected applicants")
    assert lab.page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count() == 0


def test_the_number_beside_a_slider_cannot_be_typed_over(lab):
    number = lab.output(0).locator(".widget-readout").first
    before = number.inner_text()
    number.click(force=True)
    lab.page.keyboard.insert_text("7")
    assert number.inner_text() == before


def test_a_drag_ends_on_its_last_position(lab):
    handle(lab.output(0)).hover()
    lab.page.mouse.down()
    lab.page.mouse.move(1200, 300, steps=30)
    lab.page.mouse.up()
    expect_frame(lab.output(0), theta=5)


def test_a_burst_skips_frames_and_a_failure_shows(lab):
    output = lab.output(2)
    handle(output).evaluate(BURST, 49)
    expect(output).to_contain_text("<b>$n$</b> is 49,")
    assert int(output.inner_text().split("frame ")[1].split(",")[0]) < 25
    handle(output).press("ArrowRight")
    expect(output).to_contain_text("ZeroDivisionError")
    handle(output).press("ArrowLeft")
    expect(output.locator("img")).to_have_attribute("alt", 'A "plain" <figure>')


def test_the_next_step_is_drawn_before_it_is_taken(lab):
    output = lab.output(2)
    handle(output).press("ArrowRight")
    expect(output).to_contain_text("is 1, frame 2,")
    assert lab.page.evaluate(OUTCOME, AWAIT_NEXT_STEP) == "ok"
    expect(output).to_contain_text("is 1, frame 2,")
    handle(output).press("ArrowRight")
    expect(output).to_contain_text("is 2, frame 3,")


def test_a_narrow_window_cuts_nothing(lab):
    expect_frame(lab.output(0))
    lab.page.set_viewport_size({"width": 480, "height": 2600})
    lab.page.wait_for_function("document.querySelector('.stratkit-frame img').width < 400")
    image = lab.output(0).locator("img").bounding_box()
    overflowing = lab.output(0).evaluate(
        """output => [...output.querySelectorAll(".widget-html-content, .widget-readout, button")]
            .filter(node => node.scrollWidth > node.clientWidth).length"""
    )
    lab.page.set_viewport_size({"width": 1280, "height": 2600})
    assert image["width"] / image["height"] == pytest.approx(8 / 3.6, rel=0.02)
    assert overflowing == 0


def test_the_last_picture_is_saved_and_the_controls_survive_reopening(lab):
    handle(lab.output(0)).press("ArrowRight")
    expect_frame(lab.output(0), theta=0.6)
    lab.command("docmanager:save")
    html, _ = HTMLExporter().from_notebook_node(nbformat.read(lab.folder / "figures.ipynb", 4))
    assert base64.b64encode(scores.render(theta=0.6).image).decode() in html
    assert f'alt="{scores.alt}"' in html

    lab.command("application:close")
    lab.open("figures.ipynb")
    handle(lab.output(0)).press("ArrowRight")
    expect_frame(lab.output(0), theta=0.7)

    lab.page.reload()
    lab.page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
    lab.open("figures.ipynb")
    handle(lab.output(0)).press("ArrowRight")
    expect_frame(lab.output(0), theta=0.8)


def test_a_screen_reader_hears_a_sliders_name_and_value(lab):
    slider = lab.output(0).get_by_role("slider", name=scores.controls[0].label)
    slider.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuetext", "0.6")


def test_a_question_is_answered_by_keyboard_and_reveals_nothing_before(lab):
    choice, number = lab.output(3), lab.output(4)
    expect(choice).to_contain_text("costs $5 or $10")
    choice.get_by_role("button", name="Commit").press("Enter")
    expect(choice).to_contain_text("Choose an answer first")
    assert "Because" not in choice.inner_html()
    falls = choice.get_by_role("radio", name="It falls")
    falls.press("ArrowDown")
    expect(choice.get_by_role("radio", checked=True)).to_be_focused()
    expect(falls).not_to_be_checked()
    lab.page.keyboard.press("ArrowUp")
    lab.page.keyboard.press("Enter")
    expect(choice).to_contain_text(re.compile("Not quite.*<b>not</b>.*It rises.*Because", re.S))

    number.get_by_role("textbox").fill(f"{2 * version(halving, '0').answer:g}/2")
    number.get_by_role("textbox").press("Enter")
    expect(number).to_contain_text("Right.")
    number.get_by_role("button", name="Another like this").press("Enter")
    expect(number).to_contain_text(versions(halving, 2)[1].prompt)


def test_a_number_committed_while_the_kernel_is_busy_is_judged_whole(lab):
    number, answer = lab.output(4), version(halving, "0").answer
    field = number.get_by_role("textbox")
    field.wait_for()
    lab.page.evaluate(EXECUTE, BUSY_UNTIL_TOLD)
    field.press_sequentially(f"+{answer:g}")  # as with .04, its first key is no number
    number.get_by_role("button", name="Commit").click()
    (lab.folder / "go on").touch()
    expect(number).to_contain_text("Right.")


def advice(output):
    """The line that the style sheet puts before a widget."""
    widget = output.locator(f".{WIDGET_CLASS}, .jp-OutputArea-output.jupyter-widgets")
    return widget.evaluate("node => getComputedStyle(node, '::before').content")


def test_a_restart_ends_a_deaf_loop_and_the_controls_say_what_to_do(lab):
    lab.output(4).get_by_role("textbox").wait_for()
    assert HOW_TO_REVIVE not in advice(lab.output(0))
    lab.page.evaluate(EXECUTE, DEAF_LOOP)
    lab.choose("Kernel", "Restart Kernel…", confirm="Restart")
    expect(handle(lab.output(0))).to_be_hidden()
    expect(lab.output(3).get_by_role("button")).to_be_hidden()
    assert HOW_TO_REVIVE in advice(lab.output(0)) and HOW_TO_REVIVE in advice(lab.output(3))
    expect_frame(lab.output(0))
    lab.wait_for_kernel("figures.ipynb")  # the loop has ended


def reopen_on_another_day(lab, path):
    lab.command("docmanager:save")
    lab.command("application:close")
    lab.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    lab.open(path)


def test_on_another_day_the_advice_brings_the_controls_back(lab):
    expect_frame(lab.output(0))
    reopen_on_another_day(lab, "figures.ipynb")
    for output in (lab.output(1), lab.output(3)):
        error = output.get_by_text("model not found")
        error.wait_for(state="attached")
        expect(error).to_be_hidden()
        assert HOW_TO_REVIVE in advice(output)
    expect_frame(lab.output(1))
    expect(lab.output(3).get_by_text("costs $5 or $10")).to_be_visible()

    lab.output(1).locator("img").click()  # this cell needs the import in the one above
    lab.choose(*re.search(r"(\w+) ▸ (.+)\.", HOW_TO_REVIVE).groups(), confirm="Restart")
    handle(lab.output(1)).press("ArrowRight")
    expect_frame(lab.output(1), theta=0.6)


def test_on_another_day_a_lessons_figure_needs_only_its_own_cell(server):
    lesson = nbformat.read(materials.notebook(materials.LESSONS, "01-gaming"), 4)
    (source,) = [cell.source for cell in lesson.cells if "lenders_desk.show()" in cell.source]
    server.command("docmanager:save")
    server.command("application:close")
    server.new("one figure.ipynb", source)
    server.run_all()
    handle(server.output(0)).wait_for()
    reopen_on_another_day(server, "one figure.ipynb")
    server.output(0).locator("img").click()
    server.command("notebook:run-cell")
    handle(server.output(0)).press("ArrowRight")
    moved = lenders_desk.render(theta=lenders_desk.controls[0].default + 1)
    expect(server.output(0)).to_contain_text(moved.readout)
    assert server.output(0).locator("img").evaluate("i => i.decode().then(() => i.naturalWidth)")
    reopen_on_another_day(server, "figures.ipynb")
