"""Imports flow one way, and nothing heavy loads before the first screen."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = """
    errors cache parallel document annotation formats language model resolvers projection som
    session evaluation adjudication simulation project training
"""


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_core_knows_no_interface_and_each_folder_only_those_above_it():
    layers, wrong = LAYERS.split(), []
    for path in (ROOT / "core").glob("*/**/*.py"):
        above = layers[: layers.index(path.relative_to(ROOT).parts[1]) + 1]
        for name in imported_by(path):
            package, _, rest = name.removeprefix("corefmap.").partition(".")
            upwards = package == "core" and rest.partition(".")[0] not in above
            if upwards or package in ("tui", "textual", "typer"):
                wrong.append(f"{path.relative_to(ROOT)} imports {name}")
    assert wrong == []


def test_the_first_screen_needs_no_heavy_library():
    program = """
import sys, corefmap.tui.app, corefmap.tui.cli.commands.open, corefmap.core.project.opening
from corefmap.tui import commands
commands.table()
print(*sys.modules)
"""
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    heavy = {"spacy", "polars", "scipy", "sklearn", "minisom", "onnxruntime", "tokenizers", "torch"}
    assert not heavy & set(loaded.stdout.split())
