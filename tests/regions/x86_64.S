/* SPDX-License-Identifier: GPL-2.0 */
/* The shapes of code that a compiler cannot be relied on to make. See shapes.c. */
#include <asm/unistd.h>

.macro begin name
	.globl	\name
	.type	\name, @function
	.balign	16
\name:
	.cfi_startproc
.endm

.macro end name
	.cfi_endproc
	.size	\name, . - \name
.endm

.macro getppid
	mov	$__NR_getppid, %eax
	syscall
.endm

.macro direct_tail_call name
begin \name
	jmp	work
end \name
.endm

.macro pointer_tail_call name
begin \name
	lea	work(%rip), %rax
	jmp	*%rax
end \name
.endm

	.text
direct_tail_call tail_direct
direct_tail_call jit_tail_direct
pointer_tail_call tail_pointer
pointer_tail_call jit_tail_pointer

begin tail_conditional
	test	%rdi, %rdi
	jnz	work
	getppid
	ret
end tail_conditional

/* The first call goes through the dynamic linker. */
begin tail_plt
	jmp	in_library@PLT
end tail_plt

begin tail_got
	getppid
	jmp	*getppid@GOTPCREL(%rip)
end tail_got

/* With no frame, its indirect jump looks like a tail call. */
begin bare_table
	lea	.Ltable(%rip), %rdx
	movslq	(%rdx, %rdi, 4), %rax
	add	%rdx, %rax
	jmp	*%rax
.Lone:	getppid
	ret
.Ltwo:	getppid
	getppid
	ret
end bare_table

	.pushsection .rodata
	.balign	4
.Ltable:
	.long	.Lone - .Ltable, .Ltwo - .Ltable
	.popsection

/* All but the last byte at the argument send it back to its first instruction. */
begin table_to_start
	movzbl	(%rdi), %eax
	inc	%rdi
	lea	.Lagain(%rip), %rdx
	movslq	(%rdx, %rax, 4), %rax
	add	%rdx, %rax
	jmp	*%rax
.Ldone:	getppid
	ret
end table_to_start

	.pushsection .rodata
	.balign	4
.Lagain:
	.long	.Ldone - .Lagain, table_to_start - .Lagain
	.popsection

/* As a main loop with alloca() does, it saves and loads the stack pointer and never returns. */
begin allocates
	push	%rbp
	mov	%rsp, %rbp
	mov	%rsp, %rax
	sub	$32, %rax
	mov	%rax, %rsp
	lea	1f(%rip), %rax
	jmp	*%rax
1:	getppid
	xor	%edi, %edi
	call	exit@PLT
end allocates

begin cold_exit
	test	%rdi, %rdi
	jnz	cold_exit.cold
	getppid
	ret
end cold_exit

	.pushsection .text.unlikely, "ax"
	.type	cold_exit.cold, @function
cold_exit.cold:
	.cfi_startproc
	getppid
	getppid
	ret
end cold_exit.cold
	.popsection

begin loops_to_start
1:	getppid
	dec	%rdi
	jnz	1b
	ret
end loops_to_start

begin empty
	ret
end empty

begin first_atomic
	lock incq (%rdi)
	getppid
	ret
end first_atomic

begin first_flags
	pushf
	popf
	ret
end first_flags

begin first_vector
	vmovdqu	(%rdi), %xmm0
	getppid
	ret
end first_vector

begin first_landing_pad
	endbr64
	getppid
	ret
end first_landing_pad

/* Copied elsewhere to be run: call the second argument with the first. */
	.section .rodata
	.globl	jit_start, jit_end
jit_start:
	push	%rbx
	call	*%rsi
	mov	$100, %ebx
1:	getppid
	dec	%ebx
	jnz	1b
	pop	%rbx
	ret
jit_end:

	/* perf would look for such code in .rodata, which can be executable. */
	.data
	.globl	jit_longjmp, jit_longjmp_end
jit_longjmp:
	mov	(%rdi), %rbp
	mov	16(%rdi), %rsp
	jmp	*8(%rdi)
jit_longjmp_end:

	.section .note.GNU-stack, "", @progbits
