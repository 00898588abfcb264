/* The NTT in three passes over memory: two layers across the quarters of a polynomial, and then,
 * within each quarter, three layers and three more.
 *
 * A twiddle w comes with w' = round(2^32 w / q), and b w - round(b w' / 2^32) q is below 3q/4 for
 * any b. That is the Barrett multiplication of Becker et al., "Neon NTT: Faster Dilithium, Kyber,
 * and Saber on Cortex-A72 and Apple M1" (TCHES 2022, ePrint 2021/986). Multiply-accumulates take
 * in the addition, so a forward butterfly is four cycles. Twiddles that a loop uses again wait in
 * the FPU's registers. */
#include "assembly.inc"

f        .req r0
twiddles .req r1
w        .req r2
w_prime  .req r3
q        .req r12
t        .req lr
limit    .req s14

    .equ QUARTER_BYTES, 256
    .equ GROUP_BYTES, 7 * 8 /* The twiddles of three layers. */

.macro from_fpu n
    vmov w, w_prime, d\n
.endm

.macro from_table n
    ldrd w, w_prime, [twiddles, #8 * \n]
.endm

/* (a, b) = (a + w b, a - w b) */
.macro forward a, b
    smmulr t, \b, w_prime
    mls \b, \b, w, \a
    mla \b, t, q, \b
    rsb.w \a, \b, \a, lsl #1
.endm

.macro times_w b
    smmulr t, \b, w_prime
    mul \b, \b, w
    mls \b, t, q, \b
.endm

/* (a, b) = (a + b, w (b - a)) */
.macro backward a, b
    sub.w \b, \b, \a
    add.w \a, \b, \a, lsl #1
    times_w \b
.endm

/* One block of a layer, on r4 to r11, with twiddle n. */
.macro block butterfly, fetch, n, pairs:vararg
    \fetch \n
    each_pair \butterfly, \pairs
.endm

.macro each_pair butterfly, a, b, rest:vararg
    \butterfly \a, \b
    .ifnb \rest
    each_pair \butterfly, \rest
    .endif
.endm

.macro three_layers_forward fetch
    block forward, \fetch, 0, r4, r8, r5, r9, r6, r10, r7, r11
    block forward, \fetch, 1, r4, r6, r5, r7
    block forward, \fetch, 2, r8, r10, r9, r11
    block forward, \fetch, 3, r4, r5
    block forward, \fetch, 4, r6, r7
    block forward, \fetch, 5, r8, r9
    block forward, \fetch, 6, r10, r11
.endm

/* The inverse takes each layer's twiddles in the opposite order (algorithm 42). */
.macro three_layers_backward fetch
    block backward, \fetch, 6, r4, r5
    block backward, \fetch, 5, r6, r7
    block backward, \fetch, 4, r8, r9
    block backward, \fetch, 3, r10, r11
    block backward, \fetch, 2, r4, r6, r5, r7
    block backward, \fetch, 1, r8, r10, r9, r11
    block backward, \fetch, 0, r4, r8, r5, r9, r6, r10, r7, r11
.endm

.macro strided access, stride, registers:vararg
    .set offset, \stride
    .irp register, \registers
    \access \register, [f, #offset]
    .set offset, offset + \stride
    .endr
.endm

.macro load_column stride, others:vararg
    ldr.w r4, [f]
    strided ldr.w, \stride, \others
.endm

/* Moves on to the next column. */
.macro store_column stride, others:vararg
    strided str.w, \stride, \others
    str r4, [f], #4
.endm

/* A loop, until f has grown by so many bytes. No core register is left to count in. */
.macro loop_over bytes
    add.w t, f, #\bytes
    vmov limit, t
    .balign 4
1:
.endm

.macro end_loop
    vmov t, limit
    cmp.w f, t
    bne.w 1b
.endm

/* Eight coefficients that lie eight apart, eight times, with the same twiddles. */
.macro spread_pass layers
    vldm twiddles, {s0-s13}
    loop_over 32
    load_column 32, r5, r6, r7, r8, r9, r10, r11
    \layers from_fpu
    store_column 32, r5, r6, r7, r8, r9, r10, r11
    end_loop
    sub.w f, f, #32
.endm

/* Eight neighbours, eight times, each with twiddles of their own. */
.macro close_pass layers, step
    loop_over QUARTER_BYTES
    add.w twiddles, twiddles, #\step
    ldm.w f, {r4-r11}
    \layers from_table
    stm.w f!, {r4-r11}
    end_loop
.endm

/* A quarter has nine groups of twiddles: one for the spread pass, and eight for the close one. */
.macro find_twiddles first, direction
    constant t, \first
    mov.w w, #9 * GROUP_BYTES
    \direction twiddles, r1, w, t
    constant q, MLDSA_Q
.endm

function mldsa_ntt_quarter
    find_twiddles mldsa_quarter_twiddles, mla
    spread_pass three_layers_forward
    close_pass three_layers_forward, GROUP_BYTES
end_function mldsa_ntt_quarter

function mldsa_inverse_ntt_quarter
    find_twiddles (mldsa_quarter_twiddles+4*9*GROUP_BYTES), mls
    close_pass three_layers_backward, -GROUP_BYTES
    sub.w f, f, #QUARTER_BYTES
    sub.w twiddles, twiddles, #GROUP_BYTES
    spread_pass three_layers_backward
end_function mldsa_inverse_ntt_quarter

.macro each_quarter routine
    .irp quarter, 0, 1, 2, 3
    add.w f, r4, #\quarter * QUARTER_BYTES
    mov.w r1, #\quarter
    bl \routine
    .endr
.endm

/* Two columns at a time, whose loads overlap and which share their twiddles. */
.macro outer_pass table, layers
    constant twiddles, \table
    constant q, MLDSA_Q
    vldm twiddles, {s0-s7}
    add.w r1, f, #QUARTER_BYTES
    .balign 4
1:  load_column QUARTER_BYTES, r5, r6, r7
    second_column ldr.w
    \layers
    second_column str.w
    strided str.w, QUARTER_BYTES, r5, r6, r7
    str r4, [f], #8
    cmp.w f, r1
    bne.w 1b
.endm

.macro second_column access
    \access r8, [f, #4]
    \access r9, [f, #4 + QUARTER_BYTES]
    \access r10, [f, #4 + 2 * QUARTER_BYTES]
    \access r11, [f, #4 + 3 * QUARTER_BYTES]
.endm

.macro first_two_layers
    block forward, from_fpu, 0, r4, r6, r5, r7, r8, r10, r9, r11
    block forward, from_fpu, 1, r4, r5, r8, r9
    block forward, from_fpu, 2, r6, r7, r10, r11
.endm

/* The last twiddle includes the factor R / 256, which the sums get by themselves. They reach
 * 256 q, just below 2^31. */
.macro last_two_layers
    block backward, from_fpu, 0, r4, r5, r8, r9
    block backward, from_fpu, 1, r6, r7, r10, r11
    block backward, from_fpu, 2, r4, r6, r5, r7, r8, r10, r9, r11
    from_fpu 3
    .irp sum, r4, r5, r8, r9
    times_w \sum
    .endr
.endm

function mldsa_ntt
    outer_pass mldsa_first_twiddles, first_two_layers
    sub.w r4, f, #QUARTER_BYTES
    each_quarter mldsa_ntt_quarter
end_function mldsa_ntt

function mldsa_inverse_ntt_times_r
    mov.w r4, f
    each_quarter mldsa_inverse_ntt_quarter
    mov.w f, r4
    outer_pass mldsa_last_twiddles, last_two_layers
end_function mldsa_inverse_ntt_times_r
