"""Keep vectors that every job of a scheme must pass, on the farm at PQFARM_URL."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer
from pydantic import ValidationError

from pqfarm.model.base import describe_invalid
from pqfarm.model.errors import BadInput
from pqfarm.vectors.files import read_contents
from pqfarm.wire.vector_sets import NewVectorSet, StoredVectorSet, StoredVectorSets
from pqfarm_cli.arguments import options
from pqfarm_cli.output.terminal import (
    numbers,
    ruled_table,
    say,
    standard_output,
    words,
)
from pqfarm_cli.remote.client import Client

vectors = typer.Typer(no_args_is_help=True)

_Scheme = Annotated[str, typer.Argument(metavar="SCHEME")]


@vectors.command()
def add(
    scheme: _Scheme,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="A .rsp or an ACVP file, compressed or not."),
    ] = None,
    seed: Annotated[
        list[str] | None, typer.Option(metavar="HEX", help="An exchange; may be repeated.")
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="Of the set.", show_default="the file's, or `seeds`")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Add a file of vectors, or seeds, to a scheme. For admins."""
    try:
        new = NewVectorSet(
            name=name or (_name_of(file) if file else "seeds"),
            files=read_contents(file.expanduser()) if file else {},
            seeds=options.chosen_seeds(seed),
        )
    except ValidationError as error:
        raise BadInput(describe_invalid(error)) from None
    with Client.from_environment() as client:
        stored = client.call("POST", _route(scheme), StoredVectorSet, new)
    if as_json:
        print(stored.model_dump_json(indent=2))
    else:
        _print_table([stored])


@vectors.command("list")
def list_(as_json: options.AsJson = False) -> None:
    """List the sets of every scheme."""
    with Client.from_environment() as client:
        stored = client.call("GET", _route(), StoredVectorSets)
    if as_json:
        print(stored.model_dump_json(indent=2))
    elif stored.sets:
        _print_table(stored.sets)
    else:
        say("This farm has no vector sets.")


@vectors.command()
def remove(scheme: _Scheme, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Remove a set. For admins."""
    with Client.from_environment() as client:
        removed = client.call("DELETE", _route(scheme, name), StoredVectorSet)
    say(f"Removed {removed.name} from {removed.scheme}.")


def _route(*names: str) -> str:
    return "/".join(["/vector-sets", *(quote(name.strip().lower(), safe="") for name in names)])


def _name_of(file: Path) -> str:
    """ACVP's files all have the same few names, and their folders tell them apart."""
    path = file.expanduser().absolute()
    is_generic = path.name.startswith(("internalProjection.", "prompt.", "expectedResults."))
    name = (path.parent if is_generic else path).name.lower()
    return re.sub(r"[^a-z0-9._+]+", "-", name).strip("-._+")[:80] or "vectors"


def _print_table(sets: Sequence[StoredVectorSet]) -> None:
    table = ruled_table(*words("scheme", "set"), *numbers("cases", "seeds"))
    for one in sets:
        table.add_row(one.scheme, one.name, f"{one.cases:,}", f"{len(one.seeds):,}")
    standard_output().print(table)
