//! STM32 peripherals. What the families share is here, and each family has a module of its own.

pub mod boot_rom;
mod clock_limits;
pub mod f4;
mod flash_lock;
pub mod gpio;
pub mod l4;
mod lanes;
mod prescalers;
mod rng;
mod serial_link;
