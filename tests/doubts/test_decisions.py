import pytest

from corefmap.core.annotation import Annotation
from corefmap.core.doubts.decisions import dismiss, mend
from corefmap.core.doubts.doubt import Doubt, is_open
from corefmap.core.doubts.wording import better_choice
from corefmap.core.errors import CorefmapError
from corefmap.core.session import Session
from tests.tui.driving import chains_of
from tests.tui.texts import snapshot

STORY = "[Ada]1 met [Bo]2. [She]2 paid [the old baker]3. [She]2 thanked him for [it]4."


@pytest.fixture
def session():
    given = snapshot(STORY)
    return Session(given.document, Annotation.imported(given))


def at(session, words):
    start = session.document.text.index(words)
    return ((start, start + len(words)),)


def chains(session):
    return chains_of(session.snapshot())


def test_a_link_is_mended_for_the_one_mention(session):
    doubt = Doubt("link", at(session, "She"), 0.1, at(session, "Ada"))
    assert better_choice(session, doubt) == "may refer to “Ada”, not to “Bo”"
    mend(session, doubt)
    assert chains(session)[:2] == [["Ada", "She"], ["Bo", "She"]]
    assert session.annotation.rows.settled.all()
    assert not is_open(session, doubt)


def test_later_mentions_go_along_only_where_that_is_said(session):
    doubt = Doubt("link", at(session, "She"), 0.1, at(session, "Ada"), with_later=True)
    assert better_choice(session, doubt).startswith("and 1 later mention may refer to “Ada”")
    mend(session, doubt)
    assert chains(session)[:2] == [["Ada", "She", "She"], ["Bo"]]


def test_a_first_mention_leaves_its_chain_behind_and_settled(session):
    doubt = Doubt("link", at(session, "Bo"), 0.1, at(session, "Ada"))
    assert better_choice(session, doubt) == "may refer to “Ada”, not to “She”"
    mend(session, doubt)
    assert chains(session)[:2] == [["Ada", "Bo"], ["She", "She"]]
    assert session.annotation.rows.settled.all()


def test_a_missing_mention_is_marked_and_linked_in_one_undo_step(session):
    before = chains(session)
    mend(session, Doubt("missing", at(session, "him"), 0.1, at(session, "the old baker")))
    assert ["the old baker", "him"] in chains(session)
    session.undo()
    assert chains(session) == before


def test_a_mention_gets_other_words_or_is_deleted(session):
    mend(session, Doubt("span", at(session, "the old baker"), 0.1, better=at(session, "baker")[0]))
    mend(session, Doubt("extra", at(session, "it"), 0.1))
    assert chains(session)[2:] == [["baker"]]


def test_a_dismissed_doubt_is_closed_until_that_is_undone(session):
    doubt = Doubt("missing", at(session, "him"), 0.1)
    dismiss(session, doubt)
    assert doubt.key in session.snapshot().dismissed
    with pytest.raises(CorefmapError, match="has changed"):
        mend(session, doubt)
    session.undo()
    assert is_open(session, doubt)


def test_an_entity_with_the_mention_s_own_words_is_told_apart_from_it():
    given = snapshot("[Jonas]1 met [Elias]2 at noon, and [Jonas]2 left.")
    session = Session(given.document, Annotation.imported(given))
    doubt = Doubt("link", given.mentions[2].spans, 0.1, given.mentions[0].spans)
    assert better_choice(session, doubt) == "may refer to the earlier “Jonas”, not to “Elias”"
