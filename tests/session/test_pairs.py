import csv

import polars as pl

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Document, Mention
from corefmap.core.formats.draft import lay_out
from corefmap.core.formats.losses import Losses
from corefmap.core.language.features.links import FEATURES
from corefmap.core.session import training_pairs
from corefmap.core.session.training_pairs import AnnotatedDocument, pair_blocks, write_pairs
from tests.formats.samples import Editor, load


def table(document, annotation, window=None, machine_made=False):
    losses = Losses("csv")
    blocks = pair_blocks(AnnotatedDocument(document, annotation, machine_made), window, losses)
    return pl.concat(blocks), losses.messages()


def numbered(count, entities):
    text, tokens = lay_out([f"w{n}" for n in range(count)], [0])
    mentions = [Mention(n, (tokens.span(range(n, n + 1)),)) for n in range(count)]
    document = Document("long", text, tokens, lang="en")
    return document, Annotation.imported(Snapshot(document, mentions, entities))


def test_judged_and_deduced_links_are_written_and_open_ones_counted(tmp_path):
    editor = Editor(load(tmp_path, {"a.txt": "Ada met Bo; she left; her dog; it"}))
    editor.add("Ada").add("Bo").add("she", to="Ada").add("her", to="she")
    editor.annotation.propose([editor.span("it")])
    rows, notes = table(editor.snapshot.document, editor.annotation)
    assert rows.select("earlier_text", "later_text", "label", "origin", "how").rows() == [
        ("Ada", "Bo", "different", "deduced", None),
        ("Ada", "she", "same", "judged", "typed"),
        ("Bo", "she", "different", "deduced", None),
        ("Ada", "her", "same", "deduced", None),
        ("Bo", "her", "different", "deduced", None),
        ("she", "her", "same", "judged", "typed"),
    ]
    assert notes == ["left out 4 open links"]
    assert rows.columns[-len(FEATURES) :] == [feature.name for feature in FEATURES]

    rows, notes = table(editor.snapshot.document, editor.judge("Ada", "her", False).annotation)
    assert set(rows["label"]) == {"different"}
    assert "left out 3 links in chains that hold a conflict" in notes


def test_a_long_document_gets_near_links_and_those_of_its_chains(monkeypatch):
    monkeypatch.setattr(training_pairs, "_BLOCK", 7)
    far = (0, 15, 29)
    entities = [Entity(far), *(Entity((n,)) for n in range(30) if n not in far)]
    rows, notes = table(*numbered(30, entities), window=2)
    near = [(n - back, n) for n in range(30) for back in (2, 1) if n >= back]
    expected = sorted([*near, (0, 15), (0, 29), (15, 29)], key=lambda link: link[::-1])
    assert rows.select("earlier_id", "later_id").rows() == expected
    assert "--window" in notes[0]


def test_a_machine_is_named_as_the_origin_of_its_links():
    rows, _ = table(*numbered(3, [Entity((0, 1, 2), settled=False)]), machine_made=True)
    assert rows["origin"].to_list() == ["machine"] * 3


def test_a_formula_stays_text_in_csv_and_as_it_is_in_parquet(tmp_path):
    editor = (
        Editor(load(tmp_path, {"=a.txt": '=SUM(A1) and @Bo, "x"'})).add("=SUM(A1)").add('@Bo, "x"')
    )
    rows, _ = table(editor.snapshot.document, editor.annotation)
    write_pairs([rows], tmp_path / "a.csv", "csv")
    write_pairs([rows], tmp_path / "a.parquet", "parquet")
    (row,) = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert [row[c] for c in ("document", "earlier_text", "later_text")] == [
        "'=a",
        "'=SUM(A1)",
        '\'@Bo, "x"',
    ]
    assert pl.read_parquet(tmp_path / "a.parquet").equals(rows)
