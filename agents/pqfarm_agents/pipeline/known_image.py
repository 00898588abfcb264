"""Runs an image whose answer and cycle count are known, the way a job's would be run."""

from collections.abc import Callable

from pqfarm.catalogue.targets import find_target
from pqfarm.model.boards import Board
from pqfarm.model.errors import FarmError
from pqfarm.model.jobs import Via
from pqfarm.model.operations import Buffer, Operation
from pqfarm.model.results import Source
from pqfarm_agents.build.own_images import own_image
from pqfarm_agents.drivers.choice import driver_for
from pqfarm_agents.drivers.clearance import Clearance
from pqfarm_agents.drivers.physical import require_shipped_options
from pqfarm_agents.session.client import connect
from pqfarm_agents.session.messages import Output
from pqfarm_agents.system.outcomes import Failed
from pqfarm_agents.system.sandbox import Sandbox

KNOWN_CYCLES = 1_000_000

_SUM = (1_000_000).to_bytes(4, "little")
_TOLERANCE = 0.01
_DEADLINE_CYCLES = 20 * KNOWN_CYCLES


def run_known_image(board: Board, sandbox: Sandbox, log: Callable[[str], None]) -> int | None:
    """Returns the cycles, where the board counts them. Raises FarmError unless all is well."""
    try:
        image = own_image("known-image", find_target(board.target), sandbox)
        cleared = Clearance([image.elf])
        driver = driver_for(board, Via.OPENOCD, sandbox, _DEADLINE_CYCLES, log, clearance=cleared)
        if driver.target.source is Source.SILICON:
            require_shipped_options(board, sandbox, log)
        with connect(driver, image) as harness:
            call = harness.call(Operation.KEYPAIR)
        cycles = call.cycles[0] if driver.target.counts_cycles else None
    except (Failed, OSError) as error:
        raise FarmError(f"The known image did not run. {error}") from None
    if call.reply.outputs[Buffer.PUBLIC_KEY] != Output.of(_SUM):
        raise FarmError("The known image gave a wrong answer.")
    # A host's count depends on its processor and its load.
    if cycles is not None and driver.target.source is not Source.HOST:
        _require_known_count(cycles)
    return cycles


def _require_known_count(cycles: int) -> None:
    if abs(cycles / KNOWN_CYCLES - 1) > _TOLERANCE:
        raise FarmError(
            f"The known image took {cycles:,} cycles, which is not within {_TOLERANCE:.0%} of "
            f"{KNOWN_CYCLES:,}. Check the chip's clock and flash wait states."
        )
