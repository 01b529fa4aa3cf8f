import json
import subprocess
import sys

import pytest

from corefmap.core import formats
from tests.evaluation.bracketed import annotated

MILL = "[Ada]a bought [the mill]b . [She]a rebuilt [it]{} for [Bo]c ."
BOAT = "[Bo]a found [a boat]b . [He]a sailed [it]b ."
ONE_KIND_OF_LINK = {"M3", "M6", "N3", "N6"}  # where the two suites disagree on BLANC


@pytest.fixture
def saved(tmp_path):
    def save(name, **documents):
        path = tmp_path / name
        formats.write([annotated(text, title) for title, text in documents.items()], path)
        return path

    return save


def test_the_report_has_every_metric(corefmap, saved):
    files = saved("key.conll", mill=MILL.format("b")), saved("out.conll", mill=MILL.format("x"))
    report = json.loads(corefmap("score", *files, "--json").out)
    assert list(report) == ["muc", "bcub", "ceafm", "ceafe", "lea", "blanc", "mentions", "conll"]
    assert report["muc"] == pytest.approx({"recall": 0.5, "precision": 1, "f1": 2 / 3})
    assert "MUC 50.00 100.00 66.67" in " ".join(corefmap("score", *files).out.split())


@pytest.mark.parametrize("name", ["out.conllu", "out.jsonlines", "out.conll"])
def test_the_response_may_differ_in_format_order_and_names(corefmap, saved, name):
    key = saved("key.conll", mill=MILL.format("b"), boat=BOAT)
    response = saved(name, one=BOAT, two=MILL.format("x"))
    report = json.loads(corefmap("score", key, response, "--per-document", "--json").out)
    assert [d["muc"]["recall"] for d in report["documents"]] == [0.5, 1]
    assert report["muc"]["recall"] == 0.75


def test_antecedents_by_class_and_documents_are_printed_on_request(corefmap, saved):
    files = saved("key.conll", mill=MILL.format("b")), saved("out.conll", mill=MILL.format("a"))
    printed = " ".join(corefmap("score", *files, "--by-class", "--per-document").out.split())
    assert "he/she 1 100.00 100.00 100.00 it 1 0.00 0.00 0.00" in printed
    assert printed.startswith("F1 MUC B³")


def test_a_missing_document_is_an_error_that_names_it(corefmap, saved):
    both, one = saved("a.conll", mill=MILL.format("b"), boat=BOAT), saved("b.conll", boat=BOAT)
    for files, side in ((both, one), "response"), ((one, both), "key"):
        result = corefmap("score", *files)
        assert (result.status, result.out) == (2, "")
        assert f'the {side} lacks the document "mill' in result.err


def test_a_missing_token_is_an_error_that_says_where(corefmap, saved):
    response = saved("out.conll", boat=BOAT.replace("sailed ", ""))
    result = corefmap("score", saved("key.conll", boat=BOAT), response)
    assert (result.status, result.out) == (2, "")
    assert "out.conll" in result.err and '"sailed it .…" at sentence 2, token 2' in result.err


def test_a_respelled_token_is_scored_and_reported(corefmap, saved):
    response = saved("out.conll", boat=BOAT.replace("boat", "ship"))
    result = corefmap("score", saved("key.conll", boat=BOAT), response, "--json")
    assert json.loads(result.out)["conll"] == 1
    assert "1 token by position" in result.err


@pytest.mark.parametrize(("zeros", "f1"), [("dependent", 1), ("linear", 0), ("ignore", 0)])
def test_a_zero_that_stands_elsewhere_is_known_by_its_parent(corefmap, tmp_path, zeros, f1):
    def row(id, form, deps="_", misc="_"):
        return "\t".join([id, form, *"______", deps, misc]) + "\n"

    words = [
        row("1", "Ada", misc="Entity=(e1--1)"),
        row("2", "vino"),
        row("3", "y"),
        row("4", "vio"),
    ]
    for name, after in ("key", 3), ("out", 4):
        zero = row(f"{after}.1", "_", "4:nsubj", "Entity=(e1--1)")
        (tmp_path / f"{name}.conllu").write_text("".join([*words[:after], zero, *words[after:]]))
    files = tmp_path / "key.conllu", tmp_path / "out.conllu"
    assert json.loads(corefmap("score", *files, "--zeros", zeros, "--json").out)["muc"]["f1"] == f1


def test_scoring_loads_no_heavy_library(saved):
    path = saved("key.conll", boat=BOAT)
    script = (
        "import atexit, sys; from tui.cli import main;"
        "atexit.register(lambda: print({'spacy', 'scipy', 'textual'} & sys.modules.keys()));"
        f"main(['score', '{path}', '{path}', '--match', 'head', '--by-class'])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.endswith("set()\n") and done.returncode == 0


@pytest.mark.parametrize(
    "suite",
    [
        "conll-reference/expected.json",
        "corefud/expected-conll.json",
        "corefud/expected-corefud.json",
    ],
)
def test_the_cases_of_the_reference_scorers(corefmap, data, suite):
    listing = data / "scorer" / suite
    wrong = []
    for case in json.loads(listing.read_text()):
        if "skipped_upstream" in case:
            continue
        given = case.get("options", {})
        zeros = given["zero_match_method"] if given.get("keep_zeros") else "ignore"
        match = given.get("matching", "exact").removesuffix("-corefud")
        files = (listing.parent / case[side] for side in ("key", "response"))
        result = corefmap("score", *files, "--json", "--match", match, "--zeros", zeros)
        assert result.status == 0, (case["id"], result.err)
        report = json.loads(result.out)
        for metric, expected in case["expected_RPF"].items():
            disputed = metric == "blanc" and case["id"] in ONE_KIND_OF_LINK and "corefud" in suite
            if disputed or metric == "mention_overlap":
                continue
            if list(report[metric].values()) != pytest.approx(expected, abs=1e-4):
                wrong.append((case["id"], metric, report[metric], expected))
    assert not wrong


def test_a_key_without_mentions_is_an_error_and_not_a_score_of_zero(corefmap, saved):
    result = corefmap("score", saved("raw.conll", a="Bo sang"), saved("out.conll", a="[Bo]a sang"))
    assert result.status == 2 and "the key has no mentions" in result.err


def test_a_response_with_no_mentions_is_pointed_out(corefmap, saved, tmp_path):
    (tmp_path / "boat.txt").write_text("Bo found a boat. He sailed it.")
    result = corefmap("score", saved("key.conll", boat=BOAT), tmp_path / "boat.txt")
    assert result.status == 0 and "has no mentions" in result.err
