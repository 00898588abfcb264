use armv7em::{Coverage, MemoryTiming, Translation};

use crate::chip::{Chip, MAIN};

#[test]
fn a_rare_path_is_seen_however_the_code_runs() {
    // Every instruction has two bytes. The loop is long hot when the branch at 3 first falls through.
    let main = "movs r0, #200; movs r2, #0
        1: cmp r0, #3; bne 2f; nop
        2: cbnz r2, 3f; subs r0, #1; bne 1b; cbz r0, 4f
        3: nop
        4: nop";
    let at = |places: &[u32]| places.iter().map(|place| MAIN + 2 * place).collect();
    let expected = Coverage {
        executed: at(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11]),
        taken: at(&[3, 7, 8]),
        not_taken: at(&[3, 5, 7]),
    };
    for how in [
        Translation::Never,
        Translation::WhenHot,
        Translation::Always,
    ] {
        let mut chip = Chip::translating(main, "nop", MemoryTiming::default(), how);
        chip.run_to_halt();
        assert_eq!(chip.0.coverage(), expected, "{how:?}");
        chip.0.reset();
        chip.run_to_halt();
        assert_eq!(chip.0.coverage(), expected, "{how:?}, after a reset");
    }
}
