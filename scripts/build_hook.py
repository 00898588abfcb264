"""Compiles the simulator and puts it in the wheel, with the data that pqfarm.catalogue.paths names."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig

_DATA = "pqfarm/_data"
_DATA_FOLDERS = ("boards", "contenders", "dashboards", "harness", "migrations", "schemes")
_NEEDS = "Building pqfarm needs Rust 1.85 or later (on Debian 12: rustc-web and cargo-web)."


class SimulatorAndData(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # It reads the checkout, where scripts/setup builds.
            return
        root = Path(self.root)
        included = {root / folder: f"{_DATA}/{folder}" for folder in _DATA_FOLDERS}
        included[_build_simulator(root / "simulator")] = f"{_DATA}/bin/pqfarm-sim"
        build_data["force_include"].update({str(path): name for path, name in included.items()})
        build_data["pure_python"] = False
        # Bound to a kind of machine, but not to one version of Python.
        build_data["tag"] = f"py3-none-{sysconfig.get_platform().replace('-', '_')}"


def _build_simulator(workspace: Path) -> Path:
    cargo = shutil.which("cargo") or shutil.which("cargo", path=Path.home() / ".cargo/bin")
    if not cargo:
        raise RuntimeError(f"There is no cargo. {_NEEDS}")
    command = [cargo, "build", "--release", "--locked", "--bin", "pqfarm-sim"]
    environment = {**os.environ, "CARGO_TARGET_DIR": str(workspace / "target")}
    if subprocess.run(command, cwd=workspace, env=environment, check=False).returncode != 0:
        raise RuntimeError(f"The simulator did not build. {_NEEDS}")
    return workspace / "target/release/pqfarm-sim"
