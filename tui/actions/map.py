"""Moving in a map, selecting its nodes and sweeping them. A folder's map takes the same keys."""

from collections.abc import Callable
from dataclasses import replace

from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.som.node_stats import LIKELIHOOD_PLANE, Counts, NodeStats
from corefmap.core.som.som import COLUMNS, ROWS
from corefmap.tui.actions import LIST
from corefmap.tui.actions.matrix import detach_later, different, move, move_earlier, retract, same
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.document_links import NodeLinkList
from corefmap.tui.dialogs.map import PlaneDialog, RegionDialog, RetrainDialog
from corefmap.tui.dialogs.sweep import SweepPreview
from corefmap.tui.panes.map import MapPane
from corefmap.tui.panes.map_nodes import LABELS
from corefmap.tui.panes.matrix import MatrixPane
from corefmap.tui.state.document import DocumentState

context("links", "Links of the map", LIST)
context("sweep", "Preview of a sweep", LIST)
context("planes", "Planes", LIST)
context("retraining", "Retraining the map", LIST)


@command("map.next_sweep", "]", "select the sure nodes of the next band", hint="next sweep")
def next_sweep(map: MapPane) -> None:
    _offer_sweep(map, 1)


@command("map.previous_sweep", "[", "select the sure nodes of the band before")
def previous_sweep(map: MapPane) -> None:
    _offer_sweep(map, -1)


def _offer_sweep(map: MapPane, step: int) -> None:
    """The bands with nothing to do are passed over."""
    node_stats, keymap = map.require_sure(), map.ui.keymap
    regions = node_stats.sweepable()[::step]
    at = regions.index(map.offered) + 1 if map.offered in regions else 0
    region = next(filter(map.has_work, regions[at:] + regions[:at]), None)
    if region is None:
        remedy = f"select nodes yourself with {keymap.label('map.select')}"
        raise CorefmapError("no sure link is left to sweep", remedy)
    map.offered, map.selected, map.plane = region, region.sure, LIKELIHOOD_PLANE
    map.visit(max(region.sure, key=node_stats.sizes.item))
    map.ui.say(f"the sure links of “{region.name}”; {keymap.label('map.same')} shows their groups")


@command("map.select", "space", "select the node, or unselect it")
def select(map: MapPane) -> None:
    map.require()
    map.selected ^= {map.node}


@command("map.links", "enter", "list the links of the selection, or of the node", hint="links")
def list_node_links(map: MapPane, list_links: Callable[[], None]) -> None:
    map.require()
    list_links()


@command("map.same", "y", "sweep the selection as same, after a preview", hint="same")
def sweep_same(map: MapPane, preview_sweep: Callable[[bool], None]) -> None:
    map.require()
    preview_sweep(True)


@command("map.different", "n", "sweep the selection as different, after a preview")
def sweep_different(map: MapPane, preview_sweep: Callable[[bool], None]) -> None:
    map.require()
    preview_sweep(False)


@command("map.next_odd", "d", "next node with odd links, the oddest first", hint="odd")
def next_odd(map: MapPane) -> None:
    node_stats = map.require()
    if not node_stats.odd.any():
        raise CorefmapError("no link on this map is odd", "look again once more is annotated")
    map.plane = node_stats.odd_plane
    _go_down_the_plane(map, node_stats, node_stats.odd)
    label, odd = map.ui.keymap.label, counted(int(node_stats.odd[map.node]), "odd link")
    map.ui.say(f"{label('map.links')} lists this node's {odd}; {label('map.next_odd')} goes on")


@command("map.regions", "i", "list the regions with their counts, to select one", hint="regions")
def list_regions(map: MapPane) -> None:
    if map.require().regions:
        RegionDialog(map).open()


@command("map.plane", "p", "shade by a component plane, or by several together", hint="plane")
def choose_plane(map: MapPane) -> None:
    map.require()
    PlaneDialog(map).open()


@command("map.select_high", "a", "select all nodes that are high in the plane")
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


@command(
    "map.labels", "v", "labels: names; same and different; open links; share of same", hint="counts"
)
def next_labels(map: MapPane) -> None:
    map.labels = LABELS[(LABELS.index(map.labels) + 1) % len(LABELS)]


@command("map.all_links", "e", "map every link, or again only the likely ones", hint="all links")
def switch_links(map: MapPane) -> None:
    if map.require().key_counts is None and not map.suggests:
        raise CorefmapError("with no suggestions, no link is likely", "work without --blind")
    map.retrain(replace(map.settings, likely_only=not map.settings.likely_only))


@command("map.show_link", "b", "show the node's next link in the text and the matrix")
def show_link(map: MapPane) -> None:
    map.show_link(advance=True)


@command("map.retrain", "r", "retrain on a kind of link, or on some features")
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
    if not node_stats.opens.any():
        raise CorefmapError("no link on this map is open", "there is nothing left to sweep")
    _go_down_the_plane(map, node_stats, node_stats.opens)


def _go_down_the_plane(map: MapPane, node_stats: NodeStats, counts: Counts) -> None:
    """To the next node that has a count, beginning with the highest."""
    order = node_stats.by_height(map.plane)
    goes_on = not map.plane or map.reached_in_plane == (map.plane, map.node)
    at = order.index(map.node) + 1 if goes_on else 0
    map.visit(next(node for node in order[at:] + order[:at] if counts[node]))
    map.show_link()
    map.reached_in_plane = map.plane, map.node


@command(
    "sweep.leave_out",
    "space",
    "leave the group or mention out, or take it in again",
    hint="leave out",
)
@command("planes.tick", "space", "tick the plane as high, then as low, then not", hint="combine")
@command("retraining.tick", "space", "take the kind of link, or tick the feature", hint="tick")
def toggle(dialog: SweepPreview | PlaneDialog | RetrainDialog) -> None:
    dialog.toggle()


@command("sweep.open", "l right tab", "list the group's mentions", hint="mentions")
def open_group(dialog: SweepPreview) -> None:
    dialog.open_group()


@command("sweep.close", "h left", "hide the group's mentions again")
def close_group(dialog: SweepPreview) -> None:
    dialog.close_group()


@command("sweep.seen", "y", "sweep the groups seen so far, and no others", hint="seen only")
def sweep_seen(dialog: SweepPreview) -> None:
    dialog.finish()


@command("retraining.all", "a", "tick all features, or none", hint="all")
def toggle_all(dialog: RetrainDialog) -> None:
    dialog.toggle_all()


def _on_listed_link(judge: Callable[..., None], step: int) -> Callable[..., None]:
    def run(state: DocumentState, matrix: MatrixPane, dialog: NodeLinkList) -> None:
        if dialog.item is not None:  # the cursor is on the highlighted link
            judge(state, *[matrix] * (judge in (move, move_earlier)))
            dialog.move(step)

    return run


command("links.same", "y", "this link is the same", hint="same")(_on_listed_link(same, 1))
command("links.different", "n", "this link is different", hint="different")(
    _on_listed_link(different, 1)
)
command("links.move", ">", "move the later mention to the earlier one's entity", hint="move")(
    _on_listed_link(move, 1)
)
command("links.move_earlier", "<", "move the earlier mention to the later one's entity")(
    _on_listed_link(move_earlier, 1)
)
command("links.detach", "}", "detach the later mention from its chain")(
    _on_listed_link(detach_later, 1)
)
command("links.retract", "x", "retract this link's judgement")(_on_listed_link(retract, 0))
