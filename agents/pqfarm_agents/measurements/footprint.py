"""The flash and the static RAM that each operation needs when it is linked alone."""

from collections.abc import Iterator

from pqfarm.model.results import Stage
from pqfarm_agents.build.alone import linked_alone
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import OfOperation


def _measure(context: Context) -> Iterator[OfOperation]:
    linked = linked_alone(context.build, context.operations, context.target, context.driver.sandbox)
    return (OfOperation(operation, sizes) for operation, sizes in linked.items())


ENTRY = RegistryEntry(Stage.STACK, _measure)
