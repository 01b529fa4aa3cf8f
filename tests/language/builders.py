"""Documents with trees written out, so that no test of logic depends on a trained model."""

from corefmap.core.document import Document, Mention, Tokens, Trees
from corefmap.core.language.features.table import describe
from corefmap.core.model.catalogue import SMALL_FOLDER
from corefmap.core.model.folder import read_info
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.resolving import analyser_for


def parsed(*sentences, lang="en", between=" ", **fields):
    """Each token is word/UPOS/head/label[/morph[/lemma]]; heads count from 1, and 0 is the root."""
    text, starts, ends, firsts, rows = "", [], [], [], []
    for sentence in sentences:
        firsts.append(len(starts))
        for place, token in enumerate(sentence.split(), 1):
            word, pos, head, label, morph, lemma = [*token.split("/"), "", ""][:6]
            text += " " if place > 1 else between * bool(text)
            starts.append(len(text))
            text += word
            ends.append(len(text))
            distance = int(head) and int(head) - place
            rows.append((lemma or word, pos, "", morph, distance, label))
    trees = Trees(*map(list, zip(*rows, strict=True)))
    return Document("test", text, Tokens.of(starts, ends, firsts), trees, lang=lang, **fields)


def marked(document, *wordings):
    """Mentions by their words, each looked for from the start of the one before."""
    spans, start = [], 0
    for wording in wordings:
        start = document.text.index(wording, start)
        if (start, start + len(wording)) in spans:
            start = document.text.index(wording, start + 1)
        spans.append((start, start + len(wording)))
    return [Mention(id, (span,)) for id, span in enumerate(spans)]


def table_of(document, *wordings):
    return describe(document, marked(document, *wordings))


MILL = parsed(
    "Dr/PROPN/2/nmod:desc Ada/PROPN/8/nsubj/Number=Sing Lind/PROPN/2/flat/Number=Sing"
    " ,/PUNCT/6/punct a/DET/6/det miller/NOUN/2/appos/Number=Sing ,/PUNCT/2/punct"
    " bought/VERB/0/root//buy the/DET/11/det old/ADJ/11/amod mill/NOUN/8/obj/Number=Sing"
    " ./PUNCT/8/punct",
    "Her/PRON/2/nmod:poss/Poss=Yes brothers/NOUN/4/nsubj/Number=Plur/brother are/AUX/4/cop"
    " sailors/NOUN/0/root/Number=Plur/sailor ./PUNCT/4/punct",
    "Lind/PROPN/2/nsubj/Number=Sing likes/VERB/0/root the/DET/4/det mill/NOUN/2/obj/Number=Sing"
    " ./PUNCT/2/punct",
)
MILL_MENTIONS = (
    *("Dr Ada Lind", "a miller", "the old mill"),
    *("Her brothers", "Her", "sailors", "Lind", "the mill"),
)


SMALL_LABEL = read_info(SMALL_FOLDER).label


def analyser(lang="en", pipeline=None, **settings):
    """As the commands make it, with proposals."""
    return analyser_for(ResolverSettings(lang=lang, **settings), pipeline, True, encodes=False)
