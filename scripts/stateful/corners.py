"""Valid signatures on the edges of LMS and XMSS, made with no help from the references."""

import re
from collections.abc import Iterator

from pqfarm.catalogue.schemes import CatalogueEntry, catalogue
from pqfarm.model.corners import Corners, CraftedCase, CraftedKey
from pqfarm.model.operations import Operation
from pqfarm.model.schemes import Scheme

from . import lms, xmss
from .edges import EDGES

_FITTERS = {"LMS": lms.fit, "XMSS": xmss.fit}


def subjects() -> Iterator[CatalogueEntry]:
    """A case of XMSS holds real chains, which take room, so only some of its sets have any."""
    for entry in catalogue().values():
        scheme = entry.scheme
        if scheme.family == "LMS" or (scheme.family == "XMSS" and scheme.featured):
            yield entry


def craft(scheme: Scheme) -> Corners:
    cases, keys = [], list[CraftedKey]()
    for edge in EDGES:
        key, signature = _FITTERS[scheme.family](scheme, edge)
        case = CraftedCase(
            description=f"a valid signature {edge.description}",
            operations=(Operation.VERIFY,),
            key=len(keys),
            seed="1" * 32,
            sm=_as_runs(signature + edge.message),
        )
        cases.append(case)
        keys.append(CraftedKey(pk=_as_runs(key)))
    return Corners(crafted=tuple(cases), keys=tuple(keys))


def _as_runs(value: bytes) -> str:
    parts = re.findall(rb"((.)\2{7,})|((?:(?!(.)\4{7}).)+)", value, re.DOTALL)
    return " ".join(rest.hex() or f"{byte.hex()}*{len(run)}" for run, byte, rest, _ in parts)
