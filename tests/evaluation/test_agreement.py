from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import AnnotationTask, masi_distance

from corefmap.core.adjudication.summary import DocumentAgreement
from corefmap.core.errors import CorefmapError
from corefmap.core.evaluation.alpha import Alpha
from corefmap.core.evaluation.opinions import Opinions
from tests.adjudication.teams import labelled, read_up_to
from tests.evaluation.bracketed import annotated

GUARD = "[The tall guard]a saw [Ada]b near the old mill by the river . [He]a greeted [her]b ."


def agreement(**texts):
    return DocumentAgreement.of(Opinions({n: annotated(t) for n, t in texts.items()}), listed=5)


@st.composite
def corpora(draw):
    """Documents, in each of which the same number of annotators give each mention a chain."""
    annotators = draw(st.integers(2, 4))
    labels = (st.lists(st.integers(0, 3), min_size=n, max_size=n) for n in (7, 3))
    return [draw(st.lists(own, min_size=annotators, max_size=annotators)) for own in labels]


@given(corpora())
def test_alpha_equals_that_of_nltk(documents):
    data = [
        (who, (number, unit), frozenset((number, u) for u, c in enumerate(own) if c == chain))
        for number, labels in enumerate(documents)
        for who, own in enumerate(labels)
        for unit, chain in enumerate(own)
    ]
    expected = AnnotationTask(data, distance=masi_distance).alpha()
    assert sum(map(Alpha.of, documents), Alpha()).value == pytest.approx(expected)


def test_agreement_on_spans_is_reported_apart_from_agreement_on_links():
    pair = agreement(ana=GUARD, bo=GUARD.replace("[The tall", "The [tall")).pairs["ana", "bo"]
    assert (pair.scores.mentions.f1, pair.heads.f1) == (0.75, 1)
    assert pair.scores.conll < pair.links.conll == pair.alpha.value == 1


def test_a_mention_that_one_annotator_missed_does_not_count_against_the_links():
    pair = agreement(ana=GUARD, bo=GUARD.replace("[her]b", "her")).pairs["ana", "bo"]
    assert pair.heads.recall == 0.75
    assert pair.links.conll == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [("saw", "saw '"), ("the old ", ""), ("guard", "gguard"), ("Ada", "Adah"), ("[The", '" [The')],
)
def test_copies_that_differ_by_a_token_are_aligned_by_their_text(old, new):
    changed = GUARD.replace(old, new)
    for found in agreement(ana=GUARD, bo=changed), agreement(ana=changed, bo=GUARD):
        assert found.pairs["ana", "bo"].scores.conll == 1
        assert found.decisions == 0


def test_a_long_copy_is_aligned_past_a_missing_paragraph():
    parts = [f"[Ada]a counted w{n} and v{n} ." for n in range(300)]
    found = agreement(ana=" ".join(parts), bo=" ".join(parts[:100] + parts[140:]))
    mentions = found.pairs["ana", "bo"].scores.mentions
    assert (mentions.recall, mentions.precision) == (260 / 300, 1)


def test_another_text_is_refused():
    with pytest.raises(CorefmapError, match="ana and bo have different texts"):
        agreement(ana=GUARD, bo="[It]a was quite another story , and [it]a went on and on")


def test_the_most_disputed_mentions_come_with_each_choice():
    text = "[Ada]a [Ada]a [Ada]a met [Eve]{0} . [She]{0} left [town]{1}"
    found = agreement(ana=text.format("a", "t"), bo=text.format("e", "_"))
    assert [(m.wording, m.mentions, m.choices) for m in found.most_disputed] == [
        ("Eve", 2, {"ana": "“Ada”", "bo": "new entity"}),
        ("town", 1, {"ana": "new entity", "bo": "non-referring"}),
    ]
    assert (found.mentions, found.disputed, found.decisions) == (6, 3, 2)


def test_a_pair_is_compared_as_if_there_were_no_third_person():
    ana, bo = annotated(GUARD), annotated(GUARD.replace("[her]b", "[her]a"))
    alone = DocumentAgreement.of(Opinions({"ana": ana, "bo": bo}), 0)
    for third in read_up_to(ana, 1), annotated(GUARD.replace(" [her]b", "")):
        found = DocumentAgreement.of(Opinions({"aa": third, "ana": ana, "bo": bo}), 0)
        assert found.pairs["ana", "bo"] == alone.pairs["ana", "bo"]


def test_a_third_person_who_has_barely_begun_hides_nothing_from_the_alpha_of_all():
    ana, bo = annotated(GUARD), annotated(GUARD.replace("[her]b", "[her]a"))
    found = DocumentAgreement.of(Opinions({"ana": ana, "bo": bo, "cy": read_up_to(ana, 1)}), 0)
    assert found.alpha.value == pytest.approx(found.pairs["ana", "bo"].alpha.value, abs=0.15)
    assert found.decisions == 1


def test_a_link_to_a_mention_that_is_itself_disputed_is_given_as_the_annotator_made_it():
    text = "{} stood . [It]{} fell ."
    found = agreement(ana="[the mill]a stood . It fell .", bo=text.format("the [mill]a", "a"))
    assert {m.wording: m.choices["bo"] for m in found.most_disputed} == {
        "the mill": "first of a chain with “It”, marking “mill”",
        "It": "“mill”",
    }


def test_types_are_compared_and_notes_are_listed():
    ana = replace(labelled(annotated(GUARD), type="place"), unsure={1: "which Ada?"})
    bo = labelled(annotated(GUARD), type="person")
    found = DocumentAgreement.of(Opinions({"ana": ana, "bo": bo}), 5)
    assert found.pairs["ana", "bo"].types == 0
    assert found.most_disputed[0].choices["bo"] == "new entity, type “person”"
    assert [(m.wording, m.notes) for m in found.noted] == [("Ada", {"ana": "which Ada?"})]
