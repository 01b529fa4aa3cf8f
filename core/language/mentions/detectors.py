"""The ways to find mentions, by the names that `--detector` takes."""

MODEL, CRF, RULES = DETECTORS = "model", "crf", "rules"
