"""The core against Unicorn, on random encodings, operands and flags.

For a longer run set PQFARM_DIFFERENTIAL_CASES (for each pattern, at most 30,000), and for another
one PQFARM_DIFFERENTIAL_SEED.
"""

import os
import random
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest
import unicorn
from unicorn import arm_const as arm

from tests.support.thumb_encodings import BRANCHES, FLOAT, INTEGER, MEMORY

ROOT = Path(__file__).parents[3]
CASES = int(os.environ.get("PQFARM_DIFFERENTIAL_CASES", "40"))
SEED = os.environ.get("PQFARM_DIFFERENTIAL_SEED", "1")

CODE, DATA, PAGE, CODE_BYTES = 0x0800_0000, 0x2000_0000, 4096, 24
BKPT = b"\x00\xbe"
NAMES = [*(f"R{n}" for n in range(16)), "XPSR", "FPSCR", *(f"S{n}" for n in range(32))]
UNICORN_IDS = [getattr(arm, f"UC_ARM_REG_{name}") for name in NAMES]
SP, PC, XPSR, FPSCR = 13, 15, 16, 17
ANSWER = struct.Struct(f"<I{len(NAMES)}I{PAGE}s")
PAGE_BYTES = random.Random(SEED).randbytes(PAGE)

EDGE_BYTES = [0, 0, 1, 0x1F, 0x20, 0x21, 0x7F, 0x80, 0xFF, 0xFF]
EDGE_WORDS = [0, 1, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, 0x8000_8000, 0x7FFF_7FFF]
EDGE_EXPONENTS = [
    0,
    0,
    1,
    2,
    63,
    102,
    103,
    112,
    113,
    126,
    127,
    142,
    143,
    150,
    158,
    159,
    254,
    255,
    255,
]
EDGE_FRACTIONS = [0, 0, 1, 0x1000, 0x7C00, 0x7E01, 0x3F_FFFF, 0x40_0000, 0x7F_F000, 0x7F_FFFF]


class Case(NamedTuple):
    code: bytes
    registers: list
    one_step: bool


@pytest.fixture(scope="module")
def run_cases():
    # With the whole workspace's features, what `cargo test` compiled is used again.
    build = "source scripts/lib/rust.sh && run_cargo build -q --locked --workspace --examples"
    subprocess.run(["bash", "-c", build], cwd=ROOT, check=True, timeout=500)
    return ROOT / "simulator/target/debug/examples/run_cases"


def instruction(rng, pattern):
    bits = "".join(rng.choice("01") if bit == "." else bit for bit in pattern.replace(" ", ""))
    assert len(bits) in (16, 32), pattern
    return b"".join(struct.pack("<H", int(bits[at : at + 16], 2)) for at in range(0, len(bits), 16))


def integer(rng):
    edge_lanes = int.from_bytes(bytes(rng.choices(EDGE_BYTES, k=4)))
    return rng.choice([rng.getrandbits(32), edge_lanes, rng.choice(EDGE_WORDS), rng.getrandbits(6)])


def pointer_or_index(rng):
    if rng.random() < 0.3:
        return rng.randrange(64)
    return DATA + rng.randrange(1024, 3072, rng.choice([1, 4, 4]))


def single(rng):
    exponent = rng.choice([rng.choice(EDGE_EXPONENTS), rng.randrange(120, 135), rng.getrandbits(8)])
    fraction = rng.choice([rng.choice(EDGE_FRACTIONS), rng.getrandbits(23)])
    return rng.getrandbits(1) << 31 | exponent << 23 | fraction


def make_case(rng, number, code, operand, one_step=False):
    general = [operand(rng) for _ in range(15)]
    general[SP] = DATA + rng.randrange(1024, 3072, 4)
    pc = CODE + PAGE + 32 * number + rng.choice([0, 2])
    xpsr = rng.getrandbits(32) & 0xF80F_0000 | 1 << 24
    fpscr = rng.getrandbits(32) & 0xF7C0_0000
    floats = rng.choices([single(rng) for _ in range(8)], k=32)
    return Case(code, [*general, pc, xpsr, fpscr, *floats], one_step)


def padded(case):
    return (case.code + BKPT).ljust(CODE_BYTES, b"\0")


def on_core(program, cases):
    request = PAGE_BYTES + b"".join(
        struct.pack(f"<I{CODE_BYTES}s{len(NAMES)}I", case.one_step, padded(case), *case.registers)
        for case in cases
    )
    done = subprocess.run([program], input=request, stdout=subprocess.PIPE, check=True, timeout=300)
    return ANSWER.iter_unpack(done.stdout)


def new_unicorn():
    emulator = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
    emulator.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M4)
    emulator.mem_map(CODE, 1 << 20)
    emulator.mem_map(DATA, PAGE)
    # The core's vector table, which is erased flash.
    emulator.mem_map(0, PAGE)
    emulator.mem_write(0, b"\xff" * 8)
    # A first floating-point instruction, so that later ones keep the modes in FPSCR.
    emulator.mem_write(CODE, bytes.fromhex("b0ee400a"))
    emulator.emu_start(CODE | 1, CODE + 4)
    emulator.mem_write(CODE, bytes(4))
    return emulator


def on_unicorn(emulator, case):
    pc = case.registers[PC]
    emulator.mem_write(DATA, PAGE_BYTES)
    emulator.mem_write(pc, padded(case))
    if case.one_step:
        # An earlier branch may have led here, and Unicorn keeps its translations.
        emulator.ctl_remove_cache(pc, pc + CODE_BYTES)
    for register, value in zip(UNICORN_IDS, case.registers, strict=True):
        emulator.reg_write(register, value)
    # A plain write of xPSR leaves the GE bits alone.
    emulator.reg_write(arm.UC_ARM_REG_XPSR_NZCVQG, case.registers[XPSR])
    try:
        emulator.emu_start(
            pc | 1, 0 if case.one_step else pc + len(case.code), count=int(case.one_step)
        )
    except unicorn.UcError:
        # A branch may lead anywhere; it is judged by where it led.
        if not case.one_step:
            raise
    emulator.mem_write(pc, bytes(CODE_BYTES))
    return [emulator.reg_read(register) for register in UNICORN_IDS], emulator.mem_read(DATA, PAGE)


def compare(program, cases):
    """Returns how many cases ran without a fault on the core; Unicorn must agree on each."""
    emulator, compared = new_unicorn(), 0
    for case, (faulted, *ours, our_page) in zip(cases, on_core(program, cases), strict=True):
        if faulted:
            continue
        theirs, their_page = on_unicorn(emulator, case)
        # Unicorn keeps bits of SP and FPSCR that a Cortex-M4 lacks.
        theirs[SP] &= ~3
        theirs[FPSCR] &= 0xF7C0_009F
        wrong = {
            name: f"{before:#x} became {our:#x}, not {their:#x}"
            for name, before, our, their in zip(NAMES, case.registers, ours, theirs, strict=True)
            if our != their
        }
        assert not wrong, f"{case.code.hex(' ', 2)} on {[hex(r) for r in case.registers]}"
        assert our_page == their_page, case.code.hex(" ", 2)
        compared += 1
    return compared


def check_patterns(program, patterns, operand, one_step=False):
    for pattern in patterns:
        rng = random.Random(SEED + pattern)
        cases = [
            make_case(rng, n, instruction(rng, pattern), operand, one_step) for n in range(CASES)
        ]
        assert compare(program, [spare_unicorn(case) for case in cases]), f"{pattern} always faults"


def spare_unicorn(case):
    """Unicorn rounds a fixed-point number by FPSCR, where the architecture says to nearest."""
    if int.from_bytes(case.code[:2], "little") & 0xFFBE == 0xEEBA:
        case.registers[FPSCR] &= ~(3 << 22)
    return case


@pytest.mark.parametrize("name", [*INTEGER, *FLOAT])
def test_computation(run_cases, name):
    check_patterns(run_cases, (INTEGER | FLOAT)[name], integer)


@pytest.mark.parametrize("name", MEMORY)
def test_memory(run_cases, name):
    check_patterns(run_cases, MEMORY[name], pointer_or_index)


def test_branches(run_cases):
    check_patterns(run_cases, BRANCHES, pointer_or_index, one_step=True)


@pytest.mark.parametrize(
    ("patterns", "operand"),
    [
        (INTEGER["narrow arithmetic"][:48], integer),
        (INTEGER["modified immediate"] + INTEGER["multiply and divide"], integer),
        (MEMORY["narrow transfers"][8:16] + FLOAT["floating-point arithmetic"], pointer_or_index),
    ],
)
def test_it_blocks(run_cases, patterns, operand):
    rng = random.Random(SEED)
    cases = []
    for number in range(min(20 * CASES, 30_000)):
        it = bytes([rng.randrange(14) << 4 | rng.randrange(1, 16), 0xBF])
        body = b"".join(instruction(rng, rng.choice(patterns)) for _ in range(4))
        cases.append(make_case(rng, number, it + body, operand))
    assert compare(run_cases, cases) > len(cases) // 10


def test_an_encoding_that_runs_on_the_core_means_the_same_to_unicorn(run_cases):
    """Random bits, most of them in no class above: nothing undefined may run as something else."""
    rng = random.Random(SEED)
    wide = ["11101" + "." * 27, "1111" + "." * 28, "11111 01" + "." * 9 + "1111" + "." * 12]
    codes = [instruction(rng, rng.choice(wide)) for _ in range(min(100 * CASES, 30_000))]
    cases = [
        spare_unicorn(make_case(rng, number, code, pointer_or_index, one_step=True))
        for number, code in enumerate(codes)
    ]
    assert len(cases) // 20 < compare(run_cases, cases) < len(cases) * 9 // 10
