"""Schemes, sources, jobs and results: the data that every other layer speaks of."""
