from corefmap.core.annotation import linking
from corefmap.core.session.findings import findings
from tests.formats.samples import STORIES, Editor, load


def found(editor):
    snapshot = editor.snapshot
    wording = {mention.id: snapshot.document.wording(mention) for mention in snapshot.mentions}
    return [(each.kind, *map(wording.get, each.mentions)) for each in findings(snapshot)]


def text(folder, words):
    return Editor(load(folder, {"a.txt": words}))


def test_a_sound_file_has_no_findings(tmp_path):
    assert findings(load(tmp_path, STORIES["conllu"])) == []


def test_a_conflict_names_both_ends(tmp_path):
    editor = text(tmp_path, "one two three").add("one").add("two", to="one").add("three", to="two")
    assert found(editor.judge("one", "three", False)) == [("conflict", "three", "one")]


def test_unsettled_chains_come_singly_and_untouched_proposals_together(tmp_path):
    editor = text(tmp_path, "one two three four")
    editor.annotation.propose(map(editor.span, ["one", "two", "three", "four"]))
    expected = [("unsettled", "one", "three"), ("unsettled", "two", "four")]
    assert found(editor.judge("one", "three", True)) == expected


def test_crossing_spans_are_found_but_not_nested_ones(tmp_path):
    editor = text(tmp_path, "the old mill wheel").add("the old mill").add("old").add("mill wheel")
    assert found(editor) == [("crossing", "mill wheel", "the old mill")]


def test_the_rarer_of_he_and_she_is_suspected(tmp_path):
    editor = text(tmp_path, "She met him and her dog").add("She").add("him", to="She")
    assert found(editor.add("her", to="She")) == [("gender", "him", "She")]


def test_pronouns_tell_the_language(tmp_path):
    editor = text(tmp_path, "hij zag haar").add("hij").add("haar", to="hij")
    assert found(editor) == [("gender", "haar", "hij")]


def test_one_full_name_in_two_entities_is_suspected_until_judged(tmp_path):
    editor = text(tmp_path, "Ada Lind, The Mill, ADA LIND, THE MILL")
    for words in ("Ada Lind", "The Mill", "ADA LIND", "THE MILL"):
        editor.add(words)
    assert found(editor) == [("name", "ADA LIND", "Ada Lind")]
    assert found(editor.do(linking.judge, 0, 2, False)) == []
