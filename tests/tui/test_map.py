import asyncio
import re

import pytest

from corefmap.core.som.som import COLUMNS, NODES
from corefmap.tui.config import Config
from corefmap.tui.render.theme import theme_names
from tests.session.mapped import PLAIN, TALE
from tests.tui import texts
from tests.tui.driving import opened

SAME_WORDS = "s p / s t r i n g enter enter a"


def tale(folder, keys="", size=(160, 44), marked=TALE, **options):
    return opened(texts.write(folder, marked), size, keys=keys, resolver=PLAIN, **options)


async def test_the_map_follows_the_text_and_counts_each_edit(tmp_path):
    async with tale(tmp_path, "j") as person:
        pane = person.screen.map
        assert pane.node == pane.mapping.node_of((0, 1))
        assert "0 different" in person.display and "0,1" not in person.display
        await person.press("m n")
        assert pane.node_stats().state_counts.sum(axis=0).tolist() == [77, 0, 1]
        assert "0,1" in person.display
        await person.press("u")
        assert "0,1" not in person.display


async def test_the_other_panes_follow_the_map(tmp_path):
    async with tale(tmp_path, "s g") as person:
        pane, seen = person.screen.map, set()
        for _ in range(COLUMNS - 1):
            await person.press("l")
            if pane.node_stats().sizes[pane.node]:
                assert pane.mapping.node_of(person.screen.state.cursor.link) == pane.node
                seen.add(person.screen.state.cursor.link)
        assert len(seen) > 2
        await person.press("G l j")
        assert pane.node == NODES - 1
        await person.press("o o")
        await asyncio.sleep(0.3)
        assert " × ".join(person.link) in person.display


async def test_a_key_goes_down_a_plane_from_its_highest_node(tmp_path):
    async with tale(tmp_path, "s G p enter o") as person:
        first, node = person.link, person.screen.map.node
        await person.press("o")
        assert node != person.screen.map.node
        assert all(a.lower() == b.lower() for a, b in (first, person.link))


async def test_labels_cycle(tmp_path):
    async with tale(tmp_path, "s", marked="[Ada]1 sang. [She]1 saw [Bo].") as person:
        assert "same,different" in person.display and "1,0" in person.display
        await person.press("v")
        assert "open links" in person.display and "1,0" not in person.display
        assert "1" in person.styled("warning")
        await person.press("v")
        assert "share of same" in person.display and " 100% " in person.display


async def test_selected_links_are_blue_in_the_matrix_and_a_key_steps_through_them(tmp_path):
    async with tale(tmp_path, SAME_WORDS) as person:
        assert "6 links" in person.display
        await person.press("m g")
        assert person.styled("selected")
        visited = []
        for _ in range(6):
            await person.press("b")
            visited.append(person.link)
        assert all(a.lower() == b.lower() for a, b in visited)
        await person.press("s x")
        assert not person.styled("selected") and person.screen.state.selected_links is None


async def test_a_sweep_waits_for_enter_spares_what_is_left_out_and_is_one_undo(tmp_path):
    async with tale(tmp_path, f"{SAME_WORDS} y") as person:
        assert "labels 6 links same" in person.display and "5 chains merged" in person.display
        await person.press("escape")
        assert person.chains == []
        await person.press("y / m i l l enter space")
        assert "1 left out" in person.display and person.link == ("the mill", "the mill")
        await person.press("enter")
        assert person.chains == [["Ada"] * 3, ["Bo"] * 2, ["The wheel", "the wheel"]]
        await person.press("u")
        assert person.chains == []


async def test_a_sweep_lists_the_links_that_say_otherwise(tmp_path):
    marked = "[Orla]1 sailed. [Orla]2 sank. [Orla] swam."
    async with tale(tmp_path, f"{SAME_WORDS} y", marked=marked) as person:
        assert "2 say otherwise" in person.display
        await person.press("tab")
        assert "otherwise" in "".join(person.styled("chosen"))
        await person.press("enter")
        assert person.chains == [["Orla", "Orla"]]


async def test_listed_links_can_be_judged_one_by_one(tmp_path):
    async with tale(tmp_path, f"{SAME_WORDS} enter g") as person:
        assert "1 of 6" in person.display
        await person.press("y n")
        assert person.chains == [["Ada", "Ada"]]
        assert len(person.session.snapshot().different) == 1
        await person.press("enter")
        assert person.screen.state.focus == "matrix"


async def test_planes_combine_and_escape_restores_the_shading(tmp_path):
    async with tale(tmp_path, "s p space j space space enter") as person:
        assert "head match and no word overlap" in person.display
        await person.press("p g escape")
        assert "head match and no word overlap" in person.display
        await person.press("p g enter a")
        assert "no plane is shown" in person.display


async def test_confidence_is_a_plane_except_when_blind(tmp_path):
    async with tale(tmp_path, "s p g j enter a") as person:
        assert "resolver's confidence" in person.display and person.screen.state.selected_links
    async with tale(tmp_path, "s p", blind=True) as person:
        assert "confidence" not in person.display


async def test_keys_after_retraining_act_on_the_new_map(tmp_path):
    async with tale(tmp_path, "s space r j enter") as person:
        pane = person.screen.map
        assert pane.node_stats().sizes.sum() == 9 * 8 // 2 and not pane.selected
        await person.press("r a enter")
        assert "a map needs a feature" in person.display
        await person.press("j j space enter o space")
        assert (pane.node_stats().sizes > 0).sum() == 2 and "1 feature" in person.display
        assert len(person.screen.state.selected_links) in (6, 30)


async def test_without_links_or_the_right_to_write_the_keys_say_so(tmp_path):
    async with tale(tmp_path, "s l space enter escape y enter", marked="[Ada] sang.") as person:
        assert "would label no link" in person.display
    async with tale(tmp_path, f"{SAME_WORDS} y", read_only=True) as person:
        assert "this document is read-only" in person.display


@pytest.mark.parametrize("size", [(40, 12), (80, 24), (200, 50)])
async def test_every_theme_draws_the_map_and_its_dialogs_at_any_size(tmp_path, size):
    config = Config(theme="dark", ascii=False)
    async with opened(texts.write(tmp_path, TALE), size, config, resolver=PLAIN) as person:
        for _ in theme_names():
            for keys in ("s %", "p", "enter a", "y", "escape r", "escape x p g enter"):
                await person.press(keys)
                assert {len(line) for line in person.frame} == {size[0]}
                assert len(person.lines) == size[1]


async def test_in_ascii_no_mark_reads_as_part_of_a_label(tmp_path):
    config = Config(theme="dark", ascii=True)
    async with opened(texts.write(tmp_path, TALE), (80, 24), config, resolver=PLAIN) as person:
        await person.press("s v")
        assert re.search(r"  \d+  +\d+  ", person.display)
        assert not re.search(r"[·•●◉]\d", person.display)


async def test_on_a_small_screen_the_focused_map_keeps_the_matrix_in_view(tmp_path):
    async with tale(tmp_path, "s o space", size=(80, 24)) as person:
        assert all(f"─ {title} " in person.display for title in ("Text", "Matrix", "Map"))
        assert "same,different" in person.display and person.styled("selected")
