"""`corefmap PATH`: the app."""

import gc
import os
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.language_options import Lang, Pipeline
from corefmap.tui.cli.report import warn
from corefmap.tui.cli.resolver_options import Knowledge, Model, NameLists, PassesOff, SuggestFrom

if TYPE_CHECKING:
    from corefmap.core.session import SessionOptions
    from corefmap.tui.config import Config
    from corefmap.tui.screens.base import BaseScreen
    from corefmap.tui.screens.folder import FolderScreen

Theme = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="dark, light, colour-blind, 16-colour or mono."),
]
ConfigFile = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", envvar="COREFMAP_CONFIG", help="Keys, theme and defaults."
    ),
]


def command(
    path: Annotated[
        Path | None, typer.Argument(help="A file or a folder.", show_default=False)
    ] = None,
    annotator: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Work in a journal of your own.")
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Look, and write nothing.")
    ] = False,
    blind: Annotated[
        bool | None,
        typer.Option(help="No suggestions: entities are listed by recency.", show_default=False),
    ] = None,
    lang: Lang = None,
    pipeline: Pipeline = None,
    scheme: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="What counts as a mention: gum, litbank or ontonotes."),
    ] = None,
    resolver: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where suggestions come from.")
    ] = None,
    model: Model = None,
    suggest_from: SuggestFrom = None,
    passes_off: PassesOff = None,
    name_lists: NameLists = None,
    knowledge: Knowledge = None,
    theme: Theme = None,
    config_file: ConfigFile = None,
) -> None:
    """Annotate or review a file or a folder; with no path, the tutorial.

    The word `open` can be left out.

    Example: corefmap story.txt --as ana
    """
    gc.disable()  # until `run`: nothing that is loaded on the way there is garbage
    from corefmap.core.language.languages import primary_code
    from corefmap.core.language.schemes import scheme_named
    from corefmap.core.resolvers.interface import ResolverSettings
    from corefmap.core.resolvers.registry import check
    from corefmap.core.session import SessionOptions

    config = configuration(config_file, theme)
    defaults, lang = config.defaults, lang or config.defaults.lang
    settings = ResolverSettings(
        resolver or ("default" if suggest_from else defaults.resolver),
        lang and primary_code(lang),
        scheme_named(scheme or defaults.scheme).name,
        model,
        suggest_from,
        tuple(passes_off or ()),
        name_lists,
        knowledge,
    )
    check(settings)
    if model:
        from corefmap.core.resolvers.weights import chosen

        chosen(settings)  # a wrong file is refused now, and not behind the first screen
    blind = defaults.blind if blind is None else blind
    options = SessionOptions(
        annotator or defaults.annotator,
        read_only,
        blind,
        pipeline or defaults.pipeline,
        settings,
        scheme_asked=scheme is not None,
    )
    run(view_of(path, options), config)


def configuration(path: Path | None, theme: str | None) -> "Config":
    from msgspec.structs import replace

    from corefmap.tui import config
    from corefmap.tui.render.theme import theme_names

    if theme and theme not in theme_names():
        raise CorefmapError(
            f"there is no theme {theme!r}", f"choose from {', '.join(theme_names())}"
        )
    loaded = config.load(path)
    return replace(loaded, theme=theme or loaded.theme)


def view_of(path: Path | None, options: "SessionOptions") -> "BaseScreen":
    from corefmap.core.project.folder import Folder
    from corefmap.core.project.opening import ManyDocuments, open_session
    from corefmap.tui.screens.document import DocumentScreen

    def folder_view(folder: Folder) -> "FolderScreen":
        from corefmap.tui.screens.folder import FolderScreen

        return FolderScreen(folder)

    if path is None:
        from corefmap.tui.screens.tutorial import TutorialScreen

        return TutorialScreen()
    folder = Folder(path, options)
    if path.is_dir() or (path.is_file() and len(folder.remembered()) > 1):
        return folder_view(folder)
    try:
        screen = DocumentScreen(open_session(path, options))
    except ManyDocuments as many:
        folder.parts.of(path, many.snapshots)
        return folder_view(folder)
    screen.map.folder = cache(lambda: folder_view(Folder(path.parent, options)).map)
    return screen


def run(view: "BaseScreen", config: "Config") -> None:
    """Show a view until the person leaves."""
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        view.close()
        raise CorefmapError("the app needs a terminal", "use ssh -t, or corefmap show for a pipe")
    # With the kitty protocol, a bare Shift would count as a key.
    os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
    for name in ("COLUMNS", "LINES"):  # where exported, they would outweigh every resize
        os.environ.pop(name, None)
    from corefmap.tui.app import CorefmapApp

    app = CorefmapApp(view, config)
    gc.freeze()  # a long document's objects would make each collection a pause that one can feel
    gc.enable()
    sys.setswitchinterval(0.0001)  # background threads hand over to a key at once
    app.run(mouse=config.mouse)
    for words in app.exit_messages:
        warn(words)
    raise typer.Exit(app.return_code or 0)
