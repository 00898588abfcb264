"""Guards a physical board: a job runs on the virtual twin first, and must leave the chip sound."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from statistics import median_low

from pqfarm.catalogue.targets import find_target, virtual_twin
from pqfarm.model.boards import Board
from pqfarm.model.errors import FarmError
from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import JobSpec, Progress, Via
from pqfarm.model.results import Doubt, Finding, JobResult, Source, Stage, Verdict
from pqfarm.model.twins import Prediction
from pqfarm.reports.job_errors import error_result
from pqfarm_agents.drivers.clearance import Clearance
from pqfarm_agents.drivers.physical import require_shipped_options, wrong_options
from pqfarm_agents.pipeline.known_image import run_known_image
from pqfarm_agents.system.sandbox import Sandbox

Run = Callable[[JobSpec, Board, Progress, Clearance], JobResult]

_SUSPICIOUS_ERROR = 0.25
"""Far past any error that the timing model is known to make."""
_COUNTER_CYCLES = 8
"""By which SysTick and the simulator may differ, however short the call."""


def run_guarded(
    spec: JobSpec, board: Board, sandbox: Sandbox, progress: Progress, run: Run
) -> JobResult:
    """Any other kind of board just runs the job."""
    if (target := find_target(spec.target)).source is not Source.SILICON:
        return run(spec, board, progress, Clearance())
    if (twin := virtual_twin(target)) is None:
        message = f"{spec.target} has no virtual twin, on which an image must pass first."
        refused = error_result(spec, FindingKind.NO_TWIN, message)
        return refused.model_copy(update={"verdict": Verdict.SKIP})
    rehearsal = _Rehearsal(progress, partial(require_shipped_options, board, sandbox, progress.log))
    options = spec.options.model_copy(update={"via": Via.DIRECT})
    for_twin = {"target": twin.id, "options": options, "baseline": None}
    try:
        simulated, twin_board = Clearance(), Board(name="twin", target=twin.id)
        rehearsed = run(spec.model_copy(update=for_twin), twin_board, rehearsal, simulated)
        if refusal := _refusal(spec, rehearsed):
            return refusal
        cleared = Clearance([*simulated.programs, *rehearsal.programs.values()])
        result = run(spec, board, progress, cleared)
        result = _after_inspection(result, board, sandbox, progress.log)
    except (FarmError, OSError) as error:
        progress.log(f"{error}\n")
        finding = Finding(kind=FindingKind.FARM_ERROR, message=str(error), stage=Stage.FLASH)
        stages = dict.fromkeys(Stage, Verdict.SKIP)
        stages |= {Stage.BUILD: Verdict.PASS, Stage.FLASH: Verdict.ERROR}
        return _without_figures(spec, Verdict.ERROR, finding).model_copy(update={"stages": stages})
    return _with_prediction(result, rehearsed, rehearsal.programs)


def _refusal(spec: JobSpec, rehearsed: JobResult) -> JobResult | None:
    touched = any(one.kind is FindingKind.PERIPHERAL_ACCESS for one in rehearsed.findings)
    if rehearsed.verdict is Verdict.PASS and not touched:
        return None
    why = "It touched a peripheral" if touched else "It did not pass"
    message = f"{why} on {rehearsed.target}, so it was not flashed to the physical board."
    note = Finding(kind=FindingKind.KEPT_OFF_HARDWARE, message=message)
    verdict = Verdict.SKIP if rehearsed.verdict is Verdict.PASS else rehearsed.verdict
    stages = {
        stage: Verdict.SKIP if ended is Verdict.PASS and stage is not Stage.BUILD else ended
        for stage, ended in rehearsed.stages.items()
    }
    return _without_figures(spec, verdict, *rehearsed.findings, note).model_copy(
        update={
            "stages": stages,
            "size": rehearsed.size,
            "build": rehearsed.build,
            "tested": rehearsed.tested,
        }
    )


def _without_figures(spec: JobSpec, verdict: Verdict, *findings: Finding) -> JobResult:
    blank = error_result(spec, FindingKind.FARM_ERROR, "")
    return blank.model_copy(update={"verdict": verdict, "findings": findings})


def _after_inspection(
    result: JobResult, board: Board, sandbox: Sandbox, log: Callable[[str], None]
) -> JobResult:
    try:
        difference = wrong_options(board, sandbox, log)
    except FarmError:
        if result.verdict is Verdict.ERROR:
            return result  # It says better what went wrong.
        raise
    if difference:
        # A failure, since an error would take the same image on to the next board.
        message = f"It changed the chip's protection: {difference}."
        findings = (Finding(kind=FindingKind.OPTION_BYTES, message=message), *result.findings)
        spoilt = {"verdict": Verdict.FAIL, "verified": False, "operations": {}, "comparison": None}
        return result.model_copy(update=spoilt | {"findings": findings})
    if result.verdict is Verdict.FAIL:
        log("It passed on the virtual twin, so the board is checked before the code is blamed.\n")
        run_known_image(board, sandbox, log)
    return result


def _with_prediction(
    result: JobResult, rehearsed: JobResult, programs: Mapping[str, bytes]
) -> JobResult:
    if not (result.operations and rehearsed.platform and rehearsed.platform.timing_model):
        return result
    twin = Prediction(
        target=rehearsed.target,
        timing_model=rehearsed.platform.timing_model,
        image=sha256(programs["speed.elf"]).hexdigest(),
        samples={name: figures.samples for name, figures in rehearsed.operations.items()},
    )
    pairs = [("the constructors", result.constructor_cycles, rehearsed.constructor_cycles)]
    for name, figures in result.operations.items():
        # By the median, which is what is ranked, over the seeds that both ran.
        counted, modelled = figures.samples[: len(twin.samples[name])], twin.samples[name]
        pairs.append((name, median_low(counted), median_low(modelled[: len(counted)])))
    doubts = tuple(
        Finding(
            kind=FindingKind.UNLIKE_THE_MODEL,
            message=f"The board counted {silicon:,} cycles for {what}, and its "
            f"virtual twin {model:,}. These figures are not ranked.",
        )
        for what, silicon, model in pairs
        if abs(model - silicon) > _SUSPICIOUS_ERROR * silicon + _COUNTER_CYCLES
    )
    # The twin sees every instruction, so its labels say more of the image than the board's can.
    labels, findings = result.labels | rehearsed.labels, (*result.findings, *doubts)
    doubt = Doubt.UNCONFIRMED if doubts else None
    # It also ran all that the board did, and the soak and the unusual calls besides.
    soak = (report for report in rehearsed.vectors if report.fresh)
    tested = {"tested": rehearsed.tested, "vectors": (*result.vectors, *soak)}
    seen = {"labels": labels, "secrets_left": rehearsed.secrets_left, **tested}
    return result.model_copy(update={"twin": twin, "findings": findings, "doubt": doubt, **seen})


@dataclass
class _Rehearsal:
    """The progress of the run on the twin. The job's own stages are those on the board."""

    job: Progress
    inspect_board: Callable[[], None]
    """Called once the code has built, so that a missing board is found before a long run."""
    programs: dict[str, bytes] = field(default_factory=dict)

    def stage_started(self, stage: Stage) -> None:
        self.job.log(f"On the virtual twin, {stage}:\n")

    def stage_ended(self, stage: Stage, verdict: Verdict) -> None:
        """The result tells."""

    def built(self, programs: Mapping[str, bytes]) -> None:
        self.programs.update(programs)
        self.job.built(programs)
        self.inspect_board()

    def log(self, text: str) -> None:
        self.job.log(text)
