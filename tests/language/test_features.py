import numpy as np
import pytest

from corefmap.core.language.features.links import FEATURES, link_features
from corefmap.core.language.lexicon.wordnet import NO_SENSE, wordnet
from tests.language.builders import MILL, MILL_MENTIONS, parsed, table_of

TABLE = table_of(MILL, *MILL_MENTIONS)


def features(table, earlier, later):
    row = link_features(table, np.array([earlier]), np.array([later]))[0]
    return dict(zip((feature.name for feature in FEATURES), row.tolist(), strict=True))


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("the old mill", "the mill", {"string match": 0, "head match": 1, "no new words": 1}),
        ("the old mill", "the mill", {"word overlap": 0.5, "sentence closeness": 0.5}),
        ("Dr Ada Lind", "Lind", {"alias": 1, "earlier is a name": 1, "later is a subject": 1}),
        ("Dr Ada Lind", "a miller", {"apposition": 1, "later is definite": 0}),
        ("Dr Ada Lind", "Her", {"gender agreement": 1, "later is a pronoun": 1, "alias": 0}),
        ("the old mill", "Her", {"gender agreement": 0, "animacy agreement": 0}),
        ("Her", "Lind", {"gender agreement": 0.5, "animacy agreement": 0.5}),
        ("Her brothers", "Her", {"nesting": 1, "number agreement": 0}),
        ("Her brothers", "sailors", {"predicate nominal": 1, "nesting": 0, "class agreement": 1}),
    ],
)
def test_a_link_is_described(earlier, later, expected):
    found = features(TABLE, MILL_MENTIONS.index(earlier), MILL_MENTIONS.index(later))
    assert {name: found[name] for name in expected} == expected


def test_an_acronym_is_an_alias():
    document = parsed(
        "Bank/PROPN/0/root of/ADP/4/case North/PROPN/4/compound Wales/PROPN/1/nmod",
        "B.N.W./PROPN/0/root",
    )
    assert features(table_of(document, "Bank of North Wales", "B.N.W."), 0, 1)["alias"] == 1


def test_i_matches_its_speaker_and_the_you_of_the_answer():
    lines = "I/PRON/0/root", "you/PRON/0/root", "I/PRON/0/root", "Ada/PROPN/0/root"
    table = table_of(parsed(*lines, speakers=["Ada", "Bo", "Bo", "Bo"]), "I", "you", "I", "Ada")
    assert [features(table, 0, later)["speaker match"] for later in (1, 2, 3)] == [1, 0, 1]


def test_features_take_few_values_and_do_not_depend_on_the_batch():
    earlier, later = np.triu_indices(len(TABLE), 1)
    once = link_features(TABLE, earlier, later)
    assert set(once.flat) <= {0, 0.25, 0.5, 0.75, 1}
    many = link_features(TABLE, np.tile(earlier, 700), np.tile(later, 700))
    assert np.array_equal(many, np.tile(once, (700, 1)))
    assert link_features(TABLE, earlier[:0], later[:0]).shape == (0, len(FEATURES))


def test_wordnet_distance_is_the_path_through_the_common_ancestor():
    table = wordnet()

    def path(sense):
        return {sense} if table.parents[sense] == sense else {sense, *path(table.parents[sense])}

    a, b = np.random.default_rng(0).integers(1, len(table.parents), (2, 300))
    assert table.distance(a, b).tolist() == [
        len(path(x) ^ path(y)) for x, y in zip(a, b, strict=True)
    ]
    boat, ship, idea = (table.senses[word] for word in ("boat", "ship", "idea"))
    near, far, unknown = table.distance(np.array([boat] * 3), np.array([ship, idea, NO_SENSE]))
    assert near == 2 < far < unknown
