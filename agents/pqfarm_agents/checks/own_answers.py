"""Holds an implementation to the known answers that came with it, in a META.yml or a .rsp."""

from collections.abc import Sequence

from pqfarm.model import kat_records
from pqfarm.model.findings import FindingKind
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.system.outcomes import failure


def require_own_answers(trial: Trial, records: Sequence[str]) -> None:
    """They can fail an implementation but never verify it, since its author supplied them."""
    if (expected := trial.build.expected) is None:
        return
    if expected.generator not in (None, trial.scheme.kat_generator):
        trial.log(f"{expected.source} is not used: its seeds come from {expected.generator}.")
        return
    pairs = list(zip(records, expected.records, strict=False))
    for count, (record, wanted) in enumerate(pairs):
        if (digest := kat_records.digest([record])) != wanted:
            doubt = " The reference agrees with the code." if trial.reference else ""
            raise failure(
                FindingKind.WRONG_ANSWER,
                f"Record {count} differs from its own {expected.source}: its SHA-256 is {digest}, "
                f"and that file's is {wanted}.{doubt}",
            )
    trial.log(f"Records that match its own {expected.source}: {len(pairs)}.")
