import shutil

from platformdirs import user_cache_path

from tests.tui.driving import opened

FIRST = (
    "Today Ada bought a mill. Bo laughed. Tom left. Today he sold a boat. "
    "Mia sang. Eve wept. Today she found a key."
)
THRICE = "Today Ada bought a mill. Today Tom sold a boat. Today Mia sang."
SECOND = "Today Lena painted a door. Max slept. Today he lost a coin."


def written(folder, name, text):
    (path := folder / name).write_text(text)
    return path


def todays(person):
    return person.mentions.count("Today")


async def corrected(folder, **options):
    """A first document, in which the annotator has twice deleted "Today"."""
    async with opened(written(folder, "first.txt", FIRST), **options) as person:
        while person.screen.state.reading.next_unsettled() is not None:
            await person.press("d" if person.current == "Today" else "enter")
        return [step.action.what for step in person.session.annotation.history.done]


async def test_a_correction_changes_the_text_to_come_and_undo_takes_that_back(tmp_path):
    path = written(tmp_path, "first.txt", THRICE)
    async with opened(path) as person:
        await person.press("d")
        await person.press("space")
        assert person.current == "Today"
        await person.press("d")
        assert todays(person) == 0 and len(person.session.annotation.history.done) == 3
        await person.press("u")
        assert person.current == "Today"
        await person.press("d")
        mentions = person.mentions
    async with opened(path) as person:
        assert person.mentions == mentions and not person.session.notices


async def test_what_is_on_screen_stays(tmp_path):
    path = written(tmp_path, "first.txt", THRICE)
    async with opened(path) as person:
        person.screen.ui.layout.brackets = True
        for keys in ("escape d", "space", "d"):
            await person.press(keys)
        assert todays(person) == 1


async def test_the_next_document_begins_with_what_its_annotator_has_taught(tmp_path):
    actions = await corrected(tmp_path, annotator="ana")
    assert sum("delete" in each for each in actions) < 3
    second = written(tmp_path, "second.txt", SECOND)
    async with opened(second, annotator="ana") as person:
        assert todays(person) == 0 and person.current == "Lena"
    async with opened(second, annotator="bo") as person:
        assert todays(person) == 2

    # Without the cache, the journal is enough. The first sentence is on screen by then.
    shutil.rmtree(user_cache_path("corefmap") / "learning")
    async with opened(written(tmp_path, "third.txt", SECOND), annotator="ana") as person:
        assert todays(person) == 1 and person.current == "Today"
