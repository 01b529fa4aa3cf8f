"""Generated documents go through every writer and reader, are edited, and go through again."""

import re
from dataclasses import replace
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core import formats
from corefmap.core.annotation import Annotation, linking, marking
from corefmap.core.annotation.attributes import Attribute, set_value
from corefmap.core.annotation.snapshot import Relation, Snapshot
from corefmap.core.document import Document
from corefmap.core.formats.draft import lay_out
from tests.formats.samples import STORIES, load, udapi_document, validator_errors

EXTENSIONS = (".conll", ".conllu", ".jsonlines", ".json", ".xmi", ".ann", ".tsv", ".coref.jsonl")
ODD_WORDS = [
    "#",
    "-",
    "_",
    "(",
    ")",
    "*",
    "|",
    "(1)",
    "7",
    "🦊",
    "a\\t",
    "->",
    "[1]",
    "#Text=",
    ".",
]
WORDS = st.sampled_from(["Ada", "mill", "Zoë", "she", "Paris-based", "漢字", *ODD_WORDS])
NAMES = st.sampled_from(["Ada Lind", "a-b (c), d|e", "50%_x", "名"])
ATTRIBUTES = ("role", "infstat", "Note_2")
VALUES = ("", "yes", "giv:act", "a-b (c), d|e=f", "50%_x[1]", "*", "名")
NUMBERS = st.integers(0, 999)
EDITS = st.lists(
    st.tuples(st.sampled_from("aaappppdrgnbsxtmmec"), *[NUMBERS] * 3, NAMES),
    min_size=4,
    max_size=14,
)


@st.composite
def documents(draw):
    sentences = draw(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=4))
    words = [word for sentence in sentences for word in sentence]
    text, tokens = lay_out(words, [0, *accumulate(map(len, sentences[:-1]))])
    return Snapshot(Document("story", text, tokens, format="mmax"))


def edited(snapshot, edits):
    """Any span may be marked, also one that starts or ends inside a token."""
    annotation, text = Annotation.imported(snapshot), snapshot.document.text
    letters = [offset for offset, letter in enumerate(text) if not letter.isspace()]

    def span(first, length):
        first %= len(letters)
        return letters[first], letters[min(first + length % 12, len(letters) - 1)] + 1

    for kind, a, b, c, name in edits:
        ids = [
            id
            for id in annotation.facts.mentions
            if id not in annotation.facts.flags["non_referring"]
        ]
        one, other = (ids[n % len(ids)] if ids else None for n in (a, b))
        spans = marking.normalise_spans(text, [span(b, c), span(a, 0)][: 1 + (kind == "g")])
        fresh = marking.mention_at(annotation, spans) is None
        with annotation.action(kind):
            if kind in "apg" and fresh:
                new = marking.add(annotation, spans)
                linking.new_entity(annotation, new)
                if kind != "a" and ids:
                    linking.pick(annotation, new, one)
            elif not ids:
                continue
            elif kind == "d":
                marking.delete(annotation, one)
            elif kind == "r" and fresh:
                marking.resize(annotation, one, spans)
            elif kind in "nt":
                linking.set_entity_note(annotation, one, "name" if kind == "n" else "type", name)
            elif kind in "me":
                attribute = Attribute(ATTRIBUTES[c % 3], "mention" if kind == "m" else "entity")
                set_value(annotation, one, attribute, VALUES[b % len(VALUES)])
            elif kind == "c":
                linking.set_entity_note(annotation, one, "cast", ("", "c7k", "c8m")[c % 3])
            elif kind == "x":
                linking.set_non_referring(annotation, one, True)
            elif kind in "bs" and annotation.chains.of[one] != annotation.chains.of[other]:
                relation = Relation("bridge" if kind == "b" else "split", one, other)
                linking.relate(annotation, relation, True)
    return annotation.snapshot(snapshot.document)


def letters_of(snapshot):
    """Each mention as the positions of its letters, which no change of spacing moves."""
    text = snapshot.document.text
    rank = list(accumulate(not letter.isspace() for letter in text))
    return {
        mention.id: frozenset(
            rank[n] for a, b in mention.spans for n in range(a, b) if text[n].strip()
        )
        for mention in snapshot.mentions
    }


def assert_survives(snapshot, path):
    """All that is not read back has been counted, and the rest has the same chains."""
    notes = " ".join(note.message for note in formats.write([snapshot], path, overwrite=True))
    (back,) = formats.read(path)
    assert all(problem.message.startswith("no chains:") for problem in back.problems)
    assert "".join(back.document.text.split()) == "".join(snapshot.document.text.split())
    before, after = letters_of(snapshot), letters_of(back)
    dropped = sum(map(int, re.findall(r"dropped (\d+) (?:\S+ )?mention", notes)))
    assert len(before) - len(after) == dropped
    names = "entity name" not in notes
    kept = set(after.values())
    expected = {
        (frozenset(before[id] for id in e.mentions) & kept, names and e.name)
        for e in snapshot.entities
    }
    found = {(frozenset(after[id] for id in e.mentions), names and e.name) for e in back.entities}
    assert found == {(chain, name) for chain, name in expected if chain}
    if not dropped and not re.search("bridging|split antecedent", notes):
        assert related(back, after) == related(snapshot, before)
    if not dropped and not re.search("attribute value|cast id", notes):
        assert described(back, after) == described(snapshot, before)
    return back


def described(snapshot, letters):
    """A format with a field of that name has an entity's attribute on each of its mentions."""
    return {
        (letters[id], entity.cast, *sorted({**dict(entity.attributes), **own}.items()))
        for entity in snapshot.entities
        for id in entity.mentions
        for own in [snapshot.attributes.get(id, {})]
    }


def related(snapshot, letters):
    chain = {
        id: frozenset(map(letters.get, e.mentions)) for e in snapshot.entities for id in e.mentions
    }
    return {(r.kind, chain[r.anaphor], chain[r.antecedent], r.label) for r in snapshot.relations}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round_trips")


@pytest.mark.parametrize("extension", EXTENSIONS)
@given(documents(), EDITS, EDITS)
def test_chains_survive_writing_and_writing_back(folder, extension, document, first, second):
    path = folder / f"story{extension}"
    back = assert_survives(edited(document, first), path)
    assert_survives(edited(back, second), path)


@pytest.mark.parametrize("story", [name for name in STORIES if name != "mmax"])
@given(EDITS)
def test_edits_are_written_into_the_source(folder, story, edits):
    name = next(iter(STORIES[story]))
    assert_survives(edited(load(folder, STORIES[story]), edits), folder / f"edited-{name}")


@given(st.one_of(documents(), st.none()), EDITS)
def test_the_validator_accepts_conllu_and_udapi_finds_the_same_chains(folder, document, edits):
    snapshot = edited(document or load(folder, STORIES["conllu"]), edits)
    back = assert_survives(snapshot, folder / "udapi.conllu")
    assert validator_errors(folder / "udapi.conllu") == []
    wording = {
        m.id: "".join(back.document.wording(m).replace("…", "").split()) for m in back.mentions
    }
    theirs = udapi_document(folder / "udapi.conllu").coref_entities
    found = [sorted("".join(word.form for word in m.words) for m in e.mentions) for e in theirs]
    assert sorted(found) == sorted(sorted(map(wording.get, e.mentions)) for e in back.entities)


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("story", STORIES)
def test_machine_made_chains_come_back_unsettled(tmp_path, story, extension):
    snapshot = load(tmp_path, STORIES[story])
    entities = [type(entity)(entity.mentions, False) for entity in snapshot.entities]
    path = tmp_path / f"guess{extension}"
    formats.write(
        [replace(snapshot, entities=entities, machine_made=True, made_with="small 1")], path
    )
    (guess,) = formats.read(path)
    assert guess.machine_made
    assert guess.made_with == ("" if extension == ".tsv" else "small 1")
    assert [entity.settled for entity in guess.entities] == [False] * 3

    formats.write(
        [replace(guess, entities=snapshot.entities, machine_made=False)], path, None, True
    )
    assert not formats.read(path)[0].machine_made
    assert "small 1" not in path.read_text()
