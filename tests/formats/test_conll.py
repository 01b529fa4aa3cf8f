import pytest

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
    assert "mill\t0\t0\tShe\tPRP\t-\t-\t-\t-\tBo\t*\t(0)\n" in text
    lost = [
        "1 discontinuous mention",
        "1 'different' judgement",
        "1 bridging link",
        "3 entity types",
    ]
    assert notes == [f"dropped {what}, which CoNLL-2012 cannot hold" for what in lost]


def test_documents_with_one_name_get_their_own_in_one_file(tmp_path):
    snapshot = load(tmp_path, {"mill.conll": CONLL})
    formats.write([snapshot, snapshot], tmp_path / "both.conll")
    assert [each.document.name for each in formats.read(tmp_path / "both.conll")] == [
        "mill",
        "mill-2",
    ]
