import json
import os
import re
import subprocess
import sys

from corefmap.core import formats
from corefmap.core.annotation import linking
from tests.formats.samples import STORIES, Editor, load, save

SHOWN = "[Zoë Lind]Z bought [the mill]M.\n[She]Z mended [[its]M wheel].\n"


def test_a_pipe_gets_brackets_and_a_terminal_colours_too(corefmap, tmp_path):
    path = save(tmp_path, STORIES["conllu"])
    assert corefmap("show", path).out == SHOWN
    coloured = corefmap("show", path, "--color").out
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == SHOWN
    assert len(set(re.findall(r"38;5;\d+", coloured))) == 2


def test_parts_doubts_and_control_characters(corefmap, tmp_path):
    editor = Editor(load(tmp_path, {"a.txt": "A parcel came for Mia\x1b[2J; it rains.\r\n"}))
    editor.add("A parcel", "for Mia").add("it").do(linking.set_non_referring, editor.id("it"), True)
    editor.annotation.propose([editor.span("Mia")])
    formats.write([editor.snapshot], tmp_path / "a.coref.jsonl")
    shown = corefmap("show", tmp_path / "a.coref.jsonl").out
    assert shown == "[A parcel…] came […for [Mia]?]\ufffd[2J; [it]- rains.\n"


def test_entities_are_listed_with_their_wordings(corefmap, tmp_path):
    path = save(tmp_path, STORIES["conllu"])
    assert corefmap("show", path, "--chains").out.splitlines() == [
        "Z    2  (person): Zoë Lind | She",
        "M    2  (place): the mill | its",
        "     1  (object): its wheel",
    ]
    (document,) = json.loads(corefmap("show", path, "--json").out)["documents"]
    assert document["entities"][0]["mentions"][1] == {"text": "She", "spans": [[26, 29]]}


def in_a_process(*arguments, **variables):
    program = [sys.executable, "-c", "from corefmap.tui.cli import main; main()", *arguments]
    return subprocess.run(program, env=os.environ | variables, capture_output=True).stdout.decode()


def test_a_pipe_loses_no_letter_to_an_ascii_locale(tmp_path):
    path = save(tmp_path, STORIES["conllu"])
    assert in_a_process("show", path, LC_ALL="C", PYTHONUTF8="0") == SHOWN


def test_the_shell_completes_an_option_after_a_path():
    typed = {"COMP_WORDS": "corefmap story.txt --bl", "COMP_CWORD": "2"}
    assert in_a_process(_COREFMAP_COMPLETE="complete_bash", **typed).split() == ["--blind"]
