"""The text of a PDF. Where a document has lines of its file, those are its pages."""

import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import msgspec

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.draft import MAX_CHARACTERS, refuse_too_many
from corefmap.core.formats.input_files import read_content
from corefmap.core.formats.limits import MAX_BYTES
from corefmap.core.formats.raw import gutenberg
from corefmap.core.formats.raw.page_layout import PrintedLine, flowed

_SECONDS, _SECONDS_A_MEGABYTE = 10, 5  # of processor time; a novel takes one second
_UNKNOWN = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")
_OCR = "recognise its text first, with a program such as OCRmyPDF"


class _PdfContent(msgspec.Struct):
    """What `pdf_lines.py` has found."""

    pages: list[list[PrintedLine]] = []
    scanned: list[int] = []  # the numbers of the pages that have only pictures
    characters: int = 0
    error: str = ""
    locked: bool = False


def read(path: Path) -> list[Snapshot]:
    content = _extracted(path)
    if content.locked:
        raise CorefmapError("this PDF has a password", "save a copy without it", path)
    if content.error:
        cause = f"this cannot be read as a PDF ({content.error})"
        raise CorefmapError(cause, "save or export it again", path)
    if content.characters > MAX_CHARACTERS:
        refuse_too_many(content.characters, path)
    prose = flowed([list(map(_spelt_out, page)) for page in content.pages], path)
    if not prose.text:
        raise CorefmapError("this PDF has no text, and may be a scan", _OCR, path)
    if 3 * len(_UNKNOWN.findall(prose.text)) > len(prose.text):
        raise CorefmapError("the fonts of this PDF do not say which letters they show", _OCR, path)
    problems = []
    if scanned := content.scanned:
        message = f"left out {counted(len(scanned), 'page')} with a picture and no text"
        problems.append(Problem(f"{message}, first page {scanned[0]}; if scanned, {_OCR}", path))
    return gutenberg.unwrapped(prose).snapshots(path, "pdf", problems)


def _extracted(path: Path) -> _PdfContent:
    data = read_content(path)
    seconds = _SECONDS + _SECONDS_A_MEGABYTE * len(data) // 1_000_000
    limits = map(str, (seconds, MAX_BYTES + 2 * len(data), MAX_CHARACTERS))
    program = [sys.executable, "-P", str(Path(__file__).with_name("pdf_lines.py")), *limits]
    done = subprocess.run(program, input=data, capture_output=True, check=False)
    if done.returncode < 0 or b"MemoryError" in done.stderr:
        cause = f"this PDF cannot be read within 1 GB of memory and {seconds} seconds"
        raise CorefmapError(cause, "print it to a new PDF, or save its text", path)
    if done.returncode:
        return _PdfContent(error=done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return msgspec.json.decode(done.stdout, type=_PdfContent)


def _spelt_out(line: PrintedLine) -> PrintedLine:
    """With `fi` in place of its ligature."""
    return line._replace(
        text=_LIGATURE.sub(lambda f: unicodedata.normalize("NFKC", f[0]), line.text)
    )
