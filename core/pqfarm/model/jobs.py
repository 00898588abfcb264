"""A job: one implementation, on one target, with one set of options."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Literal, Protocol

from pydantic import Field

from pqfarm.model.base import Model, Slug
from pqfarm.model.errors import BadInput
from pqfarm.model.implementations import Implementation
from pqfarm.model.references import OwnOrigin, ReferenceOrigin
from pqfarm.model.results import Effort, JobResult, Stage, Verdict
from pqfarm.model.schemes import Kind, Only, Scheme
from pqfarm.model.vectors import MAX_SEEDS, Seed, VectorSet


class Via(StrEnum):
    """How an image reaches a virtual board. Both ways give the same counts."""

    OPENOCD = "openocd"
    DIRECT = "direct"


Optimisation = Literal["-O0", "-O1", "-O2", "-O3", "-Os"]

USUAL_MESSAGE_LENGTHS = (100, 500, 1_000, 2_500, 5_000, 7_500, 10_000)
MAX_MESSAGE_LENGTHS = 16
MAX_MESSAGE_BYTES = 2**20


class Compiler(StrEnum):
    GCC = "gcc"
    CLANG = "clang"


class JobOptions(Model):
    effort: Effort = Effort.STANDARD
    via: Via = Via.OPENOCD
    optimisation: Optimisation = "-O3"
    compiler: Compiler = Compiler.GCC
    lto: bool = False
    message_lengths: tuple[Annotated[int, Field(ge=0, le=MAX_MESSAGE_BYTES)], ...] = Field(
        default=(), max_length=MAX_MESSAGE_LENGTHS
    )
    """At which signing and verifying are timed too."""
    seeds: tuple[Seed, ...] = Field(default=(), max_length=MAX_SEEDS)
    """Exchanges for the `kat` stage to replay."""
    only: Only | None = Field(default=None, exclude_if=lambda only: only is None)
    """Left out unless it is set, so that options equal those that were stored without it."""

    def require_fit_for(self, scheme: Scheme) -> None:
        if self.only and scheme.kind is not Kind.SIGNATURE:
            raise BadInput(f"{scheme.id} is a KEM, so it has no {self.only} to run alone.")

    @property
    def build(self) -> str:
        """Tells this build from others of the same sources. The default build has no name."""
        return ", ".join(filter(None, (self.compilation, self.only and f"{self.only} only")))

    @property
    def compilation(self) -> str:
        if (self.compiler, self.optimisation, self.lto) == (Compiler.GCC, "-O3", False):
            return ""
        compiler = "" if self.compiler is Compiler.GCC else f"{self.compiler} "
        return f"{compiler}{self.optimisation}{' -flto' if self.lto else ''}"

    @property
    def build_arguments(self) -> list[str]:
        """What asks `pqfarm run` for this build."""
        arguments = {
            f"--compiler={self.compiler}": self.compiler is not Compiler.GCC,
            f"--optimisation={self.optimisation}": self.optimisation != "-O3",
            "--lto": self.lto,
            f"--only={self.only}": self.only,
        }
        return [argument for argument, needed in arguments.items() if needed]


class Baseline(Model):
    """What a job's implementation is to be compared with."""

    implementation: Implementation
    optimisation: Optimisation
    compiler: Compiler = Compiler.GCC
    lto: bool = False
    shortcut: bool = True
    """Whether programs that equal the base's may go without running."""
    job_id: int | None = None
    """On a farm, the job that measures the base."""
    result: JobResult | None = None
    """The agent measures the base itself unless this has the very inputs that it would."""


class JobSpec(Model):
    """All that an agent needs to know, beside the sources themselves."""

    scheme: Scheme
    implementation: Implementation
    reference: Implementation | None
    target: Slug
    options: JobOptions = JobOptions()
    baseline: Baseline | None = None
    vector_sets: tuple[VectorSet, ...] = ()
    """For the `kat` stage, beside the published records."""
    only_soak: bool = Field(default=False, exclude_if=lambda only: not only)
    """For code that has passed: a soak on fresh seeds alone, with no other check and no figures."""
    own_reference: OwnOrigin | None = Field(default=None, exclude_if=lambda origin: not origin)
    """Set if the reference came with the implementation."""

    @property
    def reference_origin(self) -> ReferenceOrigin:
        usual = ReferenceOrigin.BUNDLED if self.scheme.reference else ReferenceOrigin.ADOPTED
        return self.own_reference or usual

    def with_reference(
        self, reference: Implementation | None, own: OwnOrigin | None = None
    ) -> "JobSpec":
        return self.model_copy(update={"reference": reference, "own_reference": own})

    @property
    def source_hashes(self) -> set[str]:
        base = self.baseline.implementation if self.baseline else None
        return {one.source_hash for one in (self.implementation, self.reference, base) if one}

    def of_base(self) -> "JobSpec":
        """The same job, for the base alone."""
        assert self.baseline
        build = self.baseline.model_dump(include={"optimisation", "compiler", "lto"})
        options = self.options.model_copy(update=build)
        base = {"implementation": self.baseline.implementation, "options": options}
        return self.model_copy(update=base | {"baseline": None})


class Progress(Protocol):
    """Hears of a job as it runs. An exception raised from any method ends the job cleanly."""

    def stage_started(self, stage: Stage) -> None: ...

    def stage_ended(self, stage: Stage, verdict: Verdict) -> None: ...

    def built(self, programs: Mapping[str, bytes]) -> None:
        """The ELF files, by name. They may come again, with their disassembly."""

    def log(self, text: str) -> None: ...
