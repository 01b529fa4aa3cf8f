"""Small projects whose documents need no model."""

from contextlib import contextmanager

from corefmap.core.cast.document_cast import DocumentCast
from corefmap.core.cast.offers import CastOffers
from corefmap.core.project.files import documents
from corefmap.core.project.opening import open_session
from corefmap.core.session import SessionOptions
from corefmap.core.session.choices import Choice
from corefmap.core.session.letters import EntityLetters
from corefmap.core.session.reading_pass import ReadingPass
from tests.tui import texts


def project(folder, settings="", **chapters):
    (folder / "corefmap.toml").write_text(settings)
    return [texts.write(folder, text, name) for name, text in chapters.items()]


class Annotator:
    """Picks entities in one open document."""

    def __init__(self, session):
        self.session, self.reading = session, ReadingPass(session)
        self.cast, self.letters = DocumentCast.of(session), EntityLetters(session)
        self.offers = CastOffers.joining(session, self.reading, self.letters)

    def picks(self, *answers):
        """For each mention in turn: "new", the row of its entity, or a member's name."""
        for row, answer in enumerate(answers):
            if answer == "new" or isinstance(answer, int):
                self.reading.take(row, Choice(None if answer == "new" else answer))
            else:
                offer = self.offers.offer(self.offers.matching(answer)[0])
                self.reading.take(row, Choice(None, offer=offer))


@contextmanager
def annotating(path, annotator=None, **options):
    session = open_session(path, SessionOptions(annotator, **options))
    try:
        yield Annotator(session)
    finally:
        session.close()


def annotate(path, *answers, annotator=None):
    with annotating(path, annotator) as person:
        person.picks(*answers)


def shared(folder, annotator=None):
    """As a command reads the folder: each member's name, with the words of all its mentions."""
    found = {}
    for _, snapshot in documents(folder, annotator=annotator):
        words = {each.id: snapshot.document.wording(each) for each in snapshot.mentions}
        for entity in (each for each in snapshot.entities if each.cast):
            found.setdefault(entity.cast, (entity.name, []))[1].extend(
                map(words.get, entity.mentions)
            )
    return sorted(found.values())
