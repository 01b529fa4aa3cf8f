"""The `corefmap` command. Only the subcommand that is asked for gets imported."""

import io
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli import commands
from corefmap.tui.cli.report import warn

_DEFAULT = "open"
_OWN_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"corefmap {version('corefmap')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Annotate and review coreference in the terminal.

    `corefmap story.txt` opens a file or a folder, and `corefmap` alone the tutorial.
    """


class _Commands(TyperGroup):
    """The subcommands, among which `open` need not be named."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """The shell completes the app's options after a path, too."""
        return super().resolve_command(ctx, args if args[0] in self.commands else [_DEFAULT, *args])


def _application(names: Sequence[str]) -> typer.Typer:
    application = typer.Typer(
        callback=_root,
        cls=_Commands,
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in names:
        command = import_module(f"{commands.__name__}.{name}").command
        if isinstance(command, typer.Typer):
            application.add_typer(command, name=name)
        else:
            application.command(name)(command)
    return application


def _set_up_process() -> None:
    # Our matrices are small: a pool of BLAS threads only takes time to start, and then spins.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # An ASCII locale says what a terminal can show. A file or a pipe must lose nothing.
            lossy = stream.encoding == "ascii" and not stream.isatty()
            stream.reconfigure(encoding="utf-8" if lossy else None, errors="replace")
    # Unwinding removes whatever file was half written. An ignored signal (nohup) stays ignored.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def _refuse_mistyped(word: str, names: Sequence[str]) -> None:
    """A word that names no file, and nearly names a command, was not meant to be opened."""
    if word.isalpha() and not os.path.lexists(word):
        from difflib import get_close_matches

        for name in get_close_matches(word.lower(), names, 1, 0.7):
            raise CorefmapError(f"there is no command or file {word!r}", f"try corefmap {name}")


def main(arguments: Sequence[str] | None = None) -> None:
    """Always ends in `SystemExit`."""
    if arguments is None:
        _set_up_process()
    words = list(sys.argv[1:] if arguments is None else arguments)
    names = known = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    first = words[0] if words else ""
    if first in names:
        names = [first]
    elif first not in _OWN_OPTIONS and "_COREFMAP_COMPLETE" not in os.environ:
        words, names = [_DEFAULT, *words], [_DEFAULT]
    try:
        if names == [_DEFAULT] and first != _DEFAULT:
            _refuse_mistyped(first, known)
        _application(names)(words, prog_name="corefmap")
    except SystemExit as stop:
        if not isinstance(stop.__context__, BrokenPipeError):  # as with `| head`, which is no fault
            raise
        sys.exit(0)
    except CorefmapError as error:
        warn(error)
        sys.exit(2)
    except OSError as error:
        path = f"{error.filename}: " if error.filename else ""
        warn(f"{path}{error.strerror or error}; check the path, its permissions and the free space")
        sys.exit(2)
