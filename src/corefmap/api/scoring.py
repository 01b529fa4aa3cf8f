"""`corefmap.score`"""

from typing import Any, Literal, get_args

import msgspec

from corefmap.api.calls import public_call, report
from corefmap.api.files import Documents, as_documents
from corefmap.core.errors import CorefmapError
from corefmap.core.evaluation import SAMPLES


def score(
    key: Documents,
    response: Documents,
    *,
    singletons: bool | None = None,
    match: Literal["exact", "partial", "head"] = "exact",
    zeros: Literal["dependent", "linear", "ignore"] = "dependent",
    per_document: bool = False,
    by_class: bool = False,
    intervals: bool = False,
) -> dict[str, Any]:
    """What `corefmap score --json` prints, such as `["conll"]` and `["muc"]["f1"]`, from 0 to 1.

    Singletons count, unless the key's project leaves them out.
    """
    from corefmap.core.evaluation.corpora import compare_corpora, respellings
    from corefmap.core.evaluation.matching import Match, Zeros
    from corefmap.core.evaluation.scored_response import ScoredResponse, too_few_documents
    from corefmap.core.formats.export import refuse_open_disputes
    from corefmap.core.project.settings.project_file import project_of

    for name, value, known in (("match", match, Match), ("zeros", zeros, Zeros)):
        if value not in get_args(known):
            raise ValueError(f"{name} must be one of {get_args(known)}, not {value!r}")
    with public_call():
        keys, responses = (
            [(each._opened.source, each._opened.snapshot) for each in as_documents(side)]
            for side in (key, response)
        )
        if not keys:
            raise CorefmapError("the key has no document", "pass at least one")
        for _, snapshot in keys:
            refuse_open_disputes(snapshot)
        if singletons is None:
            singletons = project_of(keys[0][0]).singletons is not False
        comparisons = compare_corpora(keys, responses, singletons, match, zeros)
        if not any(snapshot.mentions for _, snapshot in responses):
            report(["the response has no mentions"])
        report([*respellings(comparisons), *too_few_documents(len(keys)) * intervals])
        samples = SAMPLES * (intervals and len(keys) > 1)
        scored = ScoredResponse("", comparisons, per_document, by_class, samples)
    return msgspec.json.decode(msgspec.json.encode(scored.as_json()))
