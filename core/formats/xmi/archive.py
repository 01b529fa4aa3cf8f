"""XMI in a zip archive: a project of INCEpTION or WebAnno, or one document with its type system."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.messages import counted
from corefmap.core.document.natural_order import natural_key
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.archives import ZipArchive
from corefmap.core.formats.draft import with_problems
from corefmap.core.formats.export import file_names
from corefmap.core.formats.input_files import decode_lines, open_zip
from corefmap.core.formats.losses import Losses
from corefmap.core.formats.registry import by_extension, stem
from corefmap.core.formats.webanno import reader as webanno
from corefmap.core.formats.xmi.reader import read_decoded
from corefmap.core.formats.xmi.type_system import type_system
from corefmap.core.formats.xmi.writer import dumps

CURATED = "curated"
_UNANNOTATED = "INITIAL_CAS"
_TYPE_SYSTEM = "TypeSystem.xml"
_IN_PROJECT = re.compile(r"(?:.*/)?(annotation|curation)/([^/]+)/[^/]+")
_Version = tuple[ZipArchive, str]
"""An archive, and the name of a member."""


def read(path: Path, annotator: str = "") -> list[Snapshot]:
    """That person's work. By default, a document's curated version, or else its only one."""
    documents = _versions(open_zip(path), path)
    people = sorted({name for each in documents.values() for name in each} - {_UNANNOTATED, ""})
    if annotator and annotator not in people:
        remedy = f"choose from {', '.join(people)}" if people else "read it without a name"
        raise CorefmapError(f"{annotator} has no work here", remedy, path)
    snapshots = []
    for name in sorted(documents, key=natural_key):
        versions = documents[name]
        if (chosen := annotator or _default(name, list(versions), path)) in versions:
            snapshots.append(_read_member(*versions[chosen], str(PurePosixPath(name).stem), path))
    count = counted(left_out := len(documents) - len(snapshots), "document")
    notice = Problem(f"left out {count} of which there is no version by {annotator}", path)
    return with_problems(snapshots, [notice] * bool(left_out))


def annotators(path: Path) -> set[str]:
    return {name for each in _versions(open_zip(path), path).values() for name in each}


def _is_annotated(member: str) -> bool:
    found, hidden = by_extension(Path(member)), re.search(r"(?:^|/)(?:\._|__MACOSX/)", member)
    return not hidden and found is not None and found.name in ("xmi", "webanno")


def _versions(archive: ZipArchive, path: Path) -> dict[str, dict[str, _Version]]:
    """By document and annotator. A project's archive may hold another one for each version."""
    documents: dict[str, dict[str, _Version]] = {}
    places = {member: _IN_PROJECT.fullmatch(member) for member in archive.names}
    for member, place in ((member, place) for member, place in places.items() if place):
        inner = archive
        if member.lower().endswith(".zip") and "__MACOSX/" not in member:
            inner = ZipArchive(archive.read(member), path, archive)
        for name in filter(_is_annotated, [member] if inner is archive else inner.names):
            person = CURATED if place[1] == "curation" else stem(Path(name))
            documents.setdefault(place[2], {})[person] = inner, name
    is_project = any(re.search(r"(?:^|/)exportedproject.*\.json$", each) for each in places)
    for member in () if documents or is_project else filter(_is_annotated, places):
        documents[member.removesuffix(".gz")] = {"": (archive, member)}
    if not documents:
        remedy = "export the project with the format UIMA CAS XMI or WebAnno TSV 3"
        raise CorefmapError("this archive holds no annotation in a known format", remedy, path)
    return documents


def _default(document: str, people: list[str], path: Path) -> str:
    worked = sorted(set(people) - {_UNANNOTATED}) or people
    if CURATED in worked or len(worked) == 1:
        return CURATED if CURATED in worked else worked[0]
    cause = f"{document} is not curated, and has versions by {', '.join(worked)}"
    raise CorefmapError(cause, "choose one with --as NAME, or --from inception:NAME", path)


def _read_member(archive: ZipArchive, member: str, name: str, path: Path) -> Snapshot:
    """Messages name the member as if the archive were a folder."""
    file = decode_lines(path / member.lstrip("/"), data=archive.read(member))
    if member.lower().removesuffix(".gz").endswith(".tsv"):
        snapshot = webanno.read_decoded(file)
        return replace(snapshot, document=replace(snapshot.document, name=name))
    beside = str(PurePosixPath(member).with_name(_TYPE_SYSTEM))
    types = archive.read(beside) if beside in archive else b""
    return read_decoded(file, name, types.decode(errors="replace"))


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    files, attributes = {}, list[str]()
    for snapshot, name in zip(snapshots, file_names(snapshots), strict=True):
        files[f"{name}.xmi"], features = dumps(snapshot, losses)
        attributes += features
    given = (each.document.source.get("type_system", "") for each in snapshots)
    files[_TYPE_SYSTEM] = type_system(attributes, given)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return {".zip": packed.getvalue()}
