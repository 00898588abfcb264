"""Whether an implementation validates keys, as FIPS 203 asks. Many leave that to their caller."""

from pqfarm.model.operations import Buffer, Operation
from pqfarm.model.schemes import KeyCheck
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.session.trial import Trial

LABEL = "key-checks"


def label_key_checks(trial: Trial, harness: Harness, honest: Exchange) -> None:
    if not trial.scheme.key_checks:
        return
    missed = [check for check in trial.scheme.key_checks if not _refuses(harness, honest, check)]
    trial.labels[LABEL] = "absent" if missed else "present"
    for check in missed:
        trial.log(f"It takes a key with {check.description}.")


def _refuses(harness: Harness, honest: Exchange, check: KeyCheck) -> bool:
    operation, buffer = (
        (Operation.ENCAPS, Buffer.PUBLIC_KEY)
        if check.field == "pk"
        else (Operation.DECAPS, Buffer.SECRET_KEY)
    )
    key, patch = bytearray(honest.values[buffer]), bytes.fromhex(check.overwrite)
    key[check.offset : check.offset + len(patch)] = patch
    harness.load({buffer: bytes(key), Buffer.CIPHERTEXT: honest.values[Buffer.CIPHERTEXT]})
    return harness.call(operation, given=f"a key with {check.description}").reply.returned != 0
