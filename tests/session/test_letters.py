import random
import re
from dataclasses import dataclass

from corefmap.core.annotation import Annotation, linking, marking
from corefmap.core.session import Session
from corefmap.core.session.choices import Choice, Guess
from corefmap.core.session.letters import EntityLetters, Letter, free_letter
from tests.tui.texts import snapshot

STORY = (
    "[Ada Lind]1 met [Mr Reed]2 at [the old mill]3 . [She]1 paid [him]2 for [it]3 . [She]1 left ."
)


def lettered(marked):
    story = snapshot(marked)
    session = Session(story.document, Annotation.imported(story))
    return session, EntityLetters(session)


def all_of(session, letters):
    return [letters.letter(row) for row in range(len(session))]


def do(session, letters, edit, *arguments):
    with session.act("edit") as annotation:
        edit(annotation, *arguments)
    letters.sync()


def test_a_letter_is_the_initial_of_the_name_or_of_the_noun():
    session, letters = lettered(STORY)
    assert "".join(map(letters.of, range(len(session)))) == "ARMARMA"
    assert (letters.row_of("r"), letters.row_of("B")) == (1, None)
    assert (free_letter("Émile Zola", ()), free_letter("Émile Zola", {"E"})) == ("E", "Z")


def test_an_entity_keeps_its_letter_when_its_first_mention_goes():
    session, letters = lettered(STORY)
    ada, reed = letters.letter(0), letters.letter(1)
    do(session, letters, linking.pick, 0, 1)
    assert (letters.letter(0), letters.letter(3)) == (reed, ada)
    do(session, letters, marking.delete, 1)
    assert letters.letter(0) == reed
    assert all_of(session, EntityLetters(session)) == all_of(session, letters)


def test_the_larger_chain_s_letter_holds_in_a_merge_and_undo_brings_the_other_back():
    session, letters = lettered(STORY)
    before = all_of(session, letters)
    do(session, letters, linking.judge, 1, 3, True)
    assert letters.of(1) == "A" and letters.row_of("R") is None
    session.undo()
    assert all_of(session, letters) == before


def test_reading_alone_records_nothing():
    session, letters = lettered(STORY)
    assert letters.of(0) == "A" and not session.annotation.facts.letters


def test_a_lone_mention_shows_the_letter_that_a_guess_would_give_it():
    session, letters = lettered("[Ada]1 met [Abe]2 . [She] knew [him] .")
    assert letters.of(0) == ""
    letters.foresee({2: Guess(Choice(0), 0), 3: Guess(Choice(1), 1)})
    foreseen = all_of(session, letters)[:2]
    with session.act("accept") as annotation:
        linking.pick(annotation, 2, 0)
        linking.pick(annotation, 3, 1)
    assert all_of(session, letters) == foreseen * 2
    assert foreseen[0].text == "A" and foreseen[0].colour != foreseen[1].colour


def test_thousands_of_letters_can_be_typed_and_neighbours_differ_in_colour():
    pairs = (f"[Anna]{n + 1} saw [her]{n + 1} ." for n in range(2000))
    session, letters = lettered(" ".join(pairs))
    found = all_of(session, letters)[::2]
    assert len({letter.text for letter in found}) == 2000
    assert all(re.fullmatch(r"\d{0,2}[A-Z]", letter.text) for letter in found)
    assert all(len({each.colour for each in found[n : n + 8]}) == 8 for n in range(1990))


@dataclass
class Shared:
    version: int
    by_mention: dict

    @property
    def taken(self):
        return {letter.text for letter in self.by_mention.values()}

    def letters(self):
        return self.by_mention


def test_a_shared_letter_goes_before_the_document_s_own():
    _, letters = lettered(STORY)
    assert letters.of(0) == "A"
    letters.cast = Shared(1, {4: Letter("A", 7)})
    assert letters.letter(1) == Letter("A", 7)
    assert letters.of(0) == "L" and letters.row_of("a") == 1


def test_after_any_edits_the_next_sitting_shows_the_same_letters():
    chance = random.Random(0)
    session, letters = lettered(" ".join(f"[{name}] ran ." for name in ["Ada", "Bo", "Cy"] * 5))
    for _ in range(400):
        a, b = chance.sample(sorted(session.annotation.facts.mentions), 2)
        match chance.randrange(7):
            case 0 | 1:
                do(session, letters, linking.pick, a, b)
            case 2:
                do(session, letters, chance.choice([linking.detach, linking.split]), a)
            case 3:
                do(session, letters, marking.delete if len(session) > 9 else linking.dissolve, a)
            case _:
                chance.choice([session.undo, session.undo, session.redo])()
        now, rows = all_of(session, letters), session.annotation.rows
        assert [letter is None for letter in now] == (rows.size == 1).tolist()
        assert len({each.text for each in now if each}) == len(set(rows.chain[rows.size > 1]))
        assert all_of(session, EntityLetters(session)) == now


def test_a_letter_that_was_foreseen_does_not_go_to_an_entity_that_is_linked_first():
    session, letters = lettered("[Abe]1 met [Ada]2 . [He] knew [her] .")
    letters.foresee({2: Guess(Choice(None), None), 3: Guess(Choice(1), 1)})
    ada = letters.letter(1)
    do(session, letters, linking.pick, 2, 0)
    letters.foresee({3: Guess(Choice(1), 1)})
    assert letters.letter(1) == ada and letters.of(0) not in ("", ada.text)
    do(session, letters, linking.pick, 3, 1)
    assert letters.letter(1) == ada
