"""What can be done with the entity of the current mention, in a pane or in the entity list."""

from typing import Literal

from corefmap.core.annotation import linking
from corefmap.core.annotation.edits import NoteName
from corefmap.core.annotation.snapshot import Relation
from corefmap.core.document.quoting import quote
from corefmap.core.errors import CorefmapError
from corefmap.core.session import entities, row_scan
from corefmap.tui.actions import LIST
from corefmap.tui.actions.mentions import delete, detach
from corefmap.tui.actions.reading import find_entity
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.entities import Concordance, EntityList, EntityPicker, RelationList
from corefmap.tui.dialogs.judgements import GraphDialog
from corefmap.tui.dialogs.list_dialog import PromptDialog
from corefmap.tui.screens.document import DocumentScreen

context("concordance", "Concordance", LIST)
context("relations", "Relations", LIST)


@command("document.entities", "E", "list the entities")
def list_entities(screen: DocumentScreen) -> None:
    screen.open(EntityList(screen))


def _entity(screen: DocumentScreen) -> int:
    if screen.session.annotation.rows.chain[screen.row] < 0:
        raise CorefmapError("a non-referring mention has no entity", "go to another")
    return screen.row


@command("entity.name", "N", "name the entity", hint="name")
def name(screen: DocumentScreen) -> None:
    _describe(screen, "name", [])


@command("entity.type", "T", "give the entity a type", hint="type")
def type_(screen: DocumentScreen) -> None:
    in_use = sorted(set(screen.session.annotation.facts.notes["type"].values()))
    _describe(screen, "type", list(dict.fromkeys([*screen.app.config.entity_types, *in_use])))


def _describe(screen: DocumentScreen, note: NoteName, suggestions: list[str]) -> None:
    session = screen.session
    id, title = session.id(_entity(screen)), entities.quoted(session, screen.row)

    def answer(value: str) -> None:
        with session.act(f"{note} {title} {quote(value)}", session.row(id)) as annotation:
            linking.set_entity_note(annotation, id, note, value)

    now = "" if suggestions else session.annotation.entity_note(id, note)
    screen.open(
        PromptDialog(
            screen, f"{note.capitalize()} of {title}", f"its {note}", answer, now, suggestions
        )
    )


@command("entity.merge", "M", "merge the entity with another", hint="merge")
def merge(screen: DocumentScreen) -> None:
    def with_entity(other: int) -> None:
        row_scan.judge(screen.session, (min(screen.row, other), max(screen.row, other)), True)
        screen.say(screen.session.annotation.history.done[-1].action.what)

    title = f"Merge {entities.quoted(screen.session, _entity(screen))} with"
    screen.open(EntityPicker(screen, title, with_entity))


@command("entity.split", "S", "split the entity: this mention and the later ones are another")
def split(screen: DocumentScreen) -> None:
    session, row = screen.session, _entity(screen)
    if session.annotation.rows.chain[row] == row:
        raise CorefmapError(
            "this is the entity's first mention", "go to the first one that differs"
        )
    what = f"split {entities.quoted(session, row)} at {session.quoted(row)}"
    with screen.act(what, row) as annotation:
        linking.split(annotation, session.id(row))


@command(
    "entity.dissolve", "delete", "dissolve the chain: its mentions stay, unsettled", hint="dissolve"
)
def dissolve(screen: DocumentScreen) -> None:
    session, row = screen.session, _entity(screen)
    with screen.act(f"dissolve {entities.quoted(session, row)}", row) as annotation:
        linking.dissolve(annotation, session.id(row))


@command("entity.concordance", "C", "show the chain's mentions in their contexts", hint="mentions")
def concordance(screen: DocumentScreen) -> None:
    screen.open(Concordance(screen))


@command("entity.graph", "X", "show the chain's judgements as a tree, to cut one", hint="graph")
def graph(screen: DocumentScreen) -> None:
    screen.open(GraphDialog(screen))


@command(
    "entity.spotlight",
    "*",
    "choose the chain: dim the other text, narrow the matrix",
    hint="choose",
)
def spotlight(screen: DocumentScreen) -> None:
    id = screen.session.id(screen.row)
    chain = screen.session.annotation.chains.chain(id)
    screen.spotlight = (
        screen.spotlight - chain if screen.spotlight & chain else screen.spotlight | {id}
    )


@command("entity.spotlight_off", "#", "show all chains again")
def spotlight_off(screen: DocumentScreen) -> None:
    screen.spotlight = set()


@command("entity.part", "P", "split antecedent: add a member to the entity, or take one away")
def part(screen: DocumentScreen) -> None:
    _relate(screen, "split", "includes")


@command("entity.bridge", "B", "bridge from the mention to another entity, or take that away")
def bridge(screen: DocumentScreen) -> None:
    _relate(screen, "bridge", "bridges to")


def _relate(screen: DocumentScreen, kind: Literal["split", "bridge"], verb: str) -> None:
    session = screen.session

    def to_entity(other: int) -> None:
        chain = session.annotation.chains.chain(session.id(other))
        known = [
            r
            for r in entities.relations(session, screen.row)
            if r.kind == kind and r.antecedent in chain
        ]
        if known:
            _set_relation(screen, known[0], False)
        else:
            _set_relation(screen, Relation(kind, session.id(screen.row), session.id(other)), True)

    screen.open(EntityPicker(screen, f"{session.quoted(_entity(screen))} {verb}", to_entity))


def _set_relation(screen: DocumentScreen, relation: Relation, on: bool) -> None:
    session = screen.session
    row = int(session.annotation.order.row_of[relation.anaphor])
    words = entities.relation_in_words(session, relation)
    what = f"{session.quoted(row)} {words}" if on else f"{session.quoted(row)} no longer {words}"
    with screen.act(what, row) as annotation:
        linking.relate(annotation, relation, on)


@command("document.relations", "R", "list split antecedents and bridging")
def list_relations(screen: DocumentScreen) -> None:
    screen.open(RelationList(screen))


@command("relations.remove", "x", "remove the relation", hint="remove")
def remove_relation(screen: DocumentScreen) -> None:
    if relation := screen.dialogs[-1].item:
        _set_relation(screen, relation, False)


command("concordance.move", "e", "move the mention to another entity", hint="move")(find_entity)
command("concordance.detach", "x", "detach the mention", hint="detach")(detach)
command("concordance.delete", "d", "delete the mention")(delete)
command(
    "concordance.split", "S", "this mention and the later ones are another entity", hint="split"
)(split)
