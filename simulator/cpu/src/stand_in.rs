//! A function of the firmware whose work the host does, where only the answers matter.

use crate::registers::LR;
use crate::state::Core;
use crate::{Observer, Peripherals};

/// Stands in for a function that takes a pointer in R0, and changes nothing but what lies there.
#[derive(Clone, Copy, Debug)]
pub struct StandIn {
    /// Of the function's first instruction, without the Thumb bit.
    pub address: u32,
    /// How many bytes it works on.
    pub bytes: u32,
    /// What a call is counted as.
    pub cycles: u64,
    /// Does the function's work on those bytes.
    pub work: fn(&mut [u8]),
}

impl<P: Peripherals> Core<P> {
    /// Carries out the call that begins at the PC. One that might fault is left to the real code.
    pub fn call_stand_in(&mut self, observer: &mut impl Observer) -> bool {
        let Some(stand_in) = self.stand_in.filter(|one| one.address == self.pc) else {
            return false;
        };
        let (pointer, back) = (self.r[0], self.r[LR]);
        if pointer % 4 != 0 || back % 2 == 0 || self.in_handler() {
            return false;
        }
        let Some(bytes) = self.memory.data_mut(pointer, stand_in.bytes) else {
            return false;
        };
        (stand_in.work)(bytes);
        observer.passes_through(self.pc, &self.view());
        self.cycles += stand_in.cycles;
        (self.pc, self.just_branched) = (back & !1, true);
        true
    }
}
