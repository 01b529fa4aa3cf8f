"""The main jobs, with warnings as errors, in the environment of the Python that runs this.

`.ci/smoke` runs it against the installed wheel. It is no part of the pytest suite.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from terminal import COREFMAP, Terminal

SAMPLES = Path(__file__).parents[1] / "sample_docs"
STORY = "Ada Lind bought an old mill. She mended its wheel, and the mill turned again.\n"


def corefmap(*arguments):
    done = subprocess.run([COREFMAP, *arguments], capture_output=True, text=True, timeout=600)
    if done.returncode or "Warning" in done.stderr or "Traceback" in done.stderr:
        sys.exit(f"corefmap {' '.join(arguments)}: exit status {done.returncode}\n{done.stderr}")
    return done.stdout


def resolve_convert_and_score():
    Path("texts").mkdir()
    for name in ("library_news.txt", "faehre.txt", "molen.txt"):  # English, German and Dutch
        shutil.copy(SAMPLES / name, "texts")
    corefmap("resolve", "texts", "texts.jsonlines", "--jobs", "2")
    documents = map(json.loads, Path("texts.jsonlines").read_text("utf-8").splitlines())
    assert [max(map(len, each["clusters"])) > 1 for each in documents] == [True] * 3
    corefmap("convert", "texts.jsonlines", "texts.conllu")
    assert json.loads(corefmap("score", "texts.jsonlines", "texts.conllu", "--json"))["conll"] == 1


def annotate_and_export():
    Path("story.txt").write_text(STORY)
    with Terminal(COREFMAP, "story.txt") as terminal:
        terminal.wait_for("Who is", timeout=120)
        terminal.send("nn")
        terminal.wait_for("Who is “She”")
        terminal.send("\rs")
        terminal.wait_for("●", timeout=120)  # a node of the trained map
        terminal.send("q")
        assert terminal.wait() == 0
    corefmap("convert", "story.coref.jsonl", "pairs.parquet")
    import polars

    assert "same" in polars.read_parquet("pairs.parquet")["label"]


def call_from_python():
    import spacy  # before our package, which it must find by itself

    nlp = spacy.blank("en")
    nlp.add_pipe("corefmap")
    assert "coref_clusters_1" in nlp(STORY).spans
    from corefmap import resolve, score, table, write

    document = resolve(STORY)
    assert len(table(document)) == len(document.mentions) > 1
    assert score(document, document)["conll"] == 1
    write(document, "story.html")
    assert "<mark" in Path("story.html").read_text("utf-8")


def kitty_keys_can_be_switched_off():
    from textual import constants

    assert hasattr(constants, "DISABLE_KITTY_KEY")


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in ("core", "tui"):  # a user's own modules must not stand in for ours
            Path(f"{name}.py").write_text(f"raise SystemExit('the wrong {name} was imported')")
        for kind in ("CONFIG", "CACHE", "STATE", "DATA"):
            os.environ[f"XDG_{kind}_HOME"] = f"{folder}/.{kind.lower()}"
        os.environ["PYTHONWARNINGS"] = "error"
        jobs = resolve_convert_and_score, annotate_and_export, call_from_python
        for job in (*jobs, kitty_keys_can_be_switched_off):
            job()
            print(f"  {job.__name__}: passed")


if __name__ == "__main__":
    main()
