"""Reading CorefUD 0.x, in which a mention stands on its head: `ClusterId=c1|MentionSpan=3-5`."""

import re
from bisect import bisect_left, bisect_right

from corefmap.core.annotation.marking import normalise_spans
from corefmap.core.document import Tokens
from corefmap.core.formats.conllu.nodes import ID, MISC, NodeTable
from corefmap.core.formats.draft import Draft, DraftMention

OLD_ATTRIBUTE = re.compile(
    r"(ClusterId|ClusterType|MentionSpan|MentionMisc|Bridging|SplitAnte(?!=.*<))(\[\d+\])?=(.*)"
)
_NODE = re.compile(r"(\d{1,9})(?:\.(\d{1,9}))?")


def read_clusters(
    nodes: NodeTable, text: str, tokens: Tokens, draft: Draft, first_line: int
) -> None:
    described: list[tuple[DraftMention, dict[str, str]]] = []
    for token, misc in enumerate(nodes.column(MISC)):
        if "ClusterId" not in misc:
            continue
        line, sentence = first_line + nodes.lines[token], tokens.sentence_around(token)
        for values in _mentions_on(misc):
            span = values.get("MentionSpan", nodes.cell(token, ID))
            parts = [_tokens_of(part, nodes, sentence) for part in span.split(",")]
            if not all(parts) or not values.get("ClusterId"):
                draft.report(f"MentionSpan={span} lacks its words or its cluster; left out", line)
                continue
            head = tokens.word(token)[0] if any(token in part for part in parts) else None
            spans = normalise_spans(text, map(tokens.span, parts))
            kind = values.get("ClusterType", "")
            described.append((DraftMention(spans, values["ClusterId"], line, head, kind), values))
    draft.found += [mention for mention, _ in described]
    _add_relations(described, draft)


def _mentions_on(misc: str) -> list[dict[str, str]]:
    """Several mentions with one head are numbered: `ClusterId[2]`."""
    by_number: dict[str | None, dict[str, str]] = {}
    for attribute in filter(None, map(OLD_ATTRIBUTE.fullmatch, misc.split("|"))):
        by_number.setdefault(attribute[2], {})[attribute[1]] = attribute[3]
    return list(by_number.values())


def _position(id: str) -> tuple[int, int]:
    node = _NODE.fullmatch(id)
    return (int(node[1]), int(node[2] or 0)) if node else (-1, 0)


def _tokens_of(part: str, nodes: NodeTable, sentence: range) -> range:
    """For `3-5` or `4.1`. Empty if the sentence has no such words."""

    def position(token: int) -> tuple[int, int]:
        return _position(nodes.cell(token, ID))

    first, last = _position(part.partition("-")[0]), _position(part.rpartition("-")[2])
    if first[0] < 0 or last[0] > position(sentence[-1])[0]:
        return range(0)
    start, stop = (
        bisect_left(sentence, first, key=position),
        bisect_right(sentence, last, key=position),
    )
    return sentence[start:stop]


def _add_relations(described: list[tuple[DraftMention, dict[str, str]]], draft: Draft) -> None:
    """A link names a cluster. It is tied to its last mention so far, or else its first."""
    nearest = {mention.chain: mention for mention, _ in reversed(described)}
    for mention, values in described:
        nearest[mention.chain] = mention
        for name in ("Bridging", "SplitAnte"):
            for link in filter(None, re.split("[,+]", values.get(name, ""))):
                cluster, _, label = link.partition(":")
                if cluster not in nearest:
                    draft.report(f"{name}={link} names an unknown entity; left out", mention.line)
                elif name == "Bridging":
                    draft.relations.append(("bridge", mention, nearest[cluster], label.strip("_")))
                else:
                    draft.relations.append(("split", mention, nearest[cluster], ""))
