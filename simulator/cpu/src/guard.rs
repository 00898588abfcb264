//! Checks on the measured call that cost an ordinary instruction nothing.

use std::ops::Range;

use crate::registers::{PC, SP};
use crate::state::Core;
use crate::{Event, Initiator, Location, Peripherals};

/// The peripherals, the registers of ST's external memory controllers, and the private peripheral
/// bus with the system control space. An access to any other hole in the map faults by itself.
const DEVICES: [Range<u32>; 3] = [
    0x4000_0000..0x6000_0000,
    0xA000_0000..0xA000_2000,
    0xE000_0000..0xE010_0000,
];

/// Whether a peripheral or a register of the core may lie there.
pub fn is_device(address: u32) -> bool {
    DEVICES.iter().any(|range| range.contains(&address))
}

/// What a guarded call did that it must not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallViolation {
    /// Code outside the harness has just accessed a device.
    DeviceAccess {
        /// Of the instruction that did.
        location: Location,
        /// What it accessed.
        address: u32,
        /// Whether it wrote.
        writes: bool,
    },
    /// It returned with SP so many bytes higher.
    StackMoved(i32),
    /// It returned with these changed: from bit 0 on, R4 to R11 and then S16 to S31.
    RegistersChanged(u32),
}

pub(crate) struct Guard {
    harness_code: Range<u32>,
    preserved: [u32; 24],
}

impl Guard {
    pub fn new(harness_code: Range<u32>) -> Self {
        Self {
            harness_code,
            preserved: [0; 24],
        }
    }
}

impl<P: Peripherals> Core<P> {
    pub fn guard_entry(&mut self) {
        let preserved = self.view().preserved();
        if let Some(guard) = &mut self.guard {
            guard.preserved = preserved;
        }
    }

    pub fn guard_return(&mut self, sp_at_entry: u32) {
        let Some(guard) = &self.guard else { return };
        let pairs = self.view().preserved().into_iter().zip(guard.preserved);
        let changed = pairs.rfold(0, |bits, (now, before)| {
            bits << 1 | u32::from(now != before)
        });
        let violation = match (self.r[SP].wrapping_sub(sp_at_entry), changed) {
            (0, 0) => return,
            (0, _) => CallViolation::RegistersChanged(changed),
            (bytes, _) => CallViolation::StackMoved(bytes as i32),
        };
        self.events.push_back(Event::CallViolation(violation));
    }

    /// Only an instruction that takes the slow way reaches a device, and that way sets the PC.
    pub fn guard_device(&mut self, address: u32, writes: bool, by: Initiator) {
        let Some(guard) = &self.guard else { return };
        let pc = self.r[PC].wrapping_sub(4);
        let is_implementation = self.view().in_called_code && !guard.harness_code.contains(&pc);
        if by == Initiator::Core && is_implementation && is_device(address) {
            let violation = CallViolation::DeviceAccess {
                location: Location {
                    pc,
                    ..self.location()
                },
                address,
                writes,
            };
            self.events.push_back(Event::CallViolation(violation));
        }
    }
}
