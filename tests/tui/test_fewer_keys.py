"""The keys that accept part of a sentence, mend spans, and pick without the list."""

from dataclasses import replace

import numpy as np
import pytest

from corefmap.core.annotation import Annotation
from corefmap.core.document import Trees
from corefmap.core.resolvers.interface import Suggestion
from corefmap.core.session import Session, SessionOptions, model_scores
from corefmap.core.session.entities import nearest
from corefmap.tui.screens.document import DocumentScreen
from tests.tui.driving import showing
from tests.tui.texts import snapshot


class SameWords:
    """Is sure of equal words and of new ones. For a pronoun it doubtfully takes the last entity."""

    def prepare(self, table):
        self.words = [table.document.wording(mention).lower() for mention in table.mentions]
        return self

    def rank(self, row, chains, barred=()):
        earlier, own = nearest(chains[:row], row), self.words[row]
        if own in ("she", "they", "this"):
            first, confidence = earlier[0], 0.5
        else:
            first, confidence = next((r for r in earlier if self.words[r] == own), None), 0.9
        others = [Suggestion(each, 0.001, "") for each in (None, *earlier) if each != first]
        return [Suggestion(first, confidence, ""), *others]

    def link_confidence(self, earlier, later):
        return np.zeros(len(earlier), np.float32)


def reading(marked, keys="", size=(100, 36), trees=""):
    """`trees` gives each token as "TAG/relation/distance to its head"."""
    start = snapshot(marked)
    rows = [each.split("/") for each in trees.split()]
    pos, deps, heads = ([row[n] for row in rows] for n in range(3))
    blank = [""] * len(rows)
    document = replace(
        start.document, trees=Trees(blank, pos, blank, blank, [*map(int, heads)], deps)
    )
    options = SessionOptions(resolver=replace(SessionOptions().resolver, name="nearest"))
    session = Session(document, Annotation.imported(start), options, resolver=SameWords())
    return showing(DocumentScreen.of(session), size, keys=keys)


@pytest.fixture
def spans(monkeypatch):
    """The span head's confidence in some words. It has none in any others."""
    known = {}

    def confidences(session, tokens):
        words = [session.document.words[token] for token in tokens]
        places = range(len(words))
        return np.array(
            [[known.get(" ".join(words[a : b + 1]), 0) for b in places] for a in places]
        )

    monkeypatch.setattr(model_scores, "span_confidences", confidences)
    return known


def choices(person):
    return [line.split("││")[-1].strip(" │") for line in person.lines[2:17] if "││" in line]


LONG = "[Ada] met [Bo] and [Cy] , then [she] saw [Di] and [Ed] . [Rain] fell ."


async def test_a_full_stop_accepts_up_to_the_next_doubt_and_then_the_rest():
    async with reading(LONG, ".") as person:
        assert person.current == "she" and "3 of 7 mentions" in person.lines[0]
        await person.press(".")
        assert person.current == "Rain" and person.chains == [["Cy", "she"]]


async def test_a_label_accepts_the_guesses_before_it_in_one_step():
    async with reading(LONG, "y") as person:
        assert "fDi" in person.display
        await person.press("f")
        assert person.current == "Di" and "4 of 7 mentions" in person.lines[0]
        await person.press("u y escape y z")
        assert "0 of 7 mentions" in person.lines[0] and "no guess has the label z" in person.display


@pytest.mark.parametrize("keys", ["space", ".", "y d"])
async def test_no_key_accepts_a_guess_that_is_off_the_page(keys):
    text = "[Ada] met [Bo] " + "very " * 200 + "near [town] and [sea] ."
    async with reading(text, keys, (80, 24)) as person:
        assert person.current == "town" and "2 of 4 mentions" in person.lines[0]


async def test_an_apostrophe_and_a_letter_pick_an_entity():
    async with reading("[Ada]1 met [Bo]2 . [Ada]1 saw [Bo]2 . [She] left .", "' x") as person:
        assert "no entity has the letter X" in person.lines[-1]
        await person.press("' a")
        assert person.chains[0] == ["Ada", "Ada", "She"]


async def test_a_comma_steps_through_the_other_spans_and_comes_back(spans):
    spans.update({"old mill": 0.5, "the old mill": 0.4, "mill": 0.1, "Ada": 0.9})
    async with reading("Ada sold the [old mill] .") as person:
        assert choices(person)[0].startswith("↵    new entity") and "?" in person.lines[2]
        assert any(line.startswith(", the old mill") for line in choices(person))
        assert any(line.startswith("right words?") for line in choices(person))
        for words in ("the old mill", "mill", "old mill", "the old mill"):
            await person.press(",")
            assert person.mentions == [words]


async def test_a_runner_up_is_marked_by_its_number_and_the_cursor_keeps_its_place(spans):
    spans.update({"Bo": 0.4, "the mill": 0.3, "Ada": 0.9})
    async with reading("[Ada] sold Bo the [mill] .", "o") as person:
        assert [line.split()[:2] for line in choices(person)[:2]] == [["1", "Bo"], ["2", "the"]]
        await person.press("1 o 1")
        assert (person.current, person.mentions) == ("Ada", ["Ada", "Bo", "the mill"])


async def test_two_labels_mark_any_words_also_in_another_sentence():
    async with reading("The old mill stood . [Ada] came .", "o left d a") as person:
        assert person.current == "The old mill"
        await person.press("enter o escape o s enter")
        assert (person.current, person.mentions) == ("Ada", ["The old mill", "Ada", "came"])


async def test_settled_work_is_not_replaced_by_words_that_cross_it():
    async with reading("[the old]1 mill stood .", "o s d") as person:
        assert person.mentions == ["the old", "old mill"] and "crosses" in person.lines[-1]


async def test_one_key_marks_a_word_and_reading_goes_on_at_the_next():
    async with reading("Ada sang . Ada left .", "w") as person:
        assert "Who is “Ada”?" in person.display
        await person.press("enter")
        assert person.styled("caret") == ["sang"]
        await person.press("l l w enter")
        assert person.chains == [["Ada", "Ada"]]


async def test_a_word_that_is_marked_ahead_does_not_skip_the_open_proposals():
    async with reading("[Ada] met Bo . [Cy] left .", "l l w enter") as person:
        assert person.current == "Ada"


@pytest.mark.parametrize(
    ("text", "trees", "chain"),
    [
        (
            "[Ada]1 and [Bo]2 sang . [They] left .",
            "PROPN/nsubj/3 CCONJ/cc/1 PROPN/conj/-2 VERB/root/0 PUNCT/punct/-1",
            ["Ada and Bo", "They"],
        ),
        (
            "But [Ada]1 left [Bo]2 . [This] hurt .",
            "CCONJ/cc/2 PROPN/nsubj/1 VERB/root/0 PROPN/obj/-1 PUNCT/punct/-2",
            ["Ada left Bo", "This"],
        ),
    ],
)
async def test_unmarked_words_are_a_choice_that_marks_and_links_them(text, trees, chain):
    trees += " PRON/nsubj/1 VERB/root/0 PUNCT/punct/-1"
    async with reading(text, trees=trees) as person:
        assert choices(person)[1] == f"2 +  {chain[0]}"
        await person.press("2")
        assert person.chains == [chain] and "4 of 4 mentions" in person.lines[0]
        await person.press("u")
        assert len(person.mentions) == 3


async def test_a_sure_type_is_accepted_with_its_entity_and_leads_the_list_of_types(monkeypatch):
    types = {"Ada": [("person", 0.9)], "Rex": [("animal", 0.5), ("place", 0.4)]}
    monkeypatch.setattr(model_scores, "likely_types", lambda s, row: types[s.wording(row)])
    async with reading("[Ada] met [Rex] .") as person:
        assert "new person" in choices(person)[0]
        await person.press("space")
        assert [entity.type for entity in person.session.snapshot().entities] == ["person", ""]
        await person.press("T down enter")
        assert person.session.snapshot().entities[1].type == "place"


async def test_choices_near_nothing_are_faint_and_equal_names_are_told_apart():
    async with reading("Near [a mill]1 stood [a mill]2 too . [Ada] came .") as person:
        assert choices(person)[1].startswith("2    stood a mill too")
        assert choices(person)[2].startswith("3    Near a mill stood")
        assert "%" not in "".join(choices(person)[1:3])
        assert any("stood a mill" in run for run in person.styled("faint"))


async def test_the_list_says_that_it_does_not_count_on_guesses_that_were_passed():
    async with reading(LONG, "j j") as person:
        assert "2 mentions before it unsettled" in person.display


async def test_a_full_stop_gets_a_label_once_the_first_word_is_chosen():
    async with reading("It rained . [That] hurt .", "o left") as person:
        assert person.styled("label") == ["a", "s"] and "Esc cancel" in person.lines[-1]
        await person.press("a d")
        assert person.current == "It rained ."


FAMILY = (
    "PROPN/nsubj/5 CCONJ/cc/2 PRON/nmod:poss/1 NOUN/conj/-3 PROPN/dep/1 VERB/root/0 PUNCT/punct/-1"
    " PRON/nsubj/1 VERB/root/0 PUNCT/punct/-1"
)


async def test_an_unmarked_coordination_does_not_cut_a_mention_in_two():
    async with reading("[Ada]1 and [her son Bo]2 sang . [They] left .", trees=FAMILY) as person:
        await person.press("2")
        assert person.chains == [["Ada and her son Bo", "They"]]


async def test_other_words_are_neither_a_coordination_nor_another_mention_s(spans):
    spans.update({"Ada and her son": 0.4, "Ada and her son Bo": 0.4, "her son": 0.2})
    async with reading("[Ada] and [her son Bo] sang . They left .", ",", trees=FAMILY) as person:
        assert "no other words" in person.lines[-1]


async def test_the_list_names_an_entity_without_its_relative_clause_or_its_pronoun():
    trees = (
        "PROPN/nsubj/5 PUNCT/punct/2 PRON/nsubj/1 VERB/acl:relcl/-3 PUNCT/punct/-1 VERB/root/0"
        " PUNCT/punct/-1 PRON/nsubj/1 VERB/root/0 PUNCT/punct/-1 PRON/nsubj/1 VERB/root/0"
    )
    async with reading("[Ada , who sang]1 , left . [She]1 ran . [She] fell", trees=trees) as person:
        assert choices(person)[0].split()[:-1] == ["↵", "A", "Ada"]
