"""Tells which symmetric primitive a function belongs to, by its name or its file's."""

import re
from pathlib import PurePosixPath

from pqfarm.model.profiles import Primitive

# Only at the start: a scheme's prefix, as in FRODOKEM640AES_keypair, must not count.
_NAMES = {
    Primitive.SHA3: re.compile(r"_*(keccak|c?shake_?(128|256)|sha3_)", re.I),
    Primitive.SHA2: re.compile(r"_*(sha2_?)?sha_?(224|256|384|512)|crypto_hashblocks_sha", re.I),
    Primitive.AES: re.compile(r"_*(br_)?aes(128|192|256)?_", re.I),
}
_FILES = {
    Primitive.SHA3: re.compile(r"(fips202|keccak).*|sha3|c?shake|sponge|sp800-185", re.I),
    Primitive.SHA2: re.compile(r"sha(2|224|256|384|512)(_family)?", re.I),
    Primitive.AES: re.compile(r"aes.*", re.I),
}


def primitive_of(function: str, file: str | None) -> Primitive | None:
    stem = PurePosixPath(file or "").stem
    matching = (
        one for one in Primitive if _NAMES[one].match(function) or _FILES[one].fullmatch(stem)
    )
    return next(matching, None)
