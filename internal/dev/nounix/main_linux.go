// Command nounix runs a program that can open no unix socket, as Claude Code's sandbox does on Linux.
//
//	nounix PROGRAM [ARG...]
package main

import (
	"log"
	"os"
	"os/exec"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

func main() {
	path, err := exec.LookPath(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	runtime.LockOSThread() // a filter belongs to one thread, and survives its exec
	if err := refuseUnixSockets(); err != nil {
		log.Fatal(err)
	}
	log.Fatal(unix.Exec(path, os.Args[1:], os.Environ()))
}

func refuseUnixSockets() error {
	const (
		load       = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		skipUnless = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		answer     = unix.BPF_RET | unix.BPF_K

		callNumber, firstArgument = 0, 16 // their offsets in what a filter is shown
	)
	filter := []unix.SockFilter{
		{Code: load, K: callNumber},
		{Code: skipUnless, K: unix.SYS_SOCKET, Jf: 3},
		{Code: load, K: firstArgument},
		{Code: skipUnless, K: unix.AF_UNIX, Jf: 1},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: answer, K: unix.SECCOMP_RET_ALLOW},
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER,
		uintptr(unsafe.Pointer(program)))
	if errno != 0 {
		return errno
	}
	return nil
}
