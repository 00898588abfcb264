"""What a physical board is spared, and how it is brought back."""

import pytest

from pqfarm.catalogue.targets import find_target
from pqfarm.model.errors import FarmError
from pqfarm.model.operations import Operation
from pqfarm.model.twins import model_errors
from pqfarm.wire.lab import Cause
from pqfarm_agents.build.builder import Image
from pqfarm_agents.build.own_images import own_image
from pqfarm_agents.drivers.choice import driver_for
from pqfarm_agents.drivers.clearance import Clearance
from pqfarm_agents.pipeline import hardware
from pqfarm_agents.session.client import connect
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_agents.worker.recovery import examine
from tests.integration.lab.jobs import run_toy

pytestmark = pytest.mark.usefixtures("toy_schemes")

ONLY_ON_THE_RIG = "if (*(volatile uint32_t *)0x2001C000 == 0x5EED)"
"""A word of RAM that no program uses, which tells the stand-in for silicon from the twin."""
SPIN = "for (volatile int i = 0; i < 20000; i++) {}"
PROTECT_THE_CHIP = """
    volatile uint32_t *flash = (volatile uint32_t *)0x40023C00;
    flash[2] = 0x08192A3B, flash[2] = 0x4C5D6E7F, flash[5] = 0x0FFE00EE;
"""


@pytest.fixture
def marked_rig(rig):
    adapter = rig.folder / "adapter.cfg"
    marking = "lappend post_init_commands {mww 0x2001C000 0x5EED}\n"
    adapter.write_text(adapter.read_text() + marking)
    return rig


def steps(board):
    return [(check.step, check.passed) for check in examine(board, Sandbox(), Cause.FAULT)]


@pytest.mark.slow
def test_a_pass_carries_the_twins_counts_for_the_same_image(rig):
    result, log = run_toy(rig.board)
    assert (result.verdict, result.source) == ("pass", "silicon"), result.findings
    assert log.index("On the virtual twin") < log.index("Verified OK")
    counted = {name: figures.samples for name, figures in result.operations.items()}
    errors = model_errors(counted, result.twin)
    assert len(errors) == 3
    assert all(abs(one.error) < 0.01 for one in errors)


@pytest.mark.parametrize(
    ("planted", "kind"),
    [
        pytest.param("__builtin_trap();", "fault", marks=pytest.mark.slow),
        (PROTECT_THE_CHIP, "peripheral-access"),
    ],
    ids=["a fault", "a peripheral"],
)
def test_what_goes_wrong_on_the_twin_is_never_flashed(rig, planted, kind):
    result, log = run_toy(rig.board, f"#ifdef __arm__\n{planted}\n#endif")
    assert result.verdict == "fail"
    assert {kind, "kept-off-hardware"} <= {finding.kind for finding in result.findings}
    assert "Programming Started" not in log


def test_no_other_image_reaches_the_driver(rig):
    driver = driver_for(rig.board, "openocd", Sandbox(), 1, print)
    with (
        pytest.raises(FarmError, match="has not passed on the virtual twin"),
        driver.start(Image("test", b"elf", b"flat", None)),
    ):
        pass


@pytest.mark.slow
def test_changed_option_bytes_are_final_and_the_board_stays_bad(marked_rig):
    result, _ = run_toy(marked_rig.board, f"{ONLY_ON_THE_RIG} {{ {PROTECT_THE_CHIP} }}")
    assert (result.verdict, result.findings[0].kind) == ("fail", "option-bytes"), result.findings
    assert steps(marked_rig.board) == [
        ("none", False),
        ("reset", False),
        ("connect-under-reset", False),
    ]


@pytest.mark.slow
def test_a_failure_on_the_board_alone_counts_only_if_the_board_is_sound(marked_rig, monkeypatch):
    planted = f"{ONLY_ON_THE_RIG} __builtin_trap();"
    assert run_toy(marked_rig.board, planted)[0].verdict == "fail"

    known_image = hardware.run_known_image

    def after_the_board_has_gone_bad(*arguments):
        marked_rig.spoil("flipped bit")
        return known_image(*arguments)

    monkeypatch.setattr(hardware, "run_known_image", after_the_board_has_gone_bad)
    assert run_toy(marked_rig.board, planted)[0].verdict == "error"


def test_recovery_goes_by_steps_up_to_a_power_cycle(rig):
    rig.spoil("no probe")
    board = rig.board.model_copy(update={"power_cycle": f"ln -sfn chip '{rig.folder}/probe'"})
    assert steps(board) == [
        ("none", False),
        ("reset", False),
        ("connect-under-reset", False),
        ("power-cycle", True),
    ]


@pytest.mark.slow
def test_connecting_under_reset_leaves_a_board_that_works(rig):
    rig.spoil("no probe")
    checks = examine(rig.board, Sandbox(), Cause.FAULT)
    assert not next(checks).passed
    assert not next(checks).passed
    rig.spoil(None)
    assert [(check.step, check.message) for check in checks] == [("connect-under-reset", "")]


def test_a_wrong_cycle_count_fails_the_check(rig):
    rig.spoil("slow branches")
    check = next(examine(rig.board, Sandbox(), Cause.DAILY))
    assert "not within 1%" in check.message


def test_a_count_that_is_far_from_the_twins_is_not_ranked(marked_rig):
    result, _ = run_toy(marked_rig.board, f"{ONLY_ON_THE_RIG} {{}} else {SPIN}")
    assert (result.verdict, result.doubt) == ("pass", "unconfirmed")
    assert "for keypair, and its virtual twin" in result.findings[0].message


def test_a_budget_on_silicon_goes_by_counts_and_not_by_the_clock(rig):
    image = own_image("known-image", find_target(rig.board.target), Sandbox())
    driver = driver_for(
        rig.board, "openocd", Sandbox(), 10**8, print, clearance=Clearance([image.elf])
    )
    with connect(driver, image) as harness:
        counts = [harness.call(Operation.KEYPAIR).cycles[0] for _ in range(3)]
        assert harness.spent_cycles() == sum(counts)


@pytest.mark.slow
def test_a_call_that_faults_on_the_twin_is_not_made_on_the_board(rig):
    load_pair = '__asm__ volatile("ldrd r2, r3, [%0]" : : "r"(sk) : "r2", "r3");'
    result, log = run_toy(rig.board, f"#ifdef __arm__\n{load_pair}\n#endif", "standard")
    assert (result.verdict, result.labels["needs-alignment"]) == ("pass", "yes"), result.findings
    on_the_twin, _, on_the_board = log.partition("Programming Started")
    assert "odd address" in on_the_twin
    assert "Round trips" in on_the_board
    assert "odd address" not in on_the_board
