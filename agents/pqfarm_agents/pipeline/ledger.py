"""Keeps each stage's verdict, and what checks and measurements give back, as a job runs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pqfarm.model.errors import FarmError
from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import Progress
from pqfarm.model.labels import is_adverse
from pqfarm.model.operations import Operation
from pqfarm.model.results import Finding, Stage, Verdict
from pqfarm_agents.session.evidence import Evidence, Labelled, OfOperation
from pqfarm_agents.system.outcomes import BrokenReference, Failed, Skipped

Kept = TypeVar("Kept")


class JobEnded(Exception):
    """No later stage can run. The ledger says why."""


class Ledger:
    def __init__(self, stages: Iterable[Stage], progress: Progress) -> None:
        self._progress = progress
        self.stages = dict.fromkeys(stages, Verdict.SKIP)
        self.findings: list[Finding] = []
        self.labels: dict[str, str] = {}
        self._counts: list[object] = []

    def keep(self, evidence: Iterable[Evidence]) -> list[Finding]:
        """Returns the findings, which are kept as their stage ends."""
        findings = []
        for one in evidence:
            if isinstance(one, Finding):
                findings.append(one)
            elif not isinstance(one, Labelled):
                self._counts.append(one)
            elif not is_adverse(one.name, self.labels.get(one.name, "")):
                self.labels[one.name] = one.value  # No check clears what another has found.
        return findings

    def every(self, kind: type[Kept]) -> tuple[Kept, ...]:
        return tuple(one for one in self._counts if isinstance(one, kind))

    def by_operation(self, kind: type[Kept]) -> dict[Operation, Kept]:
        return {name: one for name, one in self.every(OfOperation) if isinstance(one, kind)}

    @property
    def verdict(self) -> Verdict:
        by_weight = (Verdict.FAIL, Verdict.ERROR, Verdict.SKIP)
        return next((one for one in by_weight if one in self.stages.values()), Verdict.PASS)

    @contextmanager
    def stage(self, stage: Stage) -> Iterator[list[Finding]]:
        """Yields a list for findings that need not end the job."""
        self._progress.stage_started(stage)
        findings: list[Finding] = []
        try:
            yield findings
        except Failed as failed:
            self._close(stage, Verdict.FAIL, [*findings, *failed.findings])
        except Skipped as skipped:
            self._close(stage, Verdict.SKIP, [*findings, skipped.finding])
        except (FarmError, OSError) as error:
            is_submitted = isinstance(error, BrokenReference)
            kind = FindingKind.BROKEN_REFERENCE if is_submitted else FindingKind.FARM_ERROR
            self._close(stage, Verdict.ERROR, [Finding(kind=kind, message=str(error))])
        else:
            failed_softly = any(not finding.is_warning for finding in findings)
            self._close(stage, Verdict.FAIL if failed_softly else Verdict.PASS, findings)
            return
        raise JobEnded

    def _close(self, stage: Stage, verdict: Verdict, findings: list[Finding]) -> None:
        self.stages[stage] = verdict
        for finding in findings:
            self.findings.append(finding.model_copy(update={"stage": stage}))
            self._progress.log(f"{finding.message}\n")
        self._progress.stage_ended(stage, verdict)
