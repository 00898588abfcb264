"""A running simulator with the test's end of its console, and small firmware for it."""

import json
import os
import select
import socket
import struct
import subprocess
import tempfile
import tty
from contextlib import ExitStack
from pathlib import Path

import psutil
from elftools.elf.elffile import ELFFile

from pqfarm.catalogue.paths import BOARDS, SIMULATOR

CHIP = BOARDS / "virtual-stm32f4discovery" / "chip.toml"
L4_CHIP = BOARDS / "virtual-nucleo-l4r5zi" / "chip.toml"
SOURCES = Path(__file__).parents[1] / "fixtures" / "virtual-board"
GREETING = b"helo"
PATIENCE = 20


class Monitor:
    """The firmware `monitor.c`, built into a folder."""

    def __init__(self, folder, **defines):
        self.elf = folder / "monitor.elf"
        self.flat = folder / "monitor.bin"
        flags = ["-mcpu=cortex-m4", "-mthumb", "-O1", "-nostdlib", "-Wall", "-Wextra", "-Werror"]
        flags += [f"-D{name}={value}" for name, value in defines.items()]
        inputs = ["-T", SOURCES / "memory.ld", SOURCES / "monitor.c"]
        subprocess.run(["arm-none-eabi-gcc", *flags, *inputs, "-o", self.elf], check=True)
        subprocess.run(["arm-none-eabi-objcopy", "-Obinary", self.elf, self.flat], check=True)
        with self.elf.open("rb") as file:
            table = ELFFile(file).get_section_by_name(".symtab")
            self.symbols = {symbol.name: symbol["st_value"] for symbol in table.iter_symbols()}
        begin, end = self.symbols["call_begin"], self.symbols["call_end"]
        self.call_site = ["--call-begin", hex(begin), "--call-end", str(end)]


class VirtualBoard:
    """Starts the simulator. Leaving the `with` block checks that it exits cleanly."""

    def __init__(self, *arguments, chip=CHIP, pty=False):
        self._cleanup = ExitStack()
        # Not under pytest's tmp_path, which can be too long for a socket's name.
        self.jtag = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory())) / "jtag"
        if pty:
            theirs, ours = os.openpty()
            tty.setraw(ours)
        else:
            theirs, ours = (end.detach() for end in socket.socketpair())
        self.console = self._cleanup.enter_context(os.fdopen(ours, "r+b", buffering=0))
        command = [SIMULATOR, "--chip", chip, "--jtag", self.jtag, "--uart-fd", theirs, *arguments]
        self.process = subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[theirs],
            bufsize=0,
        )
        os.close(theirs)
        self._cleanup.enter_context(self.process)
        self._cleanup.callback(self.process.kill)

    def __enter__(self):
        assert self.event() == {"event": "ready"}
        return self

    def __exit__(self, *_):
        with self._cleanup:
            self.process.stdin.close()
            assert self.process.wait(PATIENCE) == 0

    def event(self):
        assert _readable(self.process.stdout, PATIENCE), "no event came"
        return json.loads(self.process.stdout.readline())

    def has_event(self):
        return _readable(self.process.stdout, 0)

    def discard_events(self):
        """For a run that reports more than a pipe holds."""
        self._cleanup.enter_context(
            subprocess.Popen(["cat"], stdin=self.process.stdout, stdout=subprocess.DEVNULL)
        )
        self._cleanup.callback(self.process.kill)

    def is_silent(self, seconds=0.2):
        return not _readable(self.console, seconds)

    def read(self, count):
        received = b""
        while len(received) < count:
            assert _readable(self.console, PATIENCE), f"the console stopped at {received[-16:]}"
            chunk = self.console.read(count - len(received))
            assert chunk, "the console was closed"
            received += chunk
        return received

    def send(self, letter, first=0, second=0):
        self.console.write(struct.pack("<cII", letter.encode(), first, second))

    def answer(self):
        return int.from_bytes(self.read(4), "little")

    def ask(self, letter, first=0, second=0):
        self.send(letter, first, second)
        return self.answer()

    def cpu_seconds(self):
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])


def _readable(file, seconds):
    return bool(select.select([file], [], [], seconds)[0])
