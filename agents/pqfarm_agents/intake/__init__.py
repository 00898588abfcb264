"""Asks a repository's own build system how its implementations are compiled."""
