"""The one step that has the network. It runs a registry's own client, and nobody else's code.

The client never sees the author's files, which could name other servers or scripts to run. It
gets a list of names, versions and hashes that the farm has checked and written itself.
"""

import os
import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from pqfarm.model.errors import FarmError
from pqfarm.model.findings import FindingKind
from pqfarm_agents.system.cache import Files, cached, key_of
from pqfarm_agents.system.outcomes import Failed, failure
from pqfarm_agents.system.processes import TO_COLLECT, collect, owned, require_not_killed

MAX_PACKAGES = 300
MAX_BYTES = 512 * 2**20

_PATIENCE_SECONDS = 900
_UNREACHABLE = re.compile(
    r"Retrying|Connection\w*Error|spurious network|resolve host|ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT"
)
_WRONG_PIN = re.compile(
    r"DO NOT MATCH THE HASHES|No matching distribution|requires a different Python"
    r"|checksum for .* changed|failed to verify the checksum|failed to select a version"
    r"|no matching package|ETARGET|E404"
)


def downloaded(pins: object, fetch: Callable[[Path], Files]) -> Files:
    """`fetch` gets an empty folder. Pins name their bytes, so it is called once for them."""

    def make() -> Files:
        with tempfile.TemporaryDirectory(prefix="pqfarm-download-") as folder:
            return fetch(Path(folder))

    return cached(key_of("download", pins), make)


def run_client(command: Sequence[str], folder: Path) -> None:
    """With the agent's own environment, which may name a mirror or a proxy."""
    with owned(command, cwd=folder, **TO_COLLECT) as child:
        finished = collect(child, _PATIENCE_SECONDS)
    if finished.status == 0:
        return
    require_not_killed("The download of its dependencies", finished.status)
    # A mirror's address may hold a password.
    said = re.sub(r"\w+://\S+", "(address)", finished.output.strip())[-2_000:]
    if _WRONG_PIN.search(said) and not _UNREACHABLE.search(finished.output):
        raise bad_pins(f"The registry does not have its dependencies as they are pinned:\n{said}")
    raise FarmError(f"Cannot download its dependencies, which needs the network once:\n{said}")


def bad_pins(message: str) -> Failed:
    return failure(FindingKind.BAD_DEPENDENCY, message)


def require_few(count: int, file: str) -> None:
    if count > MAX_PACKAGES:
        raise bad_pins(f"{file} is past the limit of {MAX_PACKAGES} packages.")


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise bad_pins(f"Its dependencies are past the limit of {MAX_BYTES >> 20} MiB.")


def files_below(folder: Path) -> Files:
    """Links are left out, since they could lead anywhere."""
    found = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    paths = [path for path in found if path.is_file() and not path.is_symlink()]
    require_small(sum(path.stat().st_size for path in paths))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
