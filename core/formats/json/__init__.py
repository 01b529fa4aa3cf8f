"""Annotated JSON: jsonlines, the dialects of other tools, and clusters of character offsets."""
