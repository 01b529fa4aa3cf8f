import json

from tests.cli.test_convert import journal_after
from tests.formats.samples import CONLL, STORIES, save


def test_a_sound_file_passes(corefmap, tmp_path):
    result = corefmap("check", save(tmp_path, STORIES["conllu"]))
    assert (result.status, result.out) == (0, "")


def test_findings_have_their_file_and_line_once(corefmap, tmp_path):
    faulty = CONLL.replace("(7)", "(7)|(9)").replace("\t3)", "\t-")
    path = save(tmp_path, {"a.conll": faulty})
    result = corefmap("check", path)
    assert result.status == 1
    assert result.out.splitlines() == [
        f"{path}:5: '(3' is never closed; left out",
        f'{path}:9: repeated span: "She" is marked more than once, in sentence 2',
    ]


def test_a_folder_is_checked_through_its_journals(corefmap, tmp_path):
    def edit(editor):
        editor.add("mended", to="She").judge("Zoë Lind", "mended", False)

    journal = journal_after(save(tmp_path, STORIES["conll"]), edit)
    (finding,) = json.loads(corefmap("check", tmp_path, "--json").out)["findings"]
    assert (finding["file"], finding["kind"]) == (str(journal), "conflict")


def test_an_unreadable_file_does_not_hide_the_others(corefmap, tmp_path):
    save(tmp_path, {"a.jsonlines": "oops", "b.conll": CONLL.replace("(7)", "(7")})
    result = corefmap("check", tmp_path)
    assert result.status == 2
    assert "a.jsonlines:1: this is not JSON with chains" in result.err
    assert "b.conll:9:" in result.out
