"""The map: a self-organising map of link feature vectors. See docs/reference/map.md."""
