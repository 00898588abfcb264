"""Gives a mutant to a default job and, if that passes it, to a longer one."""

import random
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.mutants.edits import Edit, edits_of
from bench.rig.jobs import WatchedJob
from pqfarm.catalogue.schemes import find_scheme
from pqfarm.catalogue.targets import find_target
from pqfarm.model.base import Model
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.results import Effort, Verdict
from pqfarm.model.sources import SourceTree
from pqfarm_agents.build.c.library import LIBRARY, Library
from pqfarm_agents.system.outcomes import Failed, Skipped
from pqfarm_agents.system.sandbox import Sandbox


class Outcome(StrEnum):
    VOID = "void"
    """It does not compile, does not fit, or compiles to the same code: it is no mutant."""
    CAUGHT = "caught"
    MISSED = "missed"
    """Only the longer job fails it."""
    SURVIVED = "survived"


class Trial(Model):
    subject: str
    edit: Edit
    outcome: Outcome
    finding: str = ""


@dataclass(frozen=True)
class Subject:
    scheme: str
    implementation: str
    target: str
    is_assembly: bool = False

    def __str__(self) -> str:
        language = "assembly" if self.is_assembly else "C"
        return f"{self.scheme}/{self.implementation}, {language}, on {self.target}"

    @cached_property
    def loaded(self) -> LoadedImplementation:
        return find_scheme(self.scheme).load(self.implementation)

    def edits(self, seed: int) -> Iterator[Edit]:
        """Of its own folder, and not of what it borrows."""
        own = find_scheme(self.scheme).family_folder / self.implementation
        files = {
            name: text for name, text in self.loaded.tree.files.items() if (own / name).exists()
        }
        return edits_of(files, self.is_assembly, random.Random(f"{seed} {self}"))

    def trial(self, edit: Edit) -> Trial:
        outcome, finding = self._judge(edit.applied_to(self.loaded.tree))
        return Trial(subject=str(self), edit=edit, outcome=outcome, finding=finding)

    def _judge(self, tree: SourceTree) -> tuple[Outcome, str]:
        if self._machine_code(tree) in (None, self._machine_code(self.loaded.tree)):
            return Outcome.VOID, ""
        mutant = self.loaded.model_copy(update={"tree": tree, "bundled": False})
        for effort, outcome in (Effort.STANDARD, Outcome.CAUGHT), (Effort.THOROUGH, Outcome.MISSED):
            result = WatchedJob().run(
                mutant, self.target, JobOptions(effort=effort, via=Via.DIRECT)
            )
            problem = next((one for one in result.findings if not one.is_warning), None)
            if result.verdict is Verdict.ERROR:
                raise SystemExit(f"The farm failed on a mutant of {self}: {problem}")
            if problem:
                is_void = result.verdict is Verdict.SKIP or result.build is None
                return Outcome.VOID if is_void else outcome, problem.message
        return Outcome.SURVIVED, ""

    def _machine_code(self, tree: SourceTree) -> bytes | None:
        target, scheme = find_target(self.target), find_scheme(self.scheme).scheme
        try:
            archive = Library.of(scheme, tree, target, JobOptions()).files(Sandbox())[LIBRARY]
        except (Failed, Skipped):
            return None
        with TemporaryDirectory() as folder:
            (path := Path(folder, LIBRARY)).write_bytes(archive)
            strip = [f"{target.toolchain.prefix}strip", "--strip-debug", "-D", str(path)]
            subprocess.run(strip, check=True, timeout=60)
            return path.read_bytes()
