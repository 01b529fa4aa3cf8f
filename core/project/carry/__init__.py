"""Moving work onto a source that has changed."""
