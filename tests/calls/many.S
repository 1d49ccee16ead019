/* SPDX-License-Identifier: GPL-2.0 */
/* FUNCTIONS functions, from f_100000 on, and the table "many". f_N has 2 + N % 10 instructions. */
	.altmacro

	.macro function number
	.text
	.globl f_\number
	.type f_\number, @function
f_\number:
	.cfi_startproc
	.rept 1 + \number - \number / 10 * 10
	nop
	.endr
	ret
	.cfi_endproc
	.size f_\number, . - f_\number
	.data
	.quad f_\number
	.endm

	.data
	.balign 8
	.globl many
many:
	.set next, 100000
	.rept FUNCTIONS
	function %next
	.set next, next + 1
	.endr

	.section .note.GNU-stack, "", @progbits
