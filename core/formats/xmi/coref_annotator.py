"""CorefAnnotator's records: mentions that point to entities, groups of entities, and flags."""

import re
from collections.abc import Sequence
from itertools import cycle
from math import inf

from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Mention
from corefmap.core.formats.draft import Draft, DraftMention
from corefmap.core.formats.losses import Losses, writable_mentions
from corefmap.core.formats.mention_fields import ENTITY_PREFIX, Fields
from corefmap.core.formats.write_back import inherited_ids
from corefmap.core.formats.xmi.cas_file import CasFile, CasRecord

_PACKAGE = re.compile(
    r"(de\.unistuttgart\.ims\.coref\.annotator\.api(?:\.v\d+)?)\.(?:Mention|Entity|Flag)"
)
_PART_FEATURES = ("Surface", "Discontinuous", "AdditionalExtent")
_SET = "yes"  # the value of an attribute that is a flag
_COLOURS = (0x1F77B4, 0xD62728, 0x2CA02C, 0x9467BD, 0xFF7F0E, 0x17BECF, 0x8C564B, 0xE377C2)
_OPAQUE = -0x1000000  # Java's colours are signed, with the opacity in their first byte


def package_in(cas: CasFile) -> str:
    """That of the version which wrote the file, or "" if another tool did."""
    return max((found[1] for found in map(_PACKAGE.fullmatch, cas.by_type) if found), default="")


def _parts(cas: CasFile, mention: CasRecord) -> list[CasRecord]:
    return [part for name in _PART_FEATURES for part in cas.referenced(mention, name)]


def _flag_name(flag: CasRecord) -> str:
    return flag.features.get("Key") or flag.features.get("Label", "")


def _flags(cas: CasFile, record: CasRecord) -> list[str]:
    """They are strings, or else records of their own."""
    names = [value for feature, value in record.strings if feature == "Flags"]
    for other in cas.referenced(record, "Flags"):
        names += [value for _, value in other.strings] or [_flag_name(other)]
    return list(filter(None, names))


def read_entities(cas: CasFile, package: str, draft: Draft) -> None:
    """A mention's label is the id of its record, and its chain that of its entity."""
    firsts: dict[str, DraftMention] = {}
    for record in cas.by_type.get(f"{package}.Mention", ()):
        if not (spans := cas.spans([record, *_parts(cas, record)])):
            draft.report(f"the mention {record.id} covers no text; left out", record.line)
            continue
        found = DraftMention(spans, record.place, record.line, label=record.id)
        fields = dict.fromkeys(_flags(cas, record), _SET)
        for entity in cas.referenced(record, "Entity")[:1]:
            found.chain, found.name = entity.id, " ".join(entity.features.get("Label", "").split())
            fields |= {ENTITY_PREFIX + flag: _SET for flag in _flags(cas, entity)}
            if entity.id not in firsts or spans < firsts[entity.id].spans:
                firsts[entity.id] = found
        found.fields = fields
        draft.found.append(found)
    for id, first in firsts.items():
        members = (each for each in cas.referenced(cas.by_id[id], "Members") if each.id in firsts)
        draft.relations += [("split", first, firsts[member.id], "") for member in members]


class EntityWriter:
    """Mentions and entities that stay keep their records, with their colours and keys."""

    def __init__(
        self, cas: CasFile, package: str, found: Sequence[DraftMention], losses: Losses
    ) -> None:
        self._cas, self._package, self._found, self._losses = cas, package, found, losses
        self._has_surfaces = package.rpartition(".")[2] not in ("api", "v1")
        self._flag_records = {_flag_name(f): f for f in cas.by_type.get(f"{package}.Flag", ())}
        strings = any(name == "Flags" for each in cas.records for name, _ in each.strings)
        self._flags_are_strings = strings or not self._has_surfaces

    def write(self, snapshot: Snapshot) -> None:
        cas, losses = self._cas, self._losses
        losses.drop_extras(snapshot, ("entity name", "split antecedent", "attribute value"))
        snapshot = writable_mentions(snapshot, losses, inf if self._has_surfaces else 2)
        mentions = {mention.id: mention for mention in snapshot.mentions}
        kept, colours = inherited_ids(snapshot, self._found), cycle(_COLOURS)
        owners: dict[int, CasRecord] = {}
        for index, entity in enumerate(snapshot.entities):
            if (record := cas.by_id.get(kept.get(index, "")) if index in kept else None) is None:
                colour = {"Color": str(_OPAQUE + next(colours)), "Hidden": "false"}
                record = cas.add(f"{self._package}.Entity", colour)
            self._describe(record, entity, snapshot.document.wording(mentions[entity.mentions[0]]))
            for id in entity.mentions:
                self._write_mention(mentions[id], record, snapshot.attributes.get(id, {}))
                owners[id] = record
        for found in (each for each in self._found if each.id not in mentions):
            old = cas.by_id[found.label]
            cas.removed |= {old, *_parts(cas, old)}
        had_mentions = {cas.by_id[f.chain] for f in self._found if isinstance(f.chain, str)}
        cas.removed |= had_mentions - set(owners.values())
        self._write_groups(snapshot, owners, had_mentions)

    def _describe(self, record: CasRecord, entity: Entity, wording: str) -> None:
        """CorefAnnotator lists entities by their labels, so a new one must have one."""
        label = entity.name or (wording if record.start < 0 else "")
        if " ".join(record.features.get("Label", "").split()) != label:
            self._cas.update(record, {"Label": label})
        self._set_flags(record, dict(entity.attributes))

    def _write_mention(self, mention: Mention, entity: CasRecord, attributes: Fields) -> None:
        cas, found = self._cas, self._found[mention.id] if mention.id < len(self._found) else None
        record = cas.by_id[found.label] if found else cas.add(f"{self._package}.Mention", {})
        if not found or found.spans != mention.spans:
            cas.removed.update(_parts(cas, record))
            features, spans = dict.fromkeys(_PART_FEATURES, ""), list(mention.spans)
            feature, type = "Surface", "MentionSurface"
            if not self._has_surfaces:
                feature, type = "Discontinuous", "DetachedMentionPart"
                features |= cas.at(spans.pop(0))
            back = {"Mention": record.id}
            parts = [cas.add(f"{self._package}.{type}", cas.at(span) | back) for span in spans]
            cas.update(record, features | {feature: " ".join(part.id for part in parts)})
        cas.update(record, {"Entity": entity.id})
        self._set_flags(record, attributes)

    def _set_flags(self, record: CasRecord, attributes: Fields) -> None:
        names = [name for name, value in attributes.items() if value == _SET]
        self._losses.drop(len(attributes) - len(names), "attribute value")
        if set(names) == set(_flags(self._cas, record)):
            return
        target = f"{self._package}.{record.short_type.removesuffix('Group')}"
        for name in (name for name in names if name not in self._flag_records):
            about = {"Label": name, "Key": name, "TargetClass": target, "Icon": "MDI_FLAG"}
            self._flag_records[name] = self._cas.add(f"{self._package}.Flag", about)
        strings, ids = (names, []) if self._flags_are_strings else ([], names)
        others = (item for item in record.strings if item[0] != "Flags")
        record.strings = (*others, *(("Flags", name) for name in strings))
        self._cas.update(record, {"Flags": " ".join(self._flag_records[name].id for name in ids)})
        self._cas.touch(record)

    def _write_groups(
        self, snapshot: Snapshot, owners: dict[int, CasRecord], had_mentions: set[CasRecord]
    ) -> None:
        """A member without mentions stays, and so does a group without any."""
        cas, group = self._cas, f"{self._package}.EntityGroup"
        members: dict[CasRecord, list[CasRecord]] = {}
        for record in cas.by_type.get(group, ()):
            gone = had_mentions if record in had_mentions else cas.removed
            members[record] = [m for m in cas.referenced(record, "Members") if m not in gone]
        for relation in (each for each in snapshot.relations if each.kind == "split"):
            plural, member = owners[relation.anaphor], owners[relation.antecedent]
            self._losses.note(
                plural is member, "split antecedent", "dropped {} from an entity to itself"
            )
            members.setdefault(plural, []).extend({member} - {plural})
        for record, own in members.items():
            if set(own) != set(cas.referenced(record, "Members")):
                record.type = group
                cas.update(record, {"Members": " ".join(dict.fromkeys(each.id for each in own))})
