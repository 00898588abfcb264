"""The commands that measure an entry again, on anyone's machine."""

import shlex

from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import Effort
from pqfarm_orchestrator.leaderboard.recording import bundled_hash


def reproducing_commands(spec: JobSpec, sources_url: str) -> list[str]:
    scheme, implementation = spec.scheme, spec.implementation
    options = ["--target", spec.target, *spec.options.build_arguments]
    options += ["--thorough"] if spec.options.effort is Effort.THOROUGH else []
    if bundled_hash(scheme.id, implementation.name) == implementation.source_hash:
        return [shlex.join(["pqfarm", "run", f"{scheme.id}/{implementation.name}", *options])]
    archive = f"{implementation.source_hash[:12]}.zip"
    named = f"new:{scheme.id}" if scheme.standing == "unknown" else scheme.id
    return [
        shlex.join(["curl", "--output", archive, sources_url]),
        shlex.join(["pqfarm", "run", archive, "--scheme", named, *options]),
    ]
