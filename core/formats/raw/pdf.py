"""The text of a PDF. Where a document has lines of its file, those are its pages."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.draft import MAX_CHARACTERS, refuse_too_many
from corefmap.core.formats.input_files import read_content
from corefmap.core.formats.raw import gutenberg
from corefmap.core.formats.raw.page_layout import PrintedLine, flowed
from corefmap.core.formats.raw.prose import reporting_damage

MAX_PAGES = 10_000
_PDFIUM = threading.Lock()  # it is not safe in two threads, even with two files
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_UNKNOWN = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SPELLING = _LIGATURES | {0xFFFE: "-"}  # which stands for a hyphen at the end of a line
_OCR = "recognise its text first, with a program such as OCRmyPDF"


def read(path: Path) -> list[Snapshot]:
    data = read_content(path)
    with _PDFIUM, reporting_damage(path, "a PDF", pdfium.PdfiumError):
        pages, scanned = _pages(data, path)
    prose = flowed(pages, path)
    if not prose.text:
        raise CorefmapError("this PDF has no text, and may be a scan", _OCR, path)
    if 3 * len(_UNKNOWN.findall(prose.text)) > len(prose.text):
        raise CorefmapError("the fonts of this PDF do not say which letters they show", _OCR, path)
    problems = []
    if scanned:
        message = f"left out {counted(len(scanned), 'page')} with a picture and no text"
        problems.append(Problem(f"{message}, first page {scanned[0]}; if scanned, {_OCR}", path))
    return gutenberg.unwrapped(prose).snapshots(path, "pdf", problems)


def _pages(data: bytes, path: Path) -> tuple[list[list[PrintedLine]], list[int]]:
    """The lines of each page, and the numbers of the pages that have only pictures."""
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
            raise
        raise CorefmapError("this PDF has a password", "save a copy without it", path) from error
    pages, scanned, size = [], [], 0
    with closing(document):
        if len(document) > MAX_PAGES:
            raise CorefmapError(f"this PDF has more than {MAX_PAGES:,} pages", "split it", path)
        for number, page in enumerate(document, 1):
            with closing(page):
                text = page.get_textpage()
                if (size := size + text.count_chars()) > MAX_CHARACTERS:
                    refuse_too_many(size, path)
                pages.append(list(_lines(text, number)))
                pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                if not pages[-1] and next(pictures, None):
                    scanned.append(number)
    return pages, scanned


def _lines(page: pdfium.PdfTextPage, number: int) -> Iterator[PrintedLine]:
    text, count = page.get_text_range(errors="replace"), page.count_chars()
    units = at = 0  # PDFium counts UTF-16 units

    def box(offset: int) -> tuple[float, float, float, float]:
        nonlocal units, at
        units, at = units + len(text[at:offset].encode("utf-16-le")) // 2, offset
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page, units)
        return page.get_charbox(min(max(index, 0), count - 1), loose=True)

    for line in _LINE.finditer(text):
        start, end = line.span()
        first, middle, last = box(start), box((start + end - 1) // 2), box(end - 1)
        # The first or the last may be raised, and the middle one may be a space with no height.
        _, bottom, _, top = sorted((first, middle, last), key=lambda b: b[3] - b[1])[1]
        words = line[0].translate(_SPELLING)
        yield PrintedLine(words, number, first[0], last[2], bottom, top - bottom)
