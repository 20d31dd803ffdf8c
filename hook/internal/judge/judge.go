// Package judge answers one event, within a deadline, for `safegh hook` and safegh-hook alike.
// It links only what the usual call needs: a test in cmd/safegh-hook lists what it must not.
package judge

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/secrets"
)

const (
	// Every agent lets a call through if its hook times out, so the hook must give up first.
	deadline     = 5 * time.Second
	maxEventSize = 64 << 20
	// journalPatience is how long the journal may hold up the agent once the answer is printed.
	journalPatience = time.Second
)

// A Decider returns the decision on an event, which is nil for no opinion.
// If it cannot decide, it changes nothing, and the event is handed over to safegh.
type Decider func(context.Context, event.Event) (d *decision.Decision, decided bool)

// A reply is what came of an event.
type reply struct {
	decision *decision.Decision
	// cameBefore is set if another entry records the event.
	cameBefore bool
	// handedOver is set if safegh judges and records the event. Then stdout is the answer.
	handedOver bool
	stdout     []byte
}

// Run reads one event of an agent's from in and writes the answer to out. eventName
// may be empty. An error means that there is no such agent, or that out failed.
func Run(agentName, eventName string, in io.Reader, out io.Writer, decide Decider) error {
	agent, err := agents.Find(agentName)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()

	var read atomic.Pointer[agents.Exchange]
	r, err := guarded(ctx, func() (reply, error) {
		payload, err := io.ReadAll(io.LimitReader(in, maxEventSize))
		exchange, readErr := agent.Read(eventName, payload)
		read.Store(exchange)
		if err = cmp.Or(err, readErr); err != nil {
			return reply{}, fmt.Errorf("the event cannot be read: %w", err)
		}
		e := exchange.Event
		arrived := arrivalOf(agent, exchange, payload)
		if arrived != first || e.Session == agents.DoctorSession {
			e.Channel = "" // so that it is not counted
		}
		e.Echo = arrived == echo
		if d, decided := decide(ctx, e); decided {
			return reply{decision: d, cameBefore: arrived != first}, nil
		}
		return handOver(ctx, agentName, eventName, payload)
	})
	if r.handedOver {
		return write(out, r.stdout)
	}
	exchange := read.Load()
	if exchange == nil {
		exchange, _ = agent.Read(eventName, nil) // enough to answer in the agent's words
	}
	if err != nil && exchange.Event.Kind == event.BeforeTool {
		r.decision = decision.Refuse(decision.HookError, "the hook could not judge this call: "+err.Error(),
			"The same call may pass if it is tried again, or in smaller parts. "+
				"The user can check the set-up with: safegh doctor")
	}
	if r.cameBefore {
		return write(out, exchange.Answer(withoutWarning(r.decision)))
	}
	answer := exchange.AnswerAndGreet
	if err != nil { // safegh may be what is missing
		answer = exchange.Answer
	}
	if err := write(out, answer(r.decision)); err != nil {
		return err
	}
	record(exchange.Event, r.decision)
	return nil
}

func write(out io.Writer, answer []byte) (err error) {
	if len(answer) > 0 {
		_, err = out.Write(answer)
	}
	return err
}

// guarded turns a panic, and the end of ctx, into an error.
func guarded(ctx context.Context, work func() (reply, error)) (reply, error) {
	type result struct {
		reply reply
		err   error
	}
	done := make(chan result, 1)
	go func() {
		defer func() {
			if r := recover(); r != nil {
				done <- result{err: fmt.Errorf("it failed inside: %v", r)}
			}
		}()
		growStack(0)
		r, err := work()
		done <- result{r, err}
	}()
	select {
	case r := <-done:
		return r.reply, r.err
	case <-ctx.Done():
		return reply{}, fmt.Errorf("it passed its own deadline of %s", deadline)
	}
}

// growStack makes a new goroutine's stack large enough for the usual call. Go otherwise doubles it several
// times deep inside the parser, and each time loads the tables of every function on it.
//
//go:noinline
func growStack(at int) byte {
	var room [12 << 10]byte
	return room[at]
}

// record notes that the agent called, and journals what was said to it.
func record(e event.Event, d *decision.Decision) {
	if e.Session == agents.DoctorSession {
		return
	}
	agents.NoteCall(e.Agent)
	if d == nil || d.Rule == decision.StaleLock { // each lock has its own entry
		return
	}
	target := e.Call.Shell
	for _, edit := range e.Call.Edits {
		target += " " + edit.Path
	}
	target += " " + strings.Join(e.Call.Reads, " ")
	entry := journal.Entry{
		Outcome: journal.Refused, Action: strings.TrimSpace(e.Agent + " " + e.Call.Tool), Rule: d.Rule,
		Target: secrets.MaskCommand(target[:min(len(target), 2000)]), Detail: secrets.MaskCommand(d.Reason),
		Origin: e.Origin(),
	}
	if d.Verdict == decision.Warn {
		entry.Outcome = journal.Warned
	}
	ctx, cancel := context.WithTimeout(context.Background(), journalPatience)
	defer cancel()
	_ = journal.AppendWithin(ctx, &entry) // the answer has been given, and stands
}
