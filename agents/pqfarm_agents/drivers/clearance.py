"""Which images a physical board may be given."""

from collections.abc import Iterable

from pqfarm.model.errors import FarmError
from pqfarm_agents.build.builder import Image


class Clearance:
    """A virtual board adds each ELF file that it starts. A physical one flashes no other."""

    def __init__(self, programs: Iterable[bytes] = ()) -> None:
        self.programs = set(programs)

    def require(self, image: Image) -> None:
        if image.elf not in self.programs:
            raise FarmError(
                f"This {image.program} image has not passed on the virtual twin, "
                "so it is not flashed."
            )
