// Package gatedrun runs a command behind the HTTPS door, for `safegh-run --gate`.
//
// The work is split so that neither program gains the other's powers: a safegh serves the
// door and runs no command, and safegh-run supervises the command and links no gate. Begin with [Run].
package gatedrun

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/safegh/safegh/internal/program"
)

// DoorName is the name under which safegh is started to serve the door.
const DoorName = "safegh-door"

const (
	openPatience  = time.Minute // a locked keyring takes 20 seconds
	closePatience = 15 * time.Second
)

// An Opening is what the door says on its stdout once it is ready. It closes when its stdin ends.
type Opening struct {
	Folder string   `json:"folder"` // private to the run
	Env    []string `json:"env"`    // what to add to the command's
}

type door struct {
	Opening
	cmd      *exec.Cmd
	lifeline io.Closer
	ended    chan struct{}
}

func openDoor() (*door, error) {
	safegh, err := program.Sibling("safegh")
	if err != nil {
		return nil, err
	}
	var complaint strings.Builder
	d := &door{cmd: exec.Command(safegh), ended: make(chan struct{})}
	d.cmd.Args[0], d.cmd.Stderr, d.cmd.WaitDelay = DoorName, &complaint, time.Second
	// In a session of its own it outlives a signal to the whole group, and can clear up.
	d.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, inErr := d.cmd.StdinPipe()
	answer, outErr := d.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := d.cmd.Start(); err != nil {
		return nil, err
	}
	d.lifeline = lifeline
	timeout := time.AfterFunc(openPatience, func() { _ = d.cmd.Process.Kill() })
	err = json.NewDecoder(answer).Decode(&d.Opening)
	timeout.Stop()
	go func() {
		_ = d.cmd.Wait()
		close(d.ended)
	}()
	if err != nil {
		d.close()
		reason := strings.TrimPrefix(strings.TrimSpace(complaint.String()), "safegh: ")
		return nil, errors.New(cmp.Or(reason, safegh+" opened no door; it may be older than safegh-run"))
	}
	return d, nil
}

// close waits until the door has journaled what was in flight.
func (d *door) close() {
	_ = d.lifeline.Close()
	timeout := time.AfterFunc(closePatience, func() { _ = d.cmd.Process.Kill() })
	defer timeout.Stop()
	<-d.ended
	_ = os.RemoveAll(d.Folder) // which a door that was killed has left
}
