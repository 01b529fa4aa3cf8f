"""Go on in a journal that exists: lock it, repair it, or fall back to reading only."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from corefmap.core.document.messages import counted
from corefmap.core.formats import journal
from corefmap.core.formats.journal import naming, writer
from corefmap.core.formats.journal.lines import Carried
from corefmap.core.formats.journal.replay import LoadedJournal
from corefmap.core.formats.output_files import write_bytes
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.session.session import Session, SessionOptions


class OutdatedAnalysis(Exception):
    """The journal held no work, only an analysis with other options, and has been removed."""


def resume(
    path: Path, options: SessionOptions, spare: bool = False, branch: int | None = None
) -> Session:
    """`spare` says that the journal's text can be had from its source again."""
    with ExitStack() as on_error:
        loaded, file, locked = _load(path, options, branch, on_error)
        if loaded.damage and (file or naming.exists(naming.recovered_path(path))):
            return _recover(loaded, options)
        options = _with_own_settings(options, loaded)
        other = _other_options(options, loaded)
        untouched = file and spare and not loaded.stamps and not loaded.torn
        if untouched and (other or _other_model(options, loaded)):
            path.unlink()
            raise OutdatedAnalysis
        machine_made = loaded.header.machine_made
        session = Session(loaded.document, loaded.annotation, options, None, machine_made)
        session.proposes = loaded.takes_proposals and bool(options.proposals)
        session.notices += map(str, loaded.damage[:1])
        session.notices += _late_options(other, options, path)
        session.carried = loaded.carried
        session.notices += _carry_notices(unreviewed_changes(loaded))
        if locked:
            session.locked = locked
            session.notices.append(f"read-only: {locked}")
        if file:
            if loaded.torn:
                aside = _keep_torn_end(loaded)
                session.notices.append(f"the last line was cut short: set aside in {aside}")
                file.truncate(len(loaded.readable))
            file.write(loaded.readable[path.stat().st_size :])  # a line end, if only that was lost
            session.journal = writer.JournalWriter(
                path, lambda: loaded.readable, path.stat(), file, len(loaded.stamps)
            )
        on_error.pop_all()
    return session


def unreviewed_changes(loaded: LoadedJournal) -> Carried | None:
    """What a change of the text touched, until the first edit after it."""
    return loaded.carried if len(loaded.stamps) < 2 else None


def _carry_notices(carried: Carried | None) -> list[str]:
    touched = len(carried.reworded) + len(carried.lost) + len(carried.added) if carried else 0
    said = f"the text was corrected, which touched {counted(touched, 'mention')}: _ shows the list"
    return [said] * bool(touched)


def _load(
    path: Path, options: SessionOptions, branch: int | None, on_error: ExitStack
) -> tuple[LoadedJournal, BinaryIO | None, str]:
    """With the locked file, or else the reason why there is none."""
    if options.read_only:
        return journal.load(path, branch=branch), None, ""
    try:
        file = on_error.enter_context(writer.lock(path))
    except writer.JournalInUse as in_use:
        try:
            return journal.load(path), None, in_use.cause
        except PermissionError:  # on SMB, a lock keeps readers out too
            raise in_use from None
    except OSError as error:
        reason = f"{path.name} cannot be written: {(error.strerror or '').lower()}"
        return journal.load(path), None, reason
    return journal.load(path, file.read()), file, ""


def _with_own_settings(options: SessionOptions, loaded: LoadedJournal) -> SessionOptions:
    """What nobody asked for stays as the journal has it."""
    if loaded.header.annotator in options.project.team.blind and not options.read_only:
        options = replace(options, blind=True)
    if options.proposals is None:
        options = replace(options, proposals=loaded.analysed_with.get("proposals") != "off")
    if options.scheme_asked or loaded.scheme not in SCHEMES:
        return options
    return replace(options, resolver=replace(options.resolver, scheme=loaded.scheme))


def _other_options(options: SessionOptions, loaded: LoadedJournal) -> dict[str, str]:
    """Those that would have given other proposals than the journal has, each as it is typed."""
    if loaded.imported or not (made := loaded.analysed_with):
        return {}
    asked = {"lang": options.resolver.lang, **options.of_analysis(), "proposals": None}
    other = {
        name: f"--{name} {value}"
        for name, value in asked.items()
        if value and value != made.get(name)
    }
    if options.proposals == (made.get("proposals") == "off"):
        other["proposals"] = "--proposals" if options.proposals else "--no-proposals"
    if options.flags is not None and "types" in made and "types" not in asked:
        other["types"] = ""  # the project no longer narrows them
    return other


def _late_options(other: dict[str, str], options: SessionOptions, path: Path) -> list[str]:
    """What to say of options that a journal with edits can no longer follow."""
    by_project = other.keys() - (options.flags or ()) if options.project.root else {"types"}
    notices = []
    if typed := " ".join(option for name, option in other.items() if name not in by_project):
        notices.append(
            f"{typed} came too late for the mentions, which were found before; "
            f"move {path.name} out of the folder to start afresh"
        )
    if changed := ", ".join(name for name in other if name in by_project):
        notices.append(f"the mentions here were proposed before the project changed its {changed}")
    return notices


def _other_model(options: SessionOptions, loaded: LoadedJournal) -> bool:
    """Whether its proposals are by another model than would make them now."""
    from corefmap.core.resolvers.model_choice import chosen_model

    made = loaded.analysed_with
    if loaded.imported or not made or made.keys() & {"detector", "pipeline", "proposals"}:
        return False
    settings = replace(options.resolver, lang=loaded.document.lang)
    return made.get("model", "") != chosen_model(settings).label


def _keep_torn_end(loaded: LoadedJournal) -> str:
    aside = loaded.path.with_name(f"{loaded.path.name}.torn")
    earlier = aside.read_bytes() if aside.exists() else b""
    write_bytes(aside, earlier + loaded.torn + b"\n", overwrite=True, like=loaded.path)
    return aside.name


def _recover(loaded: LoadedJournal, options: SessionOptions) -> Session:
    """The damaged journal stays as it is, and work goes on in a copy of what could be read."""
    copy = naming.recovered_path(loaded.path)
    if not copy.exists():
        write_bytes(copy, loaded.readable, like=loaded.path)
    session = resume(copy, options)
    first, more = loaded.damage[0], len(loaded.damage) - 1
    others = f" (and {more} that rest on it)" if more else ""
    session.notices.insert(
        0, f"{loaded.path.name}: line {first.line} is damaged{others}; the rest is in {copy.name}"
    )
    return session
