"""Marking a document finished, which a project allows only within its scheme."""

from corefmap.core.annotation import marking
from corefmap.core.annotation.edits import Finish
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.session.session import Session
from corefmap.core.session.violations import AnnotatedMentions, Violations, under_earlier_guidelines


def is_confirmed(session: Session) -> bool:
    """Whether it is finished, under the guidelines as they are now."""
    facts = session.annotation.facts
    return facts.finished and not under_earlier_guidelines(
        facts.guidelines, session.options.project
    )


def finished_notices(session: Session) -> list[str]:
    """What to say on opening a finished document whose project has changed since."""
    project = session.options.project
    if not session.annotation.facts.finished or not project.root or session.locked:
        return []
    if Violations(AnnotatedMentions.of_annotation(session.annotation), project):
        departs = "this finished document departs from the project's scheme"
        return [departs + ": {document.findings} shows where"]
    earlier = "this document was finished under earlier guidelines: {document.finish} confirms it"
    return [] if is_confirmed(session) else [earlier]


def finish(session: Session, attribute_key: str, type_key: str) -> str:
    """One undo step, which also deletes the singletons that do not count. Returns what it did."""
    mentions, project = AnnotatedMentions.of_annotation(session.annotation), session.options.project
    if found := Violations(mentions, project):
        values = sum(each.attribute is not None for each in found)
        if values:
            cause = f"the project needs {counted(values, 'more attribute value')}"
            raise CorefmapError(cause, f"close this list and press {attribute_key}")
        cause = f"the project's scheme does not allow the type of {counted(len(found), 'entity')}"
        raise CorefmapError(cause, f"go to each with Enter, and change it with {type_key}")
    alone = mentions.ids[mentions.singletons(project)].tolist()
    what = "mark the document finished"
    what += f", without its {counted(len(alone), 'singleton')}" * bool(alone)
    with session.act(what) as annotation:
        for id in alone:
            marking.delete(annotation, id)
        annotation.edit(Finish(True, project.guidelines_digest))
    return what
