"""The link model by brute force: every cell is worked out afresh from the stored facts."""

from itertools import combinations

from corefmap.core.annotation.cells import Cell


class Reference:
    def __init__(self, facts):
        self.facts = facts
        ids = list(facts.mentions)
        far = len(ids) + 1
        self.distance = {
            (a, b): 0 if a == b else 1 if b in facts.same[a] else far for a in ids for b in ids
        }
        for via in ids:
            for a in ids:
                for b in ids:
                    self.distance[a, b] = min(
                        self.distance[a, b], self.distance[a, via] + self.distance[via, b]
                    )
        self.chain = {a: frozenset(b for b in ids if self.distance[a, b] < far) for a in ids}
        self.conflicts = {
            (a, b)
            for a, b in combinations(sorted(ids), 2)
            if b in facts.different[a] and b in self.chain[a]
        }

    def marked(self, id):
        return bool(self.chain[id] & self.facts.flags["mark"])

    def settled(self, id):
        return self.marked(id) or id in self.facts.flags["non_referring"]

    def verdict(self, a, b):
        if b in self.chain[a]:
            return Cell.SAME
        judged = any(y in self.facts.different[x] for x in self.chain[a] for y in self.chain[b])
        idle = {a, b} & self.facts.flags["non_referring"]
        return (
            Cell.DIFFERENT if judged or idle or (self.marked(a) and self.marked(b)) else Cell.OPEN
        )

    def cell(self, a, b):
        """But for the colour of a conflict's path, of which there may be several."""
        if b in self.facts.same[a]:
            return Cell.JUDGED_SAME
        if b in self.facts.different[a]:
            return Cell.CONFLICT if b in self.chain[a] else Cell.JUDGED_DIFFERENT
        return self.verdict(a, b)
