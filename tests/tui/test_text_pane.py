import random
import re
from dataclasses import replace

import pytest

from corefmap.core.formats import journal
from corefmap.core.session.letters import COLOURS
from corefmap.tui.config import Config
from corefmap.tui.render.theme import Theme, chain_style, theme_names
from tests.tui.driving import opened
from tests.tui.texts import snapshot, write

STORY = (
    "[Ada Lind]1 met [Tom Reed]2 . [She]1 smiled . "
    "[Tom Reed] thanked [a friend of [Ada Lind]] . [Rain] fell on [the town] ."
)


def text_of(person):
    """The text pane's words, as on one line."""
    lines = person.lines[2:]
    end = next(number for number, line in enumerate(lines) if line.startswith("╰"))
    return " ".join(" ".join(line.split("│")[1] for line in lines[:end]).split())


async def test_only_the_current_sentence_has_brackets_and_guesses(tmp_path):
    async with opened(write(tmp_path, STORY)) as person:
        assert (
            text_of(person)
            .replace("?", "")
            .startswith(
                "Ada Lindᵃ met Tom Reedᵗ . Sheᵃ smiled . "
                "‹Tom Reed›T thanked ⟨a friend of ‹Ada Lind›A⟩ . Rain fell on the town ."
            )
        )
        assert "T Tom Reed A Ada Lind" in text_of(person)
        assert person.styled("nested2") == ["‹Ada Lind›"]


async def test_a_mention_that_was_left_open_keeps_its_brackets(tmp_path):
    async with opened(write(tmp_path, STORY)) as person:
        await person.press("enter j j")
        assert "Tom Reedᵗ thanked ⟨a friend of ‹Ada Lind›⟩ . ‹Rain›" in text_of(person)


async def test_all_brackets_and_the_full_screen_are_remembered(tmp_path):
    async with opened(write(tmp_path, STORY), keys="Z F", blind=True):
        pass
    async with opened(write(tmp_path, STORY, "other"), blind=True) as person:
        assert "[She]A smiled" in text_of(person) and "‹the town›" in text_of(person)
        assert "Matrix" not in person.display
        await person.press("Z F")
    async with opened(write(tmp_path, STORY, "third"), blind=True) as person:
        assert "Sheᵃ smiled" in text_of(person) and "Matrix" in person.display


async def test_letters_and_colours_are_the_same_in_the_next_sitting(tmp_path):
    def looks(person):
        return [person.screen.state.letters.letter(row) for row in range(len(person.session))]

    path = write(tmp_path, "[Abe] met [Ada] . [Ada] left . [Abe] ran . [Abe] fell .")
    async with opened(path, keys="space space space space") as person:
        before = looks(person)
        assert before[1].text == "A" and len(set(before)) == 2
    async with opened(path) as person:
        assert looks(person) == before


@pytest.mark.parametrize("size", [(80, 24), (60, 16), (120, 36)])
async def test_the_sentence_and_some_text_to_come_are_always_in_view(tmp_path, size):
    text = " ".join(f"[Guest{n}] came to [the long table] at last{n} ." for n in range(40))
    async with opened(write(tmp_path, text), size, blind=True) as person:
        for n in range(39):
            assert f"last{n} . Guest{n + 1}" in text_of(person)
            await person.press("n n")


async def test_both_ends_of_any_link_are_in_view_at_any_size(tmp_path):
    chance = random.Random(0)
    words = (
        f"[w{n}]{n % 40 + 1} {chance.choice(['and', 'with', 'or'] * 9 + ['.'])}" for n in range(200)
    )
    async with opened(write(tmp_path, " ".join(words)), blind=True) as person:
        row = 0
        for _ in range(300):
            row = chance.choice([row + 1, row + 4, row - 1, chance.randrange(200)]) % 200
            partner = chance.choice([row - 2, row - 15, row + 9, row + 100]) % 200
            person.screen.state.cursor.go(row, partner)
            lines = person.screen.text.paint(chance.choice([44, 80]), chance.choice([7, 9, 14]))
            shown = re.findall(r"w\d+", " ".join(map(str, lines)))
            assert {f"w{row}", f"w{partner}"} <= set(shown)


async def test_two_entities_of_one_colour_are_told_apart_where_they_meet(tmp_path):
    story = snapshot("[Rain] fell . [Ada]1 met [Tom]2 . [She]1 knew [him]2 .")
    story = replace(story, letters={"A": (1, 3), "T": (2, 3)})
    (tmp_path / "story.coref.jsonl").write_bytes(journal.dumps(story))
    async with opened(tmp_path / "story.coref.jsonl", blind=True) as person:
        assert person.styled("twin") == ["Tom", "him"]


async def test_a_label_hides_no_letter_of_the_text(tmp_path):
    async with opened(write(tmp_path, STORY), keys="y") as person:
        assert "thanked aa friend of sAda Lind›A" in text_of(person)
        await person.press("escape o")
        assert "aTom sReed dthanked" in text_of(person)


async def test_without_colour_or_unicode_a_chain_is_underlined_and_lettered(tmp_path):
    async with opened(write(tmp_path, STORY), config=Config(theme="mono", ascii=True)) as person:
        assert "She_A smiled" in text_of(person)
        assert person.styled("in_chain") == ["Ada Lind", "Tom Reed", "She"]
        assert person.app.ui.theme.style("in_chain").underline


@pytest.mark.parametrize("theme", [name for name in theme_names() if name != "mono"])
def test_no_two_colours_of_a_theme_look_alike(theme):
    assert len({Theme(theme).style(chain_style(n)) for n in range(COLOURS)}) == COLOURS
