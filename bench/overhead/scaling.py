"""What more orchestrators, more boards and more agents do."""

import time

from bench.lab.audit import audit
from bench.lab.farm import Farm, Services, batch, empty_farm, wait_until
from bench.overhead.outcome import Outcome
from pqfarm.model.jobs import JobOptions
from pqfarm.wire.lab import LabStatus
from pqfarm_cli.remote.client import Client

_BATCH = 8


def orchestrators(services: Services) -> Outcome:
    """Each takes half of the submissions, and serves half of the agents."""
    with empty_farm(services) as farm:
        ports = [farm.serve_with([f"on-{side}-1", f"on-{side}-2"], 0.05) for side in "ab"]
        farm.await_boards(4)
        clients = map(farm.client, ports)
        jobs = {job.id for client in clients for job in client.submit(batch(client, 50)).jobs}
        farm.await_results(len(jobs))
        found = audit(farm, jobs)
        shares = farm.rows(
            "SELECT count(*) FROM attempts JOIN boards ON boards.id = board_id "
            "GROUP BY split_part(name, '-', 2)"
        )
    figures: dict[str, float] = {"jobs": len(jobs), "passes": found.passes}
    figures |= {"twice": found.counted_twice, "smaller_share": min(row[0] for row in shares)}
    met = found.is_exactly(len(jobs)) and found.passes == len(jobs) and len(shares) == 2
    return Outcome("both serve, and each job passes once", figures, met)


def boards(services: Services) -> Outcome:
    """Real jobs at standard effort, flashed through OpenOCD. Builds come from the cache."""
    with empty_farm(services) as farm:
        port = farm.serve()
        for name in ("first", "second"):
            farm.start_agents([name], port, replay_seconds=None)
        farm.await_boards(2)
        client = farm.client(port)
        _seconds_for(farm, client, 2)
        with_two = _seconds_for(farm, client, _BATCH)
        second = client.call("GET", "/boards", LabStatus).boards[1]
        client.call("POST", f"/boards/{second.id}/drain", LabStatus)
        with_one = _seconds_for(farm, client, _BATCH)
        all_passed = farm.value("SELECT bool_and(verdict = 'pass') FROM results")
    figures = {"one_board_s": with_one, "two_boards_s": with_two, "ratio": with_one / with_two}
    return Outcome("a ratio of at least 1.7", figures, all_passed and with_one / with_two >= 1.7)


def agents(services: Services) -> Outcome:
    """Fifty agents, each with its own token, and jobs of a tenth of a second."""
    with empty_farm(services) as farm:
        client = farm.client(farm.serve_with([f"host-{number}" for number in range(50)], 0.1))
        request = batch(client, 50)
        jobs = {job.id for _ in range(4) for job in client.submit(request).jobs}
        farm.await_results(len(jobs))
        found = audit(farm, jobs)
        used = farm.value("SELECT count(DISTINCT board_id) FROM attempts")
    figures = {"jobs": len(jobs), "passes": found.passes, "twice": found.counted_twice}
    figures |= {"attempts": sum(found.attempts.values()), "agents_used": used}
    met = found.is_exactly(len(jobs)) and found.passes == len(jobs)
    return Outcome("each job passes once", dict(figures), met)


def _seconds_for(farm: Farm, client: Client, jobs: int) -> float:
    request = batch(client, jobs, options=JobOptions())
    started = time.perf_counter()
    client.submit(request)
    wait_until(lambda: not farm.value("SELECT count(*) FROM jobs WHERE state <> 'done'"))
    return time.perf_counter() - started
