"""A host's program counts for itself. Its counts are ranked only if the agent's clock agrees."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from statistics import median, median_low, quantiles

from pqfarm.model.operations import Operation
from pqfarm.model.results import Doubt
from pqfarm_agents.build.builder import Build
from pqfarm_agents.build.c.library import LIBRARY
from pqfarm_agents.build.own_images import own_image
from pqfarm_agents.drivers.base import Driver
from pqfarm_agents.measurements.turns import least
from pqfarm_agents.session.client import Call, connect
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.system.outcomes import as_farm_error

_MOST_SEEN_OVER_COUNTED = 1.4
_UNCOUNTED_NANOSECONDS = 5_000
"""Together they cover what differs between honest programs: cold caches, and restoring memory."""
_MOST_WHEN_NOISY = 3.0
_OFF_THE_CORE = 1.15
"""A count that is so many times the CPU time took in other programs' work."""
_YARDSTICK_REPEATS = 5
_UNSTEADY = 1.25
"""The yardstick's upper quartile over its lower one."""
_HARNESS_STATE = re.compile(
    rb"\0(pqfarm_(?:state|binding|generator|lengths|requests|reported_length|\w+_count))\0"
)


class Yardstick:
    """One fixed piece of work, whose time tells how fast the host is just now."""

    def __init__(self, driver: Driver, owner: ExitStack) -> None:
        image = own_image("yardstick", driver.target, driver.sandbox)
        self._harness = owner.enter_context(connect(driver, image))
        self._calls: list[Call] = []

    def measure(self) -> None:
        with as_farm_error("The farm's yardstick broke down."):
            self._calls.append(self._harness.measure(Operation.KEYPAIR, _YARDSTICK_REPEATS))

    @property
    def counts(self) -> list[int]:
        return [median_low(call.cycles) for call in self._calls]

    @property
    def count(self) -> int:
        return median_low(self.counts)

    @property
    def nanoseconds_a_count(self) -> float:
        """Of CPU time. It follows the core's real clock, which the agent cannot read."""
        return median(
            call.spent_cycles / (_YARDSTICK_REPEATS * min(call.cycles)) for call in self._calls
        )


def hidden_state(built: Build, left_behind: str | None) -> tuple[Doubt, str] | None:
    """A restart cannot undo what is kept in the kernel, or among the harness's own variables."""
    is_linked_in = not built.language.is_out_of_process
    if is_linked_in and (used := _HARNESS_STATE.search(built.files[LIBRARY])):
        return Doubt.UNCONFIRMED, f"It uses the harness's own {used[1].decode()}."
    if left_behind:
        return Doubt.UNCONFIRMED, f"It leaves {left_behind} from one call to the next."
    return None


def doubt_about(
    ours: Sequence[Exchange], reference: Sequence[Exchange], yardstick: Yardstick
) -> tuple[Doubt, str] | None:
    """`reference` is empty where there is none to compare with, or ours is the reference."""
    noise, rate = _noise(ours, yardstick), yardstick.nanoseconds_a_count
    most = _MOST_WHEN_NOISY if noise else _MOST_SEEN_OVER_COUNTED
    for name in reference[0].calls if reference else ():
        # The harness costs both the same, so the reference shows what to take off.
        harness = max(0, _cpu_time(reference, name) - _counted(reference, name) * rate)
        seen, counted = _cpu_time(ours, name) - harness, _counted(ours, name) * rate
        if seen > most * counted + _UNCOUNTED_NANOSECONDS:
            return Doubt.UNCONFIRMED, (
                f"The program counted {counted / 1000:,.1f} µs for {name}, "
                f"but the agent saw it take {seen / 1000:,.1f} µs."
            )
    return (Doubt.NOISY, noise) if noise else None


def _noise(ours: Sequence[Exchange], yardstick: Yardstick) -> str | None:
    if len(counts := yardstick.counts) >= 4:
        low, _, high = quantiles(counts)
        if high > _UNSTEADY * low:
            return f"The host's speed wandered by {high / low - 1:.0%} while this was timed."
    for name in ours[0].calls:
        counted = median(median(one.calls[name].cycles) for one in ours)
        if counted * yardstick.nanoseconds_a_count > _OFF_THE_CORE * _cpu_time(ours, name):
            return f"Other work had the core while {name} was timed."
    return None


def _cpu_time(exchanges: Sequence[Exchange], operation: Operation) -> float:
    calls = (one.calls[operation] for one in exchanges)
    return median(call.spent_cycles / len(call.cycles) for call in calls)


def _counted(exchanges: Sequence[Exchange], operation: Operation) -> float:
    return median(least(one, operation) for one in exchanges)
