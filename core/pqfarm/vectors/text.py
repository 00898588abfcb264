"""From a file's bytes to its text, however it was compressed and saved."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from io import BytesIO

from pqfarm.model.errors import BadInput
from pqfarm.model.text import decode

MAX_BYTES = 256 * 2**20
"""Packed or unpacked. A hundred records of Classic McEliece's largest set are within it."""

_DAMAGE = (OSError, EOFError, RuntimeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


def as_text(content: bytes, name: str) -> str:
    try:
        unpacked = _unpack(content, name)
    except _DAMAGE as error:
        raise BadInput(f"{name} cannot be unpacked: {error}.") from None
    if len(unpacked) > MAX_BYTES:
        raise too_large(name)
    return decode(unpacked)


def too_large(name: str) -> BadInput:
    return BadInput(f"{name} holds more than the limit of {MAX_BYTES >> 20} MiB. Split it.")


def _unpack(content: bytes, name: str) -> bytes:
    """Goes by the content, since files get renamed."""
    stream, most = BytesIO(content), MAX_BYTES + 1
    if content.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=stream).read(most)
    if content.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMAFile(stream).read(most)
    if content.startswith(b"BZh"):
        return bz2.BZ2File(stream).read(most)
    if content.startswith(b"PK\3\4"):
        archive = zipfile.ZipFile(stream)
        members = [member for member in archive.namelist() if not _is_clutter(member)]
        if len(members) != 1:
            raise BadInput(f"{name} holds {len(members)} files. Unpack it, and name one.")
        return archive.open(members[0]).read(most)
    return content


def _is_clutter(member: str) -> bool:
    return member.endswith(("/", ".DS_Store")) or member.startswith("__MACOSX/")
