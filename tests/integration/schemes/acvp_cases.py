"""NIST's ACVP cases for one parameter set."""

import json
import lzma
from functools import cache
from types import SimpleNamespace

from tests.support.shared_data import acvp_groups, shared_file

_HEXADECIMAL = {"seed", "skSeed", "skPrf", "pkSeed", "pk", "sk", "message", "context", "mu"}
_HEXADECIMAL |= {"rnd", "additionalRandomness", "signature", "d", "z", "ek", "dk", "m", "c", "k"}


def acvp_cases(
    algorithm: str, parameter_set: str, function: str | None = None
) -> list[SimpleNamespace]:
    """Each has the keys of its group too."""
    cases = [
        SimpleNamespace(**{key: _decoded(key, value) for key, value in (group | case).items()})
        for group in _groups(algorithm)
        if group["parameterSet"] == parameter_set and group.get("function") == function
        for case in group["tests"]
    ]
    assert cases
    return cases


def _decoded(key, value):
    return bytes.fromhex(value) if key in _HEXADECIMAL else value


@cache
def _groups(algorithm: str) -> list[dict]:
    folder = shared_file(f"data/vectors/acvp/{algorithm}")
    if (folder / "internalProjection.json.xz").exists():
        return acvp_groups(algorithm)
    prompts, results = (
        json.loads(lzma.decompress((folder / f"{name}.json.xz").read_bytes()))["testGroups"]
        for name in ("prompt", "expectedResults")
    )
    answers = {case["tcId"]: case for group in results for case in group["tests"]}
    return [
        group | {"tests": [case | answers[case["tcId"]] for case in group["tests"]]}
        for group in prompts
    ]
