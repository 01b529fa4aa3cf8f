"""`release` and `stats` on a team's project."""

import json
import os
import shutil

import pytest

from corefmap.core import formats
from corefmap.core.annotation import linking
from corefmap.core.formats import journal
from corefmap.core.project.opening import open_session
from corefmap.core.session import SessionOptions
from corefmap.tui.cli.commands import adjudicate
from tests.cli.test_team_folder import MILL, annotate
from tests.evaluation.bracketed import wordings

TEAM = 'cast = false\n[team]\nannotators = ["ana", "bo"]\noverlap = {}\n'


@pytest.fixture
def texts(tmp_path, monkeypatch):
    monkeypatch.setattr(adjudicate, "run", lambda screen, config: screen.close())
    (folder := tmp_path / "texts").mkdir()
    return folder


def document(folder, name, **work):
    """`work` gives each person's chains. In capitals, they are not marked finished."""
    source = folder / f"{name}.txt"
    source.write_text(f"{MILL.document.text} {name}")
    for annotator, chains in work.items():
        annotate(source, annotator, chains.lower(), chains.islower())
    return source


def released(corefmap, folder, *options):
    result = corefmap("release", folder, folder.parent / "out", "--force", "--json", *options)
    assert result.status == 0, result.err
    return json.loads(result.out)


def names(report):
    return {part: own["names"] for part, own in report["parts"].items()}


@pytest.mark.parametrize(("mode", "shared"), [(0o775, True), (0o755, False), (0o1777, False)])
def test_whoever_may_write_in_the_project_may_go_on_adjudicating(corefmap, texts, mode, shared):
    (texts / "corefmap.toml").write_text(TEAM.format(2))
    document(texts, "mill", ana="aeamm", bo="aeemm")
    texts.chmod(mode)
    mask = os.umask(0o022)
    try:
        assert corefmap("adjudicate", texts).status == 0
    finally:
        os.umask(mask)
    made = [texts / "adjudicated", texts / "adjudicated" / "mill.coref.jsonl"]
    assert [each.stat().st_mode & 0o022 for each in made] == [0o020 * shared] * 2


def test_a_project_without_singletons_releases_none(corefmap, texts):
    (texts / "corefmap.toml").write_text(TEAM.format(2) + "[mentions]\nsingletons = false")
    document(texts, "mill", ana="aeamm", bo="aeamm")
    assert corefmap("adjudicate", texts).status == 0
    assert len(formats.read(texts / "adjudicated" / "mill.coref.jsonl")[0].entities) == 3
    counts = released(corefmap, texts)["parts"]["corpus"]
    (snapshot,) = formats.read(texts.parent / "out" / "corpus.conllu")
    assert [len(each.mentions) for each in snapshot.entities] == [2, 2]
    assert (counts["entities"], counts["singletons"]) == (2, 0)


def test_an_export_in_the_project_is_not_searched_assigned_or_released(corefmap, texts):
    (texts / "corefmap.toml").write_text(TEAM.format(1))
    document(texts, "mill", ana="aeamm")
    before = corefmap("grep", "mill", texts).out, corefmap("stats", texts).out
    assert corefmap("convert", texts, texts / "all.jsonlines").status == 0
    found = corefmap("grep", "mill", texts)
    assert (found.out, corefmap("stats", texts).out) == before and "all.jsonlines" in found.err
    assert released(corefmap, texts)["left_out"] == {}


def test_an_export_that_lost_the_empty_nodes_is_known_as_one(corefmap, texts):
    words = [("1", "Ana", "Entity=(e1)"), ("1.1", "_", "Entity=(e1)"), ("2", "left", "_")]
    rows = ("\t".join([id, word, *"_______", misc]) for id, word, misc in words)
    (source := texts / "mill.conllu").write_text("\n".join(rows) + "\n\n")
    session = open_session(source, SessionOptions(annotator="ana"))
    with session.act("name") as annotation:
        linking.set_entity_note(annotation, 0, "name", "Ana")
    session.close()
    assert corefmap("convert", texts, texts / "all.jsonlines").status == 0
    assert "passed over 1 export" in corefmap("stats", texts).err


def test_only_ready_documents_are_released_and_each_other_has_its_reason(corefmap, texts):
    (texts / "corefmap.toml").write_text(TEAM.format(2))
    document(texts, "agreed", ana="aeamm", bo="aeamm")
    document(texts, "disputed", ana="aeamm", bo="aeemm")
    document(texts, "halfway", ana="aeamm", bo="AE")
    outdated = document(texts, "outdated", ana="aeamm", bo="aeamm")
    changed = document(texts, "changed", ana="aeamm", bo="aeamm")
    assert corefmap("adjudicate", texts).status == 0
    annotate(outdated, "bo", "aeemm")
    changed.write_text(changed.read_text().replace("sold", "bought"))
    document(texts, "alone", ana="aeamm")
    document(texts, "both", ana="aeamm", bo="aeamm")
    document(texts, "fresh")
    report = released(corefmap, texts)
    assert names(report) == {"corpus": ["agreed"]}
    reasons = {
        "alone": "needs 2 annotators, and has only ana",
        "both": "ana and bo have annotated it; run corefmap adjudicate",
        "changed": "its text has changed; run corefmap carry",
        "disputed": "1 open dispute",
        "fresh": "nobody has begun it",
        "halfway": "needs 2 annotators, and 1 read all of it",
        "outdated": "bo changed their work",
    }
    assert [*report["left_out"]] == [f"{name}.txt" for name in reasons]
    for name, reason in reasons.items():
        assert reason in report["left_out"][f"{name}.txt"]
    (corpus,) = formats.read(texts.parent / "out/corpus.conllu")
    assert wordings(corpus) == [["Ada", "She"], ["Eve"], ["the mill", "It"]]
    card = (texts.parent / "out/README.md").read_text()
    assert "| corpus | 1 |" in card and "| mentions and links, CoNLL F1 | 100.0 |" in card
    assert "Accepted suggestions: 0% of" in card and "ana" not in card.split()
    assert corefmap("carry", texts).status == 0
    assert names(released(corefmap, texts)) == {"corpus": ["agreed", "changed"]}


def test_one_persons_work_must_be_finished_and_follow_the_scheme(corefmap, texts):
    project = texts / "corefmap.toml"
    project.write_text('[attributes.sex]\non = "entity"\nvalues = ["f", "m"]\nrequired = true')
    done, _ = document(texts, "done", ana="aaaaa"), document(texts, "lacking", ana="aaaaa")
    document(texts, "open", ana="AEAMM")
    document(texts, "skipped", ana="a")
    session = open_session(done, SessionOptions("ana"))
    with session.act("describe") as annotation:
        linking.set_entity_note(annotation, 0, "entity.sex", "f")
    session.close()
    report = released(corefmap, texts)
    assert names(report) == {"corpus": ["done"]} and report["agreement"] is None
    assert [*report["left_out"].values()] == [
        "it does not follow the scheme: missing sex: the entity “Ada” has none",
        "ana has not finished it",
        "ana has marked it finished, but it has 4 unsettled mentions",
    ]
    assert "`sex` of each entity, required: f (1), m (0)" in (
        (texts.parent / "out/README.md").read_text()
    )


def test_a_split_is_stable_and_a_new_release_leaves_nothing_of_the_old(corefmap, texts):
    for number in (1, 3, 5):
        document(texts, f"act{number}", ana="aeamm")
    before = names(released(corefmap, texts, "--split", "2/1/1", "--to", "brat"))
    (out := texts.parent / "out").joinpath("LICENSE").write_text("Ours.")
    for number in (2, 4, 6):
        document(texts, f"act{number}", ana="aeamm")
    after = names(released(corefmap, texts, "--split", "2/1/1", "--to", "jsonlines"))
    assert all(set(before[part]) <= set(own) and own for part, own in after.items())
    assert {path.name for path in out.rglob("[!.]*")} == {
        *("LICENSE", "README.md", "train.jsonlines", "dev.jsonlines", "test.jsonlines")
    }


@pytest.mark.parametrize(
    ("out", "options", "said"),
    [
        ("texts/release", [], "inside the folder"),
        ("out.conllu", [], "a release is a folder"),
        ("mine", [], "already exists"),
        ("mine", ["--force"], "no earlier release"),
        ("out", ["--split", "80/20"], "is no split"),
        ("out", [], "no document is ready"),
    ],
)
def test_a_refused_release_writes_nothing(corefmap, texts, out, options, said):
    document(texts, "mill")
    (texts.parent / "mine").mkdir()
    (texts.parent / "mine/README.md").write_text("Mine.")
    before = set(texts.parent.rglob("*"))
    result = corefmap("release", texts, texts.parent / out, *options)
    assert result.status == 2 and said in result.err and set(texts.parent.rglob("*")) == before


def test_an_export_notices_an_annotator_who_joins_later(corefmap, texts):
    source, gold = document(texts, "mill", ana="aeamm", bo="aeamm"), texts.parent / "gold"
    export = "convert", gold, texts.parent / "corpus.conllu", "--force"
    corefmap("adjudicate", texts, "--out", gold)
    annotate(source, "cy", "aeamm")
    assert corefmap(*export).status == 0
    annotate(source, "di", "aeemm")
    assert "began to annotate it after it was adjudicated" in corefmap(*export).err
    corefmap("adjudicate", texts, "--out", gold, "--as", "ana", "--as", "bo")
    assert corefmap(*export).status == 0


def test_an_adjudication_without_a_record_is_checked_against_the_journals_nearby(corefmap, texts):
    source, gold = document(texts, "mill", ana="aeamm", bo="aeemm"), texts.parent / "gold"
    corefmap("adjudicate", texts, "--out", gold)
    session = open_session(path := gold / "mill.coref.jsonl", SessionOptions())
    with session.act("decide", how="adjudication") as annotation:
        linking.pick(annotation, 2, 0)
    session.close()
    began = journal.load(path).import_line.stamp.at
    lines = (each for each in path.read_text().splitlines(True) if '"compared"' not in each)
    older = "".join(lines).replace(',"adjudicated":true', "")
    path.write_text(older.replace(began, "2020-01-01T00:00:00Z"))
    export = "convert", gold, texts.parent / "corpus.conllu", "--force"
    assert corefmap(*export).status == 0
    annotate(source, "bo", "aeemx")
    refused = corefmap(*export)
    assert refused.status == 2 and "changed their work after it was adjudicated" in refused.err
    shutil.rmtree(texts)
    unchecked = corefmap(*export)
    assert unchecked.status == 0 and "does not record whose work" in unchecked.err


def test_stats_shows_each_persons_documents_mentions_time_and_speed(corefmap, texts):
    (texts / "corefmap.toml").write_text(TEAM.format(2))
    source = document(texts, "mill", ana="AE", bo="AEA")
    document(texts, "boat")
    path = texts / "mill.ana.coref.jsonl"
    annotate(source, "ana", "aeamm")
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    lines = [line for line in lines if not line.get("after")]  # as if in one sitting
    for minute, action in enumerate(line for line in lines if line["is"] == "action"):
        action["stamp"]["at"] = f"2027-01-01T10:0{2 * minute}:00Z"
    path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    result = corefmap("stats", texts)
    assert [line.split() for line in result.out.splitlines()] == [
        ["annotator", "assigned", "begun", "finished", "mentions", "time", "mentions/h"],
        ["ana", "2", "1", "1", "5", "2m", "150"],
        ["bo", "2", "1", "0", "3", "-", "-"],
    ]
    assert result.status == 0 and "several versions of 1 document" in result.err
    source.write_text(source.read_text().replace("sold", "bought"))
    corefmap("carry", texts)
    counts = json.loads(corefmap("stats", texts, "--as", "ana", "--json").out)
    assert [(each["mentions"], each["seconds"]) for each in counts["annotators"]] == [(5, 120)]
