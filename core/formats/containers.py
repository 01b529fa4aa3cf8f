"""The containers of raw text, and what shows each of them. Every command imports this."""

from corefmap.core.formats.description import CONVERT, Format, FormatSignature, first_rows

_MARKDOWN = (".md", ".markdown")
_PAGES = (".html", ".htm", ".xhtml")
_SUBTITLES = (".srt", ".vtt", ".sbv", ".ass", ".ssa")
_TABLES = (".csv", ".parquet", ".ndjson")

CONTAINERS = (
    Format("markdown", "Markdown", _MARKDOWN, "raw.markdown", raw=True, aliases=("md",)),
    Format("word", "Word", (".docx",), "raw.word", raw=True, aliases=("docx",)),
    Format("epub", "EPUB", (".epub",), "raw.epub", raw=True),
    Format(
        "html",
        "HTML",
        _PAGES,
        "raw.web_page",
        written_by=".page.writer",
        many=True,
        raw=True,
        shared_extensions=_PAGES,
    ),
    Format("subtitles", "subtitles", _SUBTITLES, "raw.subtitles", raw=True, aliases=("srt", "vtt")),
    Format("pdf", "PDF", (".pdf",), "raw.pdf", raw=True),
    Format("gutenberg", "a Project Gutenberg book", (), "raw.gutenberg", raw=True),
    Format(
        "table",
        "a table of texts",
        _TABLES,
        "raw.table",
        many=True,
        raw=True,
        aliases=("csv", "parquet"),
        shared_extensions=_TABLES,
    ),
)
"""In the order in which they keep a text best."""

_PLAIN = "save its text alone as plain text, or read the file as it is with --from text"
ONE_A_FILE = "save each text as a .txt file of its own, and name their folder"
_ELEMENT = r"<(%s)%s>(?s:.){0,500}?</\1>"
_ANY_TAG, _HTML_TAG = r"[A-Za-z][\w:]{0,30}", r"a|b|i|u|p|em|strong|span|div|li|td|h[1-6]|font"
_ATTRIBUTE, _ANY_ATTRIBUTES = r" [^<>=]{1,30}=[^<>]{1,300}", r"(?: [^<>]{1,300})?"
_CELL = r'"?[\w-]{0,30}+"?'
_TEXT_CELL = r'"?(?i:\w{0,20}_)?(?i:text|body|content|sentence|document|article|review|story)"?'
_TIME = r"(?:\d{1,2}:)?\d\d:\d\d[,.]\d{3}"
_LINK = r"\[[^\[\]\n]{0,200}\]\((?:\w+://|mailto:|[./#]|[\w/-]+\.\w{2,4}[ )#])"
_HEADING, _BOLD = r"^#{1,6} \w", r"(?<![*\w])\*\*\w[^*\n]{0,200}(?<! )\*\*(?!\*)"

# These are tried in order, after those of annotated files.
CONTAINER_SIGNATURES = (
    FormatSignature("PDF", r"\A%PDF-", "pdf", decisive=True, sample="binary"),
    FormatSignature("Parquet", r"\APAR1", "table", decisive=True, sample="binary"),
    FormatSignature(
        "a Word or Excel file of before 2007, or one with a password",
        r"\A\xd0\xcf\x11\xe0",
        remedy="save it as .docx or .csv, with no password",
        sample="binary",
    ),
    FormatSignature("Word", r"^word/document\d?\.xml$", "word", decisive=True, sample="zip"),
    FormatSignature("EPUB", r"^META-INF/container\.xml$", "epub", decisive=True, sample="zip"),
    FormatSignature("an Excel workbook", r"^xl/workbook\.", "", "save it as CSV", sample="zip"),
    FormatSignature(
        "an OpenDocument file", r"^content\.xml$", "", "save it as .docx or .csv", sample="zip"
    ),
    FormatSignature(
        "a page that was written to show an annotation",
        r'\A(?s:.){0,500}<meta name="generator" content="corefmap',
        remedy="name the file that it was made from",
    ),
    FormatSignature(
        "a file inside a Markdown code fence",
        r"\A\s*```\w*\n(?:(?!```).*\n)*+```\s*\Z",
        remedy="delete its first and last line",
    ),
    # The cells of a table and the lines of a subtitle may hold any markup.
    FormatSignature("a table", r"\S", "table", extensions=(".csv",)),
    FormatSignature("a table", r'\t|\A"?(?i:text)"?$', "table", extensions=(".tsv",)),
    FormatSignature("a JSON list", r'\A\s*\[\s*"', "table", extensions=(".json",)),
    FormatSignature("subtitles", rf"\A\s*(?:WEBVTT\b|(?:\d+\s+)?{_TIME} --> {_TIME})", "subtitles"),
    FormatSignature("subtitles", r"\d ?--> ?\d", "subtitles", extensions=_SUBTITLES),
    FormatSignature("subtitles", first_rows(r"\{\d+\}\{\d+\}.*", 2), "subtitles"),
    FormatSignature("subtitles", rf"\A\s*(?:\[Script Info\]|{_TIME},{_TIME})$", "subtitles"),
    FormatSignature(
        "HTML", r"(?i)\A\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body)\b", "html"
    ),
    FormatSignature("HTML", r"\S", "html", extensions=_PAGES),
    FormatSignature("Markdown", r"\S", "markdown", extensions=_MARKDOWN),
    FormatSignature(
        "a table",
        rf"\A(?=.{{1,1000}}$)(?=.*[,;\t])(?:{_CELL}[,;\t])*{_TEXT_CELL}(?:[,;\t]{_CELL})*(?<![,;])$",
        "table",
    ),
    FormatSignature(
        "Project Gutenberg",
        r"(?i)^ *\*{3} ?(?:START|END) OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
        r"|^\*END\*? ?THE SMALL PRINT",
        "gutenberg",
    ),
    FormatSignature("XML or SGML", r"<[A-Za-z][^<>]*>", "", _PLAIN, (".xml", ".sgml", ".sgm")),
    FormatSignature("XML", r"\A\s*<\?xml\b", "", _PLAIN, decisive=True),
    FormatSignature(
        "wiki markup",
        r"\[\[[^\[\]|\n]+\|[^\[\]\n]+\]\]|\{\{[Cc]ite |<ref[ >]",
        "",
        _PLAIN,
        repeats=2,
    ),
    FormatSignature("HTML", rf"\A\s*<({_HTML_TAG}|article)(?: [^<>]*)?>(?s:.)*</\1>\s*\Z", "html"),
    FormatSignature("XML", rf"\A\s*<({_ANY_TAG})(?: [^<>]*)?>(?s:.)*</\1>\s*\Z", "", _PLAIN),
    FormatSignature("HTML", _ELEMENT % (_HTML_TAG, _ATTRIBUTE), "html", repeats=2),
    FormatSignature("HTML", _ELEMENT % (_HTML_TAG, _ANY_ATTRIBUTES), "html", repeats=4),
    FormatSignature("XML", _ELEMENT % (_ANY_TAG, _ATTRIBUTE), "", _PLAIN, repeats=2),
    FormatSignature("XML", _ELEMENT % (_ANY_TAG, _ANY_ATTRIBUTES), "", _PLAIN, repeats=4),
    FormatSignature("HTML", r"(?i)<(?:br ?/?|p)>", "html", repeats=2),
    FormatSignature("HTML", r"(?i)^<!doctype html|^<html\b[^<>]*>\s*<", "html"),
    FormatSignature("RTF", r"\A\{\\rtf", "", "save it as .docx or as plain text"),
    FormatSignature("LaTeX", r"^\\(?:documentclass|begin\{document\})", "", _PLAIN),
    FormatSignature("LaTeX", r"\\[A-Za-z]+\{", "", _PLAIN, (".tex",)),
    FormatSignature("subtitles after other text", rf"^{_TIME} --> {_TIME}", "", _PLAIN),
    FormatSignature("Markdown", rf"{_LINK}|^```", "markdown", repeats=2),
    FormatSignature(
        "Markdown", rf"\A(?=(?s:.)*?{_HEADING})(?s:.)*?(?:{_LINK}|{_BOLD})", "markdown"
    ),
    FormatSignature("a JSON list", r'\A\s*\[[\s\[]*+"(?s:.)*"[\s\]]*\]\s*\Z', "", ONE_A_FILE),
    FormatSignature("a JSON list", r"\A\s*\[[\s\[]*+[\d\]]", "", CONVERT, (".json", ".jsonl")),
    FormatSignature(
        "perhaps a table, but with no column called text",
        first_rows(r"(?:[^\t\n]+\t){2}[^\t\n].*", 3),
        remedy="add --from table for a document a row, or --from text for one text",
    ),
)
