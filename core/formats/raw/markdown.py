"""Markdown: CommonMark with tables, footnotes and front matter. Its line breaks are kept."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.draft import refuse_oversize
from corefmap.core.formats.input_files import decode
from corefmap.core.formats.raw import gutenberg, markup
from corefmap.core.formats.raw.prose import ProseBuilder


def read(path: Path) -> list[Snapshot]:
    file, builder = decode(path), ProseBuilder(path)
    refuse_oversize(file.text, path)
    # People indent their paragraphs more often than they write code without a fence.
    parser = MarkdownIt("js-default", {"html": True}).disable("code")
    parser.use(footnote_plugin, inline=False)
    if re.match(r"---\s*[\r\n][\w-]+:", file.text):  # else it is a line across the page
        parser.use(front_matter_plugin)
    tokens = parser.use(tasklists_plugin).parse(file.text)
    for token in tokens:
        if token.map and token.nesting == 1 and token.tag:
            token.attrSet(markup.SOURCE_LINE, token.map[0] + 1)
    html = parser.renderer.render(tokens, parser.options, {})
    markup.add_words(markup.parse(html, path), builder, keep_breaks=True)
    return gutenberg.unwrapped(builder.prose()).snapshots(path, "markdown", file.problems)
