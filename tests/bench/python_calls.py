"""Each Python call and the HTML page, at a usual size and at ten times that.

python -m tests.bench.python_calls [start] [files] [resolve] [page]

`page` needs Chromium and the extra `browser`. Its times are those of the page's main thread.
"""

import logging
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import corefmap
from corefmap.core import formats
from corefmap.core.project.files import documents
from tests.bench.novels import raw_text
from tests.bench.scoring import COREFMAP, DATA, disturbed, joined, run, shown
from tests.page.browser import chromium

SIZES = 20_000, 200_000  # tokens
FIRST_CALLS = {
    "import corefmap": "import corefmap",
    "import of all its names": "from corefmap import *",
    "import and the first resolve": "import corefmap; corefmap.resolve('Ada lost her key.')",
}
TIMED = """import time
start, used = time.perf_counter(), time.process_time()
{}
print(time.perf_counter() - start, time.process_time() - used)"""
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def timed(title, work, *arguments, **options):
    start, used = time.perf_counter(), time.process_time()
    result = work(*arguments, **options)
    report(title, time.perf_counter() - start, time.process_time() - used)
    return result


def report(title, wall, processor):
    print(f"  {title}: {wall:.3f} s ({processor:.3f} s of processor)", flush=True)


def start(_):
    for title, code in FIRST_CALLS.items():
        runs = (subprocess.check_output([sys.executable, "-c", TIMED.format(code)]) for _ in "123")
        report(title, *min(tuple(map(float, each.split())) for each in runs))


def annotated_texts(folder):
    """LitBank joined into one document of each size, as a key and as a response with errors."""
    litbank = [snapshot for _, snapshot in documents(DATA / "coref/en/litbank")] * 2
    for tokens in SIZES:
        snapshot = joined(litbank, tokens)
        formats.write([snapshot], key := folder / f"key{tokens}.conllu")
        formats.write([disturbed(snapshot, 0)], response := folder / f"response{tokens}.conllu")
        print(f"{len(snapshot.document.tokens):,} tokens, {len(snapshot.mentions):,} mentions")
        yield key, response


def everything_in(document):
    return document.tokens, [(e.name, [m.text for m in e.mentions]) for e in document.entities]


def files(folder):
    tiny = corefmap.Document("Ada lost her key.", [[(0, 3), (9, 12)]])
    corefmap.write(tiny, folder / "imports.html")
    corefmap.table(tiny)
    for key, response in annotated_texts(folder):
        [document] = timed("read", corefmap.read, key)
        timed("its tokens, entities, names and mentions", everything_in, document)
        for extension in (".conllu", ".conll", ".jsonlines", ".html"):
            out = folder / f"out{extension}"
            timed(f"write {extension}", corefmap.write, document, out, force=True)
        timed("score", corefmap.score, document, corefmap.read(response))
        timed("table", corefmap.table, corefmap.read(key))
        timed("notebook display", corefmap.read(key)[0]._repr_html_)
        clusters = [[(m.start, m.end) for m in e.mentions] for e in document.entities]
        timed("Document(text, clusters)", corefmap.Document, document.text, clusters)


def resolve(folder):
    import spacy

    import corefmap.api.component

    nlp = spacy.blank("en")
    nlp.add_pipe("corefmap")
    nlp("Ada lost her key.")
    print("a sentence")
    timed("resolve", corefmap.resolve, "Bo sold his boat to a man who never paid for it.")
    for tokens in (size // 10 for size in SIZES):
        text = raw_text(folder, tokens).read_text("utf-8")
        print(f"{tokens:,} tokens of raw text")
        timed("resolve", corefmap.resolve, text)
        timed("spaCy component", nlp, text)
        paragraphs = text.split("\n\n")
        timed(f"resolve, as {len(paragraphs)} texts", corefmap.resolve, paragraphs)


def page(folder):
    with chromium() as browser:
        for key, response in annotated_texts(folder):
            out = folder / "page.html"
            for command in (["convert", key, out], ["diff", key, response, "--html", out]):
                result = run(COREFMAP, *command, "--force", runs=1)
                print(f"  {command[0]}: {shown(result)}; {out.stat().st_size / 1e6:.1f} MB")
                in_browser(browser, out)


def in_browser(browser, path):
    page = browser.new_page(viewport={"width": 1400, "height": 860})
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy():
        page.evaluate(TWO_FRAMES)
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    def point():
        box = page.evaluate("document.querySelector('mark').getClientRects()[0].toJSON()")
        page.mouse.move(box["x"] + 3, box["y"] + 8)

    steps = [("open", lambda: page.goto(path.as_uri())), ("point", point)]
    for key in ("j", "j", "n", "p", "p", "Escape", "/", "h", "e", "Backspace", "Backspace"):
        steps.append((key, lambda key=key: page.keyboard.press(key)))
    times = {}
    for title, step in steps:
        before = 0 if title == "open" else busy()
        step()
        name = "filter" if title in ("/", "h", "e", "Backspace") else title
        times[name] = max(times.get(name, 0), busy() - before)
    print("    in Chromium: " + ", ".join(f"{name} {1000 * t:.0f} ms" for name, t in times.items()))
    page.close()


if __name__ == "__main__":
    logging.getLogger("corefmap").setLevel(logging.ERROR)
    parts = {"start": start, "files": files, "resolve": resolve, "page": page}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as temporary:
            parts[name](Path(temporary))
