//! Loads and stores that are aligned, and lie within one page of RAM or flash.

use super::emitter::{AX, CX, DX, Emitter};
use crate::Width;
use crate::execute::listed;
use crate::op::{Direction, Index, Op, Size};
use crate::pages::{Entry, PAGE, PAGE_BITS, PAGES, Way};
use crate::registers::PC;

impl Emitter<'_> {
    fn address(&mut self, op: &Op, index: Index) {
        self.get(AX, op, op.rn);
        match index {
            Index::Register => {
                self.get(DX, op, op.rm);
                emit!(self; shl edx, op.shift as i8; add eax, edx);
            }
            Index::Post => {}
            _ if op.imm == 0 => {}
            _ => emit!(self; add eax, op.imm as i32),
        }
    }

    /// Turns the address in eax into the offset of `count` transfers in the bytes, as
    /// `Pages::look_up` does, and adds their delay. After this nothing is handed over.
    fn reach(&mut self, op: &Op, way: Way, width: Width, count: u8) {
        let hand_over = self.hand_over();
        let table = (way as usize * PAGES * size_of::<Entry>()) as i32;
        let length = (width.bytes() * u32::from(count)) as i32;
        if width != Width::Byte {
            emit!(self; test al, width.bytes() as i8 - 1; jnz =>hand_over);
        }
        if count > 1 {
            emit!(self
                ; mov ecx, eax
                ; and ecx, PAGE as i32 - 1
                ; cmp ecx, PAGE as i32 - length
                ; ja =>hand_over
            );
        }
        emit!(self
            ; mov ecx, eax
            ; shr ecx, PAGE_BITS as i8
            ; mov edx, [rbp + rcx * 8 + table]
            ; test edx, edx
            ; jz =>hand_over
            ; add eax, edx
        );
        if op.branches() {
            emit!(self; mov edx, [rsi + rax + length - 4]);
            self.require_plain_target(DX);
        }
        let with_latency = match way {
            Way::Read => !op.pipelined,
            Way::Write => op.second_store,
        };
        if self.has_waits {
            let wait = table + Entry::WAIT_BYTE as i32;
            emit!(self; movzx edx, BYTE [rbp + rcx * 8 + wait]);
            emit!(self; imul edx, edx, i32::from(count); add rdi, rdx);
        }
        if self.has_latencies && with_latency {
            let latency = table + Entry::LATENCY_BYTE as i32;
            emit!(self; movzx edx, BYTE [rbp + rcx * 8 + latency]; add rdi, rdx);
        }
    }

    fn reach_words(&mut self, op: &Op, way: Way, index: Index) {
        self.address(op, index);
        self.reach(op, way, Width::Word, op.shift);
    }

    /// Returns how far the base moves if it is written back.
    fn reach_list(&mut self, op: &Op, way: Way, direction: Direction) -> i32 {
        let length = 4 * i32::from(op.shift);
        self.get(AX, op, op.rn);
        if direction == Direction::Down {
            emit!(self; sub eax, length);
        }
        self.reach(op, way, Width::Word, op.shift);
        match direction {
            Direction::Up => length,
            Direction::Down => -length,
        }
    }

    fn move_base(&mut self, op: &Op, by: i32) {
        self.get(CX, op, op.rn);
        emit!(self; add ecx, by);
        self.set(op.rn, CX);
    }

    fn write_back(&mut self, op: &Op, index: Index) {
        if index.writes_back() {
            self.move_base(op, op.imm as i32);
        }
    }

    /// The PC, if it is among them, comes last and ends the block.
    fn load_words(&mut self, op: &Op, registers: impl IntoIterator<Item = u8>) {
        for (register, offset) in registers.into_iter().zip((0i32..).step_by(4)) {
            if register == PC {
                emit!(self; mov eax, [rsi + rax + offset]; dec eax);
                return self.jump_to_eax(op);
            }
            emit!(self; mov edx, [rsi + rax + offset]);
            self.set(register, DX);
        }
    }

    fn store_words(&mut self, op: &Op, registers: impl IntoIterator<Item = u8>) {
        for (register, offset) in registers.into_iter().zip((0i32..).step_by(4)) {
            self.get(DX, op, register);
            emit!(self; mov [rsi + rax + offset], edx);
        }
    }

    pub fn load(&mut self, op: &Op, size: Size, index: Index) {
        self.address(op, index);
        self.reach(op, Way::Read, size.width(), 1);
        self.write_back(op, index);
        match size {
            Size::U8 => emit!(self; movzx edx, BYTE [rsi + rax]),
            Size::I8 => emit!(self; movsx edx, BYTE [rsi + rax]),
            Size::U16 => emit!(self; movzx edx, WORD [rsi + rax]),
            Size::I16 => emit!(self; movsx edx, WORD [rsi + rax]),
            Size::U32 => return self.load_words(op, [op.rd]),
        }
        self.set(op.rd, DX);
    }

    pub fn store(&mut self, op: &Op, size: Size, index: Index) {
        self.address(op, index);
        self.reach(op, Way::Write, size.width(), 1);
        self.get(DX, op, op.rd);
        match size.width() {
            Width::Byte => emit!(self; mov [rsi + rax], dl),
            Width::Half => emit!(self; mov [rsi + rax], dx),
            Width::Word => emit!(self; mov [rsi + rax], edx),
        }
        self.write_back(op, index);
    }

    pub fn load_pair(&mut self, op: &Op, index: Index) {
        self.reach_words(op, Way::Read, index);
        self.write_back(op, index);
        self.load_words(op, [op.rd, op.ra]);
    }

    pub fn store_pair(&mut self, op: &Op, index: Index) {
        self.reach_words(op, Way::Write, index);
        self.store_words(op, [op.rd, op.ra]);
        self.write_back(op, index);
    }

    pub fn load_multiple(&mut self, op: &Op, direction: Direction, write_back: bool) {
        let moved = self.reach_list(op, Way::Read, direction);
        if write_back {
            self.move_base(op, moved);
        }
        self.load_words(op, listed(op.imm));
    }

    pub fn store_multiple(&mut self, op: &Op, direction: Direction, write_back: bool) {
        let moved = self.reach_list(op, Way::Write, direction);
        self.store_words(op, listed(op.imm));
        if write_back {
            self.move_base(op, moved);
        }
    }

    pub fn float_load(&mut self, op: &Op, index: Index) {
        self.require_fpu();
        self.reach_words(op, Way::Read, index);
        for word in 0..op.shift {
            let (from, to) = (4 * i32::from(word), self.at.float_register(op.rd + word));
            emit!(self; mov edx, [rsi + rax + from]; mov [rbx + to], edx);
        }
        self.write_back(op, index);
    }

    pub fn float_store(&mut self, op: &Op, index: Index) {
        self.require_fpu();
        self.reach_words(op, Way::Write, index);
        for word in 0..op.shift {
            let (from, to) = (self.at.float_register(op.rd + word), 4 * i32::from(word));
            emit!(self; mov edx, [rbx + from]; mov [rsi + rax + to], edx);
        }
        self.write_back(op, index);
    }
}
