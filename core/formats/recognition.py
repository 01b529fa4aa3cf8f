"""Which format a file is in, by its content first and its name second.

`SIGNATURES` lists all that can be recognised, also the formats that have no reader. To read one
of those, add it to `registry.FORMATS` and give its signatures that name.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_bytes, refuse_binary
from corefmap.core.formats.registry import FORMATS, Format, by_extension

_START_BYTES, _END_BYTES = 50_000, 50_000  # the end is where a licence or a closing tag stands
_CHARACTERS_A_MATCH = 2_000  # markup that is rarer than this is only quoted
_MORE_ROWS = 16
_PLAIN = "save its text alone as plain text, or read the file as it is with --from text"
CONVERT = "convert it to CoNLL-U, CoNLL-2012, jsonlines, brat or WebAnno TSV 3"
ONE_A_FILE = "save each text as a .txt file of its own, and name their folder"
_ROWS = f"{ONE_A_FILE}, or read the file as one text with --from text"


@dataclass(frozen=True)
class FormatSignature:
    """What shows that a file is in a format."""

    title: str
    pattern: str  # searched for in the start and the end of the file; ^ and $ match at each line
    format: str = ""  # its name in `FORMATS`; a file with none is refused
    remedy: str = CONVERT
    extensions: tuple[str, ...] = ()  # if any, it holds only for files that are named so
    repeats: int = 1  # how often the pattern must match, where prose may hold it by chance
    decisive: bool = False  # it holds even against the extension of an annotated format

    def matches(self, sample: str, path: Path) -> bool:
        if self.extensions and path.suffix.lower() not in self.extensions:
            return False
        if self.repeats == 1:
            return re.search(self.pattern, sample, re.MULTILINE) is not None
        needed = max(self.repeats, len(sample) // _CHARACTERS_A_MATCH)
        return len(re.findall(self.pattern, sample, re.MULTILINE)) >= needed


def _first_rows(row: str, count: int) -> str:
    """A pattern for a file whose first lines are all such rows, apart from comments."""
    return rf"\A\s*+(?:#.*\n\s*+)*+(?:(?>{row}[ \t]*$)\s*+){{{count}}}"


def _conll_rows(columns: str, count: int) -> str:
    """A pattern for first rows that end in `-`, `_` or brackets, in a file that has brackets.

    A short list in prose may look like that, so a file needs more such rows, or nothing else.
    """
    brackets = r"(?:\(\d[\d|()]*+|\d+\)[\d|()]*+)"
    row = f"{columns}(?:[-_]|{brackets})"
    rest = rf"(?:(?>(?:{row}|#.*)[ \t]*$)\s*+)"
    rows = rf"{_first_rows(row, count)}(?:{rest}{{{_MORE_ROWS}}}|{rest}*+\Z)"
    return rf"\A(?={rows})(?s:.)*?[ \t]{brackets}[ \t]*$"


_XML = r"\A\s*<(?s:.){0,2000}?"
_ELEMENT = r"<([A-Za-z][\w:]{0,30})%s>(?s:.){0,500}?</\1>"
_CELL = r'"?[\w-]{0,30}+"?'
_TEXT_CELL = r'"?(?i:\w{0,20}_)?(?i:text|body|content|sentence|document|article|review|story)"?'
_TIME = r"(?:\d{1,2}:)?\d\d:\d\d[,.]\d{3}"
_LINK = r"\[[^\[\]\n]{0,200}\]\((?:\w+://|mailto:|[./#]|[\w/-]+\.\w{2,4}[ )#])"
_HEADING, _BOLD = r"^#{1,6} \w", r"(?<![*\w])\*\*\w[^*\n]{0,200}(?<! )\*\*(?!\*)"
_MARKDOWN = (".md", ".markdown")

SIGNATURES = (
    FormatSignature(
        "a journal under another name",
        r'\A\{"is": ?"corefmap journal"',
        remedy="give it a name that ends in .coref.jsonl",
        decisive=True,
    ),
    FormatSignature("CoNLL-UA", r"\A\s*# global\.columns = .*\bIDENTITY\b", decisive=True),
    FormatSignature("WebAnno TSV", r"\A\s*#FORMAT=WebAnno", "webanno", decisive=True),
    FormatSignature("JSON", r'\A[\s\[]*+\{\s*"[^"\n]*"\s*:', "jsonlines", decisive=True),
    FormatSignature(
        "CoNLL-2012",
        r"(?i)^#[ \t]*begin document\b(?:[ \t]*(?:[(;]|$)|.*\n.*(?:\t|[-_)]$))",
        "conll",
        decisive=True,
    ),
    FormatSignature("CoNLL-2012", _conll_rows(r".*\t", 3), "conll"),
    FormatSignature("CoNLL-2012", _conll_rows(r"(?:\S+ +)?\d+ .* ", 4), "conll"),
    FormatSignature(
        "CoNLL-U",
        r"^1(?:\t[^\t\n]*){5}\t(?:\d+|_)\t[^\t\n]+\t(?:_|\d[^\t\n]*)\t[^\t\n]+[ \t]*$",
        "conllu",
    ),
    FormatSignature(
        "brat standoff under another name",
        r"\A\s*T\d+\t\S+ \d+ \d+",
        remedy="give it the extension .ann, and put its text beside it as .txt",
    ),
    # Annotation that has no reader.
    FormatSignature("UIMA XMI", _XML + r"xmi:XMI\b", decisive=True),
    FormatSignature("TEI XML", r"\A\s*(?:<[?!][^>]*>\s*)*<(?:TEI|teiCorpus)\b", decisive=True),
    FormatSignature(
        "one file of an MMAX2 project on its own",
        _XML + r"(?<=<)(?:mmax_project|markables|words)\b",
        remedy="open the project's file, whose name must end in .mmax",
    ),
    FormatSignature("SGML with <COREF> tags (MUC, OntoNotes)", r"(?i)<COREF\s[^<>]{0,300}\bID="),
    FormatSignature("SACR", r'\{[\w-]+:\w+="[^"\n]{0,200}"[ ,]|^#TOKENIZATION-TYPE:\d'),
    FormatSignature("SACR", r"\{\w", extensions=(".sacr",)),
    FormatSignature("BookNLP's output", r"\A(?:COREF\tstart_token|paragraph_ID\t|quote_start\t)"),
    FormatSignature("GAP", r"\AID\tText\tPronoun\t"),
    FormatSignature("a bracketed treebank", r"\A\s*\(\s*+\(?(?:TOP|ROOT|S) \([A-Z]+[ -]"),
    FormatSignature(
        "a word a line with BIO tags", _first_rows(r"\S+(?:[ \t]\S+)*[ \t](?:O|[BI]-\w+)", 5)
    ),
    # Raw text inside something else.
    FormatSignature(
        "HTML", r"(?i)\A\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body)\b", "", _PLAIN
    ),
    FormatSignature("HTML", r"<[A-Za-z][^<>]*>|&#?\w+;", "", _PLAIN, (".html", ".htm", ".xhtml")),
    FormatSignature("XML or SGML", r"<[A-Za-z][^<>]*>", "", _PLAIN, (".xml", ".sgml", ".sgm")),
    FormatSignature("XML", r"\A\s*<\?xml\b", "", _PLAIN, decisive=True),
    FormatSignature(
        "HTML or XML", r"\A\s*<([A-Za-z][\w:]*)(?: [^<>]*)?>(?s:.)*</\1>\s*\Z", "", _PLAIN
    ),
    FormatSignature("HTML or XML", _ELEMENT % r" [^<>=]{1,30}=[^<>]{1,300}", "", _PLAIN, repeats=2),
    FormatSignature("HTML or XML", _ELEMENT % r"(?: [^<>]{1,300})?", "", _PLAIN, repeats=4),
    FormatSignature("HTML", r"(?i)<(?:br ?/?|p)>", "", _PLAIN, repeats=2),
    FormatSignature("HTML", r"(?i)^<!doctype html|^<html\b[^<>]*>\s*<", "", _PLAIN),
    FormatSignature(
        "wiki markup",
        r"\[\[[^\[\]|\n]+\|[^\[\]\n]+\]\]|\{\{[Cc]ite |<ref[ >]",
        "",
        _PLAIN,
        repeats=2,
    ),
    FormatSignature("RTF", r"\A\{\\rtf", "", _PLAIN),
    FormatSignature("LaTeX", r"^\\(?:documentclass|begin\{document\})", "", _PLAIN),
    FormatSignature("LaTeX", r"\\[A-Za-z]+\{", "", _PLAIN, (".tex",)),
    FormatSignature("a subtitle file", r"\d ?--> ?\d", "", _PLAIN, (".srt", ".vtt")),
    FormatSignature("a subtitle file", _first_rows(r"\{\d+\}\{\d+\}.*", 2), "", _PLAIN),
    FormatSignature("a subtitle file", rf"\A\s*WEBVTT\b|^{_TIME} --> {_TIME}", "", _PLAIN),
    FormatSignature("a subtitle file", rf"\A\s*(?:\[Script Info\]|{_TIME},{_TIME})$", "", _PLAIN),
    FormatSignature(
        "a Project Gutenberg book with its header and licence",
        r"(?i)^\*{3} ?(?:START|END) OF TH(?:E|IS) PROJECT GUTENBERG",
        remedy="keep only what stands between its *** START and *** END lines",
    ),
    FormatSignature(
        "Markdown", rf"{_LINK}|{_HEADING}|{_BOLD}|^```|\A---\n\w+:", "", _PLAIN, _MARKDOWN
    ),
    FormatSignature("Markdown", rf"{_LINK}|^```", "", _PLAIN, repeats=2),
    FormatSignature(
        "Markdown", rf"\A(?=(?s:.)*?{_HEADING})(?s:.)*?(?:{_LINK}|{_BOLD})", "", _PLAIN
    ),
    FormatSignature("a JSON list", r'\A\s*\[[\s\[]*+"(?s:.)*"[\s\]]*\]\s*\Z', "", ONE_A_FILE),
    FormatSignature("a JSON list", r"\A\s*\[[\s\[]*+[\d\]]", "", CONVERT, (".json", ".jsonl")),
    FormatSignature("a table (CSV)", r"\S", "", ONE_A_FILE, (".csv",)),
    FormatSignature("a table (TSV), and not WebAnno TSV 3", r"\t", "", ONE_A_FILE, (".tsv",)),
    FormatSignature(
        "a table with a text a row",
        rf"\A(?=.{{1,1000}}$)(?=.*[,;\t])(?:{_CELL}[,;\t])*{_TEXT_CELL}(?:[,;\t]{_CELL})*(?<![,;])$",
        remedy=_ROWS,
    ),
    FormatSignature("a table (TSV)", _first_rows(r"(?:[^\t\n]+\t){2}[^\t\n].*", 3), "", _ROWS),
)


def format_of(path: Path) -> Format:
    """Refuses, by name, a format that has no reader. Anything unknown is plain text."""
    named = by_extension(path)
    if named and named.name in ("journal", "mmax"):
        return named
    if path.is_fifo() or path.is_char_device():  # a look at its start would use that up
        if named:
            return named
        raise CorefmapError("a pipe does not say its format", "add --from, or name a file", path)
    sample = _sample(path)
    for signature in SIGNATURES:
        if _applies(signature, named) and signature.matches(sample, path):
            if signature.format:
                return FORMATS[signature.format]
            cause = f"this is {signature.title}, which corefmap does not read"
            raise CorefmapError(cause, signature.remedy, path)
    return named or FORMATS["text"]


def _applies(signature: FormatSignature, named: Format | None) -> bool:
    """The words of an annotated file may be markup. But `.txt` and `.tsv` promise nothing."""
    if named is None or named.name in ("text", "webanno") or signature.decisive:
        return True
    return named.name != "brat" and bool(signature.format)


def _sample(path: Path) -> str:
    """Signatures are ASCII, so they survive in any encoding. No byte order mark is left."""
    data = read_bytes(path, _START_BYTES)
    refuse_binary(data, path)
    if len(data) == _START_BYTES:
        with path.open("rb") as file:
            end = max(_START_BYTES, file.seek(0, os.SEEK_END) - _END_BYTES)
            file.seek(end)
            data += b"\n" * (end > _START_BYTES) + file.read()
    letters = data.replace(b"\0", b"").decode("ascii", "replace").lstrip("\ufffd")
    return "\n".join(letters.splitlines())
