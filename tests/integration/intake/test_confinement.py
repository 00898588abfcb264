"""Submitted code that oversteps gets a clear `fail` from a real agent, which then carries on."""

import json
import os
import shutil
import socket
import tempfile
import uuid

import pytest

from tests.support.packing import LAYOUTS
from tests.support.runs import BOARD, HOST

FIRST_STATEMENT = "    randombytes(sk, crypto_kem_SECRETKEYBYTES);\n"


@pytest.fixture(scope="module")
def outside():
    """Valid C that anybody may read, so that only the sandbox stands in the way."""
    with tempfile.NamedTemporaryFile(suffix=".h") as header:
        os.fchmod(header.fileno(), 0o644)
        header.write(b"extern int private_words;\n")
        header.flush()
        yield header.name


@pytest.fixture(scope="module")
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.fixture(scope="module")
def submit(farm, tmp_path_factory):
    """Takes the toy's changes by name: a first line, and statements. Gives the results by name."""

    def submit(target, changes):
        scheme = tmp_path_factory.mktemp("checkout") / "crypto_kem" / "toykem"
        for name, (top, statements) in changes.items():
            source = shutil.copytree(LAYOUTS / "supercop/crypto_kem/toykem/ref", scheme / name)
            source /= "kem.c"
            changed = source.read_text().replace(FIRST_STATEMENT, statements + FIRST_STATEMENT)
            source.write_text(f"{top}\n{changed}")
        call = farm.pqfarm("submit", str(scheme), "--target", target, "--quick", "--wait", "--json")
        assert call.stdout, call.stderr
        return {one["implementation"]: one for one in json.loads(call.stdout)["results"]}

    return submit


@pytest.fixture(scope="module")
def results(submit, outside, listener):
    address = f"{{AF_INET, htons({listener.getsockname()[1]}), {{htonl(INADDR_LOOPBACK)}}}}"
    anywhere = {
        "include": (f'#include "{outside}"', ""),
        "print": ("#include <stdio.h>", 'for (;;) puts("and another thing, and another");'),
    }
    on_a_host = {
        "climb": (f'#include "../../..{outside}"', ""),
        "incbin": (f'__asm__(".incbin \\"{outside}\\"");', ""),
        "fork": ("#include <unistd.h>", "for (int i = 0; i < 64; i++) if (!fork()) _exit(0);"),
        "connect": (
            "#include <arpa/inet.h>",
            f"struct sockaddr_in to = {address};"
            "connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to);",
        ),
    }
    return {HOST: submit(HOST, anywhere | on_a_host), BOARD: submit(BOARD, anywhere)}


def message_of(result, kind):
    assert (result["verdict"], result["findings"][0]["kind"]) == ("fail", kind)
    return result["findings"][0]["message"]


@pytest.mark.parametrize(
    ("target", "way"), [(HOST, "include"), (HOST, "climb"), (HOST, "incbin"), (BOARD, "include")]
)
def test_including_a_file_outside_its_folder(results, outside, target, way):
    message = message_of(results[target][way], "compile-error")
    assert f"{outside}, which is outside its folder" in message


def test_connecting_to_a_listener(results, listener):
    assert "network connection" in message_of(results[HOST]["connect"], "forbidden")
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_passing_the_limit_on_processes(results):
    assert "one process" in message_of(results[HOST]["fork"], "forbidden")


@pytest.mark.parametrize("target", [HOST, BOARD])
def test_passing_the_limit_on_output(results, target):
    assert "1 MiB" in message_of(results[target]["print"], "output-limit")


@pytest.mark.usefixtures("results")
@pytest.mark.parametrize("target", [HOST, BOARD])
def test_the_agent_carries_on(submit, target):
    # New sources, so that no earlier result can stand in.
    (result,) = submit(target, {"ref": (f"// {uuid.uuid4()}", "")}).values()
    assert result["verdict"] == "pass"
