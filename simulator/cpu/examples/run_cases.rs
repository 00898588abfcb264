//! Runs snippets for `tests/integration/simulator/test_differential.py`, which compares them with Unicorn.
//!
//! Standard input holds the data page, then cases: whether to stop after one instruction, 24 bytes
//! of code, and the registers. Each answer is whether it faulted, the registers, and the data
//! page. Numbers are little-endian words. Each case runs interpreted and translated, and the two
//! must agree, in their cycles too.

use std::error::Error;
use std::io::{self, BufWriter, Read, Write};

use armv7em::{
    Bus, BusError, Config, ConfigError, Machine, MemoryTiming, Peripherals, Region, RegionKind,
    Stop, Translation, Width,
};

const CODE: u32 = 0x0800_0000;
const DATA: u32 = 0x2000_0000;
const PAGE: usize = 4096;
const CODE_BYTES: usize = 24;
const REGISTERS: usize = 50;
const PC: usize = 15;

const CPACR: u32 = 0xE000_ED88;
const DHCSR: u32 = 0xE000_EDF0;
const DCRSR: u32 = 0xE000_EDF4;
const DCRDR: u32 = 0xE000_EDF8;

struct NoPeripherals;

impl Peripherals for NoPeripherals {
    fn read(&mut self, _: u32, _: Width, _: &mut Bus<'_>) -> Result<u32, BusError> {
        Err(BusError)
    }

    fn write(&mut self, _: u32, _: Width, _: u32, _: &mut Bus<'_>) -> Result<(), BusError> {
        Err(BusError)
    }

    fn reset(&mut self) {}
}

/// R0 to R15, xPSR, FPSCR and S0 to S31, as the debugger numbers them.
fn selectors() -> impl Iterator<Item = u32> {
    (0..=16).chain([33]).chain(64..96)
}

fn set_register(
    machine: &mut Machine<NoPeripherals>,
    selector: u32,
    value: u32,
) -> Result<(), BusError> {
    machine.debug_write(DCRDR, Width::Word, value)?;
    machine.debug_write(DCRSR, Width::Word, 1 << 16 | selector)
}

fn run_case(
    machine: &mut Machine<NoPeripherals>,
    data: &[u8],
    case: &[u8],
) -> Result<Vec<u8>, BusError> {
    let (code, registers) = case[4..].split_at(CODE_BYTES);
    let registers: Vec<u32> = registers
        .chunks(4)
        .map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]))
        .collect();
    machine.reset();
    machine.halt();
    machine.poke(DATA, data)?;
    machine.poke(registers[PC], code)?;
    machine.debug_write(CPACR, Width::Word, 0xF << 20)?;
    // With CONTROL.FPCA set, the first floating-point instruction keeps FPSCR's modes.
    set_register(machine, 20, 4 << 24)?;
    for (selector, &value) in selectors().zip(&registers) {
        set_register(machine, selector, value)?;
    }
    machine.debug_write(DHCSR, Width::Word, 0xA05F_0001 | u32::from(case[0]) << 2)?;
    let faulted = machine.run(1000) != Stop::Halted;
    machine.halt();

    let mut answer = u32::from(faulted).to_le_bytes().to_vec();
    for selector in selectors() {
        machine.debug_write(DCRSR, Width::Word, selector)?;
        answer.extend(machine.debug_read(DCRDR, Width::Word)?.to_le_bytes());
    }
    let mut page = [0; PAGE];
    machine.peek(DATA, &mut page)?;
    answer.extend(page);
    machine.poke(registers[PC], &[0; CODE_BYTES])?;
    Ok(answer)
}

fn machine(translation: Translation) -> Result<Machine<NoPeripherals>, ConfigError> {
    let ram = |origin, size| Region {
        name: String::new(),
        kind: RegionKind::Ram,
        origin,
        size,
        aliases: Vec::new(),
        timing: MemoryTiming {
            read_wait: 1,
            write_wait: 2,
            load_latency: 3,
            store_latency: 4,
        },
    };
    let vectors = Region {
        kind: RegionKind::Flash,
        ..ram(0, 8)
    };
    let regions = vec![vectors, ram(CODE, 1 << 20), ram(DATA, PAGE as u32)];
    Machine::new(
        Config {
            regions,
            priority_bits: 4,
            translation,
            ..Config::default()
        },
        NoPeripherals,
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut interpreted = machine(Translation::Never)?;
    let mut translated = machine(Translation::Always)?;
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let (data, cases) = input
        .split_at_checked(PAGE)
        .ok_or("the data page is cut short")?;
    let mut output = BufWriter::new(io::stdout().lock());
    for case in cases.chunks_exact(4 + CODE_BYTES + 4 * REGISTERS) {
        let answer = run_case(&mut interpreted, data, case)?;
        if run_case(&mut translated, data, case)? != answer
            || translated.cycles() != interpreted.cycles()
        {
            return Err(format!(
                "translation changes what {:02x?} does",
                &case[4..][..CODE_BYTES]
            )
            .into());
        }
        output.write_all(&answer)?;
    }
    Ok(output.flush()?)
}
