"""The links and pictures of the manual lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PATTERNS = "*.md", "docs/**/*.md", "sample_docs/*.md", "core/bundled/*.md"
PAGES = sorted(page for pattern in PATTERNS for page in ROOT.glob(pattern))


def links(page):
    """The file and the anchor of each relative link."""
    prose = re.sub(r"(?ms)^```.*?^```|^    .*?$|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        yield (page.parent / (path or page.name)).resolve(), anchor


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_link_names_a_file_and_a_heading_that_exist(page):
    broken = [
        (path, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_each_page_and_picture_is_linked_to():
    linked = {path for page in PAGES for path, _ in links(page)}
    assert {path.resolve() for path in ROOT.glob("docs/**/*.*")} - linked == set()
