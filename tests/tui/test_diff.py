from corefmap.core.evaluation.diff import diff
from corefmap.core.session import SessionOptions
from corefmap.tui.screens.diff import DiffScreen
from tests.tui.driving import showing
from tests.tui.texts import snapshot

KEY = "[Ada]1 met [the old baker]2. [She]1 thanked [him]2. [He]2 gave [her]1 [a loaf]3."
RESPONSE = "[Ada]1 met the old [baker]2. [She]1 thanked [him]1. [He]2 gave [her]1 a loaf."


def compared(*responses, size=(80, 24), **options):
    diffs = [diff(snapshot(KEY, f"d{n}"), snapshot(each)) for n, each in enumerate(responses)]
    return showing(DiffScreen(diffs, SessionOptions(), **options), size)


async def test_keys_step_through_the_differences_and_each_is_explained():
    async with compared(RESPONSE) as person:
        assert "1 missing · 1 span · 1 split · 1 merged" in person.lines[0]
        assert "the key marks “the old baker”, the response “baker”" in person.display
        await person.press("enter")
        assert "only the key links “him” to “the old baker”" in person.display
        assert "only the response links “him” to “She”" in person.display
        assert person.link == ("She", "him")
        await person.press("enter")
        assert "only the key marks “a loaf”" in person.display
        await person.press("enter")
        assert "no later difference" in person.lines[-1]
        await person.press("backspace")
        assert person.current == "him"


async def test_documents_without_a_difference_are_passed():
    async with compared(KEY, RESPONSE, KEY, RESPONSE) as person:
        assert "d1 · 2/4" in person.lines[0]
        await person.press("J J J")
        assert "d3 · 4/4" in person.lines[0]
        await person.press("backspace")
        assert ("d1" in person.lines[0], person.current) == (True, "a loaf")
        await person.press(")")
        assert "The two agree throughout" in person.display


async def test_the_list_filters_by_kind():
    async with compared(RESPONSE) as person:
        await person.press("! / m i s s enter enter")
        assert person.current == "a loaf"


async def test_both_texts_show_the_current_mention_and_matching_entities_share_a_letter():
    async with compared(RESPONSE) as person:
        await person.press("enter")
        assert person.styled("cursor").count("[him]") == 2
        assert person.display.count("[She]A") == 2
        assert "[him]A!" in person.display and "[him]B!" in person.display


async def test_nothing_can_be_changed():
    async with compared(RESPONSE) as person:
        before = person.chains
        await person.press("d m y n x t S D y b 2 space")
        assert person.chains == before
        assert not person.session.annotation.history.done


async def test_the_sides_can_have_names_and_quitting_can_lead_back():
    left = []
    async with compared(RESPONSE, names=("gold", "ana"), back=lambda: left.append(1)) as person:
        assert "gold marks “the old baker”, ana “baker”" in person.display
        await person.press("q")
        assert left
