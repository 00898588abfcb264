//! A stand-in for the bootloader in system memory, which waits for a host that never comes.

use armv7em::{MemoryTiming, Region, RegionKind};

pub const ORIGIN: u32 = 0x1FFF_0000;

/// A stack pointer, a reset vector, and twice `b .`.
const WORDS: [u32; 3] = [0x2000_1000, (ORIGIN + 8) | 1, 0xE7FE_E7FE];

pub fn region() -> Region {
    Region {
        name: "system memory".into(),
        kind: RegionKind::Flash,
        origin: ORIGIN,
        size: size_of_val(&WORDS) as u32,
        aliases: Vec::new(),
        timing: MemoryTiming::default(),
    }
}

pub fn image() -> Vec<u8> {
    WORDS.into_iter().flat_map(u32::to_le_bytes).collect()
}
