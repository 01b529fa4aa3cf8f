"""What goes wrong with users' input, in one line: where, why and what to do."""

from dataclasses import dataclass
from pathlib import Path


def _located(message: str, path: Path | None, line: int | None) -> str:
    if path is None:
        return message if line is None else f"line {line}: {message}"
    return f"{path}: {message}" if line is None else f"{path}:{line}: {message}"


class CorefmapError(Exception):
    """Stops a command with exit status 2, or shows in the app's status line."""

    def __init__(
        self, cause: str, remedy: str, path: Path | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, remedy, path, line)
        self.cause, self.remedy, self.path, self.line = cause, remedy, path, line

    def __str__(self) -> str:
        return _located(f"{self.cause}; {self.remedy}", self.path, self.line)


@dataclass(frozen=True)
class Problem:
    """A repair, an omission or a finding: reported, while the work goes on."""

    message: str
    path: Path | None = None
    line: int | None = None

    def __str__(self) -> str:
        return _located(self.message, self.path, self.line)
