"""`corefmap train large`"""

from pathlib import Path
from typing import Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.inputs import Force
from corefmap.tui.cli.training import Data, Encoders, Jobs, Length, Work, pretrained, training_run


def command(
    data: Data,
    out: Annotated[
        Path, typer.Argument(metavar="OUT", help="A folder for the adapters and heads.")
    ],
    work: Work,
    part: Annotated[str, typer.Option(metavar="english|multilingual", help="Which encoder.")],
    encoders: Encoders = None,
    jobs: Jobs = None,
    length: Length = 1,
    force: Force = False,
) -> None:
    """Train one part of the large model: adapters and heads on a frozen encoder.

    Needs the extra `train`. After an interruption, the same command goes on where it stopped.

    Example: corefmap train large corpora/ english/ --part english --work checkpoints/
    """
    from corefmap.core.formats.output_files import atomic
    from corefmap.core.model.catalogue import ENCODERS

    encoder = next((each for each in ENCODERS if each.name == part), None)
    if encoder is None:
        raise CorefmapError(f"there is no part {part!r}", "choose english or multilingual")
    run = training_run(data, work, jobs, length)
    with atomic(out, force) as draft:
        draft.mkdir()
        run.large(encoder, pretrained(encoder, encoders), draft)
