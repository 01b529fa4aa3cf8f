import json
from dataclasses import replace

import numpy as np
import pytest

from corefmap.core import formats, resolvers
from corefmap.core.errors import CorefmapError
from corefmap.core.language.features.table import describe
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.rules.rule import MEASURED, confidences
from corefmap.core.resolvers.rules.sieve import PASSES
from tests.resolvers.rules.trials import prepared, resolves, story

RULED = ["nearest", "names", "salience", "sieve"]
MILL = (
    "[Ada Lind]a bought [the old mill]b . [She]a repaired [it]b with [Peter Holm]c . "
    "[He]c thanked [Lind]a and left [the mill]b ."
)
SHE, IT, HE, LIND = 2, 3, 5, 6


@pytest.mark.parametrize(
    ("resolver", "bracketed"),
    [
        ("names", "[Ada Lind]a met [Peter Holm]b . [Holm]b greeted [Ada]a , and [she]c smiled ."),
        ("names", "[BBC News]a reported it . [News]a had a scoop . [ITV News]b followed ."),
        ("names", "[Mr. Ford]a visited [Ford Motor Company]b ."),
        ("names", "[The World Health Organization]a warned us . [The WHO]a was right ."),
        ("names", "[Mr Lind]a sang . [Lind]a bowed . [Mrs Lind]b clapped ."),
        ("salience", "[Ada]a met [Peter]b . [He]b thanked [her]a , and [Ada]c left ."),
        ("salience", "[The dogs]a found [a bone]b . [They]a buried [it]b ."),
        ("salience", "[Peter]a told [John]b a story . [He]a smiled ."),
        ("salience", "[Peter]a slept . [John]b woke [him]a and washed [himself]b ."),
        ("salience", "[The mill]a is old . [It]b rains . [It]c is hard to work ."),
        ("salience", '[Ada]a said , " [I]a lost [my]a way . "'),
        ("salience", '" [I]a am tired , " said [Ada]a .'),
        ("sieve", MILL),
        ("sieve", "[Ada Lind]a , [a miller]a , sang . [She]a is [a widow]a ."),
        ("sieve", "[The United Arab Emirates]a voted . [The UAE]a won ."),
        ("sieve", "[The red boat]a sank . [The blue boat]b floated . [A boat]c came ."),
        ("sieve", "[Lind]a came . [She]a sat down . [Lind]a said that [he]b was late ."),
        ("nearest", "[Peter]a told [John]b a story . [He]b smiled ."),
    ],
)
def test_rules_find_the_chains(resolver, bracketed):
    found, right = resolves(bracketed, resolver)
    assert found == right


@pytest.mark.parametrize(
    ("lang", "bracketed"),
    [
        ("de", "[Der Hund]a jagte [die Katze]b . [Sie]b floh . Das Fell [des Hundes]a war nass ."),
        ("de", "[Das Mädchen]a sah [den Mann]b . [Er]b grüßte [sie]a ."),
        ("nl", "[Anna de Wit]a kocht [het huis]b . [Zij]a verfde [het huis]b met [haar]a broer ."),
    ],
)
def test_the_same_sieve_serves_other_languages(lang, bracketed):
    found, right = resolves(bracketed, "sieve", lang)
    assert found == right


@pytest.mark.parametrize("scheme", ["litbank", "ontonotes"])
def test_a_scheme_may_keep_appositions_and_predicates_apart(scheme):
    bracketed = "[Ada Lind]a , [a miller]b , sang . [She]a is [a widow]c ."
    found, right = resolves(bracketed, "sieve", scheme=scheme)
    assert found == right


def test_a_pass_can_be_switched_off():
    assert resolves(MILL, "sieve", passes_off=["pronouns"])[0] == "abcdefab"
    assert resolves(MILL, "sieve", passes_off=list(PASSES))[0] == "abcdefgh"
    with pytest.raises(CorefmapError, match="no pass 'pronoun'; choose from speaker, exact"):
        resolvers.load(ResolverSettings("sieve", passes_off=["pronoun"]))


@pytest.mark.parametrize("resolver", RULED)
def test_every_ranking_is_ordered_sums_to_one_and_offers_a_new_entity(resolver):
    ranking, chains = prepared(MILL, resolver)
    for row in range(len(chains)):
        found = ranking.rank(row, chains)
        shares = [each.confidence for each in found]
        assert shares == sorted(shares, reverse=True)
        assert sum(shares) == pytest.approx(1)
        nearest = {int(np.flatnonzero(chains[:row] == chain)[-1]) for chain in chains[:row]}
        assert sorted(each.antecedent for each in found if each.antecedent is not None) == sorted(
            nearest
        )
        assert [each.antecedent for each in found].count(None) == 1
        assert all(each.reason for each in found)


def test_a_suggestion_names_its_rule_and_has_that_rule_s_measured_confidence():
    ranking, chains = prepared(MILL, "sieve")
    best = ranking.rank(LIND, chains)[0]
    assert (best.antecedent, best.reason) == (SHE, "last name")
    assert best.confidence == confidences("en", "gum")["sieve"].choices["last name"]


@pytest.mark.parametrize("resolver", RULED)
def test_what_the_annotator_ruled_out_is_never_offered(resolver):
    ranking, chains = prepared(MILL, resolver)
    assert all(chains[s.antecedent] != 0 for s in ranking.rank(LIND, chains, {0}) if s.antecedent)
    chains[1] = -1
    assert 1 not in [each.antecedent for each in ranking.rank(IT, chains)]


def test_the_annotator_s_chain_tells_a_name_s_gender():
    ranking, chains = prepared(
        "[Peter]a slept . [She]b sang . [Lind]b said [he]a snored .", "sieve"
    )
    assert ranking.rank(3, chains)[0].antecedent == 0
    assert ranking.rank(3, np.arange(4, dtype=np.int32))[0].antecedent == 2


@pytest.mark.parametrize("resolver", RULED)
def test_link_confidence_is_higher_for_a_match_than_for_a_clash(resolver):
    ranking, _ = prepared(MILL, resolver)
    match, clash = ranking.link_confidence(np.array([0, 1]), np.array([LIND, HE]))
    assert 1 > match > clash > 0


@pytest.mark.parametrize("resolver", RULED)
def test_a_table_may_be_empty_or_grow(resolver):
    snapshot, loaded = story(MILL), resolvers.load(ResolverSettings(resolver))
    table = describe(snapshot.document, [])
    assert not len(loaded.prepare(table).resolve())
    for size in (1, len(snapshot.mentions)):
        table = describe(snapshot.document, snapshot.mentions[:size], table)
        found = loaded.prepare(table).resolve()
    assert found.tolist() == prepared(MILL, resolver)[0].resolve().tolist()


def test_a_file_without_sentence_breaks_is_resolved_like_one_with_them():
    snapshot = story(" ".join([MILL] * 30))
    document = snapshot.document
    unbroken = replace(document, tokens=replace(document.tokens, sentences=np.zeros(1, np.int32)))
    with_breaks, without = (
        resolvers.load(ResolverSettings("sieve"))
        .prepare(describe(each, snapshot.mentions))
        .resolve()
        .tolist()
        for each in (document, unbroken)
    )
    assert without == with_breaks


def test_confidences_are_counted_from_right_and_wrong_choices(corefmap, tmp_path):
    snapshot = story("[Peter]a came . [Peter]a bowed . [Peter]a left . [Peter]b stayed .")
    formats.write([snapshot], tmp_path / "peter.conllu")
    corefmap("train", "rules", tmp_path / "peter.conllu", tmp_path / "rules.json", "--lang", "en")
    measured = json.loads((tmp_path / "rules.json").read_text())
    assert measured["names"]["choices"]["same name"] == (2 + 1) / (3 + 2)


def test_the_bundled_confidences_know_the_rules_by_their_present_names():
    reasons = {rule.reason for rules in PASSES.values() for rule in rules}
    for path in MEASURED.glob("*.json"):
        measured = confidences(*path.stem.split("-"))["sieve"].links.keys()
        assert measured <= reasons
        assert len(measured) > len(reasons) / 2
