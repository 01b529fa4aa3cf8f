"""A chain as a tree of its judgements, in which the one that fused two entities can be found."""

from dataclasses import dataclass

from corefmap.core.annotation import Annotation


@dataclass(frozen=True)
class JudgementBranch:
    """One line in the tree of a chain's judgements. Mentions are ids."""

    mention: int
    parent: int | None  # the other end of the judgement that holds it; None for the first mention
    held: int  # mentions that hang on that judgement; 0 for one that closes a loop
    depth: int
    opens: bool  # starts a side branch


def tree(annotation: Annotation, id: int) -> list[JudgementBranch]:
    """The largest branch goes on at its parent's depth, so that a long chain stays narrow."""
    same = annotation.facts.same
    root = annotation.in_text_order(annotation.chains.chain(id))[0]
    parents: dict[int, int | None] = {root: None}
    children: dict[int, list[int]] = {}
    queue = [root]
    for each in queue:
        children[each] = [m for m in annotation.in_text_order(same[each]) if m not in parents]
        parents |= dict.fromkeys(children[each], each)
        queue += children[each]
    held: dict[int, int] = {}
    for each in reversed(queue):
        held[each] = 1 + sum(held[child] for child in children[each])
    branches: list[JudgementBranch] = []
    listed: set[int] = set()
    stack = [(root, 0, False)]
    while stack:
        each, depth, opens = stack.pop()
        branches.append(JudgementBranch(each, parents[each], held[each], depth, opens))
        loops = [m for m in same[each] if m in listed and m != parents[each]]
        branches += [JudgementBranch(other, each, 0, depth + 1, True) for other in loops]
        listed.add(each)
        if later := children[each][::-1]:
            largest = max(later, key=held.__getitem__)
            stack += [
                (largest, depth, False),
                *((m, depth + 1, True) for m in later if m != largest),
            ]
    return branches
