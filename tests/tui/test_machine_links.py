from dataclasses import replace

from msgspec import structs

from corefmap.core.formats import journal
from tests.tui.driving import chains_of, opened
from tests.tui.texts import snapshot

OUTPUT = "[Ada]1 met [Bo]2 . [She]1 waved . [Bo]1 saw [her]1 . [Ada]3 left [town]4 ."


def system_output(folder, marked=OUTPUT):
    made = snapshot(marked)
    entities = [structs.replace(each, settled=False) for each in made.entities]
    path = folder / "story.coref.jsonl"
    path.write_bytes(journal.dumps(replace(made, entities=entities, machine_made=True)))
    return path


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
