"""Moving in a map, selecting its nodes and sweeping them. A folder's map takes the same keys."""

from collections.abc import Callable

from corefmap.core.errors import CorefmapError
from corefmap.core.som.som import COLUMNS, NODES, ROWS
from corefmap.tui.actions import LIST
from corefmap.tui.actions.matrix import different, retract, same
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.document_links import NodeLinkList
from corefmap.tui.dialogs.map import PlaneDialog, RetrainDialog
from corefmap.tui.dialogs.sweep import SweepPreview
from corefmap.tui.panes.map import MapPane
from corefmap.tui.panes.map_nodes import LABELS
from corefmap.tui.state.document import DocumentState

context("links", "Links of the map", LIST)
context("sweep", "Preview of a sweep", LIST)
context("planes", "Planes", LIST)
context("retraining", "Retraining the map", LIST)


@command("map.select", "space", "select the node, or unselect it", hint="select")
def select(map: MapPane) -> None:
    map.require()
    map.selected ^= {map.node}


@command("map.links", "enter", "list the links of the selection, or of the node", hint="links")
def list_node_links(map: MapPane, list_links: Callable[[], None]) -> None:
    map.require()
    list_links()


@command("map.same", "y", "label the selection same, after a preview", hint="same")
def sweep_same(map: MapPane, preview_sweep: Callable[[bool], None]) -> None:
    map.require()
    preview_sweep(True)


@command("map.different", "n", "label the selection different, after a preview", hint="different")
def sweep_different(map: MapPane, preview_sweep: Callable[[bool], None]) -> None:
    map.require()
    preview_sweep(False)


@command("map.plane", "p", "shade by a component plane, or by several together", hint="plane")
def choose_plane(map: MapPane) -> None:
    map.require()
    PlaneDialog(map).open()


@command("map.select_high", "a", "select all nodes that are high in the plane", hint="all high")
def select_high(map: MapPane) -> None:
    node_stats = map.require()
    if not map.plane:
        key = map.ui.keymap.label("map.plane")
        raise CorefmapError("no plane is shown", f"choose one with {key}")
    if not (high := node_stats.high(map.plane)):
        raise CorefmapError("no node is high in this plane", "choose another")
    map.selected |= high


@command("map.unselect", "x escape", "unselect all nodes")
def unselect(map: MapPane) -> None:
    map.selected = frozenset()


@command("map.labels", "v", "labels: same,different; open links; share of same", hint="labels")
def next_labels(map: MapPane) -> None:
    map.labels = LABELS[(LABELS.index(map.labels) + 1) % len(LABELS)]


@command("map.retrain", "r", "retrain on a kind of link, or on some features", hint="retrain")
def retrain(map: MapPane) -> None:
    map.require()
    RetrainDialog(map).open()


def _step(down: int, across: int) -> Callable[[MapPane], None]:
    def step(map: MapPane) -> None:
        row, column = divmod(map.node, COLUMNS)
        row, column = min(max(row + down, 0), ROWS - 1), min(max(column + across, 0), COLUMNS - 1)
        map.visit(row * COLUMNS + column)

    return step


command("map.right", "l right", "next node")(_step(0, 1))
command("map.left", "h left", "previous node")(_step(0, -1))
command("map.down", "j down", "node below")(_step(1, 0))
command("map.up", "k up", "node above")(_step(-1, 0))
command("map.start", "g home", "first node")(_step(-ROWS, -COLUMNS))
command("map.end", "G end", "last node")(_step(ROWS, COLUMNS))


@command("map.next_open", "o", "next node with open links, highest in the plane first")
def next_open(map: MapPane) -> None:
    node_stats = map.require()
    order = node_stats.by_height(map.plane)
    at = (
        order.index(map.node)
        if not map.plane or map.reached_in_plane == (map.plane, map.node)
        else -1
    )
    following = (order[(at + step) % NODES] for step in range(1, NODES + 1))
    if (node := next((node for node in following if node_stats.opens[node]), None)) is None:
        raise CorefmapError("no link on this map is open", "there is nothing left to sweep")
    map.visit(node)
    map.reached_in_plane = map.plane, node


@command("sweep.leave_out", "space", "leave the link out, or take it in again", hint="leave out")
@command("planes.tick", "space", "tick the plane as high, then as low, then not", hint="combine")
@command("retraining.tick", "space", "take the kind of link, or tick the feature", hint="tick")
def toggle(dialog: SweepPreview | PlaneDialog | RetrainDialog) -> None:
    dialog.toggle()


@command("sweep.next_group", "tab", "to the links that follow, or say otherwise", hint="group")
def next_group(dialog: SweepPreview) -> None:
    dialog.next_group()


@command("retraining.all", "a", "tick all features, or none", hint="all")
def toggle_all(dialog: RetrainDialog) -> None:
    dialog.toggle_all()


def _on_listed_link(
    judge: Callable[[DocumentState], None], step: int
) -> Callable[[DocumentState, NodeLinkList], None]:
    def run(state: DocumentState, dialog: NodeLinkList) -> None:
        if dialog.item is not None:
            judge(state)  # the cursor is on the highlighted link
            dialog.move(step)

    return run


command("links.same", "y", "this link is the same", hint="same")(_on_listed_link(same, 1))
command("links.different", "n", "this link is different", hint="different")(
    _on_listed_link(different, 1)
)
command("links.retract", "x", "retract this link's judgement")(_on_listed_link(retract, 0))
