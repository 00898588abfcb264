//! The core through its public interface, on programs assembled by `arm-none-eabi-gcc`.

mod chip;
mod coverage;
mod debug;
mod exceptions;
mod timing;
mod translation;
