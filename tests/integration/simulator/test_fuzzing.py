"""No file, no program and no traffic on the JTAG port crashes or hangs the simulator.

For a longer run set PQFARM_FUZZ_ROUNDS, and for another one PQFARM_FUZZ_SEED.
"""

import os
import random
import socket
import struct
import subprocess

import pytest

from pqfarm.catalogue.paths import SIMULATOR
from tests.support.virtual_board import CHIP, L4_CHIP, PATIENCE, Monitor, VirtualBoard

ROUNDS = int(os.environ.get("PQFARM_FUZZ_ROUNDS", "1"))
SEED = os.environ.get("PQFARM_FUZZ_SEED", "1")
EDGES = [0, 1, 0xFF, 0xFFFF, 0x0800_0000, 0x2001_FFFF, 0x7FFF_FFFF, 0xFFFF_FFF0, 0xFFFF_FFFF]
FLASH_KEYS = [0x4567_0123, 0xCDEF_89AB]

# Memory's edges, and every block of registers that either chip or the core has.
PLACES = [
    *(0, 0x0800_0000, 0x080F_FFE0, 0x1000_0000, 0x1FFF_7590, 0x1FFF_7A00, 0x2000_0000),
    *(0x2200_0000, 0x4000_4400, 0x4000_7000, 0x4000_8000, 0x4002_0000, 0x4002_1000, 0x4002_1080),
    *(0x4002_2000, 0x4002_3800, 0x4002_3C00, 0x4247_0000, 0x4800_1800, 0x5006_0800, 0xE000_1000),
    *(0xE000_2000, 0xE000_E000, 0xE000_E100, 0xE000_E200, 0xE000_E400, 0xE000_ED00, 0xE000_EDE0),
    *(0xE000_EF00, 0xE000_EF30, 0xE004_2000, 0xFFFF_FFE0),
]
DPACC, APACC = 0xA, 0xB
CTRL_STAT, SELECT, CSW, TAR, DRW = 0x4, 0x8, 0x0, 0x4, 0xC
CLEAR_ERROR, CPUID = 0x5000_0020, 0xE000_ED00


@pytest.fixture(scope="module")
def monitor(tmp_path_factory):
    return Monitor(tmp_path_factory.mktemp("monitor"))


@pytest.fixture(params=range(ROUNDS))
def rng(request):
    return random.Random(f"{SEED} {request.param}")


def word(rng):
    return rng.choice([rng.choice(EDGES), rng.getrandbits(32), 1 << rng.randrange(32)])


def damaged(rng, elf):
    (sections,) = struct.unpack_from("<I", elf, 0x20)
    file = bytearray(elf)
    for _ in range(rng.randrange(1, 4)):
        place = rng.choice([rng.randrange(4, 84, 2), rng.randrange(sections, len(elf) - 4, 4)])
        size = rng.choice([1, 2, 4])
        file[place : place + size] = word(rng).to_bytes(4, "little")[:size]
    return file[: rng.choice([None, None, None, rng.randrange(len(elf))])]


def test_a_damaged_elf_file_is_run_or_refused(monitor, rng, tmp_path):
    intact, path = monitor.elf.read_bytes(), tmp_path / "damaged.elf"
    statuses = set()
    for _ in range(150):
        path.write_bytes(damaged(rng, intact))
        command = [SIMULATOR, "--chip", CHIP, "--load", path]
        done = subprocess.run(command, input=b"", capture_output=True, timeout=PATIENCE)
        assert done.returncode == 0 or path.name.encode() in done.stderr, done
        statuses.add(done.returncode)
    assert statuses == {0, 2}


def test_random_code_runs_until_input_ends(rng, tmp_path):
    """The handler of every exception steps over the instruction, so that the run goes on."""
    skip = bytes.fromhex("069802300690704700bf00bf")  # ldr r0, [sp, #24]; adds; str; bx lr
    vectors = struct.pack("<16I", 0x2001_0000, 0x0800_0041 + len(skip), *[0x0800_0041] * 14)
    for _ in range(30):
        (tmp_path / "noise.bin").write_bytes(vectors + skip + rng.randbytes(2**14))
        with VirtualBoard("--load", tmp_path / "noise.bin") as board:
            board.discard_events()
            assert board.is_silent(0.02)


def clocks(modes):
    return b"".join(b"26" if mode == "1" else b"04" for mode in modes)


def shift(value, bits, listen=b""):
    """From Shift to Run-Test/Idle."""
    pins = [(value >> at & 1) | (2 if at == bits - 1 else 0) for at in range(bits)]
    return b"".join(b"%d%s%d" % (pin, listen, pin + 4) for pin in pins) + clocks("10")


def scan(port, register, value=None, listen=b""):
    """An access to the debug port, with the chip's other TAP in bypass."""
    request = register >> 1 | (1 if value is None else value << 3)
    return clocks("1100") + shift(0x1F0 | port, 9) + clocks("100") + shift(request, 36, listen)


def aim(address, control):
    setup = scan(DPACC, CTRL_STAT, CLEAR_ERROR) + scan(DPACC, SELECT, 0)
    return setup + scan(APACC, CSW, control) + scan(APACC, TAR, address)


def random_accesses(rng):
    """Well-formed scans, which get past the TAP to the registers behind it."""
    requests = [clocks("111110")]
    for flash_keyr in 0x4002_3C04, 0x4002_2008:
        requests += [aim(flash_keyr, 2), *(scan(APACC, DRW, key) for key in FLASH_KEYS)]
    for _ in range(600):
        address = (rng.choice(PLACES) + rng.randrange(0, 0x50, rng.choice([1, 4, 4]))) % 2**32
        requests.append(aim(address, rng.choice([0x02, 0x12, 0x20, 0x21, word(rng)])))
        for _ in range(4):
            # The key lets a write reach DHCSR or AIRCR.
            keyed = rng.choice([0xA05F, 0x05FA]) << 16 | rng.getrandbits(16)
            requests.append(scan(APACC, DRW, rng.choice([None, word(rng), word(rng), keyed])))
        requests.append(scan(rng.randrange(16), rng.randrange(0, 16, 4), word(rng)))
    return b"".join(requests)


def connect(board):
    debugger = socket.socket(socket.AF_UNIX)
    debugger.settimeout(3 * PATIENCE)
    debugger.connect(str(board.jtag))
    return debugger


def read_word(board, address):
    with connect(board) as debugger, debugger.makefile("rb") as replies:
        read = scan(APACC, DRW) + scan(DPACC, CTRL_STAT, listen=b"R")
        debugger.sendall(clocks("111110") + aim(address, 2) + read)
        return int(replies.read(36)[::-1], 2) >> 3 & 0xFFFF_FFFF


@pytest.mark.parametrize("chip", [CHIP, L4_CHIP], ids=["f4", "l4"])
def test_the_port_outlives_any_traffic_and_debuggers_that_vanish(rng, chip):
    traffic = [
        rng.randbytes(50_000).replace(b"Q", b""),
        bytes(rng.choices(b"01234567R", weights=[9, 9, 1, 1, 9, 9, 1, 1, 1], k=200_000)),
        b"R" * 100_000,
        b"u",
        b"",
        random_accesses(rng),
    ]
    with VirtualBoard(chip=chip) as board:
        board.discard_events()
        for requests in traffic:
            with connect(board) as debugger:
                debugger.sendall(requests)
            assert read_word(board, CPUID) == 0x410F_C241
