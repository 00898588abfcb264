"""A board: one device of a target, owned by one agent."""

from typing import Annotated

from pydantic import StringConstraints

from pqfarm.model.base import Model, Slug

# OpenOCD reads it as Tcl.
ProbeSerial = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.:-]{1,64}$")]


class Board(Model):
    name: Slug
    target: Slug
    core: int | None = None
    """On a host, the core to pin programs to. The default is the last one."""
    probe_serial: ProbeSerial | None = None
    serial_port: str | None = None
    """The default is the only USB serial port that can be the console, if there is just one."""
    adapter_config: str | None = None
    """An OpenOCD file to use in place of the target's own choice of probe."""
    power_cycle: str | None = None
    """A command that turns the board off and on. It is split as by a shell, but run without one."""
