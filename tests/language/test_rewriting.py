from dataclasses import replace

import pytest
from msgspec import structs

from corefmap.core.language.resolved_text import resolved
from tests.resolvers.rules.trials import story


@pytest.mark.parametrize(
    ("bracketed", "text"),
    [
        ("Who founded [the mill]a ? When was [it]a sold ?", "When was the mill sold ?"),
        ("[The mill]a burned . We saw [it]a . [It]a fell .", "We saw the mill . The mill fell ."),
        ("[A miller]a came . [He]a lost [his]a hat .", "The miller lost the miller's hat ."),
        ("[The millers]a came . [Their]a cart broke .", "The millers' cart broke ."),
        ("[Ada 's]a dog ran . We called [her]a .", "We called Ada ."),
        ("[She]a sang . [Ada Lind]a bowed .", "Ada Lind sang . Ada Lind bowed ."),
        (
            "[Ada Lind]a won . [Lind]a smiled . [The woman]a left .",
            "Ada Lind smiled . Ada Lind left .",
        ),
        ("[Ada]a met [[her]a brother]b . [He]b waved .", "Ada's brother . Ada's brother waved ."),
        ("[The man who sold [his]a mill]a left . [He]a wept .", "The man wept ."),
        ("[Tarek 's]a angry . We saw [him]a .", "We saw Tarek ."),
        ("[Zorblax]a came . We saw [him]a .", "We saw Zorblax ."),
        ("[Zorblax 's dog]a came . We saw [it]a .", "We saw Zorblax 's dog ."),
        ("[Boats]a sink . We sold [them]a .", "We sold boats ."),
        ("[Ada]a came . [She]a is [a miller]a .", "Ada is a miller ."),
        ("[eBay]a grew . [It]a hired staff .", "eBay hired staff ."),
    ],
)
def test_an_anaphor_becomes_its_entity_s_best_name(bracketed, text):
    assert resolved(story(bracketed)).document.text.endswith(text)


@pytest.mark.parametrize(
    "bracketed",
    [
        "[Ada]a hurt [herself]a .",
        "[Ada]a is [the miller]a .",
        "[The miller]a is [Ada]a .",
        "[She]a is [Ada]a .",
        "[Our plan]a failed . [That]a was [our plan]a .",
        "[This]a has become [our plan]a .",
        "I think [that]a is [our plan]a .",
        "[Ada]a , [the miller]a , sang .",
        '[Ada]a said , " [I]a am tired . "',
        "[He]a sang . [He]a bowed .",
        "[It]_ rains on [the mill]a .",
    ],
)
def test_what_a_name_cannot_stand_for_stays(bracketed):
    snapshot = story(bracketed)
    assert resolved(snapshot).document.text == snapshot.document.text


@pytest.mark.parametrize(
    ("lang", "bracketed", "text"),
    [
        ("de", "[Anna]a kam . [Ihr]a Hund bellte .", "Annas Hund bellte ."),
        ("de", "[Ein alter Hund]a bellte . Wir sahen [ihn]a .", "Wir sahen den Hund ."),
        ("de", "[Der Hund]a bellte . [Sein]a Fell war nass .", "Sein Fell war nass ."),
        ("nl", "[Anna]a kwam . [Haar]a hond blafte .", "Anna's hond blafte ."),
    ],
)
def test_possessives_and_articles_follow_the_language(lang, bracketed, text):
    assert resolved(story(bracketed, lang)).document.text.endswith(text)


def test_the_name_that_a_person_gave_comes_first():
    snapshot = story("[She]a sang . [Her]a voice broke .")
    named = replace(snapshot, entities=[structs.replace(snapshot.entities[0], name="the singer")])
    assert resolved(named).document.text == "The singer sang . The singer's voice broke ."
