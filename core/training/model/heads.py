"""The heads on the word vectors. Each but `ArcHead` is exported as a graph of its own."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, relu

from corefmap.core.document.vectors import WORD_WIDTH
from corefmap.core.model.conventions import CONVENTIONS, TYPES
from corefmap.core.model.mentions import MENTION_WIDTH, SEARCH_WIDTH
from corefmap.core.model.spans import WIDEST
from corefmap.core.resolvers.neural.comparisons import COMPARISONS
from corefmap.core.resolvers.neural.mention_features import MENTION_FEATURES
from corefmap.core.resolvers.neural.profiles import PROFILE_WIDTH
from corefmap.core.resolvers.neural.resolver import ENTITY_WIDTH
from corefmap.core.training.model.encoder import dropout

# Widths of the layers.
_EDGE, _EDGE_PRODUCT, _SPAN = 256, 128, 64
_PRODUCT, _PAIR, _LINK = 128, 192, ENTITY_WIDTH
_ARC, _FARTHEST_ARC = 128, 24
_DROPOUT = 0.15
_LARGEST_SCORE = 25.0  # keeps exponentials finite


class Head(nn.Module):
    """A small network on the word vectors."""

    def noisy(self, values: Tensor) -> Tensor:
        return dropout(values, _DROPOUT) if self.training else values


class SpanOutputs(NamedTuple):
    """What the span head gives. A team's layer reads the last two."""

    scores: Tensor  # the log odds that each span is a mention
    head_scores: Tensor  # how well each word serves as a head word
    edges: Tensor  # [word, width]: as a first word, and then as a last word
    hidden: Tensor  # [span, width]


class SpanHead(Head):
    """Scores spans, given as their first and last places in `words`."""

    def __init__(self) -> None:
        super().__init__()
        self.edges = nn.Linear(WORD_WIDTH, 2 * _EDGE)
        self.conventions = nn.Parameter(torch.zeros(len(CONVENTIONS), 2 * _EDGE))
        self.start = nn.Linear(_EDGE, _EDGE_PRODUCT + _SPAN)
        self.end = nn.Linear(_EDGE, _EDGE_PRODUCT + _SPAN)
        self.widths = nn.Parameter(torch.zeros(WIDEST, _SPAN))
        self.score = nn.Linear(_SPAN, 1)
        self.head_score = nn.Linear(2 * _EDGE, 1)
        nn.init.constant_(self.score.bias, -4)

    def forward(
        self, words: Tensor, first: Tensor, last: Tensor, conventions: Tensor
    ) -> SpanOutputs:
        edges = gelu(self.edges(self.noisy(words)) + 3 * conventions @ self.conventions)
        start, end = self.start(edges[:, :_EDGE]), self.end(edges[:, _EDGE:])
        products = (start[:, _SPAN:] @ end[:, _SPAN:].T).flatten()
        hidden = _rows(start[:, :_SPAN], first) + _rows(end[:, :_SPAN], last)
        hidden = relu(hidden + _rows(self.widths, last - first))
        scores = self.score(hidden)[:, 0] + _rows(products, first * words.shape[0] + last) / 4
        return SpanOutputs(scores, self.head_score(edges)[:, 0], edges, hidden)


class MentionOutputs(NamedTuple):
    """What the mention head gives for each mention."""

    vectors: Tensor
    queries: Tensor  # a query times an earlier mention's key helps to choose candidates
    keys: Tensor
    types: Tensor  # log odds


class MentionHead(Head):
    """From the vectors of a mention's first, last and head word; zeros if they are not known."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(3 * WORD_WIDTH, MENTION_WIDTH)
        self.conventions = nn.Parameter(torch.zeros(len(CONVENTIONS), MENTION_WIDTH))
        self.query, self.key = (
            nn.Linear(MENTION_WIDTH, SEARCH_WIDTH),
            nn.Linear(MENTION_WIDTH, SEARCH_WIDTH),
        )
        self.types = nn.Linear(MENTION_WIDTH, len(TYPES))

    def forward(self, words: Tensor, conventions: Tensor) -> MentionOutputs:
        vectors = gelu(self.hidden(self.noisy(words)) + 3 * conventions @ self.conventions)
        return MentionOutputs(
            vectors, self.query(vectors) / 4, self.key(vectors), self.types(vectors)
        )


class LinkOutputs(NamedTuple):
    """What the link head gives. None of it depends on the annotation."""

    vectors: Tensor  # [row, candidate, width]
    scores: Tensor  # [row, candidate]: as the antecedent, where "new entity" scores 0
    coreferent: Tensor  # [row, candidate]: log odds
    context: Tensor  # [row, width]


class LinkHead(Head):
    """`earlier` [row, candidate] and `later` [row] are places in `mentions` and `features`."""

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Linear(MENTION_FEATURES, MENTION_WIDTH)
        self.as_earlier = nn.Linear(MENTION_WIDTH, _PAIR + _PRODUCT)
        self.as_later = nn.Linear(MENTION_WIDTH, _PAIR + _PRODUCT + 2 * _LINK)
        self.pair = nn.Linear(_PRODUCT + COMPARISONS, _PAIR)
        self.link = nn.Linear(_PAIR, _LINK)
        self.scores = nn.Linear(_LINK, 2)
        self.new = nn.Linear(_LINK, 1)
        with torch.no_grad():
            # The same at first, so that two mentions with like vectors have a large product.
            self.as_later.weight[_PAIR : _PAIR + _PRODUCT] = self.as_earlier.weight[_PAIR:]
            self.new.bias.add_(3)

    def forward(
        self,
        mentions: Tensor,
        features: Tensor,
        earlier: Tensor,
        later: Tensor,
        comparisons: Tensor,
    ) -> LinkOutputs:
        mentions = self.noisy(mentions + relu(self.features(2 * features)))
        theirs = nn.functional.embedding(earlier, self.as_earlier(mentions))
        own = self.as_later(_rows(mentions, later))
        product = theirs[:, :, _PAIR:] * own[:, None, _PAIR : _PAIR + _PRODUCT]
        hidden = self.pair(torch.cat([product, 3 * comparisons.to(product.dtype)], 2))
        hidden = relu(hidden + theirs[:, :, :_PAIR] + own[:, None, :_PAIR])
        vectors = relu(self.link(self.noisy(hidden)))
        both = self.scores(vectors).float() + product.float().sum(2, keepdim=True) / 8
        scores = both[:, :, 0] - self.new(relu(own[:, -_LINK:]))
        scores = torch.tanh(scores / _LARGEST_SCORE) * _LARGEST_SCORE
        return LinkOutputs(vectors, scores, both[:, :, 1] - 2, own[:, -2 * _LINK : -_LINK])


class EntityHead(Head):
    """[row, entity]: scores, where "new entity" has 0, and the layer before them.

    `members` is [row, entity, candidate].
    """

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * _LINK + PROFILE_WIDTH, _LINK)
        self.score = nn.Linear(_LINK, 1)

    def forward(
        self, links: Tensor, scores: Tensor, context: Tensor, members: Tensor, profiles: Tensor
    ) -> tuple[Tensor, Tensor]:
        odds = members * scores.exp()[:, None]
        total = odds.sum(2, keepdim=True) + 1e-15
        pooled = [(odds / total) @ links, torch.tanh(members @ links), 4 * profiles]
        hidden = relu(self.hidden(torch.cat(pooled, 2)) + context[:, None])
        return (total.log() + self.score(self.noisy(hidden)))[:, :, 0], hidden


class ArcHead(Head):
    """[word, its head in the tree]. Learning syntax on the side sharpens the edges of spans."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(WORD_WIDTH, 2 * _ARC)
        self.product = nn.Linear(_ARC, _ARC)
        self.distances = nn.Parameter(torch.zeros(2 * _FARTHEST_ARC + 1))

    def forward(self, words: Tensor) -> Tensor:
        dependents, heads = gelu(self.hidden(self.noisy(words))).chunk(2, 1)
        places = torch.arange(len(words))
        distances = (places - places[:, None]).clamp(-_FARTHEST_ARC, _FARTHEST_ARC)
        return self.product(dependents) @ heads.T + 5 * self.distances[distances + _FARTHEST_ARC]


class Heads(nn.Module):
    """All the heads of one model."""

    def __init__(self) -> None:
        super().__init__()
        self.spans, self.mentions = SpanHead(), MentionHead()
        self.links, self.entities = LinkHead(), EntityHead()
        self.arcs = ArcHead()


def _rows(values: Tensor, places: Tensor) -> Tensor:
    return values.index_select(0, places)
