"""Short annotated texts for the learned resolvers, with the pipeline's trees and word vectors."""

from dataclasses import replace
from functools import cache

from corefmap.core.model.analysis import Analyser
from corefmap.core.model.catalogue import SMALL_FOLDER
from corefmap.core.training.resolvers.texts import AnnotatedText
from tests.evaluation.bracketed import annotated

MILL = (
    "[Ada Lind]a bought [the old mill]b in [1921]c . [She]a rebuilt [the mill]b with"
    " [Tom Vance]d . [He]d thanked [her]a . [Two sailors]e visited [Vance]d . [They]e left ."
)


@cache
def story(bracketed=MILL, scheme="gum"):
    snapshot = annotated(bracketed)
    unread = replace(snapshot.document, analysed=0)
    document, _ = Analyser("en", SMALL_FOLDER, detector=None).analyse(unread)
    return AnnotatedText(replace(snapshot, document=document), scheme)


def groups(chains):
    """Rows by chain, whatever the chains' numbers."""
    found = {}
    for row, chain in enumerate(chains.tolist()):
        found.setdefault(chain, []).append(row)
    return list(found.values())
