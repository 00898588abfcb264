"""The udev rules, matched against devices as udev(7) describes, since no udev runs here."""

import grp
import os
import re
import shlex
import subprocess
from fnmatch import fnmatchcase

import pytest

from pqfarm_agents.worker.usb import probes_and_ports
from tests.integration.lab.test_inventory import plug_in
from tests.support.shared_data import CHECKOUT

DEPLOY = CHECKOUT / "deploy"
HUB = {"SUBSYSTEM": "usb", "ENV{DEVTYPE}": "usb_device", "ATTR{bDeviceClass}": "09"}


def assigned(device, files="*.rules"):
    settings = {}
    for path in sorted(DEPLOY.glob(files)):
        for line in re.findall(r"^[A-Z].*", path.read_text(), re.M):
            terms = re.findall(r'([\w{}]+)(==|\+?=)"([^"]*)"', line)
            assert ", ".join(f'{key}{sign}"{value}"' for key, sign, value in terms) == line
            if all(
                any(fnmatchcase(device.get(key, ""), one) for one in value.split("|"))
                for key, sign, value in terms
                if sign == "=="
            ):
                settings |= {key: value for key, sign, value in terms if sign != "=="}
    return settings


def agent_may_write(device, files="*.rules"):
    settings = assigned(device, files)
    return settings.get("GROUP") == "plugdev" and int(settings["MODE"], 8) & 0o062 == 0o060


@pytest.mark.parametrize(
    "vendor", ["067b", "0403", "10c4", "1a86"], ids=["Prolific", "FTDI", "Silicon Labs", "WCH"]
)
def test_the_usual_serial_adapters_are_open_to_the_agent(vendor):
    assert agent_may_write({"SUBSYSTEM": "tty", "ATTRS{idVendor}": vendor})


def test_every_st_link_that_openocd_knows_is_found_and_open_to_the_agent(tmp_path):
    products = ["3748", "374b", "374d", "374e", "374f", "3752", "3753", "3754", "3755", "3757"]
    for product in products:
        assert agent_may_write({"ATTRS{idVendor}": "0483", "ATTRS{idProduct}": product}), product
        plug_in(tmp_path, product, f"0483:{product}", "066F")
    assert [device.is_probe for device in probes_and_ports(tmp_path)] == [True] * len(products)


def test_hubs_are_opened_only_by_their_own_file_and_nothing_else_with_them():
    assert agent_may_write(HUB)
    assert not agent_may_write(HUB, "60-pqfarm.rules")
    assert not assigned(HUB | {"ATTR{bDeviceClass}": "00"})


def test_a_hubs_port_switches_become_writable(tmp_path):
    hub = "/devices/usb1/1-1/1-1:1.0"
    port = tmp_path / hub[1:] / "1-1-port2"
    port.mkdir(parents=True)
    for name in ("disable", "quirks"):
        (port / name).touch(mode=0o600)
    command = assigned({"SUBSYSTEM": "usb", "DRIVER": "hub"})["RUN"]
    ours = grp.getgrgid(os.getgid()).gr_name
    command = command.replace("%S%p", f"{tmp_path}{hub}").replace("plugdev", ours)
    subprocess.run(shlex.split(command), env={}, check=True)
    modes = {path.name: path.stat().st_mode & 0o777 for path in port.iterdir()}
    assert modes == {"disable": 0o660, "quirks": 0o600}


def test_the_agents_image_has_the_program_that_the_power_cycle_example_runs():
    (program,) = re.findall(
        r'^power_cycle = "(\w+)', (CHECKOUT / "docs/reference/boards.md").read_text(), re.M
    )
    _, agent_stage = (DEPLOY / "Dockerfile").read_text().split("AS agent")
    assert re.search(rf"apt-get install .* {program}\b", agent_stage)
