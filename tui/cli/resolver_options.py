"""The options that say where suggestions come from, declared once for the app and the commands."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefmap.core.errors import CorefmapError
from corefmap.core.language.mentions.detectors import DETECTORS, MODEL
from corefmap.core.language.schemes import DEFAULT_SCHEME, SCHEMES, scheme_named
from corefmap.core.model.catalogue import GET_LARGE, LARGE, SMALL, model_folder, require_installed
from corefmap.core.resolvers.interface import DEFAULT_RESOLVER, ResolverSettings
from corefmap.core.resolvers.registry import NAMES, check
from corefmap.tui.cli.language_options import Lang, Pipeline
from corefmap.tui.cli.report import warn

if TYPE_CHECKING:
    from corefmap.core.document import Document


def _file(name: str, help: str) -> Any:
    return typer.Option(name, metavar="FILE", exists=True, dir_okay=False, help=help)


Knowledge = Annotated[
    Path | None, _file("--knowledge", "What `corefmap train knowledge` harvested, for the ranker.")
]
ModelName = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="small|large|FILE",
        help="A model, or a file from `corefmap train resolver`. Default: large if it is "
        "installed, or else small.",
    ),
]


@dataclass(frozen=True)
class SuggestionOptions:
    """As they were typed. None leaves an option to its default."""

    resolver: Annotated[
        str | None, typer.Option("--resolver", metavar="NAME", help=f"One of {', '.join(NAMES)}.")
    ] = None
    model: ModelName = None
    detector: Annotated[
        str | None,
        typer.Option("--detector", metavar="|".join(DETECTORS), help="What proposes mentions."),
    ] = None
    suggest_from: Annotated[
        Path | None,
        typer.Option(
            "--suggest-from",
            metavar="PATH",
            exists=True,
            help="Take suggestions from another system's output, in any format.",
        ),
    ] = None
    passes_off: Annotated[
        list[str] | None,
        typer.Option("--skip-pass", metavar="PASS", help="Switch a sieve pass off; repeatable."),
    ] = None
    name_lists: Annotated[
        Path | None,
        _file("--name-lists", "More synonyms and spurious pairs, in TOML, for names and sieve."),
    ] = None
    knowledge: Knowledge = None
    lang: Lang = None
    pipeline: Pipeline = None
    scheme: Annotated[
        str | None,
        typer.Option(
            "--scheme",
            metavar="|".join(SCHEMES),
            help=f"What counts as a mention and as a link. Default: {DEFAULT_SCHEME}.",
        ),
    ] = None

    def settings(self) -> ResolverSettings:
        """Checked, so that a mistake is refused before any long work."""
        model, weights = self.model, None
        if model and model not in (SMALL, LARGE):
            if not Path(model).exists():
                remedy = "name small, large or a file from `corefmap train resolver`"
                raise CorefmapError(f"there is no model {model!r}", remedy)
            model, weights = (model, None) if Path(model).is_dir() else (None, Path(model))
        settings = ResolverSettings(
            name=self.resolver or DEFAULT_RESOLVER,
            lang=self.lang,
            scheme=scheme_named(self.scheme or DEFAULT_SCHEME).name,
            model=model,
            weights=weights,
            detector=self.detector or MODEL,
            suggest_from=self.suggest_from,
            passes_off=tuple(self.passes_off or ()),
            name_lists=self.name_lists,
            knowledge=self.knowledge,
        )
        check(settings)
        if weights:
            from corefmap.core.resolvers.weights import chosen

            chosen(settings)
        elif model:
            require_installed(model)
        return settings


def warn_of_unknown_languages(settings: ResolverSettings, documents: Iterable["Document"]) -> None:
    """Names the download that would serve them better."""
    parsed = {each.lang: bool(each.trees) for each in documents if each.tokens}
    for lang, trees in parsed.items():
        if model_folder(settings.model, lang) is None:
            effect = "works from the trees alone" if trees else "finds no mentions"
            remedy = "leave out --model" if model_folder(None, lang) else f"run {GET_LARGE}"
            warn(f"the small model does not know the language {lang}, and {effect}; {remedy}")


_Callback = Callable[..., None]


def with_suggestion_options(*left_out: str) -> Callable[[_Callback], _Callback]:
    """Gives a command these options, but for some, in place of its parameter `suggestions`.

    Typer has no groups of options: it reads a function's signature.
    """
    fields = inspect.signature(SuggestionOptions).parameters
    shared = [each for name, each in fields.items() if name not in left_out]

    def decorated(command: _Callback) -> _Callback:
        @wraps(command)
        def run(**arguments: Any) -> None:
            own = {each.name: arguments.pop(each.name) for each in shared}
            command(suggestions=SuggestionOptions(**own), **arguments)

        parameters = [
            each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name, parameter in inspect.signature(command).parameters.items()
            for each in (shared if name == "suggestions" else [parameter])
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorated
