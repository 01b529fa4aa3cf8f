"""Mentions read off the tree: nested noun phrases, names, pronouns and possessives."""

from corefmap.core.document.heads import NOMINAL
from corefmap.core.language.features.categories import Animacy, Kind, Semantic
from corefmap.core.language.features.traits import traits_of
from corefmap.core.language.lexicon.word_lists import Lexicon
from corefmap.core.language.schemes import Scheme
from corefmap.core.language.tree import Extent, Tree, features_of

_PARTS = frozenset({"flat", "fixed", "goeswith", "expl", "nmod:desc", "compound:prt", "expl:pv"})
_INSIDE = frozenset({"det", "amod", "nummod", "compound", "flat", "nmod", "acl", "clf", "goeswith"})
_DEPENDENTS = _INSIDE - {"acl"} | {"case", "appos"}
_CLOSERS = {"(": ")", "[": "]", '"': '"'}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_STORY_CLASSES = (
    Semantic.PERSON,
    Semantic.GROUP,
    Semantic.PLACE,
    Semantic.FACILITY,
    Semantic.VEHICLE,
)


def by_rule(tree: Tree, scheme: Scheme, words: Lexicon) -> set[Extent]:
    found = set()
    for head in range(len(tree)):
        if is_head(tree, head, scheme):
            first, stop = phrase(tree, head, scheme)
            if scheme.all_classes or has_litbank_type(tree, head, (first, stop), words):
                found.add((first, stop))
                conjuncts = [child for child in tree.children[head] if tree.deps[child] == "conj"]
                if conjuncts and tree.pos[conjuncts[-1]] in NOMINAL and not _predicate(tree, head):
                    found.add((first, max(stop, tree.reach[1][conjuncts[-1]] + 1)))
    return found


def is_head(tree: Tree, token: int, scheme: Scheme) -> bool:
    pos, dep, morph = tree.pos[token], tree.deps[token], features_of(tree.morph[token])
    if dep in _PARTS or tree.labels[token] in _PARTS or morph.get("PronType") in ("Rel", "Int"):
        return False
    if dep == "compound":
        return pos == "PROPN" and tree.pos[tree.heads[token]] == "NOUN"
    if dep == "appos" and scheme.appositions_in_span:
        return False
    if not (scheme.singletons or scheme.links_predicates) and _predicate(tree, token):
        return tree.child(token, "case") is not None
    argument = dep in ("nsubj", "obj", "obl", "nmod") and pos in ("NUM", "DET")
    return pos in NOMINAL or argument or morph.get("Poss") == "Yes"


def has_litbank_type(tree: Tree, head: int, extent: Extent, words: Lexicon) -> bool:
    """Whether it may be a person, place, organisation or vehicle."""
    traits = traits_of(tree, head, *extent, words)
    if traits.kind == Kind.PRONOUN:
        return traits.animacy != Animacy.INANIMATE
    return traits.semantic in _STORY_CLASSES or (traits.kind == Kind.NAME and not traits.semantic)


def _predicate(tree: Tree, head: int) -> bool:
    return tree.child(head, "cop", "nsubj") is not None


def phrase(tree: Tree, head: int, scheme: Scheme) -> Extent:
    """A head with its modifiers, but without its preposition, conjuncts or, if any, its clause."""
    left, right = tree.reach
    first = last = head
    children, deps = tree.children[head], tree.deps
    for child in reversed([child for child in children if child < head]):
        if deps[child] in _INSIDE:
            first = min(first, left[child])
        elif deps[child] not in ("punct", "advmod"):
            break
    for child in (child for child in children if child > head):
        dep = deps[child]
        if (
            dep in _INSIDE
            or (dep == "case" and scheme.possessive_in_span)
            or (dep == "appos" and scheme.appositions_in_span)
        ):
            last = max(last, right[child])
        elif dep not in ("punct", "advmod", "appos", "dep"):
            break
    return with_closing_marks(tree, first, last + 1)


def phrase_at(tree: Tree, token: int, scheme: Scheme) -> Extent:
    """The phrase of the nearest head that a token is or depends on: "mill" for "old"."""
    for _ in range(len(tree)):  # a faulty tree may have a cycle
        if tree.deps[token] not in _DEPENDENTS or is_head(tree, token, scheme):
            break
        token = tree.heads[token]
    return phrase(tree, token, scheme)


def with_closing_marks(tree: Tree, first: int, stop: int) -> Extent:
    """With the bracket or quotation mark at either edge whose partner is inside."""
    words = tree.words
    if stop < len(words) and words[stop] in _OPENERS and _unpaired(words[first:stop], words[stop]):
        stop += 1
    closer = _CLOSERS.get(words[first - 1]) if first else None
    return first - bool(closer and _unpaired(words[first:stop], closer)), stop


def _unpaired(words: list[str], closer: str) -> bool:
    return sum(map(words.count, {closer, _OPENERS[closer]})) % 2 == 1
