import sys

from corefmap.core.project.files import documents
from corefmap.core.project.folder.source_doubts import read_by_the_model
from corefmap.core.project.opening import open_session
from corefmap.core.session import SessionOptions
from corefmap.tui.screens.document import DocumentScreen
from tests.session.stories import MISSING, RIGHT, WRONG_LINK, write
from tests.tui.driving import chains_of, opened, showing

TOM = ["her brother Tom", "He", "Tom", "he", "him"]


def reviewed(path, keys):
    """The text is read here, which is quicker than starting a process for it."""
    session = open_session(path, SessionOptions())
    session.document = read_by_the_model(session.document, session.options.resolver)
    return showing(DocumentScreen.of(session), keys=keys)


def settled(person):
    rows = person.session.annotation.rows.settled.nonzero()[0]
    return [person.session.wording(row) for row in rows]


async def test_one_key_makes_the_better_choice_and_undo_brings_the_doubt_back(tmp_path):
    async with reviewed(write(tmp_path, WRONG_LINK), keys="A") as person:
        assert "[he] may refer to “her brother Tom”, not to “an old mill”" in person.display
        await person.press("y")
        assert TOM in person.chains
        assert "[he] may" not in person.display
        await person.press("u")
        assert (person.current, "[he] may" in person.display) == ("he", True)
        await person.press("enter")
        assert (person.current, person.screen.dialog) == ("he", None)


async def test_a_mention_that_is_given_a_third_entity_is_not_doubted_again(tmp_path):
    async with reviewed(write(tmp_path, WRONG_LINK), keys="A") as person:
        await person.press("e B e r g enter")
        assert ["Bergen", "he", "Bergen"] in person.chains
        assert "[he] may" not in person.display


async def test_a_doubt_that_was_dismissed_stays_away_in_the_next_sitting(tmp_path):
    path = write(tmp_path, MISSING)
    async with reviewed(path, keys="A") as person:
        assert "[him] may be a mention" in person.display
        await person.press("n")
    async with reviewed(path, keys="A") as person:
        assert "[him] may" not in person.display
        assert "him" not in person.mentions


async def test_the_pass_by_doubt_begins_at_the_least_likely_mention_and_reaches_all(tmp_path):
    async with reviewed(write(tmp_path, WRONG_LINK, machine_made=True), keys="b 1") as person:
        assert "“he” may refer to “her brother Tom”" in person.lines[-1]
        await person.press("2")
        assert (settled(person), TOM in person.chains) == (["he"], True)
        await person.press("enter " * (RIGHT.count("[") - 1))
        assert len(settled(person)) == RIGHT.count("[")


async def test_in_settled_work_the_pass_by_doubt_records_what_is_kept(tmp_path):
    async with reviewed(write(tmp_path, WRONG_LINK), keys="b 1") as person:
        before = person.chains
        assert person.current == "he"
        await person.press("enter A")
        assert (person.chains, "[he] may" in person.display) == (before, False)


async def test_the_pass_by_chain_settles_only_the_lines_on_the_screen(tmp_path):
    path = write(
        tmp_path, "[Ada]1 saw [Bo]2. [He]2 left. " + "[She]1 sang. " * 11, machine_made=True
    )
    async with opened(path, (80, 24), keys="b 2", blind=True) as person:
        lines = person.screen.dialog.page
        await person.press("space")
        assert len(settled(person)) == lines < 12
        await person.press("tab")
        assert (len(settled(person)), "By chain  Bo" in person.display) == (lines, True)
        await person.press("space escape")
        assert person.session.annotation.rows.settled.tolist().count(False) == 12 - lines


async def test_the_pass_by_chain_ends_with_the_mentions_that_are_alone(tmp_path):
    path = write(tmp_path, WRONG_LINK, machine_made=True)
    async with reviewed(path, keys="b 2") as person:
        await person.press("space")
        dialog = person.screen.dialog
        doubts = filter(None, map(dialog.doubt_at, dialog.items))
        assert dialog.doubt_at(dialog.item).confidence == min(each.confidence for each in doubts)
        await person.press("g j j")
        assert person.current == "he"
        await person.press("y")
        assert TOM in person.chains
        await person.press("space space space space")
        assert "each of these is an entity of its own" in person.display
        await person.press("space")
        assert len(settled(person)) == RIGHT.count("[")
        assert "that was the last chain" in person.lines[-1]


async def test_a_folders_doubts_are_mended_undone_and_visited_from_one_list(tmp_path, monkeypatch):
    monkeypatch.setattr("corefmap.tui.dialogs.doubts._READING_TIME", 0)
    write(tmp_path, WRONG_LINK, "a"), write(tmp_path, MISSING, "b")
    async with opened(tmp_path, keys="A") as person:
        assert "[him] may be a mention" in person.display and "[he] may refer" in person.display
        await person.press("y")
        await person.press("y")
        assert "The model doubts nothing" in person.display
        await person.press("u")
        assert "a.coref.jsonl, sentence 4" in person.display
        await person.press("enter")
        assert (person.current, TOM in person.chains) == ("he", False)
        await person.press("2 q")
        assert "The model doubts nothing" in person.display
    assert all(TOM in chains_of(each) for _, each in documents(tmp_path))


async def test_a_folders_search_that_dies_is_not_taken_for_a_clean_result(tmp_path, monkeypatch):
    dying = [sys.executable, "-c", "raise SystemExit(1)"]
    monkeypatch.setattr("corefmap.tui.state.folder_doubts.COMMAND", dying)
    write(tmp_path, WRONG_LINK, "a"), write(tmp_path, MISSING, "b")
    async with opened(tmp_path, keys="A") as person:
        assert "search for doubts failed" in person.lines[-1]
        assert "doubts nothing" not in person.display
