"""Trees from spaCy's own English and German models, rewritten as Universal Dependencies.

Those models differ from UD in their labels, and in their heads: they hang a noun under its
preposition and a predicate under its verb, where UD puts the content word on top.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

_COMPONENT = "corefmap_universal_dependencies"
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_VERBAL = ("VERB", "AUX")


class ParsedWord(NamedTuple):
    """A word's tag and its place in a tree."""

    pos: str
    head: int  # a position in the same list; a root names itself
    dep: str
    possessive: bool = False


@dataclass(frozen=True)
class LabelSet:
    """How the dependency labels of one treebank become those of Universal Dependencies.

    `lifts` maps a label and its head's tag to the label that this head gets, one level down.

    `labels` renames; "mo NOUN" goes before "mo nominal", and that before "mo".
    """

    lifts: Mapping[tuple[str, str], str]
    labels: Mapping[str, str]


def _renaming(table: Mapping[str, str]) -> dict[str, str]:
    return {theirs: ours for ours, group in table.items() for theirs in group.split(", ")}


_CLEAR = LabelSet(
    lifts={
        **{("pobj", pos): "case" for pos in ("ADP", "SCONJ", "VERB", "PART", "ADV")},
        **{("pcomp", pos): "mark" for pos in ("ADP", "SCONJ")},
        **{(predicate, "AUX"): "cop" for predicate in ("attr", "acomp")},
    },
    labels=_renaming(
        {
            "acl:relcl": "relcl",
            "advcl": "prep verbal",
            "advmod": "neg, quantmod",
            "aux:pass": "auxpass",
            "cc:preconj": "preconj",
            "compound": "nmod",
            "compound:prt": "prt",
            "csubj:pass": "csubjpass",
            "dep": "meta",
            "det:predet": "predet",
            "discourse": "intj",
            "iobj": "dative",
            "mark": "aux PART",
            "nmod:poss": "poss",
            "nsubj": "attr",  # what is left of it: "there is [a mill]"
            "nsubj:pass": "nsubjpass",
            "obj": "dobj",
            "obl": "prep, pobj, pcomp, npadvmod",
            "obl:agent": "agent",
            "xcomp": "acomp, oprd",
        }
    ),
)

_TIGER = LabelSet(
    lifts={
        ("nk", "ADP"): "case",
        ("cj", "CCONJ"): "cc",
        ("oc", "AUX"): "aux",
        ("pd", "AUX"): "cop",
    },
    labels=_renaming(
        {
            "acl": "re",
            "acl:relcl": "rc",
            "advcl": "mo verbal, cc verbal",
            "advmod": "mo, ng, avc, adc, mnr, op, cc, nk ADV",
            "amod": "nk",
            "appos": "app, nk nominal",
            "case": "cm, ac",
            "cc": "ju, cd CCONJ",
            "ccomp": "oc, rs",
            "compound": "nmc",
            "compound:prt": "svp",
            "conj": "cj, cd",
            "csubj": "sb verbal",
            "det": "nk DET, nk PRON",
            "discourse": "dm",
            "expl": "ep, ph",
            "flat": "pnc, uc",
            "mark": "cp, pm",
            "nmod": "ag, pg, mnr nominal",
            "nsubj": "sb, sp",
            "nummod": "nk NUM",
            "obj": "oa, oa2, og",
            "obl": "mo nominal, op nominal, cc nominal, cvc, ams",
            "obl:agent": "sbp",
            "obl:arg": "da",
            "parataxis": "par",
            "vocative": "vo",
            "xcomp": "pd",
        }
    ),
)


LABEL_SETS = {"pobj": _CLEAR, "nk": _TIGER}
"""By a label that no other set has."""


def with_ud_labels(nlp: Language) -> Language:
    """The same pipeline, with a last step that rewrites its trees if they need it."""
    for sign in LABEL_SETS.keys() & nlp.pipe_labels.get("parser", ()):
        nlp.add_pipe(_COMPONENT, config={"sign": sign})
    return nlp


@Language.factory(_COMPONENT)
def _component(nlp: Language, name: str, sign: str) -> Callable[[Doc], Doc]:
    def rewritten(doc: Doc) -> Doc:
        given = [ParsedWord(t.pos_, t.head.i, t.dep_, "Poss=Yes" in t.morph) for t in doc]
        words = to_ud(given, LABEL_SETS[sign])
        offsets = np.array([word.head - place for place, word in enumerate(words)], np.int64)
        deps = np.array([doc.vocab.strings.add(word.dep) for word in words], np.uint64)
        columns: Any = np.column_stack([offsets.view(np.uint64), deps])
        return doc.from_array(["HEAD", "DEP"], columns)

    return rewritten


def to_ud(words: Sequence[ParsedWord], labels: LabelSet) -> list[ParsedWord]:
    tree = _EditableTree(words)
    for word in tree.bottom_up():
        tree.lift_content_word(word, labels)
    for word in set(range(len(words))) - tree.lowered:
        tree.rename(word, labels)
    for word in range(len(words)):
        tree.put_first_on_top(word)
    return [
        word._replace(head=head, dep=dep)
        for word, head, dep in zip(words, tree.heads, tree.deps, strict=True)
    ]


class _EditableTree:
    """A dependency tree while it is being rewritten."""

    def __init__(self, words: Sequence[ParsedWord]) -> None:
        self.words = words
        self.heads = [word.head for word in words]
        self.deps = [word.dep for word in words]
        self.lowered: set[int] = set()  # their labels are UD's already
        self.children: list[set[int]] = [set() for _ in words]
        for word, head in enumerate(self.heads):
            if head != word:
                self.children[head].add(word)

    def bottom_up(self) -> list[int]:
        order = [word for word, head in enumerate(self.heads) if head == word]
        for word in order:
            order.extend(self.children[word])
        return order[::-1]

    def attach(self, word: int, head: int) -> None:
        self.children[self.heads[word]].discard(word)
        self.heads[word] = head
        if head != word:
            self.children[head].add(word)

    def swap(self, head: int, child: int, label: str) -> None:
        """The child takes the head's place, label and other children."""
        self.attach(child, child if self.heads[head] == head else self.heads[head])
        for word in [head, *self.children[head]]:
            self.attach(word, child)
        self.deps[child], self.deps[head] = self.deps[head], label

    def lift_content_word(self, head: int, labels: LabelSet) -> None:
        pos, children = self.words[head].pos, self.children[head]
        content = [child for child in children if (self.deps[child], pos) in labels.lifts]
        if content and not any(self.deps[child] == "expl" for child in children):
            child = min(content, key=self._lightness)
            self.swap(head, child, labels.lifts[self.deps[child], pos])
            self.lowered.add(head)

    def _lightness(self, word: int) -> tuple[bool, bool, int]:
        """The first noun heads a flat phrase, and failing that its last word."""
        pos = self.words[word].pos
        noun = pos in ("NOUN", "PROPN")
        return not noun, pos not in _NOMINAL, word if noun else -word

    def rename(self, word: int, labels: LabelSet) -> None:
        pos, dep = self.words[word].pos, self.deps[word]
        kind = "nominal" if pos in _NOMINAL else "verbal" if pos in _VERBAL else ""
        keys = (f"{dep} {pos}", f"{dep} {kind}", dep)
        dep = next((labels.labels[key] for key in keys if key in labels.labels), dep)
        head = self.heads[word]
        if self.words[head].pos in _NOMINAL and not self._is_predicate(head):
            dep = {"obl": "nmod", "advcl": "acl"}.get(dep, dep)
        self.deps[word] = "det:poss" if dep == "det" and self.words[word].possessive else dep

    def _is_predicate(self, word: int) -> bool:
        return any(self.deps[child] == "cop" for child in self.children[word])

    def put_first_on_top(self, word: int) -> None:
        """UD hangs a name under its first word, and conjuncts under the first of them."""
        head, dep = self.heads[word], self.deps[word]
        if dep == "flat" and word < head:
            self.swap(head, word, "flat")
        elif dep == "conj" and self.deps[head] == "conj":
            self.attach(word, self.heads[head])
        elif dep == "cc" and head < word:
            later = [c for c in self.children[head] if c > word and self.deps[c] == "conj"]
            self.attach(word, min(later, default=head))
