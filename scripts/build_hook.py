"""Hatchling's backend, which also builds the simulator and the manual into a wheel."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from typing import Any

from hatchling.build import *  # noqa: F403
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig

_DATA = "pqfarm/_data"
_DATA_FOLDERS = ("boards", "contenders", "dashboards", "harness", "migrations", "schemes")
_NEEDS = "Building pqfarm needs Rust 1.85 or later (on Debian 12: rustc-web and cargo-web)."


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:  # type: ignore[no-redef]
    """The manual's generated pages import pqfarm. An editable install is spared all this."""
    project = tomllib.loads(Path("pyproject.toml").read_text())
    return [*project["project"]["dependencies"], *project["dependency-groups"]["manual"]]


class SimulatorAndData(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # It reads the checkout, where scripts/setup builds.
            return
        root = Path(self.root)
        included = {root / folder: f"{_DATA}/{folder}" for folder in _DATA_FOLDERS}
        included[_build_simulator(root / "simulator")] = f"{_DATA}/bin/pqfarm-sim"
        included[_build_manual(root, self.build_config.packages)] = f"{_DATA}/manual"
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


def _build_manual(root: Path, packages: list[str]) -> Path:
    path = [*(str((root / package).parent) for package in packages), *sys.path]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(path), "NO_MKDOCS_2_WARNING": "1"}
    subprocess.run([sys.executable, "-m", "mkdocs", "build"], cwd=root, env=environment, check=True)
    return root / "manual"
