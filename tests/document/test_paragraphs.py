import textwrap

import pytest

from corefmap.core.document import Document

LONG = "Ada bought the old mill from Mr. Reed, and Bo mended its wheel for Ada in May. " * 3
PARAGRAPHS = [f"One: {LONG}".strip(), '"Good," said Bo.', f"Three, {LONG}".strip(), "The end"]


def first_words(text, **fields):
    return [text[start:].split()[0] for start in Document("test", text, **fields).paragraphs]


def wrapped(width):
    return [textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(PARAGRAPHS),
        "\n".join(PARAGRAPHS) + "\n",
        "\n \n\n".join(wrapped(72)) + "\n\n",
        "\n  ".join(wrapped(72)),
        "\n\n".join(PARAGRAPHS[:2]) + "\n" + "\n".join(PARAGRAPHS[2:]),
    ],
)
def test_every_usual_layout_gives_the_same_paragraphs(text, line_break):
    assert first_words(text.replace("\n", line_break)) == ["One:", '"Good,"', "Three,", "The"]


def test_one_long_line_does_not_break_up_wrapped_text():
    lines = textwrap.fill(LONG * 4, 72)
    assert first_words(f"{lines} https://example.org/{'a' * 130}\n{lines}") == ["Ada"]


def test_short_lines_of_dialogue_are_paragraphs():
    assert first_words('"Who?"\n"Ada," said Bo.\nShe waved.') == ['"Who?"', '"Ada,"', "She"]


def test_in_a_corpus_a_line_is_only_a_sentence():
    assert first_words("Ada came .\nBo left .\n\nCy slept .", format="conllu") == ["Ada", "Cy"]


def test_an_empty_text_has_one_paragraph():
    assert Document("test", "").paragraphs.tolist() == [0]
