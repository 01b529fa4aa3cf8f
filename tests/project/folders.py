"""Folders of small documents that need no analysis."""

from dataclasses import replace

from corefmap.core import formats
from tests.tui import texts


def write_documents(path, *marked):
    snapshots = [texts.snapshot(text, f"doc{n}") for n, text in enumerate(marked)]
    given = [
        replace(each, mentions=[type(m)(m.id, m.spans) for m in each.mentions])
        for each in snapshots
    ]
    formats.write(given, path)


def listed(folder):
    """The entries by title, read afresh."""
    found = folder.survey({file: [] for file in folder.files()})
    return {folder.title(entry): entry for _, entries in found for entry in entries}
