import numpy as np
import pytest
from minisom import MiniSom

from corefmap.core.som.link_vectors import NAMES, WIDTH
from corefmap.core.som.som import COLUMNS, NODES, ROWS, distinct, train
from corefmap.core.som.trained_map import OFF_MAP, MapSettings, TrainedMap


def scattered(count, features=8, seed=0):
    chance = np.random.default_rng(seed)
    return (chance.random((count, features)) < np.linspace(0.1, 0.5, features)).astype(np.float32)


def trained(vectors, seed=0):
    rows, place = distinct(vectors)
    return train(vectors[rows], np.bincount(place).astype(float), seed)


def with_features(*names):
    return np.isin(np.arange(WIDTH), list(map(NAMES.index, names))).astype(np.float32)


def test_distinct_vectors_stand_for_all():
    vectors = scattered(5000) / 4 + scattered(5000, seed=1) / 2
    rows, place = distinct(vectors)
    assert len(rows) == len(np.unique(vectors, axis=0))
    assert (vectors[rows][place] == vectors).all()


def test_it_fits_and_keeps_order_no_worse_than_a_pass_of_stock_minisom():
    vectors = scattered(3000, 12)
    stock = MiniSom(ROWS, COLUMNS, 12, random_seed=0)
    stock.train(vectors, len(vectors), random_order=True)
    quantisation, topographic = trained(vectors).errors(vectors)
    assert quantisation <= stock.quantization_error(vectors)
    assert topographic <= stock.topographic_error(vectors)


def test_a_vector_goes_to_the_node_that_minisom_would_choose():
    vectors = np.random.default_rng(0).random((300, 5), np.float32)
    som, stock = trained(vectors), MiniSom(ROWS, COLUMNS, 5)
    stock.get_weights()[:] = som.weights.reshape(ROWS, COLUMNS, -1)
    assert [divmod(n, COLUMNS) for n in som.nodes_of(vectors)] == list(map(stock.winner, vectors))


def test_neighbours_on_the_map_are_alike():
    grid = trained(scattered(3000, 12)).weights.reshape(ROWS, COLUMNS, -1)
    near = np.linalg.norm(grid[:, 1:] - grid[:, :-1], axis=2).mean()
    far = np.linalg.norm(grid[:, 6:] - grid[:, :-6], axis=2).mean()
    assert near < 0.75 * far


def test_the_seed_decides_the_map():
    vectors = scattered(20_000, 16)
    assert (trained(vectors).weights == trained(vectors).weights).all()
    assert (trained(vectors).weights != trained(vectors, seed=1).weights).any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", [(0, 5), (1, 5), (2, 5), (40, 1)])
def test_next_to_nothing_still_makes_a_map(shape):
    vectors = scattered(*shape)
    som = trained(vectors)
    assert np.isfinite(som.weights).all() and np.isfinite(som.ridges).all()
    assert len(set(som.nodes_of(vectors).tolist())) == len(distinct(vectors)[0])


def test_rare_links_with_a_cue_get_nodes_of_their_own():
    noise = scattered(6000, WIDTH) * with_features(*NAMES[5:19], *NAMES[-4:-2])
    vectors = noise + (np.arange(6000) < 30)[:, None] * with_features("head match")
    vectors = vectors.astype(np.float32)
    counts = np.where(np.arange(6000) < 30, 1, 50)
    nodes = TrainedMap.trained(MapSettings(), vectors, counts).nodes_of(vectors)
    assert len(set(nodes[:30]) - set(nodes[30:])) >= 10


@pytest.mark.parametrize(
    ("kind", "on_map"),
    [("all", [1, 1, 1, 1]), ("nominal–nominal", [1, 0, 0, 0]), ("nominal–pronoun", [0, 1, 1, 0])],
)
def test_a_kind_of_link_keeps_the_others_off_the_map(kind, on_map):
    earlier, later = with_features("earlier is a pronoun"), with_features("later is a pronoun")
    vectors = np.array([with_features(), earlier, later, earlier + later])
    nodes = TrainedMap.trained(MapSettings(kind), vectors, np.ones(4, int)).nodes_of(vectors)
    assert (nodes != OFF_MAP).tolist() == list(map(bool, on_map))


def test_features_that_were_left_out_part_no_links():
    vectors = scattered(500, WIDTH)
    trained_map = TrainedMap.trained(
        MapSettings(features=("alias", "nesting")), vectors, np.ones(500, int)
    )
    nodes = trained_map.nodes_of(vectors)
    assert len(set(nodes.tolist())) == 4 and nodes.max() < NODES
