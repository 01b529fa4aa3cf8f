import random
import re
from pathlib import Path

import pytest

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import Cell
from tests.session.mapped import RANKER, STRAY, TALE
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
        pane = "".join(line[:50] for line in person.lines[18:-3])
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
        await person.press("m")
        assert "Ada × She" in person.display
        await person.press("j l")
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
        await person.press("m +")
        assert glyphs(person, "likely")
        assert person.link == ("Ada Lind", "Ada Lind")
        await person.press("y -")
        assert state(person, *person.screen.state.cursor.link) == Cell.OPEN


async def test_the_matrix_narrows_to_chosen_chains(tmp_path):
    async with opened(write(tmp_path, "[Ada]1 [x]2 [She]1 [y]3 [z]4 [her]1 .")) as person:
        await person.press("* j j m l")
        assert person.link == ("Ada", "her")
        assert person.screen.matrix.axis().rows.tolist() == [0, 2, 5]
        await person.press("#")
        assert len(person.screen.matrix.axis().rows) == 6


def plain(folder, marked, keys, size=(100, 36)):
    return opened(write(folder, marked), size, keys=keys, resolver=RANKER)


async def test_while_one_reads_the_rows_are_the_choices_with_their_figures(tmp_path):
    filler = " ".join(f"[thing{n}]{n + 2} fell." for n in range(30))
    async with plain(tmp_path, f"[the mill]1 stood. {filler} [the mill] burned.", "") as person:
        first = person.screen.state.reading.choices(31)[0]
        assert first.row == 0
        pane = "\n".join(line[:50] for line in person.lines[18:])
        share = f"{min(first.confidence, 0.99):.0%}"
        assert re.search(f"the mill .*{share}", pane)
        await person.press("m")
        assert f"as a pair, {share} in the list" in person.display


async def test_one_key_goes_to_the_next_likely_link_and_judges_nothing_on_the_way(tmp_path):
    filler = " ".join(f"[a thing{n}]," for n in range(30))
    async with plain(tmp_path, f"[the mill] stood. {filler} [the mill] burned.", "m f") as person:
        assert person.link == ("the mill", "the mill")
        await person.press("enter")
        assert person.chains == [["the mill"] * 2] and not person.session.snapshot().different
        await person.press("g f")
        assert "no other likely link" in person.display


async def test_by_chain_entities_are_blocks_and_a_stray_stands_out_and_can_be_moved(tmp_path):
    async with plain(tmp_path, STRAY, "m v", (100, 50)) as person:
        assert person.screen.matrix.axis().rows.tolist()[:8] == [1, 3, 5, 7, 9, 10, 12, 14]
        assert max(map(len, person.styled("solid"))) == 7 * 3
        assert glyphs(person, "doubt").count("!") > 2 * 7
        await person.press("f")
        assert (
            person.screen.state.cursor.link[1] == 10
            and "in B “Bo”, but fits A “Ada”" in person.display
        )
        await person.press("> f")
        assert person.chains == [["Ada"] * 8, ["Bo"] * 7] and "no mention strays" in person.display
        await person.press("v")
        assert person.screen.matrix.axis().rows.tolist() == list(range(15))


async def test_a_stray_whose_link_is_judged_different_is_dismissed(tmp_path):
    async with plain(tmp_path, STRAY, "m v f n f") as person:
        assert "no mention strays" in person.display


async def test_zoomed_out_by_chain_each_of_the_largest_chains_has_its_own_line(tmp_path):
    marked = "[Ada]1 sang. " * 200 + "[Bo]2 wept. " * 3 + "[Cy]3 ran. " * 2
    async with plain(tmp_path, marked, "m v", (80, 24)) as person:
        assert re.search(r"A  Ada +200(.|\n)*B  Bo +3.*\n.*C  Cy +2", person.display)


async def test_collapsed_chains_are_shaded_by_likelihood_and_merged_or_kept_apart(tmp_path):
    marked = "[Ada]1 met [the dog]2. " * 3 + "[Ada]3 fed [the dog]2. " * 2
    async with plain(tmp_path, marked, "m e") as person:
        assert len(person.screen.matrix.axis().rows) == 3 and glyphs(person, "likely")
        await person.press("f")
        assert "“Ada” and " in person.display and "likely to be one entity" in person.display
        await person.press("n f")
        assert "no two chains look alike" in person.display and "×" in glyphs(person, "different")
        await person.press("u f y")
        assert person.chains == [["Ada"] * 5, ["the dog"] * 5] and "one chain" in person.display


async def test_the_earlier_mention_of_a_link_can_be_moved_too(tmp_path):
    async with plain(
        tmp_path, "[Bo]2 sang. [Ada]2 left. [She]1 saw [her]1 dog.", "m j <"
    ) as person:
        assert person.chains == [["Ada", "She", "her"]]
        await person.press("u")
        assert person.chains == [["Bo", "Ada"], ["She", "her"]]


async def test_escape_leads_from_every_view_back_to_single_links(tmp_path):
    async with plain(tmp_path, STRAY, "m") as person:
        for key in "vepZ":
            await person.press(key)
            assert not person.screen.matrix.scans
            await person.press("escape")
            assert person.screen.matrix.scans


async def test_the_timeline_shows_who_appears_where_and_leads_there(tmp_path):
    marked = "[Ada]1 sang. " * 30 + "[Bo]2 wept. " * 20
    async with plain(tmp_path, marked, "m p", (80, 24)) as person:
        ada, bo = (
            next(x for x in person.lines[10:] if f" {name} " in x and "▇" in x)
            for name in ("Ada", "Bo")
        )
        assert ada.rindex("▇") <= bo.index("▇") and "50%" in person.display
        await person.press("y x j l")
        assert len(person.chains) == 2 and not person.session.annotation.history.done
        await person.press("enter")
        assert (person.screen.state.focus, person.current) == ("text", "Bo")


async def test_zoomed_out_the_axes_are_labelled_and_chains_are_told_apart(tmp_path):
    marked = "[Ada]1 sang. " * 150 + "[Bo]2 wept. " * 150
    async with plain(tmp_path, marked, "m Z", (80, 24)) as person:
        state = person.screen.state
        styles = {style for line in person.frame[10:] for style in line.styles}
        assert {f"{state.style(0)} solid", f"{state.style(299)} solid"} <= styles
        assert re.search(r"mention +▏1 +▏\d+", person.display)
        assert "A Ada" in person.lines[-3] and "B Bo" in person.lines[-3]


async def test_a_conflict_is_shown_from_any_view(tmp_path):
    async with plain(tmp_path, FOUR, "m y j y k n l p") as person:
        await person.press("c")
        assert "≠" in person.display


@pytest.mark.parametrize("size", [(40, 12), (80, 24), (200, 50)])
@pytest.mark.parametrize("marked", [TALE, STRAY, "[a]1 [b]1"])
async def test_every_view_takes_every_key_at_any_size(tmp_path, size, marked):
    keys = [*"vveeppzzZffjjkllhGgLyn<>uu].*#}%", "enter", "escape"]
    chance = random.Random(0)
    async with plain(tmp_path, marked, "m", size) as person:
        for key in chance.choices(keys, k=50):
            await person.press(f"m {key}")
            assert {len(line) for line in person.frame} == {size[0]}


async def test_going_to_a_conflict_shows_the_text_even_after_a_full_screen():
    sample = Path(__file__).parents[2] / "sample_docs/find_the_conflict.coref.jsonl"
    async with opened(sample, keys="F c", read_only=True, blind=True) as person:
        assert "Matrix" in person.display and "came to see" in person.display
