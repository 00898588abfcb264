"""Finds Rust, which often lies in a home folder, and shows it to the sandbox."""

import os
import platform
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pqfarm_agents.build.tools.toolchain import not_installed
from pqfarm_agents.system.sandbox import Sandbox

_STANDARD_LIBRARY = f"lib/rustlib/{platform.machine()}-unknown-linux-gnu/**/*"
_NEEDED = ("bin/cargo", "bin/rustc", "lib/*.so*", _STANDARD_LIBRARY)
_MOUNTED = "/rust"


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
