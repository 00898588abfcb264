"""The part of the harness that the library's rng.c draws from."""

from pqfarm.catalogue import paths

GENERATORS = [paths.HARNESS / "runtime" / name for name in ("randomness.c", "drbg.c", "aes256.c")]
