"""What one mention's own words and its place in the tree say about it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from corefmap.core.document import Mention
from corefmap.core.document.heads import head_token
from corefmap.core.language.features.categories import (
    Definiteness,
    Gender,
    Kind,
    Number,
    Pronoun,
    Role,
)
from corefmap.core.language.features.strings import WORDS, wording
from corefmap.core.language.features.traits import naming_token, traits_of
from corefmap.core.language.lexicon.word_lists import Lexicon
from corefmap.core.language.tree import Tree, features_of

T = TypeVar("T")
NONE = -1

_ROLES = {
    **dict.fromkeys(("nsubj", "csubj"), Role.SUBJECT),
    **dict.fromkeys(("iobj", "obl:arg"), Role.INDIRECT_OBJECT),
    **dict.fromkeys(("nmod:poss", "det:poss", "det"), Role.POSSESSOR),
    **dict.fromkeys(("compound", "flat", "amod"), Role.COMPOUND),
    "obj": Role.OBJECT,
    "obl": Role.OBLIQUE,
    "nmod": Role.MODIFIER,
    "xcomp": Role.PREDICATE,
    "appos": Role.APPOSITION,
    "vocative": Role.VOCATIVE,
    "expl": Role.EXPLETIVE,
}
_CLAUSES = frozenset({"ccomp", "advcl", "acl", "csubj", "parataxis"})
_DEFINITENESS = {"Def": Definiteness.DEFINITE, "Ind": Definiteness.INDEFINITE}
_OF_PRONOUNS = {
    Pronoun.DEMONSTRATIVE: Definiteness.DEMONSTRATIVE,
    Pronoun.INDEFINITE: Definiteness.INDEFINITE,
}


class StringCodes(dict[str, int]):
    """Numbers for strings, so that arrays can compare them. The empty string is 0."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self.strings = [""]

    def __missing__(self, string: str) -> int:
        self[string] = code = len(self.strings)
        self.strings.append(string)
        return code


@dataclass(eq=False)
class Phrase(Generic[T]):
    """The features of one mention as numbers, or of many as columns.

    Tokens count from the start of the document.
    """

    start: T  # code points
    end: T
    first: T  # tokens
    stop: T  # exclusive
    head: T
    kind: T  # Kind
    pronoun: T  # Pronoun
    person: T  # 1, 2 or 3
    number: T  # Number bits
    gender: T  # Gender bits of the pronouns that fit; ANY for a plural
    sex: T  # Gender of a person, where the words tell; else ANY
    animacy: T  # Animacy bits
    semantic: T  # Semantic
    sense: T  # in WordNet, or NO_SENSE
    definiteness: T  # Definiteness
    role: T  # Role; a conjunct has that of its coordination
    coordinated: T  # 1 for "Ada and Bo"
    depth: T  # clauses between it and the main clause
    governor: T  # the token that it depends on, or NONE
    clause: T  # the token that heads its clause
    apposed_head: T  # the token that it stands in apposition to or, if relative, follows; or NONE
    subject_head: T  # the subject that it is predicated of, or NONE
    # Codes of strings in lower case:
    string: T  # all its words, without a possessive ending
    core: T  # its words up to the head, without determiners and titles
    lemma: T  # of the head; the last word of a name
    word: T  # the head as written
    opening: T  # its first word
    initials: T  # "bbc" for "British Broadcasting Corporation"
    acronym: T  # "bbc" for "the B.B.C."
    numeral: T  # "two" for "two mills"
    label: T  # the head's dependency label
    preposition: T
    governor_lemma: T


def phrase_row(
    tree: Tree, mention: Mention, tokens: range, words: Lexicon, codes: StringCodes
) -> list[int]:
    """The fields of a `Phrase`, then the codes of `WORDS` content words, the head first."""
    offset = tree.offset
    first, stop = tokens.start - offset, tokens.stop - offset
    head = head_token(tree.document, mention, tokens) - offset
    if head != stop - 1 and tree.deps[stop - 1] == "case":
        stop -= 1  # "Ada 's"
    traits = traits_of(tree, head, first, stop, words)
    children = [child for child in tree.children[head] if first <= child < stop]
    coordinated = traits.kind != Kind.OTHER and any(tree.deps[c] == "conj" for c in children)
    if coordinated:
        traits = traits._replace(number=Number.PLURAL, gender=Gender.ANY, sex=Gender.ANY)
    naming = naming_token(tree, head, stop)
    strings, stems = wording(tree, mention, range(first, stop), naming, traits.kind, words)
    conjunct = tree.deps[head] == "conj" and tree.child(head, "cop") is None
    top = tree.heads[head] if conjunct else head
    clause, depth = _clause(tree, top)
    numeral, case = tree.child(head, "nummod"), tree.child(top, "case")
    governor = tree.heads[top]
    subject = _subject(tree, head, first, stop)
    phrase = Phrase(
        mention.start,
        mention.end,
        tokens.start,
        tokens.stop,
        offset + head,
        *traits,
        definiteness=_definiteness(tree, traits.kind, traits.pronoun, children, first, words),
        role=Role.PREDICATE if subject != NONE else _role(tree, top),
        coordinated=int(coordinated),
        depth=depth,
        governor=NONE if governor == top else offset + governor,
        clause=offset + clause,
        apposed_head=_apposed(tree, head, traits.pronoun),
        subject_head=subject,
        **{name: codes[string] for name, string in strings.items()},
        numeral=0 if numeral is None else codes[tree.lower[numeral]],
        label=codes[tree.labels[head]],
        preposition=0 if case is None else codes[tree.lower[case]],
        governor_lemma=0 if governor == top else codes[tree.lemma(governor)],
    )
    return [*vars(phrase).values(), *(codes[stem] for stem in stems), *[0] * (WORDS - len(stems))]


def _definiteness(
    tree: Tree, kind: int, pronoun: int, children: list[int], first: int, words: Lexicon
) -> int:
    if kind == Kind.PRONOUN:
        return _OF_PRONOUNS.get(Pronoun(pronoun), Definiteness.DEFINITE)
    for child in reversed(children):
        morph = features_of(tree.morph[child])
        if tree.labels[child].endswith(":poss") or morph.get("Poss") == "Yes":
            return Definiteness.POSSESSED
        if tree.deps[child] == "det":
            if tree.lower[child] in words.determiners:
                return words.determiners[tree.lower[child]]
            if morph.get("PronType") == "Dem":
                return Definiteness.DEMONSTRATIVE
            return _DEFINITENESS.get(morph.get("Definite", ""), Definiteness.QUANTIFIED)
    if tree.lower[first] in words.determiners:
        return words.determiners[tree.lower[first]]
    if first and tree.deps[first - 1] == "case" and tree.lower[first - 1] in words.determiners:
        return words.determiners[tree.lower[first - 1]]  # "im Garten"
    if tree.lower[first] in words.pronouns and kind == Kind.NOUN:
        return Definiteness.POSSESSED
    return Definiteness.DEFINITE if kind == Kind.NAME else Definiteness.BARE


def _role(tree: Tree, token: int) -> int:
    if tree.deps[token] == "nmod" and "Case=Gen" in tree.morph[token]:
        return Role.POSSESSOR
    role = _ROLES.get(tree.labels[token])
    return _ROLES.get(tree.deps[token], Role.OTHER) if role is None else role


def _clause(tree: Tree, token: int) -> tuple[int, int]:
    """The predicate of a token's clause, and how many clauses enclose that one."""
    predicates: list[int] = []
    for _ in range(20):  # bounds the walk in an endless list, or a faulty tree's cycle
        above = tree.heads[token]
        innermost = not predicates and tree.child(token, "nsubj") is not None
        if innermost or above == token or tree.deps[token] in _CLAUSES:
            predicates.append(token)
        if above == token:
            break
        token = above
    return (predicates[0], len(predicates) - 1) if predicates else (token, 0)


def _apposed(tree: Tree, head: int, pronoun: int) -> int:
    token = head
    if pronoun == Pronoun.RELATIVE:
        token = _clause(tree, head)[0]
        if tree.deps[token] == "acl":
            return tree.offset + tree.heads[token]
    return tree.offset + tree.heads[head] if tree.deps[head] == "appos" else NONE


def _subject(tree: Tree, head: int, first: int, stop: int) -> int:
    """Of a predicate, as in "Ada is a miller", "Ada became a miller", "we call Ada a miller"."""
    subject = None
    if tree.deps[head] == "xcomp" and tree.pos[head] != "VERB":
        subject = tree.child(tree.heads[head], "obj")
        subject = tree.child(tree.heads[head], "nsubj") if subject is None else subject
    elif tree.child(head, "cop") is not None:
        case = tree.child(head, "case")
        if case is None or case > head:
            subject = tree.child(head, "nsubj")
            if subject is None and tree.deps[head] == "conj":
                subject = tree.child(tree.heads[head], "nsubj")
    return NONE if subject is None or first <= subject < stop else tree.offset + subject
