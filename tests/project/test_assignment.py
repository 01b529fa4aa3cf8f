"""Documents are shared out evenly, and stay with their people."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.project.release.split import parse_shares, part_for
from corefmap.core.project.team.team_assignment import Assignment, BegunWork, assign

TEAM = ["ana", "bo", "cy", "di", "ed"]


def fresh(count, prefix="chapter"):
    return {f"{prefix}-{number}": BegunWork() for number in range(count)}


def spread(assignment):
    loads = Counter(name for names in assignment.documents.values() for name in names)
    counts = [loads[name] for name in assignment.annotators]
    return max(counts) - min(counts)


@given(st.integers(1, 40), st.integers(1, 4), st.integers(1, 4), st.integers(0, 9))
def test_shares_are_even_and_nothing_moves_but_to_a_newcomer(count, people, overlap, added):
    overlap, team = min(overlap, people), TEAM[:people]
    first = assign(Assignment(), team, overlap, fresh(count))
    assert {len(set(names)) for names in first.documents.values()} == {overlap}
    work = fresh(added, "appendix") | fresh(count)
    grown = assign(first, team, overlap, work)
    assert grown.documents.items() >= first.documents.items()
    joined = assign(grown, ["ed", *team], overlap, work)
    for document, names in joined.documents.items():
        assert set(names) - {"ed"} <= set(grown.documents[document])
        assert len(set(names)) == overlap
    assert max(spread(first), spread(grown)) <= 1 and spread(joined) <= 2
    assert assign(joined, ["ed", *team], overlap, work) == joined


def test_every_pair_shares_documents():
    documents = assign(Assignment(), TEAM[:4], 2, fresh(12)).documents
    assert set(Counter(map(frozenset, documents.values())).values()) == {2}


def test_begun_work_never_moves_and_a_leaver_keeps_only_what_is_finished():
    earlier = Assignment(["ana", "bo"], 1, {name: ["bo"] for name in "abcd"})
    done, begun = BegunWork(["bo"], False, lambda name: True), BegunWork(["bo"])
    work = {"a": done, "b": begun, "c": begun, "d": begun, "e": begun}
    assert {n for (n,) in assign(earlier, TEAM[:3], 1, work).documents.values()} == {"bo"}
    left = assign(earlier, ["ana"], 1, work).documents
    assert (left["a"], left["b"]) == (["bo"], ["ana"])


def test_a_list_edited_by_hand_holds_until_the_overlap_changes():
    earlier = Assignment(TEAM[:3], 1, {"a": ["ana", "cy"], "b": ["bo"]})
    work = dict.fromkeys("abc", BegunWork())
    assert assign(earlier, TEAM[:3], 1, work).documents["a"] == ["ana", "cy"]
    assert {len(names) for names in assign(earlier, TEAM[:3], 3, work).documents.values()} == {3}


def test_a_split_is_near_its_shares_with_numbered_names_and_with_others():
    shares = parse_shares("80/10/10")
    chapters = Counter(part_for(f"chapter-{number:02}", shares) for number in range(1, 21))
    assert abs(chapters["dev"] - 2) <= 1 and abs(chapters["test"] - 2) <= 1
    others = Counter(part_for(a + b + c, shares) for a in TEAM for b in "abcdefgh" for c in "ijklm")
    assert 10 <= others["dev"] <= 30 and 10 <= others["test"] <= 30


def test_the_rule_of_the_split_never_changes():
    shares = parse_shares("0.5, 0.25, 0.25")
    assert [part_for(name, shares) for name in ("mill", "boat", "act 2", "act 3")] == [
        "dev",
        "train",
        "train",
        "test",
    ]
