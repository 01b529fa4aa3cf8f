from corefmap.tui.screens.base import SMALLEST
from corefmap.tui.screens.tutorial import TutorialScreen
from tests.tui.driving import opened, showing


def number_of(person, name):
    """The digit in the list on the right."""
    listed = (line.split("││ ")[-1] for line in person.lines if "││ " in line)
    return next(line[0] for line in listed if name in line)


async def test_the_lessons_can_be_followed_to_the_end():
    async with opened(None, (80, 24)) as person:

        async def lesson(title, keys):
            assert title in person.lines[1] and "Not quite" not in person.display, person.display
            await person.press(keys)

        await lesson("New entities", "n n")
        await lesson("Pick an entity", "enter enter")
        await lesson("A sentence at a time", "space")
        await lesson("Up to a doubt", ".")
        await lesson("Up to a doubt", number_of(person, "M  "))
        await lesson("Up to any mistake", "y f ' m")
        await lesson("Nobody", "0")
        await lesson("Delete a mention", "d space")
        await lesson("Mend a mention", "enter , n")
        await lesson("Add a mention", "o s d space")
        await lesson("Speakers", '" 2 1')
        assert "Matrix" not in person.display and "Map" not in person.display
        await lesson("Finish", "D y")
        assert "story.conll ·" in person.display and "Lind      …  0)" in person.display
        await lesson("Export", "I")
        assert "Matrix ·" in person.display and "Map" not in person.display
        await lesson("The matrix", "m y")
        await lesson("Make a conflict", "n")
        await lesson("Mend the conflict", "w x")
        await lesson("The map", "s ]")
        await lesson("Sweep", "y enter")
        await lesson("On your own", "t g J space space")
        assert "Done" in person.lines[1], person.display


async def test_a_wrong_answer_is_named_until_it_is_undone_and_a_lesson_can_be_skipped():
    async with opened(None) as person:
        for keys, mistake in (
            ("n n n", "“She” is “Ada Lind”"),
            ("d", "“She” is a mention"),
            ("I I I I n", "“It” refers to nothing"),
            ("0 n", "“course” is no mention"),
            ("d space space", "“wheel” should be “a new wheel”"),
        ):
            await person.press(keys)
            assert f"Not quite: {mistake}" in person.display
            await person.press("u")
            assert "Not quite" not in person.display


async def test_the_lesson_on_the_matrix_fits_the_smallest_screen():
    async with showing(TutorialScreen(1), SMALLEST) as person:
        assert "Tom Reed" in person.display
        await person.press(person.app.ui.keymap.label("document.matrix"))
        assert "Matrix" in person.display
