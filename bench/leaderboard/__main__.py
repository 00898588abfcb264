"""Times the leaderboard and a history page on two records, one ten times the other, in turns.

python -m bench.leaderboard [--measurements N] [--requests N]
"""

import argparse
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient
from sqlalchemy import func, select

from pqfarm_cli.farm.postgres import Postgres
from pqfarm_orchestrator.app.factory import create_app
from pqfarm_orchestrator.settings import Settings
from pqfarm_orchestrator.storage.migrate import migrate
from pqfarm_orchestrator.storage.tables.results import MeasurementRow

from .record import ENTRIES, TARGETS, fill

_PAGES = {
    "leaderboard, all targets": "/leaderboard",
    "leaderboard, one target": f"/leaderboard?target={TARGETS[0]}",
    "leaderboard, a host by RAM": f"/leaderboard?target={TARGETS[-1]}&sort=ram",
    "an entry and its history": "/entries/{}",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measurements", type=int, default=1_000_000)
    parser.add_argument("--requests", type=int, default=200)
    arguments = parser.parse_args()
    with ExitStack() as owner:
        folder = Path(owner.enter_context(TemporaryDirectory()))
        postgres = Postgres(folder / "data", folder / "log", durable=False)
        postgres.start()
        owner.callback(postgres.stop)
        sizes = (arguments.measurements // 10, arguments.measurements)
        farms = [_farm(postgres, size, owner) for size in sizes]
        print(f"{'p95, ms':30}{'smaller':>10}{'larger':>10}{'ratio':>8}")
        for name, path in _PAGES.items():
            turns = [
                [_milliseconds(farm, path.format(1 + turn % ENTRIES)) for farm in farms]
                for turn in range(arguments.requests)
            ]
            small, large = (quantiles(times, n=20)[-1] for times in zip(*turns, strict=True))
            print(f"{name:30}{small:10.1f}{large:10.1f}{large / small:8.2f}")


def _farm(postgres: Postgres, measurements: int, owner: ExitStack) -> TestClient:
    """The whole application, but for its scheduler and its socket."""
    name = f"bench_{measurements}"
    postgres.ensure_database(name)
    migrate(postgres.url(name))
    app = create_app(Settings(database_url=postgres.url(name), redis_url="unix:///unused"))
    with owner.enter_context(closing(app.state.farm.database)).transaction() as session:
        fill(session, measurements)
        stored = session.scalar(select(func.count()).select_from(MeasurementRow))
    with postgres.connect(name) as connection:
        connection.execute("VACUUM")  # Which a farm would have done as it grew.
    print(f"{stored:,} measurements of {ENTRIES} entries", flush=True)
    return TestClient(app)


def _milliseconds(farm: TestClient, path: str) -> float:
    start = time.perf_counter()
    farm.get(path).raise_for_status()
    return (time.perf_counter() - start) * 1000


if __name__ == "__main__":
    main()
