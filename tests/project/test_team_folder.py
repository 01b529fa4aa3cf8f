"""Whatever people do to a folder, an export holds exactly their work, or refuses with the cause."""

import io
import json
import shutil
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from corefmap.core.annotation.edits import Judge
from corefmap.core.errors import CorefmapError
from corefmap.core.formats import journal
from corefmap.core.project.opening import open_journal
from corefmap.core.session import SessionOptions
from corefmap.tui.cli import main
from tests.project.teamwork import MENTIONS, opened, record

PEOPLE = ["ana", "bo", "unnamed"]
people = st.sampled_from(PEOPLE)
choices = st.integers(0, 11)  # taken modulo the number of things to choose from
pairs = st.sampled_from([(a, b) for b in range(MENTIONS) for a in range(b)])
places = st.sampled_from([".", "from_ana", "in/box"])


@dataclass(frozen=True)
class Version:
    """The reference's idea of somebody's work: the steps that they took on a state of a text."""

    document: str
    revision: int
    person: str  # "gold" for an adjudication
    steps: tuple = ()  # each a unique number and a pair of mentions

    def continues(self, other):
        same = replace(self, steps=()) == replace(other, steps=())
        return same and self.steps[: len(other.steps)] == other.steps

    def clusters(self):
        chain = {mention: {mention} for mention in range(MENTIONS)}
        for _, (a, b) in self.steps:
            joined = chain[a] | chain[b]
            chain |= dict.fromkeys(joined, joined)
        return sorted(map(sorted, set(map(frozenset, chain.values()))))


@dataclass
class Reference:
    """It knows what was done, and nothing of file names or headers."""

    revisions: dict = field(default_factory=dict)  # of the documents that are in a source
    journals: dict = field(default_factory=dict)  # each path's versions: several for a fork
    voted_on: dict = field(default_factory=dict)  # by document: the work when it was adjudicated

    def work_on(self, document):
        versions = {each for each in self.latest(document) if each.person != "gold"}
        return self.revisions.get(document), versions

    def has_outdated_vote(self):
        return any(self.work_on(name) != work for name, work in self.voted_on.items())

    def latest(self, document, person=None):
        found = {each for own in self.journals.values() for each in own}
        found = {v for v in found if v.document == document and person in (None, v.person)}
        return [v for v in found if not any(o != v and o.continues(v) for o in found)]

    def standing(self, document, versions, person):
        """The one version or None, and otherwise words of which a refusal must have one."""
        gold = [each for each in versions if each.person == "gold"]
        versions = [v for v in versions if v.person == person] if person else gold or versions
        if len(versions) > 1:
            return None, {"versions", "forked"}
        if versions and self.revisions.get(document, versions[0].revision) != versions[0].revision:
            return None, {"has changed"}
        return next(iter(versions), None), set()

    def export(self, person):
        documents, causes = [], set()
        everything = {each for own in self.journals.values() for each in own}
        # Without its source, each state of a document is a document of its own.
        gone = {(v.document, v.revision) for v in everything if v.document not in self.revisions}
        for name, revision in [*self.revisions.items(), *gone]:
            versions = self.latest(name)
            if name not in self.revisions:
                versions = [each for each in versions if each.revision == revision]
            version, cause = self.standing(name, versions, person)
            causes |= cause
            if not version and name in self.revisions:
                version = Version(name, revision, "")
            if version:
                documents.append((name, revision, version.clusters()))
        if person and all(each.person != person for each in everything):
            causes.add("has no work here")
        return sorted(documents), causes


def run(*arguments):
    printed = io.StringIO()
    with redirect_stderr(printed), redirect_stdout(printed), pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code or 0, printed.getvalue()


def one_of(things, choice):
    return sorted(things)[choice % len(things)]


class TeamFolder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.folder = self.home / "texts"
        self.folder.mkdir()
        self.reference, self.sources, self.numbers = Reference(), {}, count()
        self.people_in_turn = count()

    def teardown(self):
        shutil.rmtree(self.home)

    def save(self, source):
        if names := self.sources[source]:
            source.write_text("".join(record(n, self.reference.revisions[n]) for n in names))
        else:
            del self.sources[source]
            source.unlink()

    def new_path(self, place, ending):
        (self.folder / place).mkdir(parents=True, exist_ok=True)
        return self.folder / place / f"file{next(self.numbers)}{ending}"

    def step(self, session, version, pair):
        """Any pair is a step, since a link that is there already is judged again."""
        number = next(self.numbers)
        with session.act(f"step {number}") as annotation:
            annotation.edit(Judge(*pair, True))
        return replace(version, steps=(*version.steps, (number, pair)))

    def own_journals(self):
        found = self.reference.journals.items()
        return [
            path for path, own in found if own[0].person != "gold" and self.folder in path.parents
        ]

    def source_of(self, name):
        return next(source for source, names in self.sources.items() if name in names)

    @initialize(pair=pairs)
    def begin(self, pair):
        self.add_source(".")
        self.add_document(0, False)
        self.annotate(0, "ana", pair, False)

    @rule(place=places)
    def add_source(self, place):
        self.sources[source := self.new_path(place, ".jsonlines")] = []
        self.add_document(sorted(self.sources).index(source), False)

    @precondition(lambda self: self.sources)
    @rule(choice=choices, first=st.booleans())
    def add_document(self, choice, first):
        source, name = one_of(self.sources, choice), f"doc{next(self.numbers)}x"
        self.sources[source].insert(0 if first else len(self.sources[source]), name)
        self.reference.revisions[name] = 0
        self.save(source)

    @precondition(lambda self: self.sources)
    @rule(choice=choices)
    def edit_document(self, choice):
        name = one_of(self.reference.revisions, choice)
        self.reference.revisions[name] += 1
        self.save(self.source_of(name))

    @precondition(lambda self: len(self.reference.revisions) > 1)
    @rule(choice=choices, target_source=st.none() | choices)
    def remove_or_move_document(self, choice, target_source):
        name = one_of(self.reference.revisions, choice)
        self.sources[source := self.source_of(name)].remove(name)
        self.save(source)
        if target_source is None:
            del self.reference.revisions[name]
        else:
            self.sources[other := one_of(self.sources, target_source)].append(name)
            self.save(other)

    @precondition(lambda self: len(self.sources) > 1)
    @rule(choice=choices)
    def remove_source(self, choice):
        source = one_of(self.sources, choice)
        for name in self.sources.pop(source):
            del self.reference.revisions[name]
        source.unlink()

    @rule(choice=choices, place=places)
    def rename_source(self, choice, place):
        source = one_of(self.sources, choice)
        self.sources[source.rename(self.new_path(place, ".jsonlines"))] = self.sources.pop(source)

    @rule(choice=choices, person=people, pair=pairs, elsewhere=st.booleans())
    def annotate(self, choice, person, pair, elsewhere):
        reference = self.reference
        name = one_of(reference.revisions, choice)
        version, causes = reference.standing(name, reference.latest(name), person)
        if causes:
            with pytest.raises(CorefmapError, match="|".join(causes)):
                opened(self.folder, name, person)
            return
        session = opened(self.folder, name, person)
        version = self.step(
            session, version or Version(name, reference.revisions[name], person), pair
        )
        reference.journals[session.journal.path] = [version]
        if elsewhere:
            session.journal.save_as(self.home / f"saved{next(self.numbers)}.coref.jsonl")
            reference.journals[session.journal.path] = [self.step(session, version, (0, 4))]
        session.close()

    @precondition(own_journals)
    @rule(choice=choices, place=places, keep=st.booleans(), name=people)
    def move_or_copy_journal(self, choice, place, keep, name):
        old, new = one_of(self.own_journals(), choice), self.new_path(place, f"_{name}.coref.jsonl")
        self.reference.journals[Path(shutil.copy(old, new))] = self.reference.journals[old]
        if not keep:
            del self.reference.journals[old]
            old.unlink()

    @precondition(own_journals)
    @rule(choice=choices, ours=pairs, theirs=pairs, joined=st.booleans())
    def fork_journal(self, choice, ours, theirs, joined):
        """It is edited on two machines, and then both files are kept, or both sides in one file."""
        journals, path = self.reference.journals, one_of(self.own_journals(), choice)
        if len(journals[path]) > 1:
            return
        (version,), shared = journals[path], path.read_bytes()
        other = Path(shutil.copy(path, self.new_path("laptop", ".coref.jsonl")))
        for file, pair in ((path, ours), (other, theirs)):
            session = open_journal(file, SessionOptions())
            journals[file] = [self.step(session, version, pair)]
            session.close()
        if joined:
            path.write_bytes(path.read_bytes() + other.read_bytes().removeprefix(shared))
            journals[path] += journals.pop(other)
            other.unlink()

    @rule()
    def adjudicate(self):
        """What the vote gives is not this test's subject, so the reference takes it as it is."""
        gold = self.folder / "gold"
        before = {path: path.stat().st_ino for path in gold.glob("*.coref.jsonl")}
        status, printed = run("adjudicate", self.folder, "--majority", "--out", gold, "--force")
        assert status == 0 or (status == 2 and printed)
        for path in gold.glob("*.coref.jsonl"):
            (snapshot,) = journal.read(path)
            links = ((0, (e.mentions[0], id)) for e in snapshot.entities for id in e.mentions)
            name, revision = snapshot.document.name, revision_in(snapshot.document.words)
            self.reference.journals[path] = [Version(name, revision, "gold", tuple(links))]
            if before.get(path) != path.stat().st_ino:
                self.reference.voted_on[name] = self.reference.work_on(name)

    @invariant()
    def an_export_holds_exactly_the_work_or_names_the_cause(self):
        out = self.home / "out.jsonlines"
        for person in (None, PEOPLE[next(self.people_in_turn) % len(PEOPLE)]):
            expected, causes = self.reference.export(person)
            options = [f"--as={person}"] if person else []
            status, printed = run("convert", self.folder, out, "--force", *options)
            if status and not person and self.reference.has_outdated_vote():
                causes.add("changed their work")
            if causes - {"has no work here"} or status:
                assert status == 2 and any(cause in printed for cause in causes), printed
            else:
                assert sorted(map(exported, out.read_text().splitlines())) == expected, printed


def revision_in(words):
    return int(words[7].rpartition("h")[2])


def exported(line):
    document = json.loads(line)
    clusters = sorted(sorted(first for first, _ in each) for each in document["clusters"])
    return document["doc_key"], revision_in(document["sentences"][0]), clusters


TestTeamFolder = TeamFolder.TestCase
# Shrinking a failure takes minutes, and its steps are few enough to read as they are.
TestTeamFolder.settings = settings(max_examples=20, stateful_step_count=15, phases=[Phase.generate])
