"""A file's content says its format, whatever the file is called."""

import pytest

from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from tests.formats.samples import (
    CONLL,
    CONLLU,
    JSONLINES,
    STORY_CHAINS,
    WEBANNO,
    chains,
    load,
    save,
)

PROSE = "Bo rowed across the lake, and then he slept.\n"
UNREAD = [
    ("MMAX2", '<?xml version="1.0"?>\n<markables></markables>'),
    ("brat", "T1\tPerson 0 2\tBo\n"),
    ("treebank", "(TOP (S (NP (NNP Bo)) (VP (VBD rowed))))"),
    ("BIO", "Bo B-PER\nrowed O\nto O\nLund B-LOC\n. O\n"),
    ("journal", '{"is":"corefmap journal","version":1}\n'),
    ("wiki", "Bo rowed to [[Lund|the town]].<ref>Al, 1901</ref>"),
    ("XML", 'Then <m id="1">Bo</m> rowed, and <m id="1">he</m> slept.'),
    ("XML", '<?xml version="1.0"?><story>Bo rowed.</story>'),
    ("RTF", r"{\rtf1\ansi Bo rowed.}"),
    ("LaTeX", "\\documentclass{article}\nBo rowed."),
    ("table", "1\t4\tBo rowed.\n2\t5\tAl swam.\n3\t1\tCy sank.\n"),
    ("JSON list", '["Bo rowed.", "Al swam."]'),
]


@pytest.mark.parametrize(("name", "content"), UNREAD, ids=[name for name, _ in UNREAD])
def test_markup_is_refused_by_name_and_read_only_on_request(tmp_path, name, content):
    for file, encoding in (("a.txt", "utf-8-sig"), ("a.dat", "utf-16")):
        path = save(tmp_path, {file: content.replace("\n", "\r\n")}, encoding)
        with pytest.raises(CorefmapError, match=f"this is .*{name}"):
            formats.read(path)
    assert formats.read(path, "text")[0].document.text == content.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("file", "content", "name"),
    [
        ("a.tex", "\\section{Bo} He rowed.", "LaTeX"),
        ("a.json", "[[[0, 0], [4, 4]]]", "JSON list"),
    ],
)
def test_less_markup_is_enough_where_the_extension_agrees(tmp_path, file, content, name):
    with pytest.raises(CorefmapError, match=f"this is .*{name}"):
        load(tmp_path, {file: content})


@pytest.mark.parametrize(
    "text",
    [
        "# Chapter 1\n\nBo rowed. *He* was _very_ tired.\n\n* * *\n",
        "# Begin documentation here\nBo rowed.\n",
        "<Ana> I rowed.\n<Bo> I swam.\n<Ana> Good.\n",
        "Ana:\tI rowed.\nBo:\tI swam.\nAna:\tGood.\n",
        "[10:02] Ana: I rowed --> far.\n",
        "Write <b>this</b> for bold, and <i>this</i> for italics. A page starts with <html>.",
        "If a < b and c > d, the set {a, b} is small. Write to <bo@example.org>.",
        "{Applause} Thank you. {She waves.}",
        '["Hello," he said.] Nobody answered [sic](!).',
        "I found it at Project Gutenberg. See [the site](https://example.org).",
        "Text, body, content\nThree words.\n",
        "Text\n\nBo rowed.\n",
        "1 I could not stop -\n2 He stopped for me -\n3 We drove -\n4 And on -\n",
        "1\tIn the beginning Bo rowed.\n2\tThen he slept.\n3\tThen he woke.\n",
        "\tBo rowed.\n\tHe slept.\n\tHe woke.\n",
        "(S)he rowed (1).\n",
        PROSE * 400 + "It has <i>a</i> few <i>stray</i> tags, <i>as</i> <i>here</i>.",
        f"1 The Lake (1)\n2 The Mill (4)\n3 Lund (9)\n4 Home (12)\n\n{PROSE}",
    ],
    ids=lambda text: text[:20],
)
def test_prose_is_prose_though_it_holds_some_of_the_signs(tmp_path, text):
    assert load(tmp_path, {"a.txt": text}).document.text == text


@pytest.mark.parametrize("file", ["a.md", "a.html", "notes"])
def test_plain_prose_is_read_under_any_other_name(tmp_path, file):
    assert load(tmp_path, {file: PROSE}).document.text == PROSE


HEADERLESS = CONLL.split("\n", 1)[1].replace("#end document", "")


@pytest.mark.parametrize(
    "content",
    [CONLL, HEADERLESS, HEADERLESS.replace("\t", " "), CONLLU, JSONLINES, WEBANNO],
    ids=["conll", "headerless", "spaces", "conllu", "jsonlines", "webanno"],
)
@pytest.mark.parametrize("file", ["a.txt", "a.csv", "a.tsv", "a.conllu"])
def test_an_annotated_file_is_read_whatever_it_is_called(tmp_path, content, file):
    assert chains(load(tmp_path, {file: content})) == STORY_CHAINS


def test_markup_among_the_words_of_an_annotated_file_is_only_words(tmp_path):
    content = CONLLU.replace("# speaker = Bo", '# note = <COREF ID="1">a</COREF>')
    assert chains(load(tmp_path, {"a.conllu": content})) == STORY_CHAINS
