package gatedrun

import "syscall"

// diesWithParent passes on the one signal that cannot be caught.
func diesWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
