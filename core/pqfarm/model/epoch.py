"""Figures from different epochs are never ranked or compared together."""

EPOCH = 2
"""Raise it with any change to the symmetric library, the timed harness code or the build flags."""
