//! Bit errors on the console, at a fixed spacing so that a run can be repeated.

use std::num::NonZeroU64;

/// One direction of the console.
pub struct Noise {
    period: Option<NonZeroU64>,
    bytes_passed: u64,
}

impl Noise {
    pub fn new(period: Option<NonZeroU64>) -> Self {
        Self {
            period,
            bytes_passed: 0,
        }
    }

    /// Flips a bit in each byte whose turn it is, and a different bit each time.
    pub fn corrupt(&mut self, bytes: &mut [u8]) {
        let Some(period) = self.period else {
            return;
        };
        for byte in bytes {
            self.bytes_passed += 1;
            if self.bytes_passed % period == 0 {
                *byte ^= 1 << (self.bytes_passed / period % 8);
            }
        }
    }
}
