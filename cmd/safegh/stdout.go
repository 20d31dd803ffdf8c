package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

// stdout takes all that safegh's own commands print. It remembers a print that failed, so
// a command need not check each one, and is not stopped halfway through its writes by it.
var stdout = new(checkedStdout)

type checkedStdout struct{ failure atomic.Pointer[printError] }

// A printError is output that did not arrive.
type printError struct{ error }

func (e printError) Unwrap() error { return e.error }

// Write prints nothing after the first failure, so that the output has no gap in its middle.
func (s *checkedStdout) Write(text []byte) (int, error) {
	if failure := s.failure.Load(); failure != nil {
		return 0, *failure
	}
	n, err := os.Stdout.Write(text)
	if err != nil {
		s.failure.Store(&printError{err})
		return n, printError{err}
	}
	return n, nil
}

func (s *checkedStdout) Print(values ...any)                 { fmt.Fprint(s, values...) }
func (s *checkedStdout) Println(values ...any)               { fmt.Fprintln(s, values...) }
func (s *checkedStdout) Printf(format string, values ...any) { fmt.Fprintf(s, format, values...) }

// outliveReaders makes a print to a closed pipe an error, where it would end the program.
// The signal is caught and not ignored, because a child would inherit the ignoring.
func outliveReaders() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// finishPrinted is [app.finish], after which a command whose output was lost has not succeeded.
func (a *app) finishPrinted(err error) int {
	if errors.As(err, new(printError)) {
		err = nil // it is reported below
	}
	code := a.finish(err)
	failure := stdout.failure.Load()
	if failure == nil {
		return code
	}
	lost := exitError
	if errors.Is(*failure, syscall.EPIPE) {
		// A reader such as head has had enough. Programs end quietly then, with this code.
		lost = 128 + int(syscall.SIGPIPE)
	} else {
		a.out.say("safegh: the output could not be printed: " + failure.Error())
	}
	if a.opened != nil {
		a.out.landed(a.opened.Attempts())
	}
	if code == exitOK {
		return lost
	}
	return code
}
