"""`corefmap train small`"""

from pathlib import Path
from typing import Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.inputs import Force
from corefmap.tui.cli.training import Data, Encoders, Jobs, Length, Work, pretrained, training_run


def command(
    data: Data,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A folder, for --model.")],
    work: Work,
    encoders: Encoders = None,
    jobs: Jobs = None,
    length: Length = 1,
    force: Force = False,
) -> None:
    """Train the small model, on the corpora and on raw text that the large model labels.

    Needs the extra `train`. After an interruption, the same command goes on where it stopped.

    Example: corefmap train small corpora/ small/ --work checkpoints/
    """
    from corefmap.core.formats.output_files import atomic
    from corefmap.core.model.catalogue import ENCODERS, GET_LARGE, MULTILINGUAL

    if not all(each.installed for each in ENCODERS):
        raise CorefmapError("the teacher, the large model, is not installed", f"run {GET_LARGE}")
    run = training_run(data, work, jobs, length)
    with atomic(out, force) as draft:
        draft.mkdir()
        run.small(pretrained(MULTILINGUAL, encoders), draft)
