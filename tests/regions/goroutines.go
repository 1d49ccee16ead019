// SPDX-License-Identifier: GPL-2.0

// Functions under which the runtime moves the stack, or runs other goroutines.
package main

import (
	"os"
	"runtime"
	"syscall"
	_ "unsafe"
)

// Between these two, a goroutine is not preempted however slow the machine is.
//
//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

//go:noinline
func work(calls int) {
	for i := 0; i < calls; i++ {
		syscall.RawSyscall(syscall.SYS_GETPPID, 0, 0, 0)
	}
}

//go:noinline
func useStack(kilobytes int) byte {
	var frame [1024]byte
	frame[kilobytes] = 1
	if kilobytes > 0 {
		frame[0] = useStack(kilobytes - 1)
	}
	return frame[kilobytes/2]
}

//go:noinline
func grows(kilobytes int) {
	work(1)
	useStack(kilobytes)
	work(2)
}

type table struct{ rows int }

// Its own frame does not fit, so it starts again after the stack has moved.
//
//go:noinline
func (t *table) fill() byte {
	var frame [100000]byte
	frame[t.rows] = 1
	work(t.rows)
	return frame[t.rows/2]
}

//go:noinline
func collects() {
	work(1)
	useStack(64)
	runtime.GC()
	runtime.Gosched()
	work(2)
}

func pinned(function func()) {
	procPin()
	function()
	procUnpin()
}

var scenarios = map[string]func(){
	"main.grows":         func() { pinned(func() { grows(200) }) },
	"main.(*table).fill": func() { pinned(func() { (&table{4}).fill() }) },
	"main.collects":      collects,
}

func main() {
	done := make(chan bool)
	for _, name := range os.Args[1:] {
		for i := 0; i < 2; i++ {
			go func() {
				work(100)
				scenarios[name]()
				work(100)
				done <- true
			}()
		}
		<-done
		<-done
		os.Stdout.WriteString(name + ": done\n")
	}
}
