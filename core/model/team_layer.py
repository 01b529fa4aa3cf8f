from corefmap.core.model.layer import LearnedLayer as TeamLayer  # noqa: F401
