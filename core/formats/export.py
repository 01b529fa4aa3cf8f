"""Writing documents to a file or a folder, by the rules that every export shares."""

import gzip
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from corefmap.core.annotation.snapshot import Pair, Snapshot
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.description import Format
from corefmap.core.formats.input_files import read_text
from corefmap.core.formats.losses import Losses, without_proposals
from corefmap.core.formats.output_files import atomic, refuse_existing, write_bytes
from corefmap.core.formats.protection import refuse_sources
from corefmap.core.formats.raw.columns import HOLD_COLUMNS, count_cells
from corefmap.core.formats.registry import FORMATS, by_extension, format_named, unpacked_name
from corefmap.core.formats.write_back import distinct_names

_NAMED_CONFLICTS = 10
_NAME_BYTES = 180


def target_format(path: Path, format: str | None = None) -> Format:
    """Call this before long work too."""
    if str(path) == "-":
        raise CorefmapError("documents are not written to standard output", "name a file")
    found = format_named(format) if format else by_extension(path)
    if found is None or not found.written_by:
        known = ", ".join(each.extensions[0] for each in FORMATS.values() if each.written_by)
        if path.suffix in (".csv", ".parquet") and not format:
            raise CorefmapError(
                "only convert writes training pairs", f"end it in one of {known}", path
            )
        cause = f"{found.title} can only be read" if found else "the name does not say which format"
        raise CorefmapError(cause, f"end it in one of {known}, or add --to", path)
    return found


def conflicts(snapshot: Snapshot) -> list[Pair]:
    """The 'different' judgements inside one entity."""
    if not snapshot.different:
        return []
    entity = {id: n for n, each in enumerate(snapshot.entities) for id in each.mentions}
    return [(a, b) for a, b in snapshot.different if entity.get(a, -1) == entity.get(b, -2)]


def refuse_conflicts(snapshot: Snapshot) -> None:
    if found := conflicts(snapshot):
        document, mentions = snapshot.document, {m.id: m for m in snapshot.mentions}
        pairs = [
            " ≠ ".join(f'"{document.wording(mentions[id])[:40]}"' for id in pair)
            for pair in found[:_NAMED_CONFLICTS]
        ]
        more = ", …" * (len(found) > _NAMED_CONFLICTS)
        cause = f"{document.name} has {counted(len(found), 'conflict')}: {', '.join(pairs)}{more}"
        raise CorefmapError(cause, "open it and press c to go to each one, then export again")


def refuse_open_disputes(snapshot: Snapshot) -> None:
    """In an adjudication an unsettled chain is a dispute, and may lack links that all agree on.

    The annotators' later changes are disputes too, which have not been opened yet.
    """
    if snapshot.outdated:
        remedy = "or add --as adjudicated to take it as it is"
        raise CorefmapError(f"{snapshot.document.name}: {snapshot.outdated}", remedy)
    if snapshot.adjudicated and (left := [e for e in snapshot.entities if not e.settled]):
        document = snapshot.document
        first = next(each for each in snapshot.mentions if each.id == left[0].mentions[0])
        cause = f"{document.name} has {counted(len(left), 'open dispute')}"
        cause += f', such as "{document.wording(first)[:40]}"'
        raise CorefmapError(cause, "run corefmap adjudicate again to decide")


def refuse_undecided(snapshot: Snapshot) -> None:
    """Before an export of chains, which cannot show a conflict or a dispute."""
    refuse_conflicts(snapshot)
    refuse_open_disputes(snapshot)


def render(snapshots: Sequence[Snapshot], format: Format, losses: Losses) -> dict[str, bytes]:
    """The content of one file, or of a pair of them, by extension."""
    if format.name == "journal":
        return {format.extensions[0]: format.writer.dumps(snapshots[0])}
    if format.name not in HOLD_COLUMNS:
        losses.drop(sum(count_cells(each.document) for each in snapshots), "table cell")
    if format.name != "text":
        snapshots = [_as_chains(snapshot, losses) for snapshot in snapshots]
    return format.writer.write(snapshots, losses)


def _as_chains(snapshot: Snapshot, losses: Losses) -> Snapshot:
    refuse_undecided(snapshot)
    losses.drop(len(snapshot.voices), "speaker judgement")
    if snapshot.machine_made:
        unchecked = sum(not entity.settled for entity in snapshot.entities)
        if unchecked < len(snapshot.entities):
            losses.note(unchecked, "chain", "marked it all as machine-made, for {} not yet checked")
        return snapshot
    kept = without_proposals(snapshot)
    untouched = len(snapshot.mentions) - len(kept.mentions)
    losses.note(untouched, "proposed mention", "left out {} that nobody touched")
    losses.note(sum(not entity.settled for entity in kept.entities), "unsettled chain", "wrote {}")
    return kept


def file_names(snapshots: Sequence[Snapshot], numbered: bool = False) -> list[str]:
    """Documents' names as distinct file names that lead nowhere else. Numbers keep their order."""
    plain = (re.sub(r"[^\w.,+()-]+", "_", each.document.name).lstrip("._-") for each in snapshots)
    names = [name.encode()[:_NAME_BYTES].decode(errors="ignore") or "document" for name in plain]
    if numbered:
        return [f"{n:0{len(str(len(names)))}}-{name}" for n, name in enumerate(names, 1)]
    return distinct_names(names)


def export(
    snapshots: Sequence[Snapshot],
    path: Path,
    format: Format,
    overwrite: bool,
    stems: Sequence[str] | None,
    like: Path | None,
    read: Collection[Path] = (),
) -> list[Problem]:
    """As `formats.write`. The files that were `read` are never written over."""
    losses = Losses(format.title)
    if stems is None and not path.is_dir() and (format.many or len(snapshots) == 1):
        files = render(snapshots, format, losses)
        _refuse_nothing(files, format, path)
        content = files.pop(format.extensions[0])
        if (plain := unpacked_name(path)) != path:
            content = _gzipped(content, format, path)
        beside = {plain.with_suffix(extension).name: data for extension, data in files.items()}
        if path.name in beside:
            raise CorefmapError(
                "the text needs this name", f"end it in {format.extensions[0]}", path
            )
        if beside:
            _write_folder(path.parent, beside | {path.name: content}, overwrite, like, read)
        else:
            refuse_sources([path], read)
            write_bytes(path, content, overwrite, like)
    else:
        files = {
            stem + extension: data
            for stem, group in _by_file(snapshots, format, stems).items()
            for extension, data in render(group, format, losses).items()
        }
        _refuse_nothing(files, format, path)
        _write_folder(path, files, overwrite, like, read)
        if by_extension(path):
            losses.note(len(snapshots), "document", "made this a folder, for its {}")
    return [Problem(message, path) for message in losses.messages()]


def _gzipped(content: bytes, format: Format, path: Path) -> bytes:
    if format.name == "journal":
        raise CorefmapError("a journal is added to as you work", "name it without .gz", path)
    return gzip.compress(content, 6, mtime=0)


def _refuse_nothing(files: dict[str, bytes], format: Format, path: Path) -> None:
    if not files:
        cause = f"there is no text to write, and {format.title} cannot hold an empty document"
        raise CorefmapError(cause, "check the input, or choose another format", path)


def _by_file(
    snapshots: Sequence[Snapshot], format: Format, stems: Sequence[str] | None
) -> dict[str, list[Snapshot]]:
    """Documents that share a stem share a file, or a folder if a file holds only one."""
    groups: dict[str, list[Snapshot]] = {}
    for stem, snapshot in zip(stems or [""] * len(snapshots), snapshots, strict=True):
        groups.setdefault(stem, []).append(snapshot)
    files = {}
    for stem, group in groups.items():
        if stem and (format.many or len(group) == 1):
            files[stem] = group
            continue
        names = file_names(group, numbered=format.name == "journal" and len(group) > 1)
        folder = stem if len(groups) > 1 else ""
        files |= {str(Path(folder, name)): [each] for name, each in zip(names, group, strict=True)}
    return files


def _write_folder(
    folder: Path,
    files: dict[str, bytes],
    overwrite: bool,
    like: Path | None,
    read: Collection[Path],
) -> None:
    """Other files in the folder stay, and so does a source text that is right as it is."""
    for name in list(files):
        path = folder / name
        annotated = path.suffix == ".txt" and name.removesuffix(".txt") + ".ann" in files
        if annotated and path.is_file() and read_text(path).encode() == files[name]:
            del files[name]
        elif annotated and path.is_file() and not path.with_suffix(".ann").exists():
            cause = "brat needs this name for its text, but the file holds another text"
            raise CorefmapError(cause, "choose another name for the output", path)
        else:
            refuse_existing(path, overwrite)
    refuse_sources((folder / name for name in files), read)
    with atomic(folder, overwrite or folder.is_dir(), like) as draft:
        draft.mkdir()
        for name, data in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
