//! What the board needs from a family of chips.

use std::collections::VecDeque;

use armv7em::Peripherals;

pub trait Chip: Peripherals {
    fn wires(&mut self) -> &mut Wires;

    /// Called once, at power-on, if the first word of flash is erased.
    fn note_empty_flash(&mut self) {}

    /// The core's clock, which paces a sleep.
    fn clock_hz(&self) -> u32;

    /// The console's interrupt line, if the console is raising it.
    fn console_interrupt(&self) -> Option<u16>;
}

/// What passes between the peripherals and the host. A reset leaves it alone.
#[derive(Debug, Default)]
pub struct Wires {
    /// Console bytes that the firmware has not read yet.
    pub to_chip: VecDeque<u8>,
    /// Console bytes that the host has not taken yet.
    pub to_host: Vec<u8>,
    /// The firmware is doing nothing but polling an empty receiver.
    pub starved: bool,
    /// Why the chip would no longer run correctly. The board halts the core.
    pub violation: Option<String>,
    /// Why the console is silent.
    pub warning: Option<String>,
}
