from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.annotation import cells, linking
from corefmap.core.annotation.cells import Cell
from corefmap.core.errors import CorefmapError
from corefmap.core.session import sweeps
from corefmap.core.session.choices import Choice
from corefmap.core.session.reading_pass import ReadingPass
from tests.session.mapped import bench_of, links_of, machine_made
from tests.tui.driving import chains_of

SIX = "[a] [b] [c] [d] [e] [f]."
ALL = list(combinations(range(6), 2))


def states(session, links):
    return cells.verdicts(session.annotation, links.earlier, links.later)


def previewed(session, links, same=True):
    return sweeps.preview(session.annotation, links, same)()


def swept(session, links, same=True):
    sweeps.apply(session, previewed(session, links, same).groups, same)


def settled(session):
    return session.annotation.rows.settled.tolist()


def test_a_group_is_linked_and_settled_but_for_its_first_mention_in_one_undo_step():
    session = bench_of("[a] [b] [c] [d].")
    (group,) = previewed(session, links_of(session, *combinations(range(4), 2))).groups
    assert (len(group.members), group.links, group.settles) == (4, 6, 3)
    assert len(chains_of(session.snapshot())) == 4
    sweeps.apply(session, [group], True)
    assert chains_of(session.snapshot()) == [["a", "b", "c", "d"]]
    assert settled(session) == [False, True, True, True]
    assert session.undo().stamp.how == "sweep"
    assert len(chains_of(session.snapshot())) == 4 and not any(settled(session))


def test_two_swept_groups_may_still_be_one_entity():
    session = bench_of("[Ada] [Ada] [she] [she].")
    swept(session, links_of(session, (0, 1), (2, 3)))
    assert states(session, links_of(session, (1, 3))).tolist() == [Cell.OPEN]
    reading = ReadingPass(session)
    reading.take(0, Choice(None))
    assert reading.next_unsettled() == 2
    reading.take(2, Choice(1))
    assert chains_of(session.snapshot()) == [["Ada", "Ada", "she", "she"]] and all(settled(session))


def test_two_settled_entities_are_not_fused_through_a_mention_between_them():
    session = bench_of("[Ada]1 and [Bo]2 and [she].")
    sweep = previewed(session, links_of(session, (0, 2), (1, 2), (0, 1), confidence=[0.9, 0.6, 0]))
    assert [[member.id for member in group.members] for group in sweep.groups] == [[0, 2]]
    assert sweep.otherwise == 2


def test_a_mention_that_is_left_out_stays_open_and_the_rest_stay_together():
    session = bench_of("[a] [b] [c].")
    (group,) = previewed(session, links_of(session, (0, 1), (1, 2))).groups
    sweeps.apply(session, [group.without([1])], True)
    assert chains_of(session.snapshot()) == [["a", "c"], ["b"]]
    assert settled(session) == [False, False, True] and group.without([0, 1]) is None


@pytest.mark.parametrize(("pronominal", "groups"), [(True, 2), (False, 1)])
def test_one_weak_link_of_a_pronoun_does_not_join_two_runs(pronominal, groups):
    session, path = bench_of(SIX), list(pairwise(range(6)))
    confidence = [0.99, 0.99, 0.95, 0.99, 0.99]
    sweep = previewed(
        session, links_of(session, *path, confidence=confidence, pronominal=pronominal)
    )
    assert (len(sweep.groups), sweep.withheld) == (groups, groups - 1)


def test_a_sweep_confirms_only_the_machines_links_that_it_lists():
    session = bench_of(machine_made("[a]1 [b]1 [c]1 [d]1."))
    (group,) = previewed(session, links_of(session, (1, 2))).groups
    assert group.others == 2
    sweeps.apply(session, [group], True)
    assert settled(session) == [False, False, True, False]
    assert previewed(session, links_of(session, (1, 2))).already == 1


def test_too_many_open_links_are_refused(monkeypatch):
    monkeypatch.setattr(sweeps, "MOST_OPEN", 10)
    session = bench_of(SIX)
    with pytest.raises(CorefmapError, match="select fewer nodes"):
        previewed(session, links_of(session, *ALL), False)


@given(
    st.lists(st.tuples(st.sampled_from(ALL), st.booleans()), max_size=4),
    st.sets(st.integers(0, 5), max_size=3),
    st.lists(st.sampled_from(ALL), min_size=1, unique=True),
    st.booleans(),
)
def test_a_sweep_does_what_its_preview_says_and_overrides_nothing(judged, marked, chosen, same):
    session = bench_of(SIX)
    with session.act("before") as annotation:
        for pair, verdict in judged:
            linking.judge(annotation, *pair, verdict)
        for id in marked:
            linking.settle(annotation, id)
    links, everything = links_of(session, *chosen), links_of(session, *ALL)
    before, conflicts = states(session, everything), set(annotation.chains.conflicts)
    sweep = previewed(session, links, same)
    assert (states(session, everything) == before).all()

    sweeps.apply(session, sweep.groups, same)
    decided = before != Cell.OPEN
    assert (states(session, everything)[decided] == before[decided]).all()
    assert annotation.chains.conflicts == conflicts
    after = states(session, links).tolist()
    assert after.count(Cell.DIFFERENT if same else Cell.SAME) == sweep.otherwise
    assert Cell.OPEN not in after
    promised = [m.id for group in sweep.groups for m in group.members if m.settles]
    assert annotation.rows.settled[promised].all()


def test_a_large_sweep_leaves_every_link_as_the_chains_say():
    session = bench_of(" ".join(f"[w{n}]" for n in range(60)))
    everything = list(combinations(range(60), 2))
    swept(session, links_of(session, *everything[::9]), False)
    expected = [Cell.OPEN if n % 9 else Cell.DIFFERENT for n in range(len(everything))]
    assert states(session, links_of(session, *everything)).tolist() == expected


def test_a_pronoun_joins_by_its_likeliest_link_alone_also_in_a_later_sweep():
    session = bench_of("[Bo] met [Al]. [He] sang.")
    links = links_of(session, (0, 2), (1, 2), confidence=[0.99, 0.98], pronominal=True)
    assert sweeps.may_settle(session.annotation, links)
    sweeps.apply(session, sweeps.preview(session.annotation, links, True)().groups, True)
    assert session.annotation.rows.members(2).tolist() == [0, 2]
    assert not sweeps.may_settle(session.annotation, links)
    assert not sweeps.preview(session.annotation, links, True)().groups
