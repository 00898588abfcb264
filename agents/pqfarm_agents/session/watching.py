"""Starts one of a trial's programs on a virtual board that sees more than it usually does."""

from contextlib import AbstractContextManager

from pqfarm.catalogue.targets import Target
from pqfarm.model.jobs import Via
from pqfarm_agents.build.binaries.locations import Locator
from pqfarm_agents.build.programs import Program
from pqfarm_agents.drivers.events import CallObserved
from pqfarm_agents.drivers.virtual import VirtualDriver
from pqfarm_agents.drivers.watch import Watch
from pqfarm_agents.session.client import Call, Harness, connect
from pqfarm_agents.session.trial import Trial


def watched(
    trial: Trial, twin: Target, program: Program, watch: Watch
) -> AbstractContextManager[Harness]:
    driver = trial.driver
    shared = driver.board, twin, driver.sandbox, driver.deadline_cycles, driver.log
    return connect(VirtualDriver(*shared, via=Via.DIRECT, watch=watch), trial.build.image(program))


def seen_in(call: Call) -> CallObserved:
    assert call.counts
    return call.counts[0].seen or CallObserved()


def locator_of(trial: Trial, program: Program) -> Locator:
    driver = trial.driver
    return Locator(trial.build.image(program).elf, driver.target, driver.sandbox)
