"""Implementations in Rust, Python and JavaScript."""
