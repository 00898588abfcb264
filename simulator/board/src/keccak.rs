//! The permutation of the farm's symmetric library, done by the host. It is most of a soak's work.

use armv7em::StandIn;

const LANES: usize = 25;
/// About what the library's own code takes, so that budgets and deadlines keep their meaning.
const CYCLES: u64 = 9_000;

pub fn stand_in(address: u32) -> StandIn {
    StandIn {
        address: address & !1,
        bytes: 8 * LANES as u32,
        cycles: CYCLES,
        work: permute,
    }
}

/// The state is bit-interleaved: a lane's first word has its even bits, and the second its odd.
fn permute(state: &mut [u8]) {
    let mut lanes = [0; LANES];
    for (lane, bytes) in lanes.iter_mut().zip(state.chunks_exact(8)) {
        *lane = u64::from_le_bytes(bytes.try_into().expect("a chunk has 8 bytes"));
    }
    for distance in [16, 8, 4, 2, 1] {
        exchange(&mut lanes, distance);
    }
    keccak::f1600(&mut lanes);
    for distance in [1, 2, 4, 8, 16] {
        exchange(&mut lanes, distance);
    }
    for (lane, bytes) in lanes.iter().zip(state.chunks_exact_mut(8)) {
        bytes.copy_from_slice(&lane.to_le_bytes());
    }
}

/// Swaps the two middle quarters of every run of `4 * distance` bits.
#[inline(always)]
fn exchange(lanes: &mut [u64; LANES], distance: u32) {
    let run_starts = (u128::from(u64::MAX) / ((1 << (4 * distance)) - 1)) as u64;
    let second_quarters = run_starts * (((1 << distance) - 1) << distance);
    for lane in lanes {
        let difference = (*lane ^ *lane >> distance) & second_quarters;
        *lane ^= difference | difference << distance;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interleaved(lanes: [u64; LANES]) -> Vec<u8> {
        let bits = |lane: u64| (0..64).map(move |at| (lane >> at & 1) << (at / 2 + at % 2 * 32));
        let each = lanes.map(|lane| bits(lane).sum::<u64>().to_le_bytes());
        each.concat()
    }

    #[test]
    fn it_permutes_an_interleaved_state() {
        let mut lanes = std::array::from_fn(|at| 0x9E37_79B9_7F4A_7C15_u64.rotate_left(at as u32));
        let mut state = interleaved(lanes);
        permute(&mut state);
        keccak::f1600(&mut lanes);
        assert_eq!(state, interleaved(lanes));
    }
}
