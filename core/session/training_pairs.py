"""Training pairs: each link that is judged or deduced, with its features. Written in blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars.io.plugins import register_io_source

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.cells import Cell, conflicts, verdicts
from corefmap.core.document import Document
from corefmap.core.formats.losses import Losses
from corefmap.core.language.features.links import FEATURES, link_features
from corefmap.core.language.features.table import describe

EVERY_LINK_UP_TO = 2_000  # mentions
WINDOW = 100  # earlier mentions to pair each with, in a longer document
CHAIN_WINDOW = 20  # and earlier mentions of its own chain, however far
_BLOCK = 100_000  # links
_FORMULA = r"^([=+\-@\t\r])"

Rows = NDArray[np.int64]

_SIDE = {"id": pl.Int32(), "start": pl.Int32(), "end": pl.Int32(), "text": pl.String()}
SCHEMA = pl.Schema(
    {"document": pl.String()}
    | {f"{side}_{name}": kind for side in ("earlier", "later") for name, kind in _SIDE.items()}
    | {"label": pl.String(), "origin": pl.String(), "how": pl.String()}
    | {feature.name: pl.Float32() for feature in FEATURES}
)


@dataclass(frozen=True)
class AnnotatedDocument:
    """A document with the annotation that its training pairs come from."""

    document: Document
    annotation: Annotation
    machine_made: bool = False


def write_pairs(blocks: Iterable[pl.DataFrame], path: Path, format: str) -> None:
    """`format` is "parquet" or "csv". In CSV, a text that a spreadsheet would run gets a quote."""
    if format == "parquet":
        register_io_source(lambda *_: iter(blocks), schema=SCHEMA).sink_parquet(path)
        return
    as_text = pl.col("document", "earlier_text", "later_text").str.replace(_FORMULA, "'$1")
    with path.open("wb") as file:
        SCHEMA.to_frame().write_csv(file)
        for block in blocks:
            block.with_columns(as_text).write_csv(file, include_header=False)


def pair_blocks(
    annotated: AnnotatedDocument, window: int | None, losses: Losses
) -> Iterator[pl.DataFrame]:
    """In the order of the later mention. A `window` of 0 takes every link, at any length."""
    annotation, order = annotated.annotation, annotated.annotation.order
    if len(order) < 2:
        return
    if window is None:
        window = WINDOW if len(order) > EVERY_LINK_UP_TO else 0
    if 0 < window < len(order) - 1:
        choice = f"the {window} before it, {CHAIN_WINDOW} of its chain and all that were judged"
        losses.note(
            1, "long document", f"in {{}}, paired each mention with {choice} (see --window)"
        )
    table = _PairTable(annotated)
    chain = annotation.rows.number
    doubtful = np.isin(chain, [chain[row] for row, _ in conflicts(annotation)])
    for earlier, later in _links(annotation, table.judged, window or len(order)):
        states = verdicts(annotation, earlier, later)
        contested = (states == Cell.SAME) & doubtful[later]
        losses.note(int(np.sum(states == Cell.OPEN)), "open link", "left out {}")
        losses.note(int(np.sum(contested)), "link", "left out {} in chains that hold a conflict")
        if (kept := (states != Cell.OPEN) & ~contested).any():
            yield table.block(earlier[kept], later[kept], states[kept] == Cell.SAME)


def _links(annotation: Annotation, judged: Rows, window: int) -> Iterator[tuple[Rows, Rows]]:
    """Each link once. A link's key is `later * count + earlier`."""
    chain, count = annotation.rows.number, len(annotation.order)
    by_chain = np.argsort(chain, kind="stable")
    place = np.argsort(by_chain)
    step = max(_BLOCK // min(window, count), 1)
    for start in range(0, count, step):
        later = np.arange(start, min(start + step, count))[:, None]
        earlier = later - np.arange(min(window, start + step), 0, -1)
        keys = (later * count + earlier)[earlier >= 0]
        if window < count:
            places = place[later] - np.arange(1, CHAIN_WINDOW + 1)
            mates = by_chain[places.clip(0)]
            chained = (later * count + mates)[(places >= 0) & (chain[mates] == chain[later])]
            low, high = judged.searchsorted([start * count, (start + step) * count])
            far = np.union1d(chained, judged[low:high])
            keys = np.sort(
                np.hstack([keys, far[far // count - far % count > window]]), kind="stable"
            )
        yield keys % count, keys // count


class _PairTable:
    """Builds the rows of training pairs for one document."""

    def __init__(self, annotated: AnnotatedDocument) -> None:
        document, self._annotation = annotated.document, annotated.annotation
        order, facts = self._annotation.order, self._annotation.facts
        self._name, self._machine_made = document.name, annotated.machine_made
        self._described = describe(document, order.mentions)
        texts = [document.wording(mention) for mention in order.mentions]
        self._mentions = pl.DataFrame(
            [order.ids, order.starts, order.ends, texts], _SIDE, orient="col"
        )
        row = order.row_of.tolist()
        hows = {
            row[b] * len(order) + row[a]: stamp.how
            for judgements in (facts.same, facts.different)
            for a, others in judgements.items()
            for b, stamp in others.items()
            if row[a] < row[b]
        }
        self.judged: Rows = np.array(sorted(hows), np.int64)
        self._hows = pl.Series([*map(hows.get, self.judged.tolist()), None], dtype=pl.String)

    def block(self, earlier: Rows, later: Rows, same: NDArray[np.bool_]) -> pl.DataFrame:
        keys = later * len(self._mentions) + earlier
        place = self.judged.searchsorted(keys)
        judged = np.hstack([self.judged, -1])[place] == keys
        hows = self._hows.gather(np.where(judged, place, len(self.judged)))
        origins = judged.astype(np.uint8)
        if self._machine_made:
            by_hand = (hows != "import").fill_null(False).to_numpy()
            origins[same & ~self._annotation.rows.settled[later] & ~by_hand] = 2
        features = link_features(self._described, earlier.astype(np.int32), later.astype(np.int32))
        columns = [
            pl.repeat(self._name, len(keys), eager=True),
            *self._mentions[earlier],
            *self._mentions[later],
            pl.Series(["different", "same"]).gather(same.astype(np.uint8)),
            pl.Series(["deduced", "judged", "machine"]).gather(origins),
            hows,
            *np.ascontiguousarray(features.T),
        ]
        return pl.DataFrame(dict(zip(SCHEMA, columns, strict=True)))
