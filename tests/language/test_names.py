"""Finding the name in a mention, and comparing names."""

from dataclasses import replace

import pytest

from corefmap.core.document import Trees
from corefmap.core.language.names import PART_OF_NAME, SAME_NAME, likeness, name_in
from tests.tui import texts


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("Come, [my dear Mr Lind].", "Mr Lind"),
        ("[Dear Ada], come.", "Ada"),
        ("She met [Ada van der Berg].", "Ada van der Berg"),
        ("[The Linds] left.", "Linds"),
        ("[She] left.", ""),
        ("Then [I] left.", ""),
        ("[Rain] fell, and more rain.", ""),
        ("It was [Monday].", ""),
        ("She met [Ada's brother].", ""),
        ("She met [Ada and Bo].", ""),
    ],
)
def test_a_name_is_found_without_a_parser(marked, name):
    snapshot = texts.snapshot(marked)
    assert name_in(snapshot.document, snapshot.mentions[0]) == name


def test_with_trees_a_coordination_has_no_name_but_its_parts_do():
    snapshot = texts.snapshot("[[Ada] and [Bo]] left")
    pos, deps = ["PROPN", "CCONJ", "PROPN", "VERB"], ["nsubj", "cc", "conj", "root"]
    document = replace(snapshot.document, trees=Trees(pos=pos, heads=[3, 1, -2, 0], deps=deps))
    assert [name_in(document, each) for each in snapshot.mentions] == ["", "Ada", "Bo"]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Mr. Lind", "MR LIND", SAME_NAME),
        ("Zoë", "Zoe\u0308", SAME_NAME),
        ("Lind", "Mr. Lind", PART_OF_NAME),
        ("Ada", "Ada Lind", PART_OF_NAME),
        ("Mr. Lind", "Mrs. Lind", 0),
        ("Miss Lind", "Mrs. Lind", 0),
        ("Mr. Lind", "Mary Lind", 0),
        ("Ada Lind", "Bo Lind", 0),
    ],
)
def test_titles_and_given_names_keep_a_family_apart(one, other, expected):
    assert likeness(one, other) == likeness(other, one) == expected
