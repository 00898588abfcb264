"""Finds and crafts the corner cases under schemes/*/corners: `python -m scripts.corner_cases`."""
