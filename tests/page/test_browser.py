"""The page in Chromium. It needs that program, and `pip install -e ".[browser]"`."""

import pytest

from corefmap.core.evaluation.diff import SIDES, diff_of
from corefmap.core.evaluation.scoring import compare
from corefmap.core.page.writer import diff_page, excerpt
from tests.evaluation.bracketed import annotated
from tests.page.browser import PROGRAM, chromium
from tests.page.reading import MARKUP, full_of_markup, page_of

pytest.importorskip("playwright")
pytestmark = pytest.mark.skipif(PROGRAM is None, reason="Chromium is not installed")

KEY = "[Ada]a met [[her]a brother]b . [He]b waved at [the mill]c , and [she]a left ."
RESPONSE = "[Ada]a met [[her]a brother]b . [He]b waved at the [mill]c , and [she]b left ."


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page as a file. It must raise no error, open no dialog and load nothing else."""
    pages, trouble, path = [], [], tmp_path / "page.html"

    def opened(html, **options):
        path.write_text(html, "utf-8")
        pages.append(page := browser.new_page(viewport={"width": 1400, "height": 800}, **options))
        for event in ("pageerror", "console", "dialog"):
            page.on(event, trouble.append)
        page.on("request", lambda each: each.url == path.as_uri() or trouble.append(each))
        page.goto(path.as_uri())
        return page

    yield opened
    for page in pages:
        page.close()
    assert trouble == []


def lit(page):
    return page.locator(".text .lit").all_text_contents()


def focused(page):
    """The words that have the focus, if they are in view."""
    return page.evaluate("""async () => {
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        const { top, bottom } = document.activeElement.getBoundingClientRect();
        return top > 0 && bottom < innerHeight && document.activeElement.textContent;
    }""")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def grounds(page):
    script = "(marks) => marks.map((each) => getComputedStyle(each).backgroundColor)"
    return page.locator("mark").evaluate_all(script)


def changed(page, before):
    pairs = zip(page.locator("mark").all_text_contents(), before, grounds(page), strict=True)
    return [words for words, old, new in pairs if old != new]


def test_pointing_lights_a_chain_everywhere_and_a_click_keeps_it(show):
    page = show(page_of(annotated(KEY)))
    before = grounds(page)
    page.hover("mark >> text=she")
    assert changed(page, before) == ["Ada", "her", "she"]
    assert page.inner_text(".entities .lit .name") == "Ada"
    assert page.locator(".overlay").last.get_attribute("d") == "M2 0.5h1M4 0.5h1M4 2.5h1"
    assert page.locator(".map .lit").count() == 2
    assert "3 of 3" in page.inner_text("#status")
    page.hover("h1")
    assert changed(page, before) == []
    page.click(".entities >> text=her brother")
    page.hover("h1")
    assert lit(page) == ["her brother", "He"]
    page.click("#status >> text=next")
    assert focused(page) == "He"


def test_keys_alone_reach_each_chain_and_mention(show):
    page = show(page_of(annotated(KEY)))
    press(page, "Tab", "Tab", "Tab")
    assert lit(page) == ["Ada", "her", "she"]
    press(page, "Enter", "p")
    assert focused(page) == "she"
    press(page, "j", "n")
    assert (lit(page), focused(page)) == (["her brother", "He"], "He")
    press(page, "Escape")
    assert lit(page) == []
    press(page, "/", *"mill")
    assert page.locator(".lists li:visible").all_inner_texts() == ["the mill"]
    press(page, "Enter")
    assert focused(page) == "the mill"


def test_the_pictures_lead_to_the_text(show):
    page = show(page_of(annotated(KEY)))
    page.locator("[data-dot]", has_text="“she” → “her”").click()
    assert lit(page) == ["she"]
    press(page, "n")
    assert (lit(page), focused(page)) == (["she"], "she")
    cells = page.locator(".matrix .ground").bounding_box()
    page.mouse.click(cells["x"] + cells["width"] * 2.5 / 4, cells["y"] + cells["height"] * 1.5 / 4)
    assert focused(page) == "He"


def test_a_difference_lights_its_chain_on_each_side(show):
    compared = compare(annotated(KEY), annotated(RESPONSE))
    page = show(diff_page([diff_of(compared)], [compared], SIDES, ("gold", "system")).decode())
    press(page, "j")
    assert (lit(page), focused(page)) == (["the mill", "mill"], "mill")
    page.click("[data-filter=merged]")
    assert page.locator(".errors li:visible").count() == 1
    press(page, "j")
    assert lit(page) == ["Ada", "her", "she", "her brother", "He", "she"]
    assert "only the response links “she” to “He”" in page.inner_text("#status")


def test_markup_in_a_document_is_shown_and_never_run(show):
    page = show(page_of(snapshot := full_of_markup()))
    assert page.inner_text("h1") == MARKUP and page.title().startswith(MARKUP)
    assert page.inner_text(".text").split() == snapshot.document.text.split()
    press(page, "j")
    assert (
        page.inner_text("#status").count(MARKUP) == 6
    )  # letter, name, type, attribute twice, note
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("render", [page_of, lambda each: f"<meta charset=utf-8>{excerpt(each)}"])
def test_it_can_be_read_with_no_script_and_a_notebook_still_lights_chains(show, render):
    page = show(render(annotated(KEY)), java_script_enabled=render is not page_of)
    assert page.inner_text(".text").strip() == annotated(KEY).document.text
    assert not page.is_visible("#status")
    if render is not page_of:
        before = grounds(page)
        page.hover("mark >> text=she")
        assert changed(page, before) == ["Ada", "her", "she"]


def test_keys_reach_the_end_of_a_novel_and_the_next_document(show):
    novel = annotated("[Ada]a met [Bo]b by the old mill on the river . " * 9000 + "[She]a slept .")
    page = show(page_of(novel, annotated(KEY, "short")), color_scheme="dark")
    press(page, "j", "p")
    assert focused(page) == "She"
    assert "9,001 of 9,001" in page.inner_text("#status")
    page.click("#d1 >> text=all documents")
    page.click("nav >> text=short")
    press(page, "j", "j")
    assert (lit(page), focused(page)) == (["her brother", "He"], "her brother")
