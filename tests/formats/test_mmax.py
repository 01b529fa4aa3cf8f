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


def level(*markables):
    return "<markables>" + "".join(f"<markable {each}/>" for each in markables) + "</markables>"


def without_level(files):
    return {name: content for name, content in MMAX.items() if name != LEVEL} | files


@pytest.mark.parametrize("target", ["markable_9", "things:markable_9"])
def test_pointers_lead_from_one_level_to_another(tmp_path, target):
    other = target.rpartition(":")[0] or "secmark"
    files = {
        "Markables/mill_primmark_level.xml": level(
            f'id="markable_1" span="word_9" antecedent="{target}"'
        ),
        f"Markables/mill_{other}_level.xml": level('id="markable_9" span="word_4..word_5"'),
        "Markables/mill_pos_level.xml": level('id="markable_9" span="word_1" offset="0"'),
    }
    snapshot = load(tmp_path, without_level(files))
    assert (chains(snapshot), snapshot.problems) == ([["the mill", "its"]], [])


def test_each_level_has_its_own_sets_and_the_same_words_are_one_mention(tmp_path):
    spans = ("word_3", "word_8", "word_9..word_10")
    events = level(
        *(f'id="markable_{n}" span="{s}" coref_set="set_1"' for n, s in enumerate(spans))
    )
    snapshot = load(tmp_path, MMAX | {"Markables/mill_events_level.xml": events})
    assert chains(snapshot) == [STORY_CHAINS[0], ["bought", "mended", "its wheel"], STORY_CHAINS[1]]
    assert snapshot.problems == []


def test_common_paths_names_the_levels_and_a_folder_beside_the_project(tmp_path):
    paths = """<common_paths><basedata_path>..\\words\\</basedata_path>
        <annotations><level name="chains">$.chains.xml</level></annotations></common_paths>"""
    files = {"ana/mill.mmax": MMAX["mill.mmax"], "ana/common_paths.xml": paths}
    files |= {"words/mill_words.xml": MMAX[WORDS], "ana/Markables/mill.chains.xml": MMAX[LEVEL]}
    assert chains(load(tmp_path, files)) == STORY_CHAINS
    with pytest.raises(CorefmapError, match="are missing"):
        load(
            tmp_path / "deeper",
            {
                "ana/mill.mmax": MMAX["mill.mmax"],
                "ana/common_paths.xml": paths.replace("..", "../.."),
            },
        )


def test_levels_and_pointers_that_are_not_read_are_named(tmp_path):
    files = {
        LEVEL: MMAX[LEVEL].replace('span="word_7"', 'span="word_7" owner="markable_2"'),
        "Markables/mill_entities_level.xml": level('id="markable_1" span="word_1"'),
    }
    assert [message for _, message in problems(load(tmp_path, MMAX | files))] == [
        "the level 'entities', with 1 markable, is not read",
        "not read: 'owner' on 1 markable",
    ]
