"""A program that turns a PDF on standard input into its lines, as JSON on standard output.

PDFium unpacks without a limit and is not safe in threads, so it gets a process with limits of its
own. This file imports nothing of corefmap, which makes that process quick to start.
"""

import json
import re
import resource
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import pypdfium2 as pdfium

_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_Box = tuple[float, float, float, float]


def _content(data: bytes, most_characters: int) -> dict[str, Any]:
    """With the fields of `pdf._PdfContent`."""
    pages, scanned, size = [], [], 0
    try:
        for number, page in enumerate(pdfium.PdfDocument(data), 1):
            with closing(page):
                text = page.get_textpage()
                if (size := size + text.count_chars()) > most_characters:
                    break
                pages.append(list(_lines(text, number)))
                pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                if not pages[-1] and next(pictures, None):
                    scanned.append(number)
    except pdfium.PdfiumError as error:
        return {"error": str(error), "locked": error.err_code == pdfium.raw.FPDF_ERR_PASSWORD}
    return {"pages": pages, "scanned": scanned, "characters": size}


def _lines(page: pdfium.PdfTextPage, number: int) -> Iterator[tuple[Any, ...]]:
    """With the fields of `page_layout.PrintedLine`."""
    text, count = page.get_text_range(errors="replace"), page.count_chars()
    units = at = 0  # PDFium counts UTF-16 units

    def box(offset: int) -> _Box:
        nonlocal units, at
        units, at = units + len(text[at:offset].encode("utf-16-le")) // 2, offset
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page, units)
        found = page.get_charbox(min(max(index, 0), count - 1), loose=True)
        return found if abs(sum(found)) < 1e9 else (0, 0, 0, 0)

    for line in _LINE.finditer(text):
        start, end = line.span()
        first, middle, last = box(start), box((start + end - 1) // 2), box(end - 1)
        # The first or the last may be raised, and the middle one may be a space with no height.
        _, bottom, _, top = sorted((first, middle, last), key=lambda each: each[3] - each[1])[1]
        words = line[0].replace("\ufffe", "-")  # which stands for a hyphen at the end of a line
        yield words, number, first[0], last[2], bottom, top - bottom


def _main(seconds: int, memory: int, most_characters: int) -> None:
    limits = {resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: memory, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        with suppress(OSError, ValueError):  # it is lower already, or the system has no such limit
            resource.setrlimit(kind, (limit, limit))
    sys.stdout.write(json.dumps(_content(sys.stdin.buffer.read(), most_characters)))


if __name__ == "__main__":
    _main(*map(int, sys.argv[1:]))
