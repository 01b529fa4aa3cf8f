"""Takes the pictures of docs/reference/html.md again. Needs Chromium and the extra `browser`."""

import subprocess
import tempfile
from pathlib import Path

import corefmap
from corefmap.core.parallel import COMMAND
from tests.page.browser import chromium

ROOT = Path(__file__).parents[2]
STORY = ROOT / "sample_docs/lighthouse.txt"


def take(browser, path, colours, pointed):
    page = browser.new_page(viewport={"width": 1400, "height": 940}, color_scheme=colours)
    page.goto(path.as_uri())
    page.hover(pointed)
    page.screenshot(path=ROOT / "docs/pictures" / f"{path.stem}.png")


def main(folder):
    documents = corefmap.resolve(STORY)
    corefmap.write(documents, page := folder / "page.html")
    corefmap.write(documents, key := folder / "model.conllu")
    corefmap.write(corefmap.resolve(STORY, resolver="sieve"), response := folder / "sieve.conllu")
    diff = folder / "page-diff.html"
    subprocess.run([*COMMAND, "diff", key, response, "--html", diff], check=True)
    with chromium() as browser:
        take(browser, page, "light", "mark >> text=Jonas")
        take(browser, diff, "dark", "h1")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
