//! The STM32L4's flash interface, with two banks of 256 pages. Erasing and programming take no
//! time, so it is never busy.

use std::ops::Range;

use armv7em::{Bus, BusError, Initiator, Region, Width};

use crate::stm32::flash_lock::{
    KEYS, Lock, OPTION_KEYS, READ_PROTECTION_FOR_GOOD, READ_PROTECTION_NONE,
};
use crate::stm32::lanes::Write;

const ACR: u32 = 0x00;
const KEYR: u32 = 0x08;
const OPTKEYR: u32 = 0x0C;
const SR: u32 = 0x10;
const CR: u32 = 0x14;
const OPTR: u32 = 0x20;
const WRP_REGISTERS: [u32; 4] = [0x2C, 0x30, 0x4C, 0x50];
/// A write-protected area that ends before it starts.
const NO_AREA: u32 = 0xFF00_FFFF;

const ACR_LATENCY: u32 = 0xF;
const ACR_AT_RESET: u32 = 0x0600;
const ACR_WRITABLE: u32 = 0x5F0F;

const SR_EOP: u32 = 1 << 0;
const SR_PROGERR: u32 = 1 << 3;
const SR_WRPERR: u32 = 1 << 4;
const SR_PGAERR: u32 = 1 << 5;
const SR_SIZERR: u32 = 1 << 6;
const SR_PGSERR: u32 = 1 << 7;
const SR_PEMPTY: u32 = 1 << 17;

const CR_PG: u32 = 1 << 0;
const CR_PER: u32 = 1 << 1;
const CR_MER: [u32; 2] = [1 << 2, 1 << 15];
const CR_STRT: u32 = 1 << 16;
const CR_OPTSTRT: u32 = 1 << 17;
const CR_EOPIE: u32 = 1 << 24;
const CR_OPTLOCK: u32 = 1 << 30;
const CR_LOCK: u32 = 1 << 31;
const CR_WRITABLE: u32 = 0x0700_8FFF;

const PAGES_IN_BANK: u32 = 256;

/// What a reset clears.
#[derive(Default)]
struct Registers {
    access: u32,
    status: u32,
    control: u32,
    options: u32,
    lock: Lock,
    option_lock: Lock,
    /// The offset and value of the first half of a double word, which waits for the second.
    latched: Option<(u32, u32)>,
}

pub struct Flash {
    pub region: Region,
    /// As programmed, in the layout of OPTR.
    option_bytes: u32,
    /// PEMPTY, on a chip that has it. Neither a system reset nor programming changes it.
    empty_flag: Option<bool>,
    registers: Registers,
}

impl Flash {
    pub fn new(region: Region, option_bytes: u32, has_empty_check: bool) -> Self {
        Self {
            region,
            option_bytes,
            empty_flag: has_empty_check.then_some(false),
            registers: Registers::default(),
        }
    }

    pub fn reset(&mut self) {
        self.registers = Registers {
            access: ACR_AT_RESET,
            options: self.option_bytes,
            ..Registers::default()
        };
    }

    pub fn is_flagged_empty(&self) -> bool {
        self.empty_flag == Some(true)
    }

    pub fn toggle_empty_flag(&mut self) {
        self.empty_flag = self.empty_flag.map(|set| !set);
    }

    pub fn wait_states(&self) -> u32 {
        self.registers.access & ACR_LATENCY
    }

    pub fn read(&self, offset: u32) -> u32 {
        let registers = &self.registers;
        match offset {
            ACR => registers.access,
            SR if self.is_flagged_empty() => registers.status | SR_PEMPTY,
            SR => registers.status,
            CR => {
                registers.control
                    | registers.lock.flag(CR_LOCK)
                    | registers.option_lock.flag(CR_OPTLOCK)
            }
            OPTR => registers.options,
            _ if WRP_REGISTERS.contains(&offset) => NO_AREA,
            _ => 0,
        }
    }

    pub fn write(&mut self, offset: u32, write: Write, bus: &mut Bus<'_>) -> Result<(), BusError> {
        let registers = &mut self.registers;
        match offset {
            ACR => write.apply(&mut registers.access, ACR_WRITABLE),
            KEYR => registers.lock.turn(write.value, KEYS)?,
            OPTKEYR => registers.option_lock.turn(write.value, OPTION_KEYS)?,
            SR => {
                registers.status &= !write.value;
                if write.value & SR_PEMPTY != 0 {
                    self.toggle_empty_flag();
                }
            }
            CR if registers.lock == Lock::Open => self.control(write, bus)?,
            OPTR if registers.option_lock == Lock::Open => write.apply(&mut registers.options, !0),
            _ => {}
        }
        Ok(())
    }

    /// A store to the flash itself, which takes two words at a time. A refused one sets a flag in SR.
    pub fn program(
        &mut self,
        offset: u32,
        width: Width,
        value: u32,
        bus: &mut Bus<'_>,
    ) -> Result<(), BusError> {
        let registers = &mut self.registers;
        match registers.latched.take() {
            _ if registers.control & CR_PG == 0 => registers.status |= SR_PGSERR,
            _ if width != Width::Word => registers.status |= SR_SIZERR,
            None if offset % 8 == 0 => registers.latched = Some((offset, value)),
            Some((first, low)) if offset == first + 4 => {
                self.program_double_word(first, (u64::from(value) << 32) | u64::from(low), bus)?;
            }
            _ => registers.status |= SR_PGAERR,
        }
        Ok(())
    }

    fn program_double_word(
        &mut self,
        offset: u32,
        value: u64,
        bus: &mut Bus<'_>,
    ) -> Result<(), BusError> {
        let (address, mut old) = (self.region.origin + offset, [0; 8]);
        bus.peek(address, &mut old)?;
        if self.is_protected(bus) {
            self.registers.status |= SR_WRPERR;
        } else if old != [0xFF; 8] && value != 0 {
            // Its error-correcting code is already written.
            self.registers.status |= SR_PROGERR;
        } else {
            bus.poke(address, &value.to_le_bytes())?;
            self.finish();
        }
        Ok(())
    }

    fn control(&mut self, write: Write, bus: &mut Bus<'_>) -> Result<(), BusError> {
        write.apply(&mut self.registers.control, CR_WRITABLE);
        if write.value & CR_STRT != 0 {
            self.start_erase(bus)?;
        }
        if write.value & CR_OPTSTRT != 0 && self.registers.option_lock == Lock::Open {
            self.program_options(bus)?;
        }
        if write.value & CR_LOCK != 0 {
            self.registers.lock = Lock::Locked;
        }
        if write.value & (CR_LOCK | CR_OPTLOCK) != 0 {
            self.registers.option_lock = Lock::Locked;
        }
        Ok(())
    }

    fn start_erase(&mut self, bus: &mut Bus<'_>) -> Result<(), BusError> {
        if self.is_protected(bus) {
            self.registers.status |= SR_WRPERR;
            return Ok(());
        }
        let control = self.registers.control;
        if control & CR_PER != 0 {
            // The bank's bit lies just above the page's number.
            let page = (control >> 3) % (2 * PAGES_IN_BANK);
            self.erase(page..page + 1, bus)?;
        }
        for (bank, _) in (0..).zip(CR_MER).filter(|(_, bit)| control & bit != 0) {
            self.erase(bank * PAGES_IN_BANK..(bank + 1) * PAGES_IN_BANK, bus)?;
        }
        self.finish();
        Ok(())
    }

    fn program_options(&mut self, bus: &mut Bus<'_>) -> Result<(), BusError> {
        let (old, new) = (self.option_bytes as u8, self.registers.options as u8);
        if old == READ_PROTECTION_FOR_GOOD {
            return Ok(());
        }
        self.option_bytes = self.registers.options;
        if old != READ_PROTECTION_NONE && new == READ_PROTECTION_NONE {
            // Lifting the protection wipes what it protected.
            self.erase(0..2 * PAGES_IN_BANK, bus)?;
        }
        Ok(())
    }

    fn erase(&self, pages: Range<u32>, bus: &mut Bus<'_>) -> Result<(), BusError> {
        let page_size = self.region.size / (2 * PAGES_IN_BANK);
        let erased = vec![0xFF; pages.len() * page_size as usize];
        bus.poke(self.region.origin + pages.start * page_size, &erased)
    }

    /// Read protection bars a debugger.
    fn is_protected(&self, bus: &Bus<'_>) -> bool {
        self.option_bytes as u8 != READ_PROTECTION_NONE && bus.initiator() == Initiator::Debugger
    }

    fn finish(&mut self) {
        if self.registers.control & CR_EOPIE != 0 {
            self.registers.status |= SR_EOP;
        }
    }
}
