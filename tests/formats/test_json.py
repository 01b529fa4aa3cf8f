"""The JSON of other tools, and JSON with character offsets."""

import json

import pytest

from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from tests.formats.samples import (
    JSON_DIALECTS,
    OFFSETS,
    STORIES,
    STORY_CHAINS,
    TEXT,
    Editor,
    chains,
    exported,
    load,
    problems,
    save,
)

MODELS = {
    "wl-coref": "wl-coref",
    "maverick": "Maverick",
    "corenlp": "CoreNLP",
    "fastcoref": "fastcoref",
    "fastcoref-words": "fastcoref",
    "allennlp": "AllenNLP",
}


def loaded(folder, record, name="a.json"):
    return load(folder, {name: json.dumps(record)})


@pytest.mark.parametrize("file", ["a.json", "a.jsonl", "a.txt"])
@pytest.mark.parametrize("dialect", JSON_DIALECTS)
def test_each_dialect_gives_the_same_story(tmp_path, dialect, file):
    snapshot = loaded(tmp_path, JSON_DIALECTS[dialect], file)
    assert chains(snapshot) == STORY_CHAINS
    assert problems(snapshot) == []
    assert len(snapshot.document.tokens) == 11
    assert snapshot.document.tokens.sentences.tolist() == [0, 6]
    assert snapshot.made_with == MODELS.get(dialect, "")
    assert snapshot.machine_made == (dialect in MODELS)


@pytest.mark.parametrize("dialect", JSON_DIALECTS)
def test_a_dialect_is_written_as_plain_jsonlines(tmp_path, dialect):
    written, _ = exported(loaded(tmp_path, JSON_DIALECTS[dialect]), tmp_path / "b.jsonlines")
    record = json.loads(written)
    assert record["sentences"][1] == ["She", "mended", "its", "wheel", "."]
    assert record["clusters"] == [[[0, 1], [6, 6]], [[3, 4], [8, 8]], [[8, 9]]]


def test_speakers_and_attributes_come_along(tmp_path):
    for dialect in ("spanbert", "wl-coref"):
        assert loaded(tmp_path, JSON_DIALECTS[dialect]).document.speakers == ["Al", "Bo"]
    first = loaded(tmp_path, JSON_DIALECTS["corenlp"]).attributes[0]
    assert first == {"mention_type": "PROPER", "number": "SINGULAR"}


def test_output_for_new_text_is_read_though_it_keeps_empty_gold_clusters(tmp_path):
    given = JSON_DIALECTS["spanbert"]
    output = given | {"clusters": [], "predicted_clusters": given["clusters"]}
    snapshot = loaded(tmp_path, output)
    assert chains(snapshot) == STORY_CHAINS and snapshot.machine_made
    path = save(tmp_path, {"b.jsonl": f"{json.dumps(output)}\n{json.dumps(given)}"})
    assert [chains(each) for each in formats.read(path)] == [[], STORY_CHAINS]


def test_a_mention_outside_its_sentence_is_reported(tmp_path):
    snapshot = loaded(tmp_path, JSON_DIALECTS["preco"] | {"mention_clusters": [[[0, 5, 8]]]})
    assert problems(snapshot) == [(1, "a mention of cluster 1 lies outside the words; left out")]


@pytest.mark.parametrize(
    "shape",
    [
        lambda c: {"chains": {f"e{n}": each for n, each in enumerate(c)}},
        lambda c: {"entities": [{"mentions": each} for each in c]},
        lambda c: {"clusters": [[{"start": a, "end": b} for a, b in each] for each in c]},
        lambda c: {"coref_clusters": [[[a, b, "label"] for a, b in each] + [None] for each in c]},
        lambda c: {"clusters": c, "tokens": TEXT.split()},
    ],
)
def test_clusters_of_offsets_have_many_shapes(tmp_path, shape):
    assert chains(loaded(tmp_path, {"text": TEXT} | shape(OFFSETS))) == STORY_CHAINS


@pytest.mark.parametrize(
    ("cluster", "unit"),
    [
        ([[2, 5], [13, 16]], None),
        ([[2, 4], [13, 15]], "code points, with their ends included"),
        ([[3, 6], [14, 17]], "UTF-16 units, with their ends excluded"),
        ([[5, 9], [17, 20]], "bytes of UTF-8, with their ends excluded"),
    ],
)
def test_offsets_are_counted_as_they_fit_the_words(tmp_path, cluster, unit):
    snapshot = loaded(tmp_path, {"text": "🦊 Zoë rowed. She slept.", "clusters": [cluster]})
    assert chains(snapshot) == [["Zoë", "She"]]
    assert problems(snapshot) == ([(1, f"read the offsets as {unit}")] if unit else [])


def test_offsets_that_fit_no_words_are_refused(tmp_path):
    with pytest.raises(CorefmapError, match="4 of 4 mentions do not match the text"):
        loaded(tmp_path, {"text": TEXT, "clusters": [[[0, 1], [6, 6]], [[4, 5], [10, 11]]]})


def test_names_types_attributes_and_members_are_read(tmp_path):
    clusters = [
        {"name": "Zoë", "type": "person", "gender": "f", "mentions": [[0, 8]]},
        {"mentions": [{"start": 26, "end": 29, "role": "subject"}]},
    ]
    snapshot = loaded(tmp_path, {"text": TEXT, "clusters": clusters, "includes": [[], [0]]})
    assert snapshot.entities[0].notes() == {"name": "Zoë", "type": "person", "entity.gender": "f"}
    assert snapshot.attributes == {1: {"role": "subject"}}
    assert [(r.kind, r.anaphor, r.antecedent) for r in snapshot.relations] == [("split", 1, 0)]


def test_documents_may_be_lines_a_list_or_a_list_under_a_key(tmp_path):
    records = [{"id": "a", "text": "Hm.", "entities": []}, {"text": TEXT, "entities": OFFSETS}]
    for content in ("\n".join(map(json.dumps, records)), json.dumps({"docs": records}, indent=1)):
        first, second = formats.read(save(tmp_path, {"b.json": content}))
        assert (first.document.name, chains(first), chains(second)) == ("a", [], STORY_CHAINS)


def test_a_fault_in_indented_json_is_named_with_its_line(tmp_path):
    with pytest.raises(CorefmapError, match=r"a.json:3: this is not JSON"):
        load(tmp_path, {"a.json": '{\n "text": "Bo",\n "clusters": [[[0, 2]]]]\n}'})


def test_what_is_written_needs_no_more_than_slices_to_use(tmp_path):
    story = load(tmp_path, STORIES["conllu"])
    record = json.loads(exported(story, tmp_path / "a.json")[0])
    assert [[record["text"][a:b] for a, b in each] for each in record["clusters"]] == STORY_CHAINS
    formats.write([story, story], tmp_path / "b.json")
    assert [each["id"] for each in json.loads((tmp_path / "b.json").read_text())] == [
        "mill",
        "mill-2",
    ]


def test_writing_back_keeps_other_keys_and_drops_stale_wordings(tmp_path):
    snapshot = loaded(tmp_path, JSON_DIALECTS["fastcoref"] | {"genre": "nw"})
    edited = Editor(snapshot).delete("She").snapshot
    record = json.loads(exported(edited, tmp_path / "b.json")[0])
    assert record["genre"] == "nw" and "clusters_strings" not in record
