//! Turns the blocks that run often into x86-64 code.
//!
//! Translated code does the usual case of the usual instructions, and jumps from block to block.
//! It never calls out. At anything else (a device, a fault, an unaligned access, a division) it
//! stops before the instruction, and the interpreter runs the rest of that block. So it gives the
//! interpreter's results in the interpreter's cycles, whichever blocks are translated.

#![allow(
    clippy::useless_conversion,
    reason = "dynasm converts every register number, whatever its type"
)]

/// Appends instructions to an emitter.
macro_rules! emit {
    ($emitter:expr; $($instructions:tt)*) => {{
        #[allow(unused_imports)]
        use dynasmrt::{DynasmApi, DynasmLabelApi};
        dynasmrt::dynasm!($emitter.code; .arch x64; $($instructions)*)
    }};
}

mod alu;
mod block;
mod dsp;
mod emitter;
mod frame;
mod multiply;
mod transfer;

use std::collections::HashMap;
use std::marker::PhantomData;
use std::ops::Range;

use dynasmrt::x64::Assembler;
use dynasmrt::{AssemblyOffset, DynasmApi};

use crate::blocks::{Block, RECENT, slot};
use crate::coverage::Exits;
use crate::op::Op;
use crate::state::Core;
use emitter::Emitter;

/// A translation costs about as much as this many runs in the interpreter.
const HOT: u8 = 64;
/// When the buffer is full, translation starts afresh. It must not grow, since it would move.
const BUFFER_BYTES: usize = 32 << 20;
/// More than the longest block can take.
const BLOCK_BYTES: usize = 1 << 20;

/// Which blocks are translated. On a host other than x86-64 Linux, none is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Translation {
    /// Those that run often.
    #[default]
    WhenHot,
    /// Each at first sight.
    Always,
    /// None.
    Never,
}

/// How translated code finds the next block. It is direct-mapped, like the recent blocks.
#[derive(Clone, Copy)]
#[repr(C)]
struct Link {
    key: u64,
    code: usize,
}

const UNLINKED: Link = Link {
    key: u64::MAX,
    code: 0,
};

pub(crate) struct Translations {
    runs_before: Option<u8>,
    /// How often the interpreter has run a block of each slot.
    runs: Box<[u8; RECENT]>,
    buffer: Option<Buffer>,
}

struct Buffer {
    assembler: Assembler,
    /// The address of the code, which begins with the way in.
    start: usize,
    all: HashMap<u64, usize>,
    links: Vec<Link>,
}

/// A translated block, and all that it leads to.
pub(crate) struct Code<'a> {
    way_in: usize,
    block: usize,
    buffer: PhantomData<&'a Buffer>,
}

impl Translations {
    pub fn new(translation: Translation) -> Self {
        let runs_before = match translation {
            _ if !cfg!(all(target_arch = "x86_64", target_os = "linux")) => None,
            Translation::WhenHot => Some(HOT),
            Translation::Always => Some(0),
            Translation::Never => None,
        };
        Self {
            runs_before,
            runs: Box::new([0; RECENT]),
            buffer: None,
        }
    }

    pub fn clear(&mut self) {
        if self.buffer.take().is_some() {
            self.runs.fill(0);
        }
    }

    #[inline(always)]
    pub fn of<P>(
        &mut self,
        block: Block,
        ops: &[Op],
        exits: &mut Exits,
        core: &Core<P>,
    ) -> Option<Code<'_>> {
        let runs = &mut self.runs[slot(block.key)];
        if *runs < self.runs_before? {
            *runs += 1;
            return None;
        }
        let is_linked = |buffer: &Buffer| buffer.links[slot(block.key)].key == block.key;
        if !self.buffer.as_ref().is_some_and(is_linked)
            && self.link(block, ops, exits, core).is_none()
        {
            // The host gives no executable memory.
            self.runs_before = None;
            return None;
        }
        let buffer = self.buffer.as_ref()?;
        Some(Code {
            way_in: buffer.start,
            block: buffer.links[slot(block.key)].code,
            buffer: PhantomData,
        })
    }

    #[cold]
    fn link<P>(
        &mut self,
        block: Block,
        ops: &[Op],
        exits: &mut Exits,
        core: &Core<P>,
    ) -> Option<()> {
        let has_room = |buffer: &Buffer| buffer.assembler.offset().0 < BUFFER_BYTES - BLOCK_BYTES;
        if !self.buffer.as_ref().is_some_and(has_room) {
            self.buffer = Buffer::new(core);
        }
        let Buffer {
            assembler,
            start,
            all,
            links,
        } = self.buffer.as_mut()?;
        let code = *all.entry(block.key).or_insert_with(|| {
            let address = *start + assembler.offset().0;
            Emitter::new(assembler, links, exits.starting_at(block.start), core).block(block, ops);
            assembler.commit().expect("every label is placed");
            assert!(assembler.offset().0 <= BUFFER_BYTES, "the code has moved");
            address
        });
        links[slot(block.key)] = Link {
            key: block.key,
            code,
        };
        Some(())
    }
}

impl Buffer {
    fn new<P>(core: &Core<P>) -> Option<Self> {
        let mut assembler = Assembler::new_with_capacity(BUFFER_BYTES).ok()?;
        let links = vec![UNLINKED; RECENT];
        Emitter::new(&mut assembler, &links, &mut [], core).ways_in_and_out();
        assembler.commit().expect("every label is placed");
        let start = assembler.reader().lock().ptr(AssemblyOffset(0)) as usize;
        Some(Self {
            assembler,
            start,
            all: HashMap::new(),
            links,
        })
    }
}

impl Code<'_> {
    /// Runs blocks while there is time for them. Returns what is left of the last to interpret.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn run<P>(self, core: &mut Core<P>) -> Range<u32> {
        type WayIn<P> = extern "C" fn(*mut Core<P>, *mut u8, *const u64, usize) -> u64;
        let (pages, bytes) = core.memory.raw_parts();
        // SAFETY: the borrowed buffer begins with a function of this type, made for this core. The
        // code writes fields of the core with values of their types, reaches the bytes only
        // within a page that the page table gave it, and sets marks of exits, which outlive it.
        let way_in = unsafe { std::mem::transmute::<usize, WayIn<P>>(self.way_in) };
        let left = way_in(core, bytes, pages, self.block);
        left as u32..(left >> 32) as u32
    }
}
