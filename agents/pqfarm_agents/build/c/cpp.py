"""What C++ needs beyond C: C linkage at the harness's side, and the system's libraries."""

import os
import platform
from collections.abc import Iterable, Sequence
from pathlib import Path

from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Finding
from pqfarm_agents.build.c.harness import public_headers
from pqfarm_agents.build.tools.toolchain import not_installed, stamp
from pqfarm_agents.system.cache import Files
from pqfarm_agents.system.outcomes import Skipped

ALLOWED_LIBRARIES = "PQFARM_SYSTEM_LIBRARIES"
FLAGS = ("-std=gnu++17", "-I../c-linkage", "-include", "../c-linkage/pqfarm_api.h")

_MULTIARCH = f"/usr/lib/{platform.machine()}-linux-gnu"
_LIBRARY_FOLDERS = (_MULTIARCH, "/usr/lib64", "/usr/lib", "/usr/local/lib")


def with_c_linkage(api_headers: Iterable[str], own_files: Iterable[str]) -> Files:
    """Stand-ins for the farm's headers; and the API's own, read first so that it links from C."""
    own = {Path(name).name for name in own_files}
    farms = (Path(path) for path in public_headers() if path.count("/") == 2)
    wrapped = {path.name: [f"../{path}"] for path in farms if path.name not in own}
    wrapped["pqfarm_api.h"] = list(api_headers)
    return {f"c-linkage/{name}": _wrapping(headers) for name, headers in wrapped.items()}


def system_libraries(names: Sequence[str]) -> list[str]:
    """What tells each from another version of it. Raises Skipped unless all may be linked."""
    allowed = os.environ.get(ALLOWED_LIBRARIES, "").lower().replace(",", " ").split()
    if not set(names) <= set(allowed):
        message = (
            f"It links system libraries that this machine does not allow. Its admin can allow "
            f"them: {ALLOWED_LIBRARIES}={','.join(dict.fromkeys([*allowed, *names]))}"
        )
        raise Skipped(Finding(kind=FindingKind.LIBRARY_NOT_ALLOWED, message=message))
    return [stamp(_find_library(name)) for name in names]


def _find_library(name: str) -> Path:
    for folder in _LIBRARY_FOLDERS:
        for path in (Path(folder, f"lib{name}{suffix}") for suffix in (".so", ".a")):
            if path.exists():
                return path
    raise not_installed(f"the library {name}", f"apt install lib{name}-dev")


def _wrapping(headers: Iterable[str]) -> bytes:
    includes = "".join(f'#include "{header}"\n' for header in headers)
    return f'extern "C" {{\n{includes}}}\n'.encode()
