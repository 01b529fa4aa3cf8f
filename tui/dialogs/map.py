"""Choosing the planes that shade a map, and what to train it on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from corefmap.core.errors import CorefmapError
from corefmap.core.som.node_stats import Plane, PlaneTerm
from corefmap.core.som.trained_map import NAMES, LinkKind
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.panes.map import MapPane
from corefmap.tui.render.box import beside
from corefmap.tui.render.line import Line

_RIDGES = "none: the U-matrix"
_LIST = 38  # columns of the list of planes; the map has the rest
_OTHER_START = "another random start"


class PlaneDialog(ListDialog):
    """Chooses the planes. The map shows the ticked ones together with the highlighted one."""

    title = "Planes"
    own_contexts = ("planes",)

    def __init__(self, map: MapPane) -> None:
        super().__init__(map.ui)
        self._map, self._before = map, map.plane
        self._ticked = (
            dict(map.plane) if len(map.plane) > 1 or not all(dict(map.plane).values()) else {}
        )
        self.index = self.everything().index(map.plane[0].name if map.plane else "head match")

    def everything(self) -> Sequence[str]:
        return [_RIDGES, *self._map.extra_planes(), *NAMES]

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
        side = min(_LIST, width * 2 // 5)
        if width - side < 28:
            return super().paint(width, height)
        return beside(super().paint(side, height), self._map.paint(width - side, height))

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
        return [*get_args(LinkKind), *NAMES, _OTHER_START]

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
        if item in get_args(LinkKind):
            self.toggle()
        self._map.retrain(self._settings)

    def _keep(self, features: set[str]) -> None:
        self._settings = replace(self._settings, features=tuple(n for n in NAMES if n in features))
