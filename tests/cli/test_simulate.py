import json

import pytest

from corefmap.core import formats
from tests.evaluation.bracketed import annotated


@pytest.fixture
def gold(tmp_path):
    text = "[Ada Lind]a bought [the old mill]b . [She]a rebuilt [it]b with [a friend]c ."
    formats.write([annotated(text)], tmp_path / "mill.conll")
    return tmp_path / "mill.conll"


def test_the_report_is_of_the_reading_pass_and_compares_the_other_ways(corefmap, gold):
    report = json.loads(corefmap("simulate", gold, "--json").out)
    assert (report["mentions"], report["top9"]) == (5, 1)
    assert report["keys_per_mention"] == sum(report["keys"].values()) / 5 <= 1
    assert report["strategies"]["rows"]["keys"] == {"y": 2, "n": 4, "o": 6}
    assert "chain following" in corefmap("simulate", gold).out


def test_the_repair_of_detected_mentions_is_counted_on_request(corefmap, tmp_path):
    formats.write([annotated("[Ada]a sold the mill [yesterday or so]b .")], tmp_path / "a.conll")
    options = "--detected-mentions", "--strategy", "reading", "--json"
    report = json.loads(corefmap("simulate", tmp_path / "a.conll", *options).out)
    assert report["keys_per_mention"] > 1 and report["keys"]["delete"]
    assert list(report["strategies"]) == ["reading"]
    assert report["by_document"][0]["keys"] == sum(report["keys"].values())
    raw = corefmap("simulate", tmp_path / "a.conll", "--raw", *options[1:]).out
    assert json.loads(raw)["keys"]["delete"]


def test_a_text_without_mentions_is_refused(corefmap, tmp_path):
    (tmp_path / "raw.txt").write_text("Ada sang.")
    result = corefmap("simulate", tmp_path / "raw.txt")
    assert result.status == 2 and "no mentions" in result.err
