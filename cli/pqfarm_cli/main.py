"""The `pqfarm` command."""

import pkgutil
import signal
import sys
from importlib import import_module
from importlib.metadata import version
from typing import Annotated, NoReturn

import typer

from pqfarm.model.errors import BadInput, FarmError
from pqfarm_cli import commands
from pqfarm_cli.output.terminal import console

_BAD_INPUT = 2
_FARM_ERROR = 3


def main() -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) is not signal.SIG_IGN:  # As it is under nohup.
            signal.signal(ending, _unwind)
    try:
        _application(sys.argv[1:2])(prog_name="pqfarm")
    except BadInput as error:
        _stop(str(error), _BAD_INPUT)
    except FarmError as error:
        _stop(str(error), _FARM_ERROR)
    except Exception:
        # Python's own status for this is 1, which would blame the implementation.
        console.print_exception()
        _stop("This is a fault in pqfarm or its machine, not in your code.", _FARM_ERROR)


def _application(first_argument: list[str]) -> typer.Typer:
    """Imports only the command that is called, as the others would slow its start."""
    modules = {
        module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)
    }
    application = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
    )
    application.callback()(_pqfarm)
    for name in [name for name in first_argument if name in modules] or modules:
        command = getattr(import_module(f"{commands.__name__}.{modules[name]}"), modules[name])
        if isinstance(command, typer.Typer):
            application.add_typer(command, name=name)
        else:
            application.command(name)(command)
    return application


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"pqfarm {version('pqfarm')}")
        raise typer.Exit


def _pqfarm(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Test and measure post-quantum implementations on Cortex-M4 boards and x86 hosts."""


def _unwind(number: int, _frame: object) -> NoReturn:
    sys.exit(128 + number)


def _stop(message: str, status: int) -> NoReturn:
    console.print(f"pqfarm: {message}", markup=False, soft_wrap=True)
    sys.exit(status)
