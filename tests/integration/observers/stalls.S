/* A comment gives the stalls of one run of its line. After a bar come those on a slow chip. */
    .syntax unified
    .thumb
    .text

.macro first_word to
    adds r1, r0, #0
    ldr \to, [r1]
.endm

.macro two_words
    first_word r2
    first_word r3
.endm

    .balign 4
    .global stalls
    .type stalls, %function
stalls:
    push {r4, lr}           @ multiple+2 | multiple+2 write_wait+4
    sub sp, #16
    mov r0, sp
    movs r4, #0
    movs r3, #1
    ldr r1, [r0]            @ load+1 | load+1 read_wait+1 load_latency+3
    ldr r2, [r0]            @ | read_wait+1
    str r2, [r0]            @ pipelined_saving-1 | write_wait+2
    ldr r2, [r0]            @ load+1 load_after_store+1 | load+1 load_after_store+1 read_wait+1 load_latency+3
    nop                     @ fold_nop-1
    str r2, [r0]            @ | store_immediate+1 write_wait+2
    str r2, [r0]            @ | store_immediate+1 write_wait+2 store_latency+4
    movs r2, #0
    str r2, [r0, r4]        @ store_register+1 | store_register+1 write_wait+2
    adds r1, r0, #4
    ldr r2, [r1]            @ load+1 computed_address+1 | load+1 computed_address+1 read_wait+1 load_latency+3
    ldr.w r2, [r1], #4      @ | read_wait+1
    ldr.w r2, [r1], #4      @ repeated_write_back+1 | repeated_write_back+1 read_wait+1
    movs r2, #0
    movs r2, #0
    ldr.w r2, [r0, #1]      @ load+1 unaligned_transfer+2 | load+1 unaligned_transfer+2 read_wait+3 load_latency+3
    cmp r3, #1
    it ne                   @ fold_it-1
    ldmne r0, {r1, r2}
    ldr.w r2, =0x41234567   @ load+1 literal_load+1
    movs r1, #0
    udiv r1, r2, r3         @ divide+11
    vmov s0, s1, r3, r3     @ float_move_pair+1
    vmla.f32 s2, s0, s1     @ float_multiply_add+2
    vdiv.f32 s2, s0, s1     @ float_divide+13
    add.w r1, r1, r3
    add.w r1, r1, r3
    add.w r1, r1, r3        @ starved_fetch+1
    cbz r3, 1f
    b.n 1f                  @ direct_refill+1 unaligned_target+1
1:  adr.w r2, 2f + 1
    bx r2                   @ indirect_refill+2
2:  two_words
    add sp, #16
    pop {r4, pc}            @ multiple+2 computed_address+1 loaded_refill+3 | multiple+2 computed_address+1 loaded_refill+3 read_wait+2 load_latency+3
    .ltorg
    .size stalls, . - stalls

/* Long enough for SysTick, which has 24 bits, to interrupt it once. */
    .global dawdle
    .type dawdle, %function
dawdle:
    ldr r0, =1000000
1:  vsqrt.f32 s0, s1
    subs r0, #1
    bne 1b
    bx lr
    .ltorg
    .size dawdle, . - dawdle
