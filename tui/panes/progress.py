"""How far the work on a document is, in words."""

from corefmap.core.project.folder.folder import FileStatus, FolderEntry
from corefmap.core.project.index.progress import Progress


def duration(seconds: int) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return f"{hours}h {minutes:02}m"
    return f"{minutes}m" if seconds >= 60 else f"{seconds}s" * bool(seconds)


def percent(progress: Progress) -> str:
    """100% only once nothing is left."""
    return f"{int(progress.share * 100)}%"


def annotators_of(entry: FolderEntry) -> dict[str, FileStatus]:
    """Those who have edited a document, by the name they gave or else by their accounts."""
    named = ((name or "+".join(work.progress.by), work) for name, work in entry.journals.items())
    return {name: work for name, work in named if name and (work.progress.edited or work.error)}
