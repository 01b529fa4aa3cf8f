from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import Cell
from tests.tui.driving import opened
from tests.tui.texts import FOUR, write

MET = "[Ada] met [Bo] . [She] waved . [He] left ."


def state(person, row, column):
    return cells.cell(person.session.annotation, row, column)


def glyphs(person, role):
    return "".join(person.styled(role)).replace(" ", "")


async def test_three_judgements_settle_all_six_links_of_four_mentions(tmp_path):
    async with opened(write(tmp_path, FOUR)) as person:
        await person.press("m enter enter enter t")
        assert person.chains == [["Ada", "She", "The singer", "her"]]
        await person.press("m")
        pane = "".join(line[:50] for line in person.lines[18:-2])
        assert (pane.count("■"), pane.count("▪")) == (3, 3)


async def test_a_contradiction_turns_magenta_and_can_be_mended_from_its_explanation(tmp_path):
    async with opened(write(tmp_path, FOUR)) as person:
        await person.press("m y j y k n l")
        assert "1 conflict" in person.lines[0]
        assert glyphs(person, "conflict").count("◆") == 2
        await person.press("t c")
        assert (person.screen.state.focus, person.link) == ("matrix", ("Ada", "The singer"))
        await person.press("w")
        for words in ("Ada ≠ The singer", "Ada = She", "She = The singer"):
            assert words in person.display
        await person.press("G x escape")
        assert "conflict" not in person.lines[0]
        assert person.chains == [["Ada", "She"]]


async def test_detaching_an_end_mends_a_conflict(tmp_path):
    async with opened(write(tmp_path, FOUR)) as person:
        await person.press("m y j y k n }")
        assert not person.session.annotation.chains.conflicts
        assert person.chains == [["Ada", "She"]]


async def test_retracting_the_link_that_fused_two_chains_brings_both_back(tmp_path):
    async with opened(write(tmp_path, "[Ada]1 met [Bo]2 . [She]1 waved . [He]2 left .")) as person:
        await person.press("m G y")
        assert (
            "merge “Ada” with “Bo”" in person.display or "merge “Bo” with “Ada”" in person.display
        )
        assert person.chains == [["Ada", "Bo", "She", "He"]]
        assert "conflict" not in person.lines[0]
        await person.press("x")
        assert person.chains == [["Ada", "She"], ["Bo", "He"]]
        assert "4 of 4 mentions settled" in person.lines[0]


async def test_enter_marks_the_cells_stepped_over_and_follows_the_chain(tmp_path):
    async with opened(write(tmp_path, MET)) as person:
        await person.press("m l enter")
        assert state(person, 0, 1) == Cell.JUDGED_DIFFERENT
        assert state(person, 0, 2) == Cell.JUDGED_SAME
        assert state(person, 1, 2) == Cell.DIFFERENT
        assert person.link == ("She", "He")
        await person.press(".")
        assert person.link == ("Bo", "He")
        await person.press("enter .")
        assert "4 of 4 mentions settled" in person.lines[0]
        await person.press("u u u u")
        assert state(person, 0, 1) == state(person, 0, 2) == Cell.OPEN


async def test_the_other_strategy_goes_on_to_the_next_row(tmp_path):
    async with opened(write(tmp_path, MET)) as person:
        await person.press("m l ,")
        assert person.link == ("Bo", "He")


async def test_cells_that_were_jumped_over_stay_open(tmp_path):
    async with opened(write(tmp_path, MET)) as person:
        await person.press("m L enter")
        assert [state(person, 0, n) for n in (1, 2, 3)] == [Cell.OPEN, Cell.OPEN, Cell.JUDGED_SAME]


async def test_jumps_along_a_chain_and_to_the_next_open_cell(tmp_path):
    async with opened(write(tmp_path, "[a]1 [b]2 [c]1 [d]2 [e]1 [f] .")) as person:
        await person.press("m g ]")
        assert person.link == ("a", "c")
        await person.press("]")
        assert person.link == ("c", "e")
        await person.press("[ o")
        assert person.link == ("a", "f")
        await person.press("o")
        assert person.link == ("b", "f")


async def test_the_text_follows_the_matrix_and_the_matrix_the_text(tmp_path):
    async with opened(write(tmp_path, "[Ada]1 met [Bo]2 . [She]1 waved . [He]2 left .")) as person:
        await person.press("j j")
        assert "Matrix · Ada × She" in person.display
        await person.press("m j l")
        assert (person.styled("partner")[0], person.styled("cursor")[0]) == ("[Bo]", "[He]")
        await person.press("t")
        assert "Who is “He”?" in person.display


async def test_one_conflict_shows_with_the_whole_document_on_one_screen(tmp_path):
    text = " ".join(f"[w{n}]{n % 7 + 1} ." for n in range(1500))
    async with opened(write(tmp_path, text), (80, 24)) as person:
        await person.press("m " + "l " * 13 + "n G Z")
        assert person.screen.matrix.zoom == "whole"
        assert any("≠" in line for line in person.lines[10:])


async def test_open_cells_are_shaded_by_confidence_and_keys_go_to_the_extremes(tmp_path):
    text = "[Ada Lind] met [a dog] . [Rain] fell on [the town] . [Ada Lind] ran ."
    async with opened(write(tmp_path, text)) as person:
        assert glyphs(person, "likely")
        await person.press("m +")
        assert person.link == ("Ada Lind", "Ada Lind")
        await person.press("y -")
        assert state(person, *person.screen.state.cursor.link) == Cell.OPEN


async def test_the_matrix_narrows_to_chosen_chains(tmp_path):
    async with opened(write(tmp_path, "[Ada]1 [x]2 [She]1 [y]3 [z]4 [her]1 .")) as person:
        await person.press("* j j m l")
        assert person.link == ("Ada", "her")
        assert person.screen.matrix.shown().tolist() == [0, 2, 5]
        await person.press("#")
        assert len(person.screen.matrix.shown()) == 6
