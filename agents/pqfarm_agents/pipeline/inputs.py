"""One hash of everything that a job's result depends on, save its fresh seeds."""

import hashlib
import shutil
from dataclasses import asdict
from functools import cache
from pathlib import Path

import pqfarm
from pqfarm.catalogue import paths
from pqfarm.catalogue.targets import host_target
from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import Counter
from pqfarm_agents.build.tools.toolchain import identify
from pqfarm_agents.drivers.choice import driver_for
from pqfarm_agents.system.cache import key_of
from pqfarm_agents.system.sandbox import Sandbox

_CHECKING_TOOLS = ("valgrind", "clang", "qemu-system-arm", "g++", "rustc", "python3", "node")


def inputs_hash(spec: JobSpec, board: Board) -> str:
    """The job's own baseline changes none of its figures, and nor does the way of flashing."""
    job = spec.model_dump(mode="json", exclude={"baseline": True, "options": {"via"}})
    driver = driver_for(board, spec.options.via, Sandbox(), spec.scheme.deadline_cycles, print)
    platform = driver.platform(Counter.NONE).model_dump(mode="json")
    # The oracle is built by the host's compiler.
    toolchains = [asdict(identify(one.toolchain)) for one in (driver.target, host_target())]
    return key_of("inputs", job, platform, toolchains, _farm_itself())


@cache
def _farm_itself() -> str:
    code = Path(pqfarm.__file__).parent, Path(__file__).parents[1]
    files = [path for folder in code for path in sorted(folder.rglob("*"))]
    files = [path for path in files if path.suffix in (".py", ".c")]
    files += [
        path for folder in (paths.HARNESS, paths.BOARDS) for path in sorted(folder.rglob("*"))
    ]
    digest = hashlib.sha256()
    for path in filter(Path.is_file, (*files, paths.SIMULATOR)):
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    tools = (shutil.which(name) for name in _CHECKING_TOOLS)
    return key_of(digest.hexdigest(), [tool and Path(tool).stat().st_mtime_ns for tool in tools])
