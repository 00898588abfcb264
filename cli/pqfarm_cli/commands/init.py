"""Write what is detected in FOLDER as a commented pqfarm.toml, for you to edit."""

from pathlib import Path
from typing import Annotated

import typer

from pqfarm.intake.project_text import project_text
from pqfarm.model.errors import BadInput
from pqfarm.model.recipes import RECIPE_FILE
from pqfarm_cli.arguments import detection, options
from pqfarm_cli.arguments.bad_input import write_text
from pqfarm_cli.arguments.selection import narrowed, opened
from pqfarm_cli.output.terminal import say


def init(
    folder: Annotated[str, typer.Argument(metavar="[FOLDER]")] = ".",
    names: options.Names = None,
    exclude: options.Exclude = None,
    scheme: options.SchemeId = None,
    only_print: Annotated[
        bool, typer.Option("--print", help="Print it, and write nothing.")
    ] = False,
    define: detection.Defines = None,
    include: detection.IncludeFolders = None,
    leave_out: detection.LeaveOut = None,
    build_option: detection.BuildOption = None,
    no_sandbox: options.NoSandbox = False,
) -> None:
    path = Path(folder).expanduser() / RECIPE_FILE
    if not path.parent.is_dir():
        raise BadInput(f"There is no folder {folder}.")
    if (path.exists() or path.is_symlink()) and not only_print:
        raise BadInput(f"{path} exists, and is left as it is. --print shows what is detected.")
    hints = detection.chosen_hints(folder, define, include, leave_out, build_option)
    with opened(folder) as upload:
        intake = detection.Detection(hints, no_sandbox).inspect(upload, scheme)
    intake = narrowed(intake, names or (), exclude or ())
    for unusable in intake.unusable:
        say(f"Left out {unusable.path}. {unusable.reason}", "yellow")
    if not intake.implementations:
        raise BadInput("Nothing is left to write.")
    text = project_text(intake.implementations)
    if only_print:
        print(text, end="")
    else:
        write_text(path, text)
        say(f"Wrote {path}. Implementations in it: {len(intake.implementations)}.")
