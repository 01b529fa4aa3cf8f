"""Searching a folder in the app, and changing all the hits."""

from corefmap.core.project.files import documents
from tests.cast.projects import annotate, annotating, project, shared
from tests.tui.driving import chains_of, opened

ROLE = '[attributes.role]\nvalues = ["subject", "object"]\n'
ONE = "[Ada Lind] sold [the mill]. [It] stood by [the weir], where Addie swam."
TWO = "[The mill] burned, and [it] fell. [Addie] wept."


def mills(folder, annotator=None):
    one, two = project(folder, ROLE, one=ONE, two=TWO)
    annotate(one, "new", "new", 1, "new", annotator=annotator)
    annotate(two, "new", 0, annotator=annotator)


def snapshots(folder, annotator=None):
    return [snapshot for _, snapshot in documents(folder, annotator=annotator)]


async def search(person, query, keys=""):
    await person.press("f")
    await person.type(query)
    await person.press(f"enter {keys}")


async def test_hits_follow_the_typing_and_a_wrong_pattern_is_explained(tmp_path):
    mills(tmp_path)
    async with opened(tmp_path, keys="f m i l") as person:
        assert "2 hits in 2 documents, inside words" in person.display
        await person.press("ctrl+u / (")
        assert "this is no regular expression" in person.display
        await person.type("it|weir)/")
        assert "3 hits in 2 documents" in person.display


async def test_all_hits_get_a_type_after_a_preview_and_one_undo_takes_it_back(tmp_path):
    mills(tmp_path)
    async with opened(tmp_path) as person:
        await search(person, "/mill|it/", "T p l a enter")
        assert "will make 2 entities “place”" in person.display
        assert not any(e.type for each in snapshots(tmp_path) for e in each.entities)
        await person.press("enter escape")
        await search(person, "type:place")
        assert "4 hits in 2 documents" in person.display
    async with opened(tmp_path, keys="u") as person:
        assert "undone: make 2 entities “place” in 2 documents" in person.display
    assert not any(e.type for each in snapshots(tmp_path) for e in each.entities)


async def test_a_hit_that_is_left_out_is_not_deleted(tmp_path):
    mills(tmp_path)
    async with opened(tmp_path) as person:
        await search(person, "it", "d space enter")
    assert [chains_of(each)[n] for each, n in zip(snapshots(tmp_path), (1, 0), strict=True)] == [
        ["the mill", "It"],
        ["The mill"],
    ]


async def test_linking_marks_the_words_that_are_no_mentions_yet(tmp_path):
    mills(tmp_path)
    async with opened(tmp_path) as person:
        await search(person, "Addie", "e a d a enter")
        assert "1 newly marked" in person.display
        await person.press("enter")
    assert shared(tmp_path) == [("Ada Lind", ["Ada Lind", "Addie", "Addie"])]


async def test_an_attribute_is_set_on_those_that_lack_it(tmp_path):
    mills(tmp_path)
    async with opened(tmp_path) as person:
        await search(person, "it role=", "a s enter enter")
        assert "No hit." in person.display
    assert [list(each.attributes.values()) for each in snapshots(tmp_path)] == [
        [{"role": "subject"}]
    ] * 2


async def test_a_members_type_is_changed_in_the_cast(tmp_path):
    mills(tmp_path)
    async with opened(tmp_path) as person:
        await search(person, "Lind", "T p e r enter enter")
        assert snapshots(tmp_path)[0].entities[0].type == "person"
        await person.press("u")
        assert snapshots(tmp_path)[0].entities[0].type == ""


async def test_two_changes_with_the_same_description_are_two_undo_steps(tmp_path):
    project(tmp_path, one="[Rain]1 fell.", two="[Snow]1 fell.")
    async with opened(tmp_path) as person:
        await search(person, "Rain", "d enter escape")
        await search(person, "Snow", "d enter u")
        assert [len(each.mentions) for each in snapshots(tmp_path)] == [0, 1]
        await person.press("u U")
        assert [len(each.mentions) for each in snapshots(tmp_path)] == [0, 1]
        await person.press("U")
        assert [len(each.mentions) for each in snapshots(tmp_path)] == [0, 0]


async def test_a_document_that_changed_after_the_preview_is_left_out_and_named(tmp_path):
    mills(tmp_path)
    async with opened(tmp_path) as person:
        await search(person, "it", "d")
        with annotating(tmp_path / "two.coref.jsonl") as other:
            other.session.undo()
        await person.press("enter")
        assert "two.coref.jsonl: it has changed meanwhile" in " ".join(person.display.split())
    assert [len(each.mentions) for each in snapshots(tmp_path)] == [3, 3]


async def test_another_persons_work_is_searched_but_not_changed_and_not_if_blind(tmp_path):
    mills(tmp_path, "ana")
    async with opened(tmp_path, annotator="bo") as person:
        await search(person, "it by:ana", "d")
        assert "2 in other people's work" in person.display
        await person.press("enter")
        assert "this would change nothing" in person.display
    async with opened(tmp_path, annotator="bo", blind=True) as person:
        await search(person, "it by:ana")
        assert "--blind does not show" in person.display


async def test_read_only_searches_and_writes_nothing(tmp_path):
    mills(tmp_path)
    async with opened(tmp_path, read_only=True) as person:
        await search(person, "mill", "d")
        assert "2 hits" in person.display and "this folder is read-only" in person.display
