from corefmap.core.formats import journal
from tests.tui.driving import opened
from tests.tui.texts import write

PAIR = "[Ada]1 met [Bo]2 . [She]1 waved , and [he]2 bowed . [They]3 left ."


async def answer(person, key, text):
    await person.press(key)
    await person.type(text)
    await person.press("enter")


async def test_a_far_entity_is_found_by_typing_and_both_contexts_show_before_the_merge(tmp_path):
    filler = "".join(f"[Guest{n}]{n + 10} came in .\n\n" for n in range(200))
    text = f"[Dr Vance]1 scrubbed up .\n\n{filler}At last [the surgeon]2 smiled ."
    async with opened(write(tmp_path, text), (80, 24)) as person:
        await person.press("M")
        await person.type("surg")
        assert "[Dr Vance] scrubbed up" in person.display
        assert "At last [the surgeon] smiled" in person.display
        await person.press("enter")
        assert person.chains == [["Dr Vance", "the surgeon"]]


async def test_the_entity_list_counts_filters_names_and_types(tmp_path):
    async with opened(write(tmp_path, PAIR)) as person:
        await person.press("E")
        assert "1 of 3" in person.display
        await answer(person, "/", "bo")
        assert "1 of 1" in person.display
        await answer(person, "N", "Bo [/b] Lind")
        await answer(person, "T", "pe")
        row = next(line for line in person.lines if "▸" in line)
        assert "2×  B  Bo [/b] Lind" in row and "person" in row
        await person.press("enter")
        assert person.current == "Bo"


async def test_delete_dissolves_a_chain_and_split_parts_one(tmp_path):
    async with opened(write(tmp_path, "[a]1 [b]1 [c]1 [d]1 .")) as person:
        await person.press("j j S")
        assert person.chains == [["a", "b"], ["c", "d"]] and "4 of 4" in person.lines[0]
        await person.press("delete")
        assert person.chains == [["a", "b"]] and "2 of 4" in person.lines[0]


async def test_moving_the_only_mention_of_a_named_entity_leaves_no_empty_one(tmp_path):
    async with opened(write(tmp_path, "[Ada]1 is [the miller]2 .")) as person:
        await person.press("j")
        await answer(person, "N", "Miller")
        await answer(person, "e", "ada")
        assert [(e.mentions, e.name) for e in person.session.snapshot().entities] == [((0, 1), "")]
        await person.press("u")
        assert [e.name for e in person.session.snapshot().entities] == ["", "Miller"]


async def test_a_member_of_a_split_antecedent_is_removed_and_comes_back(tmp_path, corefmap):
    path = write(tmp_path, PAIR)
    async with opened(path) as person:
        await person.press("G")
        await answer(person, "P", "ada")
        await answer(person, "P", "bo")
        await answer(person, "P", "bo")
        assert "includes “Ada”" in person.display and len(person.session.snapshot().relations) == 1
        await person.press("u k k k d G")  # deleting "Bo" leaves his entity a member
        assert (
            "includes “Ada” · includes" in person.display or person.display.count("includes") == 2
        )
    assert corefmap("convert", path, tmp_path / "out.conllu").status == 0
    written = (tmp_path / "out.conllu").read_text()
    assert written.split("SplitAnte=")[1].split("\n")[0].count("<") == 2


async def test_deleting_a_bridged_mention_leaves_no_dangling_id(tmp_path, corefmap):
    path = write(tmp_path, "I saw [a boat]1 . [The mast]2 was broken .")
    async with opened(path) as person:
        await person.press("j")
        await answer(person, "B", "boat")
        corefmap("convert", path, tmp_path / "before.conllu")
        await person.press("R")
        assert "The mast bridges to “a boat”" in person.display
        await person.press("escape g d")
    assert "Bridge=" in (tmp_path / "before.conllu").read_text()
    assert corefmap("convert", path, tmp_path / "after.conllu").status == 0
    assert "Bridge=" not in (tmp_path / "after.conllu").read_text()


async def test_the_concordance_shows_one_chain_and_dims_the_rest(tmp_path):
    async with opened(write(tmp_path, PAIR)) as person:
        await person.press("C")
        assert "1 of 2" in person.display and "met Bo . [She] waved" in person.display
        assert any("[Bo]" in run for run in person.styled("faint"))
        await person.press("j enter")
        assert person.current == "She" and not person.screen.state.chosen_chains


async def test_the_link_that_fused_two_people_is_cut_in_the_graph(tmp_path):
    async with opened(write(tmp_path, PAIR)) as person:
        await answer(person, "M", "bo")
        await person.press("X")
        await answer(person, "/", "bo")
        assert "= Ada" in person.display and "holds 2" in person.display
        await person.press("x escape")
        assert person.chains == [["Ada", "She"], ["Bo", "he"]]


async def test_all_hits_but_one_are_linked_in_one_action(tmp_path):
    text = (
        "Orlando waited . "
        + "Orla ran . " * 20
        + "The ship Orla sank . "
        + "Young [Orla] hid . " * 19
    )
    path = write(tmp_path, text)
    async with opened(path) as person:
        await answer(person, "/", "Orla")
        assert "of 40" in person.display
        await person.press("g " + "j " * 20 + "space y")
        assert person.chains == [["Orla"] * 39] and "39 of 39 mentions settled" in person.lines[0]
        await person.press("u")
        assert person.chains == [] and len(person.mentions) == 19
    assert len(journal.load(path).annotation.history.undone) == 1


async def test_a_regular_expression_marks_its_hits_and_a_bad_one_says_why(tmp_path):
    async with opened(write(tmp_path, "[Ada] paid in 1921 and in 1930 .")) as person:
        await person.press("/")
        await person.type(r"/19(\d")
        assert "no regular expression" in person.display
        await person.type(r"+)")
        await person.press("enter v")
        assert person.mentions == ["Ada", "1921", "1930"]
        await person.press("g ; ;")
        assert person.current == "1930"


async def test_history_shows_who_and_how_and_retracts_an_old_judgement(tmp_path):
    async with opened(write(tmp_path, "[a] [b] [c] [d] ."), annotator="ana") as person:
        await person.press("m y G y Y")
        assert "“c” and “d” are the same" in person.display
        assert "ana · 20" in person.display and "typed" in person.display
        await person.press("j")
        assert person.link == ("a", "b")
        await person.press("l x escape escape")
        assert person.chains == [["c", "d"]]


async def test_finishing_first_shows_what_is_open(tmp_path):
    path = write(tmp_path, "[he]1 saw [she]1 and [it] .")
    async with opened(path) as person:
        await person.press("D")
        assert "2 findings" in person.display and "finished" not in person.lines[0]
        await person.press("y")
        assert "finished" in person.lines[0]
        await person.press("! enter")
        assert person.current == "she"
    assert journal.load(path).annotation.facts.finished
