"""Whether an implementation validates keys, as FIPS 203 asks. Many leave that to their caller."""

from collections.abc import Iterator

from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.operations import Buffer
from pqfarm.model.results import Effort, Stage
from pqfarm.model.schemes import KeyCheck
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import Labelled
from pqfarm_agents.session.exchanges import Values


def _check(context: Context) -> Iterator[Labelled]:
    honest = context.honest.values
    tried = slice(1 if context.effort is Effort.QUICK else None)
    missed = [
        one
        for one in context.scheme.key_checks
        if not all(_refuses(context, honest, one, offset) for offset in one.offsets[tried])
    ]
    yield Labelled(Label.KEY_CHECKS, LabelValue.ABSENT if missed else LabelValue.PRESENT)
    for check in missed:
        context.log(f"It takes a key with {check.description}.")


def _refuses(context: Context, honest: Values, check: KeyCheck, offset: int) -> bool:
    buffer = next(one for one in Buffer if one.field == check.field)
    operation = next(one for one in context.kind.operations if buffer in one.reads)
    key, patch = bytearray(honest[buffer]), bytes.fromhex(check.overwrite)
    key[offset : offset + len(patch)] = patch
    context.harness.load({one: honest[one] for one in operation.reads} | {buffer: bytes(key)})
    given = f"a key with {check.description}"
    return context.harness.call(operation, given=given).reply.returned != 0


def _applies(context: Context) -> bool:
    has_keys = context.reads_honest_keys and (context.oracle or not context.own_randomness)
    return bool(context.scheme.key_checks and context.first_is_right and has_keys)


ENTRY = RegistryEntry(Stage.TEST, _check, _applies)
