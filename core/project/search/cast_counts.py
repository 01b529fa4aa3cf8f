"""How often each member of a cast is mentioned in a folder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from corefmap.core.cast.cast import Cast
from corefmap.core.cast.cast_file import Member
from corefmap.core.language.names import words_of
from corefmap.core.project.search.concordance import ShownVersion
from corefmap.core.project.search.searchable import MentionColumn


@dataclass(eq=False)
class CountedMember:
    """A member, with its mentions in all documents."""

    member: Member
    mentions: int = 0  # in each document the person's own, or else those of whoever has most
    documents: int = 0
    own: int = 0  # documents in which the person's own work has it
    merged_into: str = ""  # the name of a member from which somebody's document keeps it apart
    names: set[str] = field(default_factory=set)  # that it has in the documents
    other_names: list[str] = field(default_factory=list)
    searched: str = ""  # all its words in lower case, each between spaces


class CastCounts:
    """Goes by the documents, so it also finds ids that no cast file has."""

    def __init__(self) -> None:
        self.members: dict[str, CountedMember] = {}
        self.outside = 0  # the person's own settled entities that have a name and are no member

    def add(self, versions: Sequence[ShownVersion]) -> None:
        """All versions of one document."""
        most, own = Counter[str](), Counter[str]()
        for shown in versions:
            counts = Counter[str]()
            for place, count in Counter(shown.version.column(MentionColumn.ENTITY)).items():
                entity = shown.entities[place]
                if not entity.cast:
                    self.outside += bool(shown.own and entity.name and entity.settled)
                    continue
                if entity.cast not in self.members:
                    known = shown.cast.member(entity.cast) if shown.cast else None
                    member = known or Member(entity.cast, _title(shown, place), entity.type)
                    self.members[entity.cast] = CountedMember(member)
                self.members[entity.cast].names.add(shown.stored_entities[place].name)
                counts[entity.cast] += count
            most |= counts
            own = counts if shown.own else own
        for id, count in most.items():
            self.members[id].mentions += own[id] or count
            self.members[id].own += id in own
            self.members[id].documents += 1

    def largest_first(self, cast: Cast | None) -> list[CountedMember]:
        """Without the nameless entities of single documents, to which some files give ids too.

        `cast` adds the names by which everybody's documents call each member.
        """
        listed = [each for each in self.members.values() if each.documents > 1 or any(each.names)]
        for each in listed:
            member = each.member
            if cast and (into := cast.member(cast.current_id(member.id))) and into.id != member.id:
                each.merged_into = into.name
            used = [name for name, _ in cast.usage(member.id).names.most_common()] if cast else []
            names = dict.fromkeys([*used, *sorted(each.names)])
            each.other_names = [name for name in names if name not in ("", member.name)]
            words = words_of(" ".join([member.name, member.type, *each.other_names]))
            each.searched = f" {' '.join(words)} "
        return sorted(listed, key=lambda each: (-each.mentions, each.member.name))


def _title(shown: ShownVersion, entity: int) -> str:
    return shown.title(list(shown.version.column(MentionColumn.ENTITY)).index(entity))
