"""One small story in each container of raw text, and the means to make such files."""

import io
import zipfile
import zlib

from corefmap.core import formats

STORY = "Zoë Lind bought the mill. She mended its wheel.\n\nHer brother sold his boat.\n"
WORD_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
_RELATIONS = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_members(body, notes=""):
    def relation(kind, target):
        one = f'<Relationship Id="r1" Type="{_RELATION}/{kind}" Target="{target}"/>'
        return f"{_RELATIONS}{one}</Relationships>"

    return {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/'
        'content-types"><Default Extension="xml" ContentType="application/xml"/></Types>',
        "_rels/.rels": relation("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": relation("footnotes", "footnotes.xml"),
        "word/document.xml": f"<w:document {WORD_NAMESPACES}><w:body>{body}</w:body></w:document>",
        "word/footnotes.xml": f"<w:footnotes {WORD_NAMESPACES}>{notes}</w:footnotes>",
    }


def epub_members(*bodies):
    """The archive and the manifest have the chapters in reverse order."""
    numbered = list(enumerate(bodies))[::-1]
    items = "".join(
        f'<item id="c{n}" href="text/part%20{n}.xhtml" media-type="application/xhtml+xml"/>'
        for n, _ in numbered
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(bodies)))
    page = '<?xml version="1.0"?><html><head><title/><script src="a"/></head><body>{}</body></html>'
    return {
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
    } | {f"book/text/part {n}.xhtml": page.format(body) for n, body in numbered}


def printed(lines):
    """The commands for a page with lines of `(left, bottom, text)`, in Courier of 10 points."""
    shown = (
        f"BT /F 10 Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET" for x, y, text in lines
    )
    return "\n".join(shown).encode()


def pdf(*pages):
    """Of each page's commands."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 600 800]>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        stream = zlib.compress(page)
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
            % (len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(stream), stream),
        ]
    data, places = bytearray(b"%PDF-1.4\n"), []
    for number, content in enumerate(objects, 1):
        places.append(b"%010d 00000 n \n" % len(data))
        data += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%b" % (size, b"".join(places))
    end = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (size, len(data))
    return bytes(data + table + end)


def parquet(columns):
    import polars as pl

    pl.DataFrame(columns).write_parquet(data := io.BytesIO())
    return data.getvalue()


_PARAGRAPHS = STORY.strip().split("\n\n")
_HTML = "<p>Zo&euml; Lind bought <b>the\n  mill</b>. She mended its wheel.</p>\n"
WORD = word_members("".join(f"<w:p>{run(each)}</w:p>" for each in _PARAGRAPHS))
EPUB = epub_members(_HTML, "<p>Her brother sold his boat.</p>")
PAGE = printed(
    [
        (50, 700, "Zoë Lind bought the mill. She"),
        (50, 688, "mended its wheel."),
        (50, 664, "Her brother sold his boat."),
    ]
)
CONTAINED = {
    "mill.html": f"<!DOCTYPE html>\n<title>A mill</title>\n{_HTML}<p>Her brother sold his boat.",
    "mill.md": "---\ntitle: A mill\n---\nZoë Lind bought **the [mill](http://example.org)**. "
    "She mended its wheel.\n\n> Her brother sold his boat.\n",
    "mill.txt": "The Project Gutenberg eBook of A mill\n\n"
    f"*** START OF THE PROJECT GUTENBERG EBOOK A MILL ***\n\n{STORY.replace('She', '_She_')}\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK A MILL ***\n\nYou may copy it.\n",
    "mill.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>Zoë Lind bought\nthe mill.</i> She\n\n"
    "2\n00:00:02,000 --> 00:00:03,000\nmended its wheel.\n\n"
    "3\n00:00:09,000 --> 00:00:10,000\nHer brother sold his boat.\n",
    "mill.vtt": "WEBVTT\n\nNOTE by hand\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
    "Zoë Lind bought the mill. She mended its wheel.\n\n"
    "second\n00:02.000 --> 00:03.000\n- Her brother sold his boat.\n",
    "mill.sbv": "0:00:01.000,0:00:02.000\nZoë Lind bought the mill. She mended its wheel.\n\n"
    "0:00:09.000,0:00:10.000\nHer brother sold his boat.\n",
    "mill.ass": "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
    "Dialogue: 0,0:00:09.00,0:00:10.00,Default,,0,0,0,,Her brother sold his boat.\n"
    "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Check this\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\i1}Zoë Lind bought the mill.\\N"
    "She mended its wheel.\n",
    "mill.sub": "{1}{1}25\n{25}{50}Zoë Lind bought the mill.|She mended its wheel.\n"
    "{225}{250}Her brother sold his boat.\n",
    "mill.csv": f'id,text,year\nmill,"{STORY}",1901\n',
    "mill.tsv": f'id\ttext\nmill\t"{STORY}"\n',
    "mill.jsonl": '{"id": "mill", "text": "%s"}\n' % STORY.replace("\n", "\\n"),  # noqa: UP031
    "mill.docx": zipped(WORD),
    "mill.epub": zipped(EPUB),
    "mill.pdf": pdf(PAGE),
}


def put(folder, name, content):
    (path := folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def text_of(folder, name, content):
    (snapshot,) = formats.read(put(folder, name, content))
    return snapshot.document.text
