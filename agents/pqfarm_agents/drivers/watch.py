"""Tells the simulator what to watch, in the file that `--observe` takes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from pqfarm.catalogue.targets import Firmware
from pqfarm.model.schemes import ByteRange
from pqfarm_agents.build.binaries.layout import SymbolMap

_GUARD_BYTES = 32
"""Before each buffer: `PQFARM_GUARD` in harness/runtime/binding.h."""
_CALLS_OF_AN_EXCHANGE = 3


@dataclass(frozen=True)
class Secrets:
    in_secret_key: Sequence[ByteRange]
    public_values: Sequence[bytes]


@dataclass(frozen=True)
class Watch:
    """The ABI is always watched. Unless there are secrets, the first exchange is profiled."""

    secrets: Secrets | None = None
    cycles: int | None = None
    """Of each call. A longer one runs on unwatched, and has no profile."""

    def plan(self, layout: SymbolMap, firmware: Firmware) -> bytes:
        ram = firmware.ram
        plan = {
            "functions": layout.starts,
            "code": layout.code,
            "harness_code": (layout.code[0], layout.address("pqfarm_harness_code_end")),
            "ram": (ram.origin, ram.origin + ram.bytes),
            "outputs": [layout.span("pqfarm_reported_length")],
            "stack": (layout.address("pqfarm_stack_bottom"), layout.address("pqfarm_stack_top")),
            "heap_size_at": layout.find("pqfarm_heap_bytes"),
            "profiled_calls": 0 if self.secrets else _CALLS_OF_AN_EXCHANGE,
            "watched_cycles": self.cycles,
            "secrets": _secrets_plan(self.secrets, layout) if self.secrets else None,
        }
        return json.dumps(plan).encode()


def _secrets_plan(secrets: Secrets, layout: SymbolMap) -> dict[str, object]:
    key = layout.address("pqfarm_secret_key") + _GUARD_BYTES
    return {
        "ranges": [(key + start, key + end) for start, end in secrets.in_secret_key],
        "public_values": [list(value) for value in secrets.public_values],
        "randombytes": layout.find("randombytes"),
        "declassify": layout.find("crypto_declassify"),
    }
