"""The parts of the screen. They draw state, and never change an annotation."""
