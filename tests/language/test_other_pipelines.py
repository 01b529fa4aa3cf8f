"""Suggestions from trees that no bundled pipeline made."""

from importlib.util import find_spec

import pytest

from corefmap.core import formats
from corefmap.core.document import Document
from tests.language.builders import analyser
from tests.language.treebank import conllu
from tests.tui.driving import chains_of, opened

SHE, HE = "Gender=Fem|Number=Sing", "Gender=Masc|Number=Sing"
PRONOUN = "Person=3|PronType=Prs"
CZECH = conllu(
    f"Božena/PROPN/2/nsubj/{SHE} koupila/VERB/0/root starý/ADJ/4/amod mlýn/NOUN/2/obj/{HE}"
    " ./PUNCT/2/punct",
    f"Mlýn/NOUN/2/nsubj/{HE} živil/VERB/0/root ji/PRON/2/obj/{SHE}|{PRONOUN} dlouho/ADV/2/advmod"
    " ./PUNCT/2/punct",
    f"Potom/ADV/4/advmod ho/PRON/4/obj/{HE}|{PRONOUN} Božena/PROPN/4/nsubj/{SHE}"
    " prodala/VERB/0/root ./PUNCT/4/punct",
)


@pytest.fixture
def czech(tmp_path):
    (tmp_path / "mlyn.conllu").write_text(CZECH, encoding="utf-8")
    return tmp_path / "mlyn.conllu"


def test_a_treebank_in_any_language_is_resolved_from_its_own_trees(corefmap, czech):
    out = czech.with_name("out.conllu")
    assert corefmap("resolve", czech, out, "--resolver", "sieve").status == 0
    found = chains_of(formats.read(out)[0])
    assert ["Božena", "ji", "Božena"] in found
    assert found[-1][-2:] == ["Mlýn", "ho"]


async def test_a_treebank_in_any_language_gets_suggestions_and_a_map(czech):
    async with opened(czech) as person:
        assert person.mentions == ["Božena", "starý mlýn", "Mlýn", "ji", "ho", "Božena"]
        await person.press("G enter")
        assert person.chains == [["Božena", "Božena"]]
        await person.press("s")
        assert "same name · 1 same" in person.display
        assert "· cs ·" in person.display


@pytest.mark.parametrize(
    ("lang", "name", "text", "phrases"),
    [
        (
            "en",
            "en_core_web_sm",
            "The owner of the mill lives in a small house.",
            ["The owner of the mill", "the mill", "a small house"],
        ),
        (
            "de",
            "de_core_news_sm",
            "Der Besitzer der Mühle hat in einem kleinen Haus gewohnt.",
            ["Der Besitzer der Mühle", "der Mühle", "einem kleinen Haus"],
        ),
    ],
)
def test_spacys_own_models_give_the_same_mentions(lang, name, text, phrases):
    if not find_spec(name):
        pytest.skip(f"{name} is not installed")
    document, mentions = analyser(lang, name).analyse(Document("mill", text))
    assert [document.wording(mention) for mention in mentions] == phrases
    assert document.trees.deps[-2:] == (["obl", "punct"] if lang == "en" else ["root", "punct"])
