from dataclasses import replace

import numpy as np
import pytest

from corefmap.core import formats
from corefmap.core.document import Chunk
from corefmap.core.errors import CorefmapError
from corefmap.core.resolvers.external import ExternalMentions
from tests.evaluation.bracketed import annotated
from tests.resolvers.rules.trials import letters, prepared

OURS = "[Ada]a met [the old miller]b . [She]b waved at [her]a , not at [Bo]c ."
THEIRS = "[Ada]a met the [old miller]b. [She]b waved at [her]a, not at Bo."


@pytest.fixture(params=["conllu", "conll", "jsonlines", "ann"])
def output(tmp_path, request):
    path = tmp_path / f"system.{request.param}"
    spaced = THEIRS if request.param == "ann" else THEIRS.replace("]b.", "]b .").replace(",", " ,")
    formats.write([annotated(spaced)], path)
    return path


def test_chains_carry_over_though_tokens_and_mention_edges_differ(output):
    ranking, chains = prepared(OURS, "default", suggest_from=output)
    assert letters(ranking.resolve()) == letters(chains)
    firsts = [ranking.rank(row, chains)[0] for row in range(1, 5)]
    assert [(each.antecedent, each.reason) for each in firsts] == [
        (None, "new in the file"),
        (1, "linked in the file"),
        (0, "linked in the file"),
        (None, "not in the file"),
    ]
    linked, unlinked = ranking.link_confidence(np.array([1, 0]), np.array([2, 2]))
    assert linked > 0.5 > unlinked


def test_a_chain_that_the_annotator_ruled_out_is_not_offered(output):
    ranking, chains = prepared(OURS, "default", suggest_from=output)
    assert [each.antecedent for each in ranking.rank(2, chains, {1})] == [None, 0]


def test_the_file_s_mentions_replace_our_versions_of_them_among_the_proposals(output):
    snapshot = annotated(OURS)
    text, spans = snapshot.document.text, [each.spans[0] for each in snapshot.mentions]
    chunks = [Chunk(spans[2][0], proposals=spans[:2]), Chunk(len(text), proposals=spans[4:])]
    found = map(ExternalMentions(replace(snapshot.document, analysed=0), output).added_to, chunks)
    assert [[text[slice(*span)] for span in chunk.proposals] for chunk in found] == [
        ["Ada", "old miller"],
        ["She", "her", "Bo"],
    ]


def test_the_document_is_found_in_a_folder_by_its_text(tmp_path):
    formats.write([annotated("[A cat]a purred .", "cat")], tmp_path / "a.conllu")
    formats.write([annotated(OURS, "other name")], tmp_path / "b.conllu")
    ranking, chains = prepared(OURS, "default", suggest_from=tmp_path)
    assert letters(ranking.resolve()) == letters(chains)


def test_another_text_is_refused(tmp_path):
    formats.write([annotated("[A cat]a purred on [its]a mat .")], tmp_path / "cat.conllu")
    with pytest.raises(CorefmapError, match=r"cat\.conllu have different texts"):
        prepared(OURS, "default", suggest_from=tmp_path / "cat.conllu")
