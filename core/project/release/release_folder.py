"""The files of a release. A new release replaces an earlier one, and nothing else."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.description import Format
from corefmap.core.formats.export import file_names, render
from corefmap.core.formats.input_files import read_bytes
from corefmap.core.formats.losses import Losses
from corefmap.core.formats.output_files import atomic, most_private, refuse_existing
from corefmap.core.formats.protection import refuse_hand_work, refuse_sources
from corefmap.core.formats.registry import by_extension
from corefmap.core.project.release.data_card import DataCard

CARD = "README.md"
_MANIFEST = ".corefmap-release"  # names the files of a release, each ended by a zero byte


def refuse_place(folder: Path, out: Path, overwrite: bool) -> None:
    """Call this before long work."""
    if by_extension(out) or out.is_file():
        remedy = "name a folder, and choose the format with --to"
        raise CorefmapError("a release is a folder of files", remedy, out)
    home, target = folder.resolve(), out.resolve()
    if target.is_relative_to(home):
        beside = os.path.relpath(home.parent / f"{home.name}-release")
        cause = "a release inside the folder would be read as more documents to annotate"
        raise CorefmapError(cause, f"choose a place outside it, such as {beside}", out)
    refuse_existing(out, overwrite)
    if out.is_dir() and any(out.iterdir()) and not (out / _MANIFEST).is_file():
        raise CorefmapError("this folder is no earlier release", "choose another name", out)


def release_files(card: DataCard, format: Format, losses: Losses) -> dict[str, bytes]:
    """A file for each part, or a folder if the format holds only one document."""
    files: dict[str, bytes] = {}
    for part, documents in card.parts.items():
        snapshots = [each.snapshot for each in documents]
        names = (f"{part}/{name}" for name in file_names(snapshots))
        groups = {name: [each] for name, each in zip(names, snapshots, strict=True)}
        for name, group in ({part: snapshots} if format.many and snapshots else groups).items():
            files |= {name + ending: data for ending, data in render(group, format, losses).items()}
    guidelines = ""
    if source := card.project.guidelines:
        files[guidelines := f"GUIDELINES{source.suffix}"] = read_bytes(source)
    return files | {CARD: card.markdown(format.title, guidelines).encode(errors="replace")}


def write_release(out: Path, files: Mapping[str, bytes], card: DataCard) -> None:
    """A file of the earlier release that stayed might put a test document among training data."""
    documents = [each for part in card.parts.values() for each in part]
    earlier = read_bytes(out / _MANIFEST).split(b"\0") if (out / _MANIFEST).is_file() else []
    stale = [out / name for name in map(os.fsdecode, earlier) if name and name not in files]
    stale = [path for path in stale if path.parent.resolve().is_relative_to(out.resolve())]
    read = [path for each in documents for path in (each.source, each.result.file)]
    refuse_sources([*stale, *(out / name for name in files)], read)
    for path in stale:
        refuse_hand_work(path)
    manifest = b"".join(os.fsencode(name) + b"\0" for name in files)
    with atomic(out, True, most_private(read)) as draft:
        for name, data in {**files, _MANIFEST: manifest}.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
    for path in stale:
        path.unlink(missing_ok=True)
        with suppress(OSError):  # it has other files
            path.parent.rmdir()
