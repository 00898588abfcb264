"""A Cargo crate that exports the NIST API. It is linked into the harness, just as C is."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from pqfarm.model.findings import FindingKind
from pqfarm.model.results import BuildRecord
from pqfarm_agents.build.c.api_header import FUNCTIONS, api_header
from pqfarm_agents.build.c.library import LIBRARY, WARNINGS, Library
from pqfarm_agents.build.languages.crates import crates
from pqfarm_agents.build.languages.downloads import bad_pins
from pqfarm_agents.build.tools import diagnostics
from pqfarm_agents.build.tools.keys import build_key
from pqfarm_agents.build.tools.tool_runs import run_tool
from pqfarm_agents.build.tools.toolchain import ToolFailed, Tools, not_installed
from pqfarm_agents.system.cache import Files
from pqfarm_agents.system.outcomes import Failed, failure
from pqfarm_agents.system.sandbox import INSIDE, Limits, Sandbox, Workspace

_STANDARD_LIBRARY = f"lib/rustlib/{platform.machine()}-unknown-linux-gnu/**/*"
_NEEDED = ("bin/cargo", "bin/rustc", "lib/*.so*", _STANDARD_LIBRARY)
_MOUNTED = "/rust"
_ERROR = re.compile(r"^(?P<file>[^:\n]+):(?P<line>\d{1,9}):\d+: error", re.M)


@dataclass(frozen=True)
class Rust:
    root: Path
    version: str

    @contextmanager
    def shown_to(self, sandbox: Sandbox) -> Iterator[tuple[str, dict[str, Path]]]:
        """Where a sandboxed command finds it, and what must be mounted for that."""
        if not sandbox.isolated or self.root.is_relative_to("/usr"):
            yield str(self.root), {}
        elif os.geteuid() != 0:
            yield _MOUNTED, {_MOUNTED: self.root}
        else:  # The sandbox then starts as nobody, who cannot enter root's home.
            with sandbox.workspace() as stand_in:
                for path in (one for pattern in _NEEDED for one in self.root.glob(pattern)):
                    if path.is_file():
                        folder = stand_in.make_folder(str(path.parent.relative_to(self.root)))
                        _link_or_copy(path.resolve(), folder / path.name)
                yield _MOUNTED, {_MOUNTED: stand_in.root}


@cache
def find_rust() -> Rust:
    home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    for rustc in filter(None, (shutil.which("rustc"), shutil.which("rustc", path=home / "bin"))):
        with suppress(OSError, subprocess.SubprocessError):
            root, version = (
                subprocess.check_output([rustc, question], text=True, timeout=60, cwd="/").strip()
                for question in ("--print=sysroot", "--version")
            )
            if Path(root, "bin/cargo").exists():
                return Rust(Path(root), version)
    raise not_installed("Rust", "rustup, or apt install cargo")


def _link_or_copy(source: Path, place: Path) -> None:
    try:
        place.hardlink_to(source)
    except OSError:
        shutil.copy(source, place)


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
        build = self._profile, self._features, self.scheme.kind
        return build_key("rust", self.tree.hash, find_rust().version, *build)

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
                raise Failed(diagnostics.link_error(str(error))) from None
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
            place = _ERROR.search(output)
            raise Failed(
                diagnostics.other_compile_error(output[place.start() if place else 0 :], place)
            )
        return output
