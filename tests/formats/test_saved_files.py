"""Files as people save them give the same chains, or a message that names the cause."""

import lzma

import pytest

from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from corefmap.core.formats import draft
from corefmap.core.formats.input_files import read_text
from corefmap.core.formats.output_files import atomic, write_bytes
from tests.formats.samples import CONLL, CONLLU, STORIES, STORY_CHAINS, chains, load, save

CHANGES = {
    "as it is": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("story", STORIES)
def test_line_ends_and_spacing_change_nothing(tmp_path, story, change):
    files = {n: t if n.endswith(".txt") else CHANGES[change](t) for n, t in STORIES[story].items()}
    snapshot = load(tmp_path, files)
    assert (chains(snapshot), snapshot.problems) == (STORY_CHAINS, [])
    assert len(snapshot.document.tokens.sentences) == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("story", STORIES)
def test_encodings_change_nothing(tmp_path, story, encoding):
    if (story, encoding) == ("mmax", "cp1252"):
        with pytest.raises(CorefmapError, match="in the encoding that it declares"):
            formats.read(save(tmp_path, STORIES[story], encoding))
    else:
        assert chains(*formats.read(save(tmp_path, STORIES[story], encoding))) == STORY_CHAINS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "é", "Zoë", "“Hi”—€5", "Ada sang.\r\nShe bowed.", "Ça a été réglé.", "\x1b[1m#%"]
)
def test_short_texts_are_decoded_with_their_line_ends(tmp_path, text, encoding):
    assert read_text(save(tmp_path, {"a.txt": text}, encoding)) == text


@pytest.mark.parametrize("text", ["Bo\u200b left.", "10\u202f000 €", "🦊 ∅ ≠ §", "Aä中б", "½ £5 ©"])
def test_valid_utf8_is_read_as_utf8_however_odd(tmp_path, text):
    snapshot = load(tmp_path, {"a.txt": text})
    assert (snapshot.document.text, snapshot.problems) == (text, [])


@pytest.mark.parametrize(
    "text",
    [
        "Zoë came.",
        "It costs £5.",
        "“Hello,” she said – it’s late…",
        "„Das ist groß“, sagte die Müllerin.",
        "«\xa0Il est allé\xa0», a dit Hélène à son frère.",
        "¿Qué pasó? El niño está aquí.",
    ],
)
def test_windows_1252_as_notepad_saves_it_is_no_finding(corefmap, tmp_path, text):
    path = save(tmp_path, {"a.txt": text}, "cp1252")
    assert (corefmap("check", path).status, corefmap("show", path).err) == (0, "")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Mlynář koupil mlýn. Opravil jeho kolo a večer šel domů.", "cp1250"),
        ("Ayşe değirmeni aldı. Çarkını onardı.", "cp1254"),
        ("Это старая мельница. " * 9, "cp1251"),
    ],
)
def test_another_code_page_is_read_and_named(tmp_path, text, encoding):
    (snapshot,) = formats.read(save(tmp_path, {"a.txt": text}, encoding))
    assert snapshot.document.text == text and f"read as {encoding}" in snapshot.problems[0].message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (("Ada:\n" + "Grüße für Zoë " * 9).encode()[:-2], "save the file as UTF-8"),
        ("Ada:\nМама мыла раму. Она устала.".encode("cp1251"), "may be the wrong encoding"),
        (
            "It rained all day.\nThe miller’s son came to the ".encode() + b"caf\xe9.",
            "partly UTF-8",
        ),
    ],
)
def test_a_file_that_may_not_be_windows_1252_is_reported(tmp_path, data, cause):
    (tmp_path / "a.txt").write_bytes(data)
    (problem,) = formats.read(tmp_path / "a.txt")[0].problems
    assert problem.line == 2 and cause in problem.message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Ada sang.".encode("utf-16-le"), "with a byte order mark"),
        (b"%PDF-1.7 x", "a PDF"),
        (lzma.compress(b"x"), "compressed"),
        (bytes(range(256)), "not text"),
    ],
)
def test_what_is_not_text_says_so(tmp_path, data, cause):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(CorefmapError, match=cause):
        formats.read(tmp_path / "a.txt")


@pytest.mark.parametrize("story", [*STORIES, "text"])
def test_a_document_past_the_limit_is_refused(tmp_path, monkeypatch, story):
    monkeypatch.setattr(draft, "MAX_TOKENS", 5)
    with pytest.raises(CorefmapError, match="past the limit of 5 tokens"):
        load(tmp_path, STORIES.get(story, {"a.txt": "one two three four five six"}))


@pytest.mark.parametrize(
    ("name", "content"), [("a.key", CONLL), ("a.v4_gold_conll", CONLL), ("a.conll", CONLLU)]
)
def test_content_names_the_format_where_the_extension_does_not(tmp_path, name, content):
    assert chains(load(tmp_path, {name: content})) == STORY_CHAINS


@pytest.mark.parametrize("extension", ["conll", "conllu", "jsonlines", "ann", "tsv", "mmax"])
def test_prose_under_another_extension_is_refused(tmp_path, extension):
    prose = "It was late.\nNobody came to the mill that night.\n"
    with pytest.raises(CorefmapError, match="this is not"):
        load(tmp_path, {f"a.{extension}": prose, "a.txt": prose})


def test_an_interrupted_write_leaves_what_was_there(tmp_path):
    path = save(tmp_path, {"a.txt": "old"})
    with pytest.raises(KeyboardInterrupt), atomic(path, overwrite=True) as unfinished:
        unfinished.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_folder_is_merged_into_one_that_exists(tmp_path):
    save(tmp_path, {"out/mine.txt": "mine"})
    with atomic(tmp_path / "out", overwrite=True) as folder:
        save(folder, {"deep/new.txt": "new"})
    assert sorted(path.name for path in tmp_path.rglob("*")) == [
        "deep",
        "mine.txt",
        "new.txt",
        "out",
    ]


def test_a_file_is_not_overwritten_unasked_or_made_more_readable(tmp_path):
    path = save(tmp_path, {"a.txt": "secret"})
    path.chmod(0o600)
    with pytest.raises(CorefmapError, match="--force"):
        write_bytes(path, b"new")
    write_bytes(tmp_path / "copy.txt", b"secret", like=path)
    write_bytes(path, b"new", overwrite=True)
    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}


@pytest.mark.parametrize("extension", ["conll", "conllu", "jsonlines", "tsv"])
def test_what_a_failed_export_leaves_is_no_document(tmp_path, extension):
    with pytest.raises(CorefmapError, match="the file is empty"):
        load(tmp_path, {f"a.{extension}": "\n"})


@pytest.mark.parametrize("extension", ["conll", "jsonlines", "tsv", "ann"])
def test_the_export_of_an_empty_text_can_be_read(tmp_path, extension):
    formats.write([load(tmp_path, {"a.txt": ""})], tmp_path / f"b.{extension}")
    (back,) = formats.read(tmp_path / f"b.{extension}")
    assert (back.document.text, back.problems) == ("", [])
