import random
import re
from dataclasses import replace

import pytest

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Entity
from corefmap.core.evaluation.diff import diff
from corefmap.core.formats import journal
from corefmap.core.session import SessionOptions
from corefmap.core.som.link_types import LINK_TYPES
from corefmap.core.som.regions import Region
from corefmap.core.som.som import COLUMNS, NODES
from corefmap.tui.config import Config
from corefmap.tui.panes.map_names import placed_names
from corefmap.tui.render.theme import theme_names
from corefmap.tui.screens.diff import DiffScreen
from tests.session.mapped import PLAIN, RANKER, STRAY, TALE, machine_made
from tests.tui import texts
from tests.tui.driving import opened, showing

SAME_WORDS = "s p / s t r i n g enter enter a"
CROWD = " ".join(f"[the w{n}] fell. [the w{n}] rose." for n in range(30))


def tale(folder, keys="", size=(160, 44), marked=TALE, resolver=PLAIN, **options):
    return opened(texts.write(folder, marked), size, keys=keys, resolver=resolver, **options)


def settled(person):
    return int(person.session.annotation.rows.settled.sum())


async def test_the_map_follows_the_text_and_counts_each_edit(tmp_path):
    async with tale(tmp_path, "s e v t j") as person:
        pane = person.screen.map
        assert pane.node == pane.mapping.node_of((0, 1))
        await person.press("m n s")
        assert pane.node_stats().state_counts.sum(axis=0).tolist() == [77, 0, 1]
        assert "1 different" in person.display and re.search(r"-1\b", person.display)
        await person.press("u")
        assert not re.search(r"-1\b", person.display)


async def test_one_key_switches_between_the_likely_links_and_all(tmp_path):
    async with tale(tmp_path, "s") as person:
        likely = person.screen.map.node_stats().sizes.sum()
        assert "likely links" in person.display and likely <= 3 * 12
        await person.press("e")
        assert "all links" in person.display and person.screen.map.node_stats().sizes.sum() == 78
        await person.press("e")
        assert person.screen.map.node_stats().sizes.sum() == likely


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_every_region_is_named_and_the_node_shows_examples(tmp_path, size):
    async with tale(tmp_path, "s G", size) as person:
        written = " ".join(person.styled("region"))
        await person.press("o")
        for region in person.screen.map.node_stats().regions:
            assert any(set(name.split()) <= set(written.split()) for name in region.names)
        assert re.search(r"open .*\[{}\].*\[{}\]".format(*person.link), person.display)


@pytest.mark.parametrize("size", [(6, 1), (8, 2), (16, 4)])
def test_names_stay_inside_their_regions_and_apart(size):
    chance, (width, height) = random.Random(0), size
    types = [(node // 3 + chance.randrange(2)) % len(LINK_TYPES) for node in range(NODES)]
    regions = tuple(
        Region(
            each.names,
            each.band,
            frozenset(n for n in range(NODES) if types[n] == number),
            frozenset(),
        )
        for number, each in enumerate(LINK_TYPES)
    )
    cells = []
    for y, x, text, _ in placed_names(regions, width, height):
        cells += [(y, column) for column in range(x, x + len(text) + 1)]
        nodes = {y // height * COLUMNS + column // width for column in range(x, x + len(text))}
        assert len({types[node] for node in nodes}) == 1
    assert len(cells) == len(set(cells)) > NODES


async def test_moving_in_the_map_leaves_the_text_until_a_link_is_asked_for(tmp_path):
    async with tale(tmp_path, "s o") as person:
        pane, state = person.screen.map, person.screen.state
        start, first = state.cursor.position, pane.node
        await person.press("G l j")
        assert pane.node == NODES - 1 and state.cursor.position == start
        node = next(n for n in range(NODES) if n != first and pane.node_stats().sizes[n])
        await person.press("g " + "j " * (node // COLUMNS) + "l " * (node % COLUMNS))
        assert len(state.selected_links) == pane.node_stats().sizes[node]
        await person.press("m")
        assert pane.mapping.node_of(state.cursor.link) == node and state.selected_links is None
        await person.press("s b")
        assert pane.mapping.node_of(state.cursor.link) == node


async def test_a_small_map_without_the_focus_lists_its_regions(tmp_path):
    async with tale(tmp_path, size=(80, 24)) as person:
        assert "s shows the map" in person.display and "same words" in person.display


async def test_a_key_goes_down_a_plane_from_its_highest_node(tmp_path):
    async with tale(tmp_path, "s G p enter o") as person:
        first, node = person.link, person.screen.map.node
        await person.press("o")
        assert node != person.screen.map.node
        assert all(a.lower() == b.lower() for a, b in (first, person.link))


async def test_labels_cycle(tmp_path):
    async with tale(tmp_path, "s e v", marked="[Ada]1 sang. [She]1 saw [Bo].") as person:
        assert "+same -different" in person.display and " +1 " in person.display
        await person.press("v")
        assert "open links" in person.display and " +1 " not in person.display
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
        await person.press("s x m")
        assert not person.styled("selected") and person.screen.state.selected_links is None


async def test_a_sweep_shows_groups_settles_them_at_enter_and_is_one_undo(tmp_path):
    async with tale(tmp_path, f"{SAME_WORDS} y") as person:
        assert "Ada ×3" in person.display and "settles 5 mentions in 4 groups" in person.display
        await person.press("escape")
        assert person.chains == []
        await person.press("y")
        await person.press("/ m i l l enter space")
        assert "1 group left out" in person.display
        await person.press("enter")
        assert person.chains == [["Ada"] * 3, ["Bo"] * 2, ["The wheel", "the wheel"]]
        assert "4 of 13 mentions settled" in person.lines[0]
        await person.press("t n")
        await person.press("n " * 4)
        assert person.current == "He"  # the second "Ada" is passed over
        await person.press("u " * 6)
        assert person.chains == []


async def test_one_mention_of_a_group_can_be_left_out(tmp_path):
    async with tale(tmp_path, f"{SAME_WORDS} y l j space") as person:
        assert "left out" in person.display and "met [Ada]" in person.display
        await person.press("h enter")
        rows = person.session.annotation.rows
        assert rows.members(0).tolist() == [0, 8] and not rows.settled[5]


async def test_a_sweep_takes_only_the_groups_that_were_on_the_screen(tmp_path):
    async with tale(tmp_path, f"{SAME_WORDS} y", (80, 24), CROWD) as person:
        assert "19 groups not seen" in person.display
        await person.press("G")
        await person.press("y")
        assert settled(person) == len(person.chains) == 22
        await person.press("u a y enter")
        assert person.chains == [] and "8 groups not seen" in person.display
        await person.press("enter enter")
        assert settled(person) == 30


async def test_a_sweep_settles_a_machines_mention_only_once_it_was_listed(tmp_path):
    path = tmp_path / "system.coref.jsonl"
    path.write_bytes(journal.dumps(machine_made(" ".join(f"[Ada]1 sang n{n}." for n in range(30)))))
    async with opened(path, (80, 24), keys=f"{SAME_WORDS} y", resolver=PLAIN) as person:
        listed = len(re.findall(r"│ +│ .*\[Ada\]", person.display))
        await person.press("y")
        assert 5 < listed < 30 and settled(person) == listed - 1
        await person.press("u a y enter enter")
        assert settled(person) == 0
        await person.press("enter")
        assert settled(person) == 29


async def test_escape_closes_an_opened_group_before_the_preview(tmp_path):
    async with tale(tmp_path, f"{SAME_WORDS} y l escape") as person:
        assert "Ada ×3" in person.display
        await person.press("escape")
        assert not person.screen.ui.dialogs


async def test_a_key_selects_the_sure_nodes_of_one_region_after_another(data, tmp_path):
    source = next((data / "coref/en/litbank/train").iterdir())
    gold = formats.read(source)[0]
    start = replace(gold, entities=[Entity((m.id,), settled=False) for m in gold.mentions])
    (tmp_path / "a.coref.jsonl").write_bytes(journal.dumps(start))
    async with opened(tmp_path / "a.coref.jsonl", (200, 80), keys="s ] y enter") as person:
        first = settled(person)
        await person.press("] y enter")
        assert 0 < first < settled(person)


async def test_a_sweep_counts_the_links_that_say_otherwise(tmp_path):
    marked = "[Orla]1 sailed. [Orla]2 sank. [Orla] swam."
    async with tale(tmp_path, f"{SAME_WORDS} y", marked=marked) as person:
        assert "2 links against other decisions" in person.display
        await person.press("enter")
        assert person.chains == [["Orla", "Orla"]]


async def test_a_sweep_of_different_parts_the_chains(tmp_path):
    async with tale(tmp_path, f"{SAME_WORDS} n") as person:
        assert "labels 6 links different" in person.display
        await person.press("space enter")
        assert len(person.session.snapshot().different) == 5 and not settled(person)


async def test_an_odd_link_is_found_listed_first_and_mended(tmp_path):
    async with tale(tmp_path, "s d", marked=STRAY, resolver=RANKER) as person:
        assert "shaded by odd links" in person.display
        assert 10 in person.screen.state.cursor.link
        await person.press("a enter")
        assert "different?" in "".join(person.styled("chosen"))
        while person.screen.state.cursor.link[1] != 10:
            await person.press("j")
        await person.press("> escape d")
        assert person.chains == [["Ada"] * 8, ["Bo"] * 7]
        assert "no link on this map is odd" in person.display


async def test_the_theme_can_be_changed_while_odd_links_shade_the_map(tmp_path):
    async with tale(tmp_path, "s d", marked=STRAY, resolver=RANKER) as person:
        for _ in theme_names():
            await person.press("%")
            assert "shaded by odd links" in person.display


async def test_against_a_key_the_map_says_which_links_the_response_gets_wrong():
    key, response = texts.snapshot(STRAY.replace("[Ada]2", "[Ada]1")), texts.snapshot(STRAY)
    screen = DiffScreen([diff(key, response)], SessionOptions(resolver=PLAIN))
    async with showing(screen, (160, 44), keys="s i") as person:
        assert "differences from the key" in person.display
        assert re.search(r"same \w+ +\d+ +2 +0 +\d+%", person.display)
        await person.press("enter enter")
        assert "missed" in "".join(person.styled("chosen"))
        await person.press("enter")
        assert "same in the key only" in person.display and "○" in person.display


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
    async with tale(tmp_path, "s p enter p g j enter") as person:
        assert "shaded by likelihood of same" in person.display
    async with tale(tmp_path, "s p", blind=True) as person:
        assert "likel" not in person.display


async def test_keys_after_retraining_act_on_the_new_map(tmp_path):
    async with tale(tmp_path, "s e space r j enter") as person:
        pane = person.screen.map
        assert pane.node_stats().sizes.sum() == 9 * 8 // 2 and not pane.selected
        await person.press("r a enter")
        assert "a map needs a feature" in person.display
        await person.press("j j space enter o space")
        assert (pane.node_stats().sizes > 0).sum() == 2 and "1 feature" in person.display
        assert len(person.screen.state.selected_links) in (6, 30)


async def test_without_links_or_the_right_to_write_the_keys_say_so(tmp_path):
    async with tale(tmp_path, "s l i b space enter escape y enter", marked="[Ada] sang.") as person:
        assert "would label no link" in person.display
    async with tale(tmp_path, f"{SAME_WORDS} y", read_only=True) as person:
        assert "this document is read-only" in person.display


@pytest.mark.parametrize("size", [(40, 12), (80, 24), (200, 50)])
async def test_every_theme_draws_the_map_and_its_dialogs_at_any_size(tmp_path, size):
    config = Config(theme="dark", ascii=False)
    async with opened(texts.write(tmp_path, TALE), size, config, resolver=PLAIN) as person:
        for _ in theme_names():
            for keys in (
                "s %",
                "p",
                "enter a",
                "y",
                "l",
                "escape r",
                "escape i",
                "escape x p g enter",
            ):
                await person.press(keys)
                assert {len(line) for line in person.frame} == {size[0]}
                assert len(person.lines) == size[1]


async def test_in_ascii_no_mark_reads_as_part_of_a_label(tmp_path):
    config = Config(theme="dark", ascii=True)
    async with opened(texts.write(tmp_path, TALE), (80, 24), config, resolver=PLAIN) as person:
        await person.press("s e v v")
        assert re.search(r"[ ▏]\d+  +\d+ ", person.display)
        assert not re.search(r"[·•●◉]\d", person.display)


async def test_on_a_small_screen_the_focused_map_keeps_the_matrix_in_view(tmp_path):
    async with tale(tmp_path, "s o space", size=(80, 24)) as person:
        assert all(f"─ {title} " in person.display for title in ("Text", "Matrix", "Map"))
        assert person.styled("region") and person.styled("selected")
