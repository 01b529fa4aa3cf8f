"""Searching a folder, and changing all hits."""
