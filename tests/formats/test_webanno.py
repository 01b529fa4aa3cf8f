from dataclasses import replace

import pytest

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError
from tests.formats.samples import (
    STORIES,
    WEBANNO,
    WEBANNO_RELATIONS,
    Editor,
    chains,
    changed_lines,
    exported,
    load,
    tabbed,
)


def test_relations_give_chains_bridges_types_and_names(tmp_path):
    snapshot = load(tmp_path, STORIES["webanno-relations"])
    assert (snapshot.entities[0].type, snapshot.entities[0].name) == ("person", "Zoë Lind")
    assert [(r.kind, r.anaphor, r.antecedent, r.label) for r in snapshot.relations] == [
        ("bridge", 3, 1, "part")
    ]


def test_offsets_count_utf16_units_and_parts_of_tokens_get_rows(tmp_path):
    editor = (
        Editor(load(tmp_path, {"a.txt": "🦊 Mia_s hid\nwindmills."}))
        .add("Mia")
        .add("mill", to="Mia")
    )
    text, _ = exported(editor.snapshot, tmp_path / "a.tsv")
    assert text.replace("\t\n", "\n").partition("Relation\n\n\n")[2] == tabbed(r"""
        #Text=🦊 Mia_s hid
        #Text=windmills.
        1-1 0-2 🦊 _ _
        1-2 3-6 Mia *[1] *->1-1
        1-3 6-7 \_ _ _
        1-4 7-8 s _ _
        1-5 9-12 hid _ _
        1-6 13-22 windmills _ _
        1-6.1 17-21 mill *[1] *->1-2
        1-7 22-23 . _ _
    """)
    assert formats.read(tmp_path / "a.tsv")[0].mentions == editor.snapshot.mentions


def test_other_layers_survive_an_edit(tmp_path):
    snapshot = load(tmp_path, STORIES["webanno"])
    assert exported(snapshot, tmp_path / "b.tsv") == (WEBANNO, [])
    text, _ = exported(Editor(snapshot).move("its", "She").snapshot, tmp_path / "b.tsv")
    assert changed_lines(WEBANNO, text) == ["2-3 37-40 its PRP$ person[1]|*[3] *->1-3|*->3-1"]


def test_a_span_layer_is_still_read_and_linked_after_its_last_relation_is_gone(tmp_path):
    content = WEBANNO_RELATIONS.replace("Referent", "Thing").replace("Coref", "Link")
    editor = Editor(load(tmp_path, {"a.tsv": content})).delete("She").delete("its")
    exported(editor.snapshot, path := tmp_path / "b.tsv")
    (back,) = formats.read(path)
    assert (chains(back), back.problems) == ([["Zoë Lind"], ["the mill"], ["its wheel"]], [])
    exported(Editor(back).move("the mill", "Zoë Lind").snapshot, path := tmp_path / "c.tsv")
    assert chains(formats.read(path)[0]) == [["Zoë Lind", "the mill"], ["its wheel"]]


def test_relations_are_written_back_as_relations(tmp_path):
    editor = Editor(load(tmp_path, STORIES["webanno-relations"])).add("mended", to="She")
    text, _ = exported(editor.snapshot, tmp_path / "b.tsv")
    assert changed_lines(WEBANNO_RELATIONS, text) == [
        "2-1 26-29 She person Zoë_Lind coref 2-2",
        "2-2 30-36 mended person Zoë Lind _ _",
    ]


def test_a_file_without_mentions_gets_a_chain_layer(tmp_path):
    content = tabbed("#FORMAT=WebAnno TSV 3.3\n#T_SP=a.Tag|value\n\n\n#Text=Ada\n1-1 0-3 Ada NNP")
    text, _ = exported(
        Editor(load(tmp_path, {"a.tsv": content})).add("Ada").snapshot, tmp_path / "b.tsv"
    )
    assert changed_lines(content, text)[1:] == ["1-1 0-3 Ada NNP *[1] *->1-1"]
    assert chains(*formats.read(tmp_path / "b.tsv")) == [["Ada"]]


def test_offsets_that_miss_their_word_are_refused(tmp_path):
    with pytest.raises(CorefmapError, match=":8: the offsets of 'Lind' point at 'ind '"):
        load(tmp_path, {"a.tsv": WEBANNO.replace("4-8", "5-9")})


def test_a_file_that_a_spreadsheet_saved_with_semicolons_is_refused(tmp_path):
    with pytest.raises(CorefmapError, match=":7: most lines are not rows"):
        load(tmp_path, {"a.tsv": WEBANNO.replace("\t", ";")})


LAYERS = tabbed("""
    #FORMAT=WebAnno TSV 3.3
    #T_SP=webanno.custom.Event|kind
    #T_CH=webanno.custom.People|referenceType|referenceRelation
    #T_CH=webanno.custom.Things|referenceType|referenceRelation
    #T_RL=webanno.custom.EventLink|label|BT_webanno.custom.Event
    #T_RL=webanno.custom.Bridging|label|BT_webanno.custom.Event


    #Text=Bo rowed boats so he sank them
    1-1 0-2 Bo _ *[1] *->1-1 _ _ _ _ _ _
    1-2 3-8 rowed act _ _ _ _ coref 1-6 cause 1-4
    1-3 9-14 boats _ _ _ *[1] *->1-1 _ _ _ _
    1-4 15-17 so act _ _ _ _ _ _ _ _
    1-5 18-20 he _ *[1] *->1-2 _ _ _ _ _ _
    1-6 21-25 sank act _ _ _ _ _ _ _ _
    1-7 26-30 them _ _ _ *[1] *->1-2 _ _ _ _
""")


def test_every_layer_with_chains_is_read_and_written_back_to_its_own_columns(tmp_path):
    snapshot = load(tmp_path, {"a.tsv": LAYERS})
    assert chains(snapshot) == [["Bo", "he"], ["rowed", "sank"], ["boats", "them"], ["so"]]
    assert ([r.label for r in snapshot.relations], snapshot.problems) == (["cause"], [])
    text, notes = exported(Editor(snapshot).move("he", "boats").snapshot, tmp_path / "b.tsv")
    assert (changed_lines(LAYERS, text), notes) == (
        ["1-5 18-20 he _ _ _ *[1] *->1-2 _ _ _ _", "1-7 26-30 them _ _ _ *[1] *->1-3 _ _ _ _"],
        [],
    )


def test_a_journal_that_holds_only_the_first_layer_leaves_the_others_alone(tmp_path):
    snapshot = load(tmp_path, {"a.tsv": LAYERS})
    document = replace(snapshot.document, source={"content": LAYERS})
    editor = Editor(Snapshot(document)).add("Bo")
    assert changed_lines(LAYERS, exported(editor.snapshot, tmp_path / "b.tsv")[0]) == [
        "1-5 18-20 he _ _ _ _ _ _ _ _ _"
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            WEBANNO_RELATIONS.replace("\tana\t", "\tpronominal\t"),
            "1 relation 'pronominal' of Coref",
        ),
        (
            WEBANNO_RELATIONS.replace("Coref|", "Tie|")
            .replace("Referent", "Span")
            .replace("ana", "x"),
            "layer Span is not",
        ),
        (
            tabbed("#FORMAT=WebAnno TSV 3.3\n#T_SP=a.Mention|cluster\n\n\n#Text=Bo\n1-1 0-2 Bo 4"),
            "feature 'cluster'",
        ),
    ],
)
def test_what_may_be_coreference_and_is_not_read_is_named(tmp_path, content, message):
    assert message in load(tmp_path, {"a.tsv": content}).problems[0].message
