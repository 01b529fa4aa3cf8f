import random

from corefmap.core.formats import journal
from corefmap.core.project.opening import open_session
from corefmap.core.session import SessionOptions
from corefmap.tui.cli.commands.open import screen_of
from tests.project.folders import write_documents
from tests.session.mapped import PLAIN
from tests.tui import texts
from tests.tui.driving import chains_of, opened

SAME_WORDS = "s p / s t r i n g enter enter a"
STORIES = {
    "done": "[Ada]1 saw [the mill]2. [Ada]1 bought [it]2.",
    "half": "[Bo]1 met [Cy]2. [Bo] waved to [him].",
    "new": "[Di] rang [the bell]. [Di] left. [The bell] fell.",
}


def opened_folder(folder, keys="", size=(100, 30), **options):
    if not any(folder.iterdir()):
        for name, marked in STORIES.items():
            texts.write(folder, marked, name)
        (folder / "lost.txt").write_bytes(b"%PDF-1.4\0")
    return opened(folder, size, keys=keys, resolver=PLAIN, **options)


def titles(person):
    view = person.screen
    return [view.entries.folder.title(entry).split(".")[0] for entry in view.documents.items]


def linked(folder, name):
    chains = chains_of(journal.read(folder / f"{name}.coref.jsonl")[0])
    return [chain for chain in chains if len(chain) > 1]


async def test_a_folder_lists_progress_and_previews_the_highlighted_document(tmp_path):
    async with opened_folder(tmp_path, "") as person:
        assert "4 documents · 1 broken · 6 of 12 mentions settled" in person.lines[0]
        assert "100%" in person.lines[3] and "50%" in person.lines[4]
        assert "broken: this cannot be read as a PDF" in person.lines[5]
        await person.press("j")
        assert "[Bo] met [Cy]. Bo waved to him." in person.display
        await person.press("j enter")
        assert "PDF" in person.lines[-1] + person.lines[-2] and "Documents" in person.display


async def test_the_list_is_sorted_and_filtered(tmp_path):
    async with opened_folder(tmp_path) as person:
        await person.press("o")
        assert titles(person) == ["lost", "new", "half", "done"]
        await person.press("O")
        assert titles(person)[0] == "done"
        await person.press("/ b r o k e n enter")
        assert titles(person) == ["lost"]
        await person.press("escape escape / x escape")
        assert len(titles(person)) == 4


async def test_keys_go_from_document_to_document_and_back_to_the_list(tmp_path):
    async with opened_folder(tmp_path) as person:
        await person.press("enter (")
        assert "this is the first document" in person.display
        await person.press(") n n )")
        assert person.current == "Di" and "past 1 broken" in person.display
        await person.press("q")
        assert "8 of 12 mentions settled" in person.lines[0]
        assert "new.coref" in "".join(person.styled("chosen"))
        session = open_session(tmp_path / "half.coref.jsonl", SessionOptions())
        assert not session.locked
        session.close()
        await person.press("q")
        assert person.app.return_code == 0


async def test_a_folder_that_was_seen_is_listed_before_any_file_is_read(tmp_path):
    async with opened_folder(tmp_path):
        pass
    entries = screen_of(tmp_path, SessionOptions()).documents.items
    assert [entry.journals[""].progress.settled for entry in entries if entry.journals] == [4, 2, 0]


async def test_a_file_of_many_documents_opens_as_a_list(tmp_path):
    write_documents(tmp_path / "all.jsonlines", "[Ada]1 sang .", "[Bo]1 left .")
    async with opened(tmp_path / "all.jsonlines") as person:
        await person.press("j")
        assert "2 documents" in person.lines[0] and "[Bo] left" in person.display


async def test_what_next_puts_finished_documents_last(tmp_path):
    async with opened_folder(tmp_path) as person:
        await person.press("w")
        scores = {file: score for (file, _), score in person.screen.ranks.scores.items()}
        assert scores[b"done.coref.jsonl"] == 0 < max(scores.values())
        assert titles(person)[0] in ("half", "new") and "by what next" in person.display


async def test_a_node_lists_links_across_documents_and_opens_one(tmp_path):
    async with opened_folder(tmp_path, f"{SAME_WORDS} enter", size=(140, 30)) as person:
        assert "1 of 4" in person.display
        assert all(f"{name}.coref" in person.display for name in STORIES)
        await person.press("j enter")
        assert person.link == ("Bo", "Bo") and person.screen.state.focus == "matrix"
        await person.press("y q")
        assert person.screen.map.node_stats().state_counts[:, 1].sum() == 3


async def test_a_sweep_of_the_folder_is_one_undo_even_after_a_restart(tmp_path):
    async with opened_folder(tmp_path, f"{SAME_WORDS} y") as person:
        assert "3 mentions in 3 groups" in person.display and "1 link done before" in person.display
        await person.press("/ b e l l enter space enter")
        assert person.lines[-1].rstrip().endswith("4 mentions in 2 groups in 2 documents")
        assert person.screen.map.node_stats().state_counts[:, 1].sum() == 4
    assert [linked(tmp_path, name) for name in ("half", "new")] == [[["Bo"] * 2], [["Di"] * 2]]
    async with opened_folder(tmp_path, "u") as person:
        assert linked(tmp_path, "half") == linked(tmp_path, "new") == []
        await person.press("U")
        assert linked(tmp_path, "half") and linked(tmp_path, "new")


async def test_undo_of_a_sweep_spares_later_work(tmp_path):
    async with opened_folder(tmp_path, f"{SAME_WORDS} y enter t j enter n q u") as person:
        assert "half.coref.jsonl: it was edited since" in " ".join(person.display.split())
        assert linked(tmp_path, "half") and not linked(tmp_path, "new")


async def test_a_document_that_is_in_use_or_has_changed_is_left_out_and_named(tmp_path):
    other = open_session(texts.write(tmp_path, STORIES["half"], "half"), SessionOptions())
    texts.write(tmp_path, STORIES["new"], "new")
    async with opened_folder(tmp_path, f"{SAME_WORDS} y") as person:
        texts.write(tmp_path, "[Ed] met [Flo]. [Gus] saw [Hal].", "new")
        await person.press("enter")
        other.close()
        told = " ".join(person.display.split())
        assert "but not in 2 documents" in told and "another corefmap has this journal" in told
        assert "new.coref.jsonl: it has changed meanwhile" in told
        assert linked(tmp_path, "half") == linked(tmp_path, "new") == []


async def test_read_only_sweeps_nothing(tmp_path):
    async with opened_folder(tmp_path, f"{SAME_WORDS} y", read_only=True) as person:
        assert "this folder is read-only" in person.display


async def test_a_document_borrows_the_folders_map(tmp_path):
    async with opened_folder(tmp_path, "s space t G enter s f") as person:
        pane = person.screen.map
        assert pane.node_stats().trained_map is person.screen.folder_map().node_stats().trained_map
        await person.press("f")
        assert (
            pane.node_stats().trained_map is not person.screen.folder_map().node_stats().trained_map
        )
    path = texts.write(tmp_path, "[Ada] saw [the mill]. [Ada] bought [it].", "like_done")
    async with opened(path, keys="s f p g j j j enter a y enter", resolver=PLAIN) as person:
        assert person.chains == [["Ada", "Ada"], ["the mill", "it"]]
        assert "folder's map" in person.display


async def test_keys_that_are_typed_ahead_wait_for_the_list(tmp_path):
    async with opened_folder(tmp_path, "j enter") as person:
        assert person.session.title == "half.coref.jsonl"


async def test_files_that_are_passed_over_stay_in_view_and_the_reason_is_said_once(tmp_path):
    texts.write(tmp_path, STORIES["new"], "new")
    (tmp_path / "cover.png").write_bytes(b"\x89PNG")
    async with opened_folder(tmp_path) as person:
        assert "passed over 1 file" in person.display and "cover.png" in person.display
        await person.press("R")
        assert "passed over" not in person.display
        assert "1 file not listed: cover.png" in person.display


async def test_an_empty_folder_says_so(tmp_path):
    async with opened(tmp_path) as person:
        assert "No documents here" in person.display
        await person.press("enter o s l space")
        assert "the folder has no map yet" in person.display


async def test_random_keys_break_neither_the_view_nor_the_counts(tmp_path):
    keys = "s s t enter enter enter space space y n p a r v o O u U q ) ( f x R / e j k l G tab ? :"
    chance = random.Random(0)
    async with opened_folder(tmp_path) as person:
        home = person.screen
        for key in chance.choices([*keys.split(), "escape"], k=400):
            if key != "q" or person.screen is not home:
                await person.press(
                    "escape" if key == "enter" and "Commands" in person.display else key
                )
        await person.press("escape escape escape")
        await person.press("q" if person.screen is not home else "")
        await person.press("t s r g enter")
        live = home.map.node_stats().state_counts.sum(axis=0).tolist()
    async with opened_folder(tmp_path, "s") as person:
        assert person.screen.map.node_stats().state_counts.sum(axis=0).tolist() == live
