"""The map against stock MiniSom, and the cost of following edits and of sweeps on a long text."""

import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from minisom import MiniSom

from corefmap.core.annotation import Annotation, linking
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Mention, Tokens, Trees
from corefmap.core.language.features.links import link_features
from corefmap.core.language.features.table import describe
from corefmap.core.project.files import documents
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import Session, SessionOptions, sweeps
from corefmap.core.session.document_map import DocumentMap
from corefmap.core.som.link_types import LINK_TYPES
from corefmap.core.som.link_vectors import NAMES, types_of, weighted
from corefmap.core.som.som import COLUMNS, NODES, ROWS, Som, distinct, train
from corefmap.core.som.trained_map import MapSettings, TrainedMap
from tests.bench.sweeps import unlinked

LINKS, TYPE_WEIGHT = 50_000, 8


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def ours(vectors):
    rows, place = distinct(vectors)
    som = train(vectors[rows], np.bincount(place).astype(float))
    som.nodes_of(vectors[rows]).take(place)
    return som


def stock(vectors):
    som = MiniSom(ROWS, COLUMNS, vectors.shape[1], random_seed=0)
    som.pca_weights_init(vectors)
    som.train(vectors, max(len(vectors), LINKS), random_order=True)
    return som, [som.winner(vector) for vector in vectors]


def compared(name, vectors, make):
    fast, som = min((timed(make) for _ in range(3)), key=lambda each: each[0])
    slow, (peer, _) = timed(lambda: stock(vectors))
    print(
        f"  {name[:26]:26} ours {fast * 1000:3.0f} ms, %.3f / %.2f;" % som.errors(vectors),
        f"MiniSom {slow * 1000:4.0f} ms, {peer.quantization_error(vectors):.3f} /",
        f"{peer.topographic_error(vectors):.2f}",
    )


def free_maps(snapshots):
    print(f"a free map of {LINKS:,} links at equal weight; errors are quantisation / topographic")
    for snapshot in snapshots:
        table = describe(replace(snapshot.document, lang="en"), snapshot.mentions)
        later, earlier = (np.resize(rows, LINKS) for rows in np.tril_indices(len(table), -1))
        vectors = link_features(table, earlier, later)
        compared(snapshot.document.name, vectors, lambda v=vectors: ours(v))


def default_maps(snapshots):
    """Both maps get the type of a link as a column, weighted so that it decides on the node."""
    print("the default map of the likely links")
    columns = np.eye(len(LINK_TYPES), dtype=np.float32) * TYPE_WEIGHT

    def in_regions(pool):
        som = TrainedMap.trained(MapSettings(), pool.vectors, pool.counts()).som
        return Som(np.hstack([som.weights, columns[som.classes]]), som.ridges)

    for snapshot in snapshots:
        mapping = DocumentMap(unlinked(snapshot))
        mapping.update()
        pool = mapping.placed_links.pool
        vectors = np.hstack([weighted(pool.vectors, NAMES), columns[types_of(pool.vectors)]])
        compared(snapshot.document.name, vectors[pool.vector], lambda p=pool: in_regions(p))


def one_long_text(snapshots, mentions=30_000):
    """The documents end to end, as often as it takes, with their trees and no links."""
    text, starts, ends, sentences, trees, marked = "", [], [], [], [], []
    while len(marked) < mentions:
        snapshot = snapshots[len(trees) % len(snapshots)]
        tokens, at = snapshot.document.tokens, len(text)
        sentences += (tokens.sentences + len(starts)).tolist()
        starts += (tokens.starts + at).tolist()
        ends += (tokens.ends + at).tolist()
        for mention in snapshot.mentions:
            marked.append(Mention(len(marked), ((mention.start + at, mention.end + at),)))
        trees.append(snapshot.document.trees)
        text += snapshot.document.text + "\n"
    tokens = Tokens.of(starts, ends, sentences)
    return Snapshot(Document("long", text, tokens, Trees.joined(trees), len(text), "en"), marked)


def on_a_long_text(snapshot):
    options = SessionOptions(resolver=ResolverSettings("ranker"))
    session = Session(snapshot.document, Annotation.imported(snapshot), options)
    session.current_suggestions()
    mapping = DocumentMap(session)
    mapping.weighs = False
    seconds, node_stats = timed(mapping.update)
    print(f"{len(session):,} mentions: {node_stats.sizes.sum():,} links mapped in {seconds:.2f} s")
    mapping.weighs = True
    print(f"  again, with the entities ranked for sweeps: {timed(mapping.update)[0]:.1f} s")
    times = []
    for row in range(1, len(session), 60):
        with session.act("link") as annotation:
            linking.judge(annotation, session.id(row - 1), session.id(row), True)
        _ = annotation.rows  # the other panes need these too
        times.append(timed(mapping.node_stats)[0])
    print(f"  counts after an edit, 95th percentile: {np.percentile(times, 95) * 1000:.2f} ms")
    everything = mapping.links(range(NODES))
    chosen = np.random.default_rng(0).choice(len(everything), 10_000, replace=False)
    links = everything.at(chosen)
    for same in (True, False):
        looking, sweep = timed(sweeps.preview(session.annotation, links, same))
        doing, _ = timed(
            lambda s=sweep, same=same: (sweeps.apply(session, s.groups, same), mapping.node_stats())
        )
        print(
            f"  sweep of 10,000 links as {'same' if same else 'different'}:",
            f"preview {looking * 1000:.0f} ms, labelling and counts {doing * 1000:.0f} ms",
        )
        session.undo()
        mapping.node_stats()


if __name__ == "__main__":
    gum = Path(os.environ["COREFMAP_DATA"], "coref", "en", "gum")
    found = [snapshot for _, snapshot in documents(gum / "dev")]
    largest = sorted(found, key=lambda each: -len(each.mentions))[:3]
    default_maps(largest)
    free_maps(largest)
    on_a_long_text(one_long_text(found))
