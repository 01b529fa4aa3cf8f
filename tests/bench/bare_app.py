"""Three Textual panes with a cursor and nothing else: the floor for the app's timings."""

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip


class Pane(ScrollView):
    cursor = 0

    def on_mount(self):
        self.virtual_size = Size(40, 1000)

    def render_line(self, y):
        return Strip([Segment(f"mentions {y}", Style(reverse=y == self.cursor))])


class Bare(App):
    CSS = "Pane { height: 1fr; border: round gray; }"

    def compose(self):
        yield from (Pane() for _ in range(3))

    def on_key(self):
        for pane in self.query(Pane):
            old, pane.cursor = pane.cursor, (pane.cursor + 1) % 10
            pane.refresh(*(Region(0, y, 40, 1) for y in (old, pane.cursor)))


if __name__ == "__main__":
    Bare().run(mouse=False)
