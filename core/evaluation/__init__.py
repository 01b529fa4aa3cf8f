"""Comparing annotations: the metrics, and agreement between annotators."""
