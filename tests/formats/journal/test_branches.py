"""Journals that were edited on two machines, and joined."""

import re
import shutil

import pytest

from corefmap.core.formats import journal
from corefmap.core.formats.journal.branches import ForkedJournal
from corefmap.core.project.opening import open_journal, open_session
from corefmap.core.session import SessionOptions
from tests.project.teamwork import chains_of, link, read, work, write_source

JOINS = {
    "both sides kept": lambda shared, ours, theirs: shared + ours + theirs,
    "with the markers": lambda shared, ours, theirs: (
        shared + b"<<<<<<< HEAD\n" + ours + b"=======\n" + theirs + b">>>>>>> laptop\n"
    ),
    "whole files": lambda shared, ours, theirs: shared + ours + shared + theirs,
}


def sitting(path, steps):
    session = open_journal(path, SessionOptions())
    for step in steps:
        getattr(session, step)() if isinstance(step, str) else link(session, *step)
    session.close()
    return chains_of(session.snapshot())


def forked(folder, ours, theirs, join=JOINS["both sides kept"]):
    """The joined journal, and the chains that each side had."""
    path = work(write_source(folder / "mill.jsonlines", "mill"), "mill", "ana", (0, 1))
    shared, other = path.read_bytes(), shutil.copy(path, folder / "other")
    sides = [sitting(path, ours), sitting(other, theirs)]
    path.write_bytes(join(shared, *(p.read_bytes().removeprefix(shared) for p in (path, other))))
    other.unlink()
    return path, sides


def branches(path):
    loaded = [version.load() for version in journal.versions_in(path)]
    assert not any(each.damage or each.torn for each in loaded)
    return [chains_of(each.snapshot()) for each in loaded]


@pytest.mark.parametrize("join", JOINS)
@pytest.mark.parametrize("counted", [True, False])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([(1, 2)], [(3, 4)]),
        ([(1, 2), (2, 3), "undo"], [(3, 4), (0, 4), "undo", "redo"]),
        (["undo", (1, 2)], [(3, 4)]),
        ([(1, 2), (2, 3)], ["undo", (3, 4)]),
    ],
)
def test_each_side_comes_back_as_it_was(tmp_path, ours, theirs, join, counted):
    path, sides = forked(tmp_path, ours, theirs, JOINS[join])
    if not counted:  # `after` is optional
        without_counts(path)
    with pytest.raises(ForkedJournal):
        journal.load(path)
    assert branches(path) == sides


def test_a_side_that_only_undid_is_a_branch_too(tmp_path):
    path, sides = forked(tmp_path, ["undo"], [(3, 4)])
    assert branches(path) == sides == [[], [(0, 1), (3, 4)]]


def without_counts(path):
    """As format 1 was first written."""
    path.write_bytes(re.sub(rb',"after":\d+', b"", path.read_bytes()))


def test_in_format_1_the_markers_show_a_side_that_only_undid(tmp_path):
    path, sides = forked(tmp_path, ["undo"], [(3, 4)], JOINS["with the markers"])
    without_counts(path)
    assert branches(path) == sides


@pytest.mark.parametrize(("undone_in", "forks"), [(b"2999", True), (b"1999", False)])
def test_in_format_1_an_undo_later_than_the_next_action_is_a_side(tmp_path, undone_in, forks):
    path, sides = forked(tmp_path, ["undo"], [(3, 4)])
    without_counts(path)
    path.write_bytes(re.sub(rb'("undo".*"at":")\d+', rb"\g<1>" + undone_in, path.read_bytes()))
    assert branches(path) == (sides if forks else [[(3, 4)]])


def test_lines_that_are_only_repeated_are_no_fork(tmp_path):
    path, _ = forked(tmp_path, [(1, 2), (2, 3)], [], lambda s, ours, _: s + ours + s)
    assert sitting(path, [(3, 4)]) == [(0, 1, 2, 3, 4)] and branches(path) == [[(0, 1, 2, 3, 4)]]


def test_commands_name_the_fork_and_take_either_branch(tmp_path, corefmap):
    path, sides = forked(tmp_path, [(1, 2)], [(3, 4)])
    line = len(path.read_bytes().splitlines()) - 1
    for given in (path, tmp_path):
        refused, checked = corefmap("show", given), corefmap("check", given)
        assert (refused.status, checked.status) == (2, 1)
        assert f"{path}:{line}: this journal forked" in refused.err and "forked" in checked.out
        assert sorted(read(given, f"ana~{number}")[0][1] for number in (1, 2)) == sorted(sides)


def test_a_branch_goes_on_in_a_copy_under_the_same_number(tmp_path):
    path, _ = forked(tmp_path, [(1, 2)], [(3, 4)])
    before, first = path.read_bytes(), read(tmp_path, "ana~1")
    with pytest.raises(ForkedJournal):
        open_session(tmp_path / "mill.jsonlines", SessionOptions("ana"))
    copy = work(tmp_path, "mill", "ana~2", (1, 2), (2, 3))
    assert work(tmp_path, "mill", "ana~2", (3, 4)) == copy and path.read_bytes() == before
    assert read(tmp_path, "ana~1") == first
    copy.replace(path)
    assert read(tmp_path) == [("mill", [(0, 1, 2, 3, 4)])]


def test_a_lost_undo_is_no_fork_also_in_the_recovered_copy(tmp_path):
    path = work(write_source(tmp_path / "mill.jsonlines", "mill"), "mill", "ana", (0, 1))
    sitting(path, [(1, 2), (2, 3), "undo", "undo"])
    path.write_bytes(path.read_bytes().replace(b'"undo","number":3', b"???"))
    assert sitting(path, [(3, 4)]) == [(0, 1), (3, 4)]
    assert read(tmp_path) == [("mill", [(0, 1), (3, 4)])]
