import json

import numpy as np

from corefmap.core.document import Document
from corefmap.core.language.features.categories import Gender, Semantic
from corefmap.core.language.lexicon.wordnet import wordnet
from tests.language.builders import analyser

NOUNS = """\
  1 A notice that must be kept.
01 03 n 01 thing 0 000 | anything
02 06 n 01 vehicle 0 001 @ 01 n 0000 | it carries
03 06 n 02 barge 0 lighter 0 001 @ 02 n 0000 | a flat boat
04 18 n 01 bargewoman 0 001 @ 01 n 0000 | a woman who steers for a man
"""
INDEX = """\
barge n 1 1 @ 1 0 03
bargewoman n 1 1 @ 1 0 04
lighter n 1 1 @ 1 0 03
vehicle n 1 1 @ 1 0 02
"""


def test_the_wordnet_table_keeps_synonyms_classes_sexes_and_the_notice(corefmap, tmp_path):
    (tmp_path / "data.noun").write_text(NOUNS)
    (tmp_path / "index.noun").write_text(INDEX)
    out = tmp_path / "table.npz"
    assert corefmap("train", "wordnet", tmp_path, out).status == 0
    table = wordnet(out)
    assert table.senses["barge"] == table.senses["lighter"]
    assert table.classes[table.senses["barge"]] == Semantic.VEHICLE
    assert table.sexes[table.senses["bargewoman"]] == Gender.FEMININE
    assert np.load(out)["notice"].tobytes() == b"A notice that must be kept."
    assert corefmap("train", "wordnet", tmp_path, out).status == 2


def test_other_files_are_not_taken_for_wordnet(corefmap, tmp_path):
    for name in ("data.noun", "index.noun"):
        (tmp_path / name).write_text("a b\n")
    result = corefmap("train", "wordnet", tmp_path, tmp_path / "table.npz")
    assert result.status == 2 and "not WordNet's noun files" in result.err


def test_a_team_teaches_a_detector_that_only_its_objects_count(corefmap, tmp_path):
    things = ("boat", "mill", "wheel", "cart", "house", "horse", "field", "bridge")
    sentences = [["She", "sold", "the", thing, "."] for thing in things]
    clusters = [[[5 * n + 2, 5 * n + 3]] for n in range(len(things))]
    corpus, out = tmp_path / "team.jsonlines", tmp_path / "detector"
    lines = (
        json.dumps({"doc_key": name, "sentences": [*sentences, [name]], "clusters": clusters})
        for name in "abcdef"
    )
    corpus.write_text("\n".join(lines))
    assert corefmap("train", "mentions", corpus, out).status == 0
    document, mentions = analyser("en", str(out)).analyse(Document("new", "She sold the farm."))
    assert [document.wording(mention) for mention in mentions] == ["the farm"]


def test_a_detector_of_the_old_kind_is_refused_with_the_command_that_makes_it(corefmap, tmp_path):
    (tmp_path / "detector.json").write_text('{"pipeline":null,"schemes":["gum"],"vocabulary":{}}')
    (text := tmp_path / "story.txt").write_text("Ada sang.")
    result = corefmap("resolve", text, tmp_path / "out.conll", "--pipeline", tmp_path)
    assert (result.status, "corefmap train mentions" in result.err) == (2, True)


def test_training_on_raw_text_is_refused_and_leaves_nothing(corefmap, tmp_path):
    (tmp_path / "raw.txt").write_text("Ada sang.")
    result = corefmap("train", "mentions", tmp_path / "raw.txt", tmp_path / "out")
    assert result.status == 2 and "name annotated files" in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["raw.txt"]
