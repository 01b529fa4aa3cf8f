"""What the file holds. `test_browser.py` has what a browser makes of it."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core import formats
from corefmap.core.document import Document
from corefmap.core.evaluation.diff import SIDES, diff_of
from corefmap.core.evaluation.scoring import compare
from corefmap.core.page.matrix_picture import matrix_of, matrix_of_diff
from corefmap.core.page.paragraphs import MentionElement, Paragraph, marked_up, paragraphs_of
from corefmap.core.page.writer import diff_page, excerpt
from tests.evaluation.bracketed import annotated, annotations
from tests.page.reading import MARKUP, full_of_markup, page_of, parsed

KEY = "[Ada]a met [[her]a brother]b . [It]_ rained , and [he]b waved at [the mill]c ."
RESPONSE = "[Ada]a met [[her]b brother]b . It rained , and [he]b waved at the [mill]c ."


def marks(root):
    return [(each.text, each.attributes.get("data-letter")) for each in root.all("mark")]


def diff_of_two(key, response, title="gold"):
    compared = compare(key, response)
    return diff_page([diff_of(compared)], [compared], SIDES, (title, title)).decode()


def cells(picture):
    return {
        (int(y), x): look
        for look, _, path in picture.paths
        for start, y, width in re.findall(r"M(\d+) (\d+)\.5h(\d+)", path)
        for x in range(int(start), int(start) + int(width))
    }


def test_convert_writes_the_text_the_entities_and_both_pictures(corefmap, tmp_path):
    formats.write([annotated(KEY)], source := tmp_path / "story.coref.jsonl")
    result = corefmap("convert", source, tmp_path / "story.html")
    assert (result.status, result.err) == (0, "")
    html = (tmp_path / "story.html").read_text("utf-8")
    [text] = (page := parsed(html)).all("article")
    assert text.text.strip() == annotated(KEY).document.text
    assert marks(text) == [("Ada", "A"), ("her brother", "B"), ("her", "A"), ("he", "B")]
    assert [[each.text for each in text.all(look)] for look in (".alone", ".idle")] == [
        ["the mill"],
        ["It"],
    ]
    assert [each.text for each in page.all(".entities")[0].all(".name")] == ["Ada", "her brother"]
    assert [each.all("h3")[0].text for each in page.all("figure")] == ["Matrix", "Map"]
    assert len(page.all(".links")) == 2
    assert str(tmp_path) not in html and not re.search(r"https?:|url\(|@import|src=", html)
    assert corefmap("stats", tmp_path).status == 0  # the folder passes over the page


def test_a_folder_is_one_page_with_contents_or_a_page_a_file(corefmap, tmp_path):
    for name, text in (("one", KEY), ("two", RESPONSE), ("three", "No mentions here .")):
        formats.write([annotated(text, name)], tmp_path / "texts" / f"{name}.conllu")
    assert corefmap("convert", tmp_path / "texts", tmp_path / "all.html").status == 0
    page = parsed((tmp_path / "all.html").read_text("utf-8"))
    assert [each.text for each in page.all("nav")[0].all("a")] == ["one", "three", "two"]
    ids = [each.attributes["id"] for each in page.all() if "id" in each.attributes]
    assert len(set(ids)) == len(ids)
    assert {each.attributes["href"][1:] for each in page.all("a")} <= set(ids)
    assert corefmap("convert", tmp_path / "texts", tmp_path / "pages", "--to", "html").status == 0
    assert {each.name for each in tmp_path.glob("pages/*")} == {
        "one.html",
        "two.html",
        "three.html",
    }


def test_diff_writes_both_sides_and_prints_the_counts(corefmap, tmp_path):
    key, response, out = tmp_path / "a/s.conllu", tmp_path / "b/s.conllu", tmp_path / "diff.html"
    formats.write([annotated(KEY)], key)
    formats.write([annotated(RESPONSE)], response)
    response.chmod(0o600)
    result = corefmap("diff", key, response, "--html", out)
    assert result.out == corefmap("diff", key, response, "--summary").out
    assert out.stat().st_mode & 0o77 == 0
    page = parsed(out.read_text("utf-8"))
    assert [each.text for each in page.all(".titles")[0].all("bdi")] == ["a/s.conllu", "b/s.conllu"]
    left, right = page.all(".part")[0].all("p")
    assert marks(left) == [("Ada", "A"), ("her brother", "B"), ("her", "A"), ("he", "B")]
    assert marks(right) == [("Ada", "A"), ("her brother", "B"), ("her", "B"), ("he", "B")]
    assert [each.text for each in left.all(".error") + right.all(".error")] == [
        *("her", "the mill"),
        *("her", "mill"),
    ]
    kinds = [each.attributes["data-kind"] for each in page.all(".errors")[0].all("li")]
    assert kinds == ["split", "merged", "span"]
    assert "already exists" in corefmap("diff", key, response, "--html", out).err
    assert "never changed" in corefmap("diff", key, response, "--html", response, "--force").err


@given(annotations(6), annotations(6))
def test_each_difference_leads_to_its_mention(key, response):
    if key.entities:
        page = parsed(diff_of_two(key, response))
        ids = {each.attributes.get("id") for each in page.all(".error")}
        links = [link for each in page.all(".errors") for link in each.all("a")]
        assert {link.attributes["href"][1:] for link in links} <= ids
        assert len(links) == len(diff_of(compare(key, response)).errors)


@pytest.mark.parametrize(
    "render", [page_of, excerpt, lambda each: diff_of_two(each, replace(each, entities=()), MARKUP)]
)
def test_users_text_stays_text(render):
    snapshot = full_of_markup()
    page = parsed(render(snapshot))
    assert not page.all("img") and len(page.all("script")) <= 1 and len(page.all("style")) == 1
    assert [name for each in page.all() for name in each.attributes if "onfocus" in name] == []
    assert MARKUP in page.all("mark")[0].text
    assert "alert" not in "".join(each.text for each in page.all("style") + page.all("script"))


def test_what_is_not_settled_or_comes_from_a_machine_says_so():
    unsettled = replace(annotated(KEY).as_machine_made(), machine_made=False)
    assert marks(parsed(page_of(unsettled)))[0] == ("Ada", "A?")
    assert "3 not settled" in page_of(unsettled)
    assert "machine-made" in page_of(annotated(KEY).as_machine_made())


def test_a_long_chain_is_named_after_its_usual_name():
    story = annotated("[a tall man]a came . " + "[he]a sat . " * 12 + "[Darcy]a left . " * 2)
    assert parsed(page_of(story)).all(".name")[0].text == "Darcy"


SPANS = st.lists(st.integers(0, 30), min_size=2, max_size=4, unique=True).map(sorted)


@given(st.lists(SPANS, max_size=12), st.sets(st.integers(1, 29), max_size=4))
def test_mentions_may_nest_cross_have_gaps_and_run_over_paragraphs(edges, cuts):
    text, cuts = "ab<cd>ef&gh ijklmnopqrstuvwxyz", sorted(cuts)
    mentions = [list(zip(each[::2], each[1::2], strict=False)) for each in edges]
    elements = [
        MentionElement(m, "b", f"class=m{n}", " first", " last") for n, m in enumerate(mentions)
    ]
    paragraphs = list(map(Paragraph, [0, *cuts], [*cuts, len(text)]))
    page = parsed("".join(f"<p>{html}</p>" for html in marked_up(text, paragraphs, elements)))
    assert [each.text for each in page.all("p")] == [text[p.start : p.end] for p in paragraphs]
    for number, spans in enumerate(mentions):
        pieces = page.all(f".m{number}")
        assert "".join(each.text for each in pieces) == "".join(text[a:b] for a, b in spans)
        assert [each for each in pieces if "first" in each.attributes] == pieces[:1]
        assert [each for each in pieces if "last" in each.attributes] == pieces[-1:]


def test_a_thousand_crossing_mentions_do_not_make_a_million_elements():
    text = "x" * 2000
    elements = [MentionElement([(n, n + 1000)], "b", "", "", " last") for n in range(1000)]
    [html] = marked_up(text, [Paragraph(0, len(text))], elements)
    assert parsed(html).text == text
    assert html.count(" last") == 1000 and html.count("<b") < 2000


def test_paragraphs_begin_with_a_new_speaker_and_are_never_long():
    document = replace(annotated("Hi . Hello . Well . Bye .").document, speakers="ABBA")
    shown = [
        (each.speaker, document.text[each.start : each.end]) for each in paragraphs_of(document)
    ]
    assert shown == [("A", "Hi . "), ("B", "Hello . Well . "), ("A", "Bye .")]
    for text in ("word " * 3000, "字" * 9000):
        pieces = [text[each.start : each.end] for each in paragraphs_of(Document("", text))]
        assert "".join(pieces) == text and max(map(len, pieces)) < 2600


@given(st.lists(st.tuples(st.integers(-1, 2), st.integers(-1, 2)), min_size=2, max_size=12))
def test_a_cell_of_the_matrix_is_a_link(numbers):
    key, response = np.array(numbers, np.int32).T
    ours, theirs = (
        {(a, b) for a, b in combinations(range(len(side)), 2) if side[a] == side[b] >= 0}
        for side in (key, response)
    )
    expected = dict.fromkeys(ours, "missed") | dict.fromkeys(theirs, "wrong")
    assert cells(matrix_of_diff(key, response)) == expected | dict.fromkeys(ours & theirs, "agreed")


def test_a_large_matrix_shows_blocks_in_the_colour_of_their_chain():
    found = cells(matrix_of(np.repeat([0, 1], 4800).astype(np.int32), [7, 3]))
    assert (found[0, 47], found[48, 95], found.get((0, 48))) == ("c7", "c3", None)


def test_a_notebook_gets_the_start_of_a_long_text_and_no_script():
    page = parsed(excerpt(annotated("[Ada]a lost [her]a key . " * 4000)))
    assert 500 < len(page.all("mark")) < 1500 and not page.all("script")
    assert "8,000 mentions · 1 entity · This is the first 16% of the text" in page.text


@pytest.mark.parametrize("text", ["", " \n", "No mentions .", "[One]a .", "[a\x00\ud800]a [b]a"])
def test_little_or_odd_text_gives_a_page(text):
    for render in (page_of, excerpt):
        shown = parsed(render(annotated(text))).all(".text")[0].text
        assert shown.split() == re.sub("[\x00\ud800]", "�", annotated(text).document.text).split()
