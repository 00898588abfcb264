"""What following secrets through a binary finds, and the calls through which they are followed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pqfarm.model import kat_records
from pqfarm.model.operations import Buffer, Operation
from pqfarm.model.residue import Residue
from pqfarm.model.schemes import Secrecy
from pqfarm_agents.build.binaries.locations import Location
from pqfarm_agents.drivers.events import SecretUseKind
from pqfarm_agents.session.bad_cases import BadCase
from pqfarm_agents.session.cases import SUPPLIED_BYTES, record_cases
from pqfarm_agents.session.context import Context
from pqfarm_agents.session.exchanges import Exchange, Values
from pqfarm_agents.session.messages import Generator

MOST_SITES = 40


@dataclass(frozen=True)
class Use:
    operation: Operation
    what: SecretUseKind
    place: Location | None
    """The innermost in the implementation's own sources."""
    within: str | None = None
    """The library function that the implementation had called there, if any."""


@dataclass(frozen=True)
class Trace:
    uses: Sequence[Use]
    declassifies: bool
    public_values_found: int
    cut_short: Sequence[Operation]
    residue: Sequence[Residue] | None = None
    """Of the calls that were followed to their end. Only a virtual board sees it."""


@dataclass(frozen=True)
class LoneCall:
    """It needs no call before it, since that may have been cut short."""

    operation: Operation
    generator: Generator
    seed: bytes
    inputs: Values


def lone_calls(context: Context, bad: Iterable[BadCase]) -> Iterator[LoneCall]:
    """Those of record 0 that have secrets, and decapsulation of each bad input."""
    case, (request, _) = context.first.case, next(record_cases(context.scheme))
    values = {Buffer.MESSAGE: case.message or b"", **context.first.values}
    stream = kat_records.seeded(context.scheme.kat_generator, request.seed)
    is_in_step = True
    for operation, call in context.first.calls.items():
        sizes = call.reply.first_request_sizes
        is_in_step &= len(sizes) == call.reply.random_requests and sum(sizes) <= SUPPLIED_BYTES
        # The bytes that it drew before, so that it gives the same public values.
        drawn = b"".join(map(stream.draw, sizes)) if is_in_step else None
        source = (Generator.SUPPLIED, drawn) if drawn else (case.generator, case.seed)
        if operation is not Operation.VERIFY:
            yield LoneCall(operation, *source, {one: values[one] for one in operation.reads})
    for one in bad:
        inputs = {buffer: values[buffer] for buffer in Operation.DECAPS.reads}
        yield LoneCall(Operation.DECAPS, case.generator, case.seed, {**inputs, **one.values})


def public_values(secrecy: Secrecy, honest: Exchange) -> list[bytes]:
    fields = {buffer.field: value for buffer, value in honest.values.items()}
    return [fields[value.field][slice(*value.range)] for value in secrecy.public_values]
