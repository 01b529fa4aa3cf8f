import json
import math

import numpy as np
import polars as pl
import pytest

from corefmap.core import formats, resolvers
from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.language.features import knowledge
from corefmap.core.language.features.table import describe
from corefmap.core.resolvers.interface import ResolverSettings
from tests.language.builders import analyser, parsed, table_of
from tests.language.treebank import clause, conllu

LINK = np.array([0]), np.array([1])
CORPUS = [
    *[clause("cake", "pleases", "guest")] * 2,
    *[clause("cake", "melts", "plate")] * 2,
    *[clause("parfait", "melts", "plate")] * 2,
    *[clause("knife", "cuts", "bread")] * 4,
    clause("spoon", "stirs", "tea"),
    *["rope/NOUN/3/nsubj:pass is/AUX/3/aux:pass cuts/VERB/0/root"] * 2,
    "Ivo/PROPN/0/root Maes/PROPN/1/flat ,/PUNCT/5/punct a/DET/5/det Belgian/NOUN/1/appos",
    "coach/NOUN/0/root Mia/PROPN/1/appos",
    "the/DET/3/det Ghent/PROPN/3/compound factory/NOUN/0/root",
]


@pytest.fixture
def harvested(corefmap, tmp_path):
    (tmp_path / "texts").mkdir()
    for name, part in (("a", CORPUS[::2]), ("b", CORPUS[1::2])):
        (tmp_path / "texts" / f"{name}.conllu").write_text(conllu(*part))
    out = tmp_path / "[all].knowledge"
    result = corefmap("train", "knowledge", tmp_path / "texts", out, "--lang", "en", "--json")
    assert json.loads(result.out)["is a"] == 2
    return out


def facts(path, relation):
    rows = pl.read_parquet(path, glob=False).filter(relation=relation).iter_rows()
    return {(word, other): value for _, _, word, other, value in rows}


def test_association_is_pmi_over_all_documents_without_single_meetings(harvested):
    assert facts(harvested, "subject") == pytest.approx(
        {
            ("cake", "pleases"): math.log(2 * 11 / (4 * 2)),
            ("cake", "melts"): math.log(2 * 11 / (4 * 4)),
            ("parfait", "melts"): math.log(2 * 11 / (2 * 4)),
            ("knife", "cuts"): math.log(4 * 11 / (4 * 4)),
        }
    )


def test_the_subject_of_a_passive_counts_as_an_object(harvested):
    assert ("rope", "cuts") in facts(harvested, "object")


def test_nouns_are_similar_by_dice_over_their_verbs(harvested):
    high, low = math.log(11 / 4), math.log(11 / 8)
    similar = facts(harvested, "similar")
    assert similar["parfait", "cake"] == pytest.approx(2 * low / (2 * high + low))
    assert ("knife", "cake") not in similar


def test_appositions_in_either_order_say_what_a_name_is(harvested):
    assert facts(harvested, "is a").keys() == {("maes", "belgian"), ("mia", "coach")}


def features(harvested, tmp_path, *sentences):
    """Of the link from each earlier mention to the first one of the last sentence."""
    (tmp_path / "story.conllu").write_text(conllu(*sentences))
    table = describe(*analyser("en").analyse(formats.read(tmp_path / "story.conllu")[0].document))
    later = int(table.sentence.argmax())
    known = knowledge.read(harvested, "en").about(table)
    values = known.features(np.arange(later), np.full(later, later))
    return {
        table.strings[code]: {knowledge.FEATURES[column] for column in np.flatnonzero(row)}
        for code, row in zip(table.lemma, values, strict=False)
    }


def test_a_pronouns_verb_favours_its_usual_nouns_and_those_like_them(harvested, tmp_path):
    story = clause("knife", "hits", "parfait"), clause("cake", "hits", "moon")
    assert features(harvested, tmp_path, *story, "It/PRON/2/nsubj pleases/VERB/0/root") == {
        "knife": set(),
        "parfait": {"like the subjects of this verb"},
        "cake": {"a likely subject of this verb", "like the subjects of this verb"},
        "moon": set(),
    }


def test_a_definite_noun_favours_the_name_that_it_is_known_to_describe(harvested, tmp_path):
    match = "Maes/PROPN/2/nsubj beat/VERB/0/root Mia/PROPN/2/obj"
    found = features(harvested, tmp_path, match, clause("Belgian", "won", "cup"))
    assert found == {"maes": {"known to be one"}, "mia": set()}


def test_a_document_without_mentions_has_no_features(harvested):
    known = knowledge.read(harvested, "en").about(describe(Document("empty", ""), []))
    assert known.features(np.arange(0), np.arange(0)).shape == (0, len(knowledge.FEATURES))


def test_other_files_and_other_languages_are_refused(harvested, tmp_path):
    with pytest.raises(CorefmapError, match="no knowledge of the language nl"):
        knowledge.read(harvested, "nl")
    pl.DataFrame({"label": [1]}).write_parquet(tmp_path / "pairs.parquet")
    for path in (tmp_path / "pairs.parquet", tmp_path / "texts" / "a.conllu"):
        with pytest.raises(CorefmapError, match="not a knowledge file"):
            knowledge.read(path, "en")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("one.conllu", conllu(CORPUS[0]), "too little text"),
        ("one.txt", "Myllärin tytär myi vanhan myllyn ja muutti kaupunkiin.", "no pipeline"),
    ],
)
def test_a_folder_that_teaches_nothing_writes_nothing(corefmap, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    result = corefmap("train", "knowledge", tmp_path, tmp_path / "out")
    assert result.status == 2
    assert cause in result.err
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_file_is_as_private_as_its_texts_and_never_replaces_one(corefmap, harvested):
    text = harvested.with_name("texts") / "a.conllu"
    text.chmod(0o600)
    assert corefmap("train", "knowledge", text.parent, harvested).status == 2
    assert corefmap("train", "knowledge", text.parent, text, "--force").status == 2
    assert corefmap("train", "knowledge", text.parent, harvested, "--force").status == 0
    assert harvested.stat().st_mode & 0o77 == 0


def test_the_bundled_ranker_trusts_a_link_more_when_the_knowledge_backs_it(harvested):
    story = parsed(clause("guest", "buys", "cake"), "It/PRON/2/nsubj pleases/VERB/0/root")
    table = table_of(story, "the cake", "It")
    without, given = (
        resolvers.load(ResolverSettings("ranker", "en", knowledge=path))
        .prepare(table)
        .link_confidence(*LINK)[0]
        for path in (None, harvested)
    )
    assert given > without
