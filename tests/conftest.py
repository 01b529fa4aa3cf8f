import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from corefmap.core.session import Session
from corefmap.tui.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora; tests that need it are skipped without it."""
    if "COREFMAP_DATA" not in os.environ:
        pytest.skip("COREFMAP_DATA does not name the corpora")
    return Path(os.environ["COREFMAP_DATA"])


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's configuration, cache or state."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "CACHE", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))


@pytest.fixture(autouse=True)
def closed_sessions(monkeypatch):
    """A journal that a test leaves open would warn later, in whichever test collects it."""
    sessions, begin = [], Session.__init__

    def noted(session, *arguments, **options):
        begin(session, *arguments, **options)
        sessions.append(session)

    monkeypatch.setattr(Session, "__init__", noted)
    yield
    for session in sessions:
        session.close()


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def corefmap(capsys):
    """Run a command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run
