"""Take the pictures of the guide and the README, by pressing the guide's keys in the real app.

    pip install pillow
    python -m tests.bench.pictures [SCENE ...]

It needs the font DejaVu Sans Mono. A scene fails if its example no longer ends as the guide says.
"""

import argparse
import asyncio
import os
import shutil
import subprocess
import tempfile
from contextlib import chdir
from functools import cache
from pathlib import Path
from unittest.mock import patch

from PIL import Image, ImageDraw, ImageFont

from corefmap.core import formats
from corefmap.core.evaluation.diff import diff
from corefmap.core.parallel import COMMAND
from corefmap.core.session import SessionOptions
from corefmap.tui.cli.commands import adjudicate
from corefmap.tui.render.theme import Theme
from corefmap.tui.screens.diff import DiffScreen
from tests.tui.driving import opened, showing

ROOT = Path(__file__).parents[2]
PICTURES = ROOT / "docs" / "pictures"
TEXTS = "mill.txt", "lighthouse.txt", "library_news.txt"
SAMPLES = *TEXTS, "find_the_conflict.coref.jsonl", "find_five_errors.coref.jsonl"
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE = 12, 24, 20  # pixels
THEME = Theme("dark")
MILL_CHAINS = [
    ["Ada Lind", "She", "Ada", "She"],
    ["an old mill", "it", "the mill"],
    ["a carpenter", "He", "him"],
]


@cache
def font(bold):
    return ImageFont.truetype(f"DejaVuSansMono{'-Bold' if bold else ''}.ttf", FONT_SIZE)


def drawn(frame):
    image = Image.new("RGB", (len(frame[0]) * CELL_WIDTH, len(frame) * CELL_HEIGHT))
    pen = ImageDraw.Draw(image)
    cells = [
        (column * CELL_WIDTH, row * CELL_HEIGHT, cell, THEME.style(style))
        for row, line in enumerate(frame)
        for column, (cell, style) in enumerate(zip(line.cells, line.styles, strict=True))
    ]
    for x, y, _, style in cells:
        pen.rectangle((x, y, x + CELL_WIDTH, y + CELL_HEIGHT), colours(style)[1])
    for x, y, cell, style in cells:
        pen.text((x, y), cell, colours(style)[0], font(style.bold))
        if style.underline:
            bottom = y + CELL_HEIGHT - 2
            pen.line((x, bottom, x + CELL_WIDTH, bottom), colours(style)[0])
    return image.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def colours(style):
    """Of the text and of its background."""
    pair = style.color.get_truecolor().hex, style.bgcolor.get_truecolor().hex
    return pair[::-1] if style.reverse else pair


def picture(person, name, rows=None):
    """Of the whole screen, or of its first rows."""
    print(f"{name}.png")
    drawn(person.frame[:rows]).save(PICTURES / f"{name}.png", optimize=True)


async def accept_all(person):
    while person.screen.state.reading.next_unsettled() is not None:
        await person.press("space")


async def screenshot():
    async with opened(Path("lighthouse.txt"), (156, 34)) as person:
        await person.press("space " * 10 + "enter")
        picture(person, "screenshot")


async def speakers():
    async with opened(Path("lighthouse.txt"), (100, 18)) as person:
        await person.press("F")
        await person.press("space " * 7)
        assert "J Jonas → M Marta Oyen?" in person.lines[1]
        picture(person, "speakers")


async def first_document():
    async with opened(Path("mill.txt"), (84, 24)) as person:
        picture(person, "opened")
        await person.press("F n n")
        picture(person, "choices", 6)
        await person.press("enter enter space space space")
        picture(person, "settled", 6)
        await person.press("D y")
        assert person.chains == MILL_CHAINS
        assert "finished" in person.lines[0]


async def mentions():
    async with opened(Path("mill.txt"), (84, 24), proposals=False) as person:
        await person.press("V f o v l")
        picture(person, "selecting", 5)
        for keys, words in (("enter", "old mill"), ("<", "an old mill"), ("-", "mill")):
            await person.press(keys)
            assert person.current == words
        await person.press("+ / s h e enter v")
        assert person.mentions == ["Ada Lind", "an old mill", "She", "She"]


async def matrix():
    async with opened(Path("mill.txt"), (100, 30)) as person:
        await person.press("m l enter l enter f enter")
        picture(person, "matrix")
        await person.press(".")
        assert person.chains == MILL_CHAINS[:1]
        assert person.link == ("an old mill", "it")


async def conflict():
    async with opened(Path("find_the_conflict.coref.jsonl"), (100, 30)) as person:
        await person.press("c")
        picture(person, "conflict")
        await person.press("w j j j j")
        picture(person, "why")
        await person.press("x")
        assert ["her brother", "he", "Her brother", "him", "he", "he"] in person.chains


async def five_errors():
    async with opened(Path("find_five_errors.coref.jsonl"), (100, 30)) as person:
        await person.press("m p")
        picture(person, "matrix-timeline")
        await person.press("escape Z")
        picture(person, "matrix-whole")
        await person.press("escape s d")
        picture(person, "map-odd")
        await person.press("a enter")
        picture(person, "map-odd-links")
        await person.press("escape x m v f")
        picture(person, "matrix-by-chain")
        for _ in range(5):
            await person.press("> f" if person.link[1] in ("it", "he", "Jonas") else "f")
        await person.press("e f")
        for _ in range(6):
            if person.link != ("the new machine", "the machine"):
                await person.press("f")
        assert person.link == ("the new machine", "the machine")
        picture(person, "matrix-of-chains")


async def map_sweep():
    async with opened(Path("lighthouse.txt"), (100, 30)) as person:
        await person.press("s j j j j j j j l l l l l")
        picture(person, "map")
        await person.press("] y")
        assert "Jonas ×" in person.display
        picture(person, "sweep", 14)
        await person.press("escape x t space space space space space")
        picture(person, "matrix-reading")


async def reviewing():
    system = Path("system.conllu")
    subprocess.run([*COMMAND, "resolve", "lighthouse.txt", system], check=True)
    async with opened(system, (100, 30)) as person:
        await person.press("b 2")
        picture(person, "by-chain")
        await person.press("escape A")
        picture(person, "doubts")
        await person.press("escape")
        person.screen.state.cursor.go(person.mentions.index("The young man"))
        await person.press("S M J o n a s enter")
        assert any({"Jonas", "The young man"} <= set(chain) for chain in person.chains)
        corrected = person.session.snapshot()
    screen = DiffScreen([diff(corrected, formats.read(system)[0])], SessionOptions())
    async with showing(screen, (100, 30)) as person:
        picture(person, "diff")


async def team():
    Path("texts").mkdir()
    for name in TEXTS:
        shutil.copy(name, "texts")
    for annotator, keys in (("ana", ""), ("bo", "G n")):
        async with opened(Path("texts/mill.txt"), annotator=annotator) as person:
            await accept_all(person)
            await person.press(f"{keys} D y")
    async with opened(Path("texts"), (100, 16)) as person:
        picture(person, "folder", 6)
    screens = []
    with patch.object(adjudicate, "run", lambda screen, config: screens.append(screen)):
        adjudicate.command([Path("texts")])
    async with showing(screens[0], (100, 30)) as person:
        picture(person, "adjudication")


SCENES = {
    each.__name__: each
    for each in (
        *(screenshot, first_document, speakers, mentions),
        *(matrix, conflict, five_errors, map_sweep, reviewing, team),
    )
}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=", ".join(SCENES))
    PICTURES.mkdir(exist_ok=True)
    for name in parser.parse_args().scenes or SCENES:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            for kind in ("CONFIG", "CACHE", "STATE"):  # as after a fresh install
                os.environ[f"XDG_{kind}_HOME"] = f"{folder}/.{kind}"
            for sample in SAMPLES:
                shutil.copy(ROOT / "sample_docs" / sample, folder)
            asyncio.run(SCENES[name]())


if __name__ == "__main__":
    main()
