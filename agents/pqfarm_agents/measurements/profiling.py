"""Profiles one exchange on a virtual board."""

from pqfarm.model.operations import Operation
from pqfarm.model.results import Effort, Source
from pqfarm_agents.build.binaries.layout import layout_of
from pqfarm_agents.build.programs import Program
from pqfarm_agents.drivers.watch import Watch
from pqfarm_agents.measurements.attribution import Attribution, addresses_in
from pqfarm_agents.session.cases import fixed_cases, fresh_case
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.session.watching import locator_of, seen_in, watched


def profile_exchange(trial: Trial) -> dict[Operation, Attribution]:
    """It is the exchange of the first sample, in the same program, so the cycles add up to that."""
    target = trial.driver.target
    if target.source is not Source.MODEL or not target.counts_cycles:
        return {}
    exchange, program = trial.sole_exchange, Program.TEST
    if exchange is None:
        program = Program.SPEED
        with watched(trial, target, program, Watch()) as harness:
            case = next(fixed_cases(trial.scheme.kind, "timed"))
            exchange = trial.checked_exchange(harness, case)
            if trial.spec.options.effort is not Effort.QUICK:
                # Code that knew which seed is watched could keep state outside its RAM on others.
                trial.checked_exchange(harness, fresh_case(trial.scheme.kind))
    events = {operation: seen_in(call) for operation, call in exchange.calls.items()}
    seen = {operation: one.profile for operation, one in events.items() if one.profile}
    if unseen := [operation for operation in events if operation not in seen]:
        trial.log(f"Too long to profile in a quick run: {', '.join(unseen)}.")
    layout = layout_of(trial.build.image(program).elf)
    addresses = (address for one in seen.values() for address in addresses_in(one))
    places = locator_of(trial, program).locate_all(addresses)
    return {
        operation: Attribution(exchange.case.label, one, layout, places)
        for operation, one in seen.items()
    }
