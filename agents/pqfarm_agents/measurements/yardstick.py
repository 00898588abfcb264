"""One fixed piece of work, whose time tells how fast the host is just now."""

from contextlib import ExitStack
from statistics import median, median_low

from pqfarm.model.operations import Operation
from pqfarm_agents.build.own_images import own_image
from pqfarm_agents.drivers.base import Driver
from pqfarm_agents.session.client import Call, connect
from pqfarm_agents.system.outcomes import as_farm_error

_REPEATS = 5


class Yardstick:
    def __init__(self, driver: Driver, owner: ExitStack) -> None:
        image = own_image("yardstick", driver.target, driver.sandbox)
        self._harness = owner.enter_context(connect(driver, image))
        self._calls: list[Call] = []

    def measure(self) -> None:
        with as_farm_error("The farm's yardstick broke down."):
            self._calls.append(self._harness.measure(Operation.KEYPAIR, _REPEATS))

    @property
    def counts(self) -> list[int]:
        return [median_low(call.cycles) for call in self._calls]

    @property
    def count(self) -> int:
        return median_low(self.counts)

    @property
    def nanoseconds_a_count(self) -> float:
        """Of CPU time. It follows the core's real clock, which the agent cannot read."""
        return median(call.spent_cycles / (_REPEATS * min(call.cycles)) for call in self._calls)
