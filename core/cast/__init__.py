"""A project's cast: the entities that its documents share. See docs/reference/cast.md."""
