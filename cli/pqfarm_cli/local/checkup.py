"""What this machine has and lacks, of all that pqfarm needs."""

import os
import shutil
from importlib.resources import files
from pathlib import Path

from pqfarm.catalogue import paths
from pqfarm.model.base import Model
from pqfarm.model.errors import FarmError
from pqfarm_agents.system.sandbox import Sandbox


class Requirement(Model):
    name: str
    needed_for: str
    problem: str | None = None
    package: str | None = None
    """The Debian package that would mend it."""


def check_machine() -> list[Requirement]:
    packages = _check_packages()
    bubblewrap_missing = any(check.package == "bubblewrap" for check in packages)
    return [*packages, _check_simulator(), *([] if bubblewrap_missing else [_check_sandbox()])]


def remedies(checks: list[Requirement]) -> list[str]:
    advice = [check.problem for check in checks if check.problem and not check.package]
    if packages := [check.package for check in checks if check.package]:
        sudo = "" if os.geteuid() == 0 else "sudo "
        install = f"{sudo}apt-get install --no-install-recommends {' '.join(packages)}"
        advice.insert(0, f"Run scripts/setup in a checkout or, on Debian: {install}")
    return advice


def checked_sandbox(no_sandbox: bool) -> Sandbox:
    sandbox = Sandbox(isolated=not no_sandbox)
    sandbox.check()
    return sandbox


def require_working_machine() -> None:
    if advice := remedies(check_machine()):
        raise FarmError("\n".join(["This machine cannot run a farm yet.", *advice]))


def _check_packages() -> list[Requirement]:
    listing = files("pqfarm_cli").joinpath("system-packages.txt").read_text()
    rows = (line.split(maxsplit=3) for line in listing.splitlines() if line.startswith("run "))
    return [
        Requirement(name=package, needed_for=purpose)
        if _is_present(sign)
        else Requirement(
            name=package, needed_for=purpose, problem=f"There is no {sign}.", package=package
        )
        for _, package, sign, purpose in rows
    ]


def _is_present(sign: str) -> bool:
    if not sign.startswith("/"):
        return shutil.which(sign) is not None
    # Other systems than Debian put a program on the PATH in place of a folder a version.
    return any(Path("/").glob(sign[1:])) or ("*" in sign and _is_present(Path(sign).name))


def _check_simulator() -> Requirement:
    problem = None
    if not os.access(paths.SIMULATOR, os.X_OK):
        problem = f"There is no {paths.SIMULATOR}. Run scripts/setup, or install pqfarm again."
    return Requirement(name="simulator", needed_for="the virtual boards", problem=problem)


def _check_sandbox() -> Requirement:
    problem = None
    try:
        Sandbox().check()
    except FarmError as error:
        problem = str(error)
    return Requirement(
        name="a working sandbox", needed_for="running submitted code", problem=problem
    )
