"""Attributes in WebAnno TSV: further features of a span layer, or else a layer of their own."""

import re
from collections.abc import Sequence

from corefmap.core.formats.webanno.tsv_file import TsvFile, TsvLayer

# A chain layer can have no features of its own, so they stand on spans with the same words.
ATTRIBUTE_LAYER = "webanno.custom.Attributes"
NAME_FEATURES = ("identity", "name", "identifier")


def name_feature(layer: TsvLayer) -> int | None:
    return next((n for n, feature in enumerate(layer.features) if feature in NAME_FEATURES), None)


def attribute_features(layer: TsvLayer) -> dict[str, int]:
    """With their places. In a layer of mentions the first is the type, and one may be the name."""
    taken = () if layer.name == ATTRIBUTE_LAYER else (0, name_feature(layer))
    # A feature that links to other spans takes two columns: its roles and its targets.
    roles = [n for n, feature in enumerate(layer.features) if feature.startswith("ROLE_")]
    links = {*roles, *(n + 1 for n in roles)}
    features = enumerate(layer.features if layer.kind == "SP" else ())
    return {feature: n for n, feature in features if n not in taken and n not in links}


def feature_name(attribute: str) -> str:
    return re.sub(r"\W", "_", attribute)


def attribute_layer(tsv: TsvFile) -> TsvLayer | None:
    return next((layer for layer in tsv.layers if layer.name == ATTRIBUTE_LAYER), None)


def with_layer(tsv: TsvFile, declaration: str, width: int, column: int) -> str:
    """The file with an empty layer at a column. Its declaration follows those of span layers."""
    lines = list(tsv.lines)
    for row in tsv.rows:
        lines[row.line] = "\t".join([*row.cells[:column], *["_"] * width, *row.cells[column:], ""])
    earlier = (
        n for n, line in enumerate(lines) if line.lstrip().startswith(("#FORMAT=", "#T_SP="))
    )
    body = next((n for n, line in enumerate(lines) if line.startswith("#Text=")), len(lines))
    lines.insert(max(n for n in earlier if n < body) + 1, declaration)
    return "\n".join(lines)


def with_attribute_features(tsv: TsvFile, features: Sequence[str]) -> str:
    """The file with empty columns for more attributes."""
    layer = attribute_layer(tsv)
    if layer is None:
        column = next((each.columns[0] for each in tsv.layers if each.kind != "SP"), tsv.width)
        declaration = "|".join([f"#T_SP={ATTRIBUTE_LAYER}", *features])
        return with_layer(tsv, declaration, len(features), column)
    lines, column = list(tsv.lines), layer.columns.stop
    added = ["_"] * (len(layer.features) + len(features) - len(layer.columns))
    for row in tsv.rows:
        lines[row.line] = "\t".join([*row.cells[:column], *added, *row.cells[column:], ""])
    declared = (n for n, line in enumerate(lines) if f"#T_SP={ATTRIBUTE_LAYER}" in line)
    lines[next(declared)] = "|".join([f"#T_SP={ATTRIBUTE_LAYER}", *layer.features, *features])
    return "\n".join(lines)
