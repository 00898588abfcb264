//! The ways into translated code, from block to block, and out again.
//!
//! Between blocks, rax holds the key of the next and edx says whether a branch led there.

use super::Link;
use super::emitter::{Emitter, HELD};
use crate::blocks::{Block, RECENT, key, slot};
use crate::op::Op;

impl Emitter<'_> {
    /// A function of the core, the bytes, the page table and the first block's code. It returns
    /// the range of instructions that is left to interpret, with its end in the upper half.
    pub fn ways_in_and_out(&mut self) {
        let at = self.at;
        emit!(self
            ; push rbx; push rbp; push r12; push r13; push r14; push r15
            ; mov rbx, rdi
            ; mov rbp, rdx
            ; mov rdi, [rbx + at.cycles]
        );
        for register in 0..HELD {
            emit!(self; mov Rd(HELD + register), [rbx + at.register(register)]);
        }
        emit!(self
            ; movzx eax, BYTE [rbx + at.it]
            ; shl rax, 32
            ; mov edx, [rbx + at.pc]
            ; or rax, rdx
            ; movzx edx, BYTE [rbx + at.just_branched]
            ; jmp rcx

            ; ->between_blocks:
            ; mov [rbx + at.pc], eax
            ; shr rax, 32
            ; mov [rbx + at.it], al
            ; mov [rbx + at.just_branched], dl
            ; xor eax, eax

            ; ->leave:
            ; mov [rbx + at.cycles], rdi
        );
        for register in 0..HELD {
            emit!(self; mov [rbx + at.register(register)], Rd(HELD + register));
        }
        emit!(self; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret);
    }

    pub fn enter(&mut self, block: Block) {
        let at = self.at;
        let span = i32::try_from(block.span).expect("a block at a call site is always attended");
        emit!(self
            ; lea rcx, [rdi + span]
            ; cmp rcx, [rbx + at.unattended_until]
            ; jae ->between_blocks
        );
        if block.landing != 0 {
            emit!(self; imul edx, edx, i32::from(block.landing); add rdi, rdx);
        }
    }

    /// Ends the block with a branch by `op`.
    pub fn jump(&mut self, op: &Op, target: u32) {
        self.count(op.elapsed + u16::from(op.surcharge));
        self.mark_exit(true);
        self.go_on(key(target, 0), true);
    }

    /// Ends the block with a branch by `op` to the even address in eax.
    pub fn jump_to_eax(&mut self, op: &Op) {
        self.count(op.elapsed + u16::from(op.surcharge));
        self.mark_exit(true);
        emit!(self
            ; mov ecx, eax
            ; shr ecx, 1
            ; and ecx, RECENT as i32 - 1
            ; shl ecx, size_of::<Link>().ilog2() as i8
            ; mov rdx, QWORD self.links.as_ptr() as i64
            ; add rcx, rdx
        );
        self.follow_link(true);
    }

    /// Ends the block after `op`, which did not branch.
    pub fn fall_through(&mut self, op: &Op) {
        self.count(op.elapsed);
        self.mark_exit(false);
        self.go_on(key(op.next_pc(), op.next_it()), false);
    }

    pub fn place_hand_overs(&mut self, block: Block) {
        let at = self.at;
        for (label, done) in std::mem::take(&mut self.hand_overs) {
            let left = u64::from(block.end) << 32 | u64::from(block.start + done);
            emit!(self
                ; =>label
                ; add QWORD [rbx + at.instructions], done as i32
                ; mov rax, QWORD left as i64
                ; jmp ->leave
            );
        }
    }

    fn count(&mut self, cycles: u16) {
        let (at, instructions) = (self.at, self.done as i32 + 1);
        emit!(self; add QWORD [rbx + at.instructions], instructions; add rdi, i32::from(cycles));
    }

    /// A hot block has taken its usual exits before it is translated, so those cost nothing.
    fn mark_exit(&mut self, branched: bool) {
        let mark = &mut self.exits[self.done as usize][usize::from(branched)];
        if !*mark {
            let address = &raw mut *mark;
            emit!(self; mov rcx, QWORD address as i64; mov BYTE [rcx], 1);
        }
    }

    fn go_on(&mut self, key: u64, branched: bool) {
        let link = &raw const self.links[slot(key)];
        emit!(self; mov rax, QWORD key as i64; mov rcx, QWORD link as i64);
        self.follow_link(branched);
    }

    fn follow_link(&mut self, branched: bool) {
        emit!(self
            ; mov edx, i32::from(branched)
            ; cmp rax, rcx => Link.key
            ; jne ->between_blocks
            ; jmp QWORD rcx => Link.code
        );
    }
}
