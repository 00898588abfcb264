"""Measures the rest of the standards while a local farm serves, and tells how far that is."""

import time
from collections.abc import Callable
from contextlib import closing, suppress

from sqlalchemy.exc import SQLAlchemyError

from pqfarm_cli.farm.startup import LocalFarm
from pqfarm_cli.output.terminal import console, say
from pqfarm_orchestrator.identity.tokens import authenticate
from pqfarm_orchestrator.leaderboard.filling import fill, filling
from pqfarm_orchestrator.refusals import Unauthenticated
from pqfarm_orchestrator.storage.database import Database

_ASK_EVERY_SECONDS = 3


def fill_the_leaderboard(farm: LocalFarm, tend: Callable[[], None]) -> None:
    """Returns when nothing is left to measure. `tend` pauses, and is called all the while."""
    with closing(Database(farm.database_url)) as database:
        with suppress(Unauthenticated), database.transaction() as session:
            fill(session, authenticate(session, farm.admin_token).user_id, farm.targets)
        _follow(database, farm.url, tend)


def _follow(database: Database, url: str, tend: Callable[[], None]) -> None:
    said = ""
    with console.status("", refresh_per_second=2) as status:
        while True:
            with suppress(SQLAlchemyError), database.transaction() as session:  # It may restart.
                if not (now := filling(session)):
                    break
                if not said:
                    say(f"\nMeasuring the other bundled standards, for {url}/leaderboard")
                news = f"{now.done} of {now.total} jobs done. Your own jobs go first."
                status.update(news)
                if news != said and not console.is_terminal:
                    say(news)
                said = news
            next_time = time.monotonic() + _ASK_EVERY_SECONDS
            while time.monotonic() < next_time:
                tend()
    if said:
        say(f"No bundled standard is left in the queue. See {url}/leaderboard")
