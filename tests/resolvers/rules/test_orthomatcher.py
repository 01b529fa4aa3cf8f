import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.errors import CorefmapError
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.resolvers.rules.name_lists import name_lists
from corefmap.core.resolvers.rules.orthomatcher import ORGANIZATION, PERSON, UNKNOWN, Orthomatcher


@pytest.fixture
def matcher():
    return Orthomatcher(lexicon("en"), name_lists())


def rule(matcher, a, b, type):
    found = matcher.match(matcher.name(a, type), matcher.name(b, type))
    return found and found.name


@pytest.mark.parametrize(
    ("a", "b", "type", "name"),
    [
        ("Lund", "LUND", "place", "same name"),
        ("Acme Ltd.", "the Acme Company", ORGANIZATION, "same name"),
        ("IBM", "The Big Blue", ORGANIZATION, "synonym"),
        ("the U.S.", "United States", "place", "synonym"),
        ("New York", "New York’s", "place", "possessive of the name"),
        ("Ada Lind", "Lind, Ada", PERSON, "same words"),
        ("Ada Lind", "Ada", PERSON, "first name"),
        ("Ada Lind", "Dr. Lind", PERSON, "last name"),
        ("Lind", "Captain Lind", PERSON, "name with a title"),
        ("Northern Milling Union", "N.M.U.", ORGANIZATION, "acronym"),
        ("Bank of Lund", "BOL", ORGANIZATION, "acronym"),
        ("University of Lund", "Lund University", ORGANIZATION, "name with a preposition"),
        ("Pan American", "Pan Am", ORGANIZATION, "abbreviation"),
        ("Second River Rescue Unit", "River Rescue Unit", ORGANIZATION, "part of the name"),
        ("Ada Marie Lind", "Ada Lind", PERSON, "part of the name"),
    ],
)
def test_each_rule_joins_its_names_in_either_order(matcher, a, b, type, name):
    assert rule(matcher, a, b, type) == rule(matcher, b, a, type) == name


@pytest.mark.parametrize(
    ("a", "b", "type"),
    [
        ("Peter Kline", "Peter Smith", PERSON),
        ("Ada Lind", "Bo Lind", PERSON),
        ("Mr Lind", "Mrs Lind", PERSON),
        ("Miss Lind", "Mrs Lind", PERSON),
        ("Ada Marie Lind", "AML", PERSON),
        ("Lund Harbour", "Lund", "place"),
        ("University of Lund", "Lund", ORGANIZATION),
        ("BT Cellnet", "BT", ORGANIZATION),
        ("Unit 1", "Unit 12", ORGANIZATION),
    ],
)
def test_names_that_only_look_alike_stay_apart(matcher, a, b, type):
    assert rule(matcher, a, b, type) is None


def test_only_an_unknown_name_matches_one_of_another_type(matcher):
    person = matcher.name("Ford", PERSON)
    assert not matcher.match(person, matcher.name("Ford", ORGANIZATION))
    assert matcher.match(person, matcher.name("Ford", UNKNOWN))


def test_a_partial_match_is_checked_against_the_whole_chain(matcher):
    bbc, news, itv = (matcher.name(n, ORGANIZATION) for n in ("BBC News", "News", "ITV News"))
    assert matcher.admits(itv, news, [news])
    assert not matcher.admits(itv, news, [bbc, news])


def test_a_surname_may_join_a_chain_that_holds_the_first_name(matcher):
    full, first, last = (matcher.name(n, PERSON) for n in ("Ada Lind", "Ada", "Lind"))
    assert matcher.admits(last, full, [full, first])


def test_an_unknown_name_takes_the_type_of_its_chain(matcher):
    man, unknown = matcher.name("Mr Ford", PERSON), matcher.name("Ford", UNKNOWN)
    firm = matcher.name("Ford", ORGANIZATION)
    assert matcher.admits(firm, unknown, [unknown])
    assert not matcher.admits(firm, unknown, [man, unknown])


def test_a_german_genitive_is_the_same_name():
    german = Orthomatcher(lexicon("de"), name_lists())
    name = german.name("Ada Lind", PERSON)
    assert german.match(name, german.name("Ada Linds", PERSON, possessor=True))
    assert german.match(name, german.name("Linds", PERSON, possessor=True))
    assert not german.match(name, german.name("Ada Linds", PERSON))


WORDS = ["Ada", "Lind", "Linds", "of", "the", "Mr", "AL", "Al", "US", "America", "'s", ",", "Inc"]
NAMES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
ENGLISH = Orthomatcher(lexicon("en"), name_lists())


@given(NAMES, NAMES)
def test_names_that_match_share_a_key(a, b):
    names = ENGLISH.name(a), ENGLISH.name(b)
    shared = set(ENGLISH.keys(names[0])) & set(ENGLISH.keys(names[1]))
    assert shared or not ENGLISH.match(*names)


def test_users_extend_the_lists_for_themselves_and_for_a_project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "corefmap").mkdir()
    (tmp_path / "corefmap/names.toml").write_text('synonyms = [["Ada Lind", "The Miller"]]')
    (tmp_path / "team.toml").write_text('spurious = [["Lind Mills", "Lind"]]')
    matcher = Orthomatcher(lexicon("en"), name_lists(tmp_path / "team.toml"))
    assert rule(matcher, "Miller", "Ada Lind", PERSON) == "synonym"
    assert rule(matcher, "Lind", "Lind Mills", ORGANIZATION) is None


@pytest.mark.parametrize("content", ["synonyms = [", 'spurious = [["one"]]', "synonym = []"])
def test_a_faulty_list_is_named_with_a_remedy(tmp_path, content):
    (tmp_path / "team.toml").write_text(content)
    with pytest.raises(CorefmapError, match=r"team\.toml: not a list of names.*write synonyms"):
        name_lists(tmp_path / "team.toml")
