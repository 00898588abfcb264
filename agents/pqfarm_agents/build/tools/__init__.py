"""Compilers and binary tools, run in the sandbox."""
