"""Lists of entities, and of one entity's mentions and relations."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from corefmap.core.annotation.snapshot import Relation
from corefmap.core.session import entities
from corefmap.core.session.choices import other_entities
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.panes.entity_names import EntityNames
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState


class EntityList(DocumentDialog):
    """All entities, with their counts and wordings."""

    title = "Entities"
    empty = "No entity has those words."
    own_contexts: Sequence[str] = ("entity",)

    def __init__(self, state: DocumentState) -> None:
        super().__init__(state)
        self._names = EntityNames(state)
        self._lines = lru_cache(256)(self._line)
        self._index: tuple[object, entities.EntitySearch] | None = None

    def matching(self, near: int | None = None) -> list[int]:
        if self._index is None or self._index[0] != self.version():
            self._index = self.version(), entities.EntitySearch(self.session, self.state.letters)
        return self._index[1].matching(self.query, near)

    def find(self) -> Sequence[int]:
        return self.matching()

    def sync(self) -> None:
        """After an edit, the highlight stays with the entity that was edited."""
        if self._version != self.version():
            self.follow_cursor()

    def begin(self) -> None:
        self.follow_cursor()

    def follow_cursor(self) -> None:
        row, self.items = self.state.cursor.row, self.find()
        chain = None if row is None else int(self.session.annotation.rows.chain[row])
        self.index = self.items.index(chain) if chain in self.items else self.index
        self._version = self.version()
        self.move(0)

    def draw(self, item: int, width: int) -> Line:
        return self._lines(item, width, (self.version(), frozenset(self.state.chosen_chains)))

    def _line(self, item: int, width: int, version: object) -> Line:
        annotation, id = self.session.annotation, self.session.id(item)
        rows = annotation.rows
        chosen = "●" if self.state.chosen_chains & annotation.chains.chain(id) else " "
        count = Line(f"{rows.size[item]:>5,}×", "dim")  # a bare number would look like a key
        line = count.add(f"{chosen} ", "key").extend(self._names.line(item))
        forms = dict.fromkeys(map(self.session.wording, rows.members(item)[:40].tolist()))
        others = [
            form
            for form in forms
            if form not in (entities.title(self.session, item), self.session.wording(item))
        ]
        line.add("".join(f", {form}" for form in others[:8]), "dim")
        facts = [annotation.entity_note(id, "type"), "" if rows.settled[item] else "unsettled"]
        return line.between(Line("".join(f"  {fact}" for fact in facts if fact), "dim"), width)

    def preview(self, item: int) -> None:
        self.state.cursor.go(item)


class EntityPicker(EntityList):
    """Asks for an entity on behalf of the current mention. The text shows both while it is open."""

    prompt = "type any of its words, or its letters"
    own_contexts = ()

    def __init__(
        self,
        state: DocumentState,
        title: str,
        chosen: Callable[[int], object],
        own_too: bool = False,
    ) -> None:
        self._own_too = own_too
        super().__init__(state)
        self.title, self._chosen, self._id = title, chosen, self.session.id(state.row)

    def find(self) -> Sequence[int]:
        row = self.session.row(self._id)
        if self._own_too or row is None:
            return self.matching()
        return other_entities(self.session, self.matching(row), row)

    def follow_cursor(self) -> None:
        self.reload()

    def preview(self, item: int) -> None:
        self.visit(self._id, self.session.id(item))

    def choose(self, item: int) -> None:
        self.visit(self._id)
        self._chosen(item)


class Concordance(DocumentDialog):
    """One chain's mentions in their contexts, with the rest of the text dimmed."""

    title = "Concordance"
    own_contexts = ("concordance",)

    def __init__(self, state: DocumentState) -> None:
        super().__init__(state)
        members = self.session.annotation.rows.members(state.row)
        self.index = int(members.searchsorted(state.row))
        self._ids = self.session.annotation.order.ids[members].tolist()
        self._name, self._chosen_before = (
            entities.title(self.session, state.row),
            state.chosen_chains,
        )

    def detail(self) -> str:
        return self._name

    def everything(self) -> Sequence[int]:
        """The chain that most of its first mentions are still in."""
        annotation = self.session.annotation
        left = [id for id in self._ids if id in annotation.facts.mentions]
        if not left:
            return []
        anchor = max(left[:3], key=lambda id: len(annotation.chains.chain(id)))
        self.state.chosen_chains = {anchor}
        return annotation.rows.members(annotation.order.row_of[anchor]).tolist()

    def draw(self, item: int, width: int) -> Line:
        return self.mention_in_context(item, width)

    def searched(self, item: int) -> str:
        return self.session.wording(item)

    def preview(self, item: int) -> None:
        self.state.cursor.go(item)

    def choose(self, item: int) -> None:
        self.state.chosen_chains = self._chosen_before

    def cancel(self) -> None:
        self.state.chosen_chains = self._chosen_before
        super().cancel()


class RelationList(DocumentDialog):
    """The document's split antecedents and bridges."""

    title = "Relations"
    empty = "No split antecedents and no bridging yet."
    own_contexts = ("relations",)

    def everything(self) -> Sequence[Relation]:
        row_of = self.session.annotation.order.row_of
        relations = self.session.annotation.facts.relations
        return sorted(relations, key=lambda each: (row_of[each.anaphor], row_of[each.antecedent]))

    def begin(self) -> None:
        row, row_of = self.state.cursor.row or 0, self.session.annotation.order.row_of
        self.index = sum(row_of[each.anaphor] < row for each in self.everything())
        super().begin()

    def draw(self, item: Relation, width: int) -> Line:
        words = entities.relation_in_words(self.session, item)
        return self.named(item.anaphor).add(f" {words}").add(f"  {item.label}", "dim")

    def preview(self, item: Relation) -> None:
        self.visit(item.anaphor, item.antecedent)
