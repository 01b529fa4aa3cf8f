"""The undo and redo stacks, over the facts that they change."""

from collections.abc import Callable
from typing import NamedTuple

from corefmap.core.annotation.edits import Action, Edit, Stamp

Apply = Callable[[Edit, Stamp], Edit]
"""Makes an edit, and returns the one that takes it back."""


class UndoStep(NamedTuple):
    """An action that was done, with the edits that take it back."""

    action: Action
    reverse: list[Edit]  # one for each of the action's edits, in the same order


class History:
    """The actions that can be undone, and those that can be redone."""

    def __init__(self) -> None:
        self.done: list[UndoStep] = []
        self.undone: list[Action] = []
        self.last_number = 0

    def add(self, step: UndoStep) -> None:
        self.done.append(step)
        self.undone.clear()
        self.last_number = step.action.number

    def undo(self, apply: Apply) -> Action:
        step = self.done.pop()
        take_back(step, apply)
        self.undone.append(step.action)
        return step.action

    def redo(self, apply: Apply) -> Action:
        action = self.undone.pop()
        self.done.append(perform(action, apply))
        return action


def perform(action: Action, apply: Apply) -> UndoStep:
    """All of an action's edits, or none."""
    step = UndoStep(action, [])
    try:
        for edit in action.edits:
            step.reverse.append(apply(edit, action.stamp))
    except KeyError:
        take_back(step, apply)
        raise
    return step


def take_back(step: UndoStep, apply: Apply) -> None:
    for edit in reversed(step.reverse):
        apply(edit, step.action.stamp)
