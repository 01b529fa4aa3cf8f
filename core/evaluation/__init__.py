"""Comparing annotations: the metrics, and agreement between annotators."""

SAMPLES = 5000  # by default, for intervals and the paired test
