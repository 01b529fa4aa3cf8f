"""Precision and recall of antecedents, by the class of the anaphor (Bontcheva et al. 2002).

An anaphor is any mention of a chain but the first. The response's antecedent for it is the mention
before it in its chain, which is right if the key has both in one chain.
"""

from collections import Counter
from collections.abc import Container
from itertools import pairwise

import numpy as np

from corefmap.core.evaluation.aligned_annotation import AlignedAnnotation
from corefmap.core.evaluation.metrics import Counts
from corefmap.core.evaluation.scoring import MatchedChains
from corefmap.core.language.features.categories import PERSONAL_PRONOUNS, Gender, Kind, Number
from corefmap.core.language.features.table import describe

CLASSES = ("names", "nominals", "he/she", "it", "I/you", "they", "other")


def antecedents_by_class(comparison: MatchedChains) -> dict[str, Counts]:
    """A mention that both sides have takes its class from the key."""
    key, response = comparison.key, comparison.response
    unmatched = response.mentions.keys() - comparison.matched.keys()
    theirs = {~id: name for id, name in mention_classes(response, unmatched).items()}
    class_of = mention_classes(key, key.mentions) | theirs
    chain_of = {id: n for n, chain in enumerate(comparison.key_chains) for id in chain}
    anaphors = {id for chain in comparison.key_chains for id in chain[1:]}
    links = [link for chain in comparison.response_chains for link in pairwise(chain)]
    in_key = Counter(class_of[id] for id in anaphors)
    in_response = Counter(class_of[id] for _, id in links)
    right = Counter(
        class_of[id]
        for antecedent, id in links
        if id in anaphors and chain_of.get(antecedent) == chain_of[id]
    )
    return {
        name: Counts(right[name], in_key[name], right[name], in_response[name]) for name in CLASSES
    }


def mention_classes(version: AlignedAnnotation, ids: Container[int]) -> dict[int, str]:
    """Which of `CLASSES` each of some mentions belongs to."""
    mentions = [mention for id, mention in version.mentions.items() if id in ids]
    if not mentions:
        return {}
    table = describe(version.snapshot.document, mentions)
    personal = np.isin(table.pronoun, PERSONAL_PRONOUNS)
    tests = {
        "names": table.kind == Kind.NAME,
        "nominals": table.kind == Kind.NOUN,
        "I/you": personal & np.isin(table.person, (1, 2)),
        "they": personal & (table.number == Number.PLURAL),
        "it": personal & (table.gender == Gender.NEUTER),
        "he/she": personal,
    }
    names = np.select(list(tests.values()), list(tests), "other").tolist()
    return {mention.id: name for mention, name in zip(mentions, names, strict=True)}
