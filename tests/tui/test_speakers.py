from corefmap.core.formats import journal
from tests.tui.driving import opened

TALK = """\
Nora met Felix and Gregor.

"I told you that my horse is lame," she said.

"I did not hear you."
"""


def talk(tmp_path, text=TALK):
    (tmp_path / "talk.txt").write_text(text, encoding="utf-8")
    return tmp_path / "talk.txt"


async def go_to(person, words, count=1):
    await person.press("g")
    row = [row for row, each in enumerate(person.mentions) if each == words][count - 1]
    await person.press("j " * row)


async def settle(person, *names):
    for name in names:
        await go_to(person, name)
        await person.press("n")


async def choose(person, name):
    await person.type(name)
    await person.press("enter")


def chain_of(person, name):
    return next(chain for chain in person.chains if chain[0] == name)


async def test_one_action_sets_speaker_and_addressee_and_the_pronouns_follow(tmp_path):
    async with opened(talk(tmp_path)) as person:
        await settle(person, "Nora", "Felix", "Gregor")
        await go_to(person, "I")
        await person.press('"')
        assert "Who speaks?" in person.display
        await choose(person, "nora")
        await choose(person, "gregor")
        assert person.chains == [["Nora", "I", "my", "she"], ["Gregor", "you"]]
        assert "N Nora → G Gregor" in person.lines[1]
        await go_to(person, "I", 2)
        assert "G Gregor? → N Nora?" in person.lines[1]
        await person.press('" 1 1')
        assert chain_of(person, "Gregor") == ["Gregor", "you", "I"]
        await go_to(person, "I", 2)
        await person.press('" 2 1')
        assert chain_of(person, "Gregor") == ["Gregor", "you", "you"]
        await person.press("u u u")
        assert not person.chains
        await person.press("U")
        path = person.session.journal.path
    assert len(journal.load(path).annotation.facts.voices) == 2


async def test_a_quotation_follows_its_tag_but_not_against_a_choice_of_one_s_own(tmp_path):
    async with opened(talk(tmp_path, TALK.replace("Gregor", "Greta"))) as person:
        await settle(person, "Nora", "Felix", "Greta")
        await go_to(person, "I")
        await person.press("enter")
        (guessed,) = [chain[0] for chain in person.chains]
        meant = "Greta" if guessed == "Nora" else "Nora"
        await go_to(person, "she")
        await person.press("e")
        await choose(person, meant.lower())
        assert person.chains == [[meant, "I", "she"]]
        assert f"“I” followed “{meant}”" in person.lines[-1]
        await go_to(person, "my")
        await person.press("enter")
        assert person.chains == [[meant, "I", "my", "she"]]
        await person.press("u u u")
        await go_to(person, "I")
        await person.press("e")
        await choose(person, "felix")
        await go_to(person, "she")
        await person.press("e")
        await choose(person, "nora")
        assert person.chains == [["Nora", "she"], ["Felix", "I"]]


async def test_narration_has_no_speaker_and_blind_work_suggests_none(tmp_path):
    async with opened(talk(tmp_path), blind=True) as person:
        await person.press('"')
        assert "nobody speaks here" in person.lines[-1] and "→" not in person.lines[1]
        await go_to(person, "I")
        assert "? → ?" in person.lines[1]


async def test_quotations_in_the_news_are_not_said_to_each_other(tmp_path):
    news = (
        '"The bridge is unsafe," Helen Okafor said.\n\nThe report came out in March.\n\n'
        '"The steel is rotten," Tomas Vidal said.\n'
    )
    async with opened(talk(tmp_path, news)) as person:
        await settle(person, "Helen Okafor", "Tomas Vidal")
        await go_to(person, "The steel")
        assert "Tomas Vidal → ? " in person.lines[1]


async def test_a_name_after_you_is_the_addressee(tmp_path):
    text = 'Ruth met Walter and Nora.\n\n"This came for you, Walter," Ruth said.\n'
    async with opened(talk(tmp_path, text)) as person:
        await person.press("space")
        await go_to(person, "you")
        await person.press("enter")
        assert chain_of(person, "Walter") == ["Walter", "you"]


STATION = """\
Nora Vale met Sam Holt at the station. She had lost a suitcase.

"I left my ticket in it," she said.

"You can take mine," said Sam. "I will walk."

Nora and Sam laughed. They went to a cafe, and he bought her a coffee.
"""


async def test_a_correction_by_typing_finds_the_known_entity_who_then_is_not_addressed(tmp_path):
    async with opened(
        talk(tmp_path, STATION), keys="space space enter enter enter enter"
    ) as person:
        assert person.current == "she"
        await person.press("e")
        await choose(person, "Sam")
        assert chain_of(person, "Sam Holt") == ["Sam Holt", "I", "my", "she"]
        assert person.current == "You"
        assert "Sam Holt? → " in person.lines[1] and person.lines[1].count("Sam") == 1
        assert "‹You›S" not in person.display
        await person.press('"')
        await choose(person, "sam")
        await choose(person, "nora")
        assert "You" in chain_of(person, "Nora Vale")
        assert person.current == "mine" and not any("mine" in chain for chain in person.chains)


async def test_a_mention_is_settled_by_picking_a_later_proposal(tmp_path):
    async with opened(talk(tmp_path, "She smiled. Greta had won.\n")) as person:
        await person.press("e")
        await choose(person, "greta")
        assert person.chains == [["She", "Greta"]]
        assert person.session.annotation.rows.settled[0]
