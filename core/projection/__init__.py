"""Chains carried from a text onto its translation (Srivastava et al. 2017)."""
