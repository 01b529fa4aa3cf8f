"""Moving in a map, selecting its nodes and sweeping them. A folder's map takes the same keys."""

from collections.abc import Callable
from typing import Protocol

from corefmap.core.errors import CorefmapError
from corefmap.core.som.som import COLUMNS, NODES, ROWS
from corefmap.tui.actions import LIST
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.links import NodeLinkList
from corefmap.tui.dialogs.map import PlaneDialog, RetrainDialog
from corefmap.tui.dialogs.sweep import SweepPreview
from corefmap.tui.panes.map import MapPane
from corefmap.tui.panes.map_nodes import LABELS
from corefmap.tui.screens.base import BaseScreen
from corefmap.tui.screens.document import DocumentScreen

context("links", "Links of the map", LIST)
context("sweep", "Preview of a sweep", LIST)
context("planes", "Planes", LIST)
context("retraining", "Retraining the map", LIST)


class Mapped(Protocol):
    @property
    def map(self) -> MapPane: ...


def _ready(view: Mapped) -> MapPane:
    view.map.require()
    return view.map


@command("map.select", "space", "select the node, or unselect it", hint="select")
def select(view: Mapped) -> None:
    map = _ready(view)
    map.selected ^= {map.node}


@command("map.links", "enter", "list the links of the selection, or of the node", hint="links")
def list_links(view: Mapped) -> None:
    _ready(view).list_links()


@command("map.same", "y", "label the selection same, after a preview", hint="same")
def sweep_same(view: Mapped) -> None:
    _ready(view).sweep(True)


@command("map.different", "n", "label the selection different, after a preview", hint="different")
def sweep_different(view: Mapped) -> None:
    _ready(view).sweep(False)


@command("map.plane", "p", "shade by a component plane, or by several together", hint="plane")
def choose_plane(view: Mapped) -> None:
    view.map.view.open(PlaneDialog(_ready(view)))


@command("map.select_high", "a", "select all nodes that are high in the plane", hint="all high")
def select_high(view: Mapped) -> None:
    node_stats, map = view.map.require(), view.map
    if not map.plane:
        key = map.view.app.keymap.label("map.plane")
        raise CorefmapError("no plane is shown", f"choose one with {key}")
    if not (high := node_stats.high(map.plane)):
        raise CorefmapError("no node is high in this plane", "choose another")
    map.selected |= high


@command("map.unselect", "x escape", "unselect all nodes")
def unselect(view: Mapped) -> None:
    view.map.selected = frozenset()


@command("map.labels", "v", "labels: same,different; open links; share of same", hint="labels")
def next_labels(view: Mapped) -> None:
    view.map.labels = LABELS[(LABELS.index(view.map.labels) + 1) % len(LABELS)]


@command("map.retrain", "r", "retrain on a kind of link, or on some features", hint="retrain")
def retrain(view: Mapped) -> None:
    view.map.view.open(RetrainDialog(_ready(view)))


def _step(down: int, across: int) -> Callable[[Mapped], None]:
    def step(view: Mapped) -> None:
        row, column = divmod(view.map.node, COLUMNS)
        row, column = min(max(row + down, 0), ROWS - 1), min(max(column + across, 0), COLUMNS - 1)
        view.map.visit(row * COLUMNS + column)

    return step


command("map.right", "l right", "next node")(_step(0, 1))
command("map.left", "h left", "previous node")(_step(0, -1))
command("map.down", "j down", "node below")(_step(1, 0))
command("map.up", "k up", "node above")(_step(-1, 0))
command("map.start", "g home", "first node")(_step(-ROWS, -COLUMNS))
command("map.end", "G end", "last node")(_step(ROWS, COLUMNS))


@command("map.next_open", "o", "next node with open links, highest in the plane first")
def next_open(view: Mapped) -> None:
    node_stats, map = view.map.require(), view.map
    order = node_stats.by_height(map.plane)
    at = order.index(map.node) if not map.plane or map.descent == (map.plane, map.node) else -1
    following = (order[(at + step) % NODES] for step in range(1, NODES + 1))
    if (node := next((node for node in following if node_stats.opens[node]), None)) is None:
        raise CorefmapError("no link on this map is open", "there is nothing left to sweep")
    map.visit(node)
    map.descent = map.plane, node


@command("sweep.leave_out", "space", "leave the link out, or take it in again", hint="leave out")
@command("planes.tick", "space", "tick the plane as high, then as low, then not", hint="combine")
@command("retraining.tick", "space", "take the kind of link, or tick the feature", hint="tick")
def toggle(view: BaseScreen) -> None:
    dialog = view.dialogs[-1]
    assert isinstance(dialog, SweepPreview | PlaneDialog | RetrainDialog)
    dialog.toggle()


@command("sweep.next_group", "tab", "to the links that follow, or say otherwise", hint="group")
def next_group(view: BaseScreen) -> None:
    dialog = view.dialogs[-1]
    assert isinstance(dialog, SweepPreview)
    dialog.next_group()


@command("retraining.all", "a", "tick all features, or none", hint="all")
def toggle_all(view: BaseScreen) -> None:
    dialog = view.dialogs[-1]
    assert isinstance(dialog, RetrainDialog)
    dialog.toggle_all()


def _as_in_matrix(id: str, step: int) -> Callable[[DocumentScreen], None]:
    def judge(screen: DocumentScreen) -> None:
        dialog = screen.dialogs[-1]
        assert isinstance(dialog, NodeLinkList)
        if dialog.item is not None:
            screen.run(screen.app.keymap.commands[id])  # the cursor is on the highlighted link
            dialog.move(step)

    return judge


command("links.same", "y", "this link is the same", hint="same")(_as_in_matrix("matrix.same", 1))
command("links.different", "n", "this link is different", hint="different")(
    _as_in_matrix("matrix.different", 1)
)
command("links.retract", "x", "retract this link's judgement")(_as_in_matrix("matrix.retract", 0))
