"""The whole page, and the excerpt that a notebook shows. The templates escape all that they get."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.messages import counted
from corefmap.core.evaluation.diff import DocumentDiff
from corefmap.core.evaluation.metrics import Scores
from corefmap.core.evaluation.scoring import MatchedChains
from corefmap.core.formats.losses import Losses
from corefmap.core.page.paragraphs import displayable, paragraphs_of
from corefmap.core.page.section import PageSection

_TEMPLATES = Path(__file__).parent / "templates"
_EXCERPT = 12_000  # code points; a notebook saves all that it shows


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    return {".html": _page([PageSection.of(each, n) for n, each in enumerate(snapshots)])}


def diff_page(
    diffs: Sequence[DocumentDiff],
    compared: Sequence[MatchedChains],
    names: tuple[str, str],
    titles: tuple[str, str],
) -> bytes:
    """`names` stand for the key and the response in a sentence, and `titles` above their texts."""
    sections = [PageSection.of_diff(each, names, n) for n, each in enumerate(diffs)]
    return _page(sections, titles, sum((each.scores() for each in compared), Scores()))


def excerpt(snapshot: Snapshot) -> str:
    """The start of the text, with its own styles and no script."""
    section = PageSection.of(snapshot)
    paragraphs = [each for each in paragraphs_of(snapshot.document) if each.start < _EXCERPT]
    end, side = paragraphs[-1].end if paragraphs else 0, section.sides[0]
    html = (
        _templates()
        .get_template("excerpt.html")
        .render(
            section=section,
            paragraphs=zip(paragraphs, section.texts(paragraphs, 0, False), strict=True),
            chains=[
                c for c in section.chains if side.mentions[c.chain.entity.mentions[0]].start < end
            ],
            share=end / max(len(snapshot.document.text), 1),
        )
    )
    return displayable(html)


def _page(
    sections: list[PageSection], titles: Sequence[str] = (), scores: Scores | None = None
) -> bytes:
    script = (_TEMPLATES / "page.js").read_text("utf-8")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    html = (
        _templates()
        .get_template("page.html")
        .render(sections=sections, titles=titles, scores=scores, script=script, digest=digest)
    )
    return displayable(html).encode()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"counted": counted, "number": "{:,}".format}
    return templates
