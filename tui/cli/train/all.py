"""`corefmap train all`"""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.report import warn
from corefmap.tui.cli.training import Data, Encoders, Work, require_training_extra


def command(
    data: Data,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A folder like core/bundled.")],
    work: Work,
    wordnet: Annotated[
        Path, typer.Option(metavar="DIR", help="The database files of WordNet 3.0.")
    ] = Path("/usr/share/wordnet"),
    encoders: Encoders = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the commands.")] = False,
) -> None:
    """Rebuild every bundled weight from the public corpora.

    Each step is a command of its own, which uses what the steps before it wrote to OUT. What is
    there already is kept, so the same command goes on after an interruption. To use the result,
    name OUT in COREFMAP_BUNDLED, or move it to core/bundled. Needs the extra `train`.

    Example: corefmap train all corpora/ bundled/ --work checkpoints/
    """
    import shlex

    from corefmap.core.language.languages import BUNDLED_VARIABLE, MODELS
    from corefmap.core.parallel import COMMAND
    from corefmap.core.training.plan import NOTICES, steps

    plan = [step for step in steps(data, out, work, wordnet, encoders) if not step.done]
    if dry_run:
        print(*(shlex.join(["corefmap", *step.arguments]) for step in plan), sep="\n")
        return
    require_training_extra()
    from huggingface_hub.constants import HF_HOME

    # The new large model is installed in the work folder; the hub's downloads stay where they are.
    places = {
        "HF_HOME": HF_HOME,
        BUNDLED_VARIABLE: str(out.resolve()),
        "XDG_CACHE_HOME": str(work.resolve() / "cache"),
    }
    for step in plan:
        warn(shlex.join(["corefmap", *step.arguments]))
        if step.output:
            step.output.parent.mkdir(parents=True, exist_ok=True)
        if subprocess.run([*COMMAND, *step.arguments], env=os.environ | places).returncode:
            raise CorefmapError("that step failed", "remove the cause, and run the same command")
    for name in NOTICES:
        if not (out / name).exists():
            shutil.copyfile(MODELS / name, out / name)
