"""Harvest a knowledge file from parsed text (Bouma 2009)."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from corefmap.core.document import Document, Mention
from corefmap.core.language.features.categories import Role
from corefmap.core.language.features.knowledge import CLUSTER, IS_A, SCHEMA, SIMILAR, argument_slots
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.table import MentionTable, describe

_KEY = ["lang", "relation", "word", "other"]
_NOUNS_PER_VERB = 100  # compared with each other; bounds the work for "have" and "make"
_PAIRS_AT_ONCE = 10_000


def counted(document: Document) -> pl.DataFrame:
    """How often each noun is a subject or object of each verb, and each name is called what."""
    table = describe(document, _nouns_and_names(document))
    pos = np.array([*document.trees.pos, ""])  # the last is for NONE
    of_verb = pos[table.governor] == "VERB"
    found = {
        slot: (table.lemma[filled & of_verb], table.governor_lemma[filled & of_verb])
        for slot, filled in argument_slots(table).items()
    }
    names, nouns = _appositions(table, pos[table.head] == "PROPN")
    found[IS_A] = table.lemma[names], table.lemma[nouns]
    strings = pl.Series(table.strings)
    return _summed(
        pl.DataFrame({"word": strings[words], "other": strings[others]}).with_columns(
            lang=pl.lit(document.lang, pl.String), relation=pl.lit(relation), count=pl.lit(1.0)
        )
        for relation, (words, others) in found.items()
    )


def _nouns_and_names(document: Document) -> list[Mention]:
    """Each common noun, and each run of proper nouns within a sentence."""
    runs: list[range] = []
    pos, firsts = document.trees.pos, set(document.tokens.sentences.tolist())
    for token, tag in enumerate(pos):
        if tag == "PROPN" and token not in firsts and pos[token - 1] == "PROPN":
            runs[-1] = range(runs[-1].start, token + 1)
        elif tag in ("NOUN", "PROPN"):
            runs.append(range(token, token + 1))
    return [Mention(id, (document.tokens.span(run),)) for id, run in enumerate(runs)]


def _appositions(table: MentionTable, is_name: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of names and their nouns, in "Ada, the miller" and in "miller Ada"."""
    above = table.rows_headed_by(table.governor)
    rows = np.flatnonzero((above != NONE) & (is_name != is_name[above]))
    names = np.where(is_name[rows], rows, above[rows])
    nouns = np.where(is_name[rows], above[rows], rows)
    in_front = table.stop[nouns] == table.first[names]
    argument = table.role[rows] <= Role.OBLIQUE
    apposed = (table.role[rows] == Role.APPOSITION) | (in_front & ~argument)
    return names[apposed], nouns[apposed]


def _summed(counts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(counts).group_by(_KEY).agg(pl.col("count").sum())


def harvest(counts: Iterable[pl.DataFrame], least: int) -> pl.DataFrame:
    """The facts in the counts of one or more documents. A verb's noun must occur `least` times."""
    held: list[pl.DataFrame] = []
    rows = 0
    for each in counts:
        held.append(each)
        # Summing whenever the rows have doubled keeps time and memory linear.
        if (rows := rows + each.height) > 2 * held[0].height:
            held = [_summed(held)]
            rows = held[0].height
    total = _summed(held)
    associated = _associated(total.filter(pl.col("relation") != IS_A), least)
    kinds = total.filter(relation=IS_A).with_columns(value=pl.col("count"))
    parts = [associated, *_similar(associated), kinds]
    return pl.concat(part.select(SCHEMA.names()).cast(SCHEMA) for part in parts).sort(_KEY)


def _associated(arguments: pl.DataFrame, least: int) -> pl.DataFrame:
    """Positive PMI, for subjects and objects apart."""

    def total(*columns: str) -> pl.Expr:
        return pl.col("count").sum().over("lang", "relation", *columns)

    information = (pl.col("count") * total() / (total("word") * total("other"))).log()
    return arguments.with_columns(value=information).filter(
        pl.col("count") >= least, pl.col("value") > 0
    )


def _similar(associated: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Dice between two nouns' PMI vectors: twice their summed minima, over their summed values."""
    nouns = associated.select("lang", "word").unique().sort("lang", "word").with_row_index("noun")
    # The join below is large, so it carries numbers only.
    vectors = associated.join(nouns, on=["lang", "word"]).sort("noun", "relation", "other")
    vectors = vectors.select(
        "noun",
        "count",
        pl.col("value").cast(pl.Float32),
        verb=pl.struct("lang", "relation", "other").rank("dense"),
    )
    masses = vectors.group_by("noun", maintain_order=True).agg(pl.col("value").sum())["value"]
    commonest = pl.col("count").rank("ordinal", descending=True).over("verb") <= _NOUNS_PER_VERB
    rivals = vectors.filter(commonest).select("verb", rival="noun", theirs="value")
    for _, some in vectors.group_by(pl.int_range(pl.len()).first().over("noun") // _PAIRS_AT_ONCE):
        shared = (
            some.lazy()
            .join(rivals.lazy(), on="verb")
            .filter(pl.col("noun") != pl.col("rival"))
            .select("noun", "rival", value=pl.min_horizontal("value", "theirs"))
            .group_by("noun", "rival")
            .sum()
            .collect()
        )
        dice = 2 * shared["value"] / (masses[shared["noun"]] + masses[shared["rival"]])
        closest = (
            shared.with_columns(value=dice)
            .group_by("noun")
            .agg(pl.all().top_k_by(["value", "rival"], CLUSTER))
            .explode("rival", "value")
        )
        yield nouns[closest["noun"]].with_columns(
            closest["value"], other=nouns["word"][closest["rival"]], relation=pl.lit(SIMILAR)
        )
