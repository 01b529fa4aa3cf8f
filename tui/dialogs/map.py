"""Choosing among a map's regions, the planes that shade it, and what to train it on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import get_args

from corefmap.core.errors import CorefmapError
from corefmap.core.som.link_vectors import CONFIDENCE, NAMES, TYPE
from corefmap.core.som.node_stats import LIKELIHOOD_PLANE, Plane, PlaneTerm
from corefmap.core.som.regions import Region
from corefmap.core.som.som import ROWS
from corefmap.core.som.trained_map import MappedKinds
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.panes.map import LABELLED_WIDTH, MapPane
from corefmap.tui.render.box import beside
from corefmap.tui.render.line import Line

_RIDGES = "none: the U-matrix"
_LIST, _TABLE = 38, 78  # columns of the lists of planes and of regions; the map has the rest
_OTHER_START = "another random start"


def _with_map(
    own: Callable[[int, int], list[Line]], map: MapPane, side: int, width: int, height: int
) -> list[Line]:
    """A list of `side` columns beside the map or, where the map needs the width, above it."""
    if width - side >= LABELLED_WIDTH:
        return beside(own(side, height), map.paint(width - side, height))
    lower = max(ROWS + 3, height // 2)
    if height - lower < 5:
        return own(width, height)
    return [*own(width, height - lower), *map.paint(width, lower)]


class RegionDialog(ListDialog):
    """The regions with their counts. Choosing one selects its nodes."""

    title = "Regions"
    tall = True

    def __init__(self, map: MapPane) -> None:
        super().__init__(map.ui)
        self._map, self._before, self._node_stats = map, map.selected, map.require()
        node_stats = self._node_stats
        self._columns = {"links": node_stats.sizes}
        if node_stats.key_counts is None:
            opens, same, different = node_stats.state_counts.T
            self._columns |= {
                "open": opens,
                "same": same,
                "different": different,
                "odd": node_stats.odd,
            }
        else:
            self._columns |= dict(zip(("missed", "wrong"), node_stats.key_counts.T, strict=True))

    def everything(self) -> Sequence[Region]:
        node_stats = self._node_stats
        counts = node_stats.odd if self._map.plane == node_stats.odd_plane else node_stats.sizes
        return sorted(node_stats.regions, key=lambda region: -counts[list(region.nodes)].sum())

    def header(self, width: int) -> list[Line]:
        errors = ["errors"] * (self._node_stats.key_counts is not None)
        return [Line().between(_figures([*self._columns, *errors], "dim"), width)]

    def draw(self, item: Region, width: int) -> Line:
        nodes, node_stats = list(item.nodes), self._node_stats
        figures = [f"{column[nodes].sum():,}" for column in self._columns.values()]
        if node_stats.key_counts is not None:
            figures.append(f"{node_stats.odd[nodes].sum() / node_stats.sizes[nodes].sum():.0%}")
        return Line(item.name).between(_figures(figures, ""), width)

    def preview(self, item: Region) -> None:
        self._map.selected = item.nodes
        self._map.visit(
            next(n for n in self._node_stats.by_height(self._map.plane) if n in item.nodes)
        )

    def cancel(self) -> None:
        self._map.selected = self._before

    def paint(self, width: int, height: int) -> list[Line]:
        return _with_map(super().paint, self._map, _TABLE, width, height)


def _figures(figures: list[str], style: str) -> Line:
    return Line("".join(f"{each:>{10 if n == 3 else 8}}" for n, each in enumerate(figures)), style)


class PlaneDialog(ListDialog):
    """Chooses the planes. The map shows the ticked ones together with the highlighted one."""

    title = "Planes"
    own_contexts = ("planes",)
    tall = True

    def __init__(self, map: MapPane) -> None:
        super().__init__(map.ui)
        self._map, self._before = map, map.plane
        self._ticked = (
            dict(map.plane) if len(map.plane) > 1 or not all(dict(map.plane).values()) else {}
        )
        chosen = map.plane and map.plane != LIKELIHOOD_PLANE
        self.index = self.everything().index(map.plane[0].name if chosen else "head match")

    def everything(self) -> Sequence[str]:
        node_stats = self._map.node_stats()
        assert node_stats
        own = [*[CONFIDENCE] * self._map.suggests, node_stats.odd_plane[0].name]
        features = (name for name in NAMES if name not in (CONFIDENCE, TYPE))
        return [_RIDGES, *own, *self._map.extra_planes(), *features]

    def toggle(self) -> None:
        """From unticked to high, to low, and back."""
        if self.item in (None, _RIDGES):
            self._ticked.clear()
        elif self._ticked.get(self.item) is False:
            del self._ticked[self.item]
        else:
            self._ticked[self.item] = self.item not in self._ticked
        self.move(0)

    def searched(self, item: str) -> str:
        return item

    def draw(self, item: str, width: int) -> Line:
        tick = {True: "high", False: "low", None: ""}[self._ticked.get(item)]
        return Line(item, "dim" * (item == _RIDGES)).between(Line(tick, "key"), width)

    def preview(self, item: str) -> None:
        self._map.plane = self._plane(item)

    def cancel(self) -> None:
        self._map.plane = self._before

    def paint(self, width: int, height: int) -> list[Line]:
        return _with_map(super().paint, self._map, _LIST, width, height)

    def _plane(self, item: str) -> Plane:
        terms = {} if item == _RIDGES else self._ticked | {item: self._ticked.get(item, True)}
        return tuple(PlaneTerm(*term) for term in terms.items())


class RetrainDialog(ListDialog):
    """Chooses the links and the features that the map is trained on."""

    title = "Retrain the map"
    own_contexts = ("retraining",)
    tall = True

    def __init__(self, map: MapPane) -> None:
        super().__init__(map.ui)
        self._map, self._settings = map, replace(map.settings)
        self.index = self.everything().index(map.settings.kind)

    def everything(self) -> Sequence[str]:
        return [*get_args(MappedKinds), *NAMES, _OTHER_START]

    def detail(self) -> str:
        settings = self._settings
        return f"{settings.kind} links · {len(settings.features)} of {len(NAMES)} features"

    def toggle(self) -> None:
        settings, item = self._settings, self.item
        if item == _OTHER_START:
            self._settings = replace(settings, seed=settings.seed + 1)
        elif item in NAMES:
            self._keep(set(settings.features) ^ {item})
            self.move(1)
        elif item:
            self._settings = replace(settings, kind=item)

    def toggle_all(self) -> None:
        self._keep(set() if self._settings.features == NAMES else set(NAMES))

    def draw(self, item: str, width: int) -> Line:
        settings = self._settings
        if item == _OTHER_START:
            return Line("    ").add(item).add(f" (seed {settings.seed})", "dim")
        if item in NAMES:
            on = item in settings.features
            return Line("[✓] " if on else "[ ] ", "key").add(item, "" if on else "dim")
        on = item == settings.kind
        return Line("(●) " if on else "( ) ", "key").add(f"{item} links", "strong" if on else "")

    def submit(self) -> None:
        if not self.typing and not self._settings.features:
            raise CorefmapError("a map needs a feature", "tick at least one")
        super().submit()

    def choose(self, item: str) -> None:
        """Enter on a kind of link takes that kind."""
        if item in get_args(MappedKinds):
            self.toggle()
        self._map.retrain(self._settings)

    def _keep(self, features: set[str]) -> None:
        self._settings = replace(self._settings, features=tuple(n for n in NAMES if n in features))
