"""The commands, a module for each place or task. This module names the contexts that many share.

A command is a function. Its parameters name the attributes of the screen that it needs, such as
`state`, `ui`, `dialog`, `text`, `matrix` or `map`.
"""

from corefmap.tui.commands import context

PANE = ("entity", "document", "everywhere")
LIST = ("list", "everywhere")

context("everywhere", "Everywhere")
context("document", "Any pane", ["everywhere"])
context("entity", "Entities", PANE[1:])
context("text", "Text", PANE)
context("selection", "Selecting words", ["everywhere"])
context("matrix", "Matrix", PANE)
context("map", "Map", PANE)
context("list", "Lists", ["everywhere"])
context("typing", "Typing")
