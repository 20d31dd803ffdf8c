// Package hook judges a coding agent's tool calls before they run, and installs
// itself in the agents.
//
// [Run] answers one event. An adapter turns the agent's payload into a neutral
// call, the rules judge that, and the adapter words the decision. The hook never
// answers "allow", which would skip the user's own permission rules. It stops an
// agent's mistakes and is no sandbox: it cannot see inside scripts or programs.
package hook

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
	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/internal/contain"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/secrets"
)

const (
	// Every agent lets a call through if its hook times out, so the hook must give up first.
	deadline     = 5 * time.Second
	maxEventSize = 64 << 20
	// Agents give the end of a session as little as a second.
	sweepDeadline = 900 * time.Millisecond
)

// Run reads one event of an agent's from in and writes the answer to out. eventName
// may be empty. An error means that there is no such agent, or that out failed.
func Run(agentName, eventName string, in io.Reader, out io.Writer) error {
	agent, ok := agents.Find(agentName)
	if !ok {
		return fmt.Errorf("%q is not one of the agents: %s", agentName, strings.Join(agents.Names(), ", "))
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()

	var read atomic.Pointer[agents.Exchange]
	d, err := guarded(ctx, func() (*decision.Decision, error) {
		payload, err := io.ReadAll(io.LimitReader(in, maxEventSize))
		exchange, readErr := agent.Read(eventName, payload)
		read.Store(exchange)
		if err = cmp.Or(err, readErr); err != nil {
			return nil, fmt.Errorf("the event cannot be read: %w", err)
		}
		return handle(ctx, exchange.Event), nil
	})
	exchange := read.Load()
	if exchange == nil {
		exchange, _ = agent.Read(eventName, nil) // enough to answer in the agent's words
	}
	if err != nil && exchange.Event.Kind == event.BeforeTool {
		d = decision.Refuse(decision.HookError, "the hook could not judge this call: "+err.Error(),
			"The same call may pass if it is tried again, or in smaller parts. The user can check the set-up with: safegh doctor")
	}
	if answer := exchange.Answer(d); len(answer) > 0 {
		if _, err := out.Write(answer); err != nil {
			return err
		}
	}
	record(agentName, exchange.Event, d)
	return nil
}

// guarded turns a panic, and the end of ctx, into an error.
func guarded(ctx context.Context, judge func() (*decision.Decision, error)) (*decision.Decision, error) {
	type result struct {
		decision *decision.Decision
		err      error
	}
	done := make(chan result, 1)
	go func() {
		defer func() {
			if r := recover(); r != nil {
				done <- result{err: fmt.Errorf("it failed inside: %v", r)}
			}
		}()
		d, err := judge()
		done <- result{d, err}
	}()
	select {
	case r := <-done:
		return r.decision, r.err
	case <-ctx.Done():
		return nil, fmt.Errorf("it passed its own deadline of %s", deadline)
	}
}

func handle(ctx context.Context, e event.Event) *decision.Decision {
	switch {
	case e.Session == agents.DoctorSession:
		e.Channel = ""
	case e.Kind == event.SessionStart:
		_ = contain.KeepGhGated() // safegh-run itself warns if it cannot gate gh
	case e.Kind == event.SessionEnd && !e.Continued:
		ctx, cancel := context.WithTimeout(ctx, sweepDeadline)
		defer cancel()
		_, _ = contain.SweepSession(ctx, e.Session) // the agent is gone, so the journal is the only report
	}
	return applyEffects(ctx, e, rules.Judge(ctx, e, lookups()))
}

// record notes that the agent called, and journals what was said to it.
func record(agentName string, e event.Event, d *decision.Decision) {
	if e.Session == agents.DoctorSession {
		return
	}
	agents.NoteCall(cmp.Or(e.Agent, agentName))
	if d == nil || d.Rule == decision.StaleLock { // each lock has its own entry
		return
	}
	target := e.Call.Shell
	for _, edit := range e.Call.Edits {
		target += " " + edit.Path
	}
	target += " " + strings.Join(e.Call.Reads, " ")
	entry := journal.Entry{
		Outcome: journal.Refused, Action: strings.TrimSpace(cmp.Or(e.Agent, agentName) + " " + e.Call.Tool), Rule: d.Rule,
		Target: secrets.MaskCommand(target[:min(len(target), 2000)]), Detail: secrets.MaskCommand(d.Reason),
	}
	if d.Verdict == decision.Warn {
		entry.Outcome = journal.Warned
	}
	_ = journal.Append(&entry) // the answer has been given, and stands
}
