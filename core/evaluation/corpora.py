"""Compare a response with a key, document by document."""

from collections.abc import Sequence
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.messages import counted
from corefmap.core.document.pairing import pair_documents
from corefmap.core.document.same_text import first_difference
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.evaluation.matching import Match, Zeros
from corefmap.core.evaluation.scoring import MatchedChains, compare

Corpus = Sequence[tuple[Path, Snapshot]]
"""Each document with the file that it came from."""


def compare_corpora(
    keys: Corpus, responses: Corpus, singletons: bool, match: Match, zeros: Zeros
) -> list[MatchedChains]:
    """In the key's order. A document that one side lacks is an error, not a low score."""
    if not any(key.mentions for _, key in keys):
        raise CorefmapError("the key has no mentions", "name an annotated file first", keys[0][0])
    documents = ([snapshot.document for _, snapshot in side] for side in (keys, responses))
    pairs = pair_documents(*documents) if len(keys) + len(responses) > 2 else {}
    missing = [n for n in range(len(keys)) if n not in pairs]
    extra = sorted(set(range(len(responses))) - set(pairs.values()))
    if len(missing) != len(extra):
        lacking, corpus, left = (
            ("response", keys, missing) if len(missing) > len(extra) else ("key", responses, extra)
        )
        file, snapshot = corpus[left[0]]
        more = f" and {counted(len(left) - 1, 'other')}" if len(left) > 1 else ""
        cause = f'the {lacking} lacks the document "{snapshot.document.name}"{more}'
        raise CorefmapError(cause, "give both sides the same documents", file)

    comparisons = []
    for ours, theirs in sorted((pairs | dict(zip(missing, extra, strict=True))).items()):
        file, response = responses[theirs]
        try:
            comparisons.append(compare(keys[ours][1], response, singletons, match, zeros))
        except CorefmapError as error:
            raise CorefmapError(error.cause, error.remedy, file) from None
    return comparisons


def respellings(comparisons: Sequence[MatchedChains]) -> list[Problem]:
    """One notice for all the tokens that were matched by position though their words differ."""
    changed = [c.response.alignment for c in comparisons if c.response.alignment.differences]
    if not changed:
        return []
    tokens = counted(sum(len(alignment.differences) for alignment in changed), "token")
    first = first_difference(changed[0], "the key", "the response")
    return [Problem(f"matched {tokens} by position, though spelled differently: {first}")]
