"""Prints docs/reference/keys.md from the command table."""

from corefmap.tui.actions.table import load_keymap

_INTRODUCTION = """\
# Keys

In the app, `?` lists the keys that work where you are, and `:` finds a command by its words. The
last column names each command in the [configuration file](configuration.md).
This page is printed by `python -m corefmap.tui.reference`.
"""


def key_reference() -> str:
    keymap, lines = load_keymap(), [_INTRODUCTION]
    for place in keymap.contexts.values():
        lines += [f"## {place.title}", "", "| Keys | Action | Command |", "|---|---|---|"]
        for each in keymap.offered([place.name]):
            names = keymap.label(each.id, every=True).replace("|", "\\|").split()
            lines.append(
                f"| {' '.join(f'`{name}`' for name in names)} | {each.help} | `{each.id}` |"
            )
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    print(key_reference(), end="")
