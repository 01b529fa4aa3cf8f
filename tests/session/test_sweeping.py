from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefmap.core.annotation import cells, linking
from corefmap.core.annotation.cells import Cell
from corefmap.core.errors import CorefmapError
from corefmap.core.session import sweeps
from corefmap.core.session.sweeps import LinkOutcome, SweepEffect
from tests.session.mapped import bench_of, links_of
from tests.tui.driving import chains_of

SIX = "[a] [b] [c] [d] [e] [f]."
ALL = list(combinations(range(6), 2))


def states(session, links):
    return cells.verdicts(session.annotation, links.earlier, links.later)


def test_three_judgements_settle_six_links_in_one_undo_step():
    session = bench_of("[a] [b] [c] [d].")
    sweep = sweeps.preview(session, links_of(session, *combinations(range(4), 2)), True)
    assert sweep.effect == SweepEffect(labelled=6, merges=3, longest=4)
    assert len(chains_of(session.snapshot())) == 4
    sweeps.apply(session, sweep)
    assert chains_of(session.snapshot()) == [["a", "b", "c", "d"]]
    assert session.undo().stamp.how == "sweep"
    assert len(chains_of(session.snapshot())) == 4


def test_two_settled_entities_are_not_fused_through_a_mention_between_them():
    session = bench_of("[Ada]1 and [Bo]2 and [she].")
    sweep = sweeps.preview(session, links_of(session, (0, 2), (1, 2), (0, 1)), True)
    assert sweep.outcomes.tolist() == [
        LinkOutcome.OTHERWISE,
        LinkOutcome.JUDGED,
        LinkOutcome.OTHERWISE,
    ]


def test_a_link_that_is_left_out_is_not_settled_by_way_of_others():
    session = bench_of("[a] [b] [c].")
    links = links_of(session, (0, 1), (1, 2), (0, 2))
    sweeps.apply(session, sweeps.preview(session, links, True, left_out=[0]))
    assert chains_of(session.snapshot()) == [["a"], ["b", "c"]]
    assert states(session, links).tolist() == [Cell.OPEN, Cell.SAME, Cell.OPEN]


def test_too_many_open_links_are_refused(monkeypatch):
    monkeypatch.setattr(sweeps, "MOST_OPEN", 10)
    session = bench_of(SIX)
    with pytest.raises(CorefmapError, match="select fewer nodes"):
        sweeps.preview(session, links_of(session, *ALL), False)


@given(
    st.lists(st.tuples(st.sampled_from(ALL), st.booleans()), max_size=4),
    st.sets(st.integers(0, 5), max_size=3),
    st.lists(st.sampled_from(ALL), min_size=1, unique=True),
    st.sets(st.integers(0, 4), max_size=2),
    st.booleans(),
)
def test_a_sweep_does_what_its_preview_says_and_overrides_nothing(
    judged, settled, chosen, left_out, same
):
    session = bench_of(SIX)
    with session.act("before") as annotation:
        for pair, verdict in judged:
            linking.judge(annotation, *pair, verdict)
        for id in settled:
            linking.settle(annotation, id)
    links, everything = links_of(session, *chosen), links_of(session, *ALL)
    before, conflicts = states(session, everything), set(annotation.chains.conflicts)
    was_open, chains = states(session, links) == Cell.OPEN, len(annotation.chains.members)
    sweep = sweeps.preview(session, links, same, left_out)
    assert (states(session, everything) == before).all()

    sweeps.apply(session, sweep)
    decided = before != Cell.OPEN
    assert (states(session, everything)[decided] == before[decided]).all()
    assert annotation.chains.conflicts == conflicts
    assert chains - len(annotation.chains.members) == sweep.effect.merges
    label, opposite = (Cell.SAME, Cell.DIFFERENT)[:: 1 if same else -1]
    expected = {LinkOutcome.LEFT_OUT: Cell.OPEN, LinkOutcome.OTHERWISE: opposite}
    after = states(session, links).tolist()
    assert after == [expected.get(outcome, label) for outcome in sweep.outcomes.tolist()]
    assert not any(after[i] == label and was_open[i] for i in left_out if i < len(chosen))


def test_a_large_sweep_leaves_every_link_as_the_chains_say():
    session = bench_of(" ".join(f"[w{n}]" for n in range(60)))
    everything = list(combinations(range(60), 2))
    sweeps.apply(session, sweeps.preview(session, links_of(session, *everything[::9]), False))
    expected = [Cell.OPEN if n % 9 else Cell.DIFFERENT for n in range(len(everything))]
    assert states(session, links_of(session, *everything)).tolist() == expected
