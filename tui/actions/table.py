"""The command table, gathered from all modules of this package."""

import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module

from corefmap.tui import actions
from corefmap.tui.commands import COMMANDS, CONTEXTS, Command, Keymap

_FIRST = ("reading", "mentions", "matrix", "document")  # modules whose commands lead the help


@cache
def all_commands() -> dict[str, Command]:
    """By id. Each module enters its own commands, in the order of its source."""
    found = [module.name for module in pkgutil.iter_modules(actions.__path__)]
    modules = [f"{actions.__name__}.{name}" for name in dict.fromkeys([*_FIRST, *found])]
    for module in modules:
        import_module(module)
    commands = sorted(COMMANDS.values(), key=lambda each: modules.index(each.run.__module__))
    return {each.id: each for each in commands}


def load_keymap(own_keys: Mapping[str, Sequence[str]] | None = None) -> Keymap:
    return Keymap(CONTEXTS, all_commands(), own_keys or {})
