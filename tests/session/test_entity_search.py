from corefmap.core.annotation import Annotation, linking, marking
from corefmap.core.session import Session
from corefmap.core.session.entities import EntitySearch
from tests.tui.texts import snapshot


def test_a_search_follows_the_edits_since_the_last_one():
    story = snapshot("[Ada] sold the old [mill] to Bo .")
    session, text = Session(story.document, Annotation.imported(story)), story.document.text

    def found(query):
        return [session.wording(row) for row in EntitySearch(session).matching(query)]

    assert (found("MILL"), found("old"), found("bo")) == (["mill"], [], [])
    with session.act("edit") as annotation:
        marking.resize(annotation, 1, ((text.index("the"), text.index(" to")),))
        bo = marking.add(annotation, ((text.index("Bo"), text.index(" .")),))
        linking.set_entity_note(annotation, bo, "name", "Miller")
    assert (found("old"), found("mill")) == (["the old mill"], ["the old mill", "Bo"])
    session.undo()
    assert (found("old"), found("mill")) == ([], ["mill"])
