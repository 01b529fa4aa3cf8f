"""Writing XMI. A new file has DKPro's tokens, sentences and chains, as INCEpTION imports them."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.links import kind_of
from corefmap.core.formats.losses import Losses
from corefmap.core.formats.offset_units import Utf16Offsets
from corefmap.core.formats.token_grid import TokenGrid
from corefmap.core.formats.webanno.attributes import ATTRIBUTE_LAYER
from corefmap.core.formats.write_back import model_name, unedited
from corefmap.core.formats.xmi.cas_file import NOT_FEATURES, CasFile, escaped, legal, namespace
from corefmap.core.formats.xmi.coref_annotator import EntityWriter
from corefmap.core.formats.xmi.layer_writer import CasLayerWriter
from corefmap.core.formats.xmi.layers import LAYER_MARK, LINK, CasLayer
from corefmap.core.formats.xmi.reader import MARK, TOKEN, parse
from corefmap.core.formats.xmi.type_system import type_system

_PACKAGES = {"cas": "uima.cas.", "tcas": "uima.tcas.", "segmentation": TOKEN, "coref": LINK}
_DECLARATION = re.compile(rb"\A\s*<\?xml\b[^>]*>\n?|\A")


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    """The type system is written too, if the file has a layer that other tools cannot know."""
    (snapshot,) = snapshots
    content, features = dumps(snapshot, losses)
    given = [snapshot.document.source.get("type_system", "")]
    return {".xmi": content} | (
        {".typesystem.xml": type_system(features, given)} if features else {}
    )


def dumps(snapshot: Snapshot, losses: Losses) -> tuple[bytes, list[str]]:
    """Also gives the features of the layer of attributes."""
    is_new = snapshot.document.format != "xmi"
    source = {"content": _plain(snapshot, losses)} if is_new else snapshot.document.source
    parsed = parse(source, Path())
    cas = parsed.cas
    if not is_new and unedited(snapshot, parsed.snapshot):
        content = _in_utf8(source["content"].encode())
    else:
        if parsed.package:
            EntityWriter(cas, parsed.package, parsed.found, losses).write(snapshot)
        else:
            CasLayerWriter(cas, parsed.layers, parsed.found, losses).write(snapshot)
        losses.note(cas.remove_dependent(), "other annotation", "dropped {} of deleted mentions")
        unlinked = [each for each in parsed.layers.layers.values() if _is_unlinked(each, cas)]
        content = _marked(_in_utf8(cas.dumps()), snapshot, unlinked)
    described = (r for r in cas.records if r.type == ATTRIBUTE_LAYER and r not in cas.removed)
    names = dict.fromkeys(name for record in described for name in record.features)
    return content, [name for name in names if name not in NOT_FEATURES]


def _in_utf8(content: bytes) -> bytes:
    return re.sub(rb"""\A(\s*<\?xml[^>]*encoding=["'])(?!(?i:utf-8))[\w-]+""", rb"\1UTF-8", content)


def _is_unlinked(layer: CasLayer, cas: CasFile) -> bool:
    """Whether it is a span layer that has no relation left with a label for coreference."""
    kept = (r for r in cas.records if r.type == layer.relation_type and r not in cas.removed)
    labels = (record.features.get(layer.label_feature, "") for record in kept)
    return bool(layer.relation_type) and "same" not in map(kind_of, labels)


def _marked(content: bytes, snapshot: Snapshot, unlinked: list[CasLayer]) -> bytes:
    content = LAYER_MARK.sub("", MARK.sub("", content.decode())).encode()
    model = f" by {quote(model_name(snapshot), safe='')}" if model_name(snapshot) else ""
    marks = f"<?corefmap machine-made{model}?>\n" * snapshot.machine_made
    marks += "".join(layer.mark for layer in unlinked)
    return _DECLARATION.sub(lambda found: found[0] + marks.encode(), content, count=1)


def _plain(snapshot: Snapshot, losses: Losses) -> str:
    """The document without its mentions."""
    document, tokens = snapshot.document, TokenGrid(snapshot, losses).tokens
    text, units = legal(document.text), Utf16Offsets(document.text).units
    if text != document.text:
        changed = sum(map(str.__ne__, text, document.text))
        losses.note(changed, "control character", "replaced {}, which XML cannot hold")
    losses.drop_speakers(snapshot)
    starts, ends = (list(map(units, each.tolist())) for each in (tokens.starts, tokens.ends))
    sentences = map(tokens.sentence, range(len(tokens.sentences)))
    spans = [("Sentence", starts[each[0]], ends[each[-1]]) for each in sentences]
    spans += (("Token", start, end) for start, end in zip(starts, ends, strict=True))
    packages = (f'xmlns:{p}="{namespace(t.rpartition(".")[0])}"' for p, t in _PACKAGES.items())
    whole = f'sofa="1" begin="0" end="{units(len(text))}"'
    language = escaped(document.lang or "x-unspecified")
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" {" ".join(packages)} xmi:version="2.0">',
        '<cas:NULL xmi:id="0"/>',
        '<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text" '
        f'sofaString="{escaped(text)}"/>',
        f'<tcas:DocumentAnnotation xmi:id="2" {whole} language="{language}"/>',
        *(
            f'<segmentation:{type} xmi:id="{id}" sofa="1" begin="{start}" end="{end}"/>'
            for id, (type, start, end) in enumerate(spans, 3)
        ),
        f'<cas:View sofa="1" members="{" ".join(map(str, range(2, len(spans) + 3)))}"/>',
        "</xmi:XMI>\n",
    ]
    return "\n".join(lines)
