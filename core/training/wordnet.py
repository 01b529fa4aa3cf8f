"""Derive the compact noun table from the database files of WordNet 3.0."""

import io
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_text
from corefmap.core.language.features.categories import Gender, Semantic
from corefmap.core.language.lexicon.word_lists import lexicon

# By the number of the lexicographer's file; the others are abstract.
_FILES = {
    Semantic.EVENT: (4, 11, 22),
    Semantic.ANIMAL: (5,),
    Semantic.OBJECT: (6, 8),
    Semantic.SUBSTANCE: (13, 27),
    Semantic.GROUP: (14,),
    Semantic.PLACE: (15, 17),
    Semantic.PERSON: (18,),
    Semantic.PLANT: (20,),
    Semantic.QUANTITY: (21, 23),
    Semantic.TIME: (28,),
}
# Senses, as a lemma and its rank, whose whole subtree has a class that the files do not tell.
_SUBTREES = {
    Semantic.FACILITY: (("structure", 0), ("facility", 0), ("way", 5)),
    Semantic.VEHICLE: (("vehicle", 0), ("public_transport", 0)),
    Semantic.PERSON: (("person", 0),),
    Semantic.ANIMAL: (("animal", 0),),
}
_CLASS_OF_FILE = {file: semantic for semantic, files in _FILES.items() for file in files}


@dataclass(frozen=True)
class _Sense:
    """One line of WordNet's file of nouns."""

    file: int
    words: list[str]
    parent: str | None
    gloss: str


def derive(folder: Path) -> bytes:
    """The contents of the table's file."""
    try:
        notice, senses = _read_senses(folder / "data.noun")
        ranked = _read_index(folder / "index.noun")
        subtrees = {
            ranked[lemma][rank]: semantic
            for semantic, tops in _SUBTREES.items()
            for lemma, rank in tops
            if rank < len(ranked.get(lemma, ()))
        }
        chosen = _commonest(ranked, senses)
        order = _pre_order(senses, set(chosen.values()))
    except (ValueError, IndexError, KeyError) as error:
        raise CorefmapError(
            "these are not WordNet's noun files", "name WordNet 3.0's `dict` folder", folder
        ) from error
    numbers = {key: number for number, key in enumerate(order, 1)}
    parents, depths, classes, sexes = [0], [0], [0], [int(Gender.ANY)]
    inherited: dict[str | None, Semantic | None] = {None: None}
    for key in order:
        sense = senses[key]
        inherited[key] = subtrees.get(key, inherited[sense.parent])
        semantic = inherited[key] or _CLASS_OF_FILE.get(sense.file, Semantic.ABSTRACT)
        parent = numbers[sense.parent or order[0]]
        parents.append(parent)
        depths.append(depths[parent] + 1 if sense.parent else 0)
        classes.append(semantic)
        sexes.append(_sex(sense) if semantic == Semantic.PERSON else Gender.ANY)
    file = io.BytesIO()
    np.savez_compressed(
        file,
        notice=np.frombuffer(notice.encode(), np.uint8),
        lemmas=np.frombuffer("\n".join(chosen).encode(), np.uint8),
        senses=np.array([numbers[key] for key in chosen.values()], np.int32),
        parents=np.array(parents, np.int32),
        depths=np.array(depths, np.int8),
        classes=np.array(classes, np.int8),
        sexes=np.array(sexes, np.int8),
    )
    return file.getvalue()


def _read_senses(path: Path) -> tuple[str, dict[str, _Sense]]:
    notice, senses = [], {}
    for line in read_text(path).splitlines():
        if line.startswith(" "):
            notice.append(line.strip().partition(" ")[2])
            continue
        entry, _, gloss = line.partition(" | ")
        key, file, _, count, *rest = entry.split()
        words, pointers = rest[: 2 * int(count, 16) : 2], rest[2 * int(count, 16) + 1 :]
        above = (pointers[i + 1] for i in range(0, len(pointers), 4) if pointers[i][0] == "@")
        senses[key] = _Sense(int(file), words, next(above, None), gloss)
    return "\n".join(notice), senses


def _read_index(path: Path) -> dict[str, list[str]]:
    """The senses of each lemma, commonest first."""
    entries = (line.split() for line in read_text(path).splitlines() if not line.startswith(" "))
    return {fields[0]: fields[-int(fields[2]) :] for fields in entries}


def _commonest(ranked: dict[str, list[str]], senses: dict[str, _Sense]) -> dict[str, str]:
    """One sense for "china" and another for "China". Only names may have several words."""
    chosen: dict[str, str] = {}
    for lemma, keys in ranked.items():
        for key in keys:
            for word in senses[key].words:
                if word.lower() == lemma and not (word.islower() and "_" in word):
                    spelled = lemma if word.islower() else lemma.capitalize()
                    chosen.setdefault(spelled.replace("_", " "), key)
    return chosen


def _pre_order(senses: dict[str, _Sense], used: set[str]) -> list[str]:
    """The senses in use and their ancestors."""
    children: defaultdict[str | None, set[str]] = defaultdict(set)
    for key in used:
        step: str | None = key
        while step is not None and step not in children[senses[step].parent]:
            children[senses[step].parent].add(step)
            step = senses[step].parent
    order, stack = [], sorted(children[None])
    while stack:
        order.append(stack.pop())
        stack += sorted(children[order[-1]])
    return order


def _sex(sense: _Sense) -> int:
    """From the first words of the gloss: "a woman who ...", "an unmarried man"."""
    opening = re.split(r" (?:of|who|whose|for|to|in|with|that) |[;,]", sense.gloss)[0].split()[:5]
    named = {lexicon("en").sexes.get(word) for word in opening} - {None}
    return (named.pop() if len(named) == 1 else None) or Gender.ANY
