"""`agree` and `adjudicate` on a team's folder of journals, as it changes."""

import json
import shutil
from dataclasses import replace

import pytest
from msgspec import structs

from corefmap.core import formats
from corefmap.core.annotation import linking, marking
from corefmap.core.annotation.edits import Finish
from corefmap.core.document import Chunk
from corefmap.core.formats import journal
from corefmap.core.project.opening import open_session
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import SessionOptions
from corefmap.core.session.session import AnalysisResult
from corefmap.tui.cli.commands import adjudicate
from tests.evaluation.bracketed import annotated, wordings
from tests.language.builders import SMALL_LABEL

MILL = annotated("[Ada]a met [Eve]e . [She]a sold [the mill]m . [It]m paid .")


def annotate(source, name, chains, finished=True, **options):
    """Give each of the first mentions to the chain that has its letter."""
    session = open_session(source, SessionOptions(name, **options))
    if not session.document.fully_analysed:
        tokens, spans = MILL.document.tokens, [mention.spans[0] for mention in MILL.mentions]
        columns = tokens.starts.tolist(), tokens.ends.tolist(), tokens.sentences.tolist()
        session.extend(
            AnalysisResult(
                "en",
                label=SMALL_LABEL,
                chunks=[Chunk(len(session.document.text), *columns, proposals=spans)],
            )
        )
    with session.act("annotate") as annotation:
        if not annotation.facts.mentions:
            marking.add_all(annotation, [m.spans for m in MILL.mentions[: len(chains)]])
        ids = annotation.order.ids[: len(chains)].tolist()
        for id, letter in zip(ids, chains, strict=True):
            linking.detach(annotation, id)
            linking.pick(annotation, id, ids[chains.index(letter)])
        annotation.edit(Finish(finished))
    session.close()
    return session.journal.path


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "texts" / "mill.txt"
    path.parent.mkdir()
    path.write_text(MILL.document.text)
    return path


@pytest.fixture
def agree(corefmap, source):
    def run(*arguments):
        result = corefmap("agree", *(arguments or [source.parent]), "--json")
        assert result.status == 0, result.err
        return json.loads(result.out) | {"notices": result.err}

    return run


@pytest.fixture
def disputes(corefmap, source, tmp_path, monkeypatch):
    """Run `adjudicate` and leave at once. Returns the words of the open disputes, by journal."""
    monkeypatch.setattr(adjudicate, "run", lambda screen, config: screen.close())

    def run(*arguments):
        result = corefmap("adjudicate", *(arguments or [source.parent]), "-o", tmp_path / "gold")
        assert result.status == 0, result.err
        found = {path.name: formats.read(path)[0] for path in tmp_path.glob("gold/*.jsonl")}
        return {
            name.removesuffix(journal.SUFFIX): [
                words for words, e in zip(wordings(own), own.entities, strict=True) if not e.settled
            ]
            for name, own in found.items()
        }

    return run


def pairs(report):
    return [(pair["a"], pair["b"]) for pair in report["pairs"]]


def test_journals_are_found_by_their_headers(agree, source):
    annotate(source, "ana", "aeamm").rename(source.with_name("final version.coref.jsonl"))
    (source.parent / "from_bo").mkdir()
    shutil.move(annotate(source, "bo", "aeemm"), source.parent / "from_bo")
    assert pairs(agree()) == pairs(agree(source.parent, "--as", "bo")) == [("ana", "bo")]


def test_names_choose_among_the_annotators(corefmap, agree, source):
    for name in "ana", "bo", "cy":
        annotate(source, name, "aeamm")
    assert len(pairs(agree(source))) == 3
    assert pairs(agree(source.parent, "--as", "ana", "--as", "cy")) == [("ana", "cy")]
    assert "choose from ana, bo, cy" in corefmap("agree", source.parent, "--as", "di").err


def test_the_branches_of_a_fork_are_compared_like_two_people(agree, disputes, source):
    path = annotate(source, "ana", "ae", finished=False)
    common = path.read_bytes()
    here = annotate(source, "ana", "aeamm").read_bytes()
    path.write_bytes(common)
    there = annotate(source, "ana", "aeemm").read_bytes()
    path.write_bytes(here + there[len(common) :])
    assert pairs(agree()) == pairs(agree(path)) == [("ana~1", "ana~2")]
    assert disputes(path) == {"mill": [["She"]]}


def test_work_on_a_text_that_has_changed_is_refused(corefmap, source):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeemm")
    source.write_text(MILL.document.text.replace("paid", "burned"))
    result = corefmap("agree", source.parent)
    assert result.status == 2 and "has changed" in result.err


@pytest.mark.parametrize("proposals", [True, False])
def test_agree_and_adjudicate_count_the_same_disputes_in_unfinished_work(
    agree, disputes, source, proposals
):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeamx")
    annotate(source, "cy", "ae", finished=False, proposals=proposals)
    assert agree()["disputed_documents"][0]["decisions"] == 1
    assert "cy has read" in agree()["notices"]
    assert disputes() == {"mill": [["It"]]}


def test_a_systems_chains_are_no_opinion_of_a_reviewer_who_has_not_seen_them(disputes, tmp_path):
    entities = [structs.replace(entity, settled=False) for entity in MILL.entities]
    output = tmp_path / "review" / "story.coref.jsonl"
    formats.write([replace(MILL, entities=entities, machine_made=True)], output)
    annotate(output, "ana", "aeamx"), annotate(output, "bo", "aea", finished=False)
    assert disputes(output.parent) == {"story": []}


def test_mixed_schemes_are_named(agree, source):
    annotate(source, "ana", "aeamm", resolver=ResolverSettings(scheme="litbank"))
    annotate(source, "bo", "aeamm", resolver=ResolverSettings(scheme="gum"))
    assert "(ana: litbank; bo: gum)" in agree()["notices"]


def test_spans_that_came_from_the_same_proposals_are_counted(corefmap, agree, source):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeamm", blind=True)
    annotate(source, "cy", "aeamm", proposals=False)
    assert [pair["same_proposals"] for pair in agree()["pairs"]] == [1, 0, 0]
    assert "came from the same proposals" in corefmap("agree", source.parent).out


def test_an_adjudication_follows_a_correction_and_is_not_exported_with_it_open(
    corefmap, disputes, source, tmp_path
):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeamm")
    assert disputes() == {"mill": []}
    gold = tmp_path / "gold" / "mill.coref.jsonl"
    before = gold.read_bytes()
    assert disputes() == {"mill": []} and gold.read_bytes() == before
    annotate(source, "bo", "aeamx")
    assert disputes() == {"mill": [["It"]]}
    result = corefmap("convert", gold.parent, tmp_path / "corpus.conllu")
    assert result.status == 2 and "open dispute" in result.err
    assert "open dispute" in corefmap("score", gold, source.parent, "--as", "ana").err


def test_an_adjudication_with_no_record_of_the_annotators_follows_them_too(
    disputes, source, tmp_path
):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeemm")
    disputes()
    gold = tmp_path / "gold" / "mill.coref.jsonl"
    lines = gold.read_bytes().replace(b',"adjudicated":true', b"").splitlines(keepends=True)
    gold.write_bytes(b"".join(lines[:-1]))
    assert not journal.load(gold).compared
    annotate(source, "bo", "aeamx")
    assert disputes() == {"mill": [["It"]]}


def test_an_adjudication_stays_with_its_document_when_a_namesake_is_added(disputes, tmp_path):
    def add(folder, text):
        for name, letter in ("ana", "a"), ("bo", "b"):
            formats.write(
                [annotated(text.format(letter))], tmp_path / name / folder / "story.conll"
            )

    add("b", "[Ada]a left . [She]{} ran .")
    assert disputes(tmp_path / "ana", tmp_path / "bo") == {"story": [["She"]]}
    add("a", "[The boat]a sank , and [it]{} was never found .")
    found = disputes(tmp_path / "ana", tmp_path / "bo")
    assert found.pop("story") == [["She"]] and list(found.values()) == [[["it"]]]


def decide(gold):
    """Link "She" to "Ada"."""
    session = open_session(gold, SessionOptions())
    with session.act("decide") as annotation:
        linking.pick(annotation, session.id(2), session.id(0))
    session.close()


def test_decisions_are_carried_over_to_a_corrected_text(corefmap, disputes, source, tmp_path):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeemx")
    disputes()
    decide(gold := tmp_path / "gold" / "mill.coref.jsonl")
    source.write_text(MILL.document.text.replace("met", "once met"))
    assert corefmap("carry", source.parent).status == 0
    assert disputes() == {"mill": [["It"]]}
    result = formats.read(gold)[0]
    assert "once met" in result.document.text and ["Ada", "She"] in wordings(result)


def test_decisions_stay_in_a_copy_that_a_command_wrote(corefmap, disputes, source, tmp_path):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeemm")
    disputes()
    decide(gold := tmp_path / "gold" / "mill.coref.jsonl")
    gold.write_bytes(journal.dumps(formats.read(gold)[0]))
    assert disputes() == {"mill": []}
    annotate(source, "bo", "aeemx")
    assert disputes() == {"mill": [["It"]]}
    assert ["Ada", "She"] in wordings(formats.read(gold)[0])


def test_one_annotator_of_a_folder_is_scored_against_another(corefmap, agree, source):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeemm")
    both = "score", source.parent, source.parent, "--json", "--as", "bo"
    assert "--key-as NAME" in corefmap(*both).err
    assert json.loads(corefmap(*both, "--key-as", "ana").out)["muc"] == agree()["pairs"][0]["muc"]


@pytest.fixture
def export(corefmap, tmp_path):
    def run(path="gold", *options):
        return corefmap("convert", tmp_path / path, tmp_path / "out.conll", "--force", *options)

    return run


@pytest.mark.parametrize("gold", ["gold", "gold/mill.coref.jsonl"])
def test_an_adjudication_that_lacks_a_correction_is_not_exported(
    corefmap, disputes, export, source, tmp_path, gold
):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeamm")
    disputes()
    annotate(source, "bo", "aeamm")
    assert export(gold).status == 0
    annotate(source, "bo", "aeemm").rename(source.with_name("final.coref.jsonl"))
    result = export(gold)
    assert result.status == 2 and "bo changed their work" in result.err
    assert corefmap("check", tmp_path / gold).status == 1
    assert export(gold, "--as", "adjudicated").status == 0
    disputes()
    decide(tmp_path / "gold" / "mill.coref.jsonl")
    assert export(gold).status == 0


def test_an_export_needs_no_annotator_and_does_not_mind_one_who_comes_round(
    disputes, export, source, tmp_path
):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeemm")
    disputes()
    decide(tmp_path / "gold" / "mill.coref.jsonl")
    annotate(source, "bo", "aeamm")
    assert export().status == 0
    shutil.rmtree(source.parent)
    assert export().status == 0


@pytest.mark.parametrize("named", ["{}/mill.conll", "{}"])
def test_a_vote_is_not_exported_once_a_file_has_changed(corefmap, export, tmp_path, named):
    for name in "ana", "bo":
        formats.write([MILL], tmp_path / name / "mill.conll")
    vote = "adjudicate", *(tmp_path / named.format(name) for name in ("ana", "bo")), "--majority"
    assert corefmap(*vote, "-o", tmp_path / "gold").status == export().status == 0
    changed = annotated("[Ada]a met [Eve]e . [She]e sold [the mill]m . [It]m paid .")
    formats.write([changed], tmp_path / "bo" / "mill.conll", overwrite=True)
    assert "--majority --force" in export().err
    assert corefmap(*vote, "-o", tmp_path / "gold", "--force").status == export().status == 0


def test_an_adjudication_with_no_record_is_compared_with_the_work_in_its_folder(
    disputes, export, source, tmp_path
):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeamm")
    disputes()
    gold = tmp_path / "gold" / "mill.coref.jsonl"
    lines = gold.read_bytes().replace(b',"adjudicated":true', b"").splitlines(keepends=True)
    gold.write_bytes(b"".join(lines[:-1]).replace(b'"at":"2', b'"at":"1'))
    session = open_session(gold, SessionOptions())
    with session.act("finish", how="adjudication") as annotation:
        annotation.edit(Finish(True))
    session.close()
    annotate(source, "bo", "aeamx")
    assert "changed their work" in export(".").err


def test_an_adjudication_is_not_taken_for_edits_to_an_annotators_file(corefmap, tmp_path):
    files = [tmp_path / "ana.conll", tmp_path / "bo.conll"]
    for file in files:
        formats.write([MILL], file)
    gold = tmp_path / "gold.coref.jsonl"
    assert corefmap("adjudicate", *files, "--majority", "-o", gold).status == 0
    session = open_session(gold, SessionOptions())
    with session.act("split") as annotation:
        linking.new_entity(annotation, session.id(2))
    session.close()
    assert corefmap("agree", *files).err == corefmap("show", files[0]).err == ""


def test_an_export_that_lies_in_the_folder_is_passed_over(corefmap, source):
    annotate(source, "ana", "aeamm")
    assert corefmap("convert", source.parent, source.with_name("all.conllu")).status == 0
    assert "passed over 1 export" in corefmap("stats", source.parent).err


def test_an_unmarked_adjudication_with_no_dispute_counts_once_it_is_resumed(
    disputes, export, source, tmp_path
):
    annotate(source, "ana", "aeamm"), annotate(source, "bo", "aeamm")
    disputes()
    gold = tmp_path / "gold" / "mill.coref.jsonl"
    lines = gold.read_bytes().replace(b',"adjudicated":true', b"").splitlines(keepends=True)
    gold.write_bytes(b"".join(lines[:-1]))
    assert "2 versions" in export(".").err
    disputes()
    assert export(".").status == 0
