"""Detached signatures, where the reference cannot sign but can fit a key to a signature."""

from collections.abc import Iterator

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer, OptionalCall
from pqfarm.model.results import Finding, Stage
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import fixed_cases
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.other_functions import OtherFunctions, offered_by

_VERIFY = OptionalCall.VERIFY_DETACHED


def _check(context: Context) -> Iterator[Finding]:
    assert context.verifier
    functions, case = OtherFunctions(context), next(fixed_cases(context.kind, "detached"))
    valid = {**context.verifier.detached(case), Buffer.MESSAGE: case.message or b""}
    signature, name = valid[Buffer.SIGNED_MESSAGE], functions.name(_VERIFY)
    invalid = {
        "a signature of another message": {Buffer.MESSAGE: valid[Buffer.MESSAGE][:-1]},
        "a signature that lacks its last byte": {Buffer.SIGNED_MESSAGE: signature[:-1]},
        "a signature with a byte added": {Buffer.SIGNED_MESSAGE: signature + b"\1"},
    }
    with (
        functions.unless_too_large("Detached signatures are not checked"),
        context.start_aside(Program.TEST, functions.build) as harness,
    ):
        if functions.call(harness, _VERIFY, valid, case, "a valid signature").reply.returned:
            message = f"{name} refused a valid signature by the reference."
            yield Finding(kind=FindingKind.WRONG_RETURN, message=message)
        for given, changes in invalid.items():
            if not functions.call(harness, _VERIFY, valid | changes, case, given).reply.returned:
                yield Finding(
                    kind=FindingKind.ACCEPTS_BAD_INPUT, message=f"{name} accepted {given}."
                )
        context.log(f"Checked on a signature by the reference: {name}.")


def _applies(context: Context) -> bool:
    return bool(context.verifier and context.verifier.fits_keys and offered_by(context, (_VERIFY,)))


ENTRY = RegistryEntry(
    Stage.TEST, _check, _applies, budgets.OPTIONAL_FUNCTIONS, only_if_passing=True
)
