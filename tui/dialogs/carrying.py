"""Carrying work over to a changed text, from a folder's list of documents."""

import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from corefmap.core.document.alignment import Difference
from corefmap.core.document.messages import counted
from corefmap.core.parallel import COMMAND
from corefmap.core.project.index.indexed_document import SourceChanged
from corefmap.tui.commands import NotReady
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.render.excerpt import in_context
from corefmap.tui.render.line import Line, paragraph
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.ui import PastedText, UiState


class CarryOutput(ListDialog):
    """Runs `corefmap carry`, in a process of its own since it parses, and lists what that says."""

    title = "Carry the work over"
    empty = "Carrying the work over to the changed texts…"

    def __init__(
        self,
        ui: UiState,
        entries: FolderEntries,
        path: Path,
        then: Callable[[], None] | None = None,
    ) -> None:
        """If all goes well, `then` is called in place of showing the list."""
        super().__init__(ui)
        self._entries, self._then = entries, then
        self._lines: list[str] = []
        self._running = True
        annotator = entries.folder.options.annotator
        arguments = ["carry", *[f"--as={annotator}"] * bool(annotator), "--", str(path)]
        ui.background.spawn(lambda: _run(arguments), self._take, self.close)

    def everything(self) -> Sequence[str]:
        return self._lines

    def draw(self, item: str, width: int) -> Line:
        return Line(item, "" if item.startswith(" ") else "strong")

    def takes(self, key: str | PastedText) -> bool:
        if self._running:
            raise NotReady
        return super().takes(key)

    def _take(self, done: "subprocess.CompletedProcess[str]") -> None:
        self._lines, self._running = done.stdout.splitlines(), False
        self._entries.refresh()
        self.reload()
        if done.stderr.strip():
            self.ui.say(done.stderr.splitlines()[-1], "error" if done.returncode else "warning")
        if not self._lines or (self._then and not done.returncode):
            self.close()
        if self._then and not done.returncode:
            self._then()


class CarryPreview(ListDialog):
    """The places where a text has changed under somebody's work. Enter carries the work over."""

    title = "The text has changed"
    own_contexts = ("carrying",)
    empty = "The words are the same. Their spacing has changed, or the file's own annotation."

    def __init__(
        self, ui: UiState, entries: FolderEntries, changed: SourceChanged, then: Callable[[], None]
    ) -> None:
        from corefmap.core.project.carry.carrying import text_change

        super().__init__(ui)
        self._entries, self._source, self._then = entries, changed.document.source, then
        self._alignment = text_change(changed.document, changed.version).alignment

    def everything(self) -> Sequence[Difference]:
        return self._alignment.differences

    def detail(self) -> str:
        return f"{self._source.name}, {counted(len(self.items), 'place')}"

    def header(self, width: int) -> list[Line]:
        key = self.ui.keymap.label("carrying.confirm")
        said = f"{key} carries the work over, still settled. The old journal is kept."
        return [*paragraph(said, width, "dim"), Line()]

    def draw(self, item: Difference, width: int) -> Line:
        old = " ".join(self._alignment.other.text[slice(*item.other)].split())
        line = (
            Line(old or "(nothing)", "warning" if old else "dim").fit(width // 4).add(" → ", "dim")
        )
        text, (start, end) = self._alignment.base.text, item.base
        span = start, start + len(text[start:end].rstrip())
        return line.extend(in_context(text, span, "good", width - len(line)))

    def activate(self) -> None:
        self.close()
        CarryOutput(self.ui, self._entries, self._source, self._then).open()


def _run(arguments: list[str]) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [*COMMAND, *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
