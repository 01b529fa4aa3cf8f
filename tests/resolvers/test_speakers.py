"""From raw text, with the bundled model: “I” and “you” go to the people whom the layout names."""

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.resolving import Resolving
from tests.tui.driving import chains_of


def resolved(text):
    raw = Snapshot(Document("text", text, lang="en"))
    return chains_of(Resolving(ResolverSettings(), typed=False).of(raw))


def test_a_letter_s_i_is_its_signer_and_its_you_is_greeted():
    chains = resolved(
        "Dear Ms Okafor,\n\nMrs Patel has called. I told her that you are away.\n\nYours,\nTom\n"
    )
    assert ["Ms Okafor", "you"] in chains and ["I", "Tom"] in chains
    assert not {"Yours", "Dear Ms Okafor"} & {words for chain in chains for words in chain}


def test_the_roles_change_in_the_answer_to_a_letter():
    chains = resolved(
        "Hi Sam,\nCan you help me?\nThanks,\nJo\n\nHi Jo,\nI will call you.\nBest,\nSam"
    )
    assert ["Sam", "you", "I", "Sam"] in chains and ["me", "Jo", "Jo", "you"] in chains


def test_in_a_chat_you_is_whoever_answers_or_is_called():
    chains = resolved(
        "Ana: Did you get my message?\nBo: I did. Cy, have you seen it?\nCy: I have.\nAna: Good.\n"
    )
    assert ["you", "Bo", "I"] in chains and ["Cy", "you", "Cy", "I"] in chains


def test_a_tag_after_a_quotation_tells_who_is_not_spoken_to():
    chains = resolved(
        'Inspector Hale sat down. Mrs Dunmore did not look at him.\n\n"Where were you?" he asked.'
        '\n\n"I was at home."\n'
    )
    assert ["Inspector Hale", "him", "he"] in chains
    assert any(chain[-2:] == ["you", "I"] for chain in chains)


def test_i_follows_a_tag_that_comes_after_it():
    chains = resolved(
        'A girl met a boy and his brother. "I am hungry," she said. "So am I," answered the boy. '
        '"I hate it here," cried the girl. "But I will stay near you," the brother explained.'
    )
    assert ["A girl", "I", "she", "I", "the girl", "you"] in chains
    assert ["a boy", "his", "I", "the boy"] in chains
