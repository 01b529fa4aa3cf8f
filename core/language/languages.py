"""Which language a text is in, and which languages have bundled models."""

import os
import re
from pathlib import Path

from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError

BUNDLED_VARIABLE = "COREFMAP_BUNDLED"  # names a folder from `corefmap train all`
MODELS = Path(os.environ.get(BUNDLED_VARIABLE) or Path(__file__).parents[1] / "bundled")
_SAMPLE = 4000  # code points
_WORD = re.compile(r"[^\W\d_]+")
_LONG_CODES = {"eng": "en", "deu": "de", "ger": "de", "nld": "nl", "dut": "nl"}
_HEAD_START = 15  # in log odds: it decides a line or two of text, and nothing longer


def detect_language(text: str) -> str:
    """An ISO 639 code. A text too short to tell gets a bundled language, most often English."""
    import py3langid

    middle = max(0, (len(text) - _SAMPLE) // 2)  # front matter is often in another language
    words = dict.fromkeys(_WORD.findall(text[middle : middle + _SAMPLE]))  # names recur
    starts = dict.fromkeys(bundled_languages(), _HEAD_START) | {"en": _HEAD_START + 2}
    scores = dict(py3langid.rank(" ".join(words)))
    return max(scores, key=lambda lang: scores[lang] + starts.get(lang, 0))


def primary_code(tag: str) -> str:
    """The "de" of "de-AT", "DE_at" or "deu"."""
    code = re.split("[-_]", tag.strip().lower())[0]
    return _LONG_CODES.get(code, code)


def checked_code(tag: str) -> str:
    """`primary_code` of what a person typed."""
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", tag):
        raise CorefmapError(f"{tag!r} is not a language code", "use one such as en, de or nl")
    return primary_code(tag)


def language_of(document: Document, asked: str | None = None) -> str:
    """From the option, else from the file, else from the text."""
    return primary_code(asked or document.lang or detect_language(document.text))


def bundled_languages() -> list[str]:
    return sorted(path.parent.name for path in MODELS.glob("*/pipeline"))
