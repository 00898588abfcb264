import socket

import pytest

from pqfarm_agents.system import cache
from pqfarm_agents.system.sandbox import Limits, Sandbox


@pytest.fixture
def workspace():
    with Sandbox().workspace() as workspace:
        yield workspace


def test_a_file_outside_the_workspace_is_out_of_reach(workspace, tmp_path):
    (tmp_path / "private").write_text("for my eyes")
    workspace.put("public", b"for all")
    finished = workspace.run(["cat", "public", str(tmp_path / "private")], Limits())
    assert finished.output.startswith("for all")
    assert "No such file" in finished.output


def test_a_listener_on_the_host_is_out_of_reach(workspace):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"echo >/dev/tcp/127.0.0.1/{listener.getsockname()[1]}"
        assert "refused" in workspace.run(["bash", "-c", connect], Limits()).output


def test_the_limit_on_processes_holds(workspace):
    spawn = ["dash", "-c", "for i in 1 2 3 4 5 6 7 8; do sleep 1 & done"]
    assert workspace.run(spawn, Limits(processes=32)).status == 0
    assert "fork" in workspace.run(spawn, Limits(processes=4)).output


def test_the_limits_on_time_and_memory_hold(workspace):
    assert workspace.run(["dash", "-c", "while :; do :; done"], Limits(cpu_seconds=1)).status > 128
    hungry = ["dd", "if=/dev/zero", "of=/dev/null", "bs=200M", "count=1"]
    assert "memory exhausted" in workspace.run(hungry, Limits(memory_bytes=100 * 2**20)).output


def test_long_output_keeps_its_start_and_its_end(workspace):
    output = workspace.run(["seq", "1000000"], Limits()).output
    assert output.startswith("1\n2\n")
    assert output.endswith("1000000\n")
    assert len(output) < 70_000


def test_a_damaged_cache_entry_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("PQFARM_CACHE", str(tmp_path))
    key = cache.key_of("a test", b"input")
    assert cache.cached(key, lambda: {"file": b"the first"}) == {"file": b"the first"}
    assert cache.cached(key, lambda: {"file": b"not asked"}) == {"file": b"the first"}
    (entry,) = tmp_path.rglob("*.val")
    entry.write_bytes(entry.read_bytes().replace(b"the first", b"the worst"))
    assert cache.cached(key, lambda: {"file": b"the second"}) == {"file": b"the second"}
