from pathlib import Path

import pytest

from corefmap.core.errors import CorefmapError
from corefmap.tui import config
from corefmap.tui.actions.table import load_keymap
from corefmap.tui.reference import key_reference
from tests.tui.driving import opened
from tests.tui.texts import MILL, write


def load(tmp_path, text):
    (tmp_path / "config.toml").write_text(text)
    return config.load(tmp_path / "config.toml")


def test_no_key_means_two_things_in_one_place():
    assert load_keymap().clashes() == []


def test_the_key_reference_is_the_command_table():
    page = Path(__file__).parents[2] / "docs" / "reference" / "keys.md"
    assert page.read_text(encoding="utf-8") == key_reference(), (
        "run: python -m corefmap.tui.reference > docs/reference/keys.md"
    )


async def test_own_keys_replace_the_usual_ones_in_the_footer_too(tmp_path):
    keys = '[keys.text]\nnew = ["z", "F2"]\nfind_entity = ["F3"]\n'
    own = load(tmp_path, f'entity_types = ["ship"]\n{keys}')
    async with opened(write(tmp_path, MILL), config=own) as person:
        assert "F3 find" in person.lines[-1]
        await person.press("n z f2 T")
        assert "2 of 7" in person.lines[0] and "ship" in person.display


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('\ntheme = "drak"', 2, "no theme 'drak'"),
        ('mouse = false\ncolour = "x"', 2, "no setting 'colour'"),
        ('\n\nmouse = "yes"', 3, "wrong kind of value"),
        ('[keys]\ntext.new = "z"\n"text.nxet" = "y"', 3, "perhaps text.next"),
        (
            '[keys.matrix]\nstart = "v"\n[keys.text]\nstart = "u"',
            4,
            "both text.start and document.undo",
        ),
        ('[keys]\ntext.new = "crtl+n"', 2, "no key 'crtl+n'"),
        ('[defaults]\nlang = "en"\nscheme = "ace"', 3, "no scheme 'ace'"),
        ('[defaults]\nlanguage = "en"', 2, "no default 'language'"),
        ("mouse = true\ntheme = dark\n", 2, "not TOML"),
    ],
)
def test_a_fault_in_the_file_is_named_with_its_line(tmp_path, text, line, words):
    with pytest.raises(CorefmapError) as raised:
        load(tmp_path, text)
    assert words in str(raised.value) and raised.value.line == line


@pytest.mark.parametrize(
    ("environment", "theme"),
    [
        ({"TERM": "xterm-256color"}, "dark"),
        ({"TERM": "xterm-256color", "NO_COLOR": "1"}, "mono"),
        ({"TERM": "linux"}, "16-colour"),
        ({"TERM": "tmux-256color", "COLORFGBG": "0;15"}, "light"),
    ],
)
def test_the_theme_suits_the_terminal(monkeypatch, environment, theme):
    for name in ("NO_COLOR", "COLORTERM", "COLORFGBG"):
        monkeypatch.delenv(name, raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert config.load().chosen_theme().name == theme
