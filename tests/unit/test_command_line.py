"""The command imports only what the call needs, and lists the rest faithfully."""

import subprocess
import sys

import pytest
from typer.main import get_command

from pqfarm_cli.command_tree import application


def imported_by(*arguments):
    program = (
        "import atexit, sys; from pqfarm_cli.main import main; "
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True
    )
    return {name.partition(".")[0] for name in done.stderr.split()}


@pytest.mark.parametrize(
    ("call", "needed", "needless"),
    [
        ("--version", "pqfarm_cli", {"typer", "pydantic", "rich"}),
        ("--help", "typer", {"httpx", "pqfarm_agents", "pqfarm_orchestrator"}),
        ("-- submit --help", "httpx", {"pqfarm_agents", "pqfarm_orchestrator"}),
        ("run --help", "pqfarm_agents", {"httpx", "celery", "pqfarm_orchestrator"}),
    ],
)
def test_a_call_imports_only_what_it_needs(call, needed, needless):
    imported = imported_by(*call.split())
    assert needed in imported
    assert not needless & imported


def test_a_listed_command_has_the_help_of_the_imported_one():
    listed, whole = (get_command(tree).commands for tree in (application([]), application()))
    assert {name: one.help for name, one in listed.items()} == {
        name: one.help for name, one in whole.items()
    }
    assert whole["import"].help.startswith("List every implementation in TREE")
