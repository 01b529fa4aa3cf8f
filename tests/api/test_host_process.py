"""The package inside a program that is not ours."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRIPT = """
import gc, logging, os, random, signal, sys, threading, warnings
import numpy, spacy, threadpoolctl

def state():
    return {
        "environment": {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"},
        "collector": (gc.isenabled(), gc.get_freeze_count(), gc.get_threshold()),
        "signals": [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)],
        "blocked imports": [name for name, module in sys.modules.items() if module is None],
        "blas": blas.info(),
        "random": (random.getstate(), numpy.random.get_state()[1].tolist()),
        "logging": (logging.root.handlers[:], logging.root.level),
        "threads": threading.active_count(),
        "folder": os.getcwd(),
    }

def forbid(event, _):
    if event in ("os.fork", "os.posix_spawn", "os.exec", "subprocess.Popen", "socket.connect"):
        events.append(event)

nlp = spacy.blank("en")
nlp.add_pipe("corefmap")
blas = threadpoolctl.ThreadpoolController().select(user_api="blas")
blas.limit(limits=2)
before, events = state(), []
sys.addaudithook(forbid)

assert "coref_clusters_1" in nlp("Ada lost her key.").spans
import corefmap
texts = ["Ada lost her key. She found it.\\n\\n" * 160, "Bo sold his boat.", "Cy ran.", "Di sang."]
docs = corefmap.resolve(texts, threads=2)
corefmap.write(docs, "out.conllu")
corefmap.write(map(corefmap.Document, texts), "raw.conllu")
assert corefmap.score("out.conllu", docs)["conll"] == 1
assert docs[1]._repr_html_()

assert events == [], events
changed = [name for name, value in state().items() if value != before[name]]
assert changed == [], changed
assert not {"textual", "corefmap.tui"} & set(sys.modules)
"""


def test_the_import_loads_nothing_else():
    program = "import sys; old = {*sys.modules}; import corefmap; print(*{*sys.modules} - old)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"corefmap"}
    assert [name for name in loaded if name.startswith("corefmap.")] == []


def test_spacy_finds_the_component_and_the_calls_leave_the_process_as_it_was(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    (installed := tmp_path / "corefmap-0.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: corefmap\nVersion: 0\n")
    factory = project["entry-points"]["spacy_factories"]["corefmap"]
    (installed / "entry_points.txt").write_text(f"[spacy_factories]\ncorefmap = {factory}\n")
    (script := tmp_path / "script.py").write_text(SCRIPT)
    environment = {k: v for k, v in os.environ.items() if k != "TOKENIZERS_PARALLELISM"}
    done = subprocess.run(
        [sys.executable, script],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=environment | {"PYTHONPATH": str(ROOT / "src")},
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
