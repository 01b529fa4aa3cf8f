"""MMAX2, read only: a project file, its words, and a file of markables for each level."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from corefmap.core.annotation.marking import tidy
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.draft import Draft, DraftMention, lay_out, refuse_too_many
from corefmap.core.formats.input_files import read_bytes
from corefmap.core.formats.links import LinkKind, add_links, kind_of
from corefmap.core.formats.plain_tokens import split_text
from corefmap.core.formats.token_grid import Run

_CONFLICT_MARKER = re.compile(rb"(?m)^(<{7} |>{7} )")
_SET = re.compile(r"(?i)coref|member|chain|set$|entity_?id")
_NOTHING = ("", "empty", "none")
_NON_REFERRING = ("pleonastic", "expletive", "non_referring", "non-referring", "idiom")


@dataclass
class _XmlElement:
    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""


def _elements(path: Path) -> list[_XmlElement]:
    """Every element, in order. No entity is expanded, and no other file is opened."""
    data = read_bytes(path)
    if marker := _CONFLICT_MARKER.search(data):
        line = data.count(b"\n", 0, marker.start()) + 1
        raise CorefmapError("a merge conflict is left in the file", "settle it first", path, line)
    body = data.lstrip()  # nothing may stand before an XML declaration
    skipped = data.count(b"\n", 0, len(data) - len(body))
    parser = expat.ParserCreate()
    elements: list[_XmlElement] = []
    opened: list[tuple[_XmlElement, list[str]]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        elements.append(_XmlElement(tag, attributes, skipped + parser.CurrentLineNumber))
        opened.append((elements[-1], []))

    def end(tag: str) -> None:
        element, texts = opened.pop()
        element.text = "".join(texts).strip()

    def refuse(name: str, *_: object) -> None:
        cause = f"the XML entity '{name}' is not expanded"
        raise CorefmapError(
            cause, "write its text in place", path, skipped + parser.CurrentLineNumber
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: opened[-1][1].append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(body, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        cause = f"this is not well-formed XML ({str(error).partition(': line')[0]})"
        remedy = "mend the line, or save the file in the encoding that it declares"
        raise CorefmapError(cause, remedy, path, skipped + parser.CurrentLineNumber) from error
    return elements


def _folders(project: Path, setting: str, usual: str) -> list[Path]:
    """Where files may lie: as `common_paths.xml` says, by custom, or beside the project."""
    home, settings = project.parent, project.with_name("common_paths.xml")
    given = [e.text for e in _elements(settings) if e.tag == setting] if settings.is_file() else []
    inside = [Path(name.replace("\\", "/")) for name in given]
    inside = [name for name in inside if not name.is_absolute() and ".." not in name.parts]
    folders = (home / name for name in [*inside, *map(Path, (usual, usual.lower(), "."))])
    return [folder for folder in folders if folder.is_dir()]


def _words_file(project: Path) -> Path:
    named = next((e.text for e in _elements(project) if e.tag == "words" and e.text), None)
    if named is None:
        raise CorefmapError("this names no <words> file", "open an MMAX2 project file", project)
    name = re.split(r"[/\\]", named)[-1][:200]
    paths = (folder / name for folder in _folders(project, "basedata_path", "Basedata"))
    if found := next((path for path in paths if path.is_file()), None):
        return found
    raise CorefmapError(f"its words, {name}, are missing", "put them in Basedata/", project)


def _levels(project: Path) -> dict[str, Path]:
    """By name. `a_b_coref_level.xml` is no level of `a` where there is a project `a_b`."""
    prefix, suffix = f"{project.stem}_", "_level.xml"
    for folder in _folders(project, "markable_path", "Markables"):
        names = (name for name in os.listdir(folder) if name.startswith(prefix))
        levels = {
            name[len(prefix) : -len(suffix)].lower(): folder / name
            for name in sorted(names)
            if name.endswith(suffix) and not _of_longer_name(project, name)
        }
        if levels:
            return levels
    return {}


def _of_longer_name(project: Path, name: str) -> bool:
    breaks = (n for n in range(len(project.stem) + 1, len(name)) if name[n] == "_")
    return any(project.with_name(f"{name[:n]}.mmax").exists() for n in breaks)


def _markables(path: Path | None) -> list[_XmlElement]:
    return [e for e in _elements(path) if e.tag == "markable"] if path else []


def _runs(markable: _XmlElement, position: dict[str, int]) -> list[Run]:
    """From `word_3..word_5,word_9`; empty if a word is unknown."""
    parts = [part.strip().split("..") for part in markable.attributes.get("span", "").split(",")]
    runs = [(position.get(part[0], -1), position.get(part[-1], -1)) for part in parts]
    return runs if all(0 <= first <= last for first, last in runs) else []


def _level(levels: dict[str, Path], *patterns: str) -> Path | None:
    return next(
        (path for p in patterns for name, path in levels.items() if re.search(p, name)), None
    )


def read(path: Path) -> list[Snapshot]:
    words_file, levels = _words_file(path), _levels(path)
    elements = [element for element in _elements(words_file) if element.tag == "word"]
    refuse_too_many(len(elements), words_file)
    position = {element.attributes.get("id", ""): n for n, element in enumerate(elements)}
    words = [element.text or "_" for element in elements]
    sentence_level = _level(levels, "sentence", "^sent|^utter")
    firsts = {runs[0][0] for m in _markables(sentence_level) if (runs := _runs(m, position))}
    if not firsts:
        text, tokens = lay_out(words, [])
        guessed = split_text(text)
        firsts = set(tokens.ends.searchsorted(guessed.starts[guessed.sentences], "right").tolist())
    text, tokens = lay_out(words, sorted(firsts | {0}) if words else [])
    others = {name: file for name, file in levels.items() if file != sentence_level}
    level = _level(others, "coref|koref", "anaph|phrase|markable|mention|entit|primmark")
    draft = Draft(level or path)
    if level is None:
        draft.report(f"no mentions: found no {path.stem}_coref_level.xml in Markables/", None)
    found: list[tuple[_XmlElement, DraftMention]] = []
    for markable in _markables(level):
        if runs := _runs(markable, position):
            spans = tidy(text, [tokens.span(range(a, b + 1)) for a, b in runs])
            found.append(
                (markable, DraftMention(spans, _chain(markable, len(found)), markable.line))
            )
        else:
            span = markable.attributes.get("span", "")
            draft.report(f"'{span}' is no span of {words_file.name}; left out", markable.line)
    draft.found = [mention for _, mention in found]
    add_links(draft, list(_pointers(found, draft)))
    source = {"lines_of": str((level or path).relative_to(path.parent))}
    return [draft.finish(Document(path.stem, text, tokens, format="mmax", source=source))]


def _chain(markable: _XmlElement, number: int) -> str | int | None:
    for name, value in markable.attributes.items():
        if _SET.search(name) and re.fullmatch(r"(?!markable)[\w:.-]*\d", value):
            return value
    return None if set(_NON_REFERRING) & set(markable.attributes.values()) else number


def _pointers(
    found: list[tuple[_XmlElement, DraftMention]], draft: Draft
) -> Iterator[tuple[LinkKind, DraftMention, DraftMention, str]]:
    """A pointer with several targets is a split antecedent."""
    by_id = {markable.attributes.get("id"): mention for markable, mention in found}
    for markable, mention in found:
        for name, value in markable.attributes.items():
            targets = [target.rpartition(":")[2] for target in value.split(";")]
            if value in _NOTHING or not (targets[0] in by_id or targets[0].startswith("markable_")):
                continue
            kind = kind_of(name) or ("same" if re.search("(?i)point|ante|^ref", name) else None)
            for target in targets if kind else ():
                if target not in by_id:
                    draft.report(f"{name} names {target}, which is no mention", markable.line)
                elif kind:
                    several = kind == "same" and len(targets) > 1
                    yield "split" if several else kind, mention, by_id[target], ""
