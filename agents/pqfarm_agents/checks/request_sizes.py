"""NIST's generator gives other bytes when `randombytes` is called in other sizes."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from pqfarm.model.operations import Operation
from pqfarm.model.results import Finding
from pqfarm_agents.session.cases import fixed_cases
from pqfarm_agents.session.client import Call, Harness
from pqfarm_agents.session.exchanges import Exchange, problem_in, run_exchange
from pqfarm_agents.session.messages import Generator
from pqfarm_agents.session.oracle import Oracle


def explained(finding: Finding, exchange: Exchange, harness: Harness, oracle: Oracle) -> Finding:
    """Adds the cause to a wrong answer, if it goes away with a generator that ignores sizes."""
    if exchange.case.generator is not Generator.NIST:
        return finding
    ours, theirs = _requests(exchange.calls), _requests(oracle.calls(exchange.case))
    differing = [operation for operation in ours if ours[operation] != theirs[operation]]
    if not differing:
        return finding
    sizes = " ".join(
        f"{operation} asks randombytes for {ours[operation]}, "
        f"and the reference for {theirs[operation]}."
        for operation in differing
    )
    case = next(fixed_cases(harness.hello.kind, "one stream"))
    expected = oracle.answers(case)
    again = run_exchange(harness, case, likely=expected)
    if not problem_in(again, expected):
        sizes += (
            " That is the only difference: given one stream of random bytes, the two agree."
            " NIST's generator gives other bytes to calls of other sizes."
        )
    return finding.model_copy(update={"message": f"{finding.message} In it, {sizes}"})


def _requests(calls: Mapping[Operation, Call]) -> dict[Operation, str]:
    return {
        operation: _describe(call.reply.first_request_sizes, call.reply.random_requests)
        for operation, call in calls.items()
    }


def _describe(first_sizes: Sequence[int], calls: int) -> str:
    if not calls:
        return "nothing"
    runs = [(size, len(list(run))) for size, run in groupby(first_sizes)]
    sizes = " + ".join(
        f"{times} x {size}" if times > 2 else " + ".join([str(size)] * times)
        for size, times in runs
    )
    rest = (
        f" in the first {len(first_sizes)} of {calls:,} calls" if calls > len(first_sizes) else ""
    )
    return f"{sizes} bytes{rest}"
