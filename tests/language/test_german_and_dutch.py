"""The word lists, on trees that are written out."""

import pytest

from corefmap.core.language.features.categories import (
    Definiteness,
    Gender,
    Kind,
    Number,
    Pronoun,
    Role,
    Semantic,
)
from corefmap.core.language.lexicon.word_lists import lexicon
from tests.language.builders import parsed, table_of

NOUNS = {
    "de": {
        "Hund": "Gender=Masc|Number=Sing",
        "Mühle": "Gender=Fem|Number=Sing",
        "Haus": "Gender=Neut|Number=Sing",
        "Mädchen": "Gender=Neut|Number=Sing",
        "Kinder": "Gender=Neut|Number=Plur",
    },
    "nl": {
        "molen": "Gender=Com|Number=Sing",
        "moeder": "Gender=Com|Number=Sing",
        "vader": "Gender=Com|Number=Sing",
        "huis": "Gender=Neut|Number=Sing",
        "meisje": "Gender=Neut|Number=Sing",
        "kinderen": "Number=Plur",
    },
}


def nouns_that_fit(lang, pronoun):
    nouns = NOUNS[lang]
    sentences = [f"{noun}/NOUN/0/root/{morph}" for noun, morph in nouns.items()]
    document = parsed(*sentences, f"{lang}/VERB/0/root {pronoun}/PRON/1/obj", lang=lang)
    table = table_of(document, *nouns, f" {pronoun}")
    fits = (table.gender & table.gender[-1] > 0) & (table.number & table.number[-1] > 0)
    fits &= table.person == table.person[-1]
    return " ".join(noun for noun, fit in zip(nouns, fits, strict=False) if fit)


@pytest.mark.parametrize(
    ("lang", "pronoun", "nouns"),
    [
        ("de", "er", "Hund"),
        ("de", "ihn", "Hund"),
        ("de", "ihm", "Hund Haus Mädchen"),
        ("de", "es", "Haus Mädchen"),
        ("de", "sie", "Mühle Mädchen Kinder"),
        ("de", "ihnen", "Kinder"),
        ("de", "Sie", ""),
        ("de", "Ihnen", ""),
        ("nl", "hij", "molen vader"),
        ("nl", "zij", "molen moeder meisje kinderen"),
        ("nl", "het", "huis meisje"),
        ("nl", "'t", "huis meisje"),
        ("nl", "die", "molen moeder vader meisje kinderen"),
        ("nl", "dat", "huis meisje"),
        ("nl", "hen", "kinderen"),
    ],
)
def test_a_pronoun_fits_the_nouns_that_grammar_allows(lang, pronoun, nouns):
    assert nouns_that_fit(lang, pronoun) == nouns


def test_a_capital_makes_sie_polite_only_inside_a_sentence():
    document = parsed(
        "Sie/PRON/2/nsubj fragte/VERB/0/root :/PUNCT/4/punct Kommen/VERB/2/ccomp Sie/PRON/4/nsubj",
        lang="de",
    )
    assert table_of(document, "Sie", "Sie").person.tolist() == [3, 2]


@pytest.mark.parametrize(
    "forms",
    [
        "Hund Hundes Hunde",
        "Sohn Sohnes",
        "Haus Hauses Hause",
        "Mädchen Mädchens",
        "Name Namen Namens",
        "Kinder Kindern",
    ],
)
def test_the_cases_of_a_noun_are_one_word_even_without_a_lemma(forms):
    document = parsed(*(f"{form}/NOUN/0/root" for form in forms.split()), lang="de")
    assert len(set(table_of(document, *forms.split()).lemma)) == 1


def test_derived_words_keep_their_own_stems():
    assert len(set(map(lexicon("de").stem, ["spiel", "spieler", "spielerin"]))) == 3


def test_der_hund_and_des_hundes_have_the_same_words():
    document = parsed(
        "der/DET/2/det Hund/NOUN/0/root",
        "Napf/NOUN/0/root des/DET/3/det Hundes/NOUN/1/nmod/Case=Gen",
        lang="de",
    )
    table = table_of(document, "der Hund", "des Hundes")
    assert table.core[0] == table.core[1]
    assert table.definiteness.tolist() == [Definiteness.DEFINITE] * 2


def test_an_article_inside_a_preposition_makes_the_noun_definite():
    document = parsed("im/ADP/2/case Rathaus/NOUN/0/root", lang="de")
    assert table_of(document, "Rathaus").definiteness[0] == Definiteness.DEFINITE


@pytest.mark.parametrize(("lang", "word"), [("de", "ihr"), ("de", "sein"), ("nl", "haar")])
def test_a_pronoun_before_its_noun_is_a_possessor(lang, word):
    table = table_of(parsed(f"{word}/DET/2/det:poss Boot/NOUN/0/root", lang=lang), word)
    assert (table.pronoun[0], table.role[0]) == (Pronoun.POSSESSIVE, Role.POSSESSOR)


def test_dutch_haar_is_a_noun_where_the_tree_says_so():
    assert table_of(parsed("haar/NOUN/0/root", lang="nl"), "haar").kind[0] == Kind.NOUN


@pytest.mark.parametrize(
    ("lang", "title", "sex"),
    [
        ("de", "Frau", Gender.FEMININE),
        ("de", "Herrn", Gender.MASCULINE),
        ("nl", "mevrouw", Gender.FEMININE),
    ],
)
def test_a_title_tells_the_sex_and_is_no_part_of_the_name(lang, title, sex):
    document = parsed(f"{title}/NOUN/0/root Lind/PROPN/1/appos", "Lind/PROPN/0/root", lang=lang)
    table = table_of(document, f"{title} Lind", "Lind", "Lind")
    assert table.sex[0] == sex
    assert table.lemma[0] == table.lemma[2]


@pytest.mark.parametrize(
    ("lang", "noun", "semantic", "sex"),
    [
        ("de", "Verkehrsminister", Semantic.PERSON, Gender.ANY),
        ("de", "Oberbürgermeisterin", Semantic.PERSON, Gender.FEMININE),
        ("de", "Werkzeuge", Semantic.OBJECT, Gender.ANY),
        ("nl", "bouwbedrijf", Semantic.GROUP, Gender.ANY),
        ("nl", "buurvrouw", Semantic.PERSON, Gender.FEMININE),
        ("nl", "natuurbeheer", Semantic.ABSTRACT, Gender.ANY),
    ],
)
def test_a_compound_names_what_its_last_part_does(lang, noun, semantic, sex):
    table = table_of(parsed(f"{noun}/NOUN/0/root", lang=lang), noun)
    assert (table.semantic[0], table.sex[0]) == (semantic, sex)


@pytest.mark.parametrize("finite", ["VerbForm=Fin", "Mood=Ind"])
def test_the_verb_tells_she_from_they(finite):
    document = parsed(
        f"sie/PRON/2/nsubj singt/VERB/0/root/{finite}|Number=Sing",
        f"sie/PRON/2/nsubj singen/VERB/0/root/{finite}|Number=Plur",
        lang="de",
    )
    assert table_of(document, "sie", "sie").number.tolist() == [Number.SINGULAR, Number.PLURAL]


@pytest.mark.parametrize(
    ("lang", "sentence", "kind"),
    [
        ("de", "sagte/VERB/0/root Weidner/NOUN/1/nsubj", Kind.NAME),
        ("de", "mit/ADP/2/case Strom/NOUN/0/root", Kind.NOUN),
        ("de", "bellen/VERB/0/root Hunde/NOUN/1/nsubj/Number=Plur", Kind.NOUN),
        ("nl", "van/ADP/2/case Oosting/NOUN/0/root", Kind.NAME),
        ("nl", "van/ADP/2/case meel/NOUN/0/root", Kind.NOUN),
    ],
)
def test_a_bare_capitalised_noun_may_be_a_name_that_the_tagger_missed(lang, sentence, kind):
    document = parsed(sentence, lang=lang)
    assert table_of(document, document.words[-1]).kind[0] == kind


def test_an_office_before_a_name_is_among_its_words():
    document = parsed(
        "burgemeester/NOUN/0/root Verhoeven/PROPN/1/appos",
        "de/DET/2/det burgemeester/NOUN/0/root",
        lang="nl",
    )
    table = table_of(document, "burgemeester Verhoeven", "de burgemeester")
    assert table.lemma[1] in table.words[0]
