"""The Python calls, against the commands that they mirror."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from corefmap import CorefmapError, Document, read, resolve, score, table, write
from corefmap.core import formats
from tests.evaluation.bracketed import annotated

SAMPLES = Path(__file__).parents[2] / "sample_docs"
KEY = "[Ada]a met [[her]a brother]b . [It]_ rained , and [he]b waved at [the mill]c ."
RESPONSE = "[Ada]a met [[her]b brother]b . It rained , and [he]b waved at the [mill]c ."
TEXT = "Ada met Bo. She waved to him."
CLUSTERS = [[(0, 3), (12, 15)], [(8, 10), (25, 28)]]


def saved(path, *texts):
    formats.write([annotated(text, f"story{n}") for n, text in enumerate(texts)], path)
    return path


def chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def test_a_document_has_its_text_tokens_mentions_and_entities(tmp_path):
    [document] = read(path := saved(tmp_path / "story.coref.jsonl", KEY))
    assert (document.name, document.path, document.machine_made) == ("story0", path, False)
    assert chains(document) == [["Ada", "her"], ["her brother", "he"], ["the mill"]]
    for mention in document.mentions:
        assert document.text[mention.start : mention.end] == str(mention)
        assert document.tokens[mention.token_start : mention.token_end] == mention.text.split()
        assert mention.entity is None or mention in mention.entity.mentions
    assert [(m.head, m.sentence, m.entity and m.entity.name) for m in document.mentions] == [
        ("Ada", 0, "Ada"),
        ("brother", 0, "her brother"),
        ("her", 0, "Ada"),
        ("It", 1, None),
        ("he", 1, "her brother"),
        ("mill", 1, "the mill"),
    ]


def test_an_empty_node_is_no_token(tmp_path):
    [document] = read(saved(tmp_path / "zero.coref.jsonl", "[Ada]a came . [∅]a saw [Bo]b ."))
    assert document.tokens == ["Ada", "came", ".", "saw", "Bo", "."]
    assert [(m.token_start, m.token_end) for m in document.mentions] == [(0, 1), (3, 3), (4, 5)]


def test_a_document_is_not_changed_through_its_lists_and_can_be_pickled(tmp_path):
    [document] = read(saved(tmp_path / "story.coref.jsonl", KEY))
    before = chains(document), document.tokens
    for given in (document.entities[0].mentions, document.entities, document.tokens):
        given.clear()
    for each in (document, pickle.loads(pickle.dumps(document))):
        assert (chains(each), each.tokens) == before


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "a.jsonlines", "a.ann", "a.tsv", "a.html"])
def test_write_gives_the_bytes_of_convert(corefmap, tmp_path, name):
    source = saved(tmp_path / "story.conllu", KEY)
    assert corefmap("convert", source, tmp_path / "command" / name).status == 0
    write(read(source), tmp_path / "call" / name)
    assert (tmp_path / "call" / name).read_bytes() == (tmp_path / "command" / name).read_bytes()


def test_resolve_gives_the_chains_of_the_command_with_any_number_of_threads(corefmap, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    for name in ("mill.txt", "faehre.txt", "library_news.txt"):
        (folder / name).write_bytes((SAMPLES / name).read_bytes())
    assert corefmap("resolve", folder, tmp_path / "command.conllu", "--jobs", 1).status == 0
    write(resolve(folder, threads=3), tmp_path / "call.conllu")
    assert (tmp_path / "call.conllu").read_text() == (tmp_path / "command.conllu").read_text()


def test_several_threads_may_resolve_at_once():
    texts = [f"{name} lost her key. She found it again." for name in ("Ada", "Eva", "Ida", "Mia")]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(chains, pool.map(resolve, texts))) == list(map(chains, resolve(texts)))


def test_offsets_are_those_of_the_string_as_it_was_given():
    text = "\ufeff😀 Zoe\u0308 lost her key.\r\n\r\n  She cried."
    document = resolve(text, lang="en")
    assert document.text == text and document.machine_made
    assert {"Zoe\u0308", "her", "She"} <= {text[m.start : m.end] for m in document.mentions}


def test_nothing_to_resolve_gives_nothing():
    assert resolve([]) == []
    assert [(each.tokens, each.entities) for each in resolve(iter(["", " \n"]))] == [([], [])] * 2
    assert table([]).columns == table(Document(TEXT, CLUSTERS)).columns


def test_given_mentions_stay_and_a_project_is_followed(tmp_path):
    given = Document(TEXT, [[span] for cluster in CLUSTERS for span in cluster])
    resolved = resolve(given, given_mentions=True)
    assert [m.spans for m in resolved.mentions] == [m.spans for m in given.mentions]
    (tmp_path / "corefmap.toml").write_text('lang = "nl"\n')
    (path := tmp_path / "a.txt").write_text(TEXT)
    assert [resolve(path)[0].lang, resolve(read(path), lang="en")[0].lang] == ["nl", "en"]


def test_documents_share_entities_when_asked():
    texts = ["Ada Lind bought a mill.", "The miller thanked Ada Lind."]
    ids = [
        next(entity.cast_id for entity in document.entities if entity.name == "Ada Lind")
        for document in resolve(texts, across=True)
    ]
    assert ids[0] and ids[0] == ids[1]


def test_score_gives_the_json_of_the_command(corefmap, tmp_path):
    other = "[Bo]a sold [[his]a boat]b ."
    key = saved(tmp_path / "key.conllu", KEY, other)
    response = saved(tmp_path / "response.jsonlines", other, RESPONSE)
    flags = "--per-document", "--by-class", "--intervals", "--no-singletons", "--match", "head"
    options = {"per_document": True, "by_class": True, "intervals": True, "singletons": False}
    for words, arguments in (((), {}), (flags, options | {"match": "head"})):
        printed = json.loads(corefmap("score", key, response, "--json", *words).out)
        assert 0 < printed["conll"] < 1
        assert score(key, read(response), **arguments) == printed


def test_the_table_has_a_row_for_each_mention(tmp_path):
    frame = table([*read(saved(tmp_path / "story.coref.jsonl", KEY)), Document(TEXT, CLUSTERS)])
    assert frame["document"].to_list() == ["story0"] * 6 + ["text"] * 4
    assert frame.select("text", "entity", "size", "name").rows()[2:5] == [
        ("her", 0, 2, "Ada"),
        ("It", None, None, None),
        ("he", 1, 2, "her brother"),
    ]


def test_the_table_has_attributes_and_the_columns_of_a_source_table(tmp_path):
    rows = [
        {"id": "r1", "text": "Ada lost her key.", "stars": 4},
        {"id": "r2", "text": "Bo sold his boat."},
    ]
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (marked := tmp_path / "marked.conllu").write_text(
        "# newdoc id = marked\n# global.Entity = eid-etype-head-role\n"
        "1\tAda\t_\t_\t_\t_\t0\troot\t_\tEntity=(e1-person-1-subject)\n\n"
    )
    documents = resolve(path)
    assert documents[0].columns["stars"] == 4
    frame = table([*documents, *read(marked)]).unique("document", keep="first", maintain_order=True)
    assert frame.select("document", "document.stars", "mention.role").rows() == [
        ("r1", 4, None),
        ("r2", None, None),
        ("marked", None, "subject"),
    ]


def test_a_source_is_never_written_over_and_may_be_gone(tmp_path):
    documents = read(source := saved(tmp_path / "story.conllu", KEY))
    with pytest.raises(CorefmapError, match="a source is never changed"):
        write(documents, source, force=True)
    source.chmod(0o600)
    write(documents, tmp_path / "private.conll")
    assert (tmp_path / "private.conll").stat().st_mode & 0o77 == 0
    source.unlink()
    write(documents, tmp_path / "private.conll", force=True)
    assert chains(read(tmp_path / "private.conll")[0]) == chains(documents[0])


def test_what_is_lost_is_logged_and_nothing_is_printed(tmp_path, caplog, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(read(saved(Path("story.coref.jsonl"), KEY)), "out.conll")
    resolve("out.conll")
    assert [(each.name, each.levelname) for each in caplog.records] == [("corefmap", "WARNING")] * 2
    assert "dropped 1 non-referring mention" in caplog.messages[0]
    assert "pass Path('out.conll')" in caplog.messages[1]
    assert capsys.readouterr() == ("", "")


def test_a_remedy_names_an_argument_with_its_value(tmp_path):
    (path := tmp_path / "rows.csv").write_text("one,two\nAda lost her key.,Bo sold his boat.\n")
    with pytest.raises(CorefmapError, match='with format="table:COLUMN", or'):
        read(path)
    assert read(path, format="table:two")[0].text.strip() == "Bo sold his boat."


def test_clusters_may_be_arrays_and_have_spaces_at_their_edges():
    assert chains(Document(TEXT, [np.array([[0, 4], [11, 15]])])) == [["Ada", "She"]]


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: Document(TEXT, [[(0, 99)]]), CorefmapError, "has 29 characters"),
        (lambda: Document(TEXT, [[(0, 3)], [(0, 3)]]), CorefmapError, '"Ada" is marked more'),
        (lambda: Document(TEXT, [(0, 3)]), TypeError, "two integers"),
        (lambda: resolve("Ada \udc80"), CorefmapError, "offset 4"),
        (lambda: resolve("a " * 2_000_001), CorefmapError, "^the document is past the limit"),
        (lambda: resolve(["Ada", float("nan")]), TypeError, "index 1, not float"),
        (lambda: resolve(b"Ada"), TypeError, "not bytes"),
        (lambda: resolve(TEXT, scheme="none"), CorefmapError, "scheme"),
        (lambda: resolve(TEXT, given_mentions=True), CorefmapError, "out given_mentions=True$"),
        (lambda: read("absent.conllu"), CorefmapError, "absent.conllu: no such file"),
        (lambda: write(Document(TEXT), "out"), CorefmapError, "add format=$"),
        (lambda: write([], "out.conllu"), CorefmapError, "no document"),
        (lambda: write([TEXT], "out.conllu"), TypeError, "not str"),
        (lambda: score(Document(TEXT), Document(TEXT)), CorefmapError, "^the key has no mentions"),
        (lambda: score(Document(TEXT, CLUSTERS), []), CorefmapError, "response lacks"),
        (lambda: score([], [], match="loose"), ValueError, "'exact'"),
    ],
)
def test_a_mistake_is_named_in_the_terms_of_a_program(call, kind, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(kind, match=words):
        call()
    assert list(tmp_path.iterdir()) == []
