"""A session with the model's proposals, worked on without a screen."""

from functools import cache

from corefmap.core.annotation import Annotation, linking
from corefmap.core.document import Document
from corefmap.core.model.analysis import Analyser
from corefmap.core.model.catalogue import SMALL_FOLDER
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import Session, SessionOptions
from corefmap.core.session.learning import Learning
from corefmap.core.session.reading_steps import ReadingSteps


@cache
def analysed(text, types=()):
    return Analyser("en", SMALL_FOLDER, types=types).analyse(Document("story", text))


class Work:
    """Each step is followed by what the app does between two keys."""

    def __init__(self, text, earlier=None, resolver=None, **options):
        settings = resolver or ResolverSettings()
        document, proposals = analysed(text, settings.mention_types)
        self.session = Session(document, Annotation(), SessionOptions(resolver=settings, **options))
        self.session.annotation.propose(each.spans[0] for each in proposals)
        self.learning = Learning(self.session, earlier and earlier.learning)
        self.steps = ReadingSteps(self.session)
        self.steps.cursor.go_on(-1)
        self.pause()

    def pause(self):
        self.steps.cursor.sync()
        self.session.current_suggestions()
        self.learning.update(self.steps.reading.shown_end(self.steps.row))

    @property
    def current(self):
        return self.session.wording(self.steps.row)

    @property
    def mentions(self):
        return [self.session.wording(row) for row in range(len(self.session))]

    @property
    def unfinished(self):
        return self.steps.reading.next_unsettled() is not None

    def do(self, step, *arguments):
        step(*arguments)
        self.pause()

    def set_note(self, row, name, value):
        with self.session.act("note", row) as annotation:
            linking.set_note(annotation, self.session.id(row), name, value)
        self.pause()

    def read(self, deleting=()):
        """To the end, taking each first choice. Returns how many mentions had to be deleted."""
        deleted = 0
        while self.unfinished:
            deleted += (wrong := self.current in deleting)
            self.do(self.steps.delete) if wrong else self.do(self.steps.take, 0)
        return deleted
