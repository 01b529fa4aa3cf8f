"""`corefmap resolve` as a whole process at several lengths, and the cost of a key in a novel."""

import tempfile
import time
from pathlib import Path

import numpy as np

from corefmap.core import formats, resolvers
from corefmap.core.language.features.table import describe
from corefmap.core.model.analysis import Analyser
from corefmap.core.model.catalogue import MULTILINGUAL, SMALL_FOLDER
from corefmap.core.model.graphs import load_model
from corefmap.core.model.windows import windows
from corefmap.core.parallel import cores
from corefmap.core.resolvers.interface import ResolverSettings
from tests.bench.scoring import COREFMAP, DATA, run, shown

NOVEL = DATA / "long" / "pride_and_prejudice.txt"


def whole_process(folder):
    """Returns the resolved novel."""
    text = NOVEL.read_text(encoding="utf-8")
    (folder / "chapters").mkdir()
    for number, chapter in enumerate(text.split("\nChapter ")):
        (folder / "chapters" / f"{number}.txt").write_text(chapter, encoding="utf-8")
    (folder / "tenth.txt").write_text(text[: len(text) // 10], encoding="utf-8")
    for source in (folder / "chapters", folder / "tenth.txt", NOVEL):
        out = folder / f"{source.stem}.conllu"
        result = run(COREFMAP, "resolve", source, out, "--force", runs=1)
        snapshots = formats.read(out)
        tokens = sum(len(each.document.tokens) for each in snapshots)
        print(
            f"{source.name}: {tokens:,} tokens, {shown(result)}, {tokens / result[0]:,.0f} a second"
        )
    return snapshots[0]


def stock_pytorch(novel):
    """The encoder alone, in the shape of the small model's, on all cores and with no overlap."""
    import torch
    import transformers

    shape = transformers.AutoConfig.from_pretrained(MULTILINGUAL.repository, num_hidden_layers=6)
    encoder = transformers.AutoModel.from_config(shape).eval()
    tokens, tokenizer = range(15_000), load_model(SMALL_FOLDER).encoder.tokenizer
    own = [each.ids[each.first_pieces[0] :] for each in windows(novel.document, tokens, tokenizer)]
    torch.set_num_threads(cores())
    start = time.perf_counter()
    with torch.inference_mode():
        for ids in own:
            encoder(torch.from_numpy(ids)[None])
    print(f"stock PyTorch: {len(tokens) / (time.perf_counter() - start):,.0f} tokens a second")


def milliseconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return 1000 * (time.perf_counter() - start)


def keys(novel):
    document, _ = Analyser("en", SMALL_FOLDER, detector=None).analyse(novel.document, cores())
    table = describe(document, novel.mentions)
    chains = np.empty(len(table), np.int32)
    for number, entity in enumerate(novel.entities):
        chains[list(entity.mentions)] = number
    print(f"{len(table):,} mentions, of which {np.bincount(chains).max():,} in the longest chain")
    rows = range(len(table) - 2000, len(table))
    for name in ("default", "pairs", "ranker"):
        resolver = resolvers.load(ResolverSettings(name, "en"))
        resolver.prepare(table).rank(0, chains)
        ranking = resolver.prepare(table)
        first, *times = (milliseconds(ranking.rank, row, chains) for row in rows)
        print(
            f"{name}: a ranking takes {np.mean(times):.2f} ms on average and"
            f" {np.percentile(times, 99):.2f} ms at the 99th percentile;"
            f" the first after a mention is edited, {first:.0f} ms"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        novel = whole_process(Path(folder))
    keys(novel)
    stock_pytorch(novel)
