from tests.tui.driving import opened


async def test_the_lessons_can_be_followed_to_the_end():
    async with opened(None, (80, 24)) as person:

        async def lesson(title, keys):
            assert title in person.lines[1], person.display
            await person.press(keys)

        await lesson("New entities", "n n")
        await lesson("Pick an entity", "enter enter")
        await lesson("A sentence at a time", "space")
        await lesson("Nobody", "0")
        await lesson("Mark a mention", "h h v l enter n")
        await lesson("The matrix", "m y")
        await lesson("Make a conflict", "n")
        await lesson("Mend it", "w x")
        await lesson("The map", "s space")
        await lesson("Sweep", "I")
        await lesson("On your own", "t J space space")
        assert "Done" in person.lines[1], person.display


async def test_a_wrong_answer_is_named_until_it_is_undone():
    async with opened(None) as person:
        await person.press("n n n")
        assert "Not quite: “She” is “Ada Lind”" in person.display
        await person.press("u")
        assert "Not quite" not in person.display


async def test_a_skipped_lesson_leaves_the_next_one_workable():
    async with opened(None, keys="m I I I 0 I I I") as person:
        assert "The map" in person.lines[1] and "{It}" in person.display
