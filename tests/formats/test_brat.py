import pytest

from corefmap.core import formats
from corefmap.core.annotation import linking
from corefmap.core.errors import CorefmapError
from tests.formats.samples import (
    BRAT,
    STORIES,
    STORY_CHAINS,
    TEXT,
    Editor,
    chains,
    changed_lines,
    exported,
    load,
    problems,
)

BY_TYPE = """\
T1\tPER 0 8\tZoë Lind
T2\tZoë_Lind-0 0 8\tZoë Lind
T3\tZoë_Lind-0 26 29\tShe
T4\tmill-1 16 24\tthe mill
T5\tmill-1 37 40\tits
T6\tVEH 37 46\tits wheel
R1\tcop Arg1:T6 Arg2:T1
"""


def test_span_types_may_name_the_chains(tmp_path):
    snapshot = load(tmp_path, {"a.ann": BY_TYPE, "a.txt": TEXT})
    assert (chains(snapshot), snapshot.problems) == (STORY_CHAINS, [])
    assert (snapshot.entities[0].name, snapshot.entities[0].type) == ("Zoë Lind", "PER")
    text, _ = exported(Editor(snapshot).move("its", "She").snapshot, tmp_path / "b.ann")
    assert changed_lines(BY_TYPE, text) == ["T5 Zoë_Lind-0 37 40 its"]


def test_tokens_end_at_white_space_punctuation_and_mention_edges(tmp_path):
    ann = "T1\tX 0 3;20 24\tDr. mill\nT2\tX 16 20\twind\n"
    snapshot = load(
        tmp_path, {"a.ann": ann, "a.txt": "Dr. Zoe\u0308's  old windmill\nfell. It did."}
    )
    words = ["Dr.", "Zoe\u0308", "'s", "old", "wind", "mill", "fell", ".", "It", "did", "."]
    assert snapshot.document.words == words
    assert snapshot.document.tokens.sentences.tolist() == [0, 8]
    assert chains(snapshot) == [["Dr. … mill"], ["wind"]]


@pytest.mark.parametrize(
    ("text", "words", "line"),
    [
        ("Ada sang.\r\nShe bowed.", "She", "Mention 11 14\tShe"),
        ("🦊 Mia hid.", "Mia", "Mention 2 5\tMia"),
        ("the old\r\nmill", "old\r\nmill", "Mention 4 7;9 13\told mill"),
    ],
)
def test_offsets_are_code_points_of_the_source(tmp_path, text, words, line):
    snapshot = Editor(load(tmp_path, {"a.txt": text})).add(words).snapshot
    assert formats.write([snapshot], tmp_path / "a.ann") == []
    assert (tmp_path / "a.ann").read_text() == f"T1\t{line}\n"
    assert formats.read(tmp_path / "a.ann")[0].mentions == snapshot.mentions


def test_a_text_saved_with_other_line_ends_still_fits(tmp_path):
    assert (
        chains(load(tmp_path, {"a.ann": BRAT, "a.txt": TEXT.replace("\n", "\r\n")})) == STORY_CHAINS
    )


def test_a_changed_or_missing_text_is_named(tmp_path):
    with pytest.raises(CorefmapError, match=r"a\.txt, is missing"):
        load(tmp_path, {"a.ann": BRAT})
    with pytest.raises(CorefmapError, match=r":1: 5 of 5 spans do not match a\.txt"):
        load(tmp_path, {"a.ann": BRAT, "a.txt": f"Title\n{TEXT}"})
    snapshot = load(tmp_path, {"a.ann": BRAT, "a.txt": TEXT.replace("She", "Bob")})
    assert problems(snapshot) == [
        (3, "T3 does not match the text; left out"),
        (6, "Coreference names T3, which is no mention"),
    ]


def test_lines_go_only_with_what_they_speak_of(tmp_path):
    snapshot = load(tmp_path, STORIES["brat"])
    text, _ = exported(Editor(snapshot).add("mended", to="its").snapshot, tmp_path / "b.ann")
    assert text.startswith(BRAT)
    assert changed_lines(BRAT, text) == ["T6 Place 30 36 mended", "R3 Coreference Arg1:T6 Arg2:T2"]
    text, _ = exported(Editor(snapshot).delete("its wheel").snapshot, tmp_path / "b.ann")
    assert [line.split()[0] for line in text.splitlines()] == ["T1", "T2", "T3", "T4", "R1", "*"]


def test_brat_holds_all_that_an_annotator_can_say(tmp_path):
    editor = Editor(load(tmp_path, STORIES["conllu"])).add("bought").judge("She", "its", False)
    editor.do(linking.set_non_referring, editor.id("bought"), True)
    snapshot = editor.do(linking.set_note, editor.id("She"), "unsure", "or Bo?").snapshot
    assert exported(snapshot, tmp_path / "b.ann")[1] == [
        "dropped 1 speaker, which brat cannot hold"
    ]
    (back,) = formats.read(tmp_path / "b.ann")
    assert (back.different, back.non_referring, back.unsure) == ([(3, 5)], [1], {3: "or Bo?"})
    assert [relation.label for relation in back.relations] == ["part"]


def test_a_span_s_text_may_lack_its_punctuation(tmp_path):
    ann = "T1\tX 7 14\tDunes\nT2\tX 16 18\tIt\nR1\tCoreference Arg1:T2 Arg2:T1\n"
    snapshot = load(tmp_path, {"a.ann": ann, "a.txt": "I read _Dunes_. It is long."})
    assert (chains(snapshot), snapshot.problems) == ([["_Dunes_", "It"]], [])


@pytest.mark.parametrize("line", ["R1\tRefers Arg1:T3 Arg2:T1", "A1\tCluster T1 4"])
def test_what_may_be_chains_under_another_name_is_reported(tmp_path, line):
    snapshot = load(tmp_path, {"a.ann": BRAT[: BRAT.index("R1")] + line, "a.txt": TEXT})
    assert f"'{line.split()[1]}'" in snapshot.problems[0].message


@pytest.mark.parametrize(
    ("type", "note"),
    [
        ("work of art", "changed 1 entity type from 'work of art' to 'work_of_art' for brat"),
        ("{A}/B", "changed 1 entity type from '{A}/B' to '_A_B' for brat"),
        ("role-2", "changed 1 entity type from 'role-2' to 'role_2' for brat"),
        ("Mention", "dropped 1 entity type 'Mention', which stands for no type"),
    ],
)
def test_a_type_that_brat_cannot_hold_is_reported(tmp_path, type, note):
    editor = Editor(load(tmp_path, {"a.txt": TEXT})).add("She")
    editor.do(linking.set_entity_note, editor.id("She"), "type", type)
    assert exported(editor.snapshot, tmp_path / "b.ann")[1] == [note]


def test_extensions_may_be_in_capitals(tmp_path):
    assert chains(load(tmp_path, {"A.ANN": BRAT, "A.TXT": TEXT})) == STORY_CHAINS
