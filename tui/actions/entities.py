"""What can be done with the entity of the current mention, in a pane or in the entity list."""

from typing import Literal

from core.annotation import linking
from core.annotation.edits import NoteName
from core.annotation.snapshot import Relation
from core.errors import CorefmapError
from core.workbench import entities, scanning
from core.workbench.workbench import quote
from tui.actions import LIST
from tui.actions.mentions import delete, detach
from tui.actions.reading import find_entity
from tui.commands import command, context
from tui.desk import Desk
from tui.sheets.entities import Concordance, EntityList, EntityPicker, RelationList
from tui.sheets.judgements import Tree
from tui.sheets.listing import Prompt

context("concordance", "Concordance", LIST)
context("relations", "Relations", LIST)


@command("document.entities", "E", "list the entities")
def list_entities(desk: Desk) -> None:
    desk.open(EntityList(desk))


def _entity(desk: Desk) -> int:
    if desk.bench.annotation.rows.chain[desk.row] < 0:
        raise CorefmapError("a non-referring mention has no entity", "go to another")
    return desk.row


@command("entity.name", "N", "name the entity", hint="name")
def name(desk: Desk) -> None:
    _describe(desk, "name", [])


@command("entity.type", "T", "give the entity a type", hint="type")
def type_(desk: Desk) -> None:
    in_use = sorted(set(desk.bench.annotation.facts.notes["type"].values()))
    _describe(desk, "type", list(dict.fromkeys([*desk.app.config.entity_types, *in_use])))


def _describe(desk: Desk, note: NoteName, suggestions: list[str]) -> None:
    bench = desk.bench
    id, title = bench.id(_entity(desk)), entities.quoted(bench, desk.row)

    def answer(value: str) -> None:
        with bench.act(f"{note} {title} {quote(value)}", bench.row(id)) as annotation:
            linking.set_entity_note(annotation, id, note, value)

    now = "" if suggestions else bench.annotation.entity_note(id, note)
    desk.open(
        Prompt(desk, f"{note.capitalize()} of {title}", f"its {note}", answer, now, suggestions)
    )


@command("entity.merge", "M", "merge the entity with another", hint="merge")
def merge(desk: Desk) -> None:
    def with_entity(other: int) -> None:
        scanning.judge(desk.bench, (min(desk.row, other), max(desk.row, other)), True)
        desk.say(desk.bench.annotation.history.done[-1].action.what)

    title = f"Merge {entities.quoted(desk.bench, _entity(desk))} with"
    desk.open(EntityPicker(desk, title, with_entity))


@command("entity.split", "S", "split the entity: this mention and the later ones are another")
def split(desk: Desk) -> None:
    bench, row = desk.bench, _entity(desk)
    if bench.annotation.rows.chain[row] == row:
        raise CorefmapError(
            "this is the entity's first mention", "go to the first one that differs"
        )
    what = f"split {entities.quoted(bench, row)} at {bench.quoted(row)}"
    with desk.act(what, row) as annotation:
        linking.split(annotation, bench.id(row))


@command(
    "entity.dissolve", "delete", "dissolve the chain: its mentions stay, unsettled", hint="dissolve"
)
def dissolve(desk: Desk) -> None:
    bench, row = desk.bench, _entity(desk)
    with desk.act(f"dissolve {entities.quoted(bench, row)}", row) as annotation:
        linking.dissolve(annotation, bench.id(row))


@command("entity.concordance", "C", "show the chain's mentions in their contexts", hint="mentions")
def concordance(desk: Desk) -> None:
    desk.open(Concordance(desk))


@command("entity.graph", "X", "show the chain's judgements as a tree, to cut one", hint="graph")
def graph(desk: Desk) -> None:
    desk.open(Tree(desk))


@command(
    "entity.spotlight",
    "*",
    "choose the chain: dim the other text, narrow the matrix",
    hint="choose",
)
def spotlight(desk: Desk) -> None:
    id = desk.bench.id(desk.row)
    chain = desk.bench.annotation.chains.chain(id)
    desk.spotlight = desk.spotlight - chain if desk.spotlight & chain else desk.spotlight | {id}


@command("entity.spotlight_off", "#", "show all chains again")
def spotlight_off(desk: Desk) -> None:
    desk.spotlight = set()


@command("entity.part", "P", "split antecedent: add a member to the entity, or take one away")
def part(desk: Desk) -> None:
    _relate(desk, "split", "includes")


@command("entity.bridge", "B", "bridge from the mention to another entity, or take that away")
def bridge(desk: Desk) -> None:
    _relate(desk, "bridge", "bridges to")


def _relate(desk: Desk, kind: Literal["split", "bridge"], verb: str) -> None:
    bench = desk.bench

    def to_entity(other: int) -> None:
        chain = bench.annotation.chains.chain(bench.id(other))
        known = [
            r
            for r in entities.relations(bench, desk.row)
            if r.kind == kind and r.antecedent in chain
        ]
        if known:
            _set_relation(desk, known[0], False)
        else:
            _set_relation(desk, Relation(kind, bench.id(desk.row), bench.id(other)), True)

    desk.open(EntityPicker(desk, f"{bench.quoted(_entity(desk))} {verb}", to_entity))


def _set_relation(desk: Desk, relation: Relation, on: bool) -> None:
    bench = desk.bench
    row = int(bench.annotation.order.row_of[relation.anaphor])
    words = entities.relation_in_words(bench, relation)
    what = f"{bench.quoted(row)} {words}" if on else f"{bench.quoted(row)} no longer {words}"
    with desk.act(what, row) as annotation:
        linking.relate(annotation, relation, on)


@command("document.relations", "R", "list split antecedents and bridging")
def list_relations(desk: Desk) -> None:
    desk.open(RelationList(desk))


@command("relations.remove", "x", "remove the relation", hint="remove")
def remove_relation(desk: Desk) -> None:
    if relation := desk.sheets[-1].item:
        _set_relation(desk, relation, False)


command("concordance.move", "e", "move the mention to another entity", hint="move")(find_entity)
command("concordance.detach", "x", "detach the mention", hint="detach")(detach)
command("concordance.delete", "d", "delete the mention")(delete)
command(
    "concordance.split", "S", "this mention and the later ones are another entity", hint="split"
)(split)
