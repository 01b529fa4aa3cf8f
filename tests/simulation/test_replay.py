"""The simulated annotator's keys, pressed in the real app, must reach the gold annotation."""

from dataclasses import replace

import pytest
from msgspec import structs

from corefmap.core import formats
from corefmap.core.document import Tokens
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import SessionOptions
from corefmap.core.simulation.strategies import Simulation
from tests.evaluation.bracketed import annotated, chains
from tests.tui.driving import opened

# Some of it goes against the model's conventions, so that every kind of repair is needed.
STORY = (
    "[Ada Lind]a bought [the old mill]b from [Tom Reed]c in 1921. [It]_ rained. "
    "Nothing [grew]d. [Her]a brother rebuilt the [wheel]e, and [the [Paris]f-based bank]g lent "
    "[him]c [money for [a boat]h]i. [A parcel]j came for Mia. "
    "[Tom Reed and [his]c wife]k met [a judge]l, [a baker]m, [two sailors]n, [a nurse]o, "
    "[a priest]p and [the mayor]q at [the harbour]r. [They]k showed [the mayor]q [a map]s, "
    "[a letter]t, [a key]u, [a lamp]v and [the coin]w. [Snow]d fell on [the ruin]a. "
    "Then [all was still]x."
)


def story():
    gold = annotated(STORY)
    start = gold.document.text.index("for Mia")
    mentions = [
        structs.replace(each, spans=(*each.spans, (start, start + len("for Mia"))))
        if gold.document.wording(each) == "A parcel"
        else each
        for each in gold.mentions
    ]
    return replace(gold, mentions=mentions, document=replace(gold.document, tokens=Tokens.of()))


async def replayed(gold, folder, scheme="gum"):
    """The simulated annotator's effort, once its keys have led to the gold in the app."""
    settings = ResolverSettings(lang="en", scheme=scheme)
    simulation = Simulation(SessionOptions(resolver=settings), detect=True, reparse=True, raw=True)
    simulation.play(gold)
    [(_, effort)] = simulation.documents
    (source := folder / "story.txt").write_text(gold.document.text)
    async with opened(source, (120, 40), resolver=settings) as person:
        for key in effort.pressed:
            prompt = person.screen.state.prompt
            if prompt and key.isalpha() and len(key) == 1 and "letter" not in prompt.question:
                assert key in "".join(person.styled("label")), "the label is not on the screen"
            while person.screen.look_ahead():  # what the app does while a person reads
                pass
            await person.press(key)
            assert not person.styled("error")
        reached = person.session.snapshot()
    assert len(effort.pressed) == effort.keys.total()
    assert chains(reached) == chains(gold) and all(each.settled for each in reached.entities)
    assert len(reached.non_referring) == len(gold.non_referring)
    return effort


async def test_the_counted_keys_lead_from_raw_text_to_the_gold_annotation(tmp_path):
    effort = await replayed(story(), tmp_path)
    assert {"delete", "runner-up", "word labels", "selection", "to label"} <= effort.keys.keys()


@pytest.mark.parametrize(
    ("name", "scheme"),
    [
        ("gum/dev/GUM_news_iodine.conllu", "gum"),
        ("litbank/dev/2814_dubliners_brat.conll", "litbank"),
    ],
)
async def test_they_do_so_in_a_corpus_document(data, tmp_path, name, scheme):
    [gold] = formats.read(data / "coref" / "en" / name)
    await replayed(gold, tmp_path, scheme)


async def test_an_i_that_follows_the_wrong_speaker_is_mended(tmp_path):
    gold = annotated('[Tom]t met [Ada]a. [Tom]t smiled. "[I]t am late," [the baker]b said.')
    gold = replace(gold, document=replace(gold.document, tokens=Tokens.of()))
    assert "x" in (await replayed(gold, tmp_path)).pressed
