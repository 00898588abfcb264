//! Which instructions have run, and which ways the conditional branches have gone.
//!
//! A block runs straight from its start, so it is enough to mark where it was left, and how.
//! Translated code sets only the marks that were still missing when it was made.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::op::{ALWAYS, Kind, Op};

const WENT_ON: u8 = 1;
const BRANCHED: u8 = 2;
const CONDITIONAL: u8 = 4;

/// Addresses, each list in ascending order. A reset clears nothing.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    /// One whose condition failed counts too.
    pub executed: Vec<u32>,
    /// The conditional branches that have been taken.
    pub taken: Vec<u32>,
    /// Those that have been passed over.
    pub not_taken: Vec<u32>,
}

pub(crate) struct Exits {
    /// For each decoded instruction, whether its block was left after it: without a branch, and
    /// with one. It never moves, since translated code holds addresses in it.
    marks: Box<[[bool; 2]]>,
    /// By address, from blocks that are no longer kept too.
    ways: BTreeMap<u32, u8>,
}

impl Exits {
    pub fn new(most_ops: usize) -> Self {
        Self {
            marks: vec![[false; 2]; most_ops].into(),
            ways: BTreeMap::new(),
        }
    }

    #[inline(always)]
    pub fn mark(&mut self, op: u32, branched: bool) {
        self.marks[op as usize][usize::from(branched)] = true;
    }

    /// The marks of the block that starts at this instruction, and of all after it.
    pub fn starting_at(&mut self, op: u32) -> &mut [[bool; 2]] {
        &mut self.marks[op as usize..]
    }

    /// Takes in the marks of one block.
    pub fn gather(&mut self, start: u32, ops: &[Op]) {
        let mut went_further = false;
        for (op, &[went_on, branched]) in ops.iter().zip(&self.marks[start as usize..]).rev() {
            let ways = u8::from(went_on || went_further) * WENT_ON + u8::from(branched) * BRANCHED;
            went_further = ways != 0;
            if went_further {
                let kind = u8::from(is_conditional_branch(op)) * CONDITIONAL;
                *self.ways.entry(op.pc).or_default() |= ways | kind;
            }
        }
    }

    pub fn forget_marks(&mut self, ops: usize) {
        self.marks[..ops].fill([false; 2]);
    }

    pub fn coverage(&self) -> Coverage {
        let with = |wanted: u8| {
            let found = self
                .ways
                .iter()
                .filter(|&(_, ways)| ways & wanted == wanted);
            found.map(|(&address, _)| address).collect()
        };
        Coverage {
            executed: with(0),
            taken: with(CONDITIONAL | BRANCHED),
            not_taken: with(CONDITIONAL | WENT_ON),
        }
    }
}

fn is_conditional_branch(op: &Op) -> bool {
    op.branches() && (op.condition != ALWAYS || matches!(op.kind, Kind::BranchIfZero(_)))
}
