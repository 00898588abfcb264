"""Runs a family's crafter, and shortens the bytes of its cases to runs."""

import re

from pqfarm.model.corners import Corners, CraftedCase, CraftedKey

from .programs import Subject

# Coefficients of up to 13 bits repeat within 13 bytes. A count has at most five digits.
_RUN = re.compile(rb"(.{1,13}?)\1{4,99998}", re.DOTALL)


def craft(subject: Subject) -> Corners:
    keys: dict[CraftedKey, int] = {}
    cases = []
    for line in subject.run("cases", "craft"):
        fields = dict(field.split("=", 1) for field in line.split("\t"))
        key = CraftedKey(**_shortened(fields, "pk", "sk"))
        case = fields | _shortened(fields, "ct", "msg", "sm")
        number = keys.setdefault(key, len(keys)) if key.pk or key.sk else None
        place = {"key": number, "operations": case["operations"].split()}
        cases.append(CraftedCase.model_validate(case | place, extra="ignore"))
    return Corners(crafted=tuple(cases), keys=tuple(keys))


def _shortened(fields: dict[str, str], *names: str) -> dict[str, str]:
    return {name: as_runs(bytes.fromhex(fields[name])) for name in names if name in fields}


def as_runs(value: bytes) -> str:
    parts, end = [], 0
    for run in _RUN.finditer(value):
        parts += [value[end : run.start()].hex(), f"{run[1].hex()}*{len(run[0]) // len(run[1])}"]
        end = run.end()
    return " ".join(filter(None, [*parts, value[end:].hex()]))
