"""A Cargo crate that exports the NIST API. It is linked into the harness, just as C is."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pqfarm.model.findings import FindingKind
from pqfarm.model.results import BuildRecord, Finding
from pqfarm_agents.build.c.library import LIBRARY, WARNINGS, Library
from pqfarm_agents.build.languages.api_header import FUNCTIONS, api_header
from pqfarm_agents.build.languages.crates import crates
from pqfarm_agents.build.languages.downloads import bad_pins
from pqfarm_agents.build.languages.rust_toolchain import find_rust
from pqfarm_agents.build.tools import diagnostics
from pqfarm_agents.build.tools.tool_runs import run_tool
from pqfarm_agents.build.tools.toolchain import ToolFailed, Tools
from pqfarm_agents.system.cache import Files, key_of
from pqfarm_agents.system.outcomes import Failed, failure
from pqfarm_agents.system.sandbox import INSIDE, Limits, Sandbox, Workspace

_ERROR = re.compile(r"^(?P<file>[^:\n]+):(?P<line>\d{1,9}):\d+: error", re.M)


@dataclass(frozen=True)
class RustLibrary(Library):
    def record(self, sandbox: Sandbox) -> BuildRecord:
        own = {"compiler": find_rust().version, "flags": (*self._profile, *self._features)}
        return super().record(sandbox).model_copy(update=own)

    @property
    def binding_sources(self) -> Files:
        return {"api.h": api_header(self.scheme, self.recipe)}

    @property
    def link_flags(self) -> tuple[str, ...]:
        return ()

    @cached_property
    def key(self) -> str:
        build = self._profile, self._features, self.scheme.kind, Path(__file__).read_bytes()
        return key_of("rust", self.tree.hash, find_rust().version, *build)

    @property
    def _profile(self) -> list[str]:
        level = self.options.optimisation.removeprefix("-O")
        return [
            f"opt-level={level if level.isdigit() else repr(level)}",
            f"lto={'true' if self.options.lto else 'false'}",
            "panic='abort'",
            "debug=1",
            "strip=false",
        ]

    @property
    def _features(self) -> list[str]:
        return [f"--features={','.join(self.recipe.features)}"] if self.recipe.features else []

    def _compile(self, sandbox: Sandbox) -> Files:
        if "Cargo.toml" not in self.tree.files:
            raise failure(FindingKind.COMPILE_ERROR, "There is no Cargo.toml beside pqfarm.toml.")
        if "Cargo.lock" not in self.tree.files:
            raise bad_pins("It has no Cargo.lock. `cargo generate-lockfile` writes one.")
        vendored = crates(self.tree, find_rust().root / "bin/cargo")
        with sandbox.workspace() as workspace:
            workspace.put_all("source", self.tree.files)
            workspace.make_folder("vendor")
            workspace.put_all("vendor", vendored)
            warnings = self._run_cargo(workspace, sandbox)
            built = next(workspace.root.glob("target/release/lib*.a"), None)
            if built is None:
                raise failure(FindingKind.COMPILE_ERROR, "Cargo built no static library.")
            tools = Tools(self.target.toolchain, workspace)
            try:
                tools.prune(f"target/release/{built.name}", FUNCTIONS[self.scheme.kind], "crate.o")
                tools.archive(["crate.o"], LIBRARY)
            except ToolFailed as error:
                raise Failed(diagnostics.link_error(error.output)) from None
            return {LIBRARY: workspace.read(LIBRARY), WARNINGS: warnings.encode()}

    def _run_cargo(self, workspace: Workspace, sandbox: Sandbox) -> str:
        top = workspace.seen_as
        # Absolute paths let a crash be placed in the author's own files.
        remapped = f"'--remap-path-prefix=src={INSIDE}/source/src'"
        settings = [
            "source.crates-io.replace-with='pinned'",
            f"source.pinned.directory='{top}/vendor'",
            f"build.rustflags=[{remapped}]",
            *(f"profile.release.{setting}" for setting in self._profile),
        ]
        with find_rust().shown_to(sandbox) as (rust, mounts):
            command = [
                *("env", f"CARGO_HOME={top}/cargo", f"RUSTC={rust}/bin/rustc", f"{rust}/bin/cargo"),
                *("rustc", "--lib", "--crate-type=staticlib", "--release", "--frozen", "--quiet"),
                *("--jobs=2", "--message-format=short", f"--target-dir={top}/target"),
                *self._features,
                *(f"--config={setting}" for setting in settings),
            ]
            limits = Limits(processes=128, procfs=True, mounts=mounts)
            finished = run_tool(workspace, command, limits, "source")
        output = diagnostics.as_the_author_names_them(finished.output)
        if finished.status != 0:
            raise Failed(_compile_error(output))
        return output


def _compile_error(output: str) -> Finding:
    place = _ERROR.search(output)
    return Finding(
        kind=FindingKind.COMPILE_ERROR,
        message=f"It does not compile:\n{output[place.start() if place else 0 :].strip()[:4_000]}",
        file=place["file"] if place else None,
        line=int(place["line"]) if place else None,
    )
