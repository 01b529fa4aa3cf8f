"""The syntax columns of a new CoNLL-U file, in a form that the UD validator accepts."""

import re
from collections.abc import Iterator
from functools import lru_cache

from corefmap.core.document import Trees

_UPOS = re.compile("ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB")
_RELATION = re.compile(
    "(acl|advcl|advmod|amod|appos|aux|case|cc|ccomp|clf|compound|conj|cop|csubj|dep|det|discourse"
    "|dislocated|expl|fixed|flat|goeswith|iobj|list|mark|nmod|nsubj|nummod|obj|obl|orphan"
    "|parataxis|punct|reparandum|vocative|xcomp)(:[a-z]+)?"
)
_FEATURE = re.compile(r"([A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?)=((?:,?[A-Z0-9][A-Za-z0-9]*+)+)")


def syntax_columns(trees: Trees, sentence: range) -> Iterator[str]:
    """LEMMA to DEPREL for each token, with tabs between. A sentence gets exactly one root.

    Without a tree, the words are tagged X and hang from the first as `dep`.
    """
    parsed = range(sentence.start, min(sentence.stop, len(trees)))
    parents = {token: token + trees.heads[token] for token in parsed if trees.heads[token]}
    tops = [token for token in sentence if parents.get(token, -1) not in sentence]
    root = next((t for t in tops if t in parsed and trees.pos[t] != "PUNCT"), tops[0])
    for token in sentence:
        tags, parent, relation = "_\tX\t_\t_", parents.get(token, -1), "dep"
        if token in parsed:
            pos = trees.pos[token] if _UPOS.fullmatch(trees.pos[token]) else "X"
            lemma, tag = " ".join(trees.lemmas[token].split()), "_".join(trees.tags[token].split())
            tags = "\t".join((lemma or "_", pos, tag or "_", _features(trees.morph[token]) or "_"))
            if parent not in sentence:
                relation = "punct" if pos == "PUNCT" else "parataxis"
            elif _RELATION.fullmatch(trees.deps[token]):
                relation = trees.deps[token]
        head = (parent if parent in sentence else root) - sentence.start + 1
        yield f"{tags}\t0\troot" if token == root else f"{tags}\t{head}\t{relation}"


@lru_cache(4096)
def _features(morph: str) -> str:
    """UD sorts features and their values without regard to case: Number before NumType."""
    matches = filter(None, map(_FEATURE.fullmatch, morph.split("|")))
    values = {each[1]: sorted({*each[2].split(",")} - {""}, key=str.lower) for each in matches}
    return "|".join(sorted((f"{k}={','.join(v)}" for k, v in values.items()), key=str.lower))
