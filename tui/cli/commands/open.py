"""`corefmap PATH`: the app."""

import gc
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
    from corefmap.tui.state.ui import UiState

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

    def folder_view(folder: Folder, ui: "UiState | None" = None) -> "FolderScreen":
        from corefmap.tui.screens.folder import FolderScreen

        return FolderScreen(folder, ui)

    if path is None:
        from corefmap.tui.screens.tutorial import TutorialScreen

        return TutorialScreen()
    folder = Folder(path, options)
    if path.is_dir() or (path.is_file() and len(folder.remembered()) > 1):
        return folder_view(folder)
    try:
        screen = DocumentScreen.of(open_session(path, options, folder.sources))
    except ManyDocuments:
        return folder_view(folder)
    screen.folder_map = cache(lambda: folder_view(Folder(path.parent, options), screen.ui).map)
    return screen


def run(view: "BaseScreen", config: "Config") -> None:
    """Show a view until the person leaves."""
    from corefmap.tui.app import run_app

    run_app(view, config, warn)
