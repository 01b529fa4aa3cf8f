"""A cast in its files: who enters it, and what several people and machines make of it."""

import shutil
import stat

import pytest

from corefmap.core.annotation import linking
from corefmap.core.cast.cast import Cast
from corefmap.core.errors import CorefmapError
from corefmap.core.formats import journal
from corefmap.core.project.settings.project_cast import cast_of
from corefmap.core.session.choices import Choice
from tests.cast.projects import annotate, annotating, project, shared

ONE = "[Ada Lind] met [Bo Berg] on [Monday]. [She] waved to [him]."
PICKS = "new", "new", "new", 0, 1


def members(folder):
    """Read afresh, as by another program."""
    cast = Cast(folder)
    cast.refresh()
    assert cast.members == cast_of(folder).members
    return sorted(f"{each.letter} {each.name}" for each in cast.members.values())


def describe(person, row, note, value):
    with person.session.act(note) as annotation:
        linking.set_entity_note(annotation, person.session.id(row), note, value)


def test_a_name_enters_with_the_key_that_settles_it_and_leaves_with_its_undo(tmp_path):
    (one,) = project(tmp_path, one=ONE)
    with annotating(one) as person:
        person.picks("new", "new", "new")
        assert members(tmp_path) == ["A Ada Lind", "B Bo Berg"]
        assert len(person.session.annotation.history.done) == 3
        person.session.undo(), person.session.undo()
        assert members(tmp_path) == ["A Ada Lind"]
        person.session.redo()
        assert members(tmp_path) == ["A Ada Lind", "B Bo Berg"]


def test_a_project_can_do_without(tmp_path):
    (one,) = project(tmp_path, "cast = false", one=ONE)
    annotate(one, *PICKS)
    assert shared(tmp_path) == [] and not list(tmp_path.glob("*.cast.jsonl"))


def test_a_journal_opens_alone_and_restores_a_lost_cast(tmp_path, tmp_path_factory):
    (one,) = project(tmp_path, one=ONE)
    annotate(one, *PICKS)
    alone = shutil.copy(one, tmp_path_factory.mktemp("elsewhere"))
    assert [each.name for each in journal.read(one)[0].entities] == ["Ada Lind", "Bo Berg", ""]
    assert shared(type(one)(alone).parent) == shared(tmp_path)
    next(tmp_path.glob("*.cast.jsonl")).unlink()
    assert members(tmp_path) == []
    annotate(one)
    assert members(tmp_path) == ["A Ada Lind", "B Bo Berg"]


def test_each_annotator_only_appends_to_a_file_of_their_own(tmp_path):
    one, two = project(tmp_path, one=ONE, two="[Bo Berg] met [Cy Dahl].")
    annotate(one, *PICKS, annotator="ana")
    before = (tmp_path / "ana.cast.jsonl").read_bytes()
    with annotating(two, "bo") as person:
        person.picks("Bo", "new")
        describe(person, 0, "name", "Bo")
    assert (tmp_path / "ana.cast.jsonl").read_bytes() == before
    annotate(two, "Bo", "Cy", annotator="ana")
    assert (tmp_path / "ana.cast.jsonl").read_bytes().startswith(before)
    assert shared(tmp_path, "ana")[1] == ("Bo", ["Bo Berg", "him", "Bo Berg"])


def test_two_machines_agree_on_one_mention_and_share_out_a_letter(tmp_path, tmp_path_factory):
    other = tmp_path_factory.mktemp("laptop")
    for folder, name, text in ((tmp_path, "ana", "[Cy Dahl]"), (other, "bo", "[Cleo Dorn]")):
        one, own = project(folder, one=ONE, **{name: text})
        annotate(one, *PICKS, annotator=name)
        annotate(own, "new", annotator=name)
    shutil.copy(other / "bo.cast.jsonl", tmp_path)
    merged = members(tmp_path)
    assert merged[:2] == ["A Ada Lind", "B Bo Berg"] and len({each[0] for each in merged}) == 4


def test_to_name_a_chain_renames_its_member_until_that_is_undone(tmp_path):
    one, two = project(tmp_path, one=ONE, two="[Bo Berg] left.")
    annotate(one, *PICKS)
    with annotating(two) as person:
        person.picks("Bo")
        describe(person, 0, "name", "Rob")
    with annotating(one) as person:
        assert person.session.snapshot().entities[1].name == "Rob"
        describe(person, 1, "name", "Bo Berg")  # which this journal has said all along
        assert members(tmp_path)[1] == "B Bo Berg"
        person.session.undo()
    with annotating(two) as person:
        assert members(tmp_path)[1] == "B Rob"
        person.session.undo()
    assert members(tmp_path)[1] == "B Bo Berg"


def test_a_chain_that_gets_a_members_name_is_that_member_but_a_new_entity_is_not(tmp_path):
    one, two = project(tmp_path, one=ONE, two="[A man] came. It was [Bo Berg], with [Ada Lind].")
    annotate(one, *PICKS)
    with annotating(two) as person:
        person.picks("new", 0)
        assert person.cast.take_notice() == "this is the cast's “Bo Berg”"
        person.reading.take(2, Choice(None))
        assert person.cast.take_notice() == "new in the cast, which has another “Ada Lind”"
    assert [len(words) for _, words in shared(tmp_path)] == [1, 2, 4]


def test_a_merged_chain_is_the_member_that_other_documents_know(tmp_path):
    one, two = project(tmp_path, one=ONE, two="[Addie] came. [Ada Lind] sat.")
    annotate(one, *PICKS)
    with annotating(two) as person:
        person.picks("new", "Ada Lind")
        with person.session.act("merge") as annotation:
            linking.judge(annotation, 0, 1, True)
    assert shared(tmp_path)[0] == ("Ada Lind", ["Ada Lind", "She", "Addie", "Ada Lind"])
    assert members(tmp_path) == ["A Ada Lind", "B Bo Berg"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
        lambda data: data + b'{"is":"member","id":"c1","na',
        lambda data: b"<<<<<<< ours\n" + data + b"=======\n" + data + b">>>>>>> theirs\n",
    ],
    ids=["windows", "no last line end", "torn", "merged by git"],
)
def test_a_file_as_other_programs_leave_it_is_read_and_continued(tmp_path, saved):
    one, two = project(tmp_path, one=ONE, two="[Cy Dahl] left.")
    annotate(one, *PICKS, annotator="ana")
    path = tmp_path / "ana.cast.jsonl"
    path.write_bytes(saved(path.read_bytes()))
    annotate(two, "new", annotator="ana")
    assert members(tmp_path) == ["A Ada Lind", "B Bo Berg", "C Cy Dahl"]


def test_a_newer_cast_is_refused_by_commands_but_the_document_opens(tmp_path):
    (one,) = project(tmp_path, one=ONE)
    annotate(one, *PICKS)
    (tmp_path / "zoe.cast.jsonl").write_text('{"is":"corefmap cast","version":9}\n')
    with pytest.raises(CorefmapError, match="upgrade corefmap"):
        shared(tmp_path)
    with annotating(one) as person:
        assert "zoe.cast.jsonl:1" in person.session.notices[0]


def test_the_names_of_a_private_document_stay_private(tmp_path):
    one, two = project(tmp_path, one=ONE, two="[Cy Dahl] left.")
    one.chmod(0o644), two.chmod(0o600)
    annotate(one, *PICKS, annotator="ana")
    assert stat.S_IMODE((tmp_path / "ana.cast.jsonl").stat().st_mode) == 0o644
    annotate(two, "new", annotator="ana")
    assert stat.S_IMODE((tmp_path / "ana.cast.jsonl").stat().st_mode) == 0o600


def test_work_goes_on_where_the_cast_cannot_be_written(tmp_path):
    (one,) = project(tmp_path, one=ONE)
    (tmp_path / "ana.cast.jsonl").mkdir()
    with annotating(one, "ana") as person:
        person.picks("new")
        assert "the cast is not saved, but the document is" in person.cast.take_notice()
    assert shared(tmp_path, "ana") == [("Ada Lind", ["Ada Lind"])]
