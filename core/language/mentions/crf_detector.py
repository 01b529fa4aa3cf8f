"""A folder of trained CRFs, one for each scheme."""

from functools import cache
from pathlib import Path

import msgspec

from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.language.mentions.crf import Crf, attributes
from corefmap.core.language.mentions.rules import by_rule
from corefmap.core.language.mentions.token_facts import token_facts
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.language.tree import Extent, Tree

DETECTOR_FILE = "detector.json"


class DetectorInfo(msgspec.Struct, forbid_unknown_fields=True):
    """What a folder of CRFs says of them."""

    pipeline: str | None  # whose trees they were trained on; None for the bundled one
    schemes: list[str]


def crf_file(scheme: str) -> str:
    return f"{scheme}.crfsuite"


class CrfDetector:
    """Finds mentions in a parsed text, by any scheme that it was trained on."""

    def __init__(self, folder: Path) -> None:
        self.info = msgspec.json.decode((folder / DETECTOR_FILE).read_bytes(), type=DetectorInfo)
        self._crfs = {name: Crf(folder / crf_file(name)) for name in self.info.schemes}

    def extents(
        self, document: Document, tree: Tree, scheme: str, surroundings: tuple[str, str]
    ) -> set[Extent]:
        words = lexicon(document.lang)
        facts = token_facts(document, tree, words, surroundings)
        items = attributes(tree, facts, by_rule(tree, SCHEMES[scheme], words))
        return self._crfs[scheme].extents(document, items)


@cache
def trained_detector(folder: Path) -> CrfDetector | None:
    if not (folder / DETECTOR_FILE).exists():
        return None
    try:
        return CrfDetector(folder)
    except ValueError as error:
        cause = "this mention detector is damaged, or is for another version of corefmap"
        raise CorefmapError(cause, "make it anew with `corefmap train mentions`", folder) from error
