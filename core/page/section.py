"""One document of a page, ready for the templates: alone, or as a key beside a response."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from html import escape
from typing import NamedTuple

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import IntArray, Mention
from corefmap.core.evaluation.diff import DocumentDiff, ResponseError
from corefmap.core.evaluation.key_letters import KeyLetters
from corefmap.core.page.chains import ShownAnnotation, ShownChain
from corefmap.core.page.map_picture import MapPicture, map_of
from corefmap.core.page.matrix_picture import MatrixPicture, blocks_of, matrix_of, matrix_of_diff
from corefmap.core.page.paragraphs import MentionElement, Paragraph, marked_up, paragraphs_of

_PART = 4000  # code points that a browser lays out at a time, as they come into view


class ListedChain(NamedTuple):
    """A line of the list of entities. In a diff it stands for a chain of each side, or of one."""

    number: int
    chain: ShownChain
    sizes: list[int]  # its mentions on each side
    anchor: str  # of its first mention


class ListedError(NamedTuple):
    """A line of the list of differences."""

    error: ResponseError
    explanation: str
    anchor: str


class PageSection:
    """`number` keeps its anchors apart from those of the page's other documents."""

    def __init__(self, sides: Sequence[ShownAnnotation], number: int) -> None:
        self.sides, self.number = sides, number
        self.snapshot = sides[0].snapshot
        self.document = self.snapshot.document
        self.errors: list[ListedError] = []
        self.counts: Mapping[str, int] = {}
        listed: dict[str, ListedChain] = {}
        for place, side in enumerate(sides):
            for chain in side.chains:
                anchor = self.anchor(place, chain.entity.mentions[0])
                new = ListedChain(len(listed), chain, [0] * len(sides), anchor)
                listed.setdefault(chain.letter, new).sizes[place] = len(chain.entity.mentions)
        self.chains, self._listed = list(listed.values()), listed

    @classmethod
    def of(cls, snapshot: Snapshot, number: int = 0) -> "PageSection":
        return cls([ShownAnnotation(snapshot)], number)

    @classmethod
    def of_diff(cls, diff: DocumentDiff, names: tuple[str, str], number: int) -> "PageSection":
        key = ShownAnnotation(diff.key)
        response = ShownAnnotation(diff.response, KeyLetters(diff, key.session, key.letters))
        section = cls([key, response], number)
        section.counts = {kind: count for kind, count in diff.counts.items() if count}
        for error in diff.errors:
            anchor = section.anchor(int(error.kind != "missing"), error.mention)
            section.errors.append(ListedError(error, diff.explanation(error, names), anchor))
        return section

    def anchor(self, side: int, mention: int) -> str:
        return f"d{self.number}{'mr'[side]}{mention}"

    @cached_property
    def linked(self) -> list[Mention]:
        """The mentions that have a link on some side, in text order: the rows of the matrix."""
        chains = ((side, c.entity.mentions) for side in self.sides[::-1] for c in side.chains)
        found = {id: side.mentions[id] for side, ids in chains if len(ids) > 1 for id in ids}
        return sorted(found.values(), key=lambda mention: mention.order)

    @cached_property
    def matrix(self) -> MatrixPicture:
        numbers = self._chain_numbers(self.linked)
        if len(numbers) == 2:
            return matrix_of_diff(*numbers)
        return matrix_of(numbers[0], [chain.colour for chain in self.sides[0].chains])

    @cached_property
    def map(self) -> MapPicture:
        every = {id: mention for side in self.sides[::-1] for id, mention in side.mentions.items()}
        mentions = sorted(every.values(), key=lambda mention: mention.order)
        return map_of(self.document, mentions, self._chain_numbers(mentions))

    def parts(self) -> Iterator[list[tuple[Paragraph, tuple[str, ...]]]]:
        """Runs of paragraphs, each with its HTML for each side."""
        paragraphs, part = paragraphs_of(self.document), []
        texts = (self.texts(paragraphs, side, True) for side in range(len(self.sides)))
        for paragraph, html in zip(paragraphs, zip(*texts, strict=True), strict=True):
            part.append((paragraph, html))
            if paragraph.end - part[0][0].start > _PART or paragraph is paragraphs[-1]:
                yield part
                part = []

    def texts(self, paragraphs: Sequence[Paragraph], side: int, whole: bool) -> Iterator[str]:
        """A `whole` page has anchors and pictures for the mentions to refer to."""
        end = paragraphs[-1].end if paragraphs else 0
        shown = [each for each in self.sides[side].snapshot.mentions if each.start < end]
        return marked_up(self.document.text, paragraphs, list(self._elements(shown, side, whole)))

    def _chain_numbers(self, mentions: list[Mention]) -> list[IntArray]:
        return [side.chain_numbers(mentions) for side in self.sides]

    def _elements(
        self, mentions: list[Mention], place: int, whole: bool
    ) -> Iterator[MentionElement]:
        side, errors = self.sides[place], defaultdict(list)
        for each in self.errors:
            errors[each.error.mention].append(each)
        pictured = self.linked if whole else []
        blocks = dict(zip((m.id for m in pictured), blocks_of(len(pictured)).tolist(), strict=True))
        nodes = self.map.nodes[place] if pictured else {}
        for mention in mentions:
            id, chain = mention.id, side.chain_of.get(mention.id)
            entity, own = side.entity_of.get(id), errors.get(id, ())
            doubt = "?" if entity and not (entity.settled or side.snapshot.machine_made) else ""
            looks = [f"c{chain.colour}" if chain else "alone" if entity else "idle"]
            looks += ["error", own[-1].error.kind] if own else []
            looks += ["unsure"] * (id in side.snapshot.unsure)
            attributes, first = f'class="{" ".join(looks)}"', ""
            if chain:
                attributes += f" data-chain={self._listed[chain.letter].number}"
            if chain or own:
                first += " tabindex=0"
            if whole and (own or (entity and entity.mentions[0] == id)):
                first += f" id={self.anchor(place, id)}"
            if id in blocks:
                first += f" data-row={blocks[id]}" + f" data-node={nodes.get(id)}" * (id in nodes)
            notes = [f"{each.error.kind}: {each.explanation}" for each in own] + side.notes(id)
            if notes:
                first += f' {"data-note" if whole else "title"}="{escape(" · ".join(notes))}"'
            label = (chain.letter if chain else "") + doubt
            last = f' data-letter="{escape(label)}"' if label else ""
            yield MentionElement(
                mention.spans, "mark" if chain else "span", attributes, first, last
            )
