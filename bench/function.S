/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The user function that is counted: 100 instructions. It starts as compiled
 * code does, with one that uprobes must single-step.
 */
	.text
	.balign	4
	.globl	function
function:
	stp	x29, x30, [sp, #-16]!
	.rept	97
	add	x9, x9, #1
	.endr
	ldp	x29, x30, [sp], #16
	ret

	.section .note.GNU-stack, "", %progbits
