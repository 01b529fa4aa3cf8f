"""Other tools' JSON with chains of tokens, turned into plain jsonlines."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, groupby, pairwise
from typing import Any

import msgspec

from corefmap.core.errors import Problem
from corefmap.core.formats.draft import refuse_too_many
from corefmap.core.formats.json.cluster_lists import OF_MENTIONS, as_fields
from corefmap.core.formats.json.objects import JsonObject
from corefmap.core.formats.plain_tokens import sentences_of_words

PREDICTED = "predicted_clusters"
_Clusters = list[list[tuple[int, int]]]
_NOWHERE = (-1, -1)
_SPECIAL_PIECES = ("[CLS]", "[SEP]", "<s>", "</s>")
_PIECE_MARK = re.compile("^(?:##|[▁Ġ])")


@dataclass
class _TokenChains:
    """A document in any dialect. Its words may be blank, and its ranges include their ends."""

    words: Sequence[str]
    clusters: dict[str, _Clusters]  # by their key in jsonlines
    sentence_ids: Sequence[object] | None = None  # one a word
    speakers: Sequence[object] = ()  # one a word
    model: str = ""  # the system, if this is its output
    fields: list[list[dict[str, str]]] = field(default_factory=list)


def _exclusive(clusters: Sequence[Sequence[tuple[int, int] | None]]) -> _Clusters:
    return [[(span[0], span[1] - 1) for span in cluster if span] for cluster in clusters]


def _in_sentences(sentences: Sequence[Sequence[str]]) -> tuple[list[str], list[int]]:
    ids = [number for number, sentence in enumerate(sentences) for _ in sentence]
    return list(chain.from_iterable(sentences)), ids


def _ranges_in(sentences: Sequence[Sequence[object]]) -> Callable[[int, int, int], tuple[int, int]]:
    """For a sentence's number, a first word in it and the word after the last."""
    firsts = [0, *accumulate(map(len, sentences))]

    def tokens(sentence: int, start: int, stop: int) -> tuple[int, int]:
        if not (0 <= sentence < len(sentences) and 0 <= start < stop <= len(sentences[sentence])):
            return _NOWHERE
        return firsts[sentence] + start, firsts[sentence] + stop - 1

    return tokens


class _PreCo(msgspec.Struct):
    """A mention is a sentence, a first word in it, and the word after the last."""

    sentences: list[list[str]]
    mention_clusters: list[list[tuple[int, int, int]]]

    def chains(self) -> _TokenChains:
        (words, ids), tokens = _in_sentences(self.sentences), _ranges_in(self.sentences)
        clusters = [[tokens(*span) for span in cluster] for cluster in self.mention_clusters]
        return _TokenChains(words, {"clusters": clusters}, ids)


class _WlCoref(msgspec.Struct):
    """Ranges exclude their ends. Its training data has `head2span`, and its output has not."""

    cased_words: list[str]
    sent_id: list[int] | None = None
    speaker: list[str | int | None] = []
    span_clusters: _Clusters | None = None
    clusters: _Clusters = []
    head2span: msgspec.Raw = msgspec.Raw()

    def chains(self) -> _TokenChains:
        model = "wl-coref" if self.span_clusters is not None and not self.head2span else ""
        clusters = {"clusters": _exclusive(self.span_clusters or self.clusters)}
        return _TokenChains(self.cased_words, clusters, self.sent_id, self.speaker, model)


class _Maverick(msgspec.Struct):
    """What its `predict` returns. The ranges of characters are of no use without the text."""

    tokens: list[str]
    clusters_token_offsets: _Clusters

    def chains(self) -> _TokenChains:
        return _TokenChains(
            self.tokens, {"clusters": self.clusters_token_offsets}, model="Maverick"
        )


class _FastcorefWords(msgspec.Struct):
    """Its output for a text that was given as words. Ranges exclude their ends."""

    text: list[str]
    clusters: list[list[tuple[int, int] | None]]

    def chains(self) -> _TokenChains:
        return _TokenChains(self.text, {"clusters": _exclusive(self.clusters)}, model="fastcoref")


class _FlatWords(msgspec.Struct):
    """AllenNLP's output, fastcoref's training data, and the like: words without sentences."""

    clusters: _Clusters
    tokens: list[str] | None = None
    document: list[str] | str | None = None
    speakers: list[str | int | None] = []
    top_spans: msgspec.Raw = msgspec.Raw()

    def chains(self) -> _TokenChains:
        words = self.tokens or (self.document if isinstance(self.document, list) else [])
        model = "AllenNLP" if self.top_spans else ""
        return _TokenChains(words, {"clusters": self.clusters}, None, self.speakers, model)


class _SpanBert(msgspec.Struct):
    """`sentences` are segments of word pieces, which the ranges count."""

    sentences: list[list[str]]
    subtoken_map: list[int] = []
    sentence_map: list[int] = []
    speakers: list[list[str | int | None]] = []
    clusters: _Clusters | None = None
    predicted_clusters: _Clusters | None = None

    def chains(self) -> _TokenChains:
        """Each word stands in the place of its first piece, and the other places are blank."""
        pieces, owners = list(chain.from_iterable(self.sentences)), self.subtoken_map
        if len(owners) != len(pieces):
            owners = list(accumulate(not piece.startswith("##") for piece in pieces))
        words, firsts = [""] * len(pieces), list(range(len(pieces)))
        places = (n for n, piece in enumerate(pieces) if piece not in _SPECIAL_PIECES)
        for _, group in groupby(places, owners.__getitem__):
            first, *_ = own = list(group)
            words[first] = "".join(_PIECE_MARK.sub("", pieces[n]) for n in own)
            for place in own:
                firsts[place] = first

        def whole(first: int, last: int) -> tuple[int, int]:
            return (firsts[first], last) if 0 <= first < len(firsts) else _NOWHERE

        given = {"clusters": self.clusters, PREDICTED: self.predicted_clusters}
        clusters = {
            key: [[whole(*span) for span in cluster] for cluster in each]
            for key, each in given.items()
            if each is not None
        }
        speakers = list(chain.from_iterable(self.speakers))
        return _TokenChains(words, clusters, self.sentence_map, speakers)


class _CoreNlpToken(msgspec.Struct, rename="camel"):
    word: str
    original_text: str = ""


class _CoreNlpSentence(msgspec.Struct):
    tokens: list[_CoreNlpToken]


class _CoreNlpMention(msgspec.Struct, rename="camel"):
    sent_num: int
    start_index: int
    end_index: int
    type: str = ""
    number: str = ""
    gender: str = ""
    animacy: str = ""

    def fields(self) -> dict[str, str]:
        values = {name: getattr(self, name) for name in ("number", "gender", "animacy")}
        known = {k: v for k, v in {"mention_type": self.type, **values}.items() if v != "UNKNOWN"}
        return as_fields(known)


class _CoreNlp(msgspec.Struct):
    """Sentences and words count from 1, and ranges exclude their ends."""

    sentences: list[_CoreNlpSentence]
    corefs: dict[str, list[_CoreNlpMention]] = {}

    def chains(self) -> _TokenChains:
        sentences = [[t.original_text or t.word for t in each.tokens] for each in self.sentences]
        (words, ids), tokens = _in_sentences(sentences), _ranges_in(sentences)
        clusters = [
            [tokens(m.sent_num - 1, m.start_index - 1, m.end_index - 1) for m in cluster]
            for cluster in self.corefs.values()
        ]
        fields = [[mention.fields() for mention in cluster] for cluster in self.corefs.values()]
        return _TokenChains(words, {"clusters": clusters}, ids, model="CoreNLP", fields=fields)


def _dialect(given: JsonObject) -> type | None:
    keys = given.values
    if "subtoken_map" in keys or given.starts("sentences", rb'[\s\[]*"\[CLS\]"'):
        return _SpanBert
    if "mention_clusters" in keys:
        return _PreCo
    if "cased_words" in keys:
        return _WlCoref
    if "clusters_token_offsets" in keys:
        return _Maverick
    if given.starts("sentences", rb"\[\s*\{"):
        return _CoreNlp
    if "sentences" in keys or not given.has_words:
        return None
    return _FastcorefWords if given.starts("text", rb"\[") else _FlatWords


def as_jsonlines(given: JsonObject) -> tuple[JsonObject, list[Problem]]:
    """The object itself if it is in no dialect, and what had to be left out."""
    if (dialect := _dialect(given)) is None:
        return given, []
    found: _TokenChains = given.decoded(dialect).chains()
    refuse_too_many(len(found.words), given.path, given.line)
    filled = [n for n, word in enumerate(found.words) if word.strip()]
    before = list(accumulate((bool(word.strip()) for word in found.words), initial=0))
    record: dict[str, Any] = {"doc_key": given.name} if given.name else {}
    record |= _sentences(found, filled)

    def moved(first: int, last: int) -> tuple[int, int] | None:
        inside = 0 <= first <= last < len(found.words) and before[first] < before[last + 1]
        return (before[first], before[last + 1] - 1) if inside else None

    problems = []
    for key, clusters in found.clusters.items():
        spans = [[moved(*span) for span in cluster] for cluster in clusters]
        record[key] = [list(filter(None, cluster)) for cluster in spans]
        for number, cluster in enumerate(spans, 1):
            if None in cluster:
                message = f"a mention of cluster {number} lies outside the words; left out"
                problems.append(Problem(message, given.path, given.line))
        if found.fields:
            pairs = map(zip, spans, found.fields)
            record[OF_MENTIONS] = [[own for span, own in each if span] for each in pairs]
    if found.model:
        record |= {"machine_made": True, "model": found.model}
    return JsonObject(msgspec.json.encode(record).decode(), given.path, given.line), problems


def _sentences(found: _TokenChains, filled: list[int]) -> dict[str, Any]:
    words, ids = [found.words[n] for n in filled], found.sentence_ids
    if ids and len(ids) == len(found.words):
        firsts = [n for n in range(len(filled)) if not n or ids[filled[n]] != ids[filled[n - 1]]]
    else:
        firsts = sentences_of_words(words)
    bounds = list(pairwise([*firsts, len(words)]))
    lists: dict[str, Any] = {"sentences": [words[a:b] for a, b in bounds]}
    if len(found.speakers) == len(found.words):
        lists["speakers"] = [[found.speakers[n] for n in filled[a:b]] for a, b in bounds]
    return lists
