import gc
import weakref

from corefmap.core.language.features.table import describe
from corefmap.core.resolvers.neural.resolver import NeuralResolver
from tests.resolvers.stories import story


def test_an_outdated_table_is_freed_without_the_collector():
    """The app freezes its heap during the analysis, so a cycle would stay for good."""
    example = story('[Ada]a said , " [I]a like [you]b . " [She]a left .').example
    gc.disable()
    try:
        table = describe(example.table.document, example.table.mentions)
        ranking = NeuralResolver("gum").prepare(table)
        for row in range(len(table)):
            ranking.rank(row, example.chains)
        kept = weakref.ref(table)
        del table, ranking
        assert kept() is None
    finally:
        gc.enable()
