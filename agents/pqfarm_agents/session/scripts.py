"""What a program does while a tool watches it."""

from collections.abc import Iterable, Iterator

from pqfarm.model.operations import Buffer
from pqfarm.model.schemes import Kind
from pqfarm_agents.checks.probes import Probe
from pqfarm_agents.session import commands
from pqfarm_agents.session.cases import Case


def script(kind: Kind, cases: Iterable[Case], probes: Iterable[Probe]) -> bytes:
    return commands.script(_commands(kind, cases, probes))


def _commands(
    kind: Kind, cases: Iterable[Case], probes: Iterable[Probe]
) -> Iterator[commands.Command]:
    for case in cases:
        yield commands.seed(case.generator, case.seed)
        if case.message is not None:
            yield from commands.write(Buffer.MESSAGE, case.message)
        yield from map(commands.call, kind.operations)
    for probe in probes:
        for buffer, value in probe.values.items():
            yield from commands.write(buffer, value)
        yield commands.call(kind.operations[-1])
