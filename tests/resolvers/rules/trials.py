"""A resolver tried on a bracketed story, which the bundled pipeline parses."""

from dataclasses import replace

import numpy as np

from corefmap.core import resolvers
from corefmap.core.language.analysis import Parser
from corefmap.core.language.features.table import describe
from corefmap.core.resolvers.interface import ResolverSettings
from tests.evaluation.bracketed import annotated


def story(bracketed, lang="en"):
    snapshot = annotated(bracketed)
    document = Parser(lang).parse(replace(snapshot.document, analysed=0))
    return replace(snapshot, document=document)


def prepared(bracketed, resolver, lang="en", **settings):
    """A resolver at work on a story, and the right chain of each row."""
    snapshot = story(bracketed, lang)
    first = {id: entity.mentions[0] for entity in snapshot.entities for id in entity.mentions}
    chains = np.array([first.get(mention.id, -1) for mention in snapshot.mentions], np.int32)
    table = describe(snapshot.document, snapshot.mentions)
    return resolvers.load(ResolverSettings(resolver, lang, **settings)).prepare(table), chains


def letters(chains):
    """Chains as a word such as "abab"."""
    order = list(dict.fromkeys(chains.tolist()))
    return "".join(chr(ord("a") + order.index(chain)) for chain in chains.tolist())


def resolves(bracketed, resolver, lang="en", **settings):
    """What the resolver finds, and what the brackets say."""
    ranking, chains = prepared(bracketed, resolver, lang, **settings)
    return letters(ranking.resolve()), letters(chains)
