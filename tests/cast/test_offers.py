"""Where the members of the cast stand among a mention's choices."""

from corefmap.core.session import entities
from corefmap.core.session.choices import Choice
from tests.cast.projects import annotate, annotating, project

ONE = "[Mrs Lind] met [Mr Lind]. [She] waved. [He] said: [Addie], [she] is here."
PICKS = "new", "new", 0, 1, 0, 0


def offered(person, row, ranked=None):
    """The titles of the choices, given the resolver's."""
    chains = person.session.annotation.rows.chain
    return [
        each.offer.title
        if each.offer
        else "new"
        if each.is_new
        else entities.title(person.session, each.row)
        for each in person.offers.extended(row, chains, ranked or [Choice(None, 1.0)])
    ]


def second(folder, text, annotator=None, **options):
    one, two = project(folder, c9=ONE, c10=text)
    annotate(one, *PICKS, annotator=annotator and "ana")
    return annotating(two, annotator, **options)


def test_a_name_a_nickname_and_a_pronoun_find_their_member_first(tmp_path):
    with second(tmp_path, "[Mr Lind] and [Addie] left, but [he] stayed at [the mill].") as person:
        firsts = [offered(person, row)[0] for row in range(4)]
        assert firsts == ["Mr Lind", "Mrs Lind", "Mr Lind", "new"]


def test_an_unknown_name_is_new_with_the_members_of_the_last_document_behind(tmp_path):
    with second(tmp_path, "[Cy Dahl] came.") as person:
        assert offered(person, 0) == ["new", "Mrs Lind", "Mr Lind"]


def test_a_surname_alone_does_not_make_a_woman_the_man_who_goes_by_it(tmp_path):
    one, two = project(tmp_path, one="[Dahl] came, and [he] sat.", two="[Miss Dahl], [Mr Dahl]")
    annotate(one, "new", 0)
    with annotating(two) as person:
        assert [offered(person, row)[0] for row in (0, 1)] == ["new", "Dahl"]


def test_the_cast_overrules_a_link_to_a_member_with_another_name(tmp_path):
    with second(tmp_path, "[Mr Lind] came. [Addie] came, and [Mrs Lind] sat.") as person:
        person.picks("Mr Lind")
        assert offered(person, 1, [Choice(0, 0.7), Choice(None, 0.3)])[0] == "Mrs Lind"
        person.picks("Mr Lind", "Mrs Lind")
        assert offered(person, 2) == ["Mrs Lind", "new"]


def test_another_annotators_version_of_the_same_document_gives_no_link_away(tmp_path):
    (one,) = project(tmp_path, one=ONE)
    annotate(one, *PICKS, annotator="ana")
    with annotating(one, "bo") as person:
        assert offered(person, 0)[0] == "Mrs Lind"
        assert offered(person, 4) == offered(person, 2) == ["new"]


def test_a_blind_annotator_gets_the_casts_names_and_nothing_that_others_linked(tmp_path):
    with second(tmp_path, "[Addie] met [Mr Lind].", "bo", blind=True) as person:
        assert [each.offer for each in person.reading.choices(0)] == [None]
        assert [each.offer and each.offer.title for each in person.reading.choices(1)][
            -2
        ] == "Mr Lind"
        assert person.offers.matching("Add") == [] and len(person.offers.matching("Li")) == 2
