"""Times what `pqfarm compare` measured once more, in turns, so that a host's ratios hold."""

from collections.abc import Sequence
from secrets import token_hex

from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.results import JobResult
from pqfarm.model.schemes import Kind
from pqfarm.model.statistics import summarise
from pqfarm_agents.measurements.turns import Samples, time_side_by_side
from pqfarm_agents.system.outcomes import Failed
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_cli.output.terminal import say


def retimed_in_turns(
    selection: Sequence[LoadedImplementation],
    results: Sequence[JobResult],
    board: Board,
    options: JobOptions,
    sandbox: Sandbox,
) -> list[JobResult]:
    """`results` has one for each of `selection`. Those that passed on a host get new samples."""
    retimed = list(results)
    for kind in Kind:
        places = [at for at, one in enumerate(results) if one.host and not one.only]
        places = [at for at in places if selection[at].scheme.kind is kind]
        if len(places) < 2:
            continue
        say(f"Timing {len(places)} implementations in turns")
        entrants = [(selection[at].scheme, selection[at].tree) for at in places]
        try:
            timed = time_side_by_side(entrants, board, options, sandbox)
        except Failed as failed:
            say(f"One of them broke down, so they keep their own times. {failed}")
            continue
        turns = token_hex(8)
        for at, samples in zip(places, timed, strict=True):
            retimed[at] = _with_samples(results[at], samples, turns)
    return retimed


def _with_samples(result: JobResult, samples: Samples, turns: str) -> JobResult:
    operations = {
        name: figures.model_copy(
            update={"cycles": summarise(samples[name]), "samples": tuple(samples[name])}
        )
        for name, figures in result.operations.items()
    }
    # The yardstick was timed beside the samples that these replace.
    host = result.host and result.host.model_copy(update={"turns": turns, "yardstick": None})
    return result.model_copy(update={"operations": operations, "host": host})
