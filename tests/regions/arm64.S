/* SPDX-License-Identifier: GPL-2.0 */
/* The shapes of code that a compiler cannot be relied on to make. See shapes.c. */
#include <asm/unistd.h>

.macro begin name
	.globl	\name
	.type	\name, %function
	.balign	16
\name:
	.cfi_startproc
.endm

.macro end name
	.cfi_endproc
	.size	\name, . - \name
.endm

.macro getppid
	mov	x8, #__NR_getppid
	svc	#0
.endm

.macro direct_tail_call name
begin \name
	b	work
end \name
.endm

.macro pointer_tail_call name
begin \name
	adr	x16, work
	br	x16
end \name
.endm

	.text
direct_tail_call tail_direct
direct_tail_call jit_tail_direct
pointer_tail_call tail_pointer
pointer_tail_call jit_tail_pointer

begin tail_conditional
	cbnz	x0, work
	getppid
	ret
end tail_conditional

/* The first call goes through the dynamic linker. */
begin tail_plt
	b	in_library
end tail_plt

begin tail_got
	getppid
	adrp	x16, :got:getppid
	ldr	x16, [x16, :got_lo12:getppid]
	br	x16
end tail_got

/* With no frame, its indirect jump looks like a tail call. */
begin bare_table
	adrp	x1, .Ltable
	add	x1, x1, :lo12:.Ltable
	ldrb	w1, [x1, w0, uxtw]
	adr	x2, .Lone
	add	x1, x2, w1, sxtb #2
	br	x1
.Lone:	getppid
	ret
.Ltwo:	getppid
	getppid
	ret
end bare_table

	.pushsection .rodata
.Ltable:
	.byte	0, (.Ltwo - .Lone) / 4
	.popsection

/* All but the last byte at the argument send it back to its first instruction. */
begin table_to_start
.Lagain:
	ldrb	w1, [x0], #1
	adr	x2, .Lagain
	adr	x3, .Ldone
	cmp	w1, #0
	csel	x2, x3, x2, eq
	br	x2
.Ldone:	getppid
	ret
end table_to_start

/* As a main loop with alloca() does, it saves and loads the stack pointer and never returns. */
begin allocates
	stp	x29, x30, [sp, #-16]!
	mov	x29, sp
	mov	x0, sp
	sub	x0, x0, #32
	mov	sp, x0
	adr	x0, 1f
	br	x0
1:	getppid
	mov	x0, #0
	bl	exit
end allocates

begin cold_exit
	cbz	x0, 1f
	b	cold_exit.cold
1:	getppid
	ret
end cold_exit

	.pushsection .text.unlikely, "ax"
	.type	cold_exit.cold, %function
	.balign	4
cold_exit.cold:
	.cfi_startproc
	getppid
	getppid
	ret
end cold_exit.cold
	.popsection

begin loops_to_start
1:	sub	x1, x0, #1
	getppid
	mov	x0, x1
	cbnz	x0, 1b
	ret
end loops_to_start

begin empty
	ret
end empty

/* A trap between the load and the store would make it loop for ever. */
begin first_atomic
1:	ldaxr	x1, [x0]
	add	x1, x1, #1
	stlxr	w2, x1, [x0]
	cbnz	w2, 1b
	getppid
	ret
end first_atomic

begin first_vector
	ld1	{v0.16b}, [x0]
	getppid
	ret
end first_vector

begin first_landing_pad
	hint	#34	/* bti c */
	getppid
	ret
end first_landing_pad

/* Copied elsewhere to be run: call the second argument with the first. */
	.section .rodata
	.globl	jit_start, jit_end
	.balign	4
jit_start:
	stp	x29, x30, [sp, #-16]!
	blr	x1
	mov	x1, #100
1:	getppid
	subs	x1, x1, #1
	b.ne	1b
	ldp	x29, x30, [sp], #16
	ret
jit_end:

	/* perf would look for such code in .rodata, which can be executable. */
	.data
	.globl	jit_longjmp, jit_longjmp_end
jit_longjmp:
	ldp	x29, x1, [x0]
	ldr	x2, [x0, #16]
	mov	sp, x2
	br	x1
jit_longjmp_end:

	.section .note.GNU-stack, "", %progbits
