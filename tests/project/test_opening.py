"""Journals as they are found: torn, damaged, newer, in use, or beside another source."""

import os
import stat

import pytest

from corefmap.core.annotation import linking, marking
from corefmap.core.document import Chunk
from corefmap.core.errors import CorefmapError
from corefmap.core.formats import journal
from corefmap.core.project.folder.folder import Folder
from corefmap.core.project.index.index import FolderIndex
from corefmap.core.project.opening import open_session
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import SessionOptions
from corefmap.core.session.session import AnalysisResult
from tests.language.builders import SMALL_LABEL
from tests.tui.texts import FOUR, write

CONLL = "#begin document (story); part 0\n"
CONLL += "story 0 0 Ada (1)\nstory 0 1 sang -\nstory 0 2 she (1)\n\n#end document\n"


def link(session, a, b):
    with session.act("link “Ada”") as annotation:
        linking.judge(annotation, a, b, True)


def mark(session, span):
    with session.act("mark") as annotation:
        marking.add(annotation, (span,))


def chains(path):
    return [
        entity.mentions for entity in journal.read(path)[0].entities if len(entity.mentions) > 1
    ]


def journal_of(path):
    (document,) = FolderIndex(path.parent).documents()
    return document.choose().path


@pytest.fixture
def linked(tmp_path):
    """A journal whose last three lines link 0-1, 1-2 and 2-3."""
    path = write(tmp_path, FOUR)
    session = open_session(path, SessionOptions())
    for a in range(3):
        link(session, a, a + 1)
    session.close()
    return path


def test_a_journal_cut_at_any_byte_of_its_last_line_goes_on(linked):
    whole = linked.read_bytes()
    start = whole.rindex(b"\n", 0, -1) + 1
    aside = linked.with_name(linked.name + ".torn")
    for cut in range(start + 1, len(whole) - 1):
        linked.write_bytes(whole[:cut])
        assert chains(linked) == [(0, 1, 2)]
        session = open_session(linked, SessionOptions())
        assert "cut short" in session.notices[0]
        assert aside.read_bytes().endswith(whole[start:cut] + b"\n")
        link(session, 0, 3)
        session.close()
        assert chains(linked) == [(0, 1, 2, 3)] and not journal.read(linked)[0].problems


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.rstrip(),
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data + b"\n\n",
        lambda data: data + b"\0" * 300,
        lambda data: data + b'{"is":"act\n\n',
    ],
)
def test_a_journal_that_an_editor_or_a_crash_touched_keeps_every_action(linked, resave):
    linked.write_bytes(resave(linked.read_bytes()))
    session = open_session(linked, SessionOptions())
    assert session.undo()
    session.close()
    assert chains(linked) == [(0, 1, 2)] and not journal.read(linked)[0].problems


def test_a_damaged_line_is_named_and_the_rest_is_recovered_into_a_copy(linked):
    lines = linked.read_bytes().split(b"\n")
    lines[-3] = lines[-3][:20] + b"\xff\xfe garbage"
    linked.write_bytes(damaged := b"\n".join(lines))
    session = open_session(linked, SessionOptions())
    assert f"line {len(lines) - 2} is damaged" in session.notices[0]
    link(session, 0, 3)
    session.close()
    assert linked.read_bytes() == damaged
    assert chains(linked) == [(0, 1), (2, 3)]
    assert chains(linked.with_name("story.recovered.coref.jsonl")) == [(0, 1, 2, 3)]


@pytest.fixture
def recovered(linked):
    """The copy of a damaged journal, in which work has gone on."""
    linked.write_bytes(linked.read_bytes().replace(b'"number":2,"what"', b"???"))
    session = open_session(linked, SessionOptions())
    link(session, 0, 3)
    session.close()
    return linked.with_name("story.recovered.coref.jsonl")


def test_a_look_at_a_damaged_journal_shows_the_work_done_since(linked, recovered):
    session = open_session(linked, SessionOptions(read_only=True))
    assert [entity.mentions for entity in session.snapshot().entities] == [(0, 1, 2, 3)]


def test_commands_leave_the_recovered_copy_once_the_journal_is_mended(linked, recovered):
    assert journal_of(linked) == recovered
    linked.write_bytes(recovered.read_bytes())
    session = open_session(linked, SessionOptions())
    assert journal_of(linked) == session.journal.path == linked
    session.close()


def test_the_undo_of_a_lost_action_takes_back_no_other(linked):
    session = open_session(linked, SessionOptions())
    session.undo()
    session.close()
    linked.write_bytes(linked.read_bytes().replace(b'"number":3,"what"', b"???"))
    assert chains(linked) == [(0, 1, 2)]


def test_a_journal_from_a_newer_version_is_refused_untouched(linked):
    linked.write_bytes(newer := linked.read_bytes().replace(b'"version":2', b'"version":3') + b"{")
    with pytest.raises(CorefmapError, match="newer corefmap"):
        open_session(linked, SessionOptions())
    assert linked.read_bytes() == newer and os.listdir(linked.parent) == [linked.name]


def test_a_second_program_on_a_journal_only_reads(linked):
    first = open_session(linked, SessionOptions())
    second = open_session(linked, SessionOptions())
    assert "read-only: another corefmap" in second.notices[0]
    with pytest.raises(CorefmapError, match="read-only"):
        second.undo()
    first.close()
    assert not open_session(linked, SessionOptions()).locked


def test_an_annotated_file_gets_its_journal_at_the_first_edit_and_only_one_program_makes_it(
    tmp_path,
):
    source = tmp_path / "story.conll"
    source.write_text(CONLL)
    first, second = (open_session(source, SessionOptions()) for _ in range(2))
    assert os.listdir(tmp_path) == ["story.conll"]
    mark(first, (4, 8))
    with pytest.raises(CorefmapError, match="another corefmap"):
        mark(second, (0, 8))
    assert len(second) == 2
    assert len(journal.read(tmp_path / "story.coref.jsonl")[0].mentions) == 3
    assert source.read_text() == CONLL and len(os.listdir(tmp_path)) == 2


def test_two_sources_and_two_annotators_never_share_a_journal(tmp_path):
    (tmp_path / "story.txt").write_text("Ada sang.")
    (tmp_path / "story.ana.txt").write_text("Bo hummed.")
    (tmp_path / "story.conll").write_text(CONLL)
    openings = [
        ("story.txt", None),
        ("story.conll", None),
        ("story.txt", "ana"),
        ("story.ana.txt", None),
    ]
    for length, (name, annotator) in enumerate(openings, 1):
        session = open_session(tmp_path / name, SessionOptions(annotator))
        assert ("is another file's" in "".join(session.notices)) == (length % 2 == 0)
        mark(session, (0, 4 + length))
        session.close()
    for length, (name, annotator) in enumerate(openings, 1):
        session = open_session(tmp_path / name, SessionOptions(annotator))
        assert [step.action.edits[0].mention.end for step in session.annotation.history.done] == [
            4 + length
        ]


def test_a_source_that_changed_is_reported_and_the_work_is_kept(tmp_path):
    source = tmp_path / "story.txt"
    source.write_text("Ada sang.")
    session = open_session(source, SessionOptions())
    mark(session, (0, 3))
    session.close()
    source.write_text("Then Ada sang.")
    with pytest.raises(CorefmapError, match="has changed since the work"):
        open_session(source, SessionOptions())
    session = open_session(tmp_path / "story.coref.jsonl", SessionOptions())
    assert "story.txt has changed" in session.notices[0] and session.wording(0) == "Ada"


@pytest.mark.parametrize(("source_mode", "mode"), [(0o600, 0o600), (0o440, 0o640), (0o755, 0o644)])
def test_a_journal_is_never_more_readable_than_its_source(tmp_path, source_mode, mode):
    source = tmp_path / "story.txt"
    source.write_text("Ada sang.")
    source.chmod(source_mode)
    open_session(source, SessionOptions()).close()
    assert stat.S_IMODE((tmp_path / "story.coref.jsonl").stat().st_mode) == mode


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "no text"), (b" \r\n", "no text"), (b"%PDF-1.7\n", "PDF")]
)
def test_a_file_that_holds_no_text_says_so_and_gets_no_journal(tmp_path, content, cause):
    (tmp_path / "story.txt").write_bytes(content)
    with pytest.raises(CorefmapError, match=cause):
        open_session(tmp_path / "story.txt", SessionOptions())
    assert os.listdir(tmp_path) == ["story.txt"]


def test_reading_only_writes_nothing(tmp_path):
    (tmp_path / "story.txt").write_text("Ada sang.")
    session = open_session(tmp_path / "story.txt", SessionOptions(read_only=True))
    with pytest.raises(CorefmapError, match="read-only"):
        mark(session, (0, 3))
    session.close()
    assert os.listdir(tmp_path) == ["story.txt"]


def test_an_annotator_name_cannot_lead_out_of_the_folder(tmp_path):
    (tmp_path / "story.txt").write_text("Ada sang.")
    with pytest.raises(CorefmapError, match="file name"):
        open_session(tmp_path / "story.txt", SessionOptions("../../x"))


def test_a_journal_that_a_command_wrote_is_a_start_for_each_annotator(tmp_path, corefmap):
    path = write(tmp_path, FOUR)
    before = path.read_bytes()
    for name, other in (("ana", 1), ("bo", 2)):
        session = open_session(path, SessionOptions(name))
        link(session, 0, other)
        session.close()
    assert chains(tmp_path / "story.ana.coref.jsonl") == [(0, 1)]
    assert open_session(path, SessionOptions("bo")).annotation.chains.chain(0) == {0, 2}
    assert path.read_bytes() == before
    assert "ana" in corefmap("agree", tmp_path).out


def analysed(source, lang="en", scheme="gum"):
    """Open the text, and give it one proposal if it has no analysis yet."""
    settings = ResolverSettings(lang=lang, scheme=scheme)
    session = open_session(source, SessionOptions(resolver=settings, scheme_asked=True))
    if not session.document.analysed:
        session.extend(
            AnalysisResult(
                lang,
                label=SMALL_LABEL,
                chunks=[Chunk(9, [0, 4, 8], [3, 8, 9], [0], proposals=[(0, 3)])],
            )
        )
    return session


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story.txt").write_text("Ada sang.")
    return tmp_path / "story.txt"


@pytest.mark.parametrize("mistake", [{"lang": "de"}, {"scheme": "litbank"}])
def test_other_options_before_the_first_edit_analyse_afresh(story, mistake):
    analysed(story, **mistake).close()
    session = analysed(story)
    session.close()
    assert not session.notices and len(session) == 1
    assert journal.load(session.journal.path).analysed_with == {
        "lang": "en",
        "scheme": "gum",
        "model": SMALL_LABEL,
    }


def test_other_options_after_an_edit_keep_the_work_and_say_so(story):
    session = analysed(story, "de")
    mark(session, (4, 8))
    session.close()
    session = analysed(story)
    assert len(session) == 2 and "--lang en came too late" in session.notices[0]


def test_a_journal_remembers_its_scheme(story):
    analysed(story, scheme="litbank").close()
    session = open_session(story, SessionOptions())
    assert (
        session.options.resolver.scheme == "litbank" and len(session) == 1 and not session.notices
    )


def test_a_wrong_model_is_refused_before_a_journal_is_made(story, corefmap):
    result = corefmap(story, "--model", story)
    assert result.status == 2 and "not a resolver's model" in result.err
    assert os.listdir(story.parent) == [story.name]


def test_a_folders_sweep_finds_the_mentions_that_were_mapped(story):
    analysed(story).close()
    folder = Folder(story.parent, SessionOptions(resolver=ResolverSettings(lang="de")))
    ((_, (entry,)),) = folder.survey({file: [] for file in folder.files()})
    assert len(folder.open(entry, as_it_is=True)) == 1
