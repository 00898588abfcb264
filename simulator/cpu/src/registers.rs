//! The registers that instructions name.

use std::ops::{Index, IndexMut};

pub const SP: u8 = 13;
pub const LR: u8 = 14;
/// Holds the PC as an operand reads it; where execution goes on is kept apart.
pub const PC: u8 = 15;
/// Never written. It stands for an operand that an instruction does not have.
pub const ZERO: u8 = 16;
/// Never read. It takes the result of a comparison.
pub const DISCARD: u8 = 17;

/// A bank of registers, with a slot for every `u8` so that indexing needs no check.
#[repr(transparent)]
pub struct Bank([u32; 256]);

impl Default for Bank {
    fn default() -> Self {
        Self([0; 256])
    }
}

impl Index<u8> for Bank {
    type Output = u32;

    #[inline(always)]
    fn index(&self, register: u8) -> &u32 {
        &self.0[usize::from(register)]
    }
}

impl IndexMut<u8> for Bank {
    #[inline(always)]
    fn index_mut(&mut self, register: u8) -> &mut u32 {
        &mut self.0[usize::from(register)]
    }
}

/// The application status register, unpacked.
#[derive(Clone, Copy, Default)]
pub struct Apsr {
    pub n: bool,
    pub z: bool,
    pub c: bool,
    pub v: bool,
    pub q: bool,
    /// The four GE bits.
    pub ge: u8,
}

impl Apsr {
    pub fn bits(&self) -> u32 {
        let flags = [self.n, self.z, self.c, self.v, self.q];
        let high = flags
            .iter()
            .fold(0, |bits, &flag| bits << 1 | u32::from(flag));
        high << 27 | u32::from(self.ge) << 16
    }

    pub fn set_nzcv(&mut self, bits: u32) {
        [self.n, self.z, self.c, self.v] = [31, 30, 29, 28].map(|at| bits >> at & 1 != 0);
    }

    pub fn set_nzcvq(&mut self, bits: u32) {
        self.set_nzcv(bits);
        self.q = bits >> 27 & 1 != 0;
    }

    pub fn set_ge(&mut self, bits: u32) {
        self.ge = (bits >> 16 & 0xF) as u8;
    }

    #[inline(always)]
    pub fn set_nz(&mut self, result: u32) {
        self.n = (result as i32) < 0;
        self.z = result == 0;
    }

    #[inline(always)]
    pub fn passes(&self, condition: u8) -> bool {
        let holds = match condition >> 1 {
            0 => self.z,
            1 => self.c,
            2 => self.n,
            3 => self.v,
            4 => self.c && !self.z,
            5 => self.n == self.v,
            6 => self.n == self.v && !self.z,
            _ => return true,
        };
        holds != (condition & 1 != 0)
    }
}
