"""What C++ needs beyond C: C linkage at the harness's side."""

from collections.abc import Iterable
from pathlib import Path

from pqfarm_agents.build.c.harness import public_headers
from pqfarm_agents.system.cache import Files

FLAGS = ("-std=gnu++17", "-I../c-linkage", "-include", "../c-linkage/pqfarm_api.h")


def with_c_linkage(api_headers: Iterable[str], own_files: Iterable[str]) -> Files:
    """Stand-ins for the farm's headers; and the API's own, read first so that it links from C."""
    own = {Path(name).name for name in own_files}
    farms = (Path(path) for path in public_headers() if path.count("/") == 2)
    wrapped = {path.name: [f"../{path}"] for path in farms if path.name not in own}
    wrapped["pqfarm_api.h"] = list(api_headers)
    return {f"c-linkage/{name}": _wrapping(headers) for name, headers in wrapped.items()}


def _wrapping(headers: Iterable[str]) -> bytes:
    includes = "".join(f'#include "{header}"\n' for header in headers)
    return f'extern "C" {{\n{includes}}}\n'.encode()
