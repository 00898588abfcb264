"""The host's libraries: those that all code may call, and those that its admin allows."""

import os
import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqfarm.catalogue.targets import Target
from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Finding
from pqfarm_agents.build.binaries.elf import needed_libraries
from pqfarm_agents.build.tools.toolchain import Tools, not_installed, stamp
from pqfarm_agents.system.outcomes import Skipped

ALLOWED_LIBRARIES = "PQFARM_SYSTEM_LIBRARIES"
OPENSSL = "crypto"
"""A board has its hashes and AES too, from the farm's symmetric library."""

_MULTIARCH = f"/usr/lib/{platform.machine()}-linux-gnu"
_FOLDERS = (_MULTIARCH, "/usr/lib64", "/usr/lib", "/usr/local/lib")


@dataclass(frozen=True)
class _Supplied:
    title: str
    header: str
    version_macros: str


_SUPPLIED = {
    OPENSSL: _Supplied(
        "OpenSSL",
        "openssl/opensslv.h",
        "OPENSSL_VERSION_MAJOR OPENSSL_VERSION_MINOR OPENSSL_VERSION_PATCH",
    ),
    "gmp": _Supplied(
        "GMP", "gmp.h", "__GNU_MP_VERSION __GNU_MP_VERSION_MINOR __GNU_MP_VERSION_PATCHLEVEL"
    ),
}


def library_files(asked: Sequence[str], target: Target) -> dict[str, Path]:
    """All that a program is linked against. Raises Skipped unless it may have those asked for."""
    if target.firmware:
        return {}
    others = [name for name in asked if name not in _SUPPLIED]
    allowed = os.environ.get(ALLOWED_LIBRARIES, "").lower().replace(",", " ").split()
    if not set(others) <= set(allowed):
        message = (
            f"It links system libraries that this machine does not allow. Its admin can allow "
            f"them: {ALLOWED_LIBRARIES}={','.join(dict.fromkeys([*allowed, *others]))}"
        )
        raise Skipped(Finding(kind=FindingKind.LIBRARY_NOT_ALLOWED, message=message))
    found = {name: _find(name) for name in (*others, *_SUPPLIED)}
    if missing := next((name for name in others if not found[name]), None):
        raise not_installed(f"the library {missing}", f"apt install lib{missing}-dev")
    return {name: path for name, path in found.items() if path}


def library_stamps(asked: Sequence[str], target: Target) -> list[str]:
    """What tells each from another version of it."""
    return [stamp(path) for path in library_files(asked, target).values()]


def library_flags(asked: Sequence[str], target: Target) -> tuple[str, ...]:
    flags = [f"-l{name}" for name in library_files(asked, target)]
    return ("-Wl,--push-state,--as-needed", *flags, "-Wl,--pop-state") if flags else ()


def libraries_used(program: bytes, asked: Sequence[str], tools: Tools) -> Iterator[str]:
    """For the record, such as `OpenSSL 3.0.19`."""
    needed = needed_libraries(program)
    for name, one in _SUPPLIED.items():
        if any(file.startswith(f"lib{name}.") for file in needed):
            yield f"{one.title} {'.'.join(tools.expand(one.header, one.version_macros).split())}"
    yield from (name for name in asked if name not in _SUPPLIED)


def _find(name: str) -> Path | None:
    paths = (Path(folder, f"lib{name}{suffix}") for folder in _FOLDERS for suffix in (".so", ".a"))
    return next(filter(Path.exists, paths), None)
