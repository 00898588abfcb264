"""Runs many local jobs. One failure never stops the rest, and an interrupted batch resumes."""

from collections.abc import Callable, Iterator, Sequence

from pqfarm.catalogue.targets import find_target
from pqfarm.model.agreement import compared_across_targets, compared_with_peers
from pqfarm.model.boards import Board
from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import JobOptions
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.recipes import Recipe
from pqfarm.model.results import JobResult, Report, Verdict
from pqfarm.reports.builds import swept
from pqfarm.reports.job_errors import error_result
from pqfarm_cli.local.jobs import job_for, job_key, recall
from pqfarm_cli.local.result_cache import ResultCache
from pqfarm_cli.output.terminal import console, say

RunOne = Callable[[LoadedImplementation, Board, JobOptions], JobResult]


def run_batch(
    selection: Sequence[LoadedImplementation],
    boards: Sequence[Board],
    options: JobOptions,
    finished: ResultCache,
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
            key = job_key(spec, selected.tree, board)
            if result := recall(finished, key):
                title = f"{selected.title} on {result.target}"
                say(f"{title}: {result.verdict}, before the interruption")
            else:
                try:
                    result = run_one(selected, board, chosen)
                except Exception as error:
                    console.print_exception()
                    result = error_result(
                        spec, FindingKind.FARM_ERROR, f"A fault in pqfarm: {error!r}"
                    )
                if key and result.verdict is not Verdict.ERROR:
                    finished.store(key, result)
            own.append(compared_across_targets(result, own))
        results += own
    finished.clear()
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
