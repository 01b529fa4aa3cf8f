"""The spaCy component."""

import pickle

import spacy
from spacy.tokens import Doc

import corefmap.api.component  # noqa: F401  (what the entry point does)

TEXT = "Ada lost her key.\n\nThe river was high."


def groups(doc):
    return {key: [span.text for span in spans] for key, spans in doc.spans.items()}


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("corefmap", config=config)
    return nlp


def test_each_chain_is_a_span_group_and_singletons_come_when_asked():
    doc = pipeline()(TEXT)
    assert groups(doc) == {"coref_clusters_1": ["Ada", "her"]}
    assert doc.spans["coref_clusters_1"][0].label_ == "person"
    assert ["The river"] in groups(pipeline(singletons=True)(TEXT)).values()
    assert groups(pipeline()("")) == {}


def test_a_second_run_replaces_only_its_own_groups():
    doc = pipeline(singletons=True)(TEXT)
    doc.spans["sc"] = [doc[:1]]
    assert groups(pipeline()(doc)) == {"sc": ["Ada"], "coref_clusters_1": ["Ada", "her"]}


def test_mentions_grow_to_the_pipelines_own_tokens():
    nlp = pipeline()
    doc = nlp(Doc(nlp.vocab, words=["Ada", "lost", "her key."]))
    assert groups(doc) == {"coref_clusters_1": ["Ada", "her key."]}


def test_a_pipeline_with_it_can_be_saved_and_pickled(tmp_path):
    nlp = pipeline(singletons=True)
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert groups(copy(TEXT)) == groups(nlp(TEXT))
