"""What can be done with the entity of the current mention, in a pane or in the entity list."""

from typing import Literal

from corefmap.core.annotation import linking
from corefmap.core.annotation.edits import NoteName
from corefmap.core.annotation.snapshot import Relation
from corefmap.core.document.messages import quote
from corefmap.core.errors import CorefmapError
from corefmap.core.session import entities, model_scores, row_scan
from corefmap.tui.actions import LIST
from corefmap.tui.actions.members import join
from corefmap.tui.actions.mentions import delete, detach
from corefmap.tui.actions.reading import find_entity
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.entities import Concordance, EntityList, EntityPicker, RelationList
from corefmap.tui.dialogs.judgements import GraphDialog
from corefmap.tui.dialogs.list_dialog import PromptDialog
from corefmap.tui.dialogs.members import EntityOrMemberPicker
from corefmap.tui.state.document import DocumentState

context("concordance", "Concordance", LIST)
context("relations", "Relations", LIST)


@command("document.entities", "E", "list the entities")
def list_entities(state: DocumentState) -> None:
    EntityList(state).open()


@command("entity.name", "N", "name the entity", hint="name")
def name(state: DocumentState) -> None:
    _describe(state, "name", [])


@command("entity.type", "T", "give the entity a type", hint="type")
def type_(state: DocumentState) -> None:
    session, row = state.session, state.referring_row
    in_use = sorted(set(session.annotation.facts.notes["type"].values()))
    types = list(session.options.project.types or dict.fromkeys([*state.reading.types(), *in_use]))
    likely = dict(model_scores.likely_types(session, row)) if state.reading.ready(row) else {}
    _describe(state, "type", sorted(types, key=lambda name: -likely.get(name, 0)))


def _describe(state: DocumentState, note: NoteName, suggestions: list[str]) -> None:
    session = state.session
    id, title = session.id(state.referring_row), entities.quoted(session, state.row)

    def answer(value: str) -> None:
        if note == "type" and value and session.options.project.types and value not in suggestions:
            raise CorefmapError(f"the project has no type {quote(value)}", "choose one of the list")
        with session.act(f"{note} {title} {quote(value)}", session.row(id)) as annotation:
            linking.set_entity_note(annotation, id, note, value)

    now = "" if suggestions else session.annotation.entity_note(id, note)
    PromptDialog(
        state.ui, f"{note.capitalize()} of {title}", f"its {note}", answer, now, suggestions
    ).open()


@command("entity.merge", "M", "merge the entity with another", hint="merge")
def merge(state: DocumentState) -> None:
    def with_entity(other: int) -> None:
        row_scan.judge(state.session, (min(state.row, other), max(state.row, other)), True)
        state.say_last_action()

    title = f"Merge {entities.quoted(state.session, state.referring_row)} with"
    EntityOrMemberPicker(state, title, with_entity, lambda offer: join(state, offer.member)).open()


@command("entity.split", "S", "split the entity: this mention and the later ones are another")
def split(state: DocumentState) -> None:
    session, row = state.session, state.referring_row
    if session.annotation.rows.chain[row] == row:
        raise CorefmapError(
            "this is the entity's first mention", "go to the first one that differs"
        )
    what = f"split {entities.quoted(session, row)} at {session.quoted(row)}"
    with state.act(what, row) as annotation:
        linking.split(annotation, session.id(row))


@command(
    "entity.dissolve", "delete", "dissolve the chain: its mentions stay, unsettled", hint="dissolve"
)
def dissolve(state: DocumentState) -> None:
    session, row = state.session, state.referring_row
    with state.act(f"dissolve {entities.quoted(session, row)}", row) as annotation:
        linking.dissolve(annotation, session.id(row))


@command("entity.concordance", "C", "show the chain's mentions in their contexts", hint="mentions")
def concordance(state: DocumentState) -> None:
    Concordance(state).open()


@command("entity.graph", "X", "show the chain's judgements as a tree, to cut one", hint="graph")
def graph(state: DocumentState) -> None:
    GraphDialog(state).open()


@command(
    "entity.spotlight",
    "*",
    "choose the chain: dim the other text, narrow the matrix",
    hint="choose",
)
def choose_chain(state: DocumentState) -> None:
    id = state.session.id(state.row)
    chain = state.session.annotation.chains.chain(id)
    state.chosen_chains = (
        state.chosen_chains - chain if state.chosen_chains & chain else state.chosen_chains | {id}
    )


@command("entity.spotlight_off", "#", "show all chains again")
def show_all_chains(state: DocumentState) -> None:
    state.chosen_chains = set()


@command("entity.part", "P", "split antecedent: add a member to the entity, or take one away")
def part(state: DocumentState) -> None:
    _relate(state, "split", "includes")


@command("entity.bridge", "B", "bridge from the mention to another entity, or take that away")
def bridge(state: DocumentState) -> None:
    _relate(state, "bridge", "bridges to")


def _relate(state: DocumentState, kind: Literal["split", "bridge"], verb: str) -> None:
    session = state.session

    def to_entity(other: int) -> None:
        chain = session.annotation.chains.chain(session.id(other))
        known = [
            r
            for r in entities.relations(session, state.row)
            if r.kind == kind and r.antecedent in chain
        ]
        if known:
            _set_relation(state, known[0], False)
        else:
            _set_relation(state, Relation(kind, session.id(state.row), session.id(other)), True)

    EntityPicker(state, f"{session.quoted(state.referring_row)} {verb}", to_entity).open()


def _set_relation(state: DocumentState, relation: Relation, on: bool) -> None:
    session = state.session
    row = int(session.annotation.order.row_of[relation.anaphor])
    words = entities.relation_in_words(session, relation)
    what = f"{session.quoted(row)} {words}" if on else f"{session.quoted(row)} no longer {words}"
    with state.act(what, row) as annotation:
        linking.relate(annotation, relation, on)


@command("document.relations", "R", "list split antecedents and bridging")
def list_relations(state: DocumentState) -> None:
    RelationList(state).open()


@command("relations.remove", "x", "remove the relation", hint="remove")
def remove_relation(state: DocumentState, dialog: RelationList) -> None:
    if relation := dialog.item:
        _set_relation(state, relation, False)


command("concordance.move", "e", "move the mention to another entity", hint="move")(find_entity)
command("concordance.detach", "x", "detach the mention", hint="detach")(detach)
command("concordance.delete", "d", "delete the mention")(delete)
command(
    "concordance.split", "S", "this mention and the later ones are another entity", hint="split"
)(split)
