"""Installed outside the checkout, pqfarm brings its simulator and its data along."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.farm import Farm

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

CHECKOUT = Path(__file__).parents[3]
UV = CHECKOUT / ".tools/uv/bin/uv"


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture
def copy(tmp_path):
    """The checkout as it is now, committed or not, without anything built."""
    folder = tmp_path / "copy"
    listing = run(
        "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT
    )
    for name in listing.split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    return folder


def from_wheel(copy):
    run(UV, "build", "--out-dir", copy.parent / "dist", cwd=copy)  # By way of the sdist.
    (wheel,) = (copy.parent / "dist").glob("*.whl")
    return wheel


def from_git(copy):
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    run("git", *identity, "commit", "--no-gpg-sign", "--message", "Test", cwd=copy)
    return f"git+{copy.as_uri()}"


@pytest.mark.parametrize("requirement", [from_wheel, from_git])
def test_up_works_once_installed(requirement, copy, tmp_path):
    run(UV, "venv", "--python", sys.executable, cwd=tmp_path)
    run(UV, "pip", "install", "--python", ".venv", requirement(copy), cwd=tmp_path)
    shutil.rmtree(copy)

    with Farm(
        tmp_path, tmp_path / ".venv/bin/pqfarm", PQFARM_CACHE=str(tmp_path / "cache")
    ) as farm:
        farm.run_once()
        assert [result["verdict"] for result in farm.first_report["results"]] == ["pass"] * 6
