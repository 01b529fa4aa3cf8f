"""Commands follow a project's corefmap.toml with no flags."""

import json

import pytest

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.formats import journal
from corefmap.core.language.project_settings import NO_PROJECT
from corefmap.core.project.given_attributes import with_given_attributes
from corefmap.core.project.opening import open_journal
from corefmap.core.session import SessionOptions, finishing
from tests.formats.test_mention_fields import GUM, values
from tests.project.teamwork import read, work, write_source
from tests.tui.texts import write


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/mill.conllu").write_text(GUM)
    return tmp_path / "texts"


def settings(folder, text):
    (folder / "corefmap.toml").write_text(text)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('[attributes.infstat]\nvalues = ["new", "acc:inf", "giv:act"]\nrequired = true', []),
        ('types = ["person"]', [(5, "wrong type: the entity “her mill” is “place”")]),
        ('[attributes.infstat]\nvalues = ["new", "acc:inf"]', [(5, "wrong infstat: “her” has")]),
        (
            '[attributes.role]\nrequired = true\ntypes = ["place"]',
            [(5, "missing role: “her mill”")],
        ),
        ('[attributes.salience]\non = "entity"\nrequired = true', []),
        (
            '[attributes.link]\non = "entity"',
            [(3, "wrong link: the entity “Ada Lind” has “coref”")],
        ),
        ("[mentions]\nsingletons = false", [(5, "singleton: “her mill”")]),
    ],
)
def test_check_enforces_the_scheme(folder, corefmap, text, found):
    settings(folder, text)
    result = corefmap("check", folder, "--json")
    findings = json.loads(result.out)["findings"]
    assert result.status == bool(found) and len(findings) == len(found)
    for finding, (line, message) in zip(findings, found, strict=True):
        assert finding["line"] == line and finding["message"].startswith(message)


@pytest.mark.parametrize("command", ["check", "convert", "resolve", "rank", "simulate", "open"])
def test_a_mistake_in_the_file_stops_a_command(folder, corefmap, command):
    settings(folder, '\nscheme = "novel"')
    out = [folder.parent / "out.conllu"] * (command in ("convert", "resolve"))
    result = corefmap(command, folder, *out)
    assert result.status == 2 and f"{folder / 'corefmap.toml'}:2: there is no scheme" in result.err


def test_exports_leave_out_singletons_that_do_not_count(folder, corefmap):
    settings(folder, "[mentions]\nsingletons = false")
    result = corefmap("convert", folder, out := folder.parent / "out.jsonlines")
    assert json.loads(out.read_text())["clusters"] == [[[0, 0], [2, 2]]]
    assert "left out 1 singleton" in result.err


def test_resolve_follows_the_project_unless_a_flag_says_otherwise(folder, corefmap):
    settings(folder, 'scheme = "ontonotes"')
    rules = "--resolver", "nearest", "--detector", "rules"
    for flags, scheme in (((), "ontonotes"), (("--scheme", "litbank"), "litbank")):
        out = folder.parent / f"{scheme}.coref.jsonl"
        assert corefmap("resolve", folder / "mill.conllu", out, *rules, *flags).status == 0
        assert journal.load(out).scheme == scheme


def test_resolve_refuses_settings_that_hold_for_only_some_documents(folder, corefmap):
    settings(folder, 'scheme = "ontonotes"')
    result = corefmap("resolve", folder.parent, folder.parent / "out.conllu")
    assert result.status == 2 and str(folder / "corefmap.toml") in result.err


def test_given_mentions_keep_only_the_attributes_that_still_hold(folder):
    (given,) = formats.read(folder / "mill.conllu")
    apart = Snapshot(given.document, given.mentions, [Entity((id,)) for id in range(3)])
    kept = with_given_attributes(apart, given, NO_PROJECT)
    assert kept.attributes == {0: {"infstat": "new"}, 1: {"infstat": "acc:inf"}}


def test_resolve_writes_them_in_their_own_field_and_counts_the_rest(folder, corefmap):
    out = folder.parent / "out.conllu"
    result = corefmap("resolve", folder, out, "--given-mentions")
    assert "# global.Entity = eid-etype-head-other-infstat\n" in out.read_text()
    assert values(formats.read(out)[0], "infstat") == ["new", "acc:inf", "giv:act"]
    assert "dropped 6 attribute values" in result.err


def test_check_names_work_that_was_finished_under_earlier_guidelines(tmp_path, corefmap):
    settings(tmp_path, 'guidelines = "GUIDELINES.md"')
    (guidelines := tmp_path / "GUIDELINES.md").write_text("Mark people.")
    session = open_journal(write(tmp_path, "[Ada]1 sang."), SessionOptions())
    finishing.finish(session, "a", "T")
    session.close()
    guidelines.write_bytes(b"Mark\r\npeople.\r\n")
    assert "earlier guidelines" not in corefmap("check", tmp_path).err
    guidelines.write_text("Mark people and ships.")
    result = corefmap("check", tmp_path)
    assert result.status == 0 and "story.coref.jsonl: finished under earlier" in result.err


def test_an_export_beside_the_work_is_not_read_as_another_document(tmp_path, corefmap):
    write_source(tmp_path / "all.jsonlines", "mill", "barn")
    work(tmp_path, "mill", "ana", (0, 1))
    assert corefmap("convert", tmp_path, tmp_path / "a.conllu").status == 0
    assert [name for name, _ in read(tmp_path)].count("mill") == 1
    assert ("mill", [(0, 1)]) in read(tmp_path)
    assert (
        "passed over 2 exports of work in this folder: mill (a.conllu), barn"
        in corefmap("stats", tmp_path).err
    )


def test_the_guidelines_are_no_document_whatever_their_name(folder, corefmap):
    settings(folder, 'guidelines = "rules.txt"')
    (folder / "rules.txt").write_text("Mark people.")
    result = corefmap("check", folder)
    assert result.err == "0 findings in 1 document\n"


def test_projection_leaves_the_targets_own_attributes(folder, corefmap):
    source, out = folder.parent / "source.conllu", folder.parent / "out.conllu"
    source.write_text(GUM.replace("-new-", "-acc:com-"))
    (links := folder.parent / "links.txt").write_text("0-0 1-1 2-2 3-3\n")
    options = "--lang", "en", "--source-lang", "en", "--alignments", links
    assert corefmap("project", source, folder / "mill.conllu", out, *options).status == 0
    assert values(formats.read(out)[0], "infstat") == ["new", "acc:inf", "giv:act"]
