"""Runs many local jobs. One failure never stops the rest, and an interrupted batch resumes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from pydantic import ValidationError

from pqfarm.catalogue.targets import find_target
from pqfarm.model.agreement import compared_across_targets, compared_with_peers
from pqfarm.model.boards import Board
from pqfarm.model.errors import FarmError
from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import JobOptions, JobSpec
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.recipes import Recipe
from pqfarm.model.results import JobResult, Report, Verdict
from pqfarm.model.sources import SourceTree
from pqfarm.reports.builds import swept
from pqfarm.reports.job_errors import error_result
from pqfarm_agents.build.languages.choice import library_for
from pqfarm_agents.pipeline.inputs import inputs_hash
from pqfarm_agents.system.cache import key_of
from pqfarm_agents.system.outcomes import Failed, Skipped
from pqfarm_cli.local.jobs import job_for
from pqfarm_cli.local.result_cache import Journal
from pqfarm_cli.output.terminal import console, plain

RunOne = Callable[[LoadedImplementation, Board, JobOptions], JobResult]


def run_batch(
    selection: Sequence[LoadedImplementation],
    boards: Sequence[Board],
    options: JobOptions,
    journal: Journal,
    run_one: RunOne,
    sweep: bool = False,
) -> Report:
    if len(selection) * len(boards) == 1 and not sweep:
        return Report.of([run_one(selection[0], boards[0], options)])
    results: list[JobResult] = []
    for selected in selection:
        own: list[JobResult] = []
        for board, chosen in _builds(selected, boards, options, sweep):
            spec = job_for(selected, board.target, chosen)[0]
            step = _step(spec, selected.tree, board)
            if step is None or (result := _recalled(journal, step)) is None:
                try:
                    result = run_one(selected, board, chosen)
                except Exception as error:
                    console.print_exception()
                    result = error_result(
                        spec, FindingKind.FARM_ERROR, f"A fault in pqfarm: {error!r}"
                    )
                if step and result.verdict is not Verdict.ERROR:
                    journal.note(step, result.model_dump_json())
            own.append(compared_across_targets(result, own))
        results += own
    journal.close()
    return Report.of(compared_with_peers(results))


def _builds(
    selected: LoadedImplementation, boards: Sequence[Board], options: JobOptions, sweep: bool
) -> Iterator[tuple[Board, JobOptions]]:
    for board in boards:
        if sweep:
            language, target = Recipe.of(selected.tree).language, find_target(board.target)
            yield from ((board, one) for one in swept(options, language, target))
        else:
            yield board, options


def _step(spec: JobSpec, tree: SourceTree, board: Board) -> str | None:
    """All that the result depends on. None if a tool is missing, which the job will report."""
    try:
        try:
            # It names the language's own compiler, and the system's libraries.
            library = library_for(spec.scheme, tree, find_target(board.target), spec.options).key
        except (Failed, Skipped) as obstacle:
            library = str(obstacle)
        inputs = inputs_hash(spec, board)
    except (FarmError, OSError):
        return None
    return key_of(spec.model_dump_json(), board.model_dump_json(), inputs, library)


def _recalled(journal: Journal, step: str) -> JobResult | None:
    with suppress(ValidationError):
        result = JobResult.model_validate_json(journal.recall(step) or "")
        title = f"{result.scheme}/{result.implementation} on {result.target}"
        console.print(plain(f"{title}: {result.verdict}, before the interruption"), soft_wrap=True)
        return result.model_copy(update={"cached": True})
    return None
