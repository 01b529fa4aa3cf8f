"""No key settles a link that a machine made, unless that link was on the screen."""

import pytest

from corefmap.core import formats
from corefmap.core.formats import journal
from corefmap.core.formats.losses import without_proposals
from corefmap.core.project.team.team import AnnotatorWork
from tests.session.stories import RIGHT, write
from tests.tui.driving import chains_of, opened

MENTIONS = RIGHT.count("[")
OUTPUT = "[Ada]1 met [Bo]2 . [She]1 waved . [Bo]1 saw [her]1 . [Ada]3 left [town]4 ."


def system_output(folder, marked=OUTPUT):
    return write(folder, marked, machine_made=True)


async def test_the_pass_stops_at_every_link_and_offers_the_systems_choice_first(tmp_path):
    path = system_output(tmp_path)
    before = chains_of(journal.read(path)[0])
    async with opened(path) as person:
        for done, words in enumerate(["Ada", "Bo", "She", "Bo", "her", "Ada", "town"]):
            assert person.current == words and f"{done} of 7 mentions" in person.lines[0]
            assert person.session.snapshot().machine_made
            await person.press("enter")
        assert "7 of 7 mentions" in person.lines[0]
    reviewed = journal.read(path)[0]
    assert chains_of(reviewed) == before and not reviewed.machine_made


async def test_a_half_done_review_reopens_where_it_stopped_with_all_chains_whole(tmp_path):
    path = system_output(tmp_path)
    async with opened(path, keys="space space"):
        pass
    assert [entity.settled for entity in journal.read(path)[0].entities[:2]] == [False, True]
    async with opened(path) as person:
        assert "3 of 7 mentions" in person.lines[0]
        assert person.chains == [["Ada", "She", "Bo", "her"]]


async def test_a_wrong_link_is_doubted_and_its_correction_moves_that_mention_alone(tmp_path):
    async with opened(system_output(tmp_path), keys="space space") as person:
        state = person.screen.state
        assert state.reading.guesses(state.row)[state.row].doubtful
        await person.press("e b o enter")
        assert person.chains == [["Ada", "She", "her"], ["Bo", "Bo"]]
        assert person.current == "her" and "4 of 7 mentions" in person.lines[0]


async def test_joining_two_chains_leaves_the_later_links_to_be_seen(tmp_path):
    output = system_output(tmp_path, "[Ada]1 sang . [The singer]2 bowed . [She]2 left .")
    async with opened(output, keys="enter e a d a enter") as person:
        assert person.chains == [["Ada", "The singer", "She"]]
        assert person.current == "She" and "2 of 3 mentions" in person.lines[0]


async def test_a_late_link_can_be_confirmed_before_the_rest_of_its_chain(tmp_path):
    async with opened(system_output(tmp_path), keys="j j enter") as person:
        assert person.session.annotation.rows.settled.tolist() == [0, 0, 1, 0, 0, 0, 0]
        await person.press("g d")  # "She" now begins the chain, so who it is must be asked
        assert not person.session.annotation.rows.settled.any()


@pytest.mark.parametrize(
    ("keys", "settled"),
    [
        pytest.param("m j j .", [], id="closing a later mention's row"),
        pytest.param("m l y", ["She"], id="calling a link the same"),
        pytest.param("/ h e r enter y", [], id="linking hits that begin inside a chain"),
        pytest.param("j M A d a enter", [], id="merging two chains"),
    ],
)
async def test_a_key_about_an_entity_settles_only_a_link_that_it_names(tmp_path, keys, settled):
    async with opened(system_output(tmp_path), keys=keys, blind=True) as person:
        annotation = person.session.annotation
        assert len(annotation.history.done) >= 1
        assert [person.mentions[row] for row in annotation.rows.settled.nonzero()[0]] == settled


async def test_closing_the_last_row_does_not_settle_the_last_link(tmp_path):
    path = system_output(tmp_path, "[Ada]1 met [Bo]2 . [He]1 left .")
    async with opened(path, keys="m . .", blind=True) as person:
        assert person.session.annotation.rows.settled.tolist() == [True, True, False]


async def test_a_document_cannot_be_finished_with_a_link_unseen(tmp_path):
    path = write(tmp_path, RIGHT, machine_made=True)
    async with opened(path, keys="enter " * (MENTIONS - 1) + "D y", blind=True) as person:
        assert "nobody has checked 1 mention" in person.lines[-1]
        await person.press("escape enter D y")
        assert "finished" in person.lines[0]


async def test_a_half_checked_chain_is_neither_an_opinion_nor_exported_as_settled(
    corefmap, tmp_path
):
    path, out = write(tmp_path, RIGHT, machine_made=True), tmp_path / "out.conllu"
    async with opened(path, keys="enter enter enter enter", blind=True):
        pass
    opinion = without_proposals(
        AnnotatorWork.of_journal(journal.versions_in(path)[0].load()).snapshot
    )
    assert chains_of(opinion) == [["Ada Lind", "She"], ["an old mill"], ["Bergen"]]
    corefmap("convert", path, out)
    assert not any(entity.settled for entity in formats.read(out)[0].entities)


async def test_another_systems_output_can_be_marked_so_that_it_opens_unsettled(corefmap, tmp_path):
    corefmap("convert", write(tmp_path, RIGHT), out := tmp_path / "out.conll", "--machine-made")
    async with opened(out, blind=True) as person:
        assert f"0 of {MENTIONS} mentions settled" in person.lines[0]
