"""The attributes that a journal of format 1 left out. It still holds its source's lines."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from corefmap.core.annotation.edits import Note, Stamp
from corefmap.core.annotation.facts import Facts
from corefmap.core.annotation.snapshot import OF_MENTION, Snapshot
from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.mention_fields import WITH_ATTRIBUTES


def with_source_attributes(
    begun: Snapshot, facts: Facts, stamp: Stamp, left_out: Container[int]
) -> Document:
    """Give the source's attributes to those of the `begun` mentions that `facts` still has.

    The document that is returned tells writers that a missing value was cleared.
    """
    document = begun.document
    complete = replace(document, source={**document.source, WITH_ATTRIBUTES: True})
    if not (source := _parsed(complete)):
        return document
    spans = {mention.id: mention.spans for mention in begun.mentions}
    same = {mention.id for mention in source.mentions if spans.get(mention.id) == mention.spans}
    kept = {id for id in same if id in facts.mentions and id not in left_out}
    for id in kept & source.attributes.keys():
        for name, value in source.attributes[id].items():
            facts.apply(Note(id, OF_MENTION + name, value), stamp)
    for entity in source.entities:
        for note, value in entity.notes().items() if entity.mentions[0] in kept else ():
            if note not in ("name", "type"):  # format 1 has those
                facts.apply(Note(entity.mentions[0], note, value), stamp)
    return complete


def _parsed(document: Document) -> Snapshot | None:
    source = dict(document.source)
    with suppress(CorefmapError, KeyError):
        match document.format:
            case "conllu":
                from corefmap.core.formats.conllu import reader as conllu

                return conllu.parse(source).snapshot
            case "webanno":
                from corefmap.core.formats.webanno import reader as webanno

                return webanno.parse(source, Path()).snapshot
            case "brat":
                from corefmap.core.formats.brat import reader as brat

                return brat.parse(document.text, source, Path()).snapshot
    return None
