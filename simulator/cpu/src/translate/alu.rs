//! Arithmetic, logic, shifts and bit fields.

use super::emitter::{AX, CX, DX, Emitter};
use crate::op::{Alu, Flags, Op, Operand, Sign};
use crate::registers::ZERO;

impl Emitter<'_> {
    /// Leaves the second operand in edx, and if asked gives C the carry out of the shifter.
    pub fn shifted(&mut self, op: &Op, operand: Operand, sets_carry: bool) {
        let (at, amount) = (self.at, op.shift as i8);
        match operand {
            Operand::Imm | Operand::RotatedImm => emit!(self; mov edx, op.imm as i32),
            _ => self.get(DX, op, op.rm),
        }
        // Right shifts are of 64 bits, since the host takes a shift by 32 of 32 bits for none.
        match operand {
            Operand::Imm | Operand::Reg => return,
            Operand::RotatedImm => emit!(self; bt edx, 31),
            Operand::Lsl => emit!(self; shl edx, amount),
            Operand::Lsr => emit!(self; shr rdx, amount),
            Operand::Asr => emit!(self; movsxd rdx, edx; sar rdx, amount),
            Operand::Ror => emit!(self; ror edx, amount),
            Operand::Rrx => emit!(self; cmp BYTE [rbx + at.c], 1; cmc; rcr edx, 1),
            _ => return self.shift_by_register(op, operand, sets_carry),
        }
        if sets_carry {
            emit!(self; setc [rbx + at.c]);
        }
    }

    fn shift_by_register(&mut self, op: &Op, operand: Operand, sets_carry: bool) {
        let at = self.at;
        self.get(CX, op, op.ra);
        emit!(self; movzx ecx, cl);
        if operand != Operand::RorReg {
            emit!(self; mov eax, 33; cmp ecx, eax; cmova ecx, eax);
        }
        match operand {
            Operand::LslReg => emit!(self; shl rdx, cl; bt rdx, 32),
            Operand::LsrReg => emit!(self; shr rdx, cl),
            Operand::AsrReg => emit!(self; movsxd rdx, edx; sar rdx, cl),
            _ => emit!(self; ror edx, cl; bt edx, 31),
        }
        if sets_carry {
            emit!(self; jrcxz >unshifted; setc [rbx + at.c]; unshifted:);
        }
    }

    pub fn alu(&mut self, op: &Op, operation: Alu, operand: Operand, flags: Flags) {
        let (at, sets_flags) = (self.at, flags == Flags::Set);
        let adds = matches!(operation, Alu::Add | Alu::Adc);
        let subtracts = matches!(operation, Alu::Sub | Alu::Sbc | Alu::Rsb);
        self.shifted(op, operand, sets_flags && !adds && !subtracts);
        if operation == Alu::Orr && op.rn == ZERO && !sets_flags {
            return self.set(op.rd, DX);
        }
        self.get(AX, op, op.rn);
        // After a subtraction the host's carry is a borrow, and so the inverse of C.
        match operation {
            Alu::And => emit!(self; and eax, edx),
            Alu::Bic => emit!(self; not edx; and eax, edx),
            Alu::Orr => emit!(self; or eax, edx),
            Alu::Orn => emit!(self; not edx; or eax, edx),
            Alu::Eor => emit!(self; xor eax, edx),
            Alu::Add => emit!(self; add eax, edx),
            Alu::Adc => emit!(self; cmp BYTE [rbx + at.c], 1; cmc; adc eax, edx),
            Alu::Sub => emit!(self; sub eax, edx),
            Alu::Sbc => emit!(self; cmp BYTE [rbx + at.c], 1; sbb eax, edx),
            Alu::Rsb => emit!(self; sub edx, eax; mov eax, edx),
        }
        if sets_flags {
            self.set_nz();
            if adds {
                emit!(self; setc [rbx + at.c]; seto [rbx + at.v]);
            } else if subtracts {
                emit!(self; setnc [rbx + at.c]; seto [rbx + at.v]);
            }
        }
        self.set(op.rd, AX);
    }

    /// Gives `rd` the bits of edx under `mask`, and those of `others` elsewhere.
    pub fn merge(&mut self, op: &Op, others: u8, mask: u32) {
        self.get(AX, op, others);
        emit!(self; and edx, mask as i32; and eax, !mask as i32; or eax, edx);
        self.set(op.rd, AX);
    }

    pub fn insert_field(&mut self, op: &Op) {
        self.get(DX, op, op.rn);
        emit!(self; shl edx, op.shift as i8);
        self.merge(op, op.rd, op.imm);
    }

    pub fn move_top(&mut self, op: &Op) {
        emit!(self; mov edx, op.imm as i32);
        self.merge(op, op.rd, 0xFFFF_0000);
    }

    /// Widens the field of eax that is `width` bits from bit `lowest`.
    fn field(&mut self, sign: Sign, lowest: u8, width: u8) {
        let (above, spare) = ((32 - width - lowest) as i8, (32 - width) as i8);
        match sign {
            Sign::Signed => emit!(self; shl eax, above; sar eax, spare),
            Sign::Unsigned => emit!(self; shl eax, above; shr eax, spare),
        }
    }

    pub fn extract_field(&mut self, op: &Op, sign: Sign) {
        self.get(AX, op, op.rn);
        self.field(sign, op.shift, op.imm as u8);
        self.set(op.rd, AX);
    }

    pub fn extend(&mut self, op: &Op, sign: Sign, width: u8) {
        self.get(AX, op, op.rm);
        if op.shift != 0 {
            emit!(self; ror eax, op.shift as i8);
        }
        self.field(sign, 0, width);
        self.add_to_eax(op, op.rn);
        self.set(op.rd, AX);
    }

    pub fn add_to_eax(&mut self, op: &Op, register: u8) {
        if register != ZERO {
            self.get(DX, op, register);
            emit!(self; add eax, edx);
        }
    }

    pub fn reverse_bytes(&mut self, op: &Op) {
        self.get(AX, op, op.rm);
        emit!(self; bswap eax);
        self.set(op.rd, AX);
    }
}
