"""How much one upload may hold. `SourceTree` bounds each implementation within it."""

MAX_ARCHIVE_BYTES = 64 * 2**20
MAX_UNPACKED_BYTES = 256 * 2**20
MAX_ENTRIES = 20_000
MAX_IMPLEMENTATIONS = 1_000
MAX_TAKEN_BYTES = 512 * 2**20
"""Over all its implementations, since links let many of them hold the same file."""
