from dataclasses import replace

import pytest
from textual import events

from corefmap.core.document.vectors import WordVectors
from corefmap.core.formats import journal
from corefmap.core.model import installation
from corefmap.core.model.catalogue import MULTILINGUAL, SMALL_FOLDER
from corefmap.core.resolvers.interface import ResolverSettings
from tests.model.test_installation import merge_stand_in
from tests.tui.driving import chains_of, opened
from tests.tui.texts import MILL, write

MET = "[Ada]1 met [Bo]2 . [She]1 waved . [He]2 left ."


async def pick(person, entity):
    await person.press("e")
    await person.type(entity)
    await person.press("enter")


async def test_the_reading_pass_settles_one_mention_a_key(tmp_path):
    path = write(tmp_path, MILL)
    async with opened(path, (80, 24)) as person:
        assert "0 of 7 mentions settled" in person.lines[0]
        await person.press("n n")
        assert "Who is “She”?" in person.display
        assert person.styled("cursor")[0] == "‹She›"
        await person.press("enter n")
        await pick(person, "mill")
        await person.press("n enter")
        assert person.chains == [["Ada Lind", "She", "her"], ["the old mill", "its"]]
        assert "Ada Lindᵃ bought the old millᵐ" in person.display
        assert "7 of 7 mentions settled · 4 entities" in person.lines[0]
    assert ["Ada Lind", "She", "her"] in chains_of(journal.read(path)[0])


async def test_a_digit_takes_the_choice_that_is_shown_with_it(tmp_path):
    async with opened(write(tmp_path, "[Ada]1 met [Bo]2 and [Cy]3 . [Ada] left .")) as person:
        number = next(line for line in person.lines if "   Cy " in line.split("││")[-1]).split(
            "││ "
        )[1][0]
        await person.press(number)
        assert person.chains == [["Cy", "Ada"]]


async def test_space_accepts_the_sentence_as_shown_in_one_undo_step(tmp_path):
    text = (
        "[Ada Lind]1 met [Tom Reed]2 . [Tom Reed] thanked [Ada Lind] for [a book] . [Rain] fell ."
    )
    async with opened(write(tmp_path, text)) as person:
        assert (
            "‹Tom Reed›T thanked" in person.display and "T Tom Reed  A Ada Lind" in person.display
        )
        await person.press("space")
        assert person.chains == [["Ada Lind", "Ada Lind"], ["Tom Reed", "Tom Reed"]]
        assert person.current == "Rain"
        await person.press("u")
        assert person.chains == [] and "2 of 6 mentions" in person.lines[0]


async def test_picking_for_a_settled_mention_moves_it_alone(tmp_path):
    async with opened(
        write(tmp_path, "[Ada]1 met [Bo]2 . [She]1 saw [her]1 car . [She]1 left .")
    ) as person:
        await person.press("j j j")
        assert "✓" in person.lines[2]
        await pick(person, "bo")
        assert person.chains == [["Ada", "She", "She"], ["Bo", "her"]]


async def test_new_entity_detaches_a_later_mention(tmp_path):
    async with opened(write(tmp_path, MET)) as person:
        await person.press("j j n")
        assert person.chains == [["Bo", "He"]]
        assert "4 of 4 mentions settled · 3 entities" in person.lines[0]


async def test_a_file_reopens_at_its_first_unsettled_mention_with_its_undo_history(tmp_path):
    path = write(tmp_path, MILL)
    async with opened(path) as person:
        await person.press("n n enter n u")
    async with opened(path) as person:
        assert person.current == "its wheel"
        await person.press("U")
        assert "4 of 7 mentions" in person.lines[0]
        await person.press("u u")
        assert person.chains == []


async def test_pasted_keys_each_act_on_the_state_that_the_last_one_left(tmp_path):
    text = " ".join(f"[word{n}] ." for n in range(300))
    async with opened(write(tmp_path, text)) as person:
        person.app.post_message(events.Paste("nnu" * 150 + "\r" * 50))
        await person.rest()
        assert "200 of 300 mentions settled" in person.lines[0]
        assert person.current == "word200"


async def test_real_key_events_reach_the_commands(tmp_path):
    async with opened(write(tmp_path, MILL)) as person:
        await person.pilot.press("n", "G", "question_mark")
        await person.rest()
        assert "Help" in person.display
        await person.pilot.press("escape", "k", "tab")
        await person.rest()
        assert (person.current, person.screen.state.focus) == ("her brother", "matrix")


async def test_both_ends_of_a_far_link_are_shown(tmp_path):
    text = (
        "[Dr Vance]1 scrubbed in .\n\n"
        + "Time passed slowly .\n\n" * 200
        + "Then [the surgeon]1 smiled ."
    )
    async with opened(write(tmp_path, text), (80, 24)) as person:
        await person.press("G")
        assert "Dr Vanceᵛ scrubbed in" in person.display
        assert "[the surgeon]V smiled" in person.display


async def test_blind_work_lists_by_recency_and_says_so_in_the_journal(tmp_path):
    path = write(tmp_path, "[Ada]1 met [Bo]2 . [Ada] left [town] .")
    async with opened(path, blind=True) as person:
        assert "%" not in "".join(line.split("││")[-1] for line in person.lines[2:8])
        assert "Space" not in person.lines[-1]
        await person.press("space")
        assert "2 of 4" in person.lines[0]
        await person.press("enter")
        assert person.chains == [["Bo", "Ada"]]
    assert [sitting.blind for sitting in journal.load(path).sittings] == [True]


async def test_keys_typed_ahead_wait_for_the_analysis_of_raw_text(tmp_path):
    source = tmp_path / "story.txt"
    source.write_text("Maria Lind bought a mill. She loved the mill.\n")
    async with opened(source, keys="n n enter enter") as person:
        assert person.chains == [["Maria Lind", "She"], ["a mill", "the mill"]]
        assert " en " in person.lines[0] and "saved" in person.lines[0]
    assert journal.load(tmp_path / "story.coref.jsonl").document.fully_analysed


async def test_a_language_with_no_pipeline_says_why_it_has_no_mentions(tmp_path):
    source = tmp_path / "histoire.txt"
    source.write_text("Marie a rencontré Paul à la gare. Elle lui a donné un livre qu'elle aimait.")
    async with opened(source) as person:
        assert "No mentions" in person.display and "“fr”" in person.display
        await person.press("ctrl+g")
        assert "Download the large model, 1.1 GB" in person.display
        await person.press("down enter")
        assert not person.session.downloading


async def test_the_offered_model_is_installed_and_reads_the_open_text(tmp_path, monkeypatch):
    class StandIn:
        def __init__(self, lang):
            self.stop = lambda: None

        def wait(self):
            installation.install(MULTILINGUAL, tmp_path)

    monkeypatch.setattr(installation, "merge_into", merge_stand_in)
    monkeypatch.setattr("corefmap.tui.analysis_worker.ModelDownload", StandIn)
    (source := tmp_path / "story.txt").write_text("Ada sold the mill. She left.")
    async with opened(source, resolver=ResolverSettings(lang="fr")) as person:
        assert not len(person.session)
        await person.press("ctrl+g enter")
        assert (person.current, person.session.lacks_model) == ("Ada", False)


async def test_a_key_does_not_wait_for_words_that_the_encoder_has_yet_to_read(tmp_path):
    async with opened(write(tmp_path, MET)) as person:
        session = person.session
        session.document = replace(session.document, vectors=WordVectors(SMALL_FOLDER))
        await person.press("enter")
        assert session.annotation.rows.settled[0]


async def test_a_change_to_settled_work_is_announced(tmp_path):
    async with opened(write(tmp_path, MET)) as person:
        await person.press("/ s h e enter enter n")
        assert "“She” is a new entity, and no longer “Ada”; u undoes it" in person.lines[-1]
        await person.press("u 2 j")
        assert "no longer “Ada”" in person.lines[-1]
        await person.press("u e b o enter")
        assert "“She” is “Bo”, and no longer “Ada”" in person.lines[-1]
        await person.press("g L")
        assert "changed settled work: resize “Ada”" in person.lines[-1]
        await person.press("enter")
        assert "changed" not in person.lines[-1]


@pytest.mark.parametrize("leaving", ["q", "q!", "wq", "x"])
async def test_the_commands_of_vim_save_and_quit_and_change_nothing(tmp_path, leaving):
    async with opened(write(tmp_path, MET), keys=": w enter") as person:
        assert "saved" in person.lines[-1]
        await person.type(f":{leaving}")
        await person.press("enter")
        assert person.app.return_code == 0 and not person.session.annotation.history.done
