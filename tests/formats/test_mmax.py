import pytest

from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from tests.formats.samples import MMAX, STORY_CHAINS, chains, load, problems, save

WORDS, LEVEL = "Basedata/mill_words.xml", "Markables/mill_coref_level.xml"


def test_pointers_parts_and_pleonastic_pronouns(tmp_path):
    level = """<markables>
        <markable id="markable_1" span="word_1..word_2" antecedent="empty"/>
        <markable id="markable_2" span="word_7" antecedent="markable_1"/>
        <markable id="markable_3" span="word_4..word_5,word_10"/>
        <markable id="markable_4" span="word_8" antecedent="markable_1;markable_3"/>
        <markable id="markable_5" span="word_9" coref_class="empty" type="pleonastic"/>
        <markable id="markable_6" span="word_99"/>
    </markables>"""
    snapshot = load(tmp_path, MMAX | {LEVEL: level})
    assert chains(snapshot) == [["Zoë Lind", "She"], ["the mill … wheel"], ["mended"]]
    assert [(r.kind, r.antecedent) for r in snapshot.relations] == [("split", 0), ("split", 1)]
    assert snapshot.non_referring == [4]
    assert problems(snapshot) == [(7, "'word_99' is no span of mill_words.xml; left out")]


def test_a_level_gives_the_sentences(tmp_path):
    level = (
        '<markables><markable span="word_1..word_3"/><markable span="word_4..word_11"/></markables>'
    )
    snapshot = load(tmp_path, MMAX | {"Markables/mill_sentence_level.xml": level})
    assert snapshot.document.tokens.sentences.tolist() == [0, 3]


def test_the_declared_encoding_holds(tmp_path):
    declared = MMAX[WORDS].replace('"1.0"', '"1.0" encoding="ISO-8859-1"')
    assert (
        chains(*formats.read(save(tmp_path, MMAX | {WORDS: declared}, "latin-1"))) == STORY_CHAINS
    )


def test_a_merge_conflict_is_named_with_its_line(tmp_path):
    level = MMAX[LEVEL].replace(
        '<markable id="markable_3"', '<<<<<<< HEAD\n<markable id="markable_3"'
    )
    with pytest.raises(CorefmapError, match=r"level\.xml:4: a merge conflict"):
        load(tmp_path, MMAX | {LEVEL: level})


@pytest.mark.parametrize("value", ['"expanded"', 'SYSTEM "../other.txt"'])
def test_entities_are_not_expanded(tmp_path, value):
    words = f'<!DOCTYPE words [<!ENTITY x {value}>]><words><word id="word_1">&x;</word></words>'
    with pytest.raises(CorefmapError, match="'x' is not expanded"):
        load(tmp_path, MMAX | {WORDS: words, "other.txt": "private"})


def test_a_project_cannot_name_a_file_outside_its_folder(tmp_path):
    save(tmp_path, {"mill_words.xml": MMAX[WORDS]})
    with pytest.raises(CorefmapError, match="are missing"):
        load(tmp_path / "project", {"a.mmax": "<p><words>../mill_words.xml</words></p>"})
