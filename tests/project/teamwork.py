"""Small sources with given mentions, and people who work on them."""

import json

from corefmap.core.annotation import linking
from corefmap.core.project.files import documents
from corefmap.core.project.index.index import FolderIndex
from corefmap.core.project.opening import open_document
from corefmap.core.session import SessionOptions

MENTIONS = 5  # the first words of each document, none of them linked


def record(name, revision=0):
    """A jsonlines document whose words are all its own. A revision changes one of them."""
    words = [f"{name}{letter}" for letter in "abcdefghijklmnop"]
    words[7] += str(revision)
    clusters = [[[token, token]] for token in range(MENTIONS)]
    return json.dumps({"doc_key": name, "sentences": [words], "clusters": clusters}) + "\n"


def write_source(path, *names):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(map(record, names)))
    return path


def link(session, a, b, what="link"):
    with session.act(what) as annotation:
        linking.judge(annotation, a, b, True)


def opened(path, name, annotator=None):
    index = FolderIndex(path)
    (document,) = (each for each in index.documents() if each.name == name)
    return open_document(index, document, SessionOptions(annotator))


def work(path, name, annotator, *pairs):
    """Link pairs of mentions in one sitting, and return the journal's path."""
    session = opened(path, name, annotator)
    for pair in pairs:
        link(session, *pair)
    session.close()
    return session.journal.path


def chains_of(snapshot):
    return [entity.mentions for entity in snapshot.entities if len(entity.mentions) > 1]


def read(path, annotator=None):
    """Each document's name with its chains, as a command reads them."""
    found = documents(path, annotator=annotator)
    return [(snapshot.document.name, chains_of(snapshot)) for _, snapshot in found]
