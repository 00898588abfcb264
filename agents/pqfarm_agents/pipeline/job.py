"""Runs one job, from sources to a result. Workers and `pqfarm run` both come here."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from statistics import median_low

from pqfarm.catalogue.targets import find_target
from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobSpec, Progress
from pqfarm.model.operations import Operation
from pqfarm.model.results import (
    Comparison,
    JobResult,
    KatCoverage,
    MessageTiming,
    OperationFigures,
    PairedTiming,
    Source,
    Stage,
    Verdict,
)
from pqfarm.model.sources import SourceTree
from pqfarm.model.statistics import summarise
from pqfarm_agents.build.builder import build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.by_exchange import exchange_with_reference
from pqfarm_agents.checks.kat import run_kat, run_more_vectors
from pqfarm_agents.checks.test import run_test
from pqfarm_agents.drivers.choice import driver_for
from pqfarm_agents.drivers.clearance import Clearance
from pqfarm_agents.measurements.attribution import Attribution
from pqfarm_agents.measurements.base import Base, LogOnly
from pqfarm_agents.measurements.comparison import time_beside_base
from pqfarm_agents.measurements.message_lengths import time_messages
from pqfarm_agents.measurements.profiling import profile_exchange
from pqfarm_agents.measurements.speed import run_speed
from pqfarm_agents.measurements.stack import Memory, run_stack, skipping_if_too_deep
from pqfarm_agents.measurements.timing import Timing
from pqfarm_agents.pipeline.hardware import run_guarded
from pqfarm_agents.pipeline.inputs import inputs_hash
from pqfarm_agents.pipeline.ledger import JobEnded, Ledger
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.plan import plan_for
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.system.sandbox import Sandbox


def run_job(
    spec: JobSpec,
    sources: Mapping[str, SourceTree],
    board: Board,
    sandbox: Sandbox,
    progress: Progress,
) -> JobResult:
    """`sources` holds the trees that `spec.source_hashes` names."""

    def run(spec: JobSpec, board: Board, progress: Progress, clearance: Clearance) -> JobResult:
        return _run_stages(spec, sources, board, sandbox, progress, clearance)

    return run_guarded(spec, board, sandbox, progress, run)


def _run_stages(
    spec: JobSpec,
    sources: Mapping[str, SourceTree],
    board: Board,
    sandbox: Sandbox,
    progress: Progress,
    clearance: Clearance,
) -> JobResult:
    def run_base(of_base: JobSpec) -> JobResult:
        return run_job(of_base, sources, board, sandbox, LogOnly(progress.log))

    base = Base(spec, sources, board, run_base) if spec.baseline else None
    job = Job(spec, progress, base)
    with ExitStack() as owner, suppress(JobEnded):
        trial = job.build(sources, board, sandbox, owner, clearance)
        if base and (unchanged := base.result_if_unchanged(trial)):
            return unchanged
        job.check(trial)
        if job.ledger.verdict is not Verdict.FAIL:
            job.measure(trial)
    return job.result()


class Job:
    def __init__(self, spec: JobSpec, progress: Progress, base: Base | None = None) -> None:
        self._spec = spec
        self._base = base
        self._progress = progress
        self._target = find_target(spec.target)
        self.plan = plan_for(spec.options.effort, spec.scheme.kind)
        applies = {
            Stage.FLASH: bool(self._target.firmware),
            Stage.SPEED: self._target.counts_cycles,
        }
        stages = (stage for stage in Stage if applies.get(stage, True))
        self.ledger = Ledger(stages, progress)
        self._trial: Trial | None = None
        self._kat: KatCoverage | None = None
        self._operations: dict[Operation, OperationFigures] = {}
        self.attributions: dict[Operation, Attribution] = {}
        self._timing = Timing({name: [] for name in spec.scheme.kind.operations})
        self._timings: dict[Operation, PairedTiming] = {}
        self._messages: list[MessageTiming] = []

    def build(
        self,
        sources: Mapping[str, SourceTree],
        board: Board,
        sandbox: Sandbox,
        owner: ExitStack,
        clearance: Clearance | None = None,
    ) -> Trial:
        spec, log = self._spec, self._progress.log
        with self.ledger.stage(Stage.BUILD):
            tree = sources[spec.implementation.source_hash]
            built = build(spec.scheme, tree, self._target, spec.options, sandbox)
            log(f"{built.record.compiler}\n{' '.join(built.record.flags)}\n{built.warnings}")
        products = built.products
        self._progress.built({name: products[name] for name in products if name.endswith(".elf")})
        via, deadline = spec.options.via, spec.scheme.deadline_cycles
        watched, in_ticks = self.plan.watched_cycles, built.language.is_out_of_process
        self._trial = Trial(
            spec=spec,
            tree=tree,
            scheme=spec.scheme,
            plan=self.plan,
            build=built,
            driver=driver_for(board, via, sandbox, deadline, log, watched, in_ticks, clearance),
            reference=sources[spec.reference.source_hash] if spec.reference else None,
            owner=owner,
            own_randomness=built.own_randomness,
        )
        if built.language.is_out_of_process:
            self.ledger.stages.pop(Stage.STACK, None)
        return self._trial

    def check(self, trial: Trial) -> None:
        with ExitStack() as running:
            harness = None
            if self._target.firmware:
                with self.ledger.stage(Stage.FLASH):
                    harness = running.enter_context(trial.start(Program.TEST))
            with self.ledger.stage(Stage.TEST) as findings, skipping_if_too_deep(trial):
                harness = harness or running.enter_context(trial.start(Program.TEST))
                running.callback(self._note_warnings, harness)
                findings += run_test(trial, harness)
        with self.ledger.stage(Stage.KAT) as findings, skipping_if_too_deep(trial):
            if trial.own_randomness:
                findings += exchange_with_reference(trial)
            else:
                self._kat = run_kat(trial)
                findings += run_more_vectors(trial)

    def measure(self, trial: Trial) -> None:
        if self._target.counts_cycles:
            with self.ledger.stage(Stage.SPEED) as findings, skipping_if_too_deep(trial):
                self._timing = run_speed(trial)
                findings += [self._timing.doubt.warning] if self._timing.doubt else []
                self.attributions = profile_exchange(trial)
                if self._target.source is Source.HOST:
                    self._time_beside_base(trial)
                self._messages = time_messages(trial)
        samples, ratios = self._timing.samples, self._timing.ratios or {}
        memory = dict.fromkeys(samples, Memory(stack_bytes=None, heap_bytes=None))
        if Stage.STACK in self.ledger.stages:
            with self.ledger.stage(Stage.STACK), skipping_if_too_deep(trial):
                memory = run_stack(trial)
        profiles = {operation: one.profile for operation, one in self.attributions.items()}
        self._operations = {
            operation: OperationFigures(
                cycles=summarise(counts) if counts else None,
                samples=tuple(counts),
                stack_bytes=memory[operation].stack_bytes,
                heap_bytes=memory[operation].heap_bytes,
                ratio_to_reference=ratios.get(operation),
                profile=profiles.get(operation),
            )
            for operation, counts in samples.items()
        }

    def _note_warnings(self, harness: Harness) -> None:
        """After the stage's own findings, which they may explain."""
        warnings = harness.warnings()
        self.ledger.findings += [one.model_copy(update={"stage": Stage.TEST}) for one in warnings]

    def _time_beside_base(self, trial: Trial) -> None:
        if self._base and (programs := self._base.programs(trial)):
            cycles = sum(map(median_low, self._timing.samples.values()))
            self._timings = time_beside_base(trial, programs, cycles)

    def _comparison(self) -> Comparison | None:
        """A head that failed is judged without its base."""
        if self._base and self.ledger.verdict in (Verdict.PASS, Verdict.SKIP):
            return Comparison(base=self._base.result, timings=self._timings)
        return None

    def result(self) -> JobResult:
        spec, trial, verdict = self._spec, self._trial, self.ledger.verdict
        timing = self._timing if self._operations else Timing({})
        return JobResult(
            scheme=spec.scheme.id,
            implementation=spec.implementation.name,
            source_hash=spec.implementation.source_hash,
            target=spec.target,
            source=self._target.source,
            effort=spec.options.effort,
            verdict=verdict,
            verified=verdict is Verdict.PASS and spec.reference is not None,
            stages=self.ledger.stages,
            findings=tuple(self.ledger.findings),
            labels=trial.labels if trial else {},
            operations=self._operations,
            constructor_cycles=timing.constructor_cycles,
            doubt=timing.doubt.doubt if timing.doubt else None,
            size=trial.build.size if trial else None,
            sizes=trial.sizes if trial else None,
            kat=self._kat,
            vectors=tuple(trial.vector_reports) if trial else (),
            platform=trial.platform if trial else None,
            build=trial.build.record if trial else None,
            build_name=spec.options.build,
            host=timing.host,
            messages=tuple(self._messages) if self._operations else (),
            comparison=self._comparison(),
            inputs_hash=inputs_hash(spec, trial.driver.board) if trial else None,
        )
