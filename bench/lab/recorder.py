"""`python -m bench.lab.recorder`: runs the benchmarks' job, and prints its recording."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bench.lab.recording import OPTIONS, SCHEME, TARGET, Recording
from pqfarm.catalogue.schemes import find_scheme
from pqfarm.model.boards import Board
from pqfarm.model.errors import FarmError
from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import Stage, Verdict
from pqfarm_agents.pipeline.job import run_job
from pqfarm_agents.system.sandbox import Sandbox


def record() -> Recording:
    entry = find_scheme(SCHEME)
    loaded = entry.load("ref")
    reference, tree = loaded.implementation, loaded.tree
    spec = JobSpec(
        scheme=entry.scheme,
        implementation=reference,
        reference=reference,
        target=TARGET,
        options=OPTIONS,
    )
    heard = _Listener()
    result = run_job(spec, {tree.hash: tree}, Board(name="bench", target=TARGET), Sandbox(), heard)
    if result.verdict is not Verdict.PASS:
        raise FarmError(f"{SCHEME}/ref does not pass: {result.findings}")
    return Recording(result=result, log=heard.text, programs=heard.programs)


@dataclass
class _Listener:
    text: str = ""
    programs: dict[str, bytes] = field(default_factory=dict)

    def stage_started(self, stage: Stage) -> None:
        """The result has the stages."""

    def stage_ended(self, stage: Stage, verdict: Verdict) -> None:
        """The result has the stages."""

    def built(self, programs: Mapping[str, bytes]) -> None:
        self.programs.update(programs)

    def log(self, text: str) -> None:
        self.text += text


if __name__ == "__main__":
    print(record().model_dump_json())
