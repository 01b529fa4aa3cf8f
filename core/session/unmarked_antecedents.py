"""Coordinations and clauses that nobody has marked, as choices for "they" and "this"."""

from collections.abc import Iterator
from dataclasses import dataclass

from corefmap.core.annotation import linking, marking
from corefmap.core.annotation.crossings import cross
from corefmap.core.annotation.rows import MentionOrder
from corefmap.core.document import Mention, Span
from corefmap.core.document.heads import NOMINAL, head_among
from corefmap.core.language.features.categories import Definiteness, Gender, Kind, Number, Pronoun
from corefmap.core.language.schemes import Scheme, scheme_named
from corefmap.core.language.tree import Tree
from corefmap.core.session.choices import Choice
from corefmap.core.session.session import Session
from corefmap.core.session.span_choices import SpanChoice, SpanChoices, sentence_at

_SENTENCES_BACK = 2
_OFFERED = 2
_CLAUSES = ("root", "ccomp", "advcl", "conj", "parataxis", "csubj", "xcomp")
_INTRODUCING = ("cc", "mark", "punct", "discourse")
_PER_SENTENCE = 0.1  # what a sentence of distance leaves of a span's chance


@dataclass(frozen=True)
class UnmarkedSpan:
    """Words that become a mention when a later mention is given to them."""

    span: Span
    title: str
    letters: str = "+"
    colour: int | None = None

    def take(self, session: Session, id: int) -> None:
        annotation = session.annotation
        antecedent = marking.add(annotation, (self.span,))
        linking.settle(annotation, antecedent)
        linking.pick(annotation, id, antecedent)


def unmarked_choices(session: Session, spans: SpanChoices, row: int) -> list[Choice]:
    """The likeliest few before a mention. The suggestions must hold for its row."""
    assert session.suggestions
    document, annotation = session.document, session.annotation
    scheme = scheme_named(session.options.resolver.scheme)
    plural, abstract = may_refer_to(session, row)
    if not (plural or abstract):
        return []
    start = offset = annotation.order.mentions[row].start
    found: dict[Span, tuple[float, str]] = {}
    for back in range(_SENTENCES_BACK + 1):
        sentence = sentence_at(document, offset)
        tree = Tree(document, sentence)
        kinds = {
            "a coordination, not marked yet": _coordinations(tree, scheme) if plural else (),
            "a clause, not marked yet": _clauses(tree, spans.runners_up(sentence))
            if abstract and back < 2
            else (),
        }
        for reason, each in kinds.items():
            for span in (_not_crossing(annotation.order, span) for span in each):
                if span[1] <= start and marking.mention_at(annotation, (span,)) is None:
                    found[span] = (spans.confidence(span) or 1e-6) * _PER_SENTENCE**back, reason
        if not sentence.start:
            break
        offset = int(document.tokens.starts[sentence.start - 1])
    choices: dict[str, Choice] = {}  # a clause with its full stop and without it is one choice
    for span in sorted(found, key=lambda span: (-found[span][0], -span[1])):
        offer = UnmarkedSpan(span, document.wording(Mention(0, (span,))))
        choices.setdefault(offer.title.rstrip(" .!?"), Choice(None, None, found[span][1], offer))
    return list(choices.values())[:_OFFERED]


def may_refer_to(session: Session, row: int) -> tuple[bool, bool]:
    """Whether a mention may stand for a coordination, and whether for a clause."""
    assert session.suggestions
    table, trees = session.suggestions.table, session.document.trees
    if table.head[row] >= len(trees) or trees.pos[table.head[row]] == "ADV":  # as in "here"
        return False, False
    pronoun = table.kind[row] == Kind.PRONOUN and table.pronoun[row] != Pronoun.RELATIVE
    points = table.definiteness[row] == Definiteness.DEMONSTRATIVE
    plural = (pronoun or points) and table.number[row] & Number.PLURAL and table.person[row] != 2
    neuter = pronoun and table.person[row] == 3 and table.gender[row] == Gender.NEUTER
    singular = (points or neuter) and table.number[row] & Number.SINGULAR
    return bool(plural), bool(
        singular and scheme_named(session.options.resolver.scheme).all_classes
    )


def _not_crossing(order: MentionOrder, span: Span) -> Span:
    """Where the tree would cut a mention in two, the mention is taken to be right."""
    words = Mention(0, (span,))
    near = (order.mentions[row] for row in order.overlapping(*span).tolist())
    joined = [words, *(each for each in near if cross(words, each))]
    return min(each.start for each in joined), max(each.end for each in joined)


def _coordinations(tree: Tree, scheme: Scheme) -> Iterator[Span]:
    from corefmap.core.language.mentions import rules

    for head in range(len(tree)):
        conjuncts = [child for child in tree.children[head] if tree.deps[child] == "conj"]
        if conjuncts and tree.pos[head] in NOMINAL and tree.pos[conjuncts[-1]] in NOMINAL:
            first, _ = rules.phrase(tree, head, scheme)
            _, stop = rules.phrase(tree, conjuncts[-1], scheme)
            yield tree.starts[first], tree.ends[stop - 1]


def _clauses(tree: Tree, runners_up: list[SpanChoice]) -> Iterator[Span]:
    """The model's, and the tree's: each whole, and up to a clause that is added to it."""
    for span, _ in runners_up:
        covered = tree.document.tokens.covering(span)
        if _is_verb(tree, head_among(tree.document, covered) - tree.offset):
            yield span
    left, right = tree.reach
    for head in range(len(tree)):
        if tree.deps[head] not in _CLAUSES:
            continue
        if not _is_verb(tree, head) and tree.child(head, "cop") is None:
            continue
        own = [child for child in tree.children[head] if tree.deps[child] not in _INTRODUCING]
        first = min([head, *(left[child] for child in own)])
        for kept in (own, [c for c in own if tree.deps[c] not in ("conj", "parataxis")]):
            yield tree.starts[first], tree.ends[max([head, *(right[child] for child in kept)])]


def _is_verb(tree: Tree, token: int) -> bool:
    return tree.pos[token] in ("VERB", "AUX")
