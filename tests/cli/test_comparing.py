import json

import pytest

from tests.tui.texts import write

KEY = "[Ada]1 met [the old baker]2. [She]1 thanked [him]2 for [a loaf]3."
WORSE = "[Ada]1 met the old [baker]2. [She]1 thanked [him]1 for a loaf."


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, marked in (("gold", KEY), ("good", KEY), ("bad", WORSE)):
        (tmp_path / name).mkdir()
        for number in range(10):
            write(tmp_path / name, f"{marked} Page {number}.", f"d{number}")
    return tmp_path


def test_diff_counts_errors_by_kind_and_by_class(corefmap, folders):
    report = json.loads(corefmap("diff", "gold", "bad", "--json").out)
    assert report["errors"] == {"missing": 10, "extra": 0, "span": 10, "split": 10, "merged": 10}
    assert report["classes"]["he/she"]["errors"]["split"] == 10
    span = report["details"][0]
    assert (span["tokens"], span["response"]["tokens"], span["before"]) == (
        [2, 4],
        [4, 4],
        "Ada met ",
    )


def test_diff_prints_each_error_in_its_context_and_can_be_narrowed(corefmap, folders, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    result = corefmap("diff", "gold/d0.coref.jsonl", "bad/d0.coref.jsonl", "--kind", "merged")
    assert result.status == 0
    assert result.out.splitlines()[:2] == [
        "d0, sentence 2: merged: only the response links “him” to “She”",
        "    Ada met the old baker. She thanked [him] for a loaf. Page 0.",
    ]
    assert result.out.splitlines()[-1].split() == ["all", "5", "1", "1"]
    assert corefmap("diff", "gold", "bad", "--class", "verbs").status == 2


def test_a_project_without_singletons_does_not_count_them(corefmap, folders):
    (folders / "gold" / "corefmap.toml").write_text("[mentions]\nsingletons = false\n")
    assert (
        json.loads(corefmap("diff", "gold", "good", "--json").out)["classes"]["nominals"][
            "mentions"
        ]
        == 10
    )


def test_several_responses_get_intervals_and_a_paired_test(corefmap, folders):
    report = json.loads(corefmap("score", "gold", "bad", "good", "--json", "--samples", 1024).out)
    assert [each["name"] for each in report["responses"]] == ["bad", "good"]
    assert report["responses"][1]["intervals"]["conll"] == [1, 1]
    [pair] = report["comparisons"]
    assert (pair["response"], pair["against"], pair["conll"]["p"]) == ("good", "bad", 2 / 1024)
    assert pair["conll"]["difference"] == pytest.approx(1 - report["responses"][0]["conll"])


def test_one_document_gives_no_intervals_and_says_why(corefmap, folders):
    result = corefmap("score", *(f"{name}/d0.coref.jsonl" for name in ("gold", "bad", "good")))
    assert (result.status, len(result.out.splitlines())) == (0, 3)
    assert "with 1 document there are no intervals" in result.err
