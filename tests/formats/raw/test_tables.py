"""A table has a document in each row, which keeps the other cells."""

import csv
import datetime
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.raw import table
from corefmap.core.formats.raw.columns import columns_of
from tests.formats.raw.containers import parquet, put

BO, AL = "Bo rowed, and he slept.", 'Al said "no" to him.'
QUOTED_AL = '"Al said ""no"" to him."'


def read(folder, content, name="a.csv", format=None):
    return [each.document for each in formats.read(put(folder, name, content), format)]


@pytest.mark.parametrize(
    "content",
    [
        f'id,text\n007,"{BO}"\n8,{QUOTED_AL}\n',
        f"id;text\r\n007;{BO}\r\n8;{AL}",
        f"sep=;\nid;text\n007;{BO}\n8;{AL}\n",
        f"id\ttext\n007\t{BO}\n8\t{AL}\n",
        f"id|text\n007|{BO}\n8|{AL}\n",
        f'Stories of 1901,\n,\nID,Text\n\n007,"{BO}"\n,\n8,{AL}\n\n',
        f'id, text\n007, "{BO}"\n8, {QUOTED_AL}\n',
        f'"doc_id","reviewText",\n"007","{BO}",\n"8",{QUOTED_AL},\n',
        f',answer,id\n0,"{BO}",007\n1,{AL},8\n',
        f"{json.dumps({'id': '007', 'text': BO})}\n\n{json.dumps({'id': 8, 'text': AL})}\n",
        json.dumps([{"id": "007", "body": BO}, {"id": 8, "body": AL}], indent=1),
        parquet({"id": ["007", "8"], "text": [BO, AL]}),
    ],
    ids=lambda content: repr(content[:14]),
)
def test_a_table_as_people_save_it(tmp_path, content):
    assert [(each.name, each.text) for each in read(tmp_path, content)] == [("007", BO), ("8", AL)]


@pytest.mark.parametrize(
    "content",
    [
        f"text\n{BO}\n{AL}\n",
        f'"{BO}"\n{QUOTED_AL}\n',
        f'4,"{BO}"\n5,{AL}\n',
        f'id,text\n1,"{BO}"\n1,{AL}\n',
    ],
    ids=["one column", "no header", "numbers first", "one id twice"],
)
def test_rows_without_ids_are_numbered(tmp_path, content):
    assert [(each.name, each.text) for each in read(tmp_path, content)] == [
        ("a-1", BO),
        ("a-2", AL),
    ]


def test_a_quotation_mark_between_tabs_joins_no_rows(tmp_path):
    texts = ['"Stop, he said.', "Bo is 6' 2\" tall.", '"No," said Al.']
    content = "id\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert [each.text for each in read(tmp_path, content, "a.tsv")] == texts


@pytest.mark.parametrize(
    ("row", "cause"),
    [(f"2,{BO}", "more cells than the 2 columns"), ('2,"Bo rowed.', "none closes it")],
)
def test_a_broken_row_is_refused_with_its_line(tmp_path, row, cause):
    with pytest.raises(CorefmapError, match=rf"a\.csv:4: .*{cause}"):
        read(tmp_path, f'id,text\n1,"Al\nswam."\n{row}\n3,Cy sank.\n')


def test_two_columns_of_prose_need_a_choice(tmp_path):
    content = f"question;answer\n{BO};{AL}\n"
    with pytest.raises(CorefmapError, match=r"'question', 'answer'.*--from table:COLUMN"):
        read(tmp_path, content)
    with pytest.raises(CorefmapError, match="no column 'reply'"):
        read(tmp_path, content, format="table:reply")
    (document,) = read(tmp_path, content, format="table:Answer")
    assert (document.text, columns_of(document)) == (AL, {"question": BO})


def test_a_row_without_text_is_reported(tmp_path):
    first, second = formats.read(put(tmp_path, "a.csv", "n,text\n1,Bo\n2, \n3,Al<br />Cy\n"))
    assert (second.document.name, second.document.text) == ("a-3", "Al\nCy")
    assert first.problems[0].line == 3


def test_parquet_gives_the_values_of_json(tmp_path):
    cells = {"day": [datetime.date(1901, 2, 3)], "tags": [["a"]], "stars": [float("nan")]}
    (document,) = read(tmp_path, parquet({"text": [BO], "scan": [b"\xff"]} | cells), "a.parquet")
    assert columns_of(document) == {"day": "1901-02-03", "tags": ["a"], "stars": None}


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_ROWS", "more than 2 rows"), ("MAX_BYTES", "unpacks to more")]
)
def test_a_table_past_a_limit_is_refused(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(table, limit, 2)
    with pytest.raises(CorefmapError, match=cause):
        read(tmp_path, parquet({"text": [BO] * 3}), "a.parquet")


def test_exports_keep_the_other_cells_or_count_them(tmp_path):
    row = {"id": 7, "text": BO, "by": {"name": "Al"}, "lang": "Norse", "my note": "a\n# b"}
    snapshots = formats.read(put(tmp_path, "a.jsonl", json.dumps(row)))
    for name in ("b.jsonlines", "b.json"):
        assert formats.write(snapshots, tmp_path / name) == []
        written = json.loads((tmp_path / name).read_text())
        assert (written["by"], written["column_lang"]) == (row["by"], "Norse")
        assert str(written["id"]) == formats.read(tmp_path / name)[0].document.name == "7"
    formats.write(snapshots, tmp_path / "b.conllu")
    comments = '# meta::by = {"name":"Al"}\n# meta::column_lang = Norse\n# meta::my_note = a # b\n'
    assert comments in (tmp_path / "b.conllu").read_text()
    (loss,) = formats.write(snapshots, tmp_path / "b.conll")
    assert "dropped 3 table cells" in loss.message


def test_spaces_and_a_last_separator_are_no_part_of_the_cells(tmp_path):
    (document,) = read(tmp_path, "text, area,\nBo rowed., north,\n")
    assert columns_of(document) == {"area": "north"}


CELLS = st.text("ab \"',;\t|\n#é", max_size=8)


@settings(max_examples=20)
@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_cells_come_back_as_a_spreadsheet_wrote_them(tmp_path_factory, cells, separator):
    rows = [(first, f"{text}x{text}", last) for first, text, last in cells]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([("a", "text", "b"), *rows])
    found = read(tmp_path_factory.getbasetemp(), file.getvalue())
    back = [(columns_of(each)["a"], each.text, columns_of(each)["b"]) for each in found]
    assert back == [tuple(cell.strip(" ") for cell in row) for row in rows]


def test_a_damaged_parquet_table_gives_our_error_and_nothing_else(tmp_path, capfd):
    data = bytearray(parquet({"id": [1, 2], "text": [BO, AL]}))
    data[data.rindex(b"\x04text\x15") + 8] ^= 1  # a negative count of values: polars panics
    with pytest.raises(CorefmapError, match="cannot be read as a Parquet table"):
        read(tmp_path, bytes(data), "a.parquet")
    assert capfd.readouterr().err == ""
