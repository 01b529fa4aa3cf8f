"""Reading MMAX2. Chains are sets of markables or pointers between them, on any number of levels."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from corefmap.core.annotation.marking import normalise_spans
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Span, Tokens
from corefmap.core.document.messages import counted
from corefmap.core.errors import Problem
from corefmap.core.formats.draft import Draft, DraftMention, lay_out, refuse_too_many
from corefmap.core.formats.links import DraftLink, LinkKind, add_links, kind_of
from corefmap.core.formats.mmax.elements import XmlElement, read_elements
from corefmap.core.formats.mmax.project_files import level_files, words_file
from corefmap.core.formats.plain_tokens import split_text
from corefmap.core.formats.registry import stem
from corefmap.core.formats.token_grid import Run

_SET = re.compile(r"(?i)coref|member|chain|(?<!off)set$|entity_?id")
_SET_ID = re.compile(r"(?!markable)[\w:.-]*\d")
_NOTHING = ("", "empty", "none")
_OWN_ATTRIBUTES = ("id", "span", "mmax_level", "min", "min_ids")
_NON_REFERRING = ("pleonastic", "expletive", "non_referring", "non-referring", "idiom")
_COREFERENCE_LEVEL = re.compile("coref|koref|primmark|secmark")
_MENTION_LEVEL = re.compile("anaph|phrase|markable|mention|entit")


@dataclass(eq=False)
class _MarkableLevel:
    """One file of markables."""

    name: str
    path: Path
    mentions: dict[int, DraftMention] = field(default_factory=dict)  # by place in `markables`

    @cached_property
    def markables(self) -> list[XmlElement]:
        return [element for element in read_elements(self.path) if element.tag == "markable"]

    @cached_property
    def places(self) -> dict[str, int]:
        """By id."""
        return {each.attributes.get("id", ""): n for n, each in enumerate(self.markables)}

    def report(self, message: str, line: int | None, draft: Draft) -> None:
        """`check` takes all lines for those of the draft's file, so another file is named."""
        if self.path != draft.path:
            message, line = str(Problem(message, Path(self.path.name), line)), None
        draft.report(message, line)


def read(path: Path) -> list[Snapshot]:
    basedata = words_file(path)
    levels = [_MarkableLevel(name, file) for name, file in level_files(path).items()]
    elements = [element for element in read_elements(basedata) if element.tag == "word"]
    refuse_too_many(len(elements), basedata)
    position = {element.attributes.get("id", ""): n for n, element in enumerate(elements)}
    by_name = (
        x for name in ("sentence", "^sent|^utter") for x in levels if re.search(name, x.name)
    )
    sentences = next(by_name, None)
    text, tokens = _text([element.text or "_" for element in elements], sentences, position)
    others = [level for level in levels if level is not sentences]
    chosen = _mention_levels(others)
    draft = Draft(chosen[0].path if chosen else path)
    _report_unread([level for level in others if level not in chosen], bool(chosen), draft)
    links: list[DraftLink] = []
    known: dict[tuple[Span, ...], DraftMention] = {}  # from the levels before
    for level in chosen:
        for place, markable in enumerate(level.markables):
            if not (runs := _runs(markable, position)):
                span = markable.attributes.get("span", "")
                level.report(
                    f"'{span}' is no span of {basedata.name}; left out", markable.line, draft
                )
                continue
            spans = normalise_spans(text, [tokens.span(range(a, b + 1)) for a, b in runs])
            line = markable.line if level is chosen[0] else None
            mention = DraftMention(spans, _chain(markable, level, place), line)
            mention.fields = _attributes(markable, level)
            if spans in known:  # the same words on two levels are one mention, in both chains
                links.append(("same", mention, known[spans], ""))
            else:
                draft.found.append(mention)
            level.mentions[place] = known.get(spans, mention)
        known |= {mention.spans: mention for mention in level.mentions.values()}
    add_links(draft, [*links, *(x for level in chosen for x in _pointers(level, chosen, draft))])
    source = {"lines_of": os.path.relpath(draft.path or path, path.parent)}
    return [draft.finish(Document(stem(path), text, tokens, format="mmax", source=source))]


def _text(
    words: list[str], sentences: _MarkableLevel | None, position: dict[str, int]
) -> tuple[str, Tokens]:
    markables = sentences.markables if sentences else []
    firsts = {runs[0][0] for markable in markables if (runs := _runs(markable, position))}
    if not firsts:
        text, tokens = lay_out(words, [])
        guessed = split_text(text)
        firsts = set(tokens.ends.searchsorted(guessed.starts[guessed.sentences], "right").tolist())
    return lay_out(words, sorted(firsts | {0}) if words else [])


def _mention_levels(levels: list[_MarkableLevel]) -> list[_MarkableLevel]:
    """Those that are named for coreference, that have links, or that a link leads to."""
    chosen = [level for level in levels if _COREFERENCE_LEVEL.search(level.name)]
    chosen += [level for level in levels if level not in chosen and _has_links(level)]
    for level in chosen:  # it grows meanwhile
        pointers = (
            pointer for markable in level.markables for pointer in _pointers_of(markable, level)
        )
        for name, targets in pointers:
            homes = (_home(target, level, levels) for target in targets if _pointer_kind(name))
            chosen += {home: None for home in homes if home and home not in chosen}
    return chosen or [level for level in levels if _MENTION_LEVEL.search(level.name)][:1]


def _has_links(level: _MarkableLevel) -> bool:
    """Other levels have sets and pointers too, so the attribute must be named for coreference."""
    named = _MENTION_LEVEL.search(level.name)
    return any(
        any(named or kind_of(name) for name in _sets(markable))
        or any(
            _pointer_kind(name) if named else kind_of(name)
            for name, _ in _pointers_of(markable, level)
        )
        for markable in level.markables
    )


def _report_unread(unread: list[_MarkableLevel], has_mentions: bool, draft: Draft) -> None:
    if not has_mentions:
        draft.report("no mentions: found no level in Markables/ with coreference in it", None)
    for level in unread:
        if level.markables and (
            not has_mentions
            or _MENTION_LEVEL.search(level.name)
            or any(map(_sets, level.markables))
        ):
            markables = counted(len(level.markables), "markable")
            draft.report(f"the level '{level.name}', with {markables}, is not read", None)


def _runs(markable: XmlElement, position: dict[str, int]) -> list[Run]:
    """From `word_3..word_5,word_9`; empty if a word is unknown."""
    parts = [part.strip().split("..") for part in markable.attributes.get("span", "").split(",")]
    runs = [(position.get(part[0], -1), position.get(part[-1], -1)) for part in parts]
    return runs if all(0 <= first <= last for first, last in runs) else []


def _sets(markable: XmlElement) -> dict[str, str]:
    """The attributes that put it into a set."""
    attributes = markable.attributes.items()
    return {name: id for name, id in attributes if _SET.search(name) and _SET_ID.fullmatch(id)}


def _attributes(markable: XmlElement, level: _MarkableLevel) -> dict[str, str]:
    """All that it has besides its words and its links."""
    links = {*_sets(markable), *(name for name, _ in _pointers_of(markable, level))}
    return {
        name: value
        for name, value in markable.attributes.items()
        if name not in links and name not in _OWN_ATTRIBUTES and value not in _NOTHING
    }


def _chain(markable: XmlElement, level: _MarkableLevel, place: int) -> tuple[str, str | int] | None:
    """Each level numbers its own sets."""
    if sets := _sets(markable):
        return level.name, next(iter(sets.values()))
    return None if set(_NON_REFERRING) & set(markable.attributes.values()) else (level.name, place)


def _pointers_of(markable: XmlElement, level: _MarkableLevel) -> Iterator[tuple[str, list[str]]]:
    """The attributes that name markables, with their targets, as `secmark:markable_2`."""
    for name, value in markable.attributes.items():
        first = value.partition(";")[0].rpartition(":")[2]
        names_markable = first in level.places or first.startswith("markable_")
        if names_markable and name != "id" and value not in _NOTHING:
            yield name, value.split(";")


def _pointer_kind(name: str) -> LinkKind | None:
    return kind_of(name) or ("same" if re.search("(?i)point|ante|^ref", name) else None)


def _home(target: str, own: _MarkableLevel, levels: list[_MarkableLevel]) -> _MarkableLevel | None:
    """The level of a target. If none is given, it is the pointer's own or the likeliest other."""
    name, _, id = target.rpartition(":")
    if not name and id in own.places:
        return own
    holding = [level for level in levels if id in level.places]
    named = [level for level in holding if level.name == name.lower()]
    likely = [
        x for x in holding if _COREFERENCE_LEVEL.search(x.name) or _MENTION_LEVEL.search(x.name)
    ]
    return next(iter(named or likely), None)


def _pointers(
    level: _MarkableLevel, levels: list[_MarkableLevel], draft: Draft
) -> Iterator[DraftLink]:
    """A pointer with several targets is a split antecedent."""
    unread = Counter[str]()
    for place, mention in level.mentions.items():
        markable = level.markables[place]
        unread.update(list(_sets(markable))[1:])
        for name, targets in _pointers_of(markable, level):
            if not (kind := _pointer_kind(name)):
                unread[name] += 1
                continue
            for target in targets:
                home = _home(target, level, levels)
                other = home.mentions.get(home.places[target.rpartition(":")[2]]) if home else None
                if other is None:
                    level.report(
                        f"{name} names {target}, which is no mention", markable.line, draft
                    )
                else:
                    yield (
                        "split" if kind == "same" and len(targets) > 1 else kind,
                        mention,
                        other,
                        "",
                    )
    for name, count in unread.items():
        level.report(f"not read: '{name}' on {counted(count, 'markable')}", None, draft)
