"""Options as a project has them: a flag goes before the project, and that before other defaults."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal import naming
from corefmap.core.formats.toml_file import TomlFile
from corefmap.core.language.project_settings import NO_PROJECT, PROJECT_FILE, ProjectSettings
from corefmap.core.language.schemes import DEFAULT_SCHEME, scheme_named
from corefmap.core.model.catalogue import GET_LARGE, LARGE, SMALL, model_folder, require_installed
from corefmap.core.project.settings.project_file import project_of
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.registry import check
from corefmap.core.session import SessionOptions


def with_model(settings: ResolverSettings, name: str) -> ResolverSettings:
    """Checked, so that a mistake is refused before any long work."""
    named = name in (SMALL, LARGE)
    if not named and not Path(name).exists():
        remedy = "name small, large or a file from `corefmap train resolver`"
        raise CorefmapError(f"there is no model {name!r}", remedy)
    if named or Path(name).is_dir():
        require_installed(name)
        return replace(settings, model=name, weights=None)
    from corefmap.core.resolvers.weights import chosen

    check(settings := replace(settings, model=None, weights=Path(name)))
    chosen(settings)
    return settings


def asked_settings(project: ProjectSettings = NO_PROJECT, **asked: Any) -> ResolverSettings:
    """Checked, from fields of the settings. An empty one is left to the project or its default."""
    given = {name: value for name, value in asked.items() if value}
    settings = ResolverSettings(**given)
    settings = replace(settings, scheme=scheme_named(settings.scheme).name)
    check(settings)
    if settings.model:
        settings = with_model(settings, settings.model)
    return settings_in(project, settings, given)


def settings_in(
    project: ProjectSettings, settings: ResolverSettings, flags: Collection[str]
) -> ResolverSettings:
    """`flags` names the options that were typed, such as "lang"."""
    settings = replace(
        settings,
        lang=settings.lang if "lang" in flags else project.lang or settings.lang,
        scheme=settings.scheme if "scheme" in flags else project.scheme or settings.scheme,
        types=project.types,
        mention_types=project.mention_types,
        singletons=project.singletons,
    )
    if not (project.file and project.model and settings.neural) or "model" in flags:
        return settings
    try:
        return with_model(settings, project.model)
    except CorefmapError as error:
        raise TomlFile(project.file).error(error.cause, error.remedy, "model") from None


def unknown_languages(settings: ResolverSettings, resolved: Iterable[Snapshot]) -> Iterator[str]:
    """A notice for each language that the model does not know, with the download that does."""
    documents = (each.document for each in resolved)
    parsed = {each.lang: bool(each.trees) for each in documents if each.tokens}
    for lang, trees in parsed.items():
        if model_folder(settings.model, lang) is None:
            effect = "works from the trees alone" if trees else "finds no mentions"
            remedy = "leave out --model" if model_folder(None, lang) else f"run {GET_LARGE}"
            yield f"the small model does not know the language {lang}, and {effect}; {remedy}"


def options_at(path: Path, options: SessionOptions) -> SessionOptions:
    """For work on a file or a folder, in whichever project that lies."""
    project, flags = project_of(path), options.flags
    if naming.own_name(options.annotator) in project.team.blind:
        options = replace(options, blind=True)
    if flags is None or project == options.project:
        return replace(options, project=project)
    if options.project.root not in (None, project.root):
        options = _without_project(options, flags)
    pipeline = None if "pipeline" in flags else project.pipeline
    proposals = None if "proposals" in flags else project.proposals
    return replace(
        options,
        project=project,
        resolver=settings_in(project, options.resolver, flags),
        scheme_asked="scheme" in flags or project.scheme is not None,
        pipeline=pipeline or options.pipeline,
        proposals=options.proposals if proposals is None else proposals,
    )


def _without_project(options: SessionOptions, flags: Collection[str]) -> SessionOptions:
    """A project inside another takes nothing from it."""
    settings, outer = options.resolver, options.project
    given = {name for name, value in vars(outer).items() if value is not None} - set(flags)
    if "model" in given:
        settings = replace(settings, model=None, weights=None)
    settings = replace(
        settings,
        lang=None if "lang" in given else settings.lang,
        scheme=DEFAULT_SCHEME if "scheme" in given else settings.scheme,
    )
    return replace(
        options,
        resolver=settings,
        pipeline=None if "pipeline" in given else options.pipeline,
        proposals=None if "proposals" in given else options.proposals,
    )


def one_project(paths: Collection[Path]) -> ProjectSettings:
    """For a command that treats all its documents alike.

    Of several paths, those outside any project are treated like the others.
    """
    below = (
        file
        for path in paths
        if path.is_dir()
        for file in sorted(path.rglob(PROJECT_FILE))
        if not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    named = [project for project in map(project_of, paths) if project.root] or [NO_PROJECT]
    first, *others = *named, *map(project_of, below)
    for other in others:
        if _suggesting(other) != _suggesting(first):
            cause = "these settings hold for only some of the documents"
            remedy = "run the command on this project's folder by itself"
            raise CorefmapError(cause, remedy, other.file)
    return first


def _suggesting(project: ProjectSettings) -> tuple[object, ...]:
    """All that bears on suggestions."""
    mentions = project.types, project.mention_types, project.singletons
    return project.lang, project.scheme, project.model, project.pipeline, *mentions
