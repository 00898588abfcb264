"""A build's key covers the code that builds it, so an edit there leaves no stale binary."""

from pathlib import Path

import pqfarm
from pqfarm_agents.system.cache import key_of, key_of_files

_AGENTS, _CORE = Path(__file__).parents[2], Path(pqfarm.__file__).parent
# At import, so that it stands for the code that runs, even after an upgrade under a live worker.
_CODE = key_of_files(
    *(_AGENTS / name for name in ("build", "architectures", "system")),
    *(_CORE / name for name in ("model", "intake")),
)


def build_key(*inputs: object) -> str:
    return key_of(_CODE, *inputs)
