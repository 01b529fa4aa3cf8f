"""One bad file in a folder does not keep a command from the others."""

from corefmap.core import formats
from tests.project.teamwork import write_source


def test_resolve_does_the_other_files_and_names_the_bad_one(corefmap, tmp_path):
    write_source(tmp_path / "in/a.jsonlines", "mill")
    (tmp_path / "in/b.txt").write_bytes(b"\0\1\2\xff\xfe\x81")
    write_source(tmp_path / "in/c.jsonlines", "boat")
    out, options = tmp_path / "out.jsonlines", ["--given-mentions", "--resolver=sieve", "--lang=en"]
    result = corefmap("resolve", tmp_path / "in", out, *options)
    assert result.status == 2 and f"left out: {tmp_path / 'in/b.txt'}" in result.err
    assert [each.document.name for each in formats.read(out)] == ["mill", "boat"]


def test_check_goes_on_past_a_document_with_no_readable_journal(corefmap, tmp_path):
    for name in ("mill", "boat"):
        write_source(tmp_path / f"{name}.jsonlines", name)
    (tmp_path / "boat.coref.jsonl").write_text("oops")
    result = corefmap("check", tmp_path)
    assert result.status == 2 and "boat.coref.jsonl:1" in result.err and "1 document" in result.err
