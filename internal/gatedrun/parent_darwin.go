package gatedrun

import "syscall"

// diesWithParent has nothing to ask of macOS. There a command outlives a killed safegh-run, without its door.
func diesWithParent() *syscall.SysProcAttr { return nil }
