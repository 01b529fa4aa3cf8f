import time

from corefmap.core.project.batch import ResolveBatch
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.resolving import Resolving
from tests.evaluation.bracketed import annotated


class Unchanged(Resolving):
    def of(self, snapshot, jobs=1):
        return snapshot


def test_a_run_on_annotated_files_goes_on_later_unless_their_mentions_changed(
    tmp_path, monkeypatch
):
    resolving, out = Unchanged(ResolverSettings(), given_mentions=True), tmp_path / "out.conll"
    sang, left = annotated("[Ada]a sang ."), annotated("[Bo]a left .")
    assert len(list(ResolveBatch(resolving, [sang, left], out).run(1))) == 2
    tomorrow = time.gmtime(time.time() + 86_400)
    monkeypatch.setattr(time, "gmtime", lambda: tomorrow)
    assert ResolveBatch(resolving, [sang, left], out).waiting == []
    assert ResolveBatch(resolving, [sang, annotated("[Bo left]a .")], out).waiting == [1]
