"""A few words on the evidence for a learned resolver's suggestion, the most telling first."""

from core.language.attributes import MentionTable
from core.language.categories import Definiteness, Gender, Kind, Number, Pronoun, Role


def reason_for_new(table: MentionTable, row: int) -> str:
    if table.role[row] == Role.EXPLETIVE:
        return "may refer to nothing"
    if table.kind[row] == Kind.PRONOUN:
        return "may have no antecedent"
    if not (table.lemma[:row] == table.lemma[row]).any():
        return "new name" if table.kind[row] == Kind.NAME else "new head word"
    if table.definiteness[row] in (Definiteness.INDEFINITE, Definiteness.QUANTIFIED):
        return "indefinite"
    return "another of its kind"


def reason_for_link(table: MentionTable, earlier: int, later: int) -> str:
    if table.apposition[later] == earlier:
        return "relative pronoun" if table.pronoun[later] == Pronoun.RELATIVE else "apposition"
    if table.subject[later] == earlier or table.subject[earlier] == later:
        return "X is Y"
    if table.kind[later] == Kind.PRONOUN:
        found = _voice(table, earlier, later) or _agreement(table, earlier, later)
    else:
        found = _wording(table, earlier, later)
    return f"{found}, {_distance(int(table.sentence[later] - table.sentence[earlier]))}"


def _voice(table: MentionTable, earlier: int, later: int) -> str:
    person = table.person[later]
    if person == 3:
        return ""
    if table.person[earlier] == person:
        return "same speaker" if table.speaker[earlier] == table.speaker[later] else "other speaker"
    return "may be speaking" if person == 1 else "may be spoken to"


def _agreement(table: MentionTable, earlier: int, later: int) -> str:
    if not table.number[earlier] & table.number[later]:
        return "other number"
    if table.number[later] != Number.PLURAL and not table.gender[earlier] & table.gender[later]:
        return "other gender"
    if table.string[earlier] == table.string[later]:
        return "same pronoun"
    if table.role[earlier] == Role.SUBJECT:
        return "subject"
    known = Gender.ANY not in (table.gender[earlier], table.gender[later])
    return "same gender" if known else "same number"


def _wording(table: MentionTable, earlier: int, later: int) -> str:
    if table.string[earlier] == table.string[later]:
        return "same words"
    if table.kind[earlier] == Kind.PRONOUN:
        return "after a pronoun"
    if table.lemma[earlier] == table.lemma[later]:
        return "same name" if table.kind[later] == Kind.NAME else "same head"
    if table.initials[earlier] == table.acronym[later] > 0:
        return "initials"
    if set(table.words[earlier].tolist()) & set(table.words[later].tolist()) - {0}:
        return "shared word"
    if table.semantic[earlier] == table.semantic[later] > 0:
        return "same sort"
    return "other words"


def _distance(sentences: int) -> str:
    return {0: "this sentence", 1: "last sentence"}.get(sentences, f"{sentences} sentences back")
