"""Annotate and review coreference in the terminal."""
