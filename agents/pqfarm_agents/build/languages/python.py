"""A Python module, run by the system's interpreter with its pinned wheels and no others."""

import re
from dataclasses import dataclass
from pathlib import Path

from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Finding
from pqfarm_agents.build.languages.downloads import files_below
from pqfarm_agents.build.languages.relayed import ExecutableLibrary
from pqfarm_agents.build.languages.wheels import wheels
from pqfarm_agents.build.tools.tool_runs import run_tool
from pqfarm_agents.system.cache import Files
from pqfarm_agents.system.outcomes import Failed, failure
from pqfarm_agents.system.sandbox import Limits, Sandbox

_RUNNER = Path(__file__).with_name("python_runner.py")
_ADAPTER = "adapter"
_ISOLATED_PYTHON = ("python3", "-I", "-S")
_COMPILE = (*_ISOLATED_PYTHON, "-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash")
_PLACE = re.compile(r'File "(?P<file>[^"\n]+)", line (?P<line>\d{1,9})')


@dataclass(frozen=True)
class PythonLibrary(ExecutableLibrary):
    @property
    def command(self) -> tuple[str, ...]:
        return (*_ISOLATED_PYTHON, "-u", "../runner.py", _ADAPTER)

    def attachments(self, sandbox: Sandbox) -> Files:
        """With bytecode, as an installed package has, or start-up would include compiling."""
        assert self.interpreter
        if f"{_ADAPTER}.py" not in self.tree.files:
            raise failure(
                FindingKind.COMPILE_ERROR, f"There is no {_ADAPTER}.py beside pqfarm.toml."
            )
        packages = wheels(self.tree, self.interpreter)
        with sandbox.workspace() as workspace:
            workspace.put("runner.py", _RUNNER.read_bytes())
            workspace.put_all("attached", self.tree.files)
            own = [f"./{name}" for name in self.tree.files if name.endswith(".py")]
            finished = run_tool(workspace, [*_COMPILE, *own], Limits(), "attached")
            if finished.status != 0:
                raise Failed(_syntax_error(finished.output))
            if packages:  # They may hold files for other versions, so errors there are no fault.
                workspace.put_all("packages", packages)
                run_tool(workspace, [*_COMPILE, "packages"], Limits())
            return files_below(workspace.root)


def _syntax_error(output: str) -> Finding:
    place = _PLACE.search(output)
    return Finding(
        kind=FindingKind.COMPILE_ERROR,
        message=f"It does not compile:\n{output.strip()[:4_000]}",
        file=place["file"].removeprefix("./") if place else None,
        line=int(place["line"]) if place else None,
    )
