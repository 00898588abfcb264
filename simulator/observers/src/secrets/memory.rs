//! Which bits of RAM are secret. A public value is cleared as soon as all of it lies there.

use std::ops::Range;

use armv7em::{View, Width};

use crate::plan::Span;

/// Each word here stands for one bit of RAM (ARMv7-M leaves it optional; the Cortex-M4 has it).
const BIT_BAND: Span = Span(0x2200_0000, 0x2400_0000);
const BIT_BAND_TARGET: u32 = 0x2000_0000;

pub struct ShadowMemory {
    ram: Span,
    secret: Vec<u8>,
    public_values: Vec<Vec<u8>>,
    /// For each byte, the public values that hold it, and where.
    places: Vec<Vec<(usize, u32)>>,
    /// What the last instruction wrote, if any of it was secret.
    pub last_store: Option<Span>,
    pub found: Vec<bool>,
}

impl ShadowMemory {
    pub fn new(ram: Span, public_values: &[Vec<u8>]) -> Self {
        let mut places = vec![Vec::new(); 256];
        for (index, value) in public_values.iter().enumerate() {
            for (&byte, offset) in value.iter().zip(0..) {
                places[usize::from(byte)].push((index, offset));
            }
        }
        Self {
            ram,
            secret: vec![0; ram.bytes() as usize],
            public_values: public_values.to_vec(),
            places,
            last_store: None,
            found: vec![false; public_values.len()],
        }
    }

    pub fn fill(&mut self, span: Span, is_secret: bool) {
        let range = self.range(span);
        self.secret[range].fill(if is_secret { u8::MAX } else { 0 });
    }

    /// For each byte, its secret bits.
    pub fn marks(&self, span: Span) -> &[u8] {
        &self.secret[self.range(span)]
    }

    pub fn load(&self, address: u32, width: Width) -> u32 {
        if let Some((byte, bit)) = bit_band(address) {
            return self.load(byte, Width::Byte) >> bit & 1;
        }
        let bytes = &self.secret[self.range(Span(address, address.saturating_add(width.bytes())))];
        (bytes.iter().rev()).fold(0, |word, &byte| word << 8 | u32::from(byte))
    }

    pub fn store(&mut self, address: u32, width: Width, secret: u32) {
        if let Some((byte, bit)) = bit_band(address) {
            let others = self.load(byte, Width::Byte) & !(1 << bit);
            return self.store(byte, Width::Byte, others | (secret & 1) << bit);
        }
        let span = Span(address, address.saturating_add(width.bytes()));
        let range = self.range(span);
        for (byte, secret) in self.secret[range].iter_mut().zip(secret.to_le_bytes()) {
            *byte = secret;
        }
        if secret != 0 {
            // One instruction stores its words in ascending order.
            self.last_store = Some(Span(self.last_store.unwrap_or(span).0, span.1));
        }
    }

    /// To be called once the last instruction has run, and RAM holds what it stored.
    #[inline(always)]
    pub fn look_at_last_store(&mut self, core: &View<'_>) {
        if let Some(span) = self.last_store.take() {
            self.clear_public_values(span, core);
        }
    }

    /// Clears each public value that overlaps `span`.
    pub fn clear_public_values(&mut self, span: Span, core: &View<'_>) {
        if self.public_values.is_empty() {
            return;
        }
        for address in span.0.max(self.ram.0)..span.1.min(self.ram.1) {
            let byte = core.read(address, Width::Byte).unwrap_or(0);
            for &(index, offset) in &self.places[byte as usize] {
                let (value, start) = (&self.public_values[index], address.wrapping_sub(offset));
                let holds = |(&byte, at): (&u8, u32)| {
                    core.read(start.wrapping_add(at), Width::Byte) == Some(byte.into())
                };
                if value.iter().zip(0..).all(holds) {
                    let range = self.range(Span(start, start.saturating_add(value.len() as u32)));
                    self.secret[range].fill(0);
                    self.found[index] = true;
                }
            }
        }
    }

    /// The indices of as much of `span` as lies in RAM.
    fn range(&self, span: Span) -> Range<usize> {
        self.ram.indices_of(span)
    }
}

fn bit_band(address: u32) -> Option<(u32, u32)> {
    let bit = address.wrapping_sub(BIT_BAND.0) / 4;
    (BIT_BAND.contains(address)).then_some((BIT_BAND_TARGET + bit / 8, bit % 8))
}
