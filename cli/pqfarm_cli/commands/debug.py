"""Start a virtual board with OpenOCD's GDB server, and print the command that connects to it.

The board runs one exchange after each reset. Ctrl-C ends it.
"""

import shlex
import tempfile
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pqfarm.catalogue.targets import host_target
from pqfarm.model.jobs import JobOptions
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.results import Verdict
from pqfarm.model.schemes import operations_of
from pqfarm.model.sources import SourceTree
from pqfarm_agents.build.builder import Build, build
from pqfarm_agents.build.c.harness import harness_files
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import commands
from pqfarm_agents.session.cases import Case, fixed_cases, seeded_case
from pqfarm_agents.session.debugging import Plan, debug_board, gdb_commands
from pqfarm_agents.session.exchanges import inputs_of_verify
from pqfarm_agents.session.oracle import Oracles
from pqfarm_agents.system.outcomes import Failed, Skipped
from pqfarm_agents.system.sandbox import INSIDE, Sandbox
from pqfarm_cli.arguments import detection, options
from pqfarm_cli.arguments.selection import select_one
from pqfarm_cli.local.checkup import checked_sandbox
from pqfarm_cli.local.jobs import job_for
from pqfarm_cli.output.terminal import say


def debug(
    what: options.What,
    names: options.Names = None,
    scheme: options.SchemeId = None,
    target: options.VirtualBoard = options.DEFAULT_BOARD,
    seed: Annotated[
        str | None,
        typer.Option(metavar="HEX", help="The exchange to run.", show_default="the first timed"),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            metavar="N",
            help="Let your GDB connect by TCP, on loopback; 0 takes a free port.",
            show_default="a Unix socket",
        ),
    ] = None,
    only: options.OnlyOperation = None,
    define: detection.Defines = None,
    include: detection.IncludeFolders = None,
    leave_out: detection.LeaveOut = None,
    build_option: detection.BuildOption = None,
    no_sandbox: options.NoSandbox = False,
) -> None:
    board, seeds = (
        options.chosen_virtual_board(target),
        options.chosen_seeds([seed] if seed is not None else []),
    )
    hints = detection.chosen_hints(what, define, include, leave_out, build_option)
    selected, sandbox = (
        select_one(what, scheme, names, detection.Detection(hints, no_sandbox)),
        checked_sandbox(no_sandbox),
    )
    kind = selected.scheme.kind
    JobOptions(only=only).require_fit_for(selected.scheme)
    case = seeded_case(kind, bytes.fromhex(seeds[0])) if seeds else next(fixed_cases(kind, "timed"))
    try:
        built = build(selected.scheme, selected.tree, board, JobOptions(only=only), sandbox)
        plan = _plan(selected, built, case, sandbox)
    except (Failed, Skipped) as error:
        say(f"{selected.title} on {board.id}: {error}")
        verdict = Verdict.FAIL if isinstance(error, Failed) else Verdict.SKIP
        raise typer.Exit(verdict.exit_status) from None
    image = built.image(Program.TEST)
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="pqfarm-debug-") as scratch,
        debug_board(image, board, sandbox, port) as running,
    ):
        folder = Path(scratch)
        SourceTree(files=harness_files(board.toolchain)).write_to(folder)
        selected.tree.write_to(folder / "source")
        (folder / "test.elf").write_bytes(image.elf)
        (folder / "gdbinit").write_text(gdb_commands(folder, INSIDE, running.address))
        say(f"{selected.title} is halted on {board.id}, with {case.label}.")
        say("In another terminal, run this; then set a breakpoint and `continue`:")
        print(shlex.join(["gdb-multiarch", "-q", "-x", str(folder / "gdbinit")]), flush=True)
        running.serve(plan, partial(say, end=""))


def _plan(selected: LoadedImplementation, built: Build, case: Case, sandbox: Sandbox) -> Plan:
    scheme = selected.scheme
    if not built.only:
        return Plan(list(commands.prepare(case)), scheme.kind.operations)
    spec, sources = job_for(selected.checked_alone(), host_target().id, JobOptions())
    reference = sources[spec.reference.source_hash] if spec.reference else None
    with ExitStack() as owner:
        oracles = Oracles(scheme, reference, sandbox, owner, for_verifier=True)
        oracle = oracles.of(next(iter(scheme.known_answers), None))
        inputs = inputs_of_verify(oracle.answers(case) if oracle else None)
    writes = [one for buffer, value in inputs.items() for one in commands.write(buffer, value)]
    return Plan(writes, operations_of(scheme.kind, built.only))
