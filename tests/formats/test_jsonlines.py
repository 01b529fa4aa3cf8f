import json

import pytest

from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from tests.formats.samples import (
    CONLLU,
    JSONLINES,
    STORY_CHAINS,
    Editor,
    chains,
    exported,
    load,
    save,
)
from tests.formats.test_conllu import RICH


def test_trainers_get_tokens_speakers_and_inclusive_ranges(tmp_path):
    text, _ = exported(load(tmp_path, {"a.conllu": CONLLU}), tmp_path / "a.jsonlines")
    expected = json.loads(JSONLINES) | {"speakers": [["-"] * 6, ["Bo"] * 5]}
    expected["mention_attributes"] = [[{"infstat": "new"}, {}], [{}, {}], [{}]]
    assert json.loads(text) | {"genre": "nw"} == expected


def test_other_keys_survive_an_edit(tmp_path):
    snapshot = load(tmp_path, {"a.jsonlines": JSONLINES})
    assert exported(snapshot, tmp_path / "b.jsonlines") == (JSONLINES, [])
    text, _ = exported(Editor(snapshot).delete("its").snapshot, tmp_path / "b.jsonlines")
    assert json.loads(text) == json.loads(JSONLINES.replace(", [8, 8]", ""))


def test_zeros_are_no_tokens_for_a_trainer(tmp_path):
    text, notes = exported(load(tmp_path, {"a.conllu": RICH}), tmp_path / "a.jsonlines")
    assert json.loads(text)["sentences"][0][-1] == "said"
    assert "dropped 1 zero mention, which jsonlines cannot hold" in notes


def test_predictions_are_read_only_on_request(tmp_path):
    record = json.loads(JSONLINES) | {"predicted_clusters": [[[0, 1], [8, 8]]]}
    path = save(tmp_path, {"a.jsonlines": json.dumps(record)})
    (gold,), (guess,) = formats.read(path), formats.read(path, "predicted")
    assert chains(gold) == STORY_CHAINS
    assert "--from predicted" in gold.problems[0].message
    assert (chains(guess), guess.machine_made) == ([["Zoë Lind", "its"]], True)


def test_an_indented_list_of_documents_is_read(tmp_path):
    path = save(tmp_path, {"a.json": json.dumps([json.loads(JSONLINES)] * 2, indent=2)})
    assert list(map(chains, formats.read(path))) == [STORY_CHAINS] * 2


def test_faults_name_their_line(tmp_path):
    (_, second) = formats.read(
        save(tmp_path, {"a.jsonlines": JSONLINES + JSONLINES.replace("9]", "11]")})
    )
    assert ":2: [8, 11] is no range of the 11 tokens" in str(second.problems[0])
    with pytest.raises(CorefmapError, match=r":2: .* field `sentences`"):
        load(tmp_path, {"a.jsonlines": JSONLINES + '{"words": "Ada"}\n'})


def test_chains_under_another_key_are_named(tmp_path):
    snapshot = load(tmp_path, {"a.jsonlines": JSONLINES.replace('"clusters"', '"coref_chains"')})
    assert "'coref_chains' is not read" in snapshot.problems[0].message


def test_speakers_may_be_one_list_with_an_entry_a_word(tmp_path):
    record = json.loads(JSONLINES) | {"speakers": ["Ana"] * 6 + ["Bo"] * 5}
    assert load(tmp_path, {"a.jsonlines": json.dumps(record)}).document.speakers == ["Ana", "Bo"]


def test_whole_numbers_may_have_a_point_or_quotation_marks(tmp_path):
    content = JSONLINES.replace("[0, 1]", '[0.0, "1"]')
    assert chains(load(tmp_path, {"a.jsonlines": content})) == STORY_CHAINS
