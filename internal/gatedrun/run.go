package gatedrun

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

// The signals that are passed on to the command.
var passedOn = []syscall.Signal{
	syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2,
	syscall.SIGALRM, syscall.SIGABRT, syscall.SIGWINCH, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU,
}

// Run runs the program at argv[0] behind a door of its own, on this process's streams, and
// returns how it ended. By then the door is gone. warn is told if the door ends first.
func Run(argv []string, warn func(string)) (syscall.WaitStatus, error) {
	d, err := openDoor()
	if err != nil {
		return 0, fmt.Errorf("the command was not run, since the gate cannot be opened: %w", err)
	}
	defer d.close()
	for _, variable := range d.Env {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return 0, err
		}
	}

	signals := make(chan os.Signal, len(passedOn))
	for _, sig := range passedOn {
		if !signal.Ignored(sig) { // as under nohup, where the command must ignore it too
			signal.Notify(signals, sig)
		}
	}
	signal.Notify(signals, syscall.SIGCONT)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a warning that nobody reads must not end the run
	group := startWitness()
	defer group.stop()

	runtime.LockOSThread() // Linux ties the command's life to this thread
	attributes := &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}, Sys: diesWithParent()}
	command, err := os.StartProcess(argv[0], argv, attributes)
	if err != nil {
		return 0, err
	}
	changes, doorEnded := watch(command.Pid), d.ended
	for {
		select {
		case sig := <-signals:
			if sig == syscall.SIGCONT || !group.reached(command.Pid) {
				_ = command.Signal(sig)
			}
		case <-doorEnded:
			doorEnded = nil
			warn("the gate has ended, so this command's requests through it fail from here on")
		case status := <-changes:
			if !status.Stopped() {
				return status, nil
			}
			stopAtTerminal()
		}
	}
}

// watch reports each time that a child stops, and then its end.
func watch(pid int) <-chan syscall.WaitStatus {
	changes := make(chan syscall.WaitStatus)
	go func() {
		for {
			var status syscall.WaitStatus
			if _, err := syscall.Wait4(pid, &status, syscall.WUNTRACED, nil); errors.Is(err, syscall.EINTR) {
				continue
			}
			if changes <- status; !status.Stopped() {
				return
			}
		}
	}()
	return changes
}

// stopAtTerminal stops this process as the command has stopped, so that the shell takes the terminal back.
func stopAtTerminal() {
	if terminal, err := os.Open("/dev/tty"); err == nil {
		_ = terminal.Close()
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	}
}

// EndAs ends this process by the signal that ended the command, if one did, and else returns the exit code.
func EndAs(status syscall.WaitStatus) int {
	if !status.Signaled() {
		return status.ExitStatus()
	}
	// Go's runtime keeps most signals for itself, so a shell dies in its place.
	number := int(status.Signal())
	_ = syscall.Exec("/bin/sh", []string{"sh", "-c", "ulimit -c 0; kill -" + strconv.Itoa(number) + " $$"}, nil)
	return 128 + number
}
