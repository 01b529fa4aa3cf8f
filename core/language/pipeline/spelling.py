"""The plain spelling in which a pipeline sees a word, in training and in use."""

import unicodedata

_PLAIN = str.maketrans(dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’‚", "'"))
TREEBANK_SPELLINGS = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "/.": ".", "/?": "?"},
}


def plain_spelling(word: str) -> str:
    """Straighten quotes and compose accents, so that typography never changes a parse."""
    return word if word.isascii() else unicodedata.normalize("NFC", word).translate(_PLAIN)
