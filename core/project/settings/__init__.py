"""`corefmap.toml`, and the guidelines and the cast that go with it."""
