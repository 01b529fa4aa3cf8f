"""Attributes, guidelines and finishing in a project, by keys."""

import pytest

from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.tui.dialogs import attributes
from tests.tui.driving import opened
from tests.tui.texts import write

STORY = "[Ada]1 met [Bo]2. [She]1 sang to [him]2 of [a ship]."
SETTINGS = """\
guidelines = "GUIDELINES.md"

[attributes.role]
values = ["subject", "object"]
required = true

[attributes.fictional]
on = "entity"
values = ["yes", "no"]

[attributes.comment]
"""
GUIDELINES = "# Rules\n\nMark **people** only: [b]Ada[/b].\n\n- Ships are things.\n"


@pytest.fixture
def story(tmp_path):
    (tmp_path / "corefmap.toml").write_text(SETTINGS)
    (tmp_path / "GUIDELINES.md").write_text(GUIDELINES)
    return write(tmp_path, STORY)


def working(path, **options):
    """At the first mention."""
    return opened(path, (80, 24), keys="g", blind=True, **options)


def roles(person):
    snapshot = person.session.snapshot()
    return [snapshot.attributes.get(each.id, {}).get("role") for each in snapshot.mentions]


async def test_two_keys_set_any_value_and_it_is_shown_beside_the_text(story):
    async with working(story) as person:
        assert "role?" in person.display
        await person.press("@ 1 @ 4 @ 5")
        await person.type("ask [b]Cy")
        await person.press("enter")
        snapshot = person.session.snapshot()
        assert snapshot.attributes == {0: {"role": "subject", "comment": "ask [b]Cy"}}
        assert snapshot.entities[0].attributes == (("fictional", "no"),)
        assert not person.screen.dialog and "role: subject" in person.display
        await person.press("u @ k k x")
        assert person.session.snapshot().attributes == {}


async def test_the_pass_asks_for_what_is_required_and_then_for_the_rest(story):
    async with working(story) as person:
        await person.press("a 1 1 u 2 space")
        assert person.current == "him" and "1 left" in person.display
        await person.press("2")
        assert roles(person) == ["subject", "object", None, "object", None]
        assert "you skipped 1 value" in person.display
        await person.press("a 1 g a")
        assert roles(person)[2] == "subject" and "none of them required" in person.display
        await person.press("3 space 4")
        assert [each.attributes for each in person.session.snapshot().entities[:2]] == [
            (("fictional", "yes"),),
            (("fictional", "no"),),
        ]


async def test_finishing_waits_for_the_scheme_also_after_it_changed(story):
    async with working(story) as person:
        await person.press("D y")
        assert not person.session.annotation.facts.finished
        assert "needs 4 more attribute values" in person.display
        await person.press("escape g a 1 2 1 2 D y")
        assert person.session.annotation.facts.finished
    story.with_name("corefmap.toml").write_text(SETTINGS.replace('"object"', '"patient"'))
    async with opened(story, blind=True) as person:
        assert "departs from the project's scheme" in person.display
        await person.press("g a")
        assert person.current == "Bo" and "“object” is not allowed" in person.display
        await person.press("2 2")
        assert roles(person) == ["subject", "patient", "subject", "patient", None]


async def test_finishing_deletes_singletons_that_do_not_count_in_one_undo_step(tmp_path):
    (tmp_path / "corefmap.toml").write_text("[mentions]\nsingletons = false")
    async with working(write(tmp_path, "[Ada]1 met [Bo]2. [She]1 sang.")) as person:
        await person.press("D")
        assert "finishing deletes the singletons" in person.display
        await person.press("y")
        assert person.mentions == ["Ada", "She"]
        await person.press("u")
        assert person.mentions == ["Ada", "Bo", "She"]


async def test_without_a_project_the_keys_say_how_to_make_one(tmp_path):
    async with working(write(tmp_path, STORY)) as person:
        for key in ("@", "a", "K"):
            await person.press(key)
            assert "corefmap.toml" in person.display and not person.screen.dialog


async def test_the_guidelines_are_one_key_away_and_a_change_is_told_until_it_is_read(story):
    async with working(story) as person:
        await person.press("a 1 2 f1")
        assert "Mark people only: [b]Ada[/b]." in person.display
        await person.press("K 1 2 D y")
    story.with_name("GUIDELINES.md").write_text(GUIDELINES.replace("things", "people"))
    for _ in range(2):
        async with opened(story, blind=True) as person:
            assert "the guidelines have changed: K shows" in person.display
    async with working(story) as person:
        await person.press("K")
        assert "- - Ships are things." in person.display
        assert "+ - Ships are people." in person.display
        await person.press("escape D")
        assert "finished under earlier guidelines" in person.display
        await person.press("y")
    async with opened(story, blind=True) as person:
        assert "guidelines" not in person.display and person.session.annotation.facts.finished


async def test_guidelines_that_change_during_a_sitting_are_shown_before_finishing(story):
    async with working(story) as person:
        await person.press("a 1 2 1 2")
        story.with_name("GUIDELINES.md").write_text(GUIDELINES.replace("things", "people"))
        await person.press("D y")
        assert "+ - Ships are people." in person.display
        assert not person.session.annotation.facts.finished
        await person.press("escape y")
        facts, project = person.session.annotation.facts, person.session.options.project
        assert facts.finished and facts.guidelines == project.guidelines_digest


async def test_the_guidelines_open_from_the_list_of_a_folder(story):
    async with opened(story.parent, keys="K / s h i p enter", flags=frozenset()) as person:
        assert "Ships are things." in person.display and "Mark people" not in person.display


async def test_enter_takes_the_suggestion_and_the_journal_says_so(story, monkeypatch):
    async with opened(story, keys="g @ enter", blind=True) as person:
        assert "no suggestion" in person.display and not any(roles(person))
    monkeypatch.setattr(attributes, "likely_values", lambda *_: [("object", 0.8), ("subject", 0.2)])
    async with opened(story, keys="g @ a", resolver=ResolverSettings("nearest")) as person:
        assert "2 object ↵ 80%" in person.display
        await person.press("enter")
        assert roles(person)[0] == "object" and person.current == "Bo"
        assert person.session.annotation.history.done[-1].action.stamp.how == "suggestion"
