/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A program that retires 30,054,073 instructions in user mode. It takes system
 * calls, page faults and timer interrupts, none of which may change that.
 */
#include <asm/unistd.h>

#define PAGES 16

	.globl	_start
_start:
	mov	$15025000, %ecx		/* 1 + 2 * 15,025,000 */
1:	dec	%ecx
	jnz	1b

	mov	$1000, %ebx		/* 1 + 4 * 1,000 */
2:	mov	$__NR_getpid, %eax
	syscall
	dec	%ebx
	jnz	2b

	mov	$pages, %edi		/* 2 + 8 * 8; a store that faults counts once */
	mov	$PAGES / 2, %ebx
3:	.rept	2
	nop
	movb	$1, (%rdi)
	add	$4096, %edi
	.endr
	dec	%ebx
	jnz	3b

	/* %edi is at the second half, so this faults too: 2, with REP as one */
	mov	$PAGES * 4096, %ecx
	rep stosb

	mov	$__NR_exit, %eax	/* 3 */
	xor	%edi, %edi
	syscall

	.lcomm	pages, 2 * PAGES * 4096
	.section .note.GNU-stack, "", @progbits
