"""Processor time of a team's commands: on many short documents, and a typo in a long one.

python -m tests.bench.team [DOCUMENTS] [JOURNAL]

JOURNAL is a novel's, as `tests.bench.app` leaves it. It is copied.
"""

import contextlib
import io
import json
import sys
import tempfile
import time
from pathlib import Path

from corefmap.core.annotation import linking
from corefmap.core.annotation.edits import Finish
from corefmap.core.formats import journal
from corefmap.core.project.index.index import FolderIndex
from corefmap.core.project.opening import open_document
from corefmap.core.project.settings.project_file import project_of
from corefmap.core.project.team import assignment_file
from corefmap.core.session import SessionOptions
from corefmap.tui.cli import main

TEAM = ["ana", "bo", "cy", "di", "ed"]
FINISHED = 5  # one document in so many


@contextlib.contextmanager
def timed(label):
    start = time.process_time()
    yield
    print(f"{label}: {time.process_time() - start:.2f} s")


def run(*arguments):
    silent = contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO())
    with timed(f"corefmap {arguments[0]}"), silent[0], silent[1]:
        try:
            main([*map(str, arguments)])
        except SystemExit as stop:
            assert not stop.code


def many_documents(folder, count):
    (folder / "corefmap.toml").write_text(f"cast = false\n[team]\nannotators = {json.dumps(TEAM)}")
    for number in range(count):
        sentences = [[f"word{number}", *"abcdefghi"]] * 30
        clusters = [[[token, token]] for token in range(0, 300, 5)]
        record = {"doc_key": f"d{number}", "sentences": sentences, "clusters": clusters}
        (folder / f"d{number}.jsonlines").write_text(json.dumps(record))
    project, index = project_of(folder), FolderIndex(folder)
    keys = [file.name for file in index.files]
    with timed(f"sharing out {count:,} documents"):
        assignment = assignment_file.present_assignment(project, keys)
        assignment_file.save_assignment(project, assignment)
    with timed("reading the assignment again"):
        assignment_file.present_assignment(project, keys)
    for file in index.files[::FINISHED]:
        options = SessionOptions(assignment.documents[file.name][0])
        session = open_document(index, index.documents_of(file)[0], options)
        with session.act("annotate") as annotation:
            linking.pick_all(annotation, range(0, 60, 2))
            annotation.edit(Finish(True))
        session.close()
    run("stats", folder)
    run("release", folder, folder.with_name("release"), "--split", "80/10/10")


def typo(folder, path):
    loaded = journal.load(path)
    (folder / path.name).write_bytes(path.read_bytes())
    source = folder / loaded.header.source
    source.write_text(loaded.document.text.replace("Elizabeth", "Elisabeth", 1), encoding="utf-8")
    print(f"a typo in {len(loaded.document.tokens):,} tokens")
    run("carry", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("texts", "novel"):
            Path(scratch, name).mkdir()
        many_documents(Path(scratch, "texts"), int(sys.argv[1]) if sys.argv[1:] else 2500)
        if sys.argv[2:]:
            typo(Path(scratch, "novel"), Path(sys.argv[2]))
