"""Reading BookNLP's output: the mentions of `.entities`, on the words of `.tokens`."""

from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Tokens
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.draft import Draft, DraftMention, lay_out, refuse_too_many, with_problems
from corefmap.core.formats.input_files import companion, decode_lines
from corefmap.core.formats.registry import stem, unpacked_name
from corefmap.core.formats.tab_separated import named_rows, whole_number

_WORD_COLUMNS = ("token_ID_within_document", "word", "sentence_ID")
_LAYOUT_COLUMNS = ("paragraph_ID", "byte_onset", "byte_offset")


def read(path: Path) -> list[Snapshot]:
    if unpacked_name(path).suffix.lower() == ".tokens":
        words, entities = path, companion(path, ".entities", "BookNLP's file of mentions")
    else:
        words, entities = companion(path, ".tokens", "BookNLP's file of words"), path
    text, tokens, places = _read_words(words)
    file = decode_lines(entities)
    draft = Draft(entities, machine_made=True, made_with="BookNLP", first_line=1)
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    rows = named_rows(file.text, entities, ("COREF", "start_token", "end_token"), ("prop", "cat"))
    for line, (chain, start, end, kind, type) in rows:
        first, last = places.get(whole_number(start), -1), places.get(whole_number(end), -1)
        if not 0 <= first <= last:
            draft.report(f"{start[:20]} to {end[:20]} is no range of {words.name}; left out", line)
            continue
        own = number if (number := whole_number(chain)) >= 0 else -line
        found = DraftMention(((starts[first], ends[last]),), own, line, type=type.strip())
        found.fields = {"prop": kind} if kind else None
        draft.found.append(found)
    document = Document(stem(path), text, tokens, format="booknlp", source={"content": file.text})
    return with_problems([draft.finish(document)], file.problems)


def _read_words(path: Path) -> tuple[str, Tokens, dict[int, int]]:
    """Also gives the token for each of the file's numbers."""
    content = decode_lines(path).text
    refuse_too_many(content.count("\n") - 1, path)
    words: list[str] = []
    sentences, gaps, places = [], {}, {}
    before = ("", "", "")
    for line, cells in named_rows(content, path, _WORD_COLUMNS, _LAYOUT_COLUMNS):
        id, word, sentence, paragraph, onset, offset = map(str.strip, cells)
        if (number := whole_number(id)) < 0:
            raise CorefmapError("this word has no number", "mend the line", path, line)
        if words and paragraph != before[1]:
            gaps[len(words) - 1] = "\n\n"
        elif words and sentence == before[0] and onset and onset == before[2]:
            gaps[len(words) - 1] = ""
        if not words or (sentence, paragraph) != before[:2]:
            sentences.append(len(words))
        places[number], before = len(words), (sentence, paragraph, offset)
        words.append(word or "_")
    return *lay_out(words, sentences, gaps), places
