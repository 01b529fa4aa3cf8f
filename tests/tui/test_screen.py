import errno
import os
import random

import pyte
import pytest
from rich.cells import cell_len

from corefmap.core.formats import journal
from corefmap.tui.actions.table import load_keymap
from corefmap.tui.config import Config
from corefmap.tui.render.frame_widget import FrameWidget
from corefmap.tui.render.line import Line
from corefmap.tui.render.theme import Theme, theme_names
from tests.tui.driving import opened
from tests.tui.texts import MILL, write

HOSTILE = "🦊 [Mia]1 hid ⟦sic⟧ ⟦/b⟧ \x1b⟦31m\u202e . "
HOSTILE += "[東京の友達]2 met [Re\u0301my]3 .\tو [سارة]4 \u00a0\f\u2028 [she]1 👩\u200d👧 ran ."


async def test_any_text_is_shown_as_text_and_keeps_the_panes_aligned(tmp_path):
    path = write(tmp_path, HOSTILE, name="[red]\x1b[2J")
    async with opened(path, (80, 24)) as person:
        assert "[sic] [/b] \ufffd[31m\ufffd" in person.display
        assert "[red]\ufffd[2J" in person.lines[0]
        for keys in ("j", "j m", "z", "E", "escape t f"):
            await person.press(keys)
            assert {cell_len(line) for line in person.lines} == {80}
            assert "\x1b" not in person.display
        assert person.session.snapshot().mentions[0].spans == ((2, 5),)


@pytest.mark.parametrize(
    "text",
    [
        "no mention here .",
        "[one] mention .",
        "[a] " + "word " * 5000 + "[b]",
        "[" + "長" * 300 + "]",
    ],
)
async def test_odd_documents_open_and_answer_every_key(tmp_path, text):
    keymap = load_keymap()
    async with opened(write(tmp_path, text), (80, 24)) as person:
        assert "mentions" in person.lines[0]
        for pane, context in (("t", "text"), ("m", "matrix"), ("s", "map")):
            for command in keymap.offered([context, "entity", "document"]):
                await person.press(f"{pane} {command.keys[0]}")
                await person.press("escape escape")
        assert "mentions" in person.lines[0]


async def test_every_word_is_on_the_screen_at_any_width(tmp_path):
    text = " ".join(
        f"[[w{n}]{n % 30 + 1}]{n % 31 + 40}".replace("]", " x]", 2)[:] for n in range(60)
    )
    async with opened(write(tmp_path, text), (60, 70)) as person:
        await person.press("F")
        for width in (47, 60, 83):
            await person.pilot.resize_terminal(width, 70)
            await person.rest()
            assert all(f"w{n}" in person.display for n in range(60))
            assert {len(line) for line in person.lines} == {width}


async def test_a_tiny_terminal_says_so_and_recovers(tmp_path):
    async with opened(write(tmp_path, MILL), (30, 8)) as person:
        assert "needs" in person.display
        await person.press("n")
        await person.pilot.resize_terminal(40, 12)
        await person.rest()
        assert "mentions" in person.lines[0] and person.current == "the old mill"


async def test_a_pane_is_maximised_and_given_back(tmp_path):
    async with opened(write(tmp_path, MILL)) as person:
        await person.press("m F")
        assert "Matrix" in person.display and "Text" not in person.display
        await person.press("F")
        assert all(title in person.display for title in ("Text", "Matrix", "Map"))


async def test_help_and_palette_run_the_commands_of_the_focused_pane(tmp_path):
    async with opened(write(tmp_path, MILL)) as person:
        await person.press("m ?")
        assert "next open cell" in person.display and "delete the mention" not in person.display
        await person.press("? t :")
        await person.type("delete mention")
        await person.press("enter")
        assert "Ada Lind" not in person.mentions


@pytest.mark.parametrize("theme", theme_names())
async def test_every_theme_draws_every_pane_in_ascii(tmp_path, theme):
    config = Config(theme=theme, ascii=True)
    async with opened(write(tmp_path, MILL), config=config) as person:
        for keys in ("n n enter", "m y n", "z z", "s space", "p", "X", "escape ?"):
            await person.press(keys)
            frame_widget = person.app.frame_widget
            drawn = "".join(
                strip.text for strip in frame_widget.render_lines(frame_widget.size.region)
            )
            assert drawn.isascii(), sorted(set(drawn))[-5:]


def test_patches_turn_one_frame_into_the_next():
    chance, frame_widget, terminal = (
        random.Random(0),
        FrameWidget(Theme("dark")),
        pyte.Screen(30, 4),
    )
    frame_widget.show([Line(" " * 30, "field") for _ in range(4)], print)
    for _ in range(60):
        frame = [Line().extend(line) for line in frame_widget.frame]
        line = frame[chance.randrange(4)].fit(chance.randrange(1, 30))
        for _ in range(3):
            line.add(chance.choice(["ab", "    ", "東", "■"]), chance.choice(["", "cursor", "key"]))
        line.fit(30)
        frame_widget.show(frame, pyte.Stream(terminal).feed)
        for y, line in enumerate(frame):
            cells = [terminal.buffer[y][x] for x in range(30)]
            assert [cell.data for cell in cells] == line.cells
            assert all(
                c.bold == (style in ("cursor", "key"))
                for c, style in zip(cells, line.styles, strict=True)
                if c.data.strip()
            )


@pytest.mark.parametrize("seed", range(6))
async def test_random_keys_never_crash_and_the_journal_equals_the_live_state(
    tmp_path, seed, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    chance = random.Random(seed)
    path = write(tmp_path, f"{MILL}\n\n[Bo]1 saw [them] . [He]1 left [the town] .\n\n" * 4)
    async with opened(path, chance.choice([(80, 24), (44, 14), (160, 50)])) as person:
        avoided = ("everywhere.quit", "everywhere.suspend", "document.save_as")
        for _ in range(400):
            offered = [
                c
                for c in person.app.ui.keymap.offered(person.screen.contexts)
                if c.keys and c.id not in avoided
            ]
            key = chance.choice(chance.choice(offered).keys)
            dialogs = person.screen.ui.dialogs
            if dialogs and getattr(getattr(dialogs[-1], "item", None), "id", None) in avoided:
                key = "escape"
            await person.press(
                chance.choice([*"ae/(", "home", "left"]) if chance.random() < 0.05 else key
            )
            person.screen.look_ahead()
            assert {len(line) for line in person.frame} == {person.app.size.width}
        live = person.session.annotation
    again = journal.load(path).annotation
    assert vars(again.facts) | {"ever_marked": 0, "next_id": 0} == vars(live.facts) | {
        "ever_marked": 0,
        "next_id": 0,
    }
    assert again.history.done == live.history.done


async def test_a_fault_while_closing_is_reported_and_the_app_still_ends(tmp_path):
    async with opened(write(tmp_path, MILL)) as person:
        person.screen.analysis_worker.close = lambda: 1 / 0
        person.app.press("q")
        assert person.app.return_code == 0
        assert "ZeroDivisionError" in person.app.ui.exit_messages[0]


async def test_work_that_the_disk_refuses_at_the_last_moment_is_saved_elsewhere(
    tmp_path, monkeypatch
):
    def refuse(descriptor):
        raise OSError(errno.EDQUOT, "Disk quota exceeded")

    async with opened(write(tmp_path, MILL)) as person:
        monkeypatch.setattr(os, "fsync", refuse)
        person.app.press("n")
        person.app.leave()
        assert "disk quota exceeded: your work is saved in" in person.app.ui.exit_messages[0]
        assert journal.read(person.session.journal.path)[0].entities[0].settled


@pytest.mark.parametrize(
    ("keys", "contexts"),
    [
        ("", "documents folder folder_map map list typing everywhere"),
        ("enter", "visit text selection matrix map entity document list typing everywhere"),
    ],
)
async def test_a_screen_has_all_that_its_commands_need(tmp_path, keys, contexts):
    write(tmp_path, MILL)
    async with opened(tmp_path, keys=keys) as person:
        needs = {name for c in person.app.ui.keymap.offered(contexts.split()) for name in c.needs}
        assert {name for name in needs if not hasattr(person.screen, name)} <= {"place"}
