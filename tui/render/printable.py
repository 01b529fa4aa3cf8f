"""Users' text, made safe for a terminal."""

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0xD800, 0xE000)]
_BIDI = [0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_BLANKS = "\t\n\v\f\r\x1c\x1d\x1e\x1f\x85\u2028\u2029"
_SHOWN = dict.fromkeys(_CONTROLS + _BIDI, "\ufffd") | dict.fromkeys(map(ord, _BLANKS), " ")


def printable(text: str) -> str:
    """Replace control and bidi characters one for one, so that offsets still hold."""
    return text if text.isprintable() else text.translate(_SHOWN)
