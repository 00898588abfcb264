"""The architectures, by the name that a target's `board.toml` gives."""

from pqfarm.catalogue.targets import Target
from pqfarm.model.errors import unknown_name
from pqfarm_agents.architectures.base import Architecture
from pqfarm_agents.architectures.cortex_m import CORTEX_M
from pqfarm_agents.architectures.x86_64 import X86_64

ARCHITECTURES = {"cortex-m4": CORTEX_M, "x86-64": X86_64}


def architecture_of(target: Target) -> Architecture:
    name = target.toolchain.architecture
    if name in ARCHITECTURES:
        return ARCHITECTURES[name]
    if "architecture" in target.toolchain.model_fields_set:
        raise unknown_name("architecture", name, ARCHITECTURES)
    # The folder was written for 0.1, which had no such key and ran nothing but these two.
    return CORTEX_M if target.firmware else X86_64
