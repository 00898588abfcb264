"""A prototype does not show that a library returns 1 for success. Its first exchange does."""

from pqfarm.c_api.operations import KEYS
from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer, Operation
from pqfarm.model.recipes import RECIPE_FILE, Recipe
from pqfarm.model.results import Finding
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Session
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.system.outcomes import Skipped


def require_zero_for_success(session: Session, harness: Harness, first: Exchange) -> None:
    returned = {name: call.reply.returned for name, call in first.calls.items()}
    if set(returned.values()) - {0} != {1} or not (api := Recipe.of(session.tree).api):
        return
    # Under NIST's names, NIST's convention holds.
    calls = {
        key: api.calls[key]
        for name in filter(returned.get, returned)
        for key in api.calls.keys() & KEYS[name]
        if session.kind.c_function(name) not in api.calls[key]
    }
    if len(calls) == sum(returned.values()) and _has_succeeded(session, harness, first):
        lines = "".join(f'\n    {key} = "!({call})"' for key, call in calls.items())
        message = (
            "Its functions seem to return 1 for success, where pqfarm expects 0. If so, say it in "
            f'{RECIPE_FILE}:\n    [api]\n    header = "{api.header}"{lines}'
        )
        raise Skipped(Finding(kind=FindingKind.UNKNOWN_API, message=message))


def _has_succeeded(session: Session, harness: Harness, first: Exchange) -> bool:
    values, verified = first.values, first.calls.get(Operation.VERIFY)
    expected = session.expected(first.case) or {}
    written = values.keys() & expected.keys() - {Buffer.OPENED_MESSAGE}
    if any(values[buffer] != expected[buffer] for buffer in written):
        return False
    if verified is None:
        return values[Buffer.SHARED_SECRET] == values[Buffer.DECAPSULATED_SECRET]
    if verified.reply.returned == 0:
        return True
    # A verifier that refuses everything returns 1 here too.
    signed = {**expected, **values}[Buffer.SIGNED_MESSAGE]
    harness.write(Buffer.SIGNED_MESSAGE, signed[:-1] + bytes([signed[-1] ^ 1]) if signed else b"")
    refuses_with_zero = harness.call(Operation.VERIFY).reply.returned == 0
    harness.write(Buffer.SIGNED_MESSAGE, signed)
    return refuses_with_zero
