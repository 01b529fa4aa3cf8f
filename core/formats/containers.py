"""The containers of raw text, and what shows each of them. Every command imports this."""

from corefmap.core.formats.description import CONVERT, Format, FormatSignature, first_rows

CONTAINERS: tuple[Format, ...] = ()

_PLAIN = "save its text alone as plain text, or read the file as it is with --from text"
ONE_A_FILE = "save each text as a .txt file of its own, and name their folder"
_ROWS = f"{ONE_A_FILE}, or read the file as one text with --from text"
_ELEMENT = r"<([A-Za-z][\w:]{0,30})%s>(?s:.){0,500}?</\1>"
_CELL = r'"?[\w-]{0,30}+"?'
_TEXT_CELL = r'"?(?i:\w{0,20}_)?(?i:text|body|content|sentence|document|article|review|story)"?'
_TIME = r"(?:\d{1,2}:)?\d\d:\d\d[,.]\d{3}"
_LINK = r"\[[^\[\]\n]{0,200}\]\((?:\w+://|mailto:|[./#]|[\w/-]+\.\w{2,4}[ )#])"
_HEADING, _BOLD = r"^#{1,6} \w", r"(?<![*\w])\*\*\w[^*\n]{0,200}(?<! )\*\*(?!\*)"
_MARKDOWN = (".md", ".markdown")

# These are tried in order, after those of annotated files.
CONTAINER_SIGNATURES = (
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
    FormatSignature("a subtitle file", first_rows(r"\{\d+\}\{\d+\}.*", 2), "", _PLAIN),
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
    FormatSignature("a table (TSV)", first_rows(r"(?:[^\t\n]+\t){2}[^\t\n].*", 3), "", _ROWS),
)
