"""Compiles C, C++ and assembly: an implementation's library, and the harness."""
