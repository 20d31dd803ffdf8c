package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/safegh/safegh/ghwrap"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/printable"
)

// A reporter prints what safegh itself has to say. It is safe for concurrent use.
type reporter struct {
	discarded string // which of stdout and stderr nobody reads

	mu          sync.Mutex
	to          *os.File
	said        map[string]bool
	progressing bool
}

// newReporter writes to stderr, or to stdout if only that is read.
func newReporter() *reporter {
	r := &reporter{to: os.Stderr, said: map[string]bool{}}
	var discarded []string
	if isDiscarded(os.Stdout) {
		discarded = append(discarded, "stdout")
	}
	if isDiscarded(os.Stderr) {
		discarded, r.to = append(discarded, "stderr"), os.Stdout
	}
	r.discarded = strings.Join(discarded, " and ")
	return r
}

// Go opens the null device on a standard stream that was closed, so this covers both.
func isDiscarded(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return err != nil
	}
	for _, sink := range []string{os.DevNull, "/dev/zero"} {
		if device, err := os.Stat(sink); err == nil && os.SameFile(info, device) {
			return true
		}
	}
	return false
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// say prints a message once, however often gh retries what caused it.
func (r *reporter) say(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.said[message] {
		return
	}
	r.said[message] = true
	if isTerminal(r.to) {
		message = "\r\x1b[K" + message // over gh's spinner
	}
	fmt.Fprintln(r.to, message)
}

// progress replaces the line that says what is going on, at a terminal. "" clears it.
func (r *reporter) progress(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if isTerminal(r.to) && (message != "" || r.progressing) {
		r.progressing = message != ""
		fmt.Fprint(r.to, "\r\x1b[K", printable.Excerpt(message, 78))
	}
}

func (r *reporter) decision(d *decision.Decision) { r.say(d.Text()) }

func (r *reporter) note(note string) { r.say("safegh: note: " + printable.Line(note)) }

func describe(a ghwrap.Attempt) string {
	if a.Target == "" {
		return printable.Line(a.Action)
	}
	return printable.Line(a.Action + " on " + a.Target)
}

func (r *reporter) unknown(a ghwrap.Attempt) {
	r.say(fmt.Sprintf("safegh: outcome unknown: %s was sent, and may have landed (%s)\n  This shows whether it did: %s",
		describe(a), printable.Line(a.Detail), printable.Line(a.Check)))
}

func (r *reporter) failed(a ghwrap.Attempt) {
	r.say(fmt.Sprintf("safegh: %s failed: %s", describe(a), printable.Line(a.Detail)))
}

// landed lists the writes that went through in a command that did not go through whole.
func (r *reporter) landed(attempts []ghwrap.Attempt) {
	list := ""
	for _, a := range attempts {
		if a.Outcome == journal.Sent {
			list += strings.TrimRight("\n  "+describe(a)+" "+printable.Line(a.URL), " ")
		}
	}
	if list != "" {
		r.say("safegh: these writes of the same command were made:" + list)
	}
}

// printDryRun shows the write that was held back.
func printDryRun(attempts []ghwrap.Attempt) {
	for _, a := range attempts {
		if a.Request == "" {
			continue
		}
		verdict := "allow"
		if a.Refusal != nil {
			verdict = "refused (" + a.Refusal.Rule + ")"
		}
		stdout.Println("dry run: nothing was sent")
		stdout.Println("  write:  ", printable.Line(a.Action))
		stdout.Println("  kinds:  ", cmp.Or(a.Kinds.String(), "none"))
		stdout.Println("  target: ", printable.Line(cmp.Or(a.Target, "none")))
		stdout.Println("  verdict:", verdict)
		stdout.Println("  request:", strings.ReplaceAll(printable.Text(a.Request), "\n", "\n           "))
	}
}
