"""Finds each head's base, where either side has several implementations."""

from collections.abc import Sequence

from pqfarm.model.errors import BadInput
from pqfarm.model.jobs import Baseline, JobSpec
from pqfarm.model.results import JobResult

Named = tuple[str, str]
"""A scheme's id and an implementation's name."""


def match_bases(heads: Sequence[Named], bases: Sequence[Named]) -> dict[Named, Named]:
    """By name; failing that, a scheme's only base, if no head has its name. The rest are new."""
    matches = {}
    for head in heads:
        candidates = {base for base in bases if base[0] == head[0]}
        if head in candidates:
            matches[head] = head
        elif len(candidates) == 1 and candidates.isdisjoint(heads):
            matches[head] = candidates.pop()
    return matches


def require_a_match(heads: Sequence[Named], bases: Sequence[Named]) -> None:
    if not match_bases(heads, bases):
        raise BadInput(
            f"There is nothing to compare: the head has {_listed(heads)}, and the base has "
            f"{_listed(bases)}. Name a base with one implementation of the same scheme."
        )


def baseline_of(
    base: JobSpec, shortcut: bool, job_id: int | None = None, result: JobResult | None = None
) -> Baseline:
    return Baseline(
        implementation=base.implementation,
        optimisation=base.options.optimisation,
        compiler=base.options.compiler,
        lto=base.options.lto,
        shortcut=shortcut,
        job_id=job_id,
        result=result,
    )


def _listed(names: Sequence[Named]) -> str:
    distinct = ["/".join(name) for name in dict.fromkeys(names)]
    more = f" and {len(distinct) - 3} more" if len(distinct) > 3 else ""
    return ", ".join(distinct[:3]) + more if distinct else "nothing"
