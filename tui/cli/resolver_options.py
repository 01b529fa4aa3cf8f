"""The options that say where suggestions come from, declared once for the app and the commands."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefmap.core.language.mentions.detectors import DETECTORS, MODEL
from corefmap.core.language.project_settings import NO_PROJECT, ProjectSettings
from corefmap.core.language.schemes import DEFAULT_SCHEME, SCHEMES, scheme_named
from corefmap.core.model.catalogue import GET_LARGE, model_folder
from corefmap.core.resolvers.interface import DEFAULT_RESOLVER, ResolverSettings
from corefmap.core.resolvers.registry import NAMES, check
from corefmap.tui.cli.corpora import scheme_and_path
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
    project: ProjectSettings = NO_PROJECT  # of the command's input; no option

    @property
    def flags(self) -> frozenset[str]:
        """The names of the options that were typed."""
        return frozenset(name for name, value in vars(self).items() if value) - {"project"}

    def settings(self) -> ResolverSettings:
        """Checked, so that a mistake is refused before any long work."""
        from corefmap.core.project.project_options import settings_in, with_model

        settings = ResolverSettings(
            name=self.resolver or DEFAULT_RESOLVER,
            lang=self.lang,
            scheme=scheme_named(self.scheme or DEFAULT_SCHEME).name,
            detector=self.detector or MODEL,
            suggest_from=self.suggest_from,
            passes_off=tuple(self.passes_off or ()),
            name_lists=self.name_lists,
            knowledge=self.knowledge,
        )
        check(settings)
        if self.model:
            settings = with_model(settings, self.model)
        return settings_in(self.project, settings, self.flags)

    def within(self, project: ProjectSettings) -> "SuggestionOptions":
        return replace(self, project=project, pipeline=self.pipeline or project.pipeline)


def warn_of_unknown_languages(settings: ResolverSettings, documents: Iterable["Document"]) -> None:
    """Names the download that would serve them better."""
    parsed = {each.lang: bool(each.trees) for each in documents if each.tokens}
    for lang, trees in parsed.items():
        if model_folder(settings.model, lang) is None:
            effect = "works from the trees alone" if trees else "finds no mentions"
            remedy = "leave out --model" if model_folder(None, lang) else f"run {GET_LARGE}"
            warn(f"the small model does not know the language {lang}, and {effect}; {remedy}")


_Callback = Callable[..., None]


def with_suggestion_options(
    *left_out: str, in_project: bool = True
) -> Callable[[_Callback], _Callback]:
    """Gives a command these options, but for some, in place of its parameter `suggestions`.

    Typer has no groups of options: it reads a function's signature. `in_project` adds the
    settings of the project in which the command's first argument lies.
    """
    fields = inspect.signature(SuggestionOptions).parameters
    shared = [each for name, each in fields.items() if name not in (*left_out, "project")]

    def decorated(command: _Callback) -> _Callback:
        @wraps(command)
        def run(**arguments: Any) -> None:
            own = {each.name: arguments.pop(each.name) for each in shared}
            suggestions = SuggestionOptions(**own)
            if in_project:
                from corefmap.core.project.project_options import one_project

                given = arguments[next(iter(inspect.signature(command).parameters))]
                named = given if isinstance(given, list) else [given]
                paths = [scheme_and_path(str(each), "")[1] for each in named]
                suggestions = suggestions.within(one_project(paths))
            command(suggestions=suggestions, **arguments)

        parameters = [
            each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name, parameter in inspect.signature(command).parameters.items()
            for each in (shared if name == "suggestions" else [parameter])
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorated
