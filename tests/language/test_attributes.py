from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.document import Document, Mention, Tokens, Trees
from corefmap.core.language.features.categories import (
    Animacy,
    Definiteness,
    Gender,
    Kind,
    Number,
    Pronoun,
    Role,
    Semantic,
)
from corefmap.core.language.features.table import describe
from tests.language.builders import MILL, MILL_MENTIONS, marked, parsed, table_of

TABLE = table_of(MILL, *MILL_MENTIONS)
ADA, MILLER, OLD_MILL, BROTHERS, HER, SAILORS, LIND, THE_MILL = range(8)


def strings(table, column):
    return [table.strings[code] for code in column]


def test_a_name_is_known_by_its_last_word_and_its_first_name_tells_the_gender():
    assert (TABLE.kind[ADA], TABLE.gender[ADA]) == (Kind.NAME, Gender.FEMININE)
    assert strings(TABLE, TABLE.core)[ADA] == "ada lind"
    assert TABLE.lemma[ADA] == TABLE.lemma[LIND]
    assert (TABLE.gender[LIND], TABLE.animacy[LIND]) == (Gender.ANY, Animacy.ANY)


def test_nouns_get_class_animacy_and_gender_from_wordnet():
    assert TABLE.semantic[[SAILORS, THE_MILL]].tolist() == [Semantic.PERSON, Semantic.FACILITY]
    assert TABLE.animacy[[SAILORS, THE_MILL]].tolist() == [Animacy.ANIMATE, Animacy.INANIMATE]
    assert table_of(parsed("ballerina/NOUN/0/root"), "ballerina").sex[0] == Gender.FEMININE


def test_a_capitalised_noun_that_wordnet_lacks_is_a_name():
    document = parsed("Okafor/NOUN/0/root/Number=Sing", "Flour/NOUN/0/root/Number=Sing")
    assert table_of(document, "Okafor", "Flour").kind.tolist() == [Kind.NAME, Kind.NOUN]


def test_the_tree_gives_roles_definiteness_and_relations():
    assert TABLE.role[:6].tolist() == [
        *(Role.SUBJECT, Role.APPOSITION, Role.OBJECT),
        *(Role.SUBJECT, Role.POSSESSOR, Role.PREDICATE),
    ]
    assert TABLE.definiteness[[MILLER, OLD_MILL, BROTHERS, SAILORS]].tolist() == [
        *(Definiteness.INDEFINITE, Definiteness.DEFINITE),
        *(Definiteness.POSSESSED, Definiteness.BARE),
    ]
    assert TABLE.pronoun[HER] == Pronoun.POSSESSIVE
    assert (TABLE.apposition[MILLER], TABLE.subject[SAILORS]) == (ADA, BROTHERS)
    assert TABLE.sentence.tolist() == [0, 0, 0, 1, 1, 1, 2, 2]


def test_a_coordination_is_plural_and_its_second_part_shares_its_role():
    document = parsed(
        "Ada/PROPN/4/nsubj/Number=Sing and/CCONJ/3/cc Bo/PROPN/1/conj/Number=Sing left/VERB/0/root"
    )
    table = table_of(document, "Ada and Bo", "Ada", "Bo")
    assert table.number.tolist() == [Number.PLURAL, Number.SINGULAR, Number.SINGULAR]
    assert set(table.role) == {Role.SUBJECT}


def test_a_possessive_ending_is_no_part_of_the_string():
    document = parsed("Ada/PROPN/3/nmod:poss ’s/PART/1/case boat/NOUN/0/root")
    table = table_of(document, "Ada ’s", "Ada")
    assert table.string[0] == table.string[1]


def test_only_the_marked_part_of_a_token_or_a_broken_span_counts():
    document = parsed("A/DET/3/det Paris-based/ADJ/3/amod firm/NOUN/0/root")
    table = describe(document, [Mention(0, ((0, 1), (14, 18))), Mention(1, ((2, 7),))])
    assert strings(table, table.string) == ["a firm", "paris"]
    assert strings(table, table.lemma) == ["firm", "paris"]


def test_german_gender_is_grammatical_but_a_girl_may_be_she():
    document = parsed(
        "Das/DET/2/det Mädchen/NOUN/3/nsubj/Gender=Neut|Number=Sing steht/VERB/0/root"
        " im/ADP/5/case Hof/NOUN/3/obl/Gender=Masc|Number=Sing",
        "Sie/PRON/2/nsubj singt/VERB/0/root/Number=Sing|VerbForm=Fin",
        "Hören/VERB/0/root Sie/PRON/1/nsubj",
        lang="de",
    )
    table = table_of(document, "Das Mädchen", "Hof", "Sie", "Sie")
    assert table.gender[:2].tolist() == [Gender.NEUTER | Gender.FEMININE, Gender.MASCULINE]
    assert table.definiteness[1] == Definiteness.DEFINITE
    assert (table.number[2], table.person[2], table.person[3]) == (Number.SINGULAR, 3, 2)


def test_a_language_without_word_lists_relies_on_its_morphology():
    document = parsed(
        "Elle/PRON/2/nsubj/Gender=Fem|Number=Sing|Person=3 dort/VERB/0/root", lang="fr"
    )
    table = table_of(document, "Elle")
    assert (table.pronoun[0], table.gender[0]) == (Pronoun.PERSONAL, Gender.FEMININE)


def test_without_trees_or_tokens_the_words_still_tell():
    for document in (replace(MILL, trees=Trees()), Document("test", MILL.text, lang="en")):
        table = table_of(document, *MILL_MENTIONS)
        assert table.kind.tolist() == TABLE.kind.tolist()
        assert table.lemma[OLD_MILL] == table.lemma[THE_MILL]


def test_without_trees_a_full_stop_is_no_head():
    table = table_of(Document("test", "ADA . Who is there ?", lang="en"), "ADA .", "ADA")
    assert table.head.tolist() == [0, 0]


def test_no_mentions_give_empty_columns():
    table = describe(Document("test", "", lang="en"), [])
    assert len(table) == len(table.speaker) == len(table.enclosing) == len(table.subject) == 0


def test_rows_are_described_again_once_their_trees_arrive():
    mentions = marked(MILL, *MILL_MENTIONS)
    before = describe(replace(MILL, trees=Trees()), mentions)
    assert describe(MILL, mentions, before).role.tolist() == TABLE.role.tolist()


def test_given_speakers_are_named_as_mentions_would_name_them():
    document = replace(MILL, speakers=["Lind", "Bo", "Bo"])
    table = table_of(document, *MILL_MENTIONS)
    assert table.speaker[ADA] == table.addressee[THE_MILL] == table.string[LIND]


SPANS = st.sets(st.tuples(st.integers(0, 21), st.integers(1, 6)), max_size=12)


def mentions_at(places):
    tokens: Tokens = MILL.tokens
    found = {tokens.span(range(first, min(first + size, len(tokens)))) for first, size in places}
    return sorted((Mention(0, (span,)) for span in found), key=lambda mention: mention.order)


@given(SPANS, SPANS, SPANS)
def test_reusing_rows_gives_the_same_table(kept, removed, added):
    earlier = describe(MILL, mentions_at(kept | removed))
    assert len(earlier.next_string) == len(earlier.next_lemma)  # what is worked out is carried over
    same = {mention: mention for mention in earlier.mentions}
    mentions = [same.get(mention, mention) for mention in mentions_at(kept | added)]
    fresh, reused = describe(MILL, mentions), describe(MILL, mentions, earlier)
    for name in ("next_string", "next_lemma"):
        rows = (getattr(table, name).clip(max=len(mentions)) for table in (reused, fresh))
        assert np.array_equal(*rows)
    assert strings(reused, reused.string) == strings(fresh, fresh.string)
    assert np.array_equal(reused.values[:20], fresh.values[:20])


@given(SPANS)
def test_the_enclosing_mention_is_the_nearest_that_covers_it(places):
    mentions = mentions_at(places)
    expected = [
        max((row for row in range(own) if mentions[row].end >= mention.end), default=-1)
        for own, mention in enumerate(mentions)
    ]
    assert describe(MILL, mentions).enclosing.tolist() == expected
