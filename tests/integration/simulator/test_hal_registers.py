"""What decides a cycle count is set as in pqm4's firmware.

docs/measurements/board-registers.md has the rest.
"""

import pytest

from pqfarm.catalogue.paths import BOARDS
from pqfarm.catalogue.schemes import find_scheme
from pqfarm.catalogue.targets import find_target
from pqfarm.model.jobs import JobOptions
from pqfarm_agents.build.builder import build
from pqfarm_agents.system.sandbox import Sandbox
from tests.support.openocd import F4_TARGET, L4_TARGET, succeed
from tests.support.virtual_board import VirtualBoard

# Address, mask and value, as pqm4 cc2c1b9 leaves them at its benchmark clock.
F407 = {
    "RCC_PLLCFGR": (0x4002_3804, 0xFFFF_FFFF, 0x2443_3008),
    "RCC_CFGR but for APB1": (0x4002_3808, 0xFFFF_E3FF, 0xA),
    "FLASH_ACR": (0x4002_3C00, 0xFFFF_FFFF, 0x700),
}
L4R5 = {
    "RCC_PLLCFGR but for P": (0x4002_100C, 0x07FF_FFFF, 0x0700_0A02),
    "RCC_CFGR": (0x4002_1008, 0xFFFF_FFFF, 0xF),
    "FLASH_ACR": (0x4002_2000, 0xFFFF_FFFF, 0x700),
    "PWR_CR1": (0x4000_7000, 0xFFFF_FFFF, 0x200),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "openocd_target", "registers"),
    [("virtual-stm32f4discovery", F4_TARGET, F407), ("virtual-nucleo-l4r5zi", L4_TARGET, L4R5)],
)
def test_the_timing_clock_is_pqm4s(tmp_path, target, openocd_target, registers):
    entry = find_scheme("ml-kem-512")
    built = build(
        entry.scheme, entry.load("ref").tree, find_target(target), JobOptions(), Sandbox()
    )
    image = tmp_path / "speed.elf"
    image.write_bytes(built.files[image.name])
    reads = [
        f'echo "{name} [expr {{[mrw {at}] & {mask}}}]."'
        for name, (at, mask, _) in registers.items()
    ]
    with VirtualBoard("--load", image, chip=BOARDS / target / "chip.toml") as board:
        log = succeed(board, "init", *reads, "exit", target=openocd_target)
    for name, (_, _, value) in registers.items():
        assert f"{name} {value}." in log
