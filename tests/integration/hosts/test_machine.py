"""What is recorded of a host."""

import pytest

from pqfarm.catalogue.targets import find_target
from pqfarm.model.boards import Board
from pqfarm.model.hosts import Conditions
from pqfarm.reports.table import Origin
from pqfarm_agents.build.builder import Image
from pqfarm_agents.drivers.host import HostDriver
from pqfarm_agents.system import machine
from pqfarm_agents.system.sandbox import Sandbox
from tests.integration.hosts.templates import only_finding, run
from tests.support.runs import HOST, Copy

QUIET = {"governor": "performance", "turbo": False, "smt": False, "cpus": 4, "load": 3.0}


@pytest.mark.parametrize(
    ("measured", "nominal"),
    [((2445.3, 2445.5), 2450), ((2994.3, 3000.2), 3000), ((2111.9, 2112.1), 2110)],
)
def test_measurements_of_one_clock_give_one_platform(measured, nominal):
    assert {machine.nominal(megahertz * 1e6) for megahertz in measured} == {nominal * 10**6}


def test_the_platform_is_the_same_when_the_clock_is_measured_again(tmp_path, monkeypatch):
    platform = run("x25519/ref").platform
    monkeypatch.setenv("PQFARM_CACHE", str(tmp_path))
    assert machine.clock_hz.__wrapped__() == platform.clock_hz
    assert Origin.of(platform).seconds(platform.clock_hz) == 1


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, (None, None, None)),
        (
            {"cpu3/cpufreq/scaling_governor": "powersave", "cpufreq/boost": "1"},
            ("powersave", True, None),
        ),
        ({"intel_pstate/no_turbo": "1", "smt/active": "1"}, (None, False, True)),
    ],
)
def test_the_state_is_read_as_the_kernel_gives_it(tmp_path, files, expected):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(f"{text}\n")
    found = machine.conditions(3, tmp_path)
    assert (found.governor, found.turbo, found.smt) == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"load": 6.0}, "load is 6.0"),
        ({"smt": True}, "load is 3.0"),
        ({"governor": "powersave"}, "powersave"),
        ({"turbo": True}, "turbo"),
    ],
)
def test_a_noisy_host_is_warned_of(change, cause):
    assert Conditions(**QUIET).warning is None
    assert cause in Conditions(**QUIET | change).warning


def test_peak_memory_follows_what_the_code_touches(tmp_path):
    copy = Copy(tmp_path, "x25519")
    touch = (
        "static volatile char big[20 << 20];\nfor (int i = 0; i < 20 << 20; i += 4096) big[i] = 1;"
    )
    copy.replace("kem.c", "return x25519_keypair", f"{touch}\nreturn x25519_keypair")
    usual, hungry = run("x25519/ref"), run(tmp_path, scheme="x25519")
    grown = hungry.host.peak_memory_bytes - usual.host.peak_memory_bytes
    assert grown == pytest.approx(20 * 2**20, rel=0.15)


def test_code_for_a_feature_that_the_cpu_lacks_is_skipped(template):
    module = template("python").append("pqfarm.toml", 'cpu_flags = ["sse2", "avx9"]')
    assert only_finding(module.run(), "skip").message.endswith("lacks: avx9.")


def host_driver(core=None, **options):
    board = Board(name="local", target=HOST, core=core)
    return HostDriver(board, find_target(HOST), Sandbox(), 1, print, **options)


def test_a_hybrid_cpu_times_on_a_performance_core_and_says_so(tmp_path, monkeypatch):
    for unit, number, listed in (("cpu_core", 4, "0-3,6"), ("cpu_atom", 10, "4-5,7-11")):
        (tmp_path / unit).mkdir()
        (tmp_path / unit / "type").write_text(f"{number}\n")
        (tmp_path / unit / "cpus").write_text(f"{listed}\n")
    kinds = machine.core_kinds(tmp_path)
    monkeypatch.setattr(machine, "core_kinds", lambda: kinds)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(12)))
    image = Image("speed", b"", None, None)
    assert host_driver().core == 6
    for driver, kind, pmu in (
        (host_driver(), "performance", 4),
        (host_driver(9), "efficiency", 10),
    ):
        assert driver.platform("perf").cpu.endswith(f" ({kind} core)")
        assert f"PQFARM_PMU={pmu}" in driver.command(image)


def test_an_adapter_and_its_rival_count_ticks_whatever_the_kernel_offers():
    native, relay = Image("speed", b"", None, None), Image("speed", b"", None, None, b"zip")
    assert "PQFARM_PMU=none" in host_driver().command(relay)
    assert "PQFARM_PMU=none" in host_driver(in_ticks=True).command(native)
    assert "PQFARM_PMU=none" not in host_driver().command(native)


def test_a_kernel_that_refuses_counters_is_named_with_the_remedy(tmp_path):
    setting = tmp_path / "perf_event_paranoid"
    setting.write_text("4\n")
    assert "sysctl kernel.perf_event_paranoid=2" in machine.counter_advice(setting)
    setting.write_text("2\n")
    assert machine.counter_advice(setting) is None
