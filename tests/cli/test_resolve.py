import json
import os
import signal
import subprocess
import sys

import pytest

from corefmap.core import formats
from corefmap.core.resolvers.resolving import Resolving
from tests.evaluation.bracketed import annotated, chains, wordings
from tests.resolvers.stories import MILL

STORY = "Ada Lind bought the old mill in 1921. She rebuilt the mill. A storm came.\n"


@pytest.fixture
def text(tmp_path):
    (path := tmp_path / "mill.txt").write_text(STORY)
    return path


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "texts" / "more").mkdir(parents=True)
    for place, name in (("a", "Ada"), ("b", "Mary"), ("c", "Anna"), ("more/d", "Clara")):
        (tmp_path / "texts" / f"{place}.txt").write_text(STORY.replace("Ada", name))
    return tmp_path / "texts"


@pytest.fixture
def gold(tmp_path):
    formats.write([annotated(MILL)], path := tmp_path / "gold.conll")
    return path


@pytest.mark.parametrize("ending", [".conllu", ".conll", ".jsonlines", ".coref.jsonl"])
def test_raw_text_gets_machine_made_chains_and_singletons(corefmap, text, tmp_path, ending):
    out = tmp_path / f"out{ending}"
    assert corefmap("resolve", text, out).err == ""
    (result,) = formats.read(out)
    assert result.machine_made and not any(entity.settled for entity in result.entities)
    for chain in (["Ada Lind", "She"], ["the old mill", "the mill"], ["A storm"]):
        assert chain in wordings(result)


def test_the_ontonotes_scheme_has_no_singletons(corefmap, text, tmp_path):
    corefmap("resolve", text, out := tmp_path / "out.conll", "--scheme", "ontonotes")
    assert wordings(formats.read(out)[0]) == [["Ada Lind", "She"], ["the old mill", "the mill"]]


def test_given_mentions_and_tokens_are_kept_and_given_chains_ignored(corefmap, gold, tmp_path):
    lumped = annotated(
        "".join(part if n == 0 else "]z" + part[1:] for n, part in enumerate(MILL.split("]")))
    )
    formats.write([lumped], source := tmp_path / "lumped.conll")
    corefmap("resolve", source, out := tmp_path / "out.conll", "--given-mentions")
    (result,), (key,) = formats.read(out), formats.read(gold)
    assert result.document.words == key.document.words
    assert chains(result) == chains(key)


def test_resolved_text_names_each_anaphor(corefmap, text, tmp_path):
    assert corefmap("resolve", text, out := tmp_path / "out.txt", "--to", "resolved").status == 0
    assert "Ada Lind rebuilt the" in out.read_text()


def test_a_folder_keeps_its_layout_and_all_cores_give_the_same_result(corefmap, folder, tmp_path):
    results = []
    for jobs in (1, 2):
        out = tmp_path / f"out{jobs}"
        assert corefmap("resolve", folder, out, "--to", "conllu", "--jobs", jobs).status == 0
        results.append({str(f.relative_to(out)): f.read_text() for f in out.rglob("*.conllu")})
    assert sorted(results[0]) == ["a.conllu", "b.conllu", "c.conllu", "more/d.conllu"]
    assert results[0] == results[1]
    assert not list(tmp_path.rglob(".*"))


def test_an_interrupted_run_goes_on_and_redoes_only_what_changed(
    corefmap, folder, tmp_path, monkeypatch
):
    corefmap("resolve", folder, tmp_path / "whole.conllu", "--jobs", 1)
    done, resolve = [], Resolving.of

    def interrupted(self, snapshot, *rest):
        done.append(snapshot.document.name)
        if len(done) == 3:
            raise KeyboardInterrupt
        return resolve(self, snapshot, *rest)

    monkeypatch.setattr(Resolving, "of", interrupted)
    command = ("resolve", folder, out := tmp_path / "out.conllu", "--jobs", 1)
    assert corefmap(*command).status != 0
    assert not out.exists()
    assert "going on after 2 of 4" in corefmap(*command).err
    assert len(done) == 5
    assert out.read_text() == (tmp_path / "whole.conllu").read_text()

    done.clear()
    assert corefmap(*command, "--force").status != 0
    for file in folder.rglob("*.txt"):
        file.write_text(STORY * 2)
    assert "going on" not in corefmap(*command, "--force").err
    assert len(done) == 7


def test_nothing_is_overwritten_unasked_and_a_source_never(corefmap, gold, tmp_path):
    before = gold.read_text()
    (out := tmp_path / "out.conll").write_text("mine")
    assert "--force" in corefmap("resolve", gold, out).err
    assert "source is never changed" in corefmap("resolve", gold, gold, "--force").err
    in_place = corefmap("resolve", gold, tmp_path, "--to", "conll", "--force")
    assert "source is never changed" in in_place.err
    assert (out.read_text(), gold.read_text()) == ("mine", before)


def test_given_mentions_needs_some(corefmap, text, tmp_path):
    result = corefmap("resolve", text, tmp_path / "out.conll", "--given-mentions")
    assert (result.status, "no mentions to keep" in result.err) == (2, True)


def test_an_empty_text_has_no_chains(corefmap, tmp_path):
    (empty := tmp_path / "empty.txt").write_text("")
    assert corefmap("resolve", empty, out := tmp_path / "out.coref.jsonl").status == 0
    assert not formats.read(out)[0].mentions


@pytest.mark.parametrize("resolver", ["default", "pairs", "ranker"])
def test_a_trained_model_serves_resolve(corefmap, gold, tmp_path, resolver):
    model, chosen = tmp_path / "team.model", ("--resolver", resolver)
    trained = corefmap("train", "resolver", *[gold] * 4, model, *chosen)
    assert trained.out.endswith("Trained on 44 mentions in 4 documents.\n")
    out = tmp_path / "out.conll"
    corefmap("resolve", gold, out, "--given-mentions", "--model", model, *chosen)
    assert chains(formats.read(out)[0]) == chains(formats.read(gold)[0])


def test_a_model_of_another_resolver_says_which(corefmap, gold, tmp_path):
    corefmap("train", "resolver", gold, model := tmp_path / "team.model", "--resolver", "pairs")
    assert (
        "add --resolver pairs"
        in corefmap("resolve", gold, tmp_path / "o.conll", "--model", model).err
    )


def test_machine_made_chains_are_not_trained_on(corefmap, text, tmp_path):
    corefmap("resolve", text, out := tmp_path / "out.conllu")
    result = corefmap("train", "resolver", out, tmp_path / "team.model")
    assert (result.status, "no settled chain" in result.err) == (2, True)


def test_the_rankers_weights_are_printed(corefmap):
    features = json.loads(corefmap("weights", "--json").out)["features"]
    assert features["head match"]["noun"] > 0 > features["bias"]["noun"]
    assert f"{features['head match']['noun']:+.2f}" in corefmap("weights").out


def test_workers_end_with_a_killed_command():
    script = (
        "import os, time; from corefmap.core.parallel import spread\n"
        "for pid in spread(lambda pause: time.sleep(pause) or os.getpid(), [0, 0, 60, 60], 2):\n"
        "    print(pid, flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as command:
        assert int(command.stdout.readline()) == command.pid != int(command.stdout.readline())
        os.kill(command.pid, signal.SIGKILL)
        assert command.communicate(timeout=20)[0] == b""  # the pipe closes with the last worker


def test_a_language_without_a_model_is_said_to_have_none(corefmap, text, tmp_path):
    result = corefmap("resolve", text, tmp_path / "out.conllu", "--lang", "fr")
    assert (result.status, "language fr, and finds no mentions" in result.err) == (0, True)
