//! A view of every instruction, for those who ask for one.

use crate::memory::Memory;
use crate::op::Op;
use crate::registers::{Apsr, Bank};
use crate::state::Core;
use crate::{MemoryTiming, Peripherals, Timing, Width};

/// Sees each instruction before it runs. The run loop is compiled once for each observer, so
/// `()`, which [`Machine::run`](crate::Machine::run) uses, costs nothing. Watching changes no count.
pub trait Observer {
    /// If not, translated blocks run, with no call to [`before`](Self::before).
    const WATCHES: bool = true;

    /// Called for an instruction whose condition fails, too.
    fn before(&mut self, step: &Step<'_>);

    /// The core has come to a function whose work the host has done, and returns from it.
    fn passes_through(&mut self, _address: u32, _core: &View<'_>) {}
}

impl Observer for () {
    const WATCHES: bool = false;

    #[inline(always)]
    fn before(&mut self, _: &Step<'_>) {}
}

/// An instruction that is about to run.
pub struct Step<'a> {
    /// The instruction.
    pub op: &'a Op,
    /// The value of [`Machine::cycles`](crate::Machine::cycles) as it starts.
    pub cycles: u64,
    /// The core as it starts.
    pub core: View<'a>,
}

impl Step<'_> {
    /// Its address.
    pub fn pc(&self) -> u32 {
        self.op.pc
    }

    /// The value of [`Machine::cycles`](crate::Machine::cycles) as it starts.
    pub fn cycles(&self) -> u64 {
        self.cycles
    }

    /// Whether its condition passes.
    #[inline(always)]
    pub fn executes(&self) -> bool {
        self.core.apsr.passes(self.op.condition)
    }

    /// R0 to R14.
    pub fn registers(&self) -> [u32; 15] {
        std::array::from_fn(|number| self.core.r[number as u8])
    }
}

/// The core between two instructions.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// The core registers. The slot of the PC is not kept up.
    pub r: &'a Bank,
    /// The floating-point registers.
    pub s: &'a Bank,
    /// The flags.
    pub apsr: &'a Apsr,
    /// Whether the measured call is under way, and no exception is being handled.
    pub in_called_code: bool,
    /// What instructions cost.
    pub timing: &'a Timing,
    memory: &'a Memory,
}

impl View<'_> {
    /// R4 to R11 and S16 to S31, which a function must leave as it found them (AAPCS32, 6.1).
    pub fn preserved(&self) -> [u32; 24] {
        std::array::from_fn(|index| match index as u8 {
            index @ 0..8 => self.r[4 + index],
            index => self.s[8 + index],
        })
    }

    /// What an access to this address adds.
    pub fn memory_timing(&self, address: u32) -> MemoryTiming {
        let place = self.memory.locate(address);
        place.map(|place| place.timing).unwrap_or_default()
    }

    /// What RAM or flash holds at an address that is aligned to `width`.
    pub fn read(&self, address: u32, width: Width) -> Option<u32> {
        let place = self.memory.locate(address & !(width.bytes() - 1))?;
        Some(self.memory.get(place, width))
    }
}

impl<P: Peripherals> Core<P> {
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View {
            r: &self.r,
            s: &self.s,
            apsr: &self.apsr,
            in_called_code: self.call.is_some() && !self.in_handler(),
            timing: &self.timing,
            memory: &self.memory,
        }
    }
}
