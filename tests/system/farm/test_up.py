"""The life of `pqfarm up`: its first start, its next ones, and every way of stopping it."""

import re
import signal
import socket
import stat
import subprocess

from tests.support.farm import PQFARM, Farm, eventually

SCHEMES = ("ml-kem-512", "ml-kem-768", "ml-kem-1024")
TARGETS = ("x86-64", "virtual-stm32f4discovery")


def up(*options):
    return subprocess.run([PQFARM, "up", *options], capture_output=True, text=True, timeout=60)


def test_once_measures_ml_kem_and_the_next_start_finds_the_figures(farm):
    report = farm.first_report
    assert report["verdict"] == "pass"
    assert sorted((result["scheme"], result["target"]) for result in report["results"]) == sorted(
        (scheme, target) for scheme in SCHEMES for target in TARGETS
    )
    printed = []
    for result in report["results"]:
        assert result["verified"]
        assert result["kat"]["published"] == "all"
        assert result["size"]["text"] > 0
        assert set(result["operations"]) == {"keypair", "encaps", "decaps"}
        for operation, figures in result["operations"].items():
            printed.append((operation, figures["cycles"]["median"], figures["stack_bytes"]))
    assert all(cycles > 1000 and stack > 1000 for _, cycles, stack in printed)

    stored = farm.query("SELECT operation, median, stack_bytes FROM measurements WHERE job_id <= 6")
    assert sorted(stored) == sorted(printed)
    assert farm.token == farm.first_token


def test_the_table_and_the_page_show_the_rows_in_the_database(farm):
    assert "An earlier start measured ML-KEM" in farm.stderr
    rows = farm.query("SELECT job_id, median, stack_bytes FROM measurements WHERE job_id <= 6")
    assert len(rows) == 18
    listing = farm.get("/jobs").text
    for job_id, cycles, stack in rows:
        assert re.search(rf"\b{cycles:,} +{stack:,}\b", farm.stdout)
        assert f"{cycles:,}" in farm.get(f"/jobs/{job_id}").text
    assert all(name in listing for name in SCHEMES + TARGETS)
    assert f"export PQFARM_URL={farm.url}" in farm.stdout


def test_it_listens_on_loopback_alone_and_keeps_its_secrets_private(farm):
    addresses = {
        connection.laddr.ip
        for word in ("postgres", "redis-server", "pqfarm_orchestrator")
        for connection in farm.child(word).net_connections()
        if connection.status == "LISTEN"
    }
    assert addresses == {"127.0.0.1"}
    for secret in ("tokens/admin", "tokens/agent", "postgres/password", "redis/redis.conf"):
        assert stat.S_IMODE((farm.data / secret).stat().st_mode) == 0o600
    assert farm.token not in farm.stdout + farm.stderr


def test_a_second_farm_on_the_same_folder_is_refused(farm):
    second = up("--data", farm.data)
    assert second.returncode == 2
    assert f"already running on {farm.data}, as process {farm.process.pid}" in second.stderr
    assert farm.get("/").is_success


def test_a_taken_port_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        call = up("--data", tmp_path, "--port", port)
    assert call.returncode == 2
    assert f"port {port}: address already in use" in call.stderr


def test_a_folder_with_other_data_is_left_alone(tmp_path):
    (tmp_path / "postgres").mkdir()
    call = up("--data", tmp_path)
    assert call.returncode == 2
    assert "which pqfarm did not put there" in call.stderr
    assert [path.name for path in tmp_path.rglob("*")] == ["postgres"]


def test_however_it_is_stopped_nothing_is_left_and_it_starts_again(tmp_path):
    def running(name):
        return lambda: any(name in str(process) for process in farm.processes())

    with Farm(tmp_path) as farm:
        moments = [
            (signal.SIGTERM, (farm.data / "postgres/cluster.new").exists),
            (signal.SIGHUP, running("redis-server")),
            (signal.SIGKILL, running("openocd")),
            (signal.SIGINT, running("openocd")),
        ]
        for number, moment in moments:
            farm.start()
            eventually(moment)
            status = farm.stop(number)
            if number == signal.SIGKILL:
                eventually(lambda: farm.processes() == [], seconds=15)
            else:
                assert status == 128 + number, farm.stderr
                assert farm.processes() == []
            assert "Traceback" not in farm.stderr
