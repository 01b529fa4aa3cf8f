"""`corefmap train`: one subcommand for each module in `corefmap.tui.cli.train`."""

import pkgutil
from importlib import import_module

import typer

from corefmap.tui.cli import train

command = typer.Typer(
    help="Train any bundled model on your own data.\n\n"
    "Example: corefmap train resolver finished/ team.model",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for _module in pkgutil.iter_modules(train.__path__):
    command.command(_module.name)(import_module(f"{train.__name__}.{_module.name}").command)
