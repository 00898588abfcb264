import json
import subprocess
from pathlib import Path

import pytest

from tests.support.farm import PQFARM


@pytest.fixture
def without_openocd(tmp_path):
    """A PATH with every system program but that one."""
    for program in Path("/usr/bin").iterdir():
        if program.name != "openocd":
            (tmp_path / program.name).symlink_to(program)
    return {"PATH": str(tmp_path)}


def test_nothing_is_missing_after_setup():
    call = subprocess.run([PQFARM, "doctor"], capture_output=True, text=True)
    assert call.returncode == 0, call.stdout
    assert "Nothing is missing" in call.stdout


def test_doctor_names_what_is_missing_and_how_to_get_it(without_openocd):
    call = subprocess.run([PQFARM, "doctor", "--json"], env=without_openocd, capture_output=True)
    diagnosis = json.loads(call.stdout)
    assert call.returncode == 3
    assert [check["name"] for check in diagnosis["checks"] if check["problem"]] == ["openocd"]
    assert diagnosis["remedies"][0].endswith("apt-get install --no-install-recommends openocd")


def test_up_says_the_same_before_it_starts_anything(without_openocd, tmp_path):
    data = tmp_path / "farm data"
    call = subprocess.run(
        [PQFARM, "up", "--data", data], env=without_openocd, capture_output=True, text=True
    )
    assert call.returncode == 3
    assert "--no-install-recommends openocd" in call.stderr
    assert not data.exists()
