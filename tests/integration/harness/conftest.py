import socket
import subprocess
from contextlib import ExitStack
from functools import cache

import pytest

from pqfarm.catalogue import paths
from tests.integration.harness.line import Line
from tests.integration.harness.programs import Programs, address_of


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    return cache(lambda board: Programs(board, tmp_path_factory.mktemp(board)))


@pytest.fixture(params=["x86-64", "stm32f4discovery"])
def board(request):
    return request.param


def start_on_host(program, line):
    return subprocess.Popen([program], stdin=line, stdout=line, stderr=subprocess.PIPE)


def start_on_simulator(program, line):
    options = {
        "--chip": paths.BOARDS / "virtual-stm32f4discovery" / "chip.toml",
        "--load": program,
        "--uart-fd": line.fileno(),
        "--call-begin": address_of(program, "pqfarm_call_begin"),
        "--call-end": address_of(program, "pqfarm_call_end"),
    }
    return subprocess.Popen(
        [paths.SIMULATOR, *(str(word) for option in options.items() for word in option)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pass_fds=[line.fileno()],
    )


@pytest.fixture
def start(programs, board):
    """Starts one of the probe's programs, and gives the line to it once it has greeted."""
    with ExitStack() as running:

        def start_program(name):
            program = programs(board).path(name)
            ours, theirs = socket.socketpair()
            running.enter_context(ours).settimeout(30)
            with theirs:
                launch = start_on_host if board == "x86-64" else start_on_simulator
                process = running.enter_context(launch(program, theirs))
            running.callback(process.kill)
            line = Line(ours, process, program)
            assert line.read_until(b"\r\n").startswith(f"pqfarm {name}.".encode())
            return line

        yield start_program
