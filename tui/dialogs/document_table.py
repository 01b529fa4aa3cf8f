"""The table of a folder's documents."""

from collections.abc import Callable, Sequence
from typing import Any

from corefmap.core.document.messages import counted
from corefmap.core.project.folder.folder import FolderEntry
from corefmap.core.project.index.index import first_few
from corefmap.core.project.index.indexed_document import SourceChanged
from corefmap.core.project.index.progress import Progress
from corefmap.tui.dialogs.carrying import CarryPreview
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.panes.progress import annotators_of, duration, percent
from corefmap.tui.render.line import Line, StyleName, joined, width_of
from corefmap.tui.state.assignment import AssignmentState
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.folder_ranks import FolderRanks
from corefmap.tui.state.ui import UiState

WHAT_NEXT = "what next"
ORDERS = ("name", "progress", "conflicts", "time", "mentions", "annotators", "last edit")
_BAR = 8


def _time(entry: FolderEntry) -> int:
    return sum(work.progress.seconds for work in entry.journals.values())


def _edited(entry: FolderEntry) -> str:
    return max((work.progress.edited for work in entry.journals.values()), default="")


def _conflicts(entry: FolderEntry) -> int:
    return sum(work.progress.conflicts for work in entry.journals.values() or [entry.source])


class DocumentTable(ListDialog):
    """A folder's documents with their progress. It is never closed, only hidden by the map."""

    title = "Documents"
    own_contexts = ("documents", "folder")

    def __init__(
        self,
        ui: UiState,
        entries: FolderEntries,
        ranks: FolderRanks,
        open_entry: Callable[[FolderEntry], None],
    ) -> None:
        super().__init__(ui)
        self._entries, self._folder, self._ranks = entries, entries.folder, ranks
        self._open_entry = open_entry
        self._assignment = AssignmentState(entries, ui)
        self.order, self.reverse = ORDERS[0], False
        self.highlight_moved = False  # if not, it stays on top while rows are sorted
        self._name_width = 0
        self._own_count: int | None = None  # of the documents that are assigned to the person
        self._rows: dict[tuple[object, int], Line] = {}

    def sort(self, order: str, reverse: bool = False) -> None:
        self.order, self.reverse, self.index, self.highlight_moved = order, reverse, 0, False
        self.reload()

    def sort_by_next(self) -> None:
        now = ORDERS.index(self.order) if self.order in ORDERS else -1
        self.sort(ORDERS[(now + 1) % len(ORDERS)])

    def everything(self) -> Sequence[FolderEntry]:
        own, scores = self._folder.own, self._ranks.scores
        keys: dict[str, Callable[[FolderEntry], Any]] = {
            "name": lambda entry: 0,
            "progress": lambda entry: self.shown(entry).share,
            "conflicts": _conflicts,
            "time": _time,
            "mentions": lambda entry: self.shown(entry).mentions,
            "annotators": lambda entry: (len(annotators_of(entry)), list(annotators_of(entry))),
            "last edit": _edited,
            WHAT_NEXT: lambda e: -1 if own(e).progress.finished else scores.get(e.key, -0.5),
        }
        most_first = self.order not in ("name", "progress")
        entries = sorted(self._entries.all, key=keys[self.order], reverse=most_first)
        entries = entries[::-1] if self.reverse else entries
        return sorted(entries, key=self._assignment.is_for_others)

    def version(self) -> object:
        return self._entries.all, self._ranks.scores, self._assignment.documents

    def sync(self) -> None:
        self._assignment.sync()
        super().sync()

    def reload(self) -> None:
        highlighted = self.item if self.highlight_moved and self.index < len(self.items) else None
        self.items, self._version, self._rows = self.find(), self.version(), {}
        self._own_count = self._assignment.own_count()
        titles = map(self._folder.title, self._entries.all)
        self._name_width = max(map(width_of, titles), default=0)
        if highlighted:
            self.highlight(highlighted)
        self.move(0)

    def highlight(self, entry: FolderEntry) -> None:
        """Put the highlight on a document, if it is listed."""
        places = (index for index, each in enumerate(self.items) if each.key == entry.key)
        self.index = next(places, self.index)

    def move(self, step: int) -> None:
        self.highlight_moved |= bool(step)
        super().move(step)

    def retype(self, query: str) -> None:
        self.highlight_moved = False
        super().retype(query)

    def searched(self, item: FolderEntry) -> str:
        own = self._folder.own(item)
        marks = {
            "broken": own.error,
            "conflict": _conflicts(item),
            "finished": own.progress.finished,
        }
        found = [word for word, applies in marks.items() if applies]
        return " ".join([self._folder.title(item), *self._people(item), *found])

    def detail(self) -> str:
        order = f"by {self.order}{', reversed' * self.reverse}"
        if self._own_count is None:
            return order
        return f"your {self._own_count:,} first, {order}"

    def activate(self) -> None:
        if entry := self.item:
            try:
                self._open_entry(entry)
            except SourceChanged as changed:
                if self._folder.options.read_only:
                    raise
                CarryPreview(
                    self.ui, self._entries, changed, lambda: self._open_entry(entry)
                ).open()

    def dismiss(self) -> None:
        """Escape clears the filter. The table itself stays."""
        self.field.clear()
        self.typing, self.query, self.highlight_moved = False, "", True
        self.reload()

    def header(self, width: int) -> list[Line]:
        entries = self._entries
        self.empty = "No document has those words." if entries.all else "Looking for documents…"
        if entries.checked and not entries.all:
            self.empty = "No documents here. They are files such as .txt, .conllu and .conll."
        cells = {name: Line(name, "dim") for name, _ in self._columns(width - 2)}
        cells["name"] = Line("  document", "dim")
        if self.order in cells:
            cells[self.order].tint("key")
        lines = [Line("  ").extend(self._laid_out(cells, width - 2))]
        if names := entries.passed_over_names:
            left_out = f"  {counted(len(names), 'file')} not listed: {first_few(names)}"
            lines.insert(0, Line(left_out, "dim").clip(width))
        return lines

    def draw(self, item: FolderEntry, width: int) -> Line:
        if (item.key, width) not in self._rows:
            self._rows[item.key, width] = self._row(item, width)
        return self._rows[item.key, width]

    def shown(self, entry: FolderEntry) -> Progress:
        """The person's own progress or, if they have not begun, that of whoever is furthest."""
        own = self._folder.own(entry).progress
        others = (work.progress for work in annotators_of(entry).values())
        return own if own.edited else max(others, key=lambda each: each.share, default=own)

    def _row(self, entry: FolderEntry, width: int) -> Line:
        own, progress = self._folder.own(entry), self.shown(entry)
        mark = ("! ", "error") if own.error else ("✓ " if progress.finished else "  ", "good")
        is_own = entry.seen and not self._assignment.is_for_others(entry)
        name = Line(*mark).add(self._folder.title(entry), "" if is_own else "dim")
        if own.error:
            room = self._columns(width)[0][1]
            said: tuple[str, StyleName] = f"broken: {own.error}", "error"
            if SourceChanged.REMEDY in own.error:
                key = self.ui.keymap.label("documents.open")
                said = f"the text has changed: {key} carries the work over", "warning"
            return name.fit(room + 2).add(*said).fit(width)
        filled = round(progress.share * _BAR)
        bar = Line("━" * filled, "good").add("┄" * (_BAR - filled), "faint")
        score, conflicts = self._ranks.scores.get(entry.key), _conflicts(entry)
        cells = {
            "name": name,
            "progress": bar.add(f"{percent(progress):>5}"),
            "mentions": Line(f"{progress.mentions:,}"),
            "conflicts": Line(f" {conflicts:,} " * bool(conflicts), "conflict"),
            "time": Line(duration(_time(entry))),
            WHAT_NEXT: Line("" if score is None else f"{score:.3f}", "likely"),
            "last edit": Line(_edited(entry)[:16].replace("T", " "), "dim"),
            "annotators": joined([Line(*each) for each in self._people(entry).items()], ", "),
        }
        if not progress.mentions:
            cells["mentions"] = Line()
            cells["progress"] = Line("not begun" if entry.seen else "…", "dim")
        return self._laid_out(cells, width)

    def _people(self, entry: FolderEntry) -> dict[str, StyleName]:
        """Those who are only assigned to it are dim."""
        assigned: dict[str, StyleName] = dict.fromkeys(self._assignment.people(entry), "dim")
        return assigned | dict.fromkeys(annotators_of(entry), "")

    def _columns(self, width: int) -> list[tuple[str, int]]:
        """On a narrow screen the last of these go first, but never the one that is sorted by."""
        sizes = {"progress": _BAR + 5, "conflicts": 9, "time": 7, "annotators": 12}
        sizes |= {"mentions": 8, "last edit": 16}
        if self.order == WHAT_NEXT:
            sizes[WHAT_NEXT] = 9
        wanted = max(10, self._name_width + 2)
        for name in reversed(list(sizes)):
            if (
                name != self.order
                and sum(sizes.values()) + 2 * len(sizes) + min(wanted, 22) > width
            ):
                del sizes[name]
        spare = width - sum(sizes.values()) - 2 * len(sizes)
        if "annotators" in sizes:
            sizes["annotators"] += max(0, spare - wanted)
        shown = ("progress", "mentions", "conflicts", "time", WHAT_NEXT, "last edit", "annotators")
        return [("name", min(wanted, spare)), *((n, sizes[n]) for n in shown if n in sizes)]

    def _laid_out(self, cells: dict[str, Line], width: int) -> Line:
        line = Line()
        for name, size in self._columns(width):
            numeric = name in ("mentions", "conflicts", "time", WHAT_NEXT)
            line.extend(cells[name].tail(size) if numeric else cells[name].fit(size))
            line.add("  " * (len(line) < width))
        return line.fit(width)
