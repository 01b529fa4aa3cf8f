"""Texts from containers through the commands, the app and a folder's journals."""

import json

import pytest

from corefmap.core import formats
from corefmap.core.annotation import linking, marking
from corefmap.core.annotation.edits import Finish
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.raw.columns import columns_of
from corefmap.core.project.files import documents, sources_in
from corefmap.core.project.folder.folder import Folder
from corefmap.core.project.index.index import FolderIndex
from corefmap.core.project.index.indexed_document import SourceChanged
from corefmap.core.project.opening import open_document
from corefmap.core.session import SessionOptions
from tests.formats.raw.containers import CONTAINED, STORY, put
from tests.project.folders import listed

ROWS = "id,text,stars\nmill,Zoë bought a mill. She left.,4\nboat,Zoë sold a boat. She wept.,2\n"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    return folder


def opened(path, annotator="ana", format=None, number=0):
    index = FolderIndex(path, format)
    return open_document(index, index.documents_of(path)[number], SessionOptions(annotator))


def annotate(path, *where, **options):
    """Joins "Zoë" and "She", and finishes."""
    session = opened(path, *where, **options)
    text = session.document.text
    with session.act("annotate") as annotation:
        ids = [
            marking.add(annotation, ((at := text.index(word), at + 3),)) for word in ("Zoë", "She")
        ]
        linking.pick_all(annotation, ids)
        annotation.edit(Finish(True))
    session.close()


def work_in(folder, **options):
    found = (each for _, each in documents(folder, **options))
    return [(each.document.name, len(each.mentions)) for each in found]


@pytest.mark.parametrize("name", CONTAINED)
def test_work_on_a_container_is_found_again(folder, name):
    annotate(put(folder, name, CONTAINED[name]))
    assert (folder / "mill.ana.coref.jsonl").exists() and work_in(folder) == [("mill", 2)]
    (folder / name).rename(folder / f"old-{name}")
    assert work_in(folder) == [("mill", 2)]


def test_a_folder_passes_over_what_only_describes_or_repeats_its_texts(corefmap, folder):
    for name in ("mill.docx", "mill.pdf", "mill.epub"):
        put(folder, name, CONTAINED[name])
    for name in ("README.md", "Annotation guidelines v2.md", "lake.md", "lake.txt", "pond.html"):
        put(folder, name, "<p>Bo rowed.</p>" if name == "pond.html" else "Bo rowed.")
    put(folder, "about.csv", "file,summary\nlake.txt,A man rows a boat.\n")
    put(folder, "rows.csv", ROWS)
    names = [path.name for path in sources_in(folder)]
    assert names == ["lake.txt", "mill.docx", "pond.html", "rows.csv"]
    said = corefmap("stats", folder).err
    assert "copy of the Word file of the same name): mill.epub, mill.pdf" in said
    assert "no column of this table is called text" in said
    assert [path.name for path in sources_in(folder, "pdf")] == ["mill.pdf"]


def test_the_export_of_a_word_file_is_no_second_document(corefmap, folder):
    annotate(source := put(folder, "mill.docx", CONTAINED["mill.docx"]))
    assert corefmap("convert", source, folder / "mill.txt").status == 0
    assert work_in(folder) == [("mill", 2)]


def test_only_a_change_of_the_words_is_a_change_of_the_source(corefmap, folder):
    annotate(put(folder, "mill.html", CONTAINED["mill.html"]))
    put(folder, "mill.html", CONTAINED["mill.html"].replace("<b>", "<b class=x>") + "<nav>Up</nav>")
    assert work_in(folder) == [("mill", 2)]
    put(folder, "mill.html", CONTAINED["mill.html"].replace("boat", "barge"))
    with pytest.raises(SourceChanged):
        work_in(folder)
    assert corefmap("carry", folder).status == 0
    ((_, carried),) = documents(folder)
    assert (carried.document.text, len(carried.mentions)) == (STORY.replace("boat", "barge"), 2)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mill.txt", CONTAINED["mill.txt"]),
        ("README.md", CONTAINED["mill.md"]),
        ("rows.csv", ROWS),
        ("pairs.csv", "question,answer\nZoë bought a mill.,She left it soon.\n"),
    ],
    ids=["gutenberg", "readme", "table", "unclear table"],
)
def test_work_that_began_on_the_markup_keeps_that_text_for_everybody(folder, name, content):
    annotate(path := put(folder, name, content), format="text")
    assert work_in(folder) == [(path.stem, 2)]
    assert list(listed(Folder(folder, SessionOptions("bo")))) == [name]
    for annotator in ("ana", "bo"):
        session = opened(path, annotator)
        assert session.document.text == content
        assert any("is shown as plain text" in notice for notice in session.notices)


def test_a_mere_look_does_not_decide_how_a_file_is_read(folder):
    path = put(folder, "mill.html", CONTAINED["mill.html"])
    for format, text in (("text", CONTAINED["mill.html"]), (None, STORY)) * 2:
        session = opened(path, format=format)
        session.journal.flush()
        assert session.document.text == text
        session.close()
    assert len(list(folder.glob("*.coref.jsonl"))) == 1


def test_work_follows_its_row_and_exports_have_the_present_cells(corefmap, folder, tmp_path):
    annotate(put(folder, "rows.csv", ROWS), number=1)
    header, mill, boat = ROWS.splitlines()
    put(folder, "rows.csv", f"{header}\n{boat[:-1]}5\nlake,Bo rowed far.,3\n{mill}\n")
    assert work_in(folder) == [("boat", 2), ("lake", 0), ("mill", 0)]
    assert corefmap("release", folder, tmp_path / "out", "--to", "jsonlines").status == 0
    (released,) = (tmp_path / "out").glob("*.jsonlines")
    assert json.loads(released.read_text())["stars"] == "5"
    assert [columns_of(each.document)["stars"] for _, each in documents(folder)] == [*"534"]


def test_the_project_names_the_column_and_work_stays_on_its_own(corefmap, folder):
    content = (
        "question,answer\nZoë has a mill? She has.,Bo has a boat.\nWho was it then?,It was Al.\n"
    )
    path = put(folder, "rows.csv", content)
    assert "--from table:COLUMN" in corefmap("stats", folder).err
    put(folder, "corefmap.toml", 'text_column = "question"')
    annotate(path)
    assert work_in(folder) == [("rows-1", 2), ("rows-2", 0)]
    with pytest.raises(CorefmapError, match="is on the column 'question'"):
        work_in(folder, format="table:answer")


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("mill.html", 5),
        ("mill.md", 6),
        ("mill.txt", 7),
        ("mill.srt", 12),
        ("mill.csv", 2),
        ("mill.pdf", 1),
        ("mill.docx", 3),
    ],
)
def test_grep_gives_the_line_of_the_container(corefmap, folder, name, line):
    put(folder, name, CONTAINED[name])
    (hit,) = json.loads(corefmap("grep", "brother", folder, "--json").out)["hits"]
    assert hit["line"] == line


def test_resolve_keeps_rows_apart_and_speakers_with_their_words(corefmap, folder, tmp_path):
    put(folder, "rows.csv", ROWS)
    cue = "\n00:0{0}.000 --> 00:0{0}.900\n<v {1}>The {2} is old.\n"
    put(folder, "talk.vtt", f"WEBVTT\n{cue.format(1, 'Ana', 'mill')}{cue.format(2, 'Bo', 'boat')}")
    out = tmp_path / "out.jsonlines"
    assert corefmap("resolve", folder, out, "--jobs", 1).status == 0
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    assert [(row["doc_key"], row.get("stars")) for row in rows] == [
        ("mill", "4"),
        ("boat", "2"),
        ("talk", None),
    ]
    assert list(formats.read(out)[2].document.speakers) == ["Ana", "Bo"]


def test_work_on_a_deleted_row_does_not_pass_to_a_similar_one(folder):
    rows = [f"{name},Zoë bought a {name}. She left it.\n" for name in ("mill", "boat", "barn")]
    annotate(put(folder, "rows.csv", "id,text\n" + "".join(rows)))
    put(folder, "rows.csv", "id,text\n" + "".join(rows[1:]))
    assert sorted(work_in(folder)) == [("barn", 0), ("boat", 0), ("mill", 2)]
