"""UIMA XMI: INCEpTION's layers, CorefAnnotator's entities, and both in zip archives."""

import io
import unicodedata
import zipfile
from dataclasses import replace

import cassis
import pytest
from hypothesis import given

from corefmap.core import formats
from corefmap.core.annotation import linking
from corefmap.core.annotation.attributes import Attribute, set_value
from corefmap.core.annotation.snapshot import Relation
from corefmap.core.errors import CorefmapError
from tests.formats.samples import (
    COREF_ANNOTATOR_1,
    COREF_ANNOTATOR_2,
    STORIES,
    STORY_CHAINS,
    WEBANNO,
    XMI_CHAINS,
    XMI_RELATIONS,
    Editor,
    chains,
    changed_lines,
    exported,
    load,
    problems,
    xmi,
    zipped,
)
from tests.formats.test_round_trips import EDITS, edited, letters_of, related

DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
VERSIONS = [COREF_ANNOTATOR_1, COREF_ANNOTATOR_2]
pytestmark = pytest.mark.filterwarnings("ignore:open_binary is deprecated")  # inside cassis


def chains_in_cassis(content, type_system):
    cas = cassis.load_cas_from_xmi(io.BytesIO(content), type_system)
    found = []
    for chain in cas.select(f"{DKPRO}.coref.type.CoreferenceChain"):
        found.append([])
        link = chain.first
        while link:
            found[-1].append(link.get_covered_text())
            link = link.next
    return sorted(found), cas


def test_cassis_finds_the_chains_of_a_new_file_with_dkpro_s_own_types(tmp_path):
    content = STORIES["jsonlines"]["mill.jsonlines"].replace("bought", "🦊")
    formats.write([load(tmp_path, {"a.jsonlines": content})], path := tmp_path / "a.xmi")
    found, cas = chains_in_cassis(path.read_bytes(), cassis.load_dkpro_core_typesystem())
    assert found == sorted(STORY_CHAINS)
    words = [each.get_covered_text() for each in cas.select(f"{DKPRO}.segmentation.type.Token")]
    assert words[:4] == ["Zoë", "Lind", "🦊", "the"]
    assert not (tmp_path / "a.typesystem.xml").exists()
    assert formats.read(path)[0].document.tokens.sentences.tolist() == [0, 6]


def test_names_and_attributes_come_with_a_type_system(tmp_path):
    story = load(tmp_path, STORIES["brat"])
    formats.write([story], path := tmp_path / "a.xmi")
    types = cassis.load_typesystem(tmp_path / "a.typesystem.xml")
    _, cas = chains_in_cassis(path.read_bytes(), types)
    (described,) = cas.select("webanno.custom.Attributes")
    assert (described.get_covered_text(), described.Number) == ("its wheel", "Singular")


def test_what_cassis_writes_is_read(tmp_path):
    types = cassis.load_dkpro_core_typesystem()
    cas = cassis.Cas(types, sofa_string="🦊 Bo rowed.\r\nHe slept.", document_language="en")
    link, chain = (types.get_type(f"{DKPRO}.coref.type.Coreference{n}") for n in ("Link", "Chain"))
    first = link(begin=2, end=4, next=(last := link(begin=13, end=15)))
    cas.add_all([first, last, chain(first=first)])
    snapshot = load(tmp_path, {"a.xmi": cas.to_xmi()})
    assert (chains(snapshot), snapshot.document.lang) == ([["Bo", "He"]], "en")


def test_relations_give_chains_and_bridging(tmp_path):
    snapshot = load(tmp_path, {"a.xmi": XMI_RELATIONS})
    assert snapshot.relations == [Relation("bridge", 3, 1, "part")]
    other = load(tmp_path, {"a.xmi": XMI_RELATIONS.replace("bridge:part", "owns")})
    assert "not read: 1 relation 'owns' of Link" in other.problems[0].message


@pytest.mark.parametrize("content", [XMI_CHAINS, XMI_RELATIONS, *VERSIONS])
def test_an_unedited_file_comes_back_as_it_was(tmp_path, content):
    assert exported(load(tmp_path, {"a.xmi": content}), tmp_path / "b.xmi") == (content, [])


def test_an_edit_changes_only_the_records_that_it_reaches(tmp_path):
    editor = Editor(load(tmp_path, {"a.xmi": XMI_RELATIONS})).move("She", "the mill")
    written, notes = exported(editor.snapshot, tmp_path / "b.xmi")
    assert changed_lines(XMI_RELATIONS, written) == [
        '<t:Link xmi:id="11" sofa="1" begin="16" end="24" Governor="3" Dependent="4" '
        'label="coref"/>',
        '<cas:View sofa="1" members="2 3 4 5 6 8 9 10 11"/>',
    ]
    assert notes == []


@pytest.mark.parametrize("layer", ["Thing", "Referent"])
def test_a_span_layer_is_still_read_and_linked_after_its_last_relation_is_gone(tmp_path, layer):
    editor = Editor(load(tmp_path, {"a.xmi": XMI_RELATIONS.replace("Referent", layer)}))
    exported(editor.delete("She").delete("its").snapshot, path := tmp_path / "b.xmi")
    (back,) = formats.read(path)
    assert chains(back) == [["Zoë Lind"], ["the mill"], ["its wheel"]]
    assert (back.relations, back.problems) == ([Relation("bridge", 2, 1, "part")], [])
    written, _ = exported(Editor(back).move("the mill", "Zoë Lind").snapshot, tmp_path / "c.xmi")
    assert 'Governor="4" Dependent="2" label="coref"' in written and "<?corefmap" not in written


def test_a_chain_goes_on_past_a_link_that_covers_no_text(tmp_path):
    content = XMI_CHAINS.replace('begin="26" end="29"', 'begin="26" end="99" next="6"')
    snapshot = load(tmp_path, {"a.xmi": content})
    assert chains(snapshot) == [["Zoë Lind", "its wheel"], ["the mill", "its"]]
    assert problems(snapshot) == [(6, "the mention 3 covers no text; left out")]


def test_control_characters_of_xml_1_1_are_read_and_written_back(tmp_path):
    content = XMI_CHAINS.replace('"1.0"', '"1.1"').replace("&#10;She", "&#12;She")
    snapshot = load(tmp_path, {"a.xmi": content})
    assert "mill.\fShe" in snapshot.document.text
    assert "&#12;She" in exported(Editor(snapshot).delete("She").snapshot, tmp_path / "b.xmi")[0]
    new = replace(snapshot, document=replace(snapshot.document, format="text"))
    written, notes = exported(new, tmp_path / "c.xmi")
    assert "mill. She" in written and "replaced 1 control character" in notes[0]


def test_a_text_whose_accents_were_decomposed_is_refused(tmp_path):
    written, _ = exported(load(tmp_path, STORIES["conll"]), tmp_path / "a.xmi")
    with pytest.raises(CorefmapError, match="its offsets no longer fit"):
        load(tmp_path, {"b.xmi": unicodedata.normalize("NFD", written)})


def test_an_entity_declaration_is_refused(tmp_path):
    content = XMI_CHAINS.replace("<xmi:XMI", '<!DOCTYPE x [<!ENTITY a "b">]>\n<xmi:XMI', 1)
    with pytest.raises(CorefmapError, match=":2: the XML entity 'a' is not expanded"):
        load(tmp_path, {"a.xmi": content})


def test_groups_flags_and_detached_parts_of_coref_annotator(tmp_path):
    records = [
        ("Entity", 2, None, 'Label="Zoë"'),
        ("EntityGroup", 3, None, 'Label="both" Members="2 9"'),
        ("Entity", 9, None, 'Label="never mentioned"'),
        ("Mention", 4, (0, 3), 'Entity="2" Discontinuous="5"><Flags>Non Nominal</Flags>'),
        ("DetachedMentionPart", 5, (9, 15), 'Mention="4"'),
        ("Mention", 6, (26, 29), 'Entity="3"'),
    ]
    content = xmi("de/unistuttgart/ims/coref/annotator/api/v1", records)
    snapshot = load(tmp_path, {"a.xmi": content})
    assert chains(snapshot) == [["Zoë … bought"], ["She"]]
    assert snapshot.attributes == {0: {"Non Nominal": "yes"}}
    assert snapshot.relations == [Relation("split", 1, 0)]
    written, _ = exported(Editor(snapshot).delete("Zoë … bought").snapshot, tmp_path / "b.xmi")
    assert 'Members="9"' in written and "Detached" not in written and 'Label="Zoë"' not in written


@pytest.mark.parametrize("content", VERSIONS)
def test_an_entity_of_coref_annotator_keeps_its_colour_and_key(tmp_path, content):
    editor = Editor(load(tmp_path, {"a.xmi": content})).delete("Zoë Lind").add("bought")
    editor.do(set_value, editor.id("She"), Attribute("Difficult", "mention"), "yes")
    editor.do(linking.set_entity_note, editor.id("She"), "name", "Z")
    written, notes = exported(editor.snapshot, path := tmp_path / "b.xmi")
    assert 'Label="Z" Color="-1" Key="z"' in written and 'Label="bought"' in written
    assert (formats.read(path)[0].attributes, notes) == ({2: {"Difficult": "yes"}}, [])


@pytest.mark.parametrize("content", VERSIONS)
@given(EDITS)
def test_chains_and_groups_survive_in_coref_annotator(tmp_path_factory, content, edits):
    folder = tmp_path_factory.getbasetemp()
    edits = [each for each in edits if each[0] not in "xb"]
    snapshot = edited(load(folder, {"edited.xmi": content}), edits)
    _, notes = exported(snapshot, folder / "written.xmi")
    (back,) = formats.read(folder / "written.xmi")
    assert chains(back) == chains(snapshot) and back.problems == []
    if "to itself" not in str(notes):
        assert related(back, letters_of(back)) == related(snapshot, letters_of(snapshot))


ALONE = XMI_CHAINS.replace('next="3" ', "")
PROJECT = {
    "exportedproject.json": "{}",
    "source/one.txt": "text",
    "annotation/one.txt/INITIAL_CAS.zip": zipped({"INITIAL_CAS.xmi": ALONE}),
    "annotation/one.txt/ana.zip": zipped({"ana.xmi": XMI_CHAINS, "TypeSystem.xml": "<a/>"}),
    "annotation/two.txt/ana.xmi": ALONE,
    "annotation/two.txt/bo.tsv": WEBANNO,
    "curation/two.txt/CURATION_USER.xmi": XMI_RELATIONS,
}


def read_zip(folder, members, format=None):
    (folder / "a.zip").write_bytes(zipped(members))
    return formats.read(folder / "a.zip", format)


def test_a_project_gives_the_curated_version_or_else_the_only_one(tmp_path):
    found = [(each.document.name, chains(each)) for each in read_zip(tmp_path, PROJECT)]
    assert found == [("one", STORY_CHAINS), ("two", STORY_CHAINS)]


def test_a_member_may_end_its_lines_with_carriage_returns(tmp_path):
    (snapshot,) = read_zip(tmp_path, {"annotation/a.txt/bo.tsv": WEBANNO.replace("\n", "\r")})
    assert chains(snapshot) == STORY_CHAINS


def test_several_versions_need_a_name(tmp_path):
    project = {name: data for name, data in PROJECT.items() if "curation" not in name}
    with pytest.raises(CorefmapError, match=r"two\.txt is not curated, .* by ana, bo; .*--as NAME"):
        read_zip(tmp_path, project)
    (by_bo,) = read_zip(tmp_path, project, "inception:bo")
    assert (by_bo.document.format, chains(by_bo)) == ("webanno", STORY_CHAINS)
    assert "left out 1 document" in by_bo.problems[0].message
    with pytest.raises(CorefmapError, match="cy has no work here; choose from ana, bo"):
        read_zip(tmp_path, project, "inception:cy")


def test_a_command_takes_the_name_as_for_our_own_journals(tmp_path, corefmap):
    (tmp_path / "a.zip").write_bytes(zipped(PROJECT))
    assert corefmap("convert", tmp_path / "a.zip", tmp_path / "a.json", "--as", "ana").status == 0
    assert [len(each.entities) for each in formats.read(tmp_path / "a.json")] == [3, 4]


def test_a_project_in_no_known_format_says_how_to_export_it(tmp_path):
    with pytest.raises(CorefmapError, match="export the project with the format UIMA CAS XMI"):
        read_zip(tmp_path, {"exportedproject.json": "{}", "annotation_ser/a.txt/ana.ser": ""})


def test_an_archive_is_written_with_its_type_system(tmp_path):
    stories = [load(tmp_path, STORIES[name]) for name in ("brat", "conll")]
    formats.write(stories, path := tmp_path / "b.zip")
    assert [chains(each) for each in formats.read(path)] == [STORY_CHAINS] * 2
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == ["mill.xmi", "mill-2.xmi", "TypeSystem.xml"]
        types = cassis.load_typesystem(io.BytesIO(archive.read("TypeSystem.xml")))
        assert chains_in_cassis(archive.read("mill.xmi"), types)[0] == sorted(STORY_CHAINS)
