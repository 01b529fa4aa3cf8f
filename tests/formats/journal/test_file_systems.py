"""Journals on network file systems, and in a folder that several Unix accounts share."""

import builtins
import errno
import fcntl
import io
import json
import os
import shutil
import stat
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from corefmap.core.project.opening import open_session
from corefmap.core.session import SessionOptions
from corefmap.tui.cli.commands import agree
from tests.project.teamwork import link, read, work, write_source

ANA, BO, STRANGER, TEAM = 61001, 61002, 61003, 61000  # ids that need no account


def refuse(monkeypatch, module, names, number):
    def fail(*arguments, **options):
        raise OSError(number, os.strerror(number))

    for name in names:
        monkeypatch.setattr(module, name, fail)


def lock_out_readers(monkeypatch):
    """As on SMB, where a locked file takes no input or output by another descriptor."""
    locked, flock, plain_open = [], fcntl.flock, io.open

    def guarded_open(path, *arguments, **options):
        if not isinstance(path, int) and Path(path).exists():
            held = (os.fstat(file.fileno()) for file in locked if not file.closed)
            if any(os.path.samestat(each, Path(path).stat()) for each in held):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
        return plain_open(path, *arguments, **options)

    monkeypatch.setattr(fcntl, "flock", lambda file, how: flock(file, how) or locked.append(file))
    monkeypatch.setattr(io, "open", guarded_open)
    monkeypatch.setattr(builtins, "open", guarded_open)


SYSTEMS = {
    "no locks": lambda patch: refuse(patch, fcntl, ["flock"], errno.ENOLCK),
    "no owners": lambda patch: refuse(patch, os, ["fchown", "chown"], errno.EINVAL),
    "no modes": lambda patch: refuse(patch, os, ["fchmod", "chmod"], errno.EPERM),
    "locks keep readers out": lock_out_readers,
}


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("names", [["mill"], ["mill", "boat"]])
def test_work_is_saved_reopened_and_exported(tmp_path, monkeypatch, corefmap, system, names):
    source = write_source(tmp_path / "texts/a.jsonlines", *names)
    source.chmod(0o640)
    SYSTEMS[system](monkeypatch)
    work(source, "mill", None, (0, 1)), work(source, "mill", None, (1, 2))
    assert corefmap("convert", source.parent, tmp_path / "out.jsonlines").status == 0
    assert read(tmp_path / "out.jsonlines")[0] == ("mill", [(0, 1, 2)])


def test_without_locks_a_second_writer_is_noticed_and_does_no_harm(tmp_path, monkeypatch):
    source = write_source(tmp_path / "a.jsonlines", "mill")
    SYSTEMS["no locks"](monkeypatch)
    work(source, "mill", None, (0, 1))
    first, second = (open_session(source, SessionOptions()) for _ in range(2))
    link(first, 1, 2), link(second, 3, 4)
    first.close(), second.close()
    assert "another program" in second.journal.trouble
    assert read(tmp_path) == [("mill", [(0, 1, 2)])]


@contextmanager
def account(uid, *groups):
    """Each has a group of its own, as on most Linux systems."""
    before = os.getgroups(), os.getegid()
    os.setgroups(groups), os.setegid(uid), os.seteuid(uid)
    try:
        yield
    finally:
        os.seteuid(0), os.setegid(before[1]), os.setgroups(before[0])


@pytest.fixture
def shared(tmp_path, corefmap):
    """A folder as docs/reference/folders.md sets it up, where other accounts can reach it."""
    if os.geteuid() != 0:
        pytest.skip("only root can act as other accounts")
    # Those accounts may be unable to read this Python, so all that they need is imported now.
    for name in ("ana", "bo"):
        work(write_source(tmp_path / "a.jsonlines", "mill"), "mill", name, (0, 1))
    corefmap("agree", tmp_path, "--json")
    folder = Path(tempfile.mkdtemp(dir="/tmp"))
    os.chown(folder, 0, TEAM)
    folder.chmod(0o2775)
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize("names", [["mill"], ["mill", "boat"]])
@pytest.mark.parametrize(("group", "mode"), [(0, 0o644), (0, 0o664), (TEAM, 0o640)])
def test_teammates_read_each_others_journals(shared, capsys, names, group, mode):
    source = write_source(shared / "a.jsonlines", *names)
    os.chown(source, 0, group)
    source.chmod(mode)
    for uid, name in ((ANA, "ana"), (BO, "bo")):
        with account(uid, TEAM):
            journal = work(source, "mill", name, (0, 1))
        assert stat.S_IMODE(journal.stat().st_mode) == mode & 0o644
    with account(ANA, TEAM):
        assert read(shared, "bo")[0] == ("mill", [(0, 1)])
        agree.command([shared], as_json=True)
    assert json.loads(capsys.readouterr().out)["pairs"][0]["documents"] == 1


def test_a_private_text_does_not_reach_the_folders_group(shared):
    source = write_source(shared / "a.jsonlines", "mill")
    os.chown(source, ANA, STRANGER)
    source.chmod(0o640)
    with account(ANA, TEAM):
        journal = work(source, "mill", "ana", (0, 1))
    assert stat.S_IMODE(journal.stat().st_mode) == 0o600
