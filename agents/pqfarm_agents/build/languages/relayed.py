"""Code that runs in a process of its own, which `relay.c` starts and talks to."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pqfarm.model.errors import FarmError
from pqfarm.model.findings import FindingKind
from pqfarm.model.results import BuildRecord
from pqfarm_agents.build.c.api_header import api_header
from pqfarm_agents.build.c.harness import harness_files, harness_key, runtime_flags
from pqfarm_agents.build.c.library import ATTACHED, LIBRARY, WARNINGS, Library
from pqfarm_agents.build.languages.npm import npm_packages
from pqfarm_agents.build.tools.keys import build_key
from pqfarm_agents.build.tools.toolchain import ToolFailed, Tools, installed, stamp, version_of
from pqfarm_agents.system import machine
from pqfarm_agents.system.cache import Files, zipped
from pqfarm_agents.system.outcomes import failure
from pqfarm_agents.system.sandbox import Sandbox

_RELAY = Path(__file__).with_name("relay.c")
_DEBIAN_PACKAGES = {"node": "nodejs"}


@dataclass(frozen=True)
class ExecutableLibrary(Library):
    @property
    def command(self) -> tuple[str, ...]:
        """It runs in `attached/`."""
        program, *arguments = self.recipe.command
        return (f"./{program}" if program in self.tree.files else program, *arguments)

    @cached_property
    def interpreter(self) -> Path | None:
        """None where the program is one of the implementation's own files."""
        program = self.command[0]
        if "/" not in program:
            return installed(program, _DEBIAN_PACKAGES.get(program))
        if program.removeprefix("./") not in self.tree.files:
            raise failure(FindingKind.BAD_RECIPE, f"The command {program} is not one of its files.")
        return None

    def attachments(self, sandbox: Sandbox) -> Files:
        """What lies beside the relay when it runs."""
        files = self.tree.files | npm_packages(self.tree)
        return {f"attached/{name}": content for name, content in files.items()}

    def record(self, sandbox: Sandbox) -> BuildRecord:
        runner = version_of(self.interpreter, sandbox) if self.interpreter else "its own executable"
        return super().record(sandbox).model_copy(update={"compiler": runner, "flags": ()})

    @property
    def binding_sources(self) -> Files:
        return {"api.h": api_header(self.scheme, self.recipe)}

    @property
    def link_flags(self) -> tuple[str, ...]:
        wrapped = "start", "measure", "restore", "construct"
        return tuple(f"-Wl,--wrap=pqfarm_board_{name}" for name in wrapped)

    @cached_property
    def key(self) -> str:
        tools = harness_key(self.target.toolchain), self.interpreter and stamp(self.interpreter)
        return build_key("relay", self.tree.hash, self._relay_sources, tools)

    @cached_property
    def _relay_sources(self) -> Files:
        settings = {
            "PQFARM_COMMAND": ", ".join(map(_c_string, self.command)),
            "PQFARM_SCHEME": _c_string(self.scheme.id),
            "PQFARM_CLOCK_HZ": machine.clock_hz(),
        }
        header = "".join(f"#define {name} {value}\n" for name, value in settings.items())
        own = {"relay.c": _RELAY.read_bytes(), "settings.h": header.encode()}
        return own | self.binding_sources

    def _compile(self, sandbox: Sandbox) -> Files:
        attached = zipped(dict(sorted(self.attachments(sandbox).items())))
        toolchain = self.target.toolchain
        with sandbox.workspace(harness_files(toolchain) | self._relay_sources) as workspace:
            tools = Tools(toolchain, workspace)
            try:
                tools.compile("relay.c", "relay.o", runtime_flags(toolchain))
                tools.archive(["relay.o"], LIBRARY)
            except ToolFailed as error:
                raise FarmError(f"The farm's own relay does not compile:\n{error}") from None
            return {LIBRARY: workspace.read(LIBRARY), WARNINGS: b"", ATTACHED: attached}


def _c_string(text: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode()) + '"'
