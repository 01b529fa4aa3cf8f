import pytest

from corefmap.core.language.features.quotations import quotation_spans
from tests.language.builders import parsed, table_of


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("“Go,” said Ada, “now.”", ["“Go,”", "“now.”"]),
        ('"Go," said Ada, "now."', ['"Go,"', '"now."']),
        ('" Go , " said Ada , " now . "', ['" Go , "', '" now . "']),
        ("„Geh“, sagte sie. »Nein«, rief er.", ["„Geh“", "»Nein«"]),
        ("'It's the boys' boat,' said Ada.", ["'It's the boys' boat,'"]),
        ("‘He said “no”,’ said Ada.", ["‘He said “no”,’"]),
        ("“He said ‘no’.”", ["“He said ‘no’.”"]),
        ("Ada 's boat, the boys' oars, the '90s and 'tis", []),
        ("“One.\n\n“Two.” Three.", ["“One.", "“Two.”"]),
        ('A 12" pipe lay there.', []),
    ],
)
def test_quotations_are_found_in_every_typography(text, quoted):
    assert [text[start:end] for start, end in quotation_spans(text)] == quoted


def turn(tag=""):
    return f"“/PUNCT/3/punct I/PRON/3/nsubj know/VERB/0/root ,/PUNCT/3/punct ”/PUNCT/3/punct {tag}"


def said(word, pos="PROPN"):
    return turn(f"said/VERB/3/parataxis//say {word}/{pos}/6/obj")


def speakers(table):
    return [table.strings[code] for code in table.speaker[table.person == 1]]


@pytest.mark.parametrize("between", ["\n\n", "\r\n\r\n", "\n"])
def test_two_speakers_take_turns_where_no_tag_says_otherwise(between):
    document = parsed(said("Ada"), said("Bo"), turn(), turn(), said("Cy"), between=between)
    table = table_of(document, "I", "Ada", "I", "Bo", "I", "I", "I", "Cy")
    assert speakers(table) == ["ada", "bo", "ada", "bo", "cy"]
    assert table.speaker_row.tolist() == [1, -1, 3, -1, 1, 3, 7, -1]
    assert table.addressee_row[[2, 4]].tolist() == [1, 3]
    assert table.quotation.tolist() == [1, 0, 2, 0, 3, 4, 5, 0]


def test_a_pronoun_goes_on_from_the_name_that_it_fits():
    turns = said("Ada"), said("Tom"), said("she", "PRON"), said("she", "PRON")
    table = table_of(parsed(*turns, between="\n\n"), *"IIII")
    assert speakers(table)[:3] == ["ada", "tom", "ada"]
    assert speakers(table)[3] != "tom"


def test_a_tag_may_come_first_and_holds_for_its_paragraph():
    lead = (
        "Ada/PROPN/2/nsubj said/VERB/0/root//say :/PUNCT/2/punct “/PUNCT/6/punct I/PRON/6/nsubj"
        " know/VERB/2/ccomp ./PUNCT/6/punct ”/PUNCT/6/punct"
    )
    assert speakers(table_of(parsed(lead), "Ada", "I")) == ["ada"]


def test_a_quoting_narrator_is_still_the_narrator():
    table = table_of(parsed(said("I", "PRON")), "I", "I")
    assert table.speaker.tolist() == [0, 0]
