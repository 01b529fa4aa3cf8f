import json

import pytest
from nltk import Tree

from corefmap.core import formats
from tests.formats.samples import (
    CONLL,
    CONLLU,
    Editor,
    chains,
    changed_lines,
    exported,
    load,
    problems,
    save,
    tabbed,
)


def framed(body, header="#begin document (x); part 0"):
    return {"x.conll": f"{header}\n{body}#end document\n"}


@pytest.mark.parametrize("nothing", ["-", "_", ""])
@pytest.mark.parametrize("gap", ["\t", "   "])
@pytest.mark.parametrize(
    "layout",
    ["{w}", "{n} {w}", "x {n} {w}", "x 0 {n} {w}", "x 0 {n} {w} NN * - - - Bo * * * *", "x {w}"],
)
def test_columns_are_found_in_any_layout(tmp_path, layout, gap, nothing):
    rows = [("Ada", "(1)"), ("#", ""), ("-", ""), ("(", "(2"), ("_", "2)"), ("she", "(1)")]
    lines = [
        [*layout.format(n=n, w=w).split(), cell or nothing] for n, (w, cell) in enumerate(rows)
    ]
    if layout.count(" ") < 2 and not nothing and gap != "\t":
        lines = [[*line[:-1], line[-1] or "-"] for line in lines]
    snapshot = load(tmp_path, framed("".join(gap.join(line) + "\n" for line in lines)))
    assert snapshot.document.words == [word for word, _ in rows]
    assert (chains(snapshot), snapshot.problems) == ([["Ada", "she"], ["( _"]], [])


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("#begin document (a/b); part 000", "a/b"),
        ("#begin document (a); part 2", "a_2"),
        ("# begin document the old mill", "the old mill"),
        ("# begin document ", "x"),
    ],
)
def test_names(tmp_path, header, name):
    assert load(tmp_path, framed("0\tAda\t(1)\n", header)).document.name == name


def test_ids_may_be_words_without_bars_between_them(tmp_path):
    body = tabbed("0 her (object-1(person-3-Ada_Lind%2C_miller)\n1 mill object-1)")
    snapshot = load(tmp_path, framed(body))
    assert chains(snapshot) == [["her mill"], ["her"]]
    assert [(e.type, e.name) for e in snapshot.entities] == [
        ("object", ""),
        ("person", "Ada Lind, miller"),
    ]


def test_a_bare_id_continues_a_mention_that_may_cross_sentences(tmp_path):
    snapshot = load(tmp_path, framed(tabbed("0 St (4\n1 . 4\n\n2 Olaf 4)\n3 fell -")))
    assert (chains(snapshot), snapshot.problems) == ([["St . Olaf"]], [])


def test_faults_are_reported_by_line_and_the_rest_is_read(tmp_path):
    body = tabbed("0 Ada (1)|(2)\noops\n1 met 9)\n2 Bo (3\n3 there (4)")
    snapshot = load(tmp_path, framed(body))
    assert chains(snapshot) == [["Ada"], ["Ada"], ["there"]]
    assert problems(snapshot) == [
        (2, 'repeated span: "Ada" is marked more than once'),
        (3, "stray line left out: oops"),
        (4, "'9)' is in no open mention; left out"),
        (5, "'(3' is never closed; left out"),
    ]
    text, _ = exported(Editor(snapshot).delete("Ada").snapshot, tmp_path / "mended.conll")
    assert text == framed(tabbed("0 Ada (2)\n1 met -\n2 Bo -\n3 there (4)"))["x.conll"]


def test_documents_keep_their_order_lines_and_speakers(tmp_path):
    first, second = formats.read(save(tmp_path, {"two.conll": CONLL + CONLL.replace("000", "001")}))
    assert [each.document.name for each in (first, second)] == ["mill", "mill_1"]
    assert (first.lines[0], second.lines[0]) == (2, 17)
    assert first.document.speakers == ["Narrator", "Bo"]


def test_an_edit_changes_only_the_last_column_of_its_lines(tmp_path):
    snapshot = load(tmp_path, {"mill.conll": CONLL})
    assert exported(snapshot, tmp_path / "same.conll") == (CONLL, [])
    text, _ = exported(Editor(snapshot).move("its", "She").snapshot, tmp_path / "out.conll")
    assert changed_lines(CONLL, text) == ["mill 0 2 its PRP$ (NP* - - - Bo * (5|(7)"]


def test_a_token_is_split_for_a_mention_inside_it(tmp_path):
    body = tabbed("x 0 0 Paris-based JJ (NP(ADJP*) -\nx 0 1 firms NNS *) -")
    editor = Editor(load(tmp_path, framed(body))).add("Paris")
    text, notes = exported(editor.snapshot, tmp_path / "out.conll")
    expected = "x 0 0 Paris JJ (NP(ADJP* (0)\nx 0 1 -based JJ *) -\nx 0 2 firms NNS *) -"
    assert text == framed(tabbed(expected))["x.conll"]
    assert notes == ["split 1 token at the edge of a mention"]


def test_other_sources_get_twelve_columns_and_a_count_of_what_is_lost(tmp_path):
    editor = Editor(load(tmp_path, {"mill.conllu": CONLLU})).add("bought", "mill")
    text, notes = exported(editor.judge("She", "its", False).snapshot, tmp_path / "out.conll")
    assert "mill\t0\t0\tShe\tPRP\t(TOP*\t-\t-\t-\tBo\t*\t(0)\n" in text
    lost = [
        "1 discontinuous mention",
        "1 'different' judgement",
        "1 bridging link",
        "3 entity types",
        "1 attribute value",
    ]
    assert notes == [f"dropped {what}, which CoNLL-2012 cannot hold" for what in lost]


def test_documents_with_one_name_get_their_own_in_one_file(tmp_path):
    snapshot = load(tmp_path, {"mill.conll": CONLL})
    formats.write([snapshot, snapshot], tmp_path / "both.conll")
    assert [each.document.name for each in formats.read(tmp_path / "both.conll")] == [
        "mill",
        "mill-2",
    ]


@pytest.mark.parametrize(
    "layout", ["{w} 0 {n} _", "{w} 0 {n} NN", "{w} {n}", "x {n} {far} {w} _", "t_{n} {n} {w}"]
)
def test_the_word_is_found_on_either_side_of_its_number(tmp_path, layout):
    rows = [("Bo", "(3)"), ("sold", "_"), ("his", "(3)"), ("oar", "_"), ("today", "_")]
    lines = [f"{layout.format(n=n, far=n * n, w=w)} {cell}" for n, (w, cell) in enumerate(rows)]
    snapshot = load(tmp_path, framed(tabbed("\n".join(lines))))
    assert snapshot.document.words == [word for word, _ in rows]
    assert (chains(snapshot), snapshot.problems) == ([["Bo", "his"]], [])
    exported(Editor(snapshot).add("day").snapshot, tmp_path / "b.conll")
    assert formats.read(tmp_path / "b.conll")[0].document.words[-2:] == ["to", "day"]


@pytest.mark.parametrize("joiner", ["|", "_", ",", ""])
def test_brackets_may_be_joined_by_other_signs(tmp_path, joiner):
    files = framed(tabbed("0 his (1J(2J(0)\n1 own 2)\n2 oar (4)J1)\n3 he (0)".replace("J", joiner)))
    snapshot = load(tmp_path, files)
    assert chains(snapshot) == [["his own oar"], ["his own"], ["his", "he"], ["oar"]]
    assert exported(snapshot, tmp_path / "b.conll") == (files["x.conll"], [])


def test_lines_of_multiword_tokens_are_no_faults_and_are_written_back(tmp_path):
    files = framed(tabbed("1 Er _ (0)\n2 sitzt _ -\n3-4 im _ _\n3 in _ -\n4 dem _ (1\n5 Boot _ 1)"))
    snapshot = load(tmp_path, files)
    assert (chains(snapshot), snapshot.problems) == ([["Er"], ["dem Boot"]], [])
    assert exported(snapshot, tmp_path / "b.conll")[0] == files["x.conll"]


def test_a_second_column_of_brackets_is_named(tmp_path):
    snapshot = load(tmp_path, framed(tabbed("0 Bo (1) (1)\n1 saw - -\n2 him (1) (2)")))
    assert problems(snapshot) == [
        (2, "column 3 holds brackets too, but only the last column is read")
    ]


def test_a_letter_after_the_id_joins_the_parts_of_one_mention(tmp_path):
    body = tabbed("0 old (4a)\n1 and -\n2 new -\n3 sails (4a)\n4 tore -\n5 those (4)")
    snapshot = load(tmp_path, framed(body))
    assert (chains(snapshot), snapshot.problems) == ([["old … sails", "those"]], [])
    assert exported(snapshot, tmp_path / "b.conll") == (framed(body)["x.conll"], [])
    edited = Editor(snapshot).add("and", "tore", to="those").snapshot
    text, notes = exported(edited, tmp_path / "b.conll")
    assert (changed_lines(framed(body)["x.conll"], text), notes) == (
        ["1 and (4b)", "4 tore (4b)"],
        [],
    )


def from_json(tmp_path, *records):
    path = save(tmp_path, {"a.jsonlines": "\n".join(map(json.dumps, records))})
    notes = formats.write(formats.read(path), tmp_path / "a.conll")
    return (tmp_path / "a.conll").read_text(), [note.message for note in notes]


def test_each_sentence_has_a_tree_that_its_words_fit_into(tmp_path):
    text, _ = from_json(tmp_path, {"sentences": [["Bo", "rowed", "."], ["Yes"], [":)", "!"]]})
    sentences = [
        [line.split() for line in part.splitlines() if line[0] != "#"]
        for part in text.split("\n\n")
    ]
    trees = [
        " ".join(row[5].replace("*", f" ({row[4]} {row[3]})") for row in rows) for rows in sentences
    ]
    assert [Tree.fromstring(tree).leaves() for tree in trees[:2]] == [["Bo", "rowed", "."], ["Yes"]]
    assert [row[4] for row in sentences[2]] == ["XX", "-"]


def test_a_trainer_s_key_is_a_name_and_a_part_both_ways(tmp_path):
    keys = ["bc/oar_0", "bc/oar_12", "oar_0012", "(sea); part 001"]
    text, _ = from_json(tmp_path, *({"doc_key": key, "sentences": [["Bo"]]} for key in keys))
    assert [line[16:] for line in text.splitlines() if line.startswith("#begin")] == [
        "(bc/oar); part 000",
        "(bc/oar); part 012",
        "(oar_0012); part 000",
        "(sea); part 001",
    ]
    assert "bc/oar\t12\t0\tBo" in text
    formats.write(formats.read(tmp_path / "a.conll"), tmp_path / "b.jsonlines")
    back = [
        json.loads(line)["doc_key"] for line in (tmp_path / "b.jsonlines").read_text().splitlines()
    ]
    assert back == ["bc/oar_0", "bc/oar_12", "oar_0012_0", "sea_1"]


def test_a_number_in_a_file_s_name_is_no_part(tmp_path):
    text, _ = exported(load(tmp_path, {"chapter_2.txt": "Bo rowed."}), tmp_path / "a.conll")
    assert text.startswith("#begin document (chapter_2); part 000")


def test_mentions_of_one_entity_that_share_a_token_are_crossing(tmp_path):
    record = {"sentences": [["a", "b", "c"]], "clusters": [[[0, 1], [1, 1], [1, 2]]]}
    assert from_json(tmp_path, record)[1] == [
        "dropped 1 mention crossing another of the same entity"
    ]
    assert chains(*formats.read(tmp_path / "a.conll")) == [["a b", "b"]]
