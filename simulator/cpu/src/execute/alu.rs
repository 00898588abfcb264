//! Arithmetic, logic, shifts and bit fields.

use super::Flow;
use crate::Peripherals;
use crate::op::{Alu, Flags, Op, Operand, Part, Rearrange, Sign};
use crate::state::Core;

impl<P: Peripherals> Core<P> {
    /// The second operand, and the carry out of the shifter.
    #[inline(always)]
    pub(super) fn shifted(&self, op: &Op, operand: Operand) -> (u32, bool) {
        let (value, carry) = (self.r[op.rm], self.apsr.c);
        let (fixed, variable) = (u32::from(op.shift), self.r[op.ra] & 0xFF);
        match operand {
            Operand::Imm => (op.imm, carry),
            Operand::RotatedImm => (op.imm, op.imm >> 31 != 0),
            Operand::Reg => (value, carry),
            Operand::Lsl => shift_left(value, fixed),
            Operand::Lsr => shift_right(value.into(), fixed),
            Operand::Asr => shift_right((value as i32).into(), fixed),
            Operand::Ror => rotate(value, fixed),
            Operand::Rrx => (u32::from(carry) << 31 | value >> 1, value & 1 != 0),
            _ if variable == 0 => (value, carry),
            Operand::LslReg => shift_left(value, variable.min(33)),
            Operand::LsrReg => shift_right(value.into(), variable.min(33)),
            Operand::AsrReg => shift_right((value as i32).into(), variable.min(33)),
            Operand::RorReg => rotate(value, variable),
        }
    }

    #[inline(always)]
    pub(super) fn alu(&mut self, op: &Op, operation: Alu, operand: Operand, flags: Flags) -> Flow {
        let a = self.r[op.rn];
        let (b, shifter_carry) = self.shifted(op, operand);
        let logical = |result| (result, shifter_carry, self.apsr.v);
        let (result, carry, overflow) = match operation {
            Alu::And => logical(a & b),
            Alu::Bic => logical(a & !b),
            Alu::Orr => logical(a | b),
            Alu::Orn => logical(a | !b),
            Alu::Eor => logical(a ^ b),
            Alu::Add => add(a, b),
            Alu::Sub => subtract(a, b),
            Alu::Rsb => subtract(b, a),
            Alu::Adc => add_with_carry(a, b, self.apsr.c),
            Alu::Sbc => add_with_carry(a, !b, self.apsr.c),
        };
        if flags == Flags::Set {
            self.apsr.set_nz(result);
            self.apsr.c = carry;
            self.apsr.v = overflow;
        }
        self.give(op, result)
    }

    #[inline(always)]
    pub(super) fn insert_field(&mut self, op: &Op) -> Flow {
        self.give(
            op,
            self.r[op.rd] & !op.imm | self.r[op.rn] << op.shift & op.imm,
        )
    }

    #[inline(always)]
    pub(super) fn move_top(&mut self, op: &Op) -> Flow {
        self.give(op, self.r[op.rd] & 0xFFFF | op.imm)
    }

    #[inline(always)]
    pub(super) fn extract_field(&mut self, op: &Op, sign: Sign) -> Flow {
        self.give(op, sign.field(self.r[op.rn] >> op.shift, op.imm) as u32)
    }

    #[inline(always)]
    pub(super) fn extend(&mut self, op: &Op, sign: Sign, part: Part) -> Flow {
        let (addend, value) = (self.r[op.rn], self.r[op.rm].rotate_right(op.shift.into()));
        let sum =
            |at: u32, width| (addend >> at).wrapping_add(sign.field(value >> at, width) as u32);
        let result = match part {
            Part::Byte => sum(0, 8),
            Part::Half => sum(0, 16),
            Part::TwoBytes => sum(16, 8) << 16 | sum(0, 8) & 0xFFFF,
        };
        self.give(op, result)
    }

    #[inline(always)]
    pub(super) fn rearrange(&mut self, op: &Op, how: Rearrange) -> Flow {
        let value = self.r[op.rm];
        let result = match how {
            Rearrange::Rev => value.swap_bytes(),
            Rearrange::Rev16 => value.swap_bytes().rotate_right(16),
            Rearrange::Revsh => (value as i16).swap_bytes() as u32,
            Rearrange::Rbit => value.reverse_bits(),
            Rearrange::Clz => value.leading_zeros(),
        };
        self.give(op, result)
    }
}

impl Sign {
    /// The number in the low `width` bits of `value`.
    #[inline(always)]
    pub fn field(self, value: u32, width: u32) -> i64 {
        let spare = 32 - width;
        match self {
            Self::Signed => ((value << spare) as i32 >> spare).into(),
            Self::Unsigned => (value << spare >> spare).into(),
        }
    }

    /// The least and the greatest number of `width` bits.
    #[inline(always)]
    pub(super) fn range(self, width: u32) -> (i64, i64) {
        match self {
            Self::Signed => (-1 << (width - 1), (1 << (width - 1)) - 1),
            Self::Unsigned => (0, (1 << width) - 1),
        }
    }
}

#[inline(always)]
fn shift_left(value: u32, amount: u32) -> (u32, bool) {
    let wide = u64::from(value) << amount;
    (wide as u32, wide >> 32 & 1 != 0)
}

#[inline(always)]
fn shift_right(extended: i64, amount: u32) -> (u32, bool) {
    (
        (extended >> amount) as u32,
        extended << 1 >> amount & 1 != 0,
    )
}

#[inline(always)]
fn rotate(value: u32, amount: u32) -> (u32, bool) {
    let result = value.rotate_right(amount);
    (result, result >> 31 != 0)
}

#[inline(always)]
fn add(a: u32, b: u32) -> (u32, bool, bool) {
    let (sum, carry) = a.overflowing_add(b);
    (sum, carry, (a as i32).overflowing_add(b as i32).1)
}

#[inline(always)]
fn subtract(a: u32, b: u32) -> (u32, bool, bool) {
    (
        a.wrapping_sub(b),
        a >= b,
        (a as i32).overflowing_sub(b as i32).1,
    )
}

#[inline(always)]
fn add_with_carry(a: u32, b: u32, carry: bool) -> (u32, bool, bool) {
    let wide = u64::from(a) + u64::from(b) + u64::from(carry);
    let sum = wide as u32;
    (sum, wide >> 32 != 0, ((a ^ sum) & (b ^ sum)) >> 31 != 0)
}
