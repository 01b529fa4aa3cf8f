"""Where the words and the levels of an MMAX2 project are."""

import os
import re
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.mmax.elements import XmlElement, read_elements


def words_file(project: Path) -> Path:
    named = next((e.text for e in read_elements(project) if e.tag == "words" and e.text), None)
    if named is None:
        raise CorefmapError("this names no <words> file", "open an MMAX2 project file", project)
    name = _file_name(named)
    paths = (folder / name for folder in _folders(project, "basedata_path", "Basedata"))
    if found := next((path for path in paths if path.is_file()), None):
        return found
    raise CorefmapError(f"its words, {name}, are missing", "put them in Basedata/", project)


def level_files(project: Path) -> dict[str, Path]:
    """By lower-case name: those that `common_paths.xml` lists, and any `NAME_x_level.xml`."""
    listed = {
        element.attributes.get("name", "").lower(): _file_name(
            element.text.replace("$", project.stem)
        )
        for element in _settings(project)
        if element.tag == "level"
    }
    prefix, suffix = f"{project.stem}_", "_level.xml"
    for folder in _folders(project, "markable_path", "Markables"):
        levels = {
            level: folder / name for level, name in listed.items() if (folder / name).is_file()
        }
        for name in sorted(name for name in os.listdir(folder) if name.startswith(prefix)):
            unlisted = name.endswith(suffix) and name not in listed.values()
            if unlisted and not _of_longer_name(project, name):
                levels.setdefault(name[len(prefix) : -len(suffix)].lower(), folder / name)
        if levels:
            return levels
    return {}


def _file_name(given: str) -> str:
    return re.split(r"[/\\]", given)[-1][:200]


def _settings(project: Path) -> list[XmlElement]:
    path = project.with_name("common_paths.xml")
    return read_elements(path) if path.is_file() else []


def _folders(project: Path, setting: str, usual: str) -> list[Path]:
    """As `common_paths.xml` says, then where it is usual, then beside the project.

    Annotators often share one folder of words beside their own. A path may lead no further out.
    """
    given = (e.text.replace("\\", "/") for e in _settings(project) if e.tag == setting)
    paths = (Path(os.path.normpath(name)) for name in given)
    near = [path for path in paths if not path.is_absolute() and path.parts.count("..") < 2]
    folders = (project.parent / name for name in [*near, *map(Path, (usual, usual.lower(), "."))])
    return [folder for folder in folders if folder.is_dir()]


def _of_longer_name(project: Path, name: str) -> bool:
    """`a_b_coref_level.xml` is no level of `a` where there is a project `a_b`."""
    breaks = (n for n in range(len(project.stem) + 1, len(name)) if name[n] == "_")
    return any(project.with_name(f"{name[:n]}.mmax").exists() for n in breaks)
