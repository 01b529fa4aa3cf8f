"""The commands of docs/guide/teams.md, run as they stand there."""

import asyncio
import re
import shlex
from pathlib import Path

from corefmap.core import formats
from corefmap.tui.cli.commands import adjudicate
from corefmap.tui.cli.commands import open as open_command
from tests.evaluation.bracketed import wordings
from tests.tui.driving import showing

GUIDE = Path(__file__).parents[2] / "docs" / "guide" / "teams.md"
STORY = "Ada Lind bought a mill. She rebuilt it. Her brother admired the mill.\n"


async def annotate(person):
    """Ana takes every suggestion, and Bo links nothing."""
    await person.press("enter")
    while person.screen.state.reading.next_unsettled() is not None:
        await person.press("n" if person.session.options.blind else "enter")


async def side_with_ana(person):
    assert "adjudicated" not in person.lines[0]
    while "adjudicated" not in person.lines[0]:
        await person.press("1")


def played_by(script):
    async def play(view):
        async with showing(view) as person:
            await script(person)

    return lambda view, config: asyncio.run(play(view))


def test_the_guide_leads_from_raw_text_to_a_corpus_and_a_model(corefmap, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(open_command, "run", played_by(annotate))
    monkeypatch.setattr(adjudicate, "run", played_by(side_with_ana))
    Path("texts").mkdir()
    Path("texts/mill.txt").write_text(STORY)

    commands = re.findall(r"(?m)^corefmap (.+)", GUIDE.read_text(encoding="utf-8"))
    for command in commands:
        result = corefmap(*shlex.split(command))
        assert result.status == 0, (command, result.out, result.err)

    corpus = wordings(formats.read(Path("corpus.conllu"))[0])
    assert corpus == wordings(formats.read(Path("texts/mill.ana.coref.jsonl"))[0])
    assert ["Ada Lind", "She", "Her"] in corpus
    assert Path("team.model").stat().st_size
