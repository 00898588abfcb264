//! The way of any access: alignment, privilege, bit-banding, and who answers.

use crate::execute::Flow;
use crate::state::Core;
use crate::{Bus, BusError, FaultCause, Initiator, Peripherals, RegionKind, Width};

const PRIVATE_BUS: std::ops::Range<u32> = 0xE000_0000..0xE010_0000;
const CORE_REGISTERS: std::ops::Range<u32> = 0xE000_0000..0xE004_0000;

impl<P: Peripherals> Core<P> {
    /// A read by an instruction. One that is `pipelined` does not wait out a memory's latency.
    pub fn read(&mut self, address: u32, width: Width, pipelined: bool) -> Flow<u32> {
        self.check_access(address, width, FaultCause::Read)?;
        let mut value = 0;
        for (at, piece) in transfers(address, width) {
            let target = address.wrapping_add(at);
            if let Some(place) = self.memory.locate(target) {
                let latency = if pipelined || at != 0 {
                    0
                } else {
                    place.timing.load_latency
                };
                self.cycles += u64::from(place.timing.read_wait + latency);
                value |= self.memory.get(place, piece) << (8 * at);
            } else {
                let answer = self.bus_read(target, piece, Initiator::Core);
                value |=
                    answer.map_err(|_| self.fault(FaultCause::Read, Some(target)))? << (8 * at);
            }
        }
        Ok(value)
    }

    /// A write by an instruction. Unlike the hardware's, its bus fault is always precise.
    pub fn write(&mut self, address: u32, width: Width, value: u32) -> Flow {
        self.check_access(address, width, FaultCause::Write)?;
        for (at, piece) in transfers(address, width) {
            let target = address.wrapping_add(at);
            if let Some(place) = self.memory.locate(target) {
                self.cycles += u64::from(place.timing.write_wait);
            }
            self.bus_write(target, piece, value >> (8 * at), Initiator::Core)
                .map_err(|_| self.fault(FaultCause::Write, Some(target)))?;
        }
        Ok(())
    }

    /// Faults unless unprivileged code may access `address`.
    pub fn require_public(&mut self, address: u32, cause: FaultCause) -> Flow {
        if PRIVATE_BUS.contains(&address) && !self.scb.opens_to_unprivileged(address) {
            return Err(self.fault(cause, Some(address)));
        }
        Ok(())
    }

    fn check_access(&mut self, address: u32, width: Width, cause: FaultCause) -> Flow {
        if address % width.bytes() != 0 {
            if self.scb.traps_unaligned() {
                return Err(self.fault(FaultCause::Unaligned, Some(address)));
            }
            let further = transfers(address, width).count() as u64 - 1;
            self.cycles += further * u64::from(self.timing.unaligned_transfer);
        }
        if self.privileged() {
            Ok(())
        } else {
            self.require_public(address, cause)
        }
    }

    /// One aligned transfer, at no cost in cycles.
    pub fn bus_read(&mut self, address: u32, width: Width, by: Initiator) -> Result<u32, BusError> {
        if let Some(place) = self.memory.locate(address) {
            return Ok(self.memory.get(place, width));
        }
        if let Some((target, bit)) = bit_band(address, width) {
            return Ok(self.bus_read(target, width, by)? >> bit & 1);
        }
        self.note_device_access(by);
        self.guard_device(address, false, by);
        let value = if CORE_REGISTERS.contains(&address) {
            self.read_system(address & !3, by) >> (8 * (address % 4))
        } else {
            self.with_bus(by, |chip, bus| chip.read(address, width, bus))?
        };
        Ok(value & width.mask())
    }

    /// One aligned transfer, at no cost in cycles.
    pub fn bus_write(
        &mut self,
        address: u32,
        width: Width,
        value: u32,
        by: Initiator,
    ) -> Result<(), BusError> {
        let value = value & width.mask();
        if let Some(place) = self.memory.locate(address) {
            if place.kind == RegionKind::Ram {
                self.memory.set(place, width, value);
                if self.memory.code_is_stale {
                    self.attend_after_block();
                }
                return Ok(());
            }
        } else if let Some((target, bit)) = bit_band(address, width) {
            let others = self.bus_read(target, width, by)? & !(1 << bit);
            return self.bus_write(target, width, others | (value & 1) << bit, by);
        }
        self.note_device_access(by);
        self.guard_device(address, true, by);
        if CORE_REGISTERS.contains(&address) {
            let lane = 8 * (address % 4);
            self.write_system(address & !3, value << lane, width.mask() << lane, by);
            return Ok(());
        }
        self.with_bus(by, |chip, bus| chip.write(address, width, value, bus))
    }

    /// Every such access ends its block, so timing cannot depend on what the device then does.
    fn note_device_access(&mut self, by: Initiator) {
        if by == Initiator::Core {
            self.attend_after_instruction();
        }
    }

    fn with_bus<T>(
        &mut self,
        initiator: Initiator,
        access: impl FnOnce(&mut P, &mut Bus<'_>) -> T,
    ) -> T {
        let mut bus = Bus {
            cycles: self.now(),
            initiator,
            in_call: self.call.is_some(),
            stop_requested: &mut self.stop_requested,
            memory: &mut self.memory,
            nvic: &mut self.nvic,
        };
        access(&mut self.peripherals, &mut bus)
    }
}

/// The aligned transfers that make up an access, each with its offset from `address`.
pub fn transfers(address: u32, width: Width) -> impl Iterator<Item = (u32, Width)> {
    use Width::{Byte, Half, Word};
    let pieces: &[(u32, Width)] = match (width, address % width.bytes()) {
        (Byte, _) => &[(0, Byte)],
        (Half, 0) => &[(0, Half)],
        (Half, _) => &[(0, Byte), (1, Byte)],
        (Word, 0) => &[(0, Word)],
        (Word, 2) => &[(0, Half), (2, Half)],
        (Word, _) => &[(0, Byte), (1, Half), (3, Byte)],
    };
    pieces.iter().copied()
}

/// The location, aligned to `width`, and the bit in it for which a bit-band alias stands.
fn bit_band(address: u32, width: Width) -> Option<(u32, u32)> {
    matches!(address >> 24, 0x22 | 0x23 | 0x42 | 0x43).then(|| {
        let bit = (address & 0x01FF_FFFF) / 4;
        let target = address & 0xF000_0000 | (bit / 8) & !(width.bytes() - 1);
        (target, bit % (8 * width.bytes()))
    })
}
