package gatedrun

import (
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// A witness tells a signal to the whole process group, such as Ctrl-C, from one to this process alone.
// The command has had the first kind already, and many programs take a second for "quit at once".
// Go does not say who sent a signal, so the witness is a shell in the group, which any of them ends.
type witness struct {
	shell  *exec.Cmd // nil if it could not be started
	ask    io.Writer
	answer io.Reader
}

func startWitness() *witness {
	script := "trap exit"
	for _, sig := range passedOn {
		script += " " + strconv.Itoa(int(sig))
	}
	shell := exec.Command("/bin/sh", "-c", script+"; echo; while read -r line; do echo; done")
	shell.Env = []string{}
	ask, inErr := shell.StdinPipe()
	answer, outErr := shell.StdoutPipe()
	if inErr != nil || outErr != nil || shell.Start() != nil {
		return new(witness)
	}
	w := &witness{shell: shell, ask: ask, answer: answer}
	w.answers() // its trap is set
	return w
}

func (w *witness) answers() bool {
	shell := w.shell
	timeout := time.AfterFunc(5*time.Second, func() { _ = shell.Process.Kill() })
	defer timeout.Stop()
	_, err := w.answer.Read(make([]byte, 1))
	return err == nil
}

// reached reports whether the signal that this process has just had went to pid as well.
func (w *witness) reached(pid int) bool {
	if w.shell == nil {
		return false
	}
	if _, err := fmt.Fprintln(w.ask); err == nil && w.answers() {
		return false
	}
	w.stop()
	*w = *startWitness()
	group, _ := syscall.Getpgid(pid)
	return group == syscall.Getpgrp()
}

func (w *witness) stop() {
	if w.shell != nil {
		_ = w.shell.Process.Kill()
		_ = w.shell.Wait()
	}
}
