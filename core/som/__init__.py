"""The map: a self-organising map of link feature vectors. See docs/map.md."""
