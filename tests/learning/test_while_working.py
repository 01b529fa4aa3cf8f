from corefmap.core.annotation.attributes import Attribute
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.language.project_settings import ProjectSettings
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.resolving import Resolving
from corefmap.core.session import model_scores
from corefmap.core.session.choices import Choice
from tests.learning.working import Work

DAYS = " ".join(
    f"Today {name} {deed}."
    for name, deed in zip(
        ("Ada", "Tom", "Mia", "Max", "she", "he"),
        ("bought a mill", "sold a boat", "sang", "lost a coin", "wept", "found a key"),
        strict=True,
    )
)
HARBOUR = (
    "Ada boarded the Nautilus in Bergen. She carried a lantern. Tom sailed the Pequod to Oslo. "
    "He knew Mia. She had once sailed on the Beagle. Max painted the Hispaniola. He loved Paris."
)


def test_the_same_correction_is_not_needed_again_and_again():
    assert Work(DAYS, learns=False).read(deleting=["Today"]) == 6
    work = Work(DAYS)
    assert work.read(deleting=["Today"]) <= 2
    assert [each for each in Work(DAYS).mentions if each != "Today"] == work.mentions


def test_one_slip_leaves_the_other_suggestions_alone():
    work = Work(HARBOUR)
    work.do(work.steps.delete)
    work.set_note(work.mentions.index("Tom"), "type", "place")
    work.read()
    assert work.mentions == Work(HARBOUR).mentions[1:]
    name, confidence = model_scores.likely_types(work.session, work.mentions.index("Max"))[0]
    assert name == "person" and confidence > 0.75


def test_an_added_mention_is_proposed_the_next_time():
    work = Work("Ada sang loudly. Tom laughed. " * 4 + "Eve sang too.")
    for start in (4, 34, 64, 94):
        while work.session.annotation.order.starts[work.steps.row] < start - 4:
            work.do(work.steps.take, 0)
        if (start, start + 4) in [each.spans[0] for each in work.session.annotation.order.mentions]:
            continue
        work.do(work.steps.mark, ((start, start + 4),))
        work.do(work.steps.pick, Choice(None))
    assert work.mentions.count("sang") == 5


def test_the_next_document_goes_on_from_it_and_blind_work_learns_nothing():
    (first := Work(DAYS)).read(deleting=["Today"])
    assert Work("Today Lena painted a door.", first).mentions == ["Lena", "a door"]
    assert "Today" in Work("Today Lena painted a door.", first, blind=True).mentions


def test_nothing_changes_in_the_sentence_of_the_cursor():
    work = Work("Today Bo left. Today Ada bought a mill, and Today she sold it. " + DAYS)
    work.do(work.steps.delete)
    work.do(work.steps.take, 0)
    work.steps.delete()
    work.steps.cursor.sync()
    work.session.current_suggestions()
    shown, count = work.steps.reading.guesses(work.steps.row), len(work.session)
    work.pause()
    assert len(work.session) < count
    assert work.steps.reading.guesses(work.steps.row) == shown


def test_sentences_that_were_seen_or_worked_in_keep_their_proposals():
    work = Work(DAYS)
    work.do(work.steps.cursor.go, work.mentions.index("Mia"))
    work.set_note(work.mentions.index("Max"), "unsure", "who?")
    for row in (0, 2):
        work.do(work.steps.cursor.go, row)
        work.do(work.steps.delete)
    work.do(work.steps.cursor.go, work.mentions.index("Max"))
    assert work.mentions[4:10] == ["Today", "Mia", "Today", "Max", "a coin", "she"]


def test_undoing_everything_forgets_everything_and_can_be_redone():
    work = Work(DAYS)
    work.read(deleting=["Today"])
    mentions = work.mentions
    while work.session.undo():
        work.pause()
    assert not work.learning.evidence
    while work.session.redo():
        work.pause()
    assert work.mentions == mentions and not work.unfinished


def test_another_persons_actions_teach_nothing():
    work = Work(DAYS)
    work.session.annotation.annotator = "bo"
    work.steps.delete()
    work.session.annotation.annotator = "ana"
    work.pause()
    assert work.mentions.count("Today") == 5 and not work.learning.evidence


def test_a_link_that_is_always_refused_stops_being_suggested():
    work, refused = Work("The mill burned. Ada sang. The mill fell. Tom wept. " * 5), []
    while work.unfinished:
        if work.current == "The mill":
            refused.append(not work.steps.reading.choices(work.steps.row)[0].is_new)
            work.do(work.steps.pick, Choice(None))
        else:
            work.do(work.steps.take, 0)
    assert any(refused[:4]) and not any(refused[5:])


def test_a_projects_own_type_is_learned_beside_those_that_the_model_knows():
    work = Work(HARBOUR, resolver=ResolverSettings(types=("PER", "LOC", "ship")))

    def likeliest(words):
        return model_scores.likely_types(work.session, work.mentions.index(words))[0][0]

    assert [likeliest("Tom"), likeliest("Bergen")] == ["PER", "LOC"]
    assert likeliest("the Hispaniola") != "ship"
    types = {"Ada": "PER", "the Nautilus": "ship", "Bergen": "LOC", "the Beagle": "ship"}
    types |= {"the Pequod": "ship"}
    for words, name in types.items():
        work.set_note(work.mentions.index(words), "type", name)
    assert [*map(likeliest, ("the Hispaniola", "Max", "Paris"))] == ["ship", "PER", "LOC"]


def test_an_attribute_is_suggested_once_it_has_been_set_a_few_times():
    given = Attribute("given", values=("yes", "no"))
    work = Work(HARBOUR, project=ProjectSettings(attributes=(given,)))
    work.read()
    work.do(work.steps.cursor.go, 0)
    last = work.mentions.index("Max")
    assert model_scores.likely_values(work.session, last, given) == []
    chains, rows = work.session.annotation.rows.chain, range(len(work.session))
    right = ["no" if chains[row] == row else "yes" for row in rows]
    for row in rows[:last]:
        work.set_note(row, given.note, right[row])
    suggested = [model_scores.likely_values(work.session, row, given)[0][0] for row in rows[last:]]
    assert suggested == right[last:] == ["no", "no", "yes", "no"]


def test_an_entitys_attribute_is_learned_from_its_whole_chain():
    sex = Attribute("sex", on="entity", values=("She", "He"))
    names = [
        "Okafor",
        "Reeve",
        "Nair",
        "Lind",
        "Haas",
        "Moreau",
        "Quinn",
        "Abara",
        "Silva",
        "Novak",
    ]
    pronouns = dict(zip(names, ["She", "He", "He", "She", "He"] * 2, strict=True))
    text = " ".join(f"{name} arrived. {pronoun} sat." for name, pronoun in pronouns.items())
    work = Work(text, project=ProjectSettings(attributes=(sex,)))
    while work.unfinished:
        work.do(work.steps.pick, Choice(None if work.current in names else work.steps.row - 1))
    work.do(work.steps.cursor.go, 0)
    for name in names[:7]:
        work.set_note(work.mentions.index(name), sex.note, pronouns[name])
    rows = map(work.mentions.index, names[7:])
    suggested = [model_scores.likely_values(work.session, row, sex)[0][0] for row in rows]
    assert suggested == ["He", "She", "He"]


def test_only_the_types_that_count_are_proposed():
    people = ResolverSettings(lang="en", mention_types=("people",), types=("people",))
    wanted = ["Ada", "She", "Tom", "He", "Mia", "She", "Max", "He"]
    work = Work(HARBOUR, resolver=people)
    work.read()
    assert work.mentions == wanted
    resolved = Resolving(people).of(Snapshot(Document("story", HARBOUR)))
    assert [resolved.document.wording(each) for each in resolved.mentions] == wanted
    assert {entity.type for entity in resolved.entities} == {"people"}


def test_without_singletons_what_nothing_refers_to_is_not_proposed():
    text = "Ada came home. She lit a lamp. It smoked. Then she ate some bread in the kitchen."
    settings = ResolverSettings(lang="en", singletons=False)
    (work := Work(text, resolver=settings)).read()
    assert "a lamp" in work.mentions and "some bread" in Work(text).mentions
    assert "some bread" not in work.mentions
    resolved = Resolving(settings).of(Snapshot(Document("story", text)))
    assert all(len(entity.mentions) > 1 for entity in resolved.entities)
