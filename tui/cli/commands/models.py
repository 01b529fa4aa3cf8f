"""`corefmap models`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.inputs import Json
from corefmap.tui.cli.language_options import Lang
from corefmap.tui.cli.report import print_json, warn

command = typer.Typer(rich_markup_mode=None)


@command.callback(invoke_without_command=True)
def show(context: typer.Context, as_json: Json = False) -> None:
    """List the models, and say which is in use.

    Example: corefmap models get large
    """
    if context.invoked_subcommand:
        return
    from corefmap.core.model import catalogue
    from corefmap.core.model.folder import INFO_FILE, read_info
    from corefmap.tui.cli.tables import print_table

    small = read_info(catalogue.SMALL_FOLDER)
    folders = {catalogue.SMALL_FOLDER: small}
    folders |= {each.folder: read_info(each.adapters) for each in catalogue.ENCODERS}
    used = {lang: catalogue.model_folder(None, lang) for lang in (*small.languages, "others")}
    rows: list[dict[str, Any]] = [
        {
            "name": info.name,
            "version": info.version,
            "languages": info.languages,
            "installed": (folder / INFO_FILE).exists(),
            "in_use_for": [lang for lang, chosen in used.items() if chosen == folder],
        }
        for folder, info in folders.items()
    ]
    if as_json:
        default = catalogue.SMALL if used["en"] == catalogue.SMALL_FOLDER else catalogue.LARGE
        print_json({"default": default, "models": rows})
        return
    cells = [
        [
            name,
            version,
            ", ".join(languages) or "about 100",
            "yes" if there else "no",
            ", ".join(uses),
        ]
        for name, version, languages, there, uses in map(dict.values, rows)
    ]
    print_table(["model", "version", "languages", "installed", "in use for"], cells, words=5)
    if missing := [each.size for each in catalogue.ENCODERS if not each.installed]:
        print(
            f"\nFor better suggestions, run: {catalogue.GET_LARGE}  ({sum(missing) / 1e9:.1f} GB)"
        )


@command.command()
def get(
    name: Annotated[str, typer.Argument(metavar="large", help="The model to install.")],
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="DIR",
            exists=True,
            file_okay=False,
            help="Take the encoders from this folder or those below it, and download nothing.",
        ),
    ] = None,
    lang: Lang = None,
    force: Annotated[bool, typer.Option("--force", help="Fetch and install it again.")] = False,
) -> None:
    """Install the large model, which is the default from then on.

    It has one encoder for English and one for all other languages. With --lang, only the one for
    that language is fetched.

    Example: corefmap models get large --from encoders/
    """
    from corefmap.core.model import catalogue, installation

    if name == catalogue.SMALL:
        print("The small model comes with corefmap.")
        return
    if name != catalogue.LARGE:
        raise CorefmapError(f"there is no model {name!r}", f"run {catalogue.GET_LARGE}")
    wanted = (catalogue.encoder_for(lang),) if lang else catalogue.ENCODERS
    given = installation.encoders_in(source) if source else {}
    for encoder in wanted:
        if encoder.installed and not force:
            print(f"The {encoder.name} part is already installed.")
        elif source and encoder not in given:
            cause = f"{encoder.repository}, for the {encoder.name} part, is not here"
            if lang:
                raise CorefmapError(cause, "copy it there from huggingface.co", source)
            warn(f"{source}: {cause}; it is left out")
        else:
            pretrained = given.get(encoder) or installation.downloaded(encoder, force)
            installation.install(encoder, pretrained)
            print(f"Installed the {encoder.name} part in {encoder.folder}")
