"""Takes the README's picture of the leaderboard, from the files that `pqfarm run --json` wrote.

python -m bench.leaderboard.picture FOLDER [--view QUERY] [--output FILE]
"""

import argparse
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright
from sqlalchemy import func
from sqlalchemy.orm import Session

from bench.lab.farm import empty_farm, running_services
from bench.rig.jobs import BOARD
from pqfarm.catalogue.schemes import find_scheme
from pqfarm.model.jobs import JobOptions, JobSpec
from pqfarm.model.results import JobResult
from pqfarm.wire.submissions import JobState
from pqfarm_cli.arguments.figure_files import read_report
from pqfarm_cli.farm.loopback import HOST
from pqfarm_orchestrator.identity.people import create_user
from pqfarm_orchestrator.leaderboard.unranked import why_unranked
from pqfarm_orchestrator.queue.submissions import bundled_implementation
from pqfarm_orchestrator.queue.turns import queue_jobs
from pqfarm_orchestrator.records.reproducing import bundled_hash
from pqfarm_orchestrator.records.results import record_result
from pqfarm_orchestrator.storage.tables.accounts import Role
from pqfarm_orchestrator.storage.tables.jobs import SubmissionRow

_PICTURE = Path(__file__).parents[2] / "docs/guide/leaderboard.png"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--view", default=f"target={BOARD}", help="The leaderboard's query.")
    parser.add_argument("--output", type=Path, default=_PICTURE)
    arguments = parser.parse_args()
    with farm_showing(arguments.folder) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(f"{url}/leaderboard?{arguments.view}")
        if not (rows := page.locator("[name=row]").count()):
            parser.error(f"Nothing in {arguments.folder} is ranked in the view {arguments.view}.")
        page.screenshot(path=arguments.output, full_page=True)
    print(f"{arguments.output} shows {rows} rows.")


@contextmanager
def farm_showing(folder: Path) -> Iterator[str]:
    """Yields the address of a farm of its own, which has these results and no agent."""
    files = [file for file in sorted(folder.rglob("*.json")) if file.stat().st_size]
    results = [result for file in files for result in read_report(file).results]
    with running_services(durable=False) as services, empty_farm(services) as farm:
        with farm.database.transaction() as session:
            _record(session, results)
        yield f"http://{HOST}:{farm.serve()}"


def _record(session: Session, results: Sequence[JobResult]) -> None:
    owner = create_user(session, "pqfarm", Role.MEMBER)
    submission = SubmissionRow(owner_id=owner.id, published_at=func.now())
    session.add(submission)
    session.flush()
    for result in results:
        if reason := _obstacle(result) or _enter(session, submission, result):
            print(f"{result.scheme}/{result.implementation} on {result.target}: {reason}")


def _obstacle(result: JobResult) -> str | None:
    if bundled_hash(result.scheme, result.implementation) != result.source_hash:
        return "These are not the sources that this checkout bundles. Measure them again."
    if not result.operations:
        return f"Its verdict is {result.verdict}."
    return (
        None
        if result.build_name in ("", _options(result).build)
        else "It is not the default build."
    )


def _options(result: JobResult) -> JobOptions:
    return JobOptions(effort=result.effort, only=result.only if result.build_name else None)


def _enter(session: Session, submission: SubmissionRow, result: JobResult) -> str | None:
    """Returns why it is not ranked, if it is not."""
    spec = JobSpec(
        scheme=find_scheme(result.scheme).scheme,
        implementation=bundled_implementation(session, result.scheme, result.implementation),
        reference=None,
        target=result.target,
        options=_options(result),
    )
    (job,) = queue_jobs(session, submission, [spec])
    record_result(session, job.id, None, result)
    job.state = JobState.DONE
    unranked = why_unranked(session, job, result)
    return unranked.reason if unranked else None


if __name__ == "__main__":
    main()
