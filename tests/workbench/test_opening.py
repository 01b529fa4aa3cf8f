"""Journals as they are found: torn, damaged, newer, in use, or beside another source."""

import os
import stat

import pytest

from core.annotation import linking, marking
from core.corpus.files import journal_of
from core.corpus.folder import Folder
from core.document import Chunk
from core.errors import CorefmapError
from core.formats import journal
from core.resolvers.interface import Settings
from core.workbench import Options
from core.workbench.opening import open_workbench
from tests.tui.texts import FOUR, write

CONLL = "#begin document (story); part 0\n"
CONLL += "story 0 0 Ada (1)\nstory 0 1 sang -\nstory 0 2 she (1)\n\n#end document\n"


def link(bench, a, b):
    with bench.act("link “Ada”") as annotation:
        linking.judge(annotation, a, b, True)


def mark(bench, span):
    with bench.act("mark") as annotation:
        marking.add(annotation, (span,))


def chains(path):
    return [
        entity.mentions for entity in journal.read(path)[0].entities if len(entity.mentions) > 1
    ]


@pytest.fixture
def linked(tmp_path):
    """A journal whose last three lines link 0-1, 1-2 and 2-3."""
    path = write(tmp_path, FOUR)
    bench = open_workbench(path, Options())
    for a in range(3):
        link(bench, a, a + 1)
    bench.close()
    return path


def test_a_journal_cut_at_any_byte_of_its_last_line_goes_on(linked):
    whole = linked.read_bytes()
    start = whole.rindex(b"\n", 0, -1) + 1
    aside = linked.with_name(linked.name + ".torn")
    for cut in range(start + 1, len(whole) - 1):
        linked.write_bytes(whole[:cut])
        assert chains(linked) == [(0, 1, 2)]
        bench = open_workbench(linked, Options())
        assert "cut short" in bench.notices[0]
        assert aside.read_bytes().endswith(whole[start:cut] + b"\n")
        link(bench, 0, 3)
        bench.close()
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
    bench = open_workbench(linked, Options())
    assert bench.undo()
    bench.close()
    assert chains(linked) == [(0, 1, 2)] and not journal.read(linked)[0].problems


def test_a_damaged_line_is_named_and_the_rest_is_recovered_into_a_copy(linked):
    lines = linked.read_bytes().split(b"\n")
    lines[-3] = lines[-3][:20] + b"\xff\xfe garbage"
    linked.write_bytes(damaged := b"\n".join(lines))
    bench = open_workbench(linked, Options())
    assert f"line {len(lines) - 2} is damaged" in bench.notices[0]
    link(bench, 0, 3)
    bench.close()
    assert linked.read_bytes() == damaged
    assert chains(linked) == [(0, 1), (2, 3)]
    assert chains(linked.with_name("story.recovered.coref.jsonl")) == [(0, 1, 2, 3)]


@pytest.fixture
def recovered(linked):
    """The copy of a damaged journal, in which work has gone on."""
    linked.write_bytes(linked.read_bytes().replace(b'"number":2,"what"', b"???"))
    bench = open_workbench(linked, Options())
    link(bench, 0, 3)
    bench.close()
    return linked.with_name("story.recovered.coref.jsonl")


def test_a_look_at_a_damaged_journal_shows_the_work_done_since(linked, recovered):
    bench = open_workbench(linked, Options(read_only=True))
    assert [entity.mentions for entity in bench.snapshot().entities] == [(0, 1, 2, 3)]


def test_commands_leave_the_recovered_copy_once_the_journal_is_mended(linked, recovered):
    assert journal_of(linked) == recovered
    linked.write_bytes(recovered.read_bytes())
    bench = open_workbench(linked, Options())
    assert journal_of(linked) == bench.journal.path == linked
    bench.close()


def test_the_undo_of_a_lost_action_takes_back_no_other(linked):
    bench = open_workbench(linked, Options())
    bench.undo()
    bench.close()
    linked.write_bytes(linked.read_bytes().replace(b'"number":3,"what"', b"???"))
    assert chains(linked) == [(0, 1, 2)]


def test_a_journal_from_a_newer_version_is_refused_untouched(linked):
    linked.write_bytes(newer := linked.read_bytes().replace(b'"version":1', b'"version":2') + b"{")
    with pytest.raises(CorefmapError, match="newer corefmap"):
        open_workbench(linked, Options())
    assert linked.read_bytes() == newer and os.listdir(linked.parent) == [linked.name]


def test_a_second_program_on_a_journal_only_reads(linked):
    first = open_workbench(linked, Options())
    second = open_workbench(linked, Options())
    assert "read-only: another corefmap" in second.notices[0]
    with pytest.raises(CorefmapError, match="read-only"):
        second.undo()
    first.close()
    assert not open_workbench(linked, Options()).locked


def test_an_annotated_file_gets_its_journal_at_the_first_edit_and_only_one_program_makes_it(
    tmp_path,
):
    source = tmp_path / "story.conll"
    source.write_text(CONLL)
    first, second = (open_workbench(source, Options()) for _ in range(2))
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
        bench = open_workbench(tmp_path / name, Options(annotator))
        assert ("is another file's" in "".join(bench.notices)) == (length % 2 == 0)
        mark(bench, (0, 4 + length))
        bench.close()
    for length, (name, annotator) in enumerate(openings, 1):
        bench = open_workbench(tmp_path / name, Options(annotator))
        assert [step.action.edits[0].mention.end for step in bench.annotation.history.done] == [
            4 + length
        ]


def test_a_source_that_changed_is_reported_and_the_work_is_kept(tmp_path):
    source = tmp_path / "story.txt"
    source.write_text("Ada sang.")
    bench = open_workbench(source, Options())
    mark(bench, (0, 3))
    bench.close()
    source.write_text("Then Ada sang.")
    bench = open_workbench(source, Options())
    assert "story.txt has changed" in bench.notices[0] and bench.wording(0) == "Ada"


@pytest.mark.parametrize(("source_mode", "mode"), [(0o600, 0o600), (0o440, 0o640), (0o755, 0o644)])
def test_a_journal_is_never_more_readable_than_its_source(tmp_path, source_mode, mode):
    source = tmp_path / "story.txt"
    source.write_text("Ada sang.")
    source.chmod(source_mode)
    open_workbench(source, Options()).close()
    assert stat.S_IMODE((tmp_path / "story.coref.jsonl").stat().st_mode) == mode


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "no text"), (b" \r\n", "no text"), (b"%PDF-1.7\n", "PDF")]
)
def test_a_file_that_holds_no_text_says_so_and_gets_no_journal(tmp_path, content, cause):
    (tmp_path / "story.txt").write_bytes(content)
    with pytest.raises(CorefmapError, match=cause):
        open_workbench(tmp_path / "story.txt", Options())
    assert os.listdir(tmp_path) == ["story.txt"]


def test_reading_only_writes_nothing(tmp_path):
    (tmp_path / "story.txt").write_text("Ada sang.")
    bench = open_workbench(tmp_path / "story.txt", Options(read_only=True))
    with pytest.raises(CorefmapError, match="read-only"):
        mark(bench, (0, 3))
    bench.close()
    assert os.listdir(tmp_path) == ["story.txt"]


def test_an_annotator_name_cannot_lead_out_of_the_folder(tmp_path):
    (tmp_path / "story.txt").write_text("Ada sang.")
    with pytest.raises(CorefmapError, match="file name"):
        open_workbench(tmp_path / "story.txt", Options("../../x"))


def test_a_journal_that_a_command_wrote_is_a_start_for_each_annotator(tmp_path, corefmap):
    path = write(tmp_path, FOUR)
    before = path.read_bytes()
    for name, other in (("ana", 1), ("bo", 2)):
        bench = open_workbench(path, Options(name))
        link(bench, 0, other)
        bench.close()
    assert chains(tmp_path / "story.ana.coref.jsonl") == [(0, 1)]
    assert open_workbench(path, Options("bo")).annotation.chains.chain(0) == {0, 2}
    assert path.read_bytes() == before
    assert "ana" in corefmap("agree", tmp_path).out


def analysed(source, lang="en", scheme="gum"):
    """Open the text, and give it one proposal if it has no analysis yet."""
    settings = Settings(lang=lang, scheme=scheme)
    bench = open_workbench(source, Options(resolver=settings, scheme_asked=True))
    if not bench.document.analysed:
        bench.extend(Chunk(9, [0, 4, 8], [3, 8, 9], [0], proposals=[(0, 3)]), lang)
    return bench


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story.txt").write_text("Ada sang.")
    return tmp_path / "story.txt"


@pytest.mark.parametrize("mistake", [{"lang": "de"}, {"scheme": "litbank"}])
def test_other_options_before_the_first_edit_analyse_afresh(story, mistake):
    analysed(story, **mistake).close()
    bench = analysed(story)
    bench.close()
    assert not bench.notices and len(bench) == 1
    assert journal.load(bench.journal.path).analysed_with == {"lang": "en", "scheme": "gum"}


def test_other_options_after_an_edit_keep_the_work_and_say_so(story):
    bench = analysed(story, "de")
    mark(bench, (4, 8))
    bench.close()
    bench = analysed(story)
    assert len(bench) == 2 and "--lang en came too late" in bench.notices[0]


def test_a_journal_remembers_its_scheme(story):
    analysed(story, scheme="litbank").close()
    bench = open_workbench(story, Options())
    assert bench.options.resolver.scheme == "litbank" and len(bench) == 1 and not bench.notices


def test_a_wrong_model_is_refused_before_a_journal_is_made(story, corefmap):
    result = corefmap(story, "--model", story)
    assert result.status == 2 and "not a resolver's model" in result.err
    assert os.listdir(story.parent) == [story.name]


def test_a_folders_sweep_finds_the_mentions_that_were_mapped(story):
    analysed(story).close()
    folder = Folder(story.parent, Options(resolver=Settings(lang="de")))
    ((_, (entry,)),) = folder.survey({file: [] for file in folder.files()})
    assert len(folder.open(entry, as_it_is=True)) == 1
