"""Cycles, stack and profiles, and comparisons with a baseline."""
