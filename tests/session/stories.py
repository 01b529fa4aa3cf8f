"""A story that the bundled model reads well, in which tests plant errors."""

from dataclasses import replace

from msgspec import structs

from corefmap.core.formats import journal
from tests.tui.texts import snapshot

RIGHT = (
    "[Ada Lind]1 bought [an old mill]2 near [Bergen]3. [She]1 repaired [the mill]2 with "
    "[[her]1 brother Tom]4. [He]4 fixed [the roof]5, and [she]1 painted [the doors]6. "
    "[Tom]4 was tired, so [he]4 drove back to [Bergen]3. [Ada]1 thanked [him]4 in [a letter]7. "
    "[She]1 still lives in [the mill]2 with [[her]1 two dogs]8. [They]8 sleep in [the kitchen]9."
)
WRONG_LINK = RIGHT.replace("so [he]4", "so [he]2")
MISSING = RIGHT.replace("thanked [him]4", "thanked him")
EXTRA = RIGHT.replace("was tired, so", "[was tired, so]10")
WRONG_SPAN = RIGHT.replace("in [a letter]7", "[in a letter]7")


def write(folder, marked, name="story", machine_made=False):
    given = snapshot(marked, name)
    if machine_made:
        entities = [structs.replace(entity, settled=False) for entity in given.entities]
        given = replace(given, entities=entities, machine_made=True)
    path = folder / f"{name}.coref.jsonl"
    path.write_bytes(journal.dumps(given))
    return path
