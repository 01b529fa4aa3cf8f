import numpy as np
import pytest
from minisom import MiniSom

from corefmap.core.som.layout import types_of_nodes
from corefmap.core.som.link_types import LINK_TYPES
from corefmap.core.som.link_vectors import CONFIDENCE, NAMES, TYPE, TYPE_COLUMNS, WIDTH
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


def typed(types, confidence, seed=0):
    """Vectors with random features."""
    vectors = scattered(len(types), WIDTH, seed) * with_features(*NAMES[:-2])
    vectors[:, NAMES.index(CONFIDENCE)] = confidence
    vectors[np.arange(len(types)), TYPE_COLUMNS.start + np.array(types)] = 1
    return vectors


@pytest.mark.parametrize("seed", range(20))
def test_each_type_that_occurs_gets_one_rectangle_with_room_for_its_name(seed):
    chance = np.random.default_rng(seed)
    amounts = 10 ** chance.uniform(0, 4, len(LINK_TYPES)) * (chance.random(len(LINK_TYPES)) < 0.6)
    grid = types_of_nodes(amounts).reshape(ROWS, COLUMNS)
    assert set(grid.ravel()) == set(np.flatnonzero(amounts))
    for each in np.unique(grid):
        height, width = np.ptp(np.nonzero(grid == each), axis=1) + 1
        assert (grid == each).sum() == height * width and height >= 2 and width >= 3


def test_a_link_lies_in_the_region_of_its_type_and_likelier_ones_to_the_right():
    chance = np.random.default_rng(0)
    types, odds = chance.integers(len(LINK_TYPES), size=3000), np.exp(chance.uniform(-2, 5, 3000))
    confidence = np.round(odds / (1 + odds) * 64) / 64
    vectors = typed(types, confidence)
    trained_map = TrainedMap.trained(MapSettings(), vectors, np.ones(3000, int))
    nodes = trained_map.nodes_of(vectors)
    assert (trained_map.som.classes[nodes] == types).all()
    for each in range(len(LINK_TYPES)):
        columns = nodes[types == each] % COLUMNS
        means = [confidence[types == each][columns == x].mean() for x in np.unique(columns)]
        assert means == sorted(means)


def test_a_link_of_a_type_that_training_never_saw_still_gets_a_node():
    trained_map = TrainedMap.trained(MapSettings(), typed([0] * 9, 0.5), np.ones(9, int))
    assert trained_map.nodes_of(typed([5], 0.5))[0] < NODES


@pytest.mark.filterwarnings("error")
def test_the_type_alone_makes_a_map():
    vectors = typed([0, 0, 3], 0.5)
    nodes = TrainedMap.trained(MapSettings(features=(TYPE,)), vectors, np.ones(3, int)).nodes_of
    assert len(set(nodes(vectors).tolist())) == 2
