"""A program that turns a Parquet table into JSON, with a list of rows on each line.

It runs apart from corefmap because polars may abort its process on a damaged file.
Its arguments are the most rows to give and the most bytes that they may take.
"""

import io
import sys
from collections.abc import Iterator

TOO_LARGE = 3  # an exit status
_BATCH_ROWS = 1_000


def _batches(data: bytes, most_rows: int, most_bytes: int) -> Iterator[bytes]:
    """Pictures and other bytes are left out."""
    import polars as pl

    table = pl.scan_parquet(io.BytesIO(data))
    kept = (name for name, kind in table.collect_schema().items() if "Binary" not in str(kind))
    table = table.select(pl.selectors.by_name(*kept)).head(most_rows)
    # A value that many rows share is stored once, so its size must be counted for each.
    texts = pl.selectors.string(include_categorical=True).cast(pl.String)
    sizes = table.select(texts.str.len_bytes().cast(pl.Int64).sum()).collect(engine="streaming")
    if sizes.width and sum(sizes.row(0)) > most_bytes:
        sys.exit(TOO_LARGE)
    size = 0
    for batch in table.collect_batches(chunk_size=_BATCH_ROWS):
        if (size := size + len(content := batch.write_json())) > most_bytes:
            sys.exit(TOO_LARGE)
        yield f"{content}\n".encode()


if __name__ == "__main__":
    sys.stdout.buffer.writelines(_batches(sys.stdin.buffer.read(), *map(int, sys.argv[1:])))
