"""The examples of the guide give what it says."""

import doctest
import logging
import re
from pathlib import Path

import corefmap
import corefmap.api.component  # what the entry point does, where corefmap is installed

GUIDE = (Path(__file__).parents[2] / "docs/guide/python.md").read_text("utf-8")


def test_the_examples_run_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(re.findall(r"(?ms)^```pycon\n(.*?)^```", GUIDE))
    examples = doctest.DocTestParser().get_doctest(code, {}, "python.md", None, 0)
    try:
        result = doctest.DocTestRunner().run(examples)
    finally:
        logging.getLogger("corefmap").setLevel(logging.NOTSET)
    assert (result.failed, result.attempted) == (0, GUIDE.count("\n>>> "))


def test_every_public_name_and_property_is_described():
    classes = corefmap.Document, corefmap.Entity, corefmap.Mention
    names = [*corefmap.__all__, *(n for each in classes for n in dir(each) if n[0] != "_")]
    assert [name for name in names if not re.search(rf"`(corefmap\.)?{name}[`(]", GUIDE)] == []
