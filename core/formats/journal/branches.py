"""Find the branches of a journal that was edited in two places and then joined, as by git.

Such a file holds the common lines, then one side's lines, then the other's. A step (an import, an
action, an undo or a redo) that cannot follow the one before it begins a branch.
"""

import hashlib
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from corefmap.core.annotation.edits import Stamp
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal.lines import BOM, Header
from corefmap.core.formats.journal.naming import UNNAMED

_STEPS = ("import", "action", "undo", "redo")
_CONFLICT_MARKER = re.compile(rb"(<{7}|={7}|>{7}|\|{7})(\s|$)")
_LONG_LINES = (b'{"is":"analysis"', b'{"is":"text"')  # not worth decoding here


class ForkedJournal(CorefmapError):
    """The journal has several branches, which are never replayed as one."""

    def __init__(self, path: Path, line: int, branches: int, header: Header) -> None:
        self.document = header.name
        one = " or ".join(f"--as {header.annotator or UNNAMED}~{n}" for n in range(1, branches + 1))
        super().__init__(
            f"this journal forked here into {branches} branches, as when it is edited on two "
            "machines and both sides are kept",
            f"take one with {one}, or decide between them with: "
            f"corefmap adjudicate {shell_word(path)}",
            path,
            line,
        )


def shell_word(path: Path) -> str:
    """A path as it must be typed in a command."""
    return shlex.quote(str(path))


class LineOutline(msgspec.Struct, frozen=True, gc=False):
    """The fields of any line that tell its place in the journal."""

    kind: str = msgspec.field(name="is")
    number: int = 0
    stamp: Stamp | None = None
    after: int | None = None


_decode_outline = msgspec.json.Decoder(LineOutline).decode


class PlacedStep(NamedTuple):
    """A step with the place of its line in the file, counted from 0."""

    line: int
    outline: LineOutline
    opens_sitting: bool


@dataclass
class Branch:
    """The lines of a journal that can be replayed one after the other."""

    lines: list[int] = field(default_factory=list)  # places in the file, from 0
    steps: list[PlacedStep] = field(default_factory=list)
    done: list[int] = field(default_factory=list)  # numbers of the actions that stand
    undone: list[int] = field(default_factory=list)
    last_action: int = 0
    edits: int = 0  # steps other than the import
    damaged: bool = False  # the file has a line that is not JSON
    compares: bool = False  # the file has a record of annotators' work, as an adjudication does
    forked_at: int = 0  # the place of its first own line

    def fits(self, step: LineOutline, after: int | None) -> bool:
        """Whether a step is the very next one. `after` is that of the sitting that it opens."""
        if after not in (None, self.edits):
            return False
        if step.kind == "import":
            return not self.steps
        if step.kind == "action":
            return step.number == self.last_action + 1
        return (self.done if step.kind == "undo" else self.undone)[-1:] == [step.number]

    def ends_after(self, step: LineOutline) -> bool:
        """Whether its last step was made later than `step`."""
        last = self.steps[-1].outline.stamp if self.steps else None
        return bool(last and step.stamp and step.stamp.at < last.at)

    def add(self, step: PlacedStep) -> None:
        kind, number = step.outline.kind, step.outline.number
        self.steps.append(step)
        self.edits += kind != "import"
        if kind == "action":
            self.done.append(number)
            self.undone.clear()
            self.last_action = number
        elif kind != "import":
            taken, given = (self.done, self.undone) if kind == "undo" else (self.undone, self.done)
            while taken and (taken[-1] >= number if kind == "undo" else taken[-1] == number):
                given.append(taken.pop())

    def fork_point(self, step: LineOutline, after: int | None) -> int | None:
        """How many of the steps another branch shares, if it begins with `step`."""
        start, places = Branch(), []
        for count, following in enumerate(self.steps):
            if start.fits(step, after):
                places.append(count)
            start.add(following)
        if step.kind != "action":
            return places[0] if places else None
        # Undos that come just before the fork are shared, unless they open this side's sitting.
        at_sittings = [count for count in places if self.steps[count].opens_sitting]
        return max(at_sittings or places, default=None)

    def before_undos(self, step: LineOutline, side: int | None) -> int | None:
        """How many steps are shared, if the last ones are another side that only undid.

        An action fits after those, and format 1 may not say how many steps it follows. Then only
        the place where git began that `side`, or a time before theirs, shows the fork.
        """
        if side is None:
            count = self.fork_point(step, None) if self.ends_after(step) else None
        else:
            count = next((n for n, each in enumerate(self.steps) if each.line > side), None)
        if count is None or (side is None and not self.steps[count].opens_sitting):
            return None
        shared = self.shared_part(count)
        return count if shared.fits(step, None) and shared.done != self.done else None

    def shared_part(self, count: int) -> "Branch":
        end = self.steps[count].line
        shared = Branch([line for line in self.lines if line < end])
        for step in self.steps[:count]:
            shared.add(step)
        return shared


def branches_of(lines: Sequence[bytes]) -> list[Branch]:
    """At least one. A side that only repeats the beginning of another is left out."""
    found = [current := Branch()]
    waiting: list[int] = []  # lines that go wherever the next step goes
    sitting: LineOutline | None = None
    sittings, damaged, compares = set(), False, False
    markers: dict[bytes, int] = {}  # the place of the latest of each kind
    for place, raw in enumerate(lines):
        if marker := _CONFLICT_MARKER.match(raw):
            markers[marker[1]] = place
            continue
        outline = _outline(raw)
        kind = outline.kind if outline else ""
        compares |= kind == "compared"
        damaged |= outline is None and not raw.isspace()
        if kind == "corefmap journal" and (current.lines or waiting):
            current.lines += waiting
            found.append(current := Branch(forked_at=place))
            waiting = []
        elif kind == "sitting":
            sitting = outline
            sittings.add(place)
        waiting.append(place)
        if outline is None or kind not in _STEPS:
            continue
        after = sitting.after if sitting else None
        count = None
        if not current.fits(outline, after):
            others = (each for each in found if sitting and each.fits(outline, after))
            # Within a sitting, an undo that skips an action more likely follows a lost undo.
            begins = (sitting is not None and not damaged) or current.ends_after(outline)
            may_fork = kind in ("import", "action") or after is not None or begins
            if other := next(others, None):
                current = other
            elif may_fork:
                count = current.fork_point(outline, after)
        elif kind == "action" and after is None and current.undone:
            other_side = markers.get(b"=======", -1) > current.steps[-1].line
            if other_side or sitting:
                count = current.before_undos(outline, markers.get(b"<" * 7) if other_side else None)
        if count is not None:
            own_sitting = current.steps[count].opens_sitting
            found.append(current := current.shared_part(count))
            current.forked_at = waiting[0]
            if own_sitting:
                current.lines.remove(max(sittings.intersection(current.lines)))
        current.lines += waiting
        current.add(PlacedStep(place, outline, sitting is not None))
        waiting, sitting = [], None
    current.lines += waiting
    current.damaged = damaged
    for each in found:
        each.compares = compares
    return _without_repeats(found, lines) if len(found) > 1 else found


def _outline(raw: bytes) -> LineOutline | None:
    if raw.startswith(_LONG_LINES):
        return LineOutline("")
    try:
        return _decode_outline(raw.removeprefix(BOM))
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def history_of(branch: Branch, lines: Sequence[bytes]) -> list[bytes]:
    """A key for each step, which two copies of a journal have in common until they part.

    Keys sort by time.
    """
    times = (step.outline.stamp.at if step.outline.stamp else "" for step in branch.steps)
    digests = (hashlib.sha256(lines[step.line].strip()).digest()[:12] for step in branch.steps)
    return [time.encode() + digest for time, digest in zip(times, digests, strict=True)]


def _without_repeats(found: list[Branch], lines: Sequence[bytes]) -> list[Branch]:
    kept: dict[int, list[bytes]] = {}
    for number in sorted(range(len(found)), key=lambda number: -len(found[number].steps)):
        history = history_of(found[number], lines)
        if not any(longer[: len(history)] == history for longer in kept.values()):
            kept[number] = history
    return [found[number] for number in sorted(kept)]
