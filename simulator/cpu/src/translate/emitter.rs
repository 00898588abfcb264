//! Where translated code finds the core's state.
//!
//! | Host | Holds |
//! |---|---|
//! | rax, rcx, rdx, xmm0 to xmm2 | Nothing from one instruction to the next |
//! | rbx | The core |
//! | rbp, rsi | The page table, and the bytes of memory |
//! | rdi | The cycle count |
//! | r8 to r15 | R0 to R7. Other registers, and the flags, stay in the core. |

use std::mem::offset_of;

use dynasmrt::DynamicLabel;
use dynasmrt::x64::Assembler;

use super::Link;
use crate::op::Op;
use crate::registers::{DISCARD, PC, SP, ZERO};
use crate::state::Core;

pub const AX: u8 = 0;
pub const CX: u8 = 1;
pub const DX: u8 = 2;
/// So many of the core's registers live in the host's, from r8 on.
pub const HELD: u8 = 8;

macro_rules! fields {
    ($($name:ident: $($path:ident).+,)*) => {
        /// Offsets into the core.
        #[derive(Clone, Copy)]
        pub struct Fields {
            $(pub $name: i32,)*
        }

        impl Fields {
            fn of<P>() -> Self {
                Self { $($name: offset_of!(Core<P>, $($path).+) as i32,)* }
            }
        }
    };
}

fields! {
    r: r, s: s, n: apsr.n, z: apsr.z, c: apsr.c, v: apsr.v, q: apsr.q, ge: apsr.ge,
    pc: pc, it: it, exception: exception, fpu_ready: fpu.ready, lowest_sp: lowest_sp,
    cycles: cycles, instructions: instructions, just_branched: just_branched,
    unattended_until: unattended_until,
}

impl Fields {
    pub fn register(&self, number: u8) -> i32 {
        self.r + 4 * i32::from(number)
    }

    pub fn float_register(&self, number: u8) -> i32 {
        self.s + 4 * i32::from(number)
    }
}

pub struct Emitter<'a> {
    pub code: &'a mut Assembler,
    pub links: &'a [Link],
    /// The marks of the block's exits.
    pub exits: &'a mut [[bool; 2]],
    pub at: Fields,
    pub has_waits: bool,
    pub has_latencies: bool,
    /// How many instructions of the block come before the one in hand.
    pub done: u32,
    /// Where the code leaves an instruction to the interpreter, and how many come before that.
    pub hand_overs: Vec<(DynamicLabel, u32)>,
}

impl<'a> Emitter<'a> {
    pub fn new<P>(
        code: &'a mut Assembler,
        links: &'a [Link],
        exits: &'a mut [[bool; 2]],
        core: &Core<P>,
    ) -> Self {
        let (has_waits, has_latencies) = core.memory.delays();
        Self {
            code,
            links,
            exits,
            at: Fields::of::<P>(),
            has_waits,
            has_latencies,
            done: 0,
            hand_overs: Vec::new(),
        }
    }

    /// Where to jump, before anything is changed, to leave this instruction to the interpreter.
    pub fn hand_over(&mut self) -> DynamicLabel {
        if let Some(&(label, _)) = self.hand_overs.last().filter(|last| last.1 == self.done) {
            return label;
        }
        let label = self.code.new_dynamic_label();
        self.hand_overs.push((label, self.done));
        label
    }

    /// Reads one of `op`'s registers into a scratch register, whose upper half becomes zero.
    pub fn get(&mut self, scratch: u8, op: &Op, register: u8) {
        let offset = self.at.register(register);
        match register {
            0..HELD => emit!(self; mov Rd(scratch), Rd(HELD + register)),
            ZERO => emit!(self; mov Rd(scratch), 0),
            PC => emit!(self; mov Rd(scratch), op.pc.wrapping_add(4) as i32),
            _ => emit!(self; mov Rd(scratch), [rbx + offset]),
        }
    }

    pub fn set(&mut self, register: u8, scratch: u8) {
        let (at, offset) = (self.at, self.at.register(register));
        match register {
            0..HELD => emit!(self; mov Rd(HELD + register), Rd(scratch)),
            DISCARD => {}
            SP => emit!(self
                ; and Rd(scratch), -4
                ; mov [rbx + offset], Rd(scratch)
                ; cmp Rd(scratch), [rbx + at.lowest_sp]
                ; jae >noted
                ; cmp BYTE [rbx + at.exception], 0
                ; jne >noted
                ; mov [rbx + at.lowest_sp], Rd(scratch)
                ; noted:
            ),
            _ => emit!(self; mov [rbx + offset], Rd(scratch)),
        }
    }

    /// Takes N and Z from the host's flags.
    pub fn set_nz(&mut self) {
        let at = self.at;
        emit!(self; sets [rbx + at.n]; setz [rbx + at.z]);
    }

    pub fn require_fpu(&mut self) {
        let (at, hand_over) = (self.at, self.hand_over());
        emit!(self; cmp BYTE [rbx + at.fpu_ready], 0; je =>hand_over);
    }
}
