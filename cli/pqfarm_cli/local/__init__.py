"""Runs jobs on this machine, with no server."""
