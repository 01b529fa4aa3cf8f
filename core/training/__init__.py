"""Everything that makes weights. Nothing else in `core` imports it."""
