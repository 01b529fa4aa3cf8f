"""`corefmap resolve --across`."""

import json
from collections import defaultdict

from corefmap.core import formats
from corefmap.core.cast import across

TEXTS = {
    "mill2": "Ada Lind bought the mill. She paid Tom Berg well, and he thanked her.",
    "mill10": "She slept late. Then Tom Berg woke Ada Lind, because he was hungry.",
    "port": "John sold his boat. He left the harbour, and I never saw him again.",
    "race": "John won the race. He was tired, and I gave him water.",
}


def shared_in(path):
    """The words of each entity that is in several documents."""
    found = defaultdict(dict)
    for record in map(json.loads, path.read_text().splitlines()):
        words = [word for sentence in record["sentences"] for word in sentence]
        for id, cluster in zip(record["entity_ids"], record["clusters"], strict=True):
            found[id][record["doc_key"]] = [" ".join(words[a : b + 1]) for a, b in cluster]
    return [each for each in found.values() if len(each) > 1]


def written(folder):
    folder.mkdir()
    for name, text in TEXTS.items():
        (folder / f"{name}.txt").write_text(text)
    return folder


def test_the_parts_of_a_text_share_their_people_and_other_stories_nothing(corefmap, tmp_path):
    result = corefmap("resolve", written(tmp_path / "in"), tmp_path / "out.jsonlines", "--across")
    assert result.status == 0 and "4 documents taken as 3 texts" in result.err
    ada, tom = shared_in(tmp_path / "out.jsonlines")
    assert ada == {"mill2": ["Ada Lind", "She", "her"], "mill10": ["She", "Ada Lind"]}
    assert tom == {"mill2": ["Tom Berg", "he"], "mill10": ["Tom Berg", "he"]}


def test_a_text_too_long_for_one_piece_is_tied_by_names(corefmap, tmp_path, monkeypatch):
    monkeypatch.setattr(across, "_LONGEST", 20)
    corefmap("resolve", written(tmp_path / "in"), tmp_path / "out.jsonlines", "--across")
    firsts = [
        [words[0] for words in each.values()] for each in shared_in(tmp_path / "out.jsonlines")
    ]
    assert firsts == [["Ada Lind"] * 2, ["Tom Berg"] * 2]


def test_given_mentions_stay_and_the_ids_survive_conllu(corefmap, tmp_path):
    first, second = tmp_path / "first.conllu", tmp_path / "second.conllu"
    corefmap("resolve", written(tmp_path / "in"), first)
    assert corefmap("resolve", first, second, "--across", "--given-mentions").status == 0
    before, after = formats.read(first), formats.read(second)
    assert [[m.spans for m in s.mentions] for s in after] == [
        [m.spans for m in s.mentions] for s in before
    ]
    ids = [{entity.cast for entity in each.entities} for each in after]
    assert len(ids[0] & ids[1] - {""}) == 2 and not ids[2] & ids[3] - {""}
