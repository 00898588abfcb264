/* Algorithms 9 and 10 of FIPS 203, on two coefficients a register. Each takes two passes over
 * memory: three layers on eight words at a time, and four layers on sixteen, of which eight wait
 * in the FPU's registers. field.h explains the multiplication, and poly.h states the bounds.
 *
 * The butterflies are those of the Plantard NTT: Huang et al., "Improved Plantard Arithmetic for
 * Lattice-based Cryptography" (TCHES 2022, ePrint 2022/956). */
#include "assembly.inc"

f       .req r0
table   .req r1
x0      .req r2
x1      .req r3
x2      .req r4
x3      .req r5
x4      .req r6
x5      .req r7
x6      .req r8
x7      .req r9
z0      .req r10
z1      .req r11
t       .req r12
q_and_8 .req lr /* q above, and the margin of 8 below */

    .equ BLOCK_BYTES, 64
    .equ POLY_BYTES, 2 * MLKEM_N

/* to = x z, at most (q + 1)/2 in each half. Overwrites x and t. */
.macro times to, x, z
    smlawb t, \z, \x, q_and_8
    smlawt \x, \z, \x, q_and_8
    smulbt t, t, q_and_8
    smulbt \x, \x, q_and_8
    pkhtb \to, \x, t, asr #16
.endm

/* (a, b) = (a + z b, a - z b) */
.macro split a, b, z
    times t, \b, \z
    usub16 \b, \a, t
    uadd16 \a, \a, t
.endm

/* (a, b) = (a + b, z (a - b)) */
.macro join a, b, z
    usub16 t, \a, \b
    uadd16 \a, \a, \b
    smlawt \b, \z, t, q_and_8
    smlawb t, \z, t, q_and_8
    smulbt \b, \b, q_and_8
    smulbt t, t, q_and_8
    pkhtb \b, \b, t, asr #16
.endm

/* The next one or two twiddles: from the table, or from the FPU where every turn of a loop has the
 * same ones. */
.macro fetch source, first, second
    .ifc \source, fpu
        vmov z0, \first
        .ifnb \second
            vmov z1, \second
        .endif
    .else
        .ifb \second
            ldr z0, [table], #4
        .else
            ldrd z0, z1, [table], #8
        .endif
    .endif
.endm

.macro split_three_layers source
    fetch \source, s8
    split x0, x4, z0
    split x1, x5, z0
    split x2, x6, z0
    split x3, x7, z0
    fetch \source, s9, s10
    split x0, x2, z0
    split x1, x3, z0
    split x4, x6, z1
    split x5, x7, z1
    fetch \source, s11, s12
    split x0, x1, z0
    split x2, x3, z1
    fetch \source, s13, s14
    split x4, x5, z0
    split x6, x7, z1
.endm

.macro join_three_layers source
    fetch \source, s8, s9
    join x6, x7, z0
    join x4, x5, z1
    fetch \source, s10, s11
    join x2, x3, z0
    join x0, x1, z1
    fetch \source, s12, s13
    join x4, x6, z0
    join x5, x7, z0
    join x0, x2, z1
    join x1, x3, z1
    fetch \source, s14
    join x0, x4, z0
    join x1, x5, z0
    join x2, x6, z0
    join x3, x7, z0
.endm

/* A column is the same word of each of the eight blocks. */
.macro load_column
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        ldr.w x\i, [f, #\i * BLOCK_BYTES]
    .endr
.endm

.macro store_column_and_advance
    .irp i, 1, 2, 3, 4, 5, 6, 7
        str.w x\i, [f, #\i * BLOCK_BYTES]
    .endr
    str x0, [f], #4
.endm

/* Given z b in x_i and x_j, keeps a + z b there and leaves a - z b in the FPU. */
.macro split_and_park i, j
    ldrd z0, z1, [f, #4 * \i]
    usub16 t, z0, x\i
    uadd16 x\i, z0, x\i
    vmov s\i, t
    usub16 t, z1, x\j
    uadd16 x\j, z1, x\j
    vmov s\j, t
.endm

function mlkem_ntt
    constant q_and_8, (MLKEM_Q << 16 | 8)
    constant table, mlkem_forward_twiddles
    vldm table!, {s8-s14}
    vmov s15, table

    add.w table, f, #BLOCK_BYTES
1:  load_column
    split_three_layers fpu
    store_column_and_advance
    cmp.w f, table
    bne.w 1b

    sub.w f, f, #BLOCK_BYTES
    vmov table, s15
    add.w t, f, #POLY_BYTES
    vmov s15, t
2:  .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        ldr.w x\i, [f, #4 * (8 + \i)]
    .endr
    fetch table
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        times x\i, x\i, z0
    .endr
    split_and_park 0, 1
    split_and_park 2, 3
    split_and_park 4, 5
    split_and_park 6, 7
    split_three_layers table
    stm f!, {x0-x7}
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        vmov x\i, s\i
    .endr
    split_three_layers table
    stm f!, {x0-x7}
    vmov t, s15
    cmp.w f, t
    bne.w 2b
end_function mlkem_ntt

function mlkem_inverse_ntt
    constant q_and_8, (MLKEM_Q << 16 | 8)
    constant table, mlkem_inverse_twiddles
    add.w t, f, #POLY_BYTES
    vmov s15, t

1:  .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        ldr.w x\i, [f, #4 * (8 + \i)]
    .endr
    join_three_layers table
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        vmov s\i, x\i
    .endr
    ldm f, {x0-x7}
    join_three_layers table
    fetch table
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        vmov z1, s\i
        join x\i, z1, z0
        str.w z1, [f, #4 * (8 + \i)]
    .endr
    /* Sums of sums have reached 8q, 4q, 2q and 2q, and the next pass has room only for q. This
     * twiddle is 1. */
    fetch table
    .irp i, 0, 1, 2, 3
        times x\i, x\i, z0
    .endr
    stm f, {x0-x7}
    add.w f, f, #BLOCK_BYTES
    vmov t, s15
    cmp.w f, t
    bne.w 1b

    /* The last twiddle includes the final scaling, so only the sums need that apart. */
    sub.w f, f, #POLY_BYTES
    vldm table, {s8-s15}
    add.w table, f, #BLOCK_BYTES
2:  load_column
    join_three_layers fpu
    fetch fpu, s15
    .irp i, 0, 1, 2, 3
        times x\i, x\i, z0
    .endr
    store_column_and_advance
    cmp.w f, table
    bne.w 2b
end_function mlkem_inverse_ntt
