"""Attributes, cast ids and speakers in agreement and adjudication."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.adjudication.deciding import take_favourites
from corefmap.core.adjudication.majority import majority
from corefmap.core.adjudication.summary import DocumentAgreement
from corefmap.core.evaluation.agreement import PairAgreement, value_differences
from tests.adjudication.teams import (
    disputes_of,
    labelled,
    opinions_of,
    result,
    side_with,
    take,
    undecided,
)
from tests.adjudication.test_update import Adjudication, story
from tests.evaluation.bracketed import annotations, chains, wordings

ROLES = {"s": "subject", "o": "object", "x": "other"}


def with_roles(snapshot, letters):
    """A letter for each mention; `-` is no value."""
    given = zip(snapshot.mentions, letters, strict=False)
    return replace(snapshot, attributes={m.id: {"role": ROLES[c]} for m, c in given if c != "-"})


def roles(snapshot):
    values = (snapshot.attributes.get(m.id, {}).get("role") for m in snapshot.mentions)
    letters = {value: letter for letter, value in ROLES.items()}
    return "".join(letters.get(value, "-") for value in values)


def told(letters, links="aeamma"):
    return with_roles(story(links), letters)


def test_rival_values_are_a_dispute_and_an_uncontradicted_one_is_kept():
    disputes = disputes_of(told("soso-o"), told("sooos-"))
    assert undecided(disputes) == [["She"]] and roles(result(disputes)) == "so-oso"
    summary = DocumentAgreement.of(disputes.opinions, 1)
    assert [*summary.most_disputed[0].choices.values()] == [
        "“Ada”, role “subject”",
        "“Ada”, role “object”",
    ]
    take(disputes, 2, 1)
    assert roles(result(disputes)) == "soooso"
    assert ["Ada", "She", "her"] in wordings(result(disputes))
    assert [disputes.holds(2, choice) for choice in disputes.choices(2)] == [False, True]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"cast": "c1"}, {"cast": "c2"}),
        ({"attributes": (("sex", "f"),)}, {"attributes": (("sex", "m"),)}),
    ],
)
def test_rival_cast_ids_or_attributes_of_an_entity_are_one_dispute(one, other):
    first, second = labelled(story("aeamma"), **one), labelled(story("aeamma"), **other)
    disputes = disputes_of(first, second)
    assert undecided(disputes) == [["Ada", "She", "her"]] and side_with(disputes, 1) == 1
    assert result(disputes).entities[0].notes() == second.entities[0].notes()
    alone = result(disputes_of(story("aeamma"), first)).entities[0]
    assert alone.settled and alone.notes() == first.entities[0].notes()


@given(annotations(6), annotations(6), st.text("sox", min_size=12, max_size=12), st.integers(0, 1))
def test_siding_with_one_person_throughout_gives_their_values(one, other, letters, who):
    team = with_roles(one, letters[:6]), with_roles(other, letters[6:])
    disputes = disputes_of(*team)
    side_with(disputes, who)
    assert chains(result(disputes)) == chains(team[who])
    assert roles(result(disputes)) == roles(team[who])


def test_a_majority_votes_on_each_value_and_reports_a_tie():
    team = told("sos"), told("soo"), told("ox-")
    voted = majority(opinions_of(*team))
    assert roles(voted) == "so----"
    assert "“She” gets no role, for want of a majority" in str(voted.problems[0])
    disputes = disputes_of(*team)
    with disputes.annotation.action("vote"):
        take_favourites(disputes)
    assert roles(result(disputes)) == "so----" and undecided(disputes) == [["She"]]


def test_an_attribute_that_is_added_later_reopens_only_where_its_values_differ():
    adjudication = Adjudication(story("aeamma"), story("aeemma"))
    side_with(adjudication.disputes, 0)
    assert adjudication.follow(told("sososo"), told("sososo", "aeemma")) == []
    assert roles(adjudication.result) == "sososo"
    assert adjudication.follow(told("sososo"), told("sooosx", "aeemma")) == [["She"], ["her"]]


def test_a_decided_value_stays_until_somebody_gives_one_that_is_new():
    adjudication = Adjudication(told("sos"), told("soo"))
    side_with(adjudication.disputes, 0)
    assert adjudication.follow(told("soso"), told("sooo")) == []
    assert roles(adjudication.result) == "soso--"
    assert adjudication.follow(told("soso"), told("soxo")) == [["She"]]


def test_a_speaker_is_kept_if_all_mean_one_entity():
    def spoken_by(row):
        snapshot = story("aeamma")
        return replace(snapshot, voices={(14, "speaker"): snapshot.mentions[row].id})

    assert result(disputes_of(spoken_by(0), spoken_by(2))).voices == spoken_by(0).voices
    voted = majority(opinions_of(spoken_by(0), spoken_by(1)))
    assert not voted.voices and "gets no speaker" in str(voted.problems[0])
    adjudication = Adjudication(story("aeamma"), story("aeamma"))
    adjudication.follow(spoken_by(1), story("aeamma"))
    assert adjudication.result.voices == spoken_by(1).voices


def test_agreement_on_an_attribute_is_a_share_and_cohens_kappa():
    pair = PairAgreement.of(*opinions_of(told("ssoos-"), told("sooo--")).pair(0, 1))
    role = (pair + pair).attributes["role"]
    assert (role.both, role.only_one, role.same, role.kappa) == (8, 2, 0.75, 0.5)


def test_a_wrong_link_is_not_also_a_wrong_value():
    key = labelled(told("s"), type="person")
    response = labelled(told("o", "aeemma"), type="place")
    found = value_differences(*opinions_of(key, response).pair(0, 1))
    assert [each[1:] for each in found] == [
        ("type", "person", "place"),
        ("role", "subject", "object"),
    ]
