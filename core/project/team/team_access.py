"""Files that a whole team works on, under several Unix accounts. The team is a folder's group."""

import os
import stat
from contextlib import suppress
from pathlib import Path


def team_may_replace(file: Path) -> bool:
    """Whether the group of its folder may put another file in its place."""
    return file.parent.stat().st_mode & (stat.S_IWGRP | stat.S_ISVTX) == stat.S_IWGRP


def let_team_write(file: Path) -> None:
    """Only if the team may read it and replace it anyway."""
    with suppress(OSError):  # some file systems have no owners or modes
        if team_may_replace(file):
            team, mode = file.parent.stat().st_gid, stat.S_IMODE(file.stat().st_mode)
            if mode & stat.S_IROTH:
                os.chown(file, -1, team)
            if mode & stat.S_IRGRP and file.stat().st_gid == team:
                file.chmod(mode | stat.S_IWGRP)


def make_team_folder(folder: Path) -> None:
    """If it is new, those may write in it who may replace it."""
    with suppress(OSError):  # writing the first file reports that
        folder.mkdir(parents=True)
        let_team_write(folder)
