"""The story of docs/guide/teams.md, with its commands and its settings as they stand there."""

import asyncio
import os
import re
import shlex
from pathlib import Path

import pytest

from corefmap.core import formats
from corefmap.tui.cli.commands import adjudicate, practice
from corefmap.tui.cli.commands import open as open_command
from tests.tui.driving import showing

GUIDE = (Path(__file__).parents[2] / "docs" / "guide" / "teams.md").read_text(encoding="utf-8")
OWN_CHAPTERS = [
    "Mrs. Lind had two daughters. She told them of Mr. Bingley.",
    "Mr. Bingley came on Monday. He bowed to the sisters, and they smiled.",
    "Jane Lind danced. Her mother watched her.",
]


@pytest.fixture
def chapters():
    """How the novel's first six chapters begin, or without the corpora a story of our own."""
    if "COREFMAP_DATA" not in os.environ:
        return OWN_CHAPTERS
    novel = Path(os.environ["COREFMAP_DATA"], "long", "pride_and_prejudice.txt")
    whole = re.split(r"(?m)^Chapter \d+\s+", novel.read_text(encoding="utf-8"))[1:7]
    return [each[: each.index("\n\n", 500)] for each in whole]


async def annotate(person, gender, slip=False):
    """Take every suggestion. With `slip`, the last pronoun is taken for somebody new."""
    while person.screen.state.reading.next_unsettled() is not None:
        before = person.session.annotation.history.last_number
        await person.press("space")
        assert person.session.annotation.history.last_number > before, person.display
    if slip:
        rows = person.session.annotation.rows
        last = max(row for row, first in enumerate(rows.chain) if 0 <= first < row)
        await person.press("g " + "j " * last + "x n")
    await person.press("a")
    while person.screen.dialog:
        await person.press(gender)
    facts = person.session.annotation.facts
    await person.press("D y")
    assert facts.finished


async def annotate_all(person):
    count = len(person.screen.documents.items)
    await person.press("enter")
    for number in range(1, count + 1):
        is_bo = person.session.options.annotator == "bo"
        await annotate(person, "3" if is_bo and number == 2 else "1", is_bo and number == 3)
        await person.press(")")


async def follow_the_new_rule(person):
    await person.press("j enter")
    assert "guidelines have changed" in person.display and "which touched" in person.display
    await person.press("_")
    assert "Bingly" in person.display and "Bingley" in person.current
    await person.press("escape K")
    assert "A group of women is female" in person.display
    await person.press("escape D y")
    assert person.session.annotation.facts.finished


async def side_with_ana(person):
    assert "gender “female”" in person.display and "gender “other”" in person.display
    while person.screen.state.next_disputed_case is not None or "dispute" in person.lines[0]:
        await person.press("1" if "dispute" in person.lines[0] else "J")


async def train(person):
    await annotate(person, "1", slip=True)
    assert "read-only" in person.lines[0] and "CoNLL F1" in person.display


def test_the_guide_leads_from_an_empty_folder_to_a_release(
    corefmap, chapters, tmp_path, monkeypatch
):
    scripts = [annotate_all, annotate_all, follow_the_new_rule, side_with_ana, train]

    async def play(screen):
        async with showing(screen, (80, 24)) as person:
            await scripts.pop(0)(person)

    monkeypatch.chdir(tmp_path)
    for module in (open_command, adjudicate, practice):
        monkeypatch.setattr(module, "run", lambda screen, config: asyncio.run(play(screen)))
    printed = {}
    for command in re.findall(r"(?m)^corefmap (.+)", GUIDE):
        name = command.split()[0]
        if name == "carry":
            Path("pride/chapter-2.txt").write_text(chapters[1], encoding="utf-8")
        elif name == "check":
            with Path("pride/GUIDELINES.md").open("a") as guidelines:
                guidelines.write("\nA group of women is female. A mixed group is other.\n")
        result = printed[name] = corefmap(*shlex.split(command))
        assert result.status == 0 or name == "check", (command, result.out, result.err)
        if name == "init":
            Path("pride/corefmap.toml").write_text(re.search("(?s)```toml\n(.*?)```", GUIDE)[1])
            for number, text in enumerate(chapters, 1):
                text = text.replace("Bingley", "Bingly", number == 2)
                Path(f"pride/chapter-{number}.txt").write_text(text, encoding="utf-8")

    count = len(chapters)
    assert not scripts and re.search(rf"(?m)^bo( +{count}){{3}} ", printed["stats"].out)
    assert "gender" in printed["agree"].out and printed["carry"].out.count("is now") >= 2
    assert "earlier guidelines" in printed["check"].out + printed["check"].err
    assert f"released {count} of {count} documents" in printed["release"].out
    parts = map(formats.read, Path("pride-1.0").glob("*.conllu"))
    released = {each.document.name: each for part in parts for each in part}
    assert len(released) == count and "Bingly" not in released["chapter-2"].document.text
    entities = [entity for each in released.values() for entity in each.entities]
    assert {dict(entity.attributes)["gender"] for entity in entities} == {"female"}
    members = [entity.cast for entity in entities if entity.cast]
    assert len(set(members)) < len(members)
    assert f"finished under earlier guidelines: {2 * count - 1}." in (
        Path("pride-1.0/README.md").read_text(encoding="utf-8")
    )
    assert Path("team.model").stat().st_size
