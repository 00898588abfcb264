"""Unpacks a zip or a tar in memory. Nothing from it touches a disk."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from functools import partial

from pqfarm.intake.entries import Entries
from pqfarm.intake.limits import MAX_ARCHIVE_BYTES, MAX_ENTRIES, MAX_UNPACKED_BYTES
from pqfarm.intake.upload import Upload, tidy_name
from pqfarm.model.errors import BadInput

ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tgz|txz|tbz2|tar\.(gz|xz|bz2))$", re.I)

_DECOMPRESSORS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"BZh": bz2.open,
}
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error),
    *(EOFError, OSError, ValueError, OverflowError, NotImplementedError, RecursionError),
)
_TAR_MAGIC = slice(257, 262)
_TAR_BYTES_AN_ENTRY = 4 * 512
_ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
_ZIP_ENCRYPTED, _ZIP_UTF8_NAME = 1 << 0, 1 << 11
_MAX_LINK_BYTES = 4_096


def unpack(content: bytes, name: str) -> Upload:
    title = tidy_name(name).replace("\\", "/").rpartition("/")[2] or "the archive"
    require_archive_size(len(content), title)
    entries = Entries(title)
    try:
        if content.startswith(b"PK"):
            _read_zip(content, entries)
        else:
            _read_tar(content, entries)
    except _DAMAGE as error:
        raise BadInput(f"{title} is damaged or cut short ({error}). Pack it again.") from None
    upload = entries.as_upload(ARCHIVE_SUFFIX.sub("", title).strip(". ") or "upload")
    names = upload.below(upload.top)
    if not (names or upload.dangling):
        raise BadInput(f"{title} has no files in it, or only hidden ones. Pack it again.")
    if names and all(map(ARCHIVE_SUFFIX.search, names)):
        raise BadInput(f"{title} holds only archives, such as {names[0]}. Send one of them.")
    return upload


def require_archive_size(size: int, title: str) -> None:
    if size > MAX_ARCHIVE_BYTES:
        raise BadInput(f"{title} is past the limit of {MAX_ARCHIVE_BYTES >> 20} MiB an archive.")


def _read_zip(content: bytes, entries: Entries) -> None:
    # zipfile would first parse the whole directory, however long.
    if content.count(_ZIP_DIRECTORY_ENTRY) > MAX_ENTRIES:
        raise entries.too_many()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise entries.too_large()
        for member in archive.infolist():
            name, read = _zip_name(member), partial(_zip_content, archive, member, entries.title)
            if name.endswith(("/", "\\")):
                entries.admit(name)
            elif stat.S_ISLNK(member.external_attr >> 16):
                entries.add_link(name, read()[:_MAX_LINK_BYTES].decode(errors="surrogateescape"))
            else:
                entries.add_file(name, member.file_size, read)


def _zip_name(member: zipfile.ZipInfo) -> str:
    """Many archivers write UTF-8 without saying so."""
    if not member.flag_bits & _ZIP_UTF8_NAME:
        try:
            return member.filename.encode("cp437").decode()
        except UnicodeError:
            pass
    return member.filename


def _zip_content(archive: zipfile.ZipFile, member: zipfile.ZipInfo, title: str) -> bytes:
    if member.flag_bits & _ZIP_ENCRYPTED:
        raise BadInput(f"{title} is encrypted. Pack it without a password.")
    # For its other methods, zipfile sets no bound on what one block expands to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInput(f"{title} uses a compression other than Deflate. Pack it with that.")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _read_tar(content: bytes, entries: Entries) -> None:
    stream: io.BufferedIOBase = io.BytesIO(content)
    for magic, decompressor in _DECOMPRESSORS.items():
        if content.startswith(magic):
            stream = decompressor(io.BytesIO(content))
    if stream.read(_TAR_MAGIC.stop)[_TAR_MAGIC] != b"ustar":
        raise BadInput(f"{entries.title} is not a .zip, .tar.gz or .tar.xz archive with files.")
    stream.seek(0)
    bounded = _Bounded(stream, entries)
    with tarfile.open(fileobj=bounded, mode="r|", encoding="utf-8") as archive:
        for member in archive:
            if member.size > MAX_UNPACKED_BYTES:
                raise entries.too_large()
            if member.isfile():
                entries.add_file(member.name, member.size, partial(_tar_content, archive, member))
            elif member.issym() or member.islnk():
                entries.add_link(member.name, member.linkname, from_top=member.islnk())
            else:
                entries.admit(member.name)
    while bounded.read(2**20):  # The checksum is at the very end.
        pass


def _tar_content(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    stream = archive.extractfile(member)
    return stream.read() if stream else b""


class _Bounded(io.BytesIO):
    """Counts headers and skipped files too, which cost as much to unpack as the rest."""

    def __init__(self, stream: io.BufferedIOBase, entries: Entries) -> None:
        self._stream, self._entries = stream, entries
        self._left = MAX_UNPACKED_BYTES + MAX_ENTRIES * _TAR_BYTES_AN_ENTRY

    def read(self, size: int | None = -1, /) -> bytes:
        data = self._stream.read(size)
        self._left -= len(data)
        if self._left < 0:
            raise self._entries.too_large()
        return data
