import json
import re

import pytest

from corefmap.core.project.folder import source_doubts
from tests.session.stories import EXTRA, MISSING, RIGHT, WRONG_LINK, WRONG_SPAN, write


def report(corefmap, *arguments):
    result = corefmap("doubts", *arguments, "--json")
    assert result.status == 0, result.err
    return json.loads(result.out)


@pytest.mark.parametrize(
    ("marked", "said"),
    ids=["link", "missing", "extra", "span"],
    argvalues=[
        (WRONG_LINK, r"sentence 4: link \d+%: “he” may refer to “her brother Tom”, not to “an"),
        (MISSING, r"sentence 5: missing \d+%: “him” may be a mention of “her brother Tom”"),
        (EXTRA, r"sentence 4: extra \d+%: “was tired, so” may be no mention"),
        (WRONG_SPAN, r"sentence 5: span \d+%: “in a letter” may be marked as “a letter”"),
    ],
)
def test_a_planted_error_leads_the_list(corefmap, tmp_path, marked, said):
    assert re.search(said, corefmap("doubts", write(tmp_path, marked), "--top", 1).out)


def test_json_lists_the_mentions_of_all_documents_least_likely_first(corefmap, tmp_path):
    write(tmp_path, RIGHT, "a"), write(tmp_path, WRONG_LINK, "b")
    found = report(corefmap, tmp_path, "--top", 1000)
    first, confidences = found["doubts"][0], [each["confidence"] for each in found["doubts"]]
    assert (first["document"], first["tokens"], first["text"]) == ("b", [34, 34], "he")
    assert confidences == sorted(confidences)
    assert len(confidences) == found["mentions"] == 2 * RIGHT.count("[")


def test_a_file_that_marks_only_people_is_not_told_to_mark_the_rest(corefmap, tmp_path):
    people = re.sub(r"\[([^\[\]]*)\][235679]", r"\1", RIGHT)
    missing = report(corefmap, write(tmp_path, people))["missing"]
    assert [each["text"] for each in missing if each["confidence"] < 0.7] == []


def test_results_are_kept_until_the_file_changes(corefmap, tmp_path, monkeypatch):
    path = write(tmp_path, WRONG_LINK)
    first = report(corefmap, path)
    with monkeypatch.context() as patch:
        patch.setattr(source_doubts, "read_by_the_model", None)
        assert report(corefmap, path) == first
    assert report(corefmap, write(tmp_path, EXTRA))["doubts"][0]["kind"] == "extra"


def test_a_broken_file_is_named_and_stops_no_other(corefmap, tmp_path):
    write(tmp_path, WRONG_LINK)
    (tmp_path / "broken.jsonlines").write_text("{")
    result = corefmap("doubts", tmp_path, "--kind", "link")
    assert (result.status, "“he”" in result.out) == (0, True)
    assert "left out" in result.err and "broken.jsonlines" in result.err


def test_a_text_without_annotation_and_an_unknown_kind_are_refused(corefmap, tmp_path):
    (path := tmp_path / "plain.txt").write_text("Ada sang.")
    for arguments, cause in (([], "no annotated mention"), (["--kind", "odd"], "choose from link")):
        result = corefmap("doubts", path, *arguments)
        assert (result.status, cause in result.err) == (2, True)


def test_a_language_that_the_model_does_not_know_is_named(corefmap, tmp_path):
    result = corefmap("doubts", write(tmp_path, WRONG_LINK), "--lang", "fr", "--model", "small")
    assert (result.status, "does not know the language fr" in result.err) == (0, True)
