"""Analysis in a process of its own, so that it never holds up a key."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import msgspec

from corefmap.core.document import Chunk, Document
from corefmap.core.errors import CorefmapError
from corefmap.core.session.session import Session


class _Message(msgspec.Struct):
    lang: str = ""
    chunk: Chunk | None = None
    error: tuple[str, str] | None = None  # cause and remedy


class BackgroundAnalysis:
    """Starts at once. The process ends by itself when nobody is left to read its results."""

    def __init__(self, session: Session) -> None:
        # -P keeps a `core` folder in the user's working directory from shadowing ours.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        )
        options = session.options
        job = (
            replace(session.document, source={}),
            options.pipeline,
            options.resolver,
            session.proposes,
        )
        self._stopped = False
        threading.Thread(target=self._send, args=[pickle.dumps(job)], daemon=True).start()

    def chunks(self) -> Iterator[tuple[Chunk, str]]:
        """Each with the language that it was analysed in. Blocks while the next one is made."""
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                if not line.endswith(b"\n"):
                    break
                message = msgspec.json.decode(line, type=_Message)
                if message.error:
                    raise CorefmapError(*message.error)
                assert message.chunk
                message.chunk.trees.share_strings()
                yield message.chunk, message.lang
        if self._process.wait() and not self._stopped:
            raise CorefmapError("the analysis stopped", "reopen the file to go on with it")

    def stop(self) -> None:
        self._stopped = True
        self._process.kill()
        self._process.wait()

    def _send(self, job: bytes) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process.stdin as pipe:
            pipe.write(job)


def _serve() -> None:
    from corefmap.core.language.analysis import Analyser
    from corefmap.core.language.languages import language_of

    out, sys.stdout = sys.stdout.buffer, sys.stderr  # a library's print must not reach the pipe

    def send(message: _Message) -> None:
        out.write(msgspec.json.encode(message) + b"\n")
        out.flush()

    document: Document
    document, pipeline, settings, proposes = pickle.load(sys.stdin.buffer)
    try:
        lang = language_of(document)
        chunks = Analyser(lang, pipeline, settings.scheme, proposes).chunks(document)
        if settings.suggest_from and proposes:
            from corefmap.core.resolvers.external import with_outside_mentions

            chunks = with_outside_mentions(chunks, document, settings.suggest_from)
        for chunk in chunks:
            send(_Message(lang, chunk))
            os.nice(1)  # the first page is urgent; the rest gives way to whoever is typing
    except CorefmapError as error:
        send(_Message(error=(error.cause, error.remedy)))
