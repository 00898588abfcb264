"""For the commands that look into one implementation on one virtual board."""

from typing import Annotated

import typer

from pqfarm.catalogue.targets import Driver, Target, find_target, targets
from pqfarm.model.errors import BadInput
from pqfarm.model.loaded import LoadedImplementation
from pqfarm_cli.arguments.selection import select

DEFAULT_BOARD = "virtual-stm32f4discovery"

VirtualBoard = Annotated[str, typer.Option("--target", metavar="T", help="A virtual board.")]

_MOST_NAMED = 8


def virtual_board(name: str) -> Target:
    target = find_target(name)
    if target.driver is not Driver.SIMULATOR:
        boards = (one.id for one in targets().values() if one.driver is Driver.SIMULATOR)
        raise BadInput(f"{target.id} is not a virtual board. These are: {', '.join(boards)}.")
    return target


def select_one(what: str, scheme_id: str | None, names: list[str] | None) -> LoadedImplementation:
    first, *others = selection = select(what, scheme_id, names or ())
    if others:
        titles = ", ".join(one.title for one in selection[:_MOST_NAMED])
        more = ", ..." if len(selection) > _MOST_NAMED else ""
        raise BadInput(f"That is {len(selection)} implementations. Name one: {titles}{more}")
    return first
