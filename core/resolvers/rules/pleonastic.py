"""The "it" that refers to nothing: "it rains", "it seems that", "it is hard to say"."""

import tomllib
from functools import cache
from pathlib import Path

from corefmap.core.language.features.categories import Gender, Pronoun, Role
from corefmap.core.language.features.table import MentionTable

_CLAUSES = ("csubj", "ccomp")
_REACH = 12  # tokens after a predicate in which its clause is looked for


@cache
def _impersonal_verbs(lang: str) -> frozenset[str]:
    lists = tomllib.loads(Path(__file__).with_name("impersonal.toml").read_text(encoding="utf-8"))
    return frozenset(lists.get(lang, "").split())


def is_pleonastic(table: MentionTable, row: int) -> bool:
    """Parsers mark many as expletives. The rest show by their verb, or by a clause that follows."""
    if table.pronoun[row] != Pronoun.PERSONAL or table.gender[row] != Gender.NEUTER:
        return False
    if table.role[row] != Role.SUBJECT:
        return bool(table.role[row] == Role.EXPLETIVE)
    if table.strings[table.governor_lemma[row]] in _impersonal_verbs(table.discourse.lang):
        return True
    trees, predicate = table.document.trees, int(table.governor[row])
    following = range(predicate + 1, min(predicate + _REACH, len(trees)))
    return trees.pos[predicate] == "ADJ" and any(
        token + trees.heads[token] == predicate and trees.deps[token] in (*_CLAUSES, "xcomp")
        for token in following
    )
