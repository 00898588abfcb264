"""Whatever the probe, the chip or the line does, the implementation is not blamed."""

import pytest

from pqfarm.model.errors import FarmError
from pqfarm_agents.drivers import openocd
from pqfarm_agents.drivers.physical import probe_of
from pqfarm_agents.system.sandbox import Sandbox
from tests.integration.lab.jobs import run_toy
from tests.integration.lab.rig import CAUSES, faults

pytestmark = pytest.mark.usefixtures("toy_schemes")


@pytest.mark.parametrize(
    "fault", faults(quick=("write protection", "lost connection", "disconnect"))
)
def test_it_is_an_error_that_names_the_cause(rig, fault, monkeypatch):
    if fault == "stall":
        monkeypatch.setattr(openocd, "_PATIENCE_SECONDS", 1)
        monkeypatch.setattr(openocd, "_SLOWEST_BYTES_A_SECOND", 10**6)
    rig.spoil(fault)
    result, _ = run_toy(rig.board)
    assert result.verdict == "error", result.findings
    assert "fail" not in result.stages.values()
    (finding,) = result.findings
    assert CAUSES[fault] in finding.message


@pytest.mark.parametrize("fault", ["read protection", "write protection"])
def test_openocd_itself_finds_a_chip_protected(rig, fault):
    """A job does not get so far, since it reads the option bytes first."""
    rig.spoil(fault)
    with (
        probe_of(rig.board, Sandbox(), print) as probe,
        pytest.raises(FarmError, match="the chip is protected"),
    ):
        probe.flash(bytes(64))


def test_an_image_that_would_run_past_the_flash_is_not_written(rig):
    with (
        probe_of(rig.board, Sandbox(), print) as probe,
        pytest.raises(FarmError, match="past the flash"),
    ):
        probe.flash(bytes(probe.firmware.flash.bytes + 1))
