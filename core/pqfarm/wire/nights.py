"""A night's report: whether every published implementation still gives the same answers."""

from datetime import datetime
from enum import StrEnum

from pqfarm.model.base import Model, Sha256, Slug
from pqfarm.model.vectors import Seed
from pqfarm.wire.submissions import JobState


class Status(StrEnum):
    AGREES = "agrees"
    DIFFERS = "differs"
    NOT_RUN = "not-run"
    WAITING = "waiting"

    @property
    def words(self) -> str:
        return self.replace("-", " ")


class Cell(Model):
    """One implementation on one target."""

    scheme: Slug
    implementation: str
    source_hash: Sha256
    target: Slug
    job_id: int
    status: Status
    was: Status | None = None
    """The night before. None if it is new."""
    detail: str = ""
    """Where it first differs, or why it did not run."""
    seed: Seed | None = None
    in_minority: bool = False
    replay: tuple[str, ...] = ()
    """Commands."""
    state: JobState = JobState.DONE
    """Of its job. The status stays `waiting` until the whole night is judged."""

    @property
    def name(self) -> str:
        return f"{self.scheme}/{self.implementation} on {self.target}"

    @property
    def changed(self) -> bool:
        """A newcomer is news only if it differs."""
        return self.status not in (self.was or Status.AGREES, Status.WAITING) and (
            self.was is not None or self.status is Status.DIFFERS
        )

    @property
    def change(self) -> str:
        return f"{self.name}: {self.was.words if self.was else 'new'}, now {self.status.words}"


class NightProgress(Model):
    jobs: dict[JobState, int]
    obstacles: tuple[str, ...]
    """For each target whose jobs wait because no board can take them: why."""

    @property
    def done(self) -> int:
        return self.jobs.get(JobState.DONE, 0)

    @property
    def total(self) -> int:
        return sum(self.jobs.values())


class Night(Model):
    id: int
    started_at: datetime
    ended_at: datetime | None
    by_hand: bool
    counts: dict[Status, int]
    progress: NightProgress | None = None
    """While it runs."""
    stopped: bool = False
    """An admin ended it early."""

    @property
    def title(self) -> str:
        return f"Night {self.id}, {self.started_at:%Y-%m-%d}"

    @property
    def summary(self) -> str:
        if self.progress and self.progress.total:
            return f"{self.progress.done:,} of {self.progress.total:,} jobs done"
        words = {Status.AGREES: "agree", Status.DIFFERS: "differ"}
        parts = [
            f"{count:,} {one.words if count == 1 else words.get(one, one.words)}"
            for one in Status
            if (count := self.counts.get(one))
        ]
        return ", ".join(parts) or "nothing is published"


class Nights(Model):
    nights: tuple[Night, ...]


class NightReport(Night):
    cells: tuple[Cell, ...]

    @property
    def without_changes(self) -> str:
        """What to say in the place of a list of changes that is empty."""
        if self.ended_at is None:
            return "The answers are compared when its last job ends."
        if any(cell.was for cell in self.cells):
            return "Nothing changed since the night before."
        return "No earlier night ran any of this, so there is nothing to compare with."

    @property
    def changes(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.changed]

    @property
    def targets(self) -> list[str]:
        return sorted({cell.target for cell in self.cells})

    @property
    def matrices(self) -> dict[str, dict[str, dict[str, Cell]]]:
        """By scheme, implementation and target."""
        matrices: dict[str, dict[str, dict[str, Cell]]] = {}
        for cell in self.cells:
            matrix = matrices.setdefault(cell.scheme, {})
            matrix.setdefault(cell.implementation, {})[cell.target] = cell
        return matrices
