"""A project's own attributes: setting one, and the pass over those that are missing."""

from corefmap.core.errors import CorefmapError
from corefmap.core.language.project_settings import PROJECT_FILE
from corefmap.core.session.attribute_pass import AttributePass, attributes_of
from corefmap.tui.actions import LIST
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.attributes import AttributeDialog, AttributePassDialog
from corefmap.tui.state.document import DocumentState

context("attributes", "Attributes", LIST, ["list.filter", "list.choose"])
context("attribute_pass", "The pass over attributes", ["attributes", *LIST], ["attributes.pass"])

# All digits and letters that mean nothing else in a list, but for the key that opens the pass.
_VALUE_KEYS = " ".join("1234567890bcdefhilmnoprstvwyz")


def _require_attributes(state: DocumentState) -> None:
    project = state.session.options.project
    if not project.attributes:
        remedy = f"declare some in {PROJECT_FILE}" + ", which corefmap init writes" * (
            not project.root
        )
        raise CorefmapError("there are no attributes to set", remedy)


@command("entity.attribute", "@", "set an attribute of the mention or its entity")
def attribute(state: DocumentState) -> None:
    _require_attributes(state)
    session, id = state.session, state.session.id(state.row)
    if id in session.annotation.facts.flags["non_referring"]:
        raise CorefmapError("a non-referring mention has no attributes", "go to another")
    if not attributes_of(session, id):
        types = dict.fromkeys(t for each in session.options.project.attributes for t in each.types)
        remedy = f"{state.ui.keymap.label('entity.type')} gives this one a type"
        raise CorefmapError(
            f"only an entity of the type {' or '.join(types)} has attributes", remedy
        )
    AttributeDialog(state).open()


@command("text.attributes", "a", "step through the attributes that are still missing")
def attribute_pass(state: DocumentState) -> None:
    _require_attributes(state)
    questions = AttributePass(state.session, state.row)
    if questions.question:
        AttributePassDialog(state, questions).open()
    elif state.session.annotation.rows.settled.all():
        state.ui.say("every attribute is set", "good")
    else:
        state.ui.say(
            "no attribute is missing so far; a proposed mention is asked once it is settled"
        )


@command("attributes.pass", "a", "step through the attributes that are still missing")
def pass_from_list(state: DocumentState, dialog: AttributeDialog) -> None:
    dialog.close()
    attribute_pass(state)


@command("attributes.take", _VALUE_KEYS, "give the attribute this value", series=True)
def take(dialog: AttributeDialog, place: int) -> None:
    dialog.take(place)


@command("attributes.accept", "enter", "take the suggested value", hint="suggestion")
def accept(dialog: AttributeDialog) -> None:
    dialog.submit()


@command("attributes.type", "/", "type the highlighted attribute's value")
def type_value(dialog: AttributeDialog) -> None:
    dialog.ask(dialog.item)


@command("attributes.clear", "x", "clear the highlighted attribute", hint="clear")
def clear(dialog: AttributeDialog) -> None:
    dialog.set(dialog.item, "")


@command("attribute_pass.skip", "space tab", "skip this one", hint="skip")
def skip(dialog: AttributePassDialog) -> None:
    dialog.questions.skip()
    dialog.follow()


@command("attribute_pass.back", "backspace shift+tab", "back to the one before", hint="back")
def back(dialog: AttributePassDialog) -> None:
    dialog.questions.back()
    dialog.follow()


@command("attribute_pass.undo", "u", "undo the last answer", hint="undo")
def undo(dialog: AttributePassDialog) -> None:
    if not dialog.questions.undo():
        raise CorefmapError("this pass has nothing more to undo", "close it to undo earlier work")
    dialog.follow()
