"""The commands, a module for each place or task. This one names the places that many share."""

from corefmap.tui.commands import context

FIRST = ("reading", "mentions", "matrix", "document")  # modules whose commands lead the help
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
