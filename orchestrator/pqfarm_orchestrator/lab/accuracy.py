"""How far the timing model is from this farm's own physical boards."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pqfarm.model.results import Source, Verdict
from pqfarm.model.twins import ModelError, model_errors
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import visible_to
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.results import PlatformRow, ResultRow

MOST_IMAGES = 300


@dataclass(frozen=True)
class ComparedImage:
    job_id: int
    name: str
    image: str
    errors: list[ModelError]


@dataclass(frozen=True)
class Accuracy:
    """Of one version of the model, for one target."""

    target: str
    timing_model: str
    images: list[ComparedImage]

    @property
    def magnitudes(self) -> list[float]:
        return [abs(one.error) for image in self.images for one in image.errors]

    @property
    def mean(self) -> float:
        return fmean(self.magnitudes)


def model_accuracy(session: Session, viewer: Caller | None) -> list[Accuracy]:
    """From the latest run of each of the latest images."""
    twin = ResultRow.document["twin"]
    image = twin["image"].astext
    latest = func.max(ResultRow.job_id)
    job_ids = session.scalars(
        select(latest)
        .join(PlatformRow, PlatformRow.id == ResultRow.platform_id)
        .join(JobRow, JobRow.id == ResultRow.job_id)
        .join(SubmissionRow, SubmissionRow.id == JobRow.submission_id)
        .where(PlatformRow.source == Source.SILICON, ResultRow.verdict == Verdict.PASS)
        .where(image.is_not(None), visible_to(viewer))
        .group_by(PlatformRow.target, twin["timing_model"].astext, image)
        .order_by(latest.desc())
        .limit(MOST_IMAGES)
    ).all()
    groups: dict[tuple[str, str], list[ComparedImage]] = defaultdict(list)
    for job_id, result in load_results(session, job_ids).items():
        counted = {name: figures.samples for name, figures in result.operations.items()}
        if result.twin and (errors := model_errors(counted, result.twin)):
            name = f"{result.scheme}/{result.implementation}"
            compared = ComparedImage(job_id, name, result.twin.image, errors)
            groups[result.target, result.twin.timing_model].append(compared)
    return [
        Accuracy(target, model, sorted(images, key=lambda one: (one.name, one.job_id)))
        for (target, model), images in sorted(groups.items())
    ]
