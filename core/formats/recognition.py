"""Which format a file is in, by its content first and its name second.

`SIGNATURES` lists all that can be recognised, also the formats that have no reader. To read one
of those, add it to `registry.FORMATS` and give its signatures that name.
"""

import os
from contextlib import suppress
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.containers import CONTAINER_SIGNATURES
from corefmap.core.formats.description import Format, FormatSignature, SampleKind, first_rows
from corefmap.core.formats.input_files import (
    GZIP_START,
    ZIP_START,
    binary_kind,
    decode,
    decode_lines,
    open_zip,
    read_bytes,
    read_content,
    refuse_binary,
)
from corefmap.core.formats.registry import FORMATS, by_extension, unpacked_name

_START_BYTES, _END_BYTES = 50_000, 50_000  # the end is where a licence or a closing tag stands
_JSON_BYTES = 1 << 20
_MORE_ROWS = 16
_SHARED_EXTENSIONS = {each for format in FORMATS.values() for each in format.shared_extensions}


def _conll_rows(columns: str, count: int) -> str:
    """A pattern for first rows that end in `-`, `_` or brackets, in a file that has brackets.

    A short list in prose may look like that, so a file needs more such rows, or nothing else.
    """
    brackets = r"(?:\(\d[\d|()]*+|\d+\)[\d|()]*+)"
    row = f"{columns}(?:[-_]|{brackets})"
    rest = rf"(?:(?>(?:{row}|#.*)[ \t]*$)\s*+)"
    rows = rf"{first_rows(row, count)}(?:{rest}{{{_MORE_ROWS}}}|{rest}*+\Z)"
    return rf"\A(?={rows})(?s:.)*?[ \t]{brackets}[ \t]*$"


_XML = r"\A\s*<(?s:.){0,2000}?"
_JSON = FormatSignature("JSON", r'\A[\s\[]*+\{\s*"[^"\n]*"\s*:', "json", decisive=True)

SIGNATURES = (
    FormatSignature(
        "a journal under another name",
        r'\A\{"is": ?"corefmap journal"',
        remedy="give it a name that ends in .coref.jsonl",
        decisive=True,
    ),
    FormatSignature(
        "CoNLL-UA",
        r"^# ?global\.columns ?= .*\bIDENTITY\b|^\d+\s.*\s\(EntityID=\S",
        "conllua",
        decisive=True,
    ),
    FormatSignature("WebAnno TSV", r"\A\s*#FORMAT=WebAnno", "webanno", decisive=True),
    _JSON,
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
    FormatSignature("UIMA XMI", _XML + r"xmi:XMI\b", "xmi", decisive=True),
    FormatSignature(
        "XMI in a zip",
        r"(?i)\.(?:xmi(?:\.gz)?|ca2z?)$|(?:^|/)(?:exportedproject.*\.json|annotation/.+/.+\.(?:zip|tsv))$",
        "inception",
        decisive=True,
        sample="zip",
    ),
    FormatSignature(
        "TEI",
        r"\A\s*(?:<[?!](?:--(?s:.)*?--|[^>\[]*(?:\[[^\]]*\])?)>\s*)*+<(?:\w+:)?(?:TEI|teiCorpus)\b",
        "tei",
        decisive=True,
    ),
    FormatSignature(
        "SGML", r"(?i)<COREF\s[^<>]{0,300}\bID\s*=|\A\s*<DOC DOCNO=.*\s*<TEXT PARTNO", "sgml"
    ),
    FormatSignature("SACR", r'\{[\w-]+:\w+="[^"\n]{0,200}"[ ,]|^#TOKENIZATION-TYPE:\d', "sacr"),
    FormatSignature("BookNLP", r"\A\s*(?:COREF\tstart_token|paragraph_ID\t)", "booknlp"),
    FormatSignature(
        "GAP",
        r'(?i)\A(?:.*\n){0,5}?(?=.*\bA-offset\b).*(?<![^\t,;"\n]) ?Pronoun-offset ?(?![^\t,;"\n])',
        "gap",
    ),
    # Annotation that has no reader.
    FormatSignature(
        "one file of an MMAX2 project on its own",
        _XML + r"(?<=<)(?:mmax_project|markables|words)\b",
        remedy="open the project's file, whose name must end in .mmax",
    ),
    FormatSignature(
        "BookNLP's list of quotations",
        r"\Aquote_start\t",
        remedy="open the file whose name ends in .entities",
    ),
    FormatSignature("a bracketed treebank", r"\A\s*\(\s*+\(?(?:TOP|ROOT|S) \([A-Z]+[ -]"),
    FormatSignature(
        "a word a line with BIO tags", first_rows(r"\S+(?:[ \t]\S+)*[ \t](?:O|[BI]-\w+)", 5)
    ),
    *CONTAINER_SIGNATURES,
)


def format_of(path: Path) -> Format:
    """Refuses, by name, a format that has no reader. Anything unknown is plain text."""
    named = by_extension(path)
    if named and named.name == "journal" and unpacked_name(path) != path:
        return FORMATS["journal.gz"]
    if named and named.name in ("journal", "mmax"):
        return named
    if path.is_fifo() or path.is_char_device():  # a look at its start would use that up
        if named:
            return named
        raise CorefmapError("a pipe does not say its format", "add --from, or name a file", path)
    start = read_content(path, _START_BYTES)
    kind, sample = _sample(start, path)
    extension = unpacked_name(path).suffix.lower()
    for signature in SIGNATURES:
        if _applies(signature, kind, named) and signature.matches(sample, extension):
            if signature is _JSON:
                return _json_format(path)
            if signature.format:
                return FORMATS[signature.format]
            cause = f"this is {signature.title}, which corefmap does not read"
            raise CorefmapError(cause, signature.remedy, path)
    refuse_binary(start, path)
    if named and named.name in ("sgml", "tei") and extension in named.shared_extensions:
        return FORMATS["text"]  # it has no tag at all
    return named or FORMATS["text"]


def _json_format(path: Path) -> Format:
    """Its first line usually tells, and the rest of a corpus need not be read for that."""
    from corefmap.core.formats.json.objects import format_name

    start, name = read_content(path, _JSON_BYTES), ""
    if len(start) == _JSON_BYTES:
        with suppress(CorefmapError):
            name = format_name(decode(path, start[: start.rfind(b"\n") + 1]).text, path)
    name = name or format_name(decode_lines(path).text, path)
    return FORMATS[name or "table"]


def listed_format(path: Path) -> Format | None:
    """For a file in a folder: by its extension, or by its content if that extension is shared."""
    if unpacked_name(path).suffix.lower() in _SHARED_EXTENSIONS:
        with suppress(CorefmapError, OSError):
            return format_of(path)
        return None
    return by_extension(path)


def why_no_source(path: Path) -> str:
    """Why a file in a folder is passed over, or "". It looks into few kinds of file."""
    if by_extension(path) is FORMATS["journal"]:
        return "a gzipped journal; unpack it, or name it alone"
    if unpacked_name(path).suffix.lower() not in _SHARED_EXTENSIONS:
        return "" if by_extension(path) else "no format has this extension; name one with --from"
    try:
        found = format_of(path)
    except CorefmapError as error:
        return f"{error.cause}; {error.remedy}"
    except OSError:
        return ""  # the reader reports it
    return "" if found.name != "text" else "its content is in no known format"


def _applies(signature: FormatSignature, kind: SampleKind, named: Format | None) -> bool:
    """The words of an annotated file may be markup. But some extensions promise nothing."""
    if signature.sample != kind:
        return False
    if named is None or named.raw or named.shared_extensions or signature.decisive:
        return True
    found = FORMATS.get(signature.format)
    return named.name != "brat" and found is not None and not found.raw


def _sample(start: bytes, path: Path) -> tuple[SampleKind, str]:
    """Signatures are ASCII, so they survive in any encoding. No byte order mark is left."""
    if start.startswith(ZIP_START):
        return "zip", "\n".join(open_zip(path).names)
    if binary_kind(start):
        return "binary", start.decode("latin-1")
    data = start + _end(path) if len(start) == _START_BYTES else start
    letters = data.replace(b"\0", b"").decode("ascii", "replace").lstrip("\ufffd")
    return "text", "\n".join(letters.splitlines())


def _end(path: Path) -> bytes:
    """What is sampled after the start, with a line break in place of what lies between."""
    if read_bytes(path, len(GZIP_START)) == GZIP_START:
        rest = read_content(path)[_START_BYTES:]
        return b"\n" * (len(rest) > _END_BYTES) + rest[-_END_BYTES:]
    with path.open("rb") as file:
        end = max(_START_BYTES, file.seek(0, os.SEEK_END) - _END_BYTES)
        file.seek(end)
        return b"\n" * (end > _START_BYTES) + file.read()
