"""Drive the app as a person does: press keys, then look at the screen and the annotation."""

import asyncio
import re
from contextlib import asynccontextmanager

from corefmap.core.session import SessionOptions
from corefmap.tui.app import CorefmapApp
from corefmap.tui.cli.commands.open import screen_of
from corefmap.tui.config import Config


class StrictApp(CorefmapApp):
    def fault(self, error):
        raise error


class Person:
    patience = 120  # seconds that background work may take

    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def screen(self):
        return self.app.shown

    @property
    def session(self):
        return self.screen.session

    async def press(self, keys=""):
        """Keys are parted by spaces: "n enter 2". Returns once all background work is done."""
        self.app.press(*keys.split())
        await self.rest()

    async def type(self, text):
        await self.press(" ".join("space" if key == " " else key for key in text))

    async def rest(self):
        async with asyncio.timeout(self.patience):
            while True:
                drawn = asyncio.Event()
                self.app.call_later(self.app.call_later, drawn.set)
                while not drawn.is_set() and self.app.is_running and self.app.return_code is None:
                    await asyncio.sleep(0)
                if self.app.return_code is not None or not self.app.busy:
                    return
                await asyncio.sleep(0.005)

    @property
    def frame(self):
        return self.app.frame_widget.frame

    @property
    def lines(self):
        return [str(line) for line in self.frame]

    @property
    def display(self):
        return "\n".join(self.lines)

    def styled(self, role):
        """Each run of cells that is drawn in a role of the theme."""
        masked = (
            "".join(
                cell if role in style.split() else "\0"
                for cell, style in zip(line.cells, line.styles, strict=True)
            )
            for line in self.frame
        )
        return [run for line in masked for run in re.findall("[^\0]+", line)]

    @property
    def current(self):
        return self.session.wording(self.screen.state.cursor.row)

    @property
    def link(self):
        return tuple(map(self.session.wording, self.screen.state.cursor.link))

    @property
    def chains(self):
        """The words of each chain of two or more mentions."""
        return [chain for chain in chains_of(self.session.snapshot()) if len(chain) > 1]

    @property
    def mentions(self):
        return [self.session.wording(row) for row in range(len(self.session))]


def chains_of(snapshot):
    wording = {m.id: snapshot.document.wording(m) for m in snapshot.mentions}
    return [[wording[id] for id in entity.mentions] for entity in snapshot.entities]


@asynccontextmanager
async def showing(view, size=(100, 36), config=None, app_class=StrictApp, keys=""):
    app = app_class(view, config or Config(theme="dark", ascii=False))
    async with app.run_test(size=size) as pilot:
        person = Person(app, pilot)
        try:
            await person.press(keys)
            yield person
        finally:
            app.leave()


def opened(path, size=(100, 36), config=None, keys="", **options):
    return showing(screen_of(path, SessionOptions(**options)), size, config, keys=keys)
