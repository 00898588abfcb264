"""Copies of the templates in docs/examples, to spoil and to run in this process."""

import shutil

from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.results import Effort
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_cli.arguments.selection import select
from pqfarm_cli.local.jobs import LocalRunner
from tests.support.runs import HOST, TESTS

EXAMPLES = TESTS.parent / "docs" / "examples"


def run(what, target=HOST, scheme=None, effort=Effort.QUICK, **options):
    (selected,) = select(str(what), scheme)
    chosen = JobOptions(effort=effort, via=Via.DIRECT, **options)
    return LocalRunner(Sandbox()).run(selected, Board(name="local", target=target), chosen)


def only_finding(result, verdict):
    assert (result.verdict, len(result.findings)) == (verdict, 1), result.findings
    assert (result.operations, result.verified, result.host) == ({}, False, None)
    return result.findings[0]


class Template:
    def __init__(self, name, folder):
        self.folder = shutil.copytree(EXAMPLES / name, folder / name)

    def replace(self, file, old, new):
        text = (self.folder / file).read_text()
        assert text.count(old) == 1, f"{old!r} occurs {text.count(old)} times in {file}"
        (self.folder / file).write_text(text.replace(old, new))
        return self

    def append(self, file, text):
        with (self.folder / file).open("a") as stream:
            stream.write(f"\n{text}\n")
        return self

    def run(self, **how):
        return run(self.folder, **how)
