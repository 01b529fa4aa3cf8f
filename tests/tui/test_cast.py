"""The cast in the app: in a document, and as a table in the folder."""

from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import SessionOptions
from corefmap.tui.cli.commands.adjudicate import screen_of
from corefmap.tui.cli.team import read_team
from tests.cast.projects import annotate, annotating, project, shared
from tests.tui.driving import opened, showing

ONE = "[Ada Lind] met [Bo Berg]. [She] waved to [him] at [the gate]."
TWO = "[Bo Berg] came back. [Ada Lind] was out, and [Addie] stayed out. [She] rode."
THREE = "[Addie] slept. [Bo Berg] read."


def begun(folder, **more):
    one, *others = project(folder, one=ONE, **more)
    annotate(one, "new", "new", 0, 1, "new")
    return others


def finished(folder):
    """Addie is a member of her own, and meets Ada in the second document."""
    two, three = begun(folder, two=TWO, up=THREE)
    annotate(two, "Bo", "Ada", "new", 2)
    annotate(three, "Addie", "Bo")


async def test_the_next_document_knows_the_people_of_this_one_under_the_same_letters(tmp_path):
    project(tmp_path, one=ONE, two=TWO)
    async with opened(tmp_path, keys="enter n n ' a ' b n )") as person:
        assert "↵ B  Bo Berg" in person.display
        await person.press("enter enter")
        assert [person.screen.state.letters.of(row) for row in (0, 1)] == ["B", "A"]
    assert shared(tmp_path) == [
        ("Ada Lind", ["Ada Lind", "She", "Ada Lind"]),
        ("Bo Berg", ["Bo Berg", "him", "Bo Berg"]),
    ]


async def test_a_members_attribute_is_suggested_from_ones_own_other_documents(tmp_path):
    settings = '[attributes.side]\non = "entity"\nvalues = ["left", "right"]\nrequired = true'
    one, two = project(tmp_path, settings, one="[Ada Lind] sang.", two="[Ada Lind] left.")
    nearest = ResolverSettings("nearest")
    async with opened(one, keys="n a 2", annotator="ana", resolver=nearest):
        pass
    async with opened(two, keys="' a a", annotator="bo", resolver=nearest) as person:
        assert "2 right" in person.display and "right ↵" not in person.display
    async with opened(two, keys="' a a enter", annotator="ana", resolver=nearest) as person:
        assert person.session.snapshot().entities[0].attributes == (("side", "right"),)


async def test_an_absent_member_is_picked_by_its_letter_or_by_the_start_of_its_name(tmp_path):
    (path,) = begun(tmp_path, two="[She] saw [the rider].")
    async with opened(path, keys="' a e b e r enter") as person:
        assert [each.name for each in person.session.snapshot().entities] == ["Ada Lind", "Bo Berg"]
        await person.press("u u")
        assert not any(each.cast for each in person.session.snapshot().entities)


async def test_an_entity_with_no_name_enters_the_cast_or_joins_a_member_at_one_key(tmp_path):
    (path,) = begun(tmp_path, two="[the cook]1 saw [a girl]2, and [she]2 ran.")
    async with opened(path, keys="g & enter j & l i n enter"):
        pass
    assert shared(tmp_path)[0] == ("Ada Lind", ["Ada Lind", "She", "a girl", "she"])
    assert shared(tmp_path)[2] == ("the cook", ["the cook"])


async def test_outside_a_project_the_key_says_how_to_make_one(tmp_path):
    (path,) = project(tmp_path, one=ONE)
    (tmp_path / "corefmap.toml").unlink()
    async with opened(path, keys="n g &") as person:
        assert "corefmap init" in person.display
    assert [each.name for each in tmp_path.iterdir()] == [path.name]


async def test_the_table_counts_each_member_and_leads_to_its_mentions(tmp_path):
    finished(tmp_path)
    async with opened(tmp_path, keys="&") as person:
        assert person.lines[3].split()[2:-1] == ["B", "Bo", "Berg", "4", "3"]
        await person.press("enter")
        assert "4 hits in 3 documents" in person.display
        await person.press("G enter")
        assert (person.session.document.name, person.current) == ("up", "Bo Berg")
        await person.press("q")
        assert "4 of 4" in person.display


async def test_a_rename_holds_in_all_documents_and_is_undone_after_a_restart(tmp_path):
    finished(tmp_path)
    async with opened(tmp_path, keys="& N R o b enter") as person:
        assert "B  Rob, Bo Berg" in person.display
    assert shared(tmp_path)[-1] == ("Rob", ["Bo Berg", "him", "Bo Berg", "Bo Berg"])
    async with opened(tmp_path, keys="u") as person:
        assert "undone: rename “Bo Berg” to “Rob”" in person.display
        assert shared(tmp_path)[-1][0] == "Bo Berg"
        await person.press("U")
        assert shared(tmp_path)[-1][0] == "Rob"


async def test_a_merge_joins_the_chains_where_both_members_appear_as_one_undo_step(tmp_path):
    finished(tmp_path)
    before = shared(tmp_path)
    async with opened(tmp_path, keys="& G M a d a enter") as person:
        assert shared(tmp_path)[0][1] == ["Ada Lind", "She", "Ada Lind", "Addie", "She", "Addie"]
        assert "2 members" in person.display
        await person.press("u")
        assert shared(tmp_path) == before and "3 members" in person.display


async def test_a_typed_name_finds_the_member_that_has_it_before_one_that_was_once_called_so(
    tmp_path,
):
    (two,) = begun(tmp_path, two="[Addie] met [Bo Berg]. [Addie] sang, and [Addie] sang.")
    annotate(two, "new", "Bo", 1, 1)
    async with opened(tmp_path, keys="& / l i n d enter M a d d") as person:
        assert "Addie" in person.lines[3] and "Bo Berg, Addie" in person.lines[4]
    with annotating(two) as annotator:
        assert [each.name for each in annotator.offers.matching("add")] == ["Addie", "Bo Berg"]


async def test_a_teammate_is_told_of_a_merge_that_their_document_does_not_follow(tmp_path):
    (path,) = project(tmp_path, one="[Ada Lind] sang, and [Addie] slept.")
    for name in ("ana", "bo"):
        annotate(path, "new", "new", annotator=name)
    async with opened(tmp_path, keys="& G M a d a enter", annotator="ana") as person:
        assert "Addie was merged into Ada Lind" in person.display
    async with opened(path, annotator="bo", blind=True) as person:
        assert "merged “Addie” into “Ada Lind”" in person.display
    async with opened(tmp_path, keys="& G M a d a enter", annotator="bo") as person:
        assert "1 member" in person.display
    assert shared(tmp_path, "bo") == [("Ada Lind", ["Ada Lind", "Addie"])]


async def test_an_adjudication_has_the_casts_letters_and_leaves_the_cast_as_it_is(tmp_path):
    (path,) = project(tmp_path, one=ONE)
    annotate(path, "new", "new", 0, 1, "new", annotator="ana")
    annotate(path, "new", "new", 0, 0, "new", annotator="bo")
    async with opened(tmp_path, keys="& / b o enter L z enter", annotator="ana"):
        pass
    files = {each: each.read_bytes() for each in tmp_path.glob("*.cast.jsonl")}
    screen = screen_of(read_team([tmp_path])[1], tmp_path / "adjudicated", SessionOptions())
    async with showing(screen) as person:
        assert "1 Z Bo Berg" in person.display
        await person.press("1")
    assert shared(tmp_path)[1] == ("Bo Berg", ["Bo Berg", "him"])
    assert files == {each: each.read_bytes() for each in tmp_path.glob("*.cast.jsonl")}


async def test_a_split_makes_another_member_from_one_document_on(tmp_path):
    finished(tmp_path)
    before = shared(tmp_path)
    async with opened(tmp_path, keys="& S j j S B o space J r enter enter") as person:
        assert shared(tmp_path)[2:] == [("Bo Berg", ["Bo Berg", "him"]), ("Bo Jr", ["Bo Berg"] * 2)]
        await person.press("u")
        assert shared(tmp_path) == before


async def test_two_members_swap_letters(tmp_path):
    finished(tmp_path)
    async with opened(tmp_path, keys="& L a enter") as person:
        assert "A  Bo Berg" in person.display and "B  Ada Lind" in person.display


async def test_a_member_that_was_taken_out_does_not_enter_again(tmp_path):
    (two,) = begun(tmp_path, two=TWO)
    async with opened(tmp_path, keys="& G d"):
        pass
    annotate(two, "new")
    assert [name for name, _ in shared(tmp_path)] == ["Ada Lind"]


async def test_work_from_before_the_project_enters_by_name(tmp_path):
    project(tmp_path, a="[Ada Lind]1 met [Bo Berg]2 and [a cat]3.", b="[Ada Lind]1 hid [her]1 key.")
    async with opened(tmp_path, keys="&") as person:
        assert "not in the cast: 3 entities" in person.display
        await person.press("+ + enter escape")
        assert "2 members" in person.display
    assert shared(tmp_path) == [
        ("Ada Lind", ["Ada Lind", "Ada Lind", "her"]),
        ("Bo Berg", ["Bo Berg"]),
    ]
