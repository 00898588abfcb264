"""Keeps what is slow to make, under the hash of everything that went into it."""

import hashlib
import json
import os
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pqfarm.catalogue import paths

Files = dict[str, bytes]

_MAX_BYTES = 4 * 2**30


def key_of(*inputs: object) -> str:
    """Inputs are JSON values; bytes, at any depth, count by their hash."""
    text = json.dumps(inputs, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()


def cached(key: str, make: Callable[[], Files]) -> Files:
    files = load(key)
    if files is None:
        files = make()
        store(key, files)
    return files


def load(key: str) -> Files | None:
    """An entry that fails its checksums counts as missing."""
    try:
        with zipfile.ZipFile(_path(key)) as entry:
            files = {name: entry.read(name) for name in entry.namelist()}
    except (OSError, EOFError, zipfile.BadZipFile):
        return None
    with suppress(OSError):
        _path(key).touch()
    return files


def store(key: str, files: Files) -> None:
    """A cache that cannot be written costs time, and nothing else."""
    path = _path(key)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent)
        try:
            with os.fdopen(descriptor, "wb") as stream, zipfile.ZipFile(stream, "w") as entry:
                for name, content in files.items():
                    entry.writestr(name, content)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        if key.endswith("00"):  # One store in 256 pays for the scan.
            _drop_least_recently_used(path.parent)


def _path(key: str) -> Path:
    return paths.cache_folder() / "entries" / key


def _drop_least_recently_used(folder: Path) -> None:
    entries = [(entry.stat(), entry) for entry in folder.iterdir()]
    total = 0
    for status, entry in sorted(entries, key=lambda pair: -pair[0].st_mtime):
        total += status.st_size
        if total > _MAX_BYTES:
            entry.unlink(missing_ok=True)
