"""No key settles a link that a machine made, unless that link was on the screen."""



from corefmap.core import formats
from corefmap.core.formats.journal import versions_in
from corefmap.core.formats.losses import without_proposals
from corefmap.core.project.team import AnnotatorWork
from tests.session.stories import RIGHT, write
from tests.tui.driving import chains_of, opened

MENTIONS = RIGHT.count("[")


async def test_a_document_cannot_be_finished_with_a_link_unseen(tmp_path):
    path = write(tmp_path, RIGHT, machine_made=True)
    async with opened(path, keys="enter " * (MENTIONS - 1) + "D y", blind=True) as person:
        assert "nobody has checked 1 mention" in person.lines[-1]
        await person.press("escape enter D y")
        assert "finished" in person.lines[0]


async def test_a_half_checked_chain_is_neither_an_opinion_nor_exported_as_settled(
    corefmap, tmp_path
):
    path, out = write(tmp_path, RIGHT, machine_made=True), tmp_path / "out.conllu"
    async with opened(path, keys="enter enter enter enter", blind=True):
        pass
    opinion = without_proposals(AnnotatorWork.of_journal(versions_in(path)[0].load()).snapshot)
    assert chains_of(opinion) == [["Ada Lind", "She"], ["an old mill"], ["Bergen"]]
    corefmap("convert", path, out)
    assert not any(entity.settled for entity in formats.read(out)[0].entities)


async def test_another_systems_output_can_be_marked_so_that_it_opens_unsettled(corefmap, tmp_path):
    corefmap("convert", write(tmp_path, RIGHT), out := tmp_path / "out.conll", "--machine-made")
    async with opened(out, blind=True) as person:
        assert f"0 of {MENTIONS} mentions settled" in person.lines[0]
