"""The one command table: keys, palette, footer, help and the key reference come from it."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

Run = TypeVar("Run", bound=Callable[..., None])

_KEY_NAMES = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc"}
_KEY_NAMES |= {"pageup": "PgUp", "pagedown": "PgDn", "delete": "Del"}


class NotReady(Exception):
    """The command needs background work that is under way. Its key, and those after it, wait."""


@dataclass(frozen=True)
class KeyContext:
    """A place where some commands hold. It shares no key with the contexts that it is `within`."""

    name: str
    title: str
    within: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()  # ids of their commands whose keys it takes over


@dataclass(frozen=True)
class Command:
    """Something that a key does."""

    id: str  # "context.name": stable, since configuration files use it
    keys: tuple[str, ...]
    help: str
    run: Callable[..., None]
    hint: str = ""  # puts it in the footer
    series: bool = False  # its keys are not alternatives, but count from the first
    vim_names: tuple[str, ...] = ()  # that find it in the palette, as in ":w"

    @property
    def context(self) -> str:
        return self.id.partition(".")[0]

    @cached_property
    def needs(self) -> tuple[str, ...]:
        """The parameters of `run`: attributes of the screen, and for a series the key's `place`."""
        return tuple(inspect.signature(self.run).parameters)


CONTEXTS: dict[str, KeyContext] = {}
COMMANDS: dict[str, Command] = {}


def context(
    name: str, title: str, within: Sequence[str] = (), replaces: Sequence[str] = ()
) -> None:
    CONTEXTS[name] = KeyContext(name, title, tuple(within), tuple(replaces))


def command(
    id: str, keys: str, help: str, hint: str = "", series: bool = False, vim: str = ""
) -> Callable[[Run], Run]:
    """Enter a function in the table. `keys` and `vim` are separated by spaces: "j down"."""

    def enter(run: Run) -> Run:
        assert id not in COMMANDS, id
        COMMANDS[id] = Command(id, tuple(keys.split()), help, run, hint, series, tuple(vim.split()))
        return run

    return enter


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key) or (key if len(key) == 1 or "+" in key else key.capitalize())


class Keymap:
    """Which keys run which command, with the person's own keys in place of the usual ones."""

    def __init__(
        self,
        contexts: Mapping[str, KeyContext],
        commands: Mapping[str, Command],
        own_keys: Mapping[str, Sequence[str]],
    ) -> None:
        self.contexts, self.commands = contexts, commands
        self._keys = {id: each.keys for id, each in self.commands.items()}
        self._keys |= {id: tuple(keys) for id, keys in own_keys.items()}
        self._by_context: dict[str, list[Command]] = {}
        for each in self.commands.values():
            self._by_context.setdefault(each.context, []).append(each)
        self._by_key = {
            (each.context, key): each for each in self.commands.values() for key in self.keys(each)
        }

    def keys(self, command: Command) -> tuple[str, ...]:
        return self._keys[command.id]

    def label(self, id: str, every: bool = False) -> str:
        """How a command's first key, or every key, is written."""
        names = [key_name(key) for key in self._keys[id]]
        if self.commands[id].series and len(names) > 1:
            return f"{names[0]}-{names[-1]}"
        names += [f":{name}" for name in self.commands[id].vim_names[:1]]
        return " ".join(names if every else names[:1])

    def with_keys(self, text: str) -> str:
        """With a command's key wherever its id stands in braces."""
        return re.sub(
            r"\{([\w.]+)\}", lambda m: self.label(m[1]) if m[1] in self.commands else m[0], text
        )

    def label_in_series(self, id: str, place: int) -> str:
        """Empty where the series has fewer keys."""
        keys = self._keys[id]
        return key_name(keys[place]) if place < len(keys) else ""

    def find(self, contexts: Sequence[str], key: str) -> Command | None:
        replaced = self._replaced(contexts)
        found = (self._by_key.get((name, key)) for name in contexts)
        return next((each for each in found if each and each.id not in replaced), None)

    def offered(self, contexts: Sequence[str]) -> list[Command]:
        replaced = self._replaced(contexts)
        held = (each for name in contexts for each in self._by_context.get(name, ()))
        return [each for each in held if each.id not in replaced]

    def clashes(self) -> list[tuple[str, Command, Command]]:
        """Keys that would mean two things in one place."""
        found: dict[Any, tuple[str, Command, Command]] = {}
        for place in self.contexts.values():
            seen: dict[str, Command] = {}
            for each in self.offered([place.name, *place.within]):
                for key in self.keys(each):
                    if (other := seen.setdefault(key, each)) is not each:
                        found[key, each.id, other.id] = key, other, each
        return list(found.values())

    def _replaced(self, contexts: Sequence[str]) -> set[str]:
        return {id for name in contexts for id in self.contexts[name].replaces}
