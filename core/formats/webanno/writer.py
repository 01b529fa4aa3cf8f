"""Writing WebAnno TSV: DKPro's coreference chains, or the layers that the source had."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from corefmap.core.annotation.marking import tidy
from corefmap.core.annotation.snapshot import Entity, Relation, Snapshot
from corefmap.core.document import Document, Mention
from corefmap.core.formats.links import UnionFind, bridge_label, missing_links
from corefmap.core.formats.losses import Losses, without
from corefmap.core.formats.token_grid import all_tokens
from corefmap.core.formats.webanno.reader import (
    MACHINE_MADE,
    WebAnnoDocument,
    chain_columns,
    name_feature,
    parse,
)
from corefmap.core.formats.webanno.tsv_file import (
    TsvLayer,
    TsvRow,
    Utf16Offsets,
    escaped_text,
    escaped_value,
    unescaped,
)
from corefmap.core.formats.write_back import fresh_ids, inherited, retyped, unedited

_FORMAT = "#FORMAT=WebAnno TSV 3.3"
_CHAINS = (
    "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink"
    "|referenceType|referenceRelation"
)


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    (snapshot,) = snapshots
    document = snapshot.document
    losses.note(len(document.zeros), "zero", "wrote {} into the text as ∅")
    losses.drop_speakers(snapshot)
    content = document.source["content"] if document.format == "webanno" else _plain(document)
    original = parse(content, Path())
    if not unedited(snapshot, original.snapshot):
        newline = "\r\n" if "\r\n" in content else "\n"
        if original.layer is None:
            original = parse(_with_chain_layer(original), Path())
        content = newline.join(_LayerWriter(snapshot, original, losses).lines())
    return {".tsv": content.encode()}


def _plain(document: Document) -> str:
    text, tokens, offsets = document.text, all_tokens(document), Utf16Offsets(document.text)
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    lines = [_FORMAT, _CHAINS, ""]
    for index in range(len(tokens.sentences)):
        sentence = tokens.sentence(index)
        spelled = text[starts[sentence[0]] : ends[sentence[-1]]]
        lines += ["", *(f"#Text={escaped_text(line)}" for line in spelled.split("\n"))]
        for number, token in enumerate(sentence, 1):
            cells = _located(f"{index + 1}-{number}", text, starts[token], ends[token], offsets)
            lines.append("\t".join([*cells, "_", "_", ""]))
    return "\n".join([*lines, ""])


def _located(address: str, text: str, start: int, end: int, offsets: Utf16Offsets) -> list[str]:
    return [address, f"{offsets.units(start)}-{offsets.units(end)}", escaped_value(text[start:end])]


def _with_chain_layer(original: WebAnnoDocument) -> str:
    """Chain layers stand between span layers and relation layers."""
    tsv, lines = original.tsv, list(original.tsv.lines)
    column = next((layer.columns[0] for layer in tsv.layers if layer.kind == "RL"), tsv.width)
    for row in tsv.rows:
        lines[row.line] = "\t".join([*row.cells[:column], "_", "_", *row.cells[column:], ""])
    earlier = (
        n for n, line in enumerate(lines) if line.lstrip().startswith(("#FORMAT=", "#T_SP="))
    )
    body = next((n for n, line in enumerate(lines) if line.startswith("#Text=")), len(lines))
    lines.insert(max(n for n in earlier if n < body) + 1, _CHAINS)
    return "\n".join(lines)


class _LayerWriter:
    """Fills the columns of the mentions' layers anew. Other columns are left as they are."""

    def __init__(self, snapshot: Snapshot, original: WebAnnoDocument, losses: Losses) -> None:
        assert original.layer is not None
        self._original, self._tsv, self._layer = original, original.tsv, original.layer
        self._text, self._offsets = snapshot.document.text, Utf16Offsets(snapshot.document.text)
        self._by_token: dict[int, list[TsvRow]] = defaultdict(list)
        for row in self._tsv.rows:
            self._by_token[row.token].append(row)
        self._cells: dict[tuple[str, int], list[str]] = defaultdict(list)  # by address and column
        self._was = {id: entity for entity in original.snapshot.entities for id in entity.mentions}
        losses.drop_extras(snapshot, self._held())
        snapshot = without(snapshot, snapshot.non_referring)
        broken = [m.id for m in snapshot.mentions if len(tidy(self._text, m.spans)) > 1]
        losses.drop(len(broken), "discontinuous mention")
        snapshot = without(snapshot, broken)
        self._rows = {mention.id: self._covered(mention) for mention in snapshot.mentions}
        wordless = [id for id, rows in self._rows.items() if not rows]
        losses.drop(len(wordless), "tokenless mention")
        self._snapshot = without(snapshot, wordless)
        self._entity = {id: e for e in self._snapshot.entities for id in e.mentions}
        self._retyped = retyped(self._snapshot, original.snapshot, original.found)
        self._losses = losses

    def _held(self) -> list[str]:
        held = ["entity type"] + ["entity name"] * (name_feature(self._layer) is not None)
        labelled = self._original.relations and len(self._original.relations[0].columns) > 1
        return held + ["bridging link", "split antecedent"] * bool(labelled)

    def lines(self) -> Iterator[str]:
        if self._layer.kind == "CH":
            self._fill_chains()
        else:
            self._fill_arcs(self._fill_spans())
        layers = (self._layer, *self._original.relations)
        columns = [column for layer in layers for column in layer.columns]
        rows: dict[int, list[str]] = defaultdict(list)
        for row in (row for rows in self._by_token.values() for row in rows):
            given, cells = self._tsv.lines[row.line], list(row.cells)
            for column in columns:
                stack = self._cells.get((row.address, column), ["_"])
                if sorted(stack) != sorted(cells[column].split("|")):
                    cells[column] = "|".join(stack)
            same = cells == row.cells and given.startswith(f"{row.address}\t")
            rows[row.line].append(given if same else "\t".join(cells) + "\t" * given.endswith("\t"))
        for number, line in enumerate(self._tsv.lines):
            yield from rows.get(number, (line,))

    def _covered(self, mention: Mention) -> list[TsvRow]:
        """The rows of its tokens. Where it covers part of one, a row for that part is made."""
        rows = []
        for token in self._tsv.tokens.covering((mention.start, mention.end)):
            own = self._by_token[token]
            start, end = max(mention.start, own[0].start), min(mention.end, own[0].end)
            row = next((row for row in own if (row.start, row.end) == (start, end)), None)
            if row is None:
                taken = {row.address for row in own}
                address = next(fresh_ids(f"{own[0].address}.", taken))
                cells = _located(address, self._text, start, end, self._offsets)
                cells += ["_"] * (self._tsv.width - len(cells))
                own.append(row := TsvRow(own[-1].line, cells, start, end, token))
            rows.append(row)
        return rows

    def _put(self, rows: list[TsvRow], columns: Sequence[int], values: list[str]) -> None:
        for row in rows:
            for column, value in zip(columns, values, strict=True):
                if value:
                    self._cells[row.address, column].append(value)

    def _values(self, id: int, count: int) -> list[str]:
        """A mention's features as they were, but for a type or a name that has changed."""
        marked = self._original.marked.get(id)
        values = list(marked.values) if marked else ["*"] * count
        entity, was = self._entity[id], self._was.get(id, Entity(()))
        if id in self._retyped and self._layer.features:
            values[0] = escaped_value(entity.type) or "*"
        if entity.name != was.name and (named := name_feature(self._layer)) is not None:
            values[named] = escaped_value(entity.name) or "*"
        return values

    def _fill_chains(self) -> None:
        found = self._original.found
        kept = inherited(self._snapshot, found)
        fresh = fresh_ids("", {str(each.chain) for each in found})
        for index, entity in enumerate(self._snapshot.entities):
            chain, ids = kept.get(index) or next(fresh), list(entity.mentions)
            if (was := self._was.get(ids[0])) and was.mentions == entity.mentions:
                ids.sort(key=lambda id: int(self._original.marked[id].number[:9]))
            for place, id in enumerate(ids, 1):
                kind, label = self._values(id, 2)
                link = f"{self._label(label)}->{chain}-{place}"
                self._put(self._rows[id], chain_columns(self._layer), [f"{kind}[{chain}]", link])

    def _label(self, given: str, usual: str = "*") -> str:
        if self._snapshot.machine_made:
            return MACHINE_MADE
        return usual if given == MACHINE_MADE else given

    def _fill_spans(self) -> dict[int, str]:
        """Returns each mention's id in the layer. One that is alone on one row needs none."""
        given = {id: marked.number for id, marked in self._original.marked.items()}
        fresh, numbers = fresh_ids("", set(given.values())), {}
        stacked: dict[str, int] = defaultdict(int)
        for mention in self._snapshot.mentions:
            for row in self._rows[mention.id]:
                stacked[row.address] += 1
        for id, rows in ((m.id, self._rows[m.id]) for m in self._snapshot.mentions):
            alone = len(rows) == 1 and stacked[rows[0].address] == 1
            number = numbers[id] = given.get(id) or ("" if alone else next(fresh))
            values = self._values(id, len(self._layer.columns))
            suffix = f"[{number}]" if number else ""
            self._put(rows, self._layer.columns, [value and value + suffix for value in values])
        return numbers

    def _fill_arcs(self, numbers: dict[int, str]) -> None:
        def put(layer: TsvLayer, values: list[str], source: int, target: int) -> None:
            ids = f"[{numbers[source] or 0}_{numbers[target] or 0}]".replace("[0_0]", "")
            values = (values + ["*"] * len(layer.columns))[: len(layer.columns) - 1]
            address = self._rows[source][0].address + ids
            self._put(self._rows[target][:1], layer.columns, [*values, address])

        linked, relations = UnionFind(), dict.fromkeys(self._snapshot.relations)
        for arc in self._original.arcs:
            source, target = (end.found.id if end.found else -1 for end in (arc.source, arc.target))
            values = arc.values
            if source not in numbers or target not in numbers:
                continue
            if arc.kind == "same":
                if self._entity[source] is not self._entity[target]:
                    continue
                linked.join(source, target)
                values = [self._label(value, "coref") for value in values[:1]] + values[1:]
            elif arc.kind in ("split", "bridge"):
                label = bridge_label(unescaped(values[0])) if arc.kind == "bridge" else ""
                if (relation := Relation(arc.kind, source, target, label)) not in relations:
                    continue
                del relations[relation]
            put(arc.layer, values, source, target)
        missing = list(missing_links(self._snapshot.entities, linked))
        if not self._original.relations:
            self._losses.drop(len(missing), "link")
            return
        layer = self._original.relations[0]
        for source, target in missing:
            put(layer, [self._label("coref")], source, target)
        for relation in relations if len(layer.columns) > 1 else ():
            label = "aggr" if relation.kind == "split" else escaped_value(relation.label)
            put(layer, [f"bridge:{label}".rstrip(":")], relation.anaphor, relation.antecedent)
