// Defines every function of cudart, the driver and cuBLAS. machine.h says how they are forwarded.
#include "trace/machine.h"

#ifndef __x86_64__
#error "The tracer knows only the calling convention of x86-64."
#endif

.macro begin_frame name, size
    .type \name, @function
\name:
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $\size, %rsp
.endm

.macro end_frame name
    leave
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size \name, . - \name
.endm

.macro save register, base, offset
    movq \register, \offset(\base)
.endm

.macro load register, base, offset
    movq \offset(\base), \register
.endm

// Saves or loads the registers of arguments, in the Registers at `base`. No CUDA function takes or
// returns more than eight bytes in a vector register.
.macro arguments move, base
    .set slot, 0
    .irp register, %rdi, %rsi, %rdx, %rcx, %r8, %r9
        \move \register, \base, (REGISTERS_INTEGERS + 8 * slot)
        .set slot, slot + 1
    .endr
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
        \move %xmm\number, \base, (REGISTERS_VECTORS + 8 * \number)
    .endr
.endm

.macro results move, base
    \move %rax, \base, REGISTERS_RESULTS
    \move %rdx, \base, (REGISTERS_RESULTS + 8)
    \move %xmm0, \base, REGISTERS_VECTORS
    \move %xmm1, \base, (REGISTERS_VECTORS + 8)
.endm

    .text

// Entered with the entry point's number in r11, which no argument uses.
begin_frame intercept, REGISTERS_SIZE
    arguments save, %rsp
    mov %rbp, REGISTERS_FRAME(%rsp)
    mov %rsp, %rdi
    mov %r11d, %esi
    call trace_call
    results load, %rsp
end_frame intercept

    .globl forward_call
    .hidden forward_call
begin_frame forward_call, (16 + 8 * STACK_WORDS)
    mov %rdi, -8(%rbp)
    mov %rdi, %r10
    mov %rsi, %r11

    mov REGISTERS_FRAME(%r10), %rax
    .set slot, 0
    .rept STACK_WORDS / 2
        movups (16 + 16 * slot)(%rax), %xmm0
        movups %xmm0, (16 * slot)(%rsp)
        .set slot, slot + 1
    .endr

    arguments load, %r10
    call *%r11
    mov -8(%rbp), %r10
    results save, %r10
end_frame forward_call

.macro entry_point name
    .globl \name
    .type \name, @function
\name:
    mov $entry_points, %r11d
    jmp intercept
    .size \name, . - \name
    .set entry_points, entry_points + 1
.endm

    .set entry_points, 0
    .cfi_startproc
#define ENTRY_POINT(name) entry_point name
#include "wire/entry_points/cudart.def"
#include "wire/entry_points/cuda.def"
#include "wire/entry_points/cublas.def"
    .cfi_endproc

    .section .note.GNU-stack, "", @progbits
