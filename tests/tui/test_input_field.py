from textual import events

from corefmap.tui.config import Config
from tests.tui.driving import opened
from tests.tui.texts import write

PAIR = "[Ada]1 met [Bo]2 . [She]1 waved , and [he]2 bowed . [They] left ."


def field(person):
    return next(line for line in person.lines if line.startswith("│ › "))[4:-1].rstrip()


def names(person):
    return [entity.name for entity in person.session.snapshot().entities if entity.name]


async def test_the_caret_moves_and_the_editing_keys_act_at_it(tmp_path):
    async with opened(write(tmp_path, PAIR), keys="g N") as person:
        await person.type("da old Lnd")
        await person.press("left left i home A")
        assert field(person) == "Ada old Lind" and "d" in person.styled("cursor")
        await person.press("ctrl+e ctrl+left ctrl+w")
        assert field(person) == "Ada Lind"
        await person.press("delete ctrl+k B e r g x backspace enter")
        assert names(person) == ["Ada Berg"]


async def test_offered_text_is_replaced_by_typing_and_kept_by_an_arrow(tmp_path):
    async with opened(write(tmp_path, PAIR), keys="g N A d a enter N") as person:
        assert person.styled("selection") == ["Ada"]
        await person.press("right space L enter")
        assert names(person) == ["Ada L"]
        await person.press("N E v e enter")
        assert names(person) == ["Eve"]


async def test_up_recalls_earlier_input_of_the_same_kind(tmp_path):
    async with opened(write(tmp_path, PAIR)) as person:
        await person.press("/ m e t enter escape / l e f t enter escape N X enter / up")
        assert field(person) == "left" and "[left]" in person.display
        await person.press("up up")
        assert field(person) == "met"
        await person.press("down down")
        assert field(person) == ""


async def test_going_back_up_a_list_does_not_recall(tmp_path):
    async with opened(write(tmp_path, PAIR), keys="e a d a enter u e down up up") as person:
        assert "1 of 2" in person.display


async def test_a_paste_is_text_and_its_line_breaks_press_no_key(tmp_path):
    async with opened(write(tmp_path, PAIR)) as person:
        person.app.press("g", "N")
        person.app.post_message(events.Paste("[/b] Ada\r\ndd\x1b[2J\n"))
        await person.rest()
        assert field(person) == "[/b] Ada dd\ufffd[2J" and len(person.mentions) == 5
        await person.press("enter")
        assert names(person) == ["[/b] Ada dd\x1b[2J"]


async def test_a_long_text_scrolls_with_the_caret(tmp_path):
    async with opened(write(tmp_path, PAIR), (40, 14), keys="~") as person:
        await person.type("first " + "東京 e\u0301 " * 12 + "last")
        assert field(person).endswith("last")
        for _ in range(82):
            await person.press("left")
            assert person.styled("cursor") and {len(line) for line in person.frame} == {40}
        assert field(person).startswith("first")


async def test_own_keys_go_before_the_editing_keys(tmp_path):
    config = Config(theme="dark", ascii=False, keys={"typing.next": ["ctrl+k"]})
    async with opened(write(tmp_path, PAIR), config=config, keys="e ctrl+k") as person:
        assert "2 of 2" in person.display
