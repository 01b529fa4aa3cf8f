"""An annotation and its snapshot depart from a scheme in the same places."""

import random

import pytest

from corefmap.core.annotation import Annotation, linking
from corefmap.core.annotation.attributes import Attribute
from corefmap.core.document import Document
from corefmap.core.language.project_settings import ProjectSettings
from corefmap.core.session.violations import AnnotatedMentions, Violations, violations

ROLE = Attribute("role", "mention", ("a", "b"), required=True)
SIDE = Attribute("side", "entity", ("a", "b"), required=True, types=("a",))
NOTES = "type", "cast", "mention.role", "entity.role", "mention.side", "entity.side"


def annotated(seed):
    chance, annotation = random.Random(seed), Annotation()
    annotation.propose([(2 * n, 2 * n + 1) for n in range(20)])
    for _ in range(25):
        a, b = chance.sample(range(20), 2)
        with annotation.action("edit"):
            if (draw := chance.random()) < 0.3:
                linking.judge(annotation, a, b, draw < 0.25)
            elif draw < 0.4:
                linking.set_non_referring(annotation, a, True)
            elif draw < 0.5:
                linking.settle(annotation, a)
            else:
                linking.set_note(annotation, a, chance.choice(NOTES), chance.choice("aabc"))
        if chance.random() < 0.2:
            annotation.undo()
    return annotation


@pytest.mark.parametrize("singletons", [None, False])
def test_an_open_document_has_the_violations_of_its_snapshot(singletons):
    project = ProjectSettings(types=("a", "b"), attributes=(ROLE, SIDE), singletons=singletons)
    kinds = set()
    for annotation in map(annotated, range(40)):
        found = list(Violations(AnnotatedMentions.of_annotation(annotation), project))
        assert found == violations(annotation.snapshot(Document("text", "x " * 20)), project)
        kinds |= {(each.kind, len(each.values)) for each in found}
    assert kinds >= {("missing", 0), ("type", 1), ("value", 1), ("value", 2)}
